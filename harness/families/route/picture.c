// Draws the map, with the routes before and after its changes.

#include "harness/families/drawing.h"
#include "harness/families/route/snapshot.h"

enum { MIN_PIXELS = 1000, MAX_UNITS = 2000, PATTERN_LINES = 56 };

// In grey, buildings are plain, rubble is dotted and water is hatched.
enum {
    WATER = RBL_PAINT(0xa9d3ee, 92, RBL_HATCHED),
    ROUTE = RBL_PAINT(RBL_BLUE, 0, RBL_SOLID),
    SPAWN = RBL_PAINT(RBL_PURPLE, 100, RBL_SOLID),
    CORE = RBL_PAINT(RBL_GREEN, 0, RBL_SOLID),
    UNIT = 0x222222
};

static const uint32_t KIND_COLOURS[] = {[RBL_CITY_SKYSCRAPER] = RBL_PAINT(0x555555, 20, RBL_SOLID),
                                        [RBL_CITY_BLOCK] = RBL_PAINT(0x8c8c8c, 56, RBL_SOLID),
                                        [RBL_CITY_HOUSE] = RBL_PAINT(0xb5b5b5, 74, RBL_SOLID),
                                        [RBL_CITY_BRIDGE] = 0xfff6d9,
                                        [RBL_CITY_ROAD] = 0xffffff,
                                        [RBL_CITY_WATER] = WATER,
                                        [RBL_BARE_LAND] = RBL_PAINT(0xdfe3d8, 91, RBL_SOLID)};
static const uint32_t CHANGE_COLOURS[] = {
    [RBL_CHANGE_GAP] = RBL_PAINT(RBL_SKY_BLUE, 25, RBL_HATCHED),
    [RBL_CHANGE_FENCE] = RBL_PAINT(0x882255, 38, RBL_SOLID),
    [RBL_CHANGE_DISSOLVED] = RBL_PAINT(RBL_YELLOW, 100, RBL_CROSS_HATCHED),
    [RBL_CHANGE_LOW_RUBBLE] = RBL_PAINT(0xf3cf8a, 80, RBL_DOTTED),
    [RBL_CHANGE_HIGH_RUBBLE] = RBL_PAINT(RBL_VERMILION, 50, RBL_DOTTED)};

// Each cell is a whole number of pixels wide, which keeps the edges sharp. `changes` may be NULL.
static cairo_surface_t *draw_map(const rbl_route_snapshot *map, const uint8_t *changes,
                                 bool greyscale) {
    const uint32_t side = MAX(map->width, map->depth);
    const uint32_t scale = MIN_PIXELS / side + 1;
    const int32_t period = (int32_t)(side * scale / PATTERN_LINES);
    cairo_surface_t *image =
        rbl_image_new((int32_t)(map->width * scale), (int32_t)(map->depth * scale));
    for (uint32_t y = 0; y < map->depth * scale; y++) {
        uint32_t *row = rbl_image_row(image, (int32_t)y);
        for (uint32_t x = 0; x < map->width * scale; x++) {
            const size_t cell = (size_t)(map->depth - 1 - y / scale) * map->width + x / scale;
            const uint8_t change = changes ? changes[cell] % RBL_CHANGE_COUNT : 0;
            const uint32_t paint = change > 0 ? CHANGE_COLOURS[change]
                                              : KIND_COLOURS[MIN(map->cells[cell], RBL_BARE_LAND)];
            row[x] = greyscale ? rbl_paint_grey_at(paint, (int32_t)x, (int32_t)y, period)
                               : rbl_paint_colour(paint, false);
        }
    }
    cairo_surface_mark_dirty(image);
    return image;
}

// Draws each route with a disc at either end, and returns the mean length of the routes.
static double draw_routes(rbl_plot *plot, const rbl_route_snapshot *map, rbl_stroke style) {
    g_autofree rbl_plot_point *points = g_new(rbl_plot_point, map->waypoint_count + 1);
    double length = 0;
    uint32_t routes = 0;
    for (uint32_t i = 0, first = 0; i < map->waypoint_count; i++) {
        points[i] = (rbl_plot_point){map->routes[i].x + 0.5, map->routes[i].y + 0.5};
        if (i > first) {
            length += hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
        }
        if (i + 1 == map->waypoint_count || map->routes[i + 1].spawn != map->routes[i].spawn) {
            rbl_plot_draw(plot, points + first, i + 1 - first, style);
            rbl_plot_draw(plot, &points[first], 1,
                          (rbl_stroke){.colour = SPAWN, .width = 5.5, .with_rim = true});
            rbl_plot_draw(plot, &points[i], 1,
                          (rbl_stroke){.colour = CORE, .width = 7, .with_rim = true});
            first = i + 1;
            routes++;
        }
    }
    return length / MAX(routes, 1);
}

// Lists what any map has, and those changes that this one has. `changes` may be NULL.
static void write_legend(rbl_diagram *diagram, const uint8_t *changes, size_t cell_count) {
    static const char *const CHANGE_NAMES[RBL_CHANGE_COUNT] = {
        [RBL_CHANGE_GAP] = "fallen bridge",
        [RBL_CHANGE_FENCE] = "fence",
        [RBL_CHANGE_DISSOLVED] = "dissolved rubble",
        [RBL_CHANGE_LOW_RUBBLE] = "low rubble",
        [RBL_CHANGE_HIGH_RUBBLE] = "closing rubble"};
    const rbl_legend_entry always[] = {
        RBL_LEGEND_AS(RBL_SYMBOL_LINE, "route", ROUTE),
        RBL_LEGEND_AS(RBL_SYMBOL_DASHES, "route before", ROUTE),
        RBL_LEGEND_AS(RBL_SYMBOL_DISC, "spawn point", SPAWN),
        RBL_LEGEND_AS(RBL_SYMBOL_DISC, "core", CORE),
        RBL_LEGEND_AS(RBL_SYMBOL_DOT, "unit", UNIT),
        RBL_LEGEND("house", KIND_COLOURS[RBL_CITY_HOUSE]),
        RBL_LEGEND("block", KIND_COLOURS[RBL_CITY_BLOCK]),
        RBL_LEGEND("skyscraper", KIND_COLOURS[RBL_CITY_SKYSCRAPER]),
        RBL_LEGEND("river", WATER),
    };
    g_array_append_vals(diagram->legend, always, RBL_COUNT(always));
    bool occurs[RBL_CHANGE_COUNT] = {false};
    for (size_t i = 0; changes && i < cell_count; i++) {
        occurs[changes[i] % RBL_CHANGE_COUNT] = true;
    }
    for (size_t change = 1; change < RBL_CHANGE_COUNT; change++) {
        if (occurs[change]) {
            rbl_legend_add(diagram->legend, CHANGE_NAMES[change], CHANGE_COLOURS[change]);
        }
    }
    diagram->caption = "Roads are white.";
}

bool rbl_route_sketch(const rbl_moment *moment, rbl_diagram *diagram) {
    rbl_route_snapshot before;
    rbl_route_snapshot now;
    if (!rbl_route_snapshot_read(&before, moment->problem) ||
        !rbl_route_snapshot_read(&now, moment->outcome ? moment->outcome : moment->problem) ||
        now.width != before.width || now.depth != before.depth) {
        return false;
    }
    rbl_plot *plot = diagram->plots;
    diagram->to_scale = true;
    diagram->x = (rbl_plot_axis){.label = "x (m)", .low = 0, .high = before.width};
    plot->y = (rbl_plot_axis){.label = "y (m)", .low = 0, .high = before.depth};
    const uint8_t *changes = moment->outcome ? now.cells : NULL;
    plot->image = draw_map(&before, changes, diagram->greyscale);
    if (moment->outcome) {
        draw_routes(plot, &before, (rbl_stroke){.colour = ROUTE, .width = 0.5, .dashed = true});
    }
    const double length = draw_routes(plot, &now, (rbl_stroke){.colour = ROUTE, .width = 1.2});
    for (uint32_t i = 0; i < MIN(now.unit_count, MAX_UNITS); i++) {
        rbl_plot_draw(plot, &(rbl_plot_point){now.units[i].x + 0.5, now.units[i].y + 0.5}, 1,
                      (rbl_stroke){.colour = UNIT, .width = 1.6});
    }
    g_string_printf(diagram->note, "a mean route of %.0f m", length);
    write_legend(diagram, changes, (size_t)now.width * now.depth);
    return true;
}
