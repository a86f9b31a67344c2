// Adds what surrounds the pieces to an animation: the ground, the backdrop, and a siege's coins and
// shots.

#include "harness/export/animation.h"
#include "harness/families/demolition/site_snapshot.h"
#include "harness/families/drawing.h"

static const double SHOT_RADIUS = 0.25, COIN_THICKNESS = 0.1; // m
static const rbl_view SIEGE_CAMERA = {.azimuth = -80, .elevation = 15};

// The ground lies this share of the view's diagonal too low, so that it hides no flat backdrop.
static const double SINKING = 0.0003;

// Adds a face that has the colour of its surface throughout.
static void add_plain(rbl_animation *animation, rbl_animated_part *part, const rbl_vec3 quad[4],
                      const rbl_legend_entry *style) {
    const uint32_t colour = style->colours[0];
    const rbl_painted_face face = {.count = 4,
                                   .surface =
                                       rbl_animation_surface(animation, style->label, colour),
                                   .paint = rbl_animation_repaint(animation, 0, 0, colour)};
    rbl_part_add_polygon(part, quad, face);
}

static void add_box(rbl_animation *animation, rbl_animated_part *part, rbl_vec3 centre,
                    rbl_vec3 half, const rbl_legend_entry *style) {
    const rbl_box box = {rbl_vec3_sub(centre, half), rbl_vec3_add(centre, half)};
    for (size_t i = 0; i < 6; i++) {
        rbl_vec3 quad[4];
        for (size_t k = 0; k < 4; k++) {
            quad[k] = rbl_box_corner(box, RBL_BOX_SIDES[i][k]);
        }
        add_plain(animation, part, quad, style);
    }
}

static void add_ground(rbl_animation *animation, const rbl_legend_entry *style) {
    rbl_box view = animation->view;
    view.low.z -= SINKING * rbl_box_diagonal(view);
    const rbl_vec3 quad[] = {rbl_box_corner(view, 0), rbl_box_corner(view, 1),
                             rbl_box_corner(view, 3), rbl_box_corner(view, 2)};
    add_plain(animation, rbl_animation_add_part(animation, "ground"), quad, style);
}

static bool add_backdrop(rbl_animation *animation, const rbl_record *problem) {
    uint32_t count = 0;
    const rbl_stored_quad *quads = rbl_layout_read(problem, &RBL_STORED_BACKDROP, &count);
    rbl_animated_part *part = rbl_animation_add_part(animation, "backdrop");
    bool finite = true;
    for (uint32_t i = 0; i < count; i++) {
        rbl_vec3 quad[4];
        for (size_t k = 0; k < 4; k++) {
            quad[k] = rbl_vec3_widen(quads[i].corners[k]);
            finite = finite && isfinite(rbl_vec3_length(quad[k]));
        }
        const size_t finish = (size_t)fmin(fmax(quads[i].finish, 0), RBL_FINISHES - 1);
        add_plain(animation, part, quad, &RBL_FINISH_STYLES[finish]);
    }
    return finite;
}

static uint32_t step_of(double frame, const rbl_animation *animation) {
    return (uint32_t)fmin(fmax(frame, 0), animation->last_step);
}

static bool add_coins(rbl_animation *animation, const rbl_record *record,
                      const rbl_legend_entry *style) {
    uint32_t count = 0;
    const rbl_stored_coin *coins = rbl_layout_read(record, &RBL_STORED_COINS, &count);
    bool finite = true;
    for (uint32_t i = 0; i < count; i++) {
        rbl_animated_part *part = rbl_animation_add_part(animation, "coin_%u", i);
        const rbl_vec3 half = {RBL_COIN_RADIUS * M_SQRT1_2, COIN_THICKNESS / 2,
                               RBL_COIN_RADIUS * M_SQRT1_2};
        add_box(animation, part, (rbl_vec3){coins[i].x, 0, coins[i].z}, half, style);
        if (coins[i].frame > 0) {
            part->last_step = step_of(coins[i].frame - 1.0, animation);
        }
        finite = finite && isfinite(coins[i].x + coins[i].z);
    }
    return finite;
}

// A shot has flown for one frame by the end of the frame in which it is fired.
static bool add_shots(rbl_animation *animation, const rbl_record *record,
                      const rbl_legend_entry *style) {
    uint32_t count = 0;
    const rbl_stored_shot *shots = rbl_layout_read(record, &RBL_STORED_SHOTS, &count);
    bool finite = true;
    for (uint32_t i = 0; i < count; i++) {
        const rbl_stored_shot shot = shots[i];
        const rbl_arc arc = {.from = {shot.x, shot.z},
                             .velocity = {shot.velocity_x, shot.velocity_z}};
        const double burst =
            shot.seconds > 0 ? shot.frame - 1 + shot.seconds / RBL_FRAME_SECONDS : INFINITY;
        if (shot.frame > (double)animation->last_step) {
            continue;
        }
        rbl_animated_part *part = rbl_animation_add_part(animation, "shot_%u", i);
        add_box(animation, part, (rbl_vec3){0}, (rbl_vec3){SHOT_RADIUS, SHOT_RADIUS, SHOT_RADIUS},
                style);
        part->first_step = step_of(shot.frame, animation);
        part->last_step = MAX(step_of(burst, animation), part->first_step);
        for (uint32_t step = part->first_step; step <= part->last_step; step++) {
            const rbl_side_point at =
                rbl_arc_at(&arc, (step + 1.0 - shot.frame) * RBL_FRAME_SECONDS);
            const rbl_pose pose = {.position = {at.x, 0, at.z}, .rotation = RBL_NO_TURN};
            rbl_pose_keys_append(part->keys, (rbl_pose_key){.step = step, .pose = pose});
            finite = finite && isfinite((float)(at.x + at.z));
        }
    }
    return finite;
}

bool rbl_demolition_animate_site(const rbl_moment *moment, rbl_animation *animation,
                                 rbl_scene *words) {
    static const rbl_legend_entry GROUND = RBL_LEGEND("ground", RBL_GROUND_COLOUR),
                                  COIN = RBL_LEGEND("coin", RBL_COIN_COLOUR),
                                  SHOT = RBL_LEGEND("shot", RBL_SHOT_COLOUR);
    const bool is_siege = rbl_demolition_is_siege(moment->problem);
    const rbl_vec3 size = rbl_box_size(animation->view);
    add_ground(animation, is_siege ? &RBL_FINISH_STYLES[RBL_FINISH_WATER] : &GROUND);
    g_string_printf(words->caption, "The %s shown is %.0f × %.0f m. Particles are left out.",
                    is_siege ? "sea" : "ground", size.x, size.y);
    if (is_siege) {
        animation->camera = SIEGE_CAMERA;
        g_array_append_val(words->legend, COIN);
        g_array_append_val(words->legend, SHOT);
    }
    const rbl_record *record = moment->outcome ? moment->outcome : moment->problem;
    return add_backdrop(animation, moment->problem) && add_coins(animation, record, &COIN) &&
           add_shots(animation, record, &SHOT);
}
