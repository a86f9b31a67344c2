// Draws a siege from the side, with the trajectories of its shots.

#include "harness/families/demolition/draw_list.h"

enum {
    SEA = 0xbfdff0,
    PATH = RBL_SHOT_COLOUR,
    COIN = RBL_PAINT(RBL_COIN_COLOUR, 45, RBL_SOLID),
    COLLECTED = RBL_PAINT(0xfdf8e4, 100, RBL_SOLID)
};
enum { PATH_POINTS = 48 };
static const double SEA_DEPTH = 1.5, SKY = 2; // m

static double depth_of(const rbl_draw_polygon *polygon) {
    return polygon->corners[0].y + polygon->corners[1].y + polygon->corners[2].y;
}

static gint farthest_first(gconstpointer a, gconstpointer b) {
    return (depth_of(a) < depth_of(b)) - (depth_of(a) > depth_of(b));
}

// The painter's algorithm, with back faces culled. The viewer looks along +y.
static void draw_polygons(rbl_plot *plot, GArray *polygons) {
    g_array_sort(polygons, farthest_first);
    for (guint i = 0; i < polygons->len; i++) {
        const rbl_draw_polygon *polygon = &g_array_index(polygons, rbl_draw_polygon, i);
        const rbl_vec3 *corners = polygon->corners;
        rbl_plot_point points[4];
        for (size_t k = 0; k < 4; k++) {
            points[k] = (rbl_plot_point){corners[k].x, corners[k].z};
        }
        const rbl_vec3 normal = rbl_vec3_cross(rbl_vec3_sub(corners[1], corners[0]),
                                               rbl_vec3_sub(corners[2], corners[0]));
        if (normal.y < -1e-6) {
            rbl_plot_draw(plot, points, polygon->count, (rbl_stroke){.colour = polygon->colour});
        }
    }
}

static void draw_trajectories(rbl_plot *plot, const rbl_record *record, double frame) {
    uint32_t count = 0;
    const rbl_stored_shot *shots = rbl_layout_read(record, &RBL_STORED_SHOTS, &count);
    for (uint32_t i = 0; i < count; i++) {
        const double flown = (frame + 1 - shots[i].frame) * RBL_FRAME_SECONDS;
        const double seconds = shots[i].seconds > 0 ? fmin(flown, shots[i].seconds) : flown;
        const rbl_arc arc = {.from = {shots[i].x, shots[i].z},
                             .velocity = {shots[i].velocity_x, shots[i].velocity_z}};
        rbl_plot_point points[PATH_POINTS + 1];
        for (uint32_t k = 0; k <= PATH_POINTS; k++) {
            const rbl_side_point at = rbl_arc_at(&arc, seconds * k / PATH_POINTS);
            points[k] = (rbl_plot_point){at.x, at.z};
        }
        if (seconds > 0) {
            rbl_plot_draw(plot, points, PATH_POINTS + 1,
                          (rbl_stroke){.colour = PATH, .width = 0.3, .dashed = true});
            rbl_plot_draw(plot, &points[PATH_POINTS], 1,
                          (rbl_stroke){.colour = PATH, .width = 1.8});
        }
    }
}

static void draw_coins(rbl_plot *plot, const rbl_record *record, double frame, GString *note) {
    enum { SIDES = 12 };
    uint32_t count = 0;
    uint32_t collected = 0;
    const rbl_stored_coin *coins = rbl_layout_read(record, &RBL_STORED_COINS, &count);
    for (uint32_t i = 0; i < count; i++) {
        const bool gone = coins[i].frame > 0 && coins[i].frame <= frame;
        rbl_plot_point rim[SIDES + 1];
        for (uint32_t k = 0; k <= SIDES; k++) {
            rim[k] = (rbl_plot_point){coins[i].x + RBL_COIN_RADIUS * cos(2 * G_PI * k / SIDES),
                                      coins[i].z + RBL_COIN_RADIUS * sin(2 * G_PI * k / SIDES)};
        }
        rbl_plot_draw(plot, rim, SIDES, (rbl_stroke){.colour = gone ? COLLECTED : COIN});
        rbl_plot_draw(plot, rim, SIDES + 1, (rbl_stroke){.colour = PATH, .width = 0.25});
        if (gone) {
            collected++;
        }
    }
    if (note->len > 0) {
        g_string_append_printf(note, ", %u of ", collected);
    }
    rbl_append_count(note, count, "coin", "coins");
}

bool rbl_demolition_sketch(const rbl_moment *moment, rbl_diagram *diagram) {
    static const rbl_legend_entry LEGEND[] = {
        RBL_LEGEND_AS(RBL_SYMBOL_DISC, "coin", COIN),
        RBL_LEGEND_AS(RBL_SYMBOL_DISC, "collected", COLLECTED),
        RBL_LEGEND_AS(RBL_SYMBOL_DASHES, "shot", PATH)};
    g_auto(rbl_draw_list) list = {0};
    if (!rbl_draw_list_build(&list, moment, diagram->legend, diagram->note) ||
        !(list.view.high.x > 0 && list.view.high.z > 0 && isfinite(rbl_box_max_abs(list.view)))) {
        return false;
    }
    const rbl_record *record = moment->outcome ? moment->outcome : moment->problem;
    const double width = list.view.high.x;
    rbl_plot *plot = diagram->plots;
    diagram->to_scale = true;
    diagram->x = (rbl_plot_axis){.label = "x (m)", .low = 0, .high = width};
    plot->y = (rbl_plot_axis){
        .label = "z (m)", .low = -SEA_DEPTH, .high = fmax(list.view.high.z + SKY, width / 8)};
    rbl_plot_draw(plot,
                  (rbl_plot_point[]){{0, 0}, {width, 0}, {width, -SEA_DEPTH}, {0, -SEA_DEPTH}}, 4,
                  (rbl_stroke){.colour = SEA});
    draw_polygons(plot, list.polygons);
    draw_coins(plot, record, list.keyframe->step, diagram->note);
    draw_trajectories(plot, record, list.keyframe->step);
    g_array_append_vals(diagram->legend, LEGEND, RBL_COUNT(LEGEND));
    diagram->caption = "Seen from the side. Rubble that falls in the sea lies on it.";
    return true;
}
