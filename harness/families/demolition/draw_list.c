#include "harness/families/demolition/draw_list.h"

// Bodies differ in hue, and the pieces of a body in shade. A body of more than LARGE_BODY pieces
// always takes the first hue, so that it keeps its colour while bits break off it.
enum { SHADES = 3, LARGE_BODY = 400 };

static const rbl_legend_entry STATES[] = {
    [RBL_INSTANCE_STANDING] = RBL_LEGEND("standing", 0xb9b9b9),
    [RBL_INSTANCE_MOVING] = RBL_LEGEND("moving", 0xe69f00, 0xd55e00, 0xf2c14e, 0xe07b28),
    [RBL_INSTANCE_AT_REST] = RBL_LEGEND("at rest", 0x56b4e9, 0x0072b2, 0x8ccbee, 0x3593cf)};

// Pieces of these kinds keep their colour in any state.
static const rbl_legend_entry KINDS[] = {[RBL_PIECE_OF_FURNITURE] =
                                             RBL_LEGEND("furniture", 0x7a4a21),
                                         [RBL_PIECE_OF_HOUSE] = RBL_LEGEND("house", 0xd9b8a0),
                                         [RBL_PIECE_OF_ENEMY] = RBL_LEGEND("enemy", 0xb0246a)};

const rbl_legend_entry *rbl_piece_hues(uint32_t kind, uint32_t state) {
    return kind == RBL_PIECE_OF_STRUCTURE ? &STATES[state % RBL_INSTANCE_STATES] : &KINDS[kind];
}

// Scales red and blue together, and then green, by a factor that is a hash of the piece.
uint32_t rbl_piece_shade(uint32_t colour, uint32_t piece) {
    const uint32_t scale = 256 - 10 * (uint32_t)(rbl_hash_u64(piece) % SHADES);
    return ((colour & 0xff00ff) * scale >> 8 & 0xff00ff) |
           ((colour & 0xff00) * scale >> 8 & 0xff00);
}

static bool is_over_ground(rbl_box view, rbl_vec3 point) {
    return rbl_box_contains(view, (rbl_vec3){point.x, point.y, view.low.z}) && isfinite(point.z);
}

void rbl_draw_list_add_box(const rbl_draw_list *list, rbl_box box, const rbl_pose *pose,
                           uint32_t colour) {
    rbl_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] = rbl_transform_point(pose, rbl_box_corner(box, i));
    }
    for (size_t i = 0; i < 6 && is_over_ground(list->view, corners[0]); i++) {
        const uint8_t *side = RBL_BOX_SIDES[i];
        const rbl_draw_polygon quad = {
            .corners = {corners[side[0]], corners[side[1]], corners[side[2]], corners[side[3]]},
            .count = 4,
            .colour = colour};
        g_array_append_val(list->polygons, quad);
    }
}

// Adds a face as a fan of triangles.
static void add_face(const rbl_draw_list *list, rbl_stored_range face, const rbl_pose *pose,
                     uint32_t colour) {
    for (uint32_t k = 2; k < face.count; k++) {
        const uint32_t fan[3] = {0, k - 1, k};
        rbl_draw_polygon triangle = {.count = 3, .colour = colour};
        for (size_t i = 0; i < 3; i++) {
            const uint32_t vertex = list->snapshot.corners[face.first + fan[i]];
            triangle.corners[i] =
                rbl_transform_point(pose, rbl_vec3_widen(list->snapshot.vertices[vertex]));
        }
        g_array_append_val(list->polygons, triangle);
    }
}

static void add_piece(const rbl_draw_list *list, uint32_t piece, const rbl_pose *pose,
                      uint32_t colour) {
    const rbl_box box = rbl_box_of_stored(list->snapshot.piece_boxes[piece]);
    const rbl_stored_range faces = list->snapshot.piece_faces[piece];
    if (faces.count == 0) {
        rbl_draw_list_add_box(list, box, pose, colour);
    } else if (is_over_ground(list->view, rbl_transform_point(pose, box.low))) {
        for (uint32_t f = 0; f < faces.count; f++) {
            add_face(list, list->snapshot.faces[faces.first + f], pose, colour);
        }
    }
}

static void add_instance(const rbl_draw_list *list, rbl_stored_instance instance,
                         rbl_stored_pose stored) {
    const rbl_stored_range body = list->snapshot.bodies[instance.body];
    const rbl_pose pose = rbl_pose_of_stored(stored);
    for (uint32_t k = 0; k < body.count; k++) {
        const uint32_t *pieces = &list->snapshot.members[body.first];
        const uint32_t kind = list->snapshot.piece_kinds[pieces[k]] % RBL_PIECE_KINDS;
        const rbl_legend_entry *hues = rbl_piece_hues(kind, instance.state);
        const size_t hue =
            body.count > LARGE_BODY ? 0 : rbl_hash_u64(pieces[0]) % hues->colour_count;
        add_piece(list, pieces[k], &pose, rbl_piece_shade(hues->colours[hue], pieces[k]));
    }
}

static void add_backdrop(const rbl_draw_list *list, const rbl_record *problem) {
    uint32_t count = 0;
    const rbl_stored_quad *quads = rbl_layout_read(problem, &RBL_STORED_BACKDROP, &count);
    for (uint32_t i = 0; i < count; i++) {
        const size_t finish = (size_t)fmin(fmax(quads[i].finish, 0), RBL_FINISHES - 1);
        rbl_draw_polygon quad = {.count = 4, .colour = RBL_FINISH_STYLES[finish].colours[0]};
        bool finite = true;
        for (size_t k = 0; k < 4; k++) {
            quad.corners[k] = rbl_vec3_widen(quads[i].corners[k]);
            if (quad.corners[k].z == 0) {
                quad.corners[k].z = 0.02; // above the ground, to avoid z-fighting
            }
            finite = finite && isfinite(rbl_vec3_length(quad.corners[k]));
        }
        if (finite) {
            g_array_append_val(list->polygons, quad);
        }
    }
}

void rbl_demolition_legend(const rbl_demolition_snapshot *snapshot, GArray *legend) {
    bool used[RBL_PIECE_KINDS] = {false};
    for (uint32_t i = 0; i < snapshot->piece_count; i++) {
        used[snapshot->piece_kinds[i] % RBL_PIECE_KINDS] = true;
    }
    g_array_append_vals(legend, STATES, RBL_INSTANCE_STATES);
    for (size_t kind = RBL_PIECE_OF_FURNITURE; kind < RBL_PIECE_KINDS; kind++) {
        if (used[kind]) {
            g_array_append_val(legend, KINDS[kind]);
        }
    }
}

bool rbl_draw_list_build(rbl_draw_list *list, const rbl_moment *moment, GArray *legend,
                         GString *note) {
    const rbl_stored_box *view = rbl_demolition_view(moment->problem);
    const rbl_record *record = moment->outcome ? moment->outcome : moment->problem;
    rbl_demolition_snapshot *snapshot = &list->snapshot;
    if (!view || !rbl_demolition_snapshot_read(snapshot, record)) {
        return false;
    }
    size_t shown = 0;
    while (shown + 1 < snapshot->keyframe_count &&
           snapshot->keyframes[shown + 1].step <= moment->end) {
        shown++;
    }
    list->keyframe = &snapshot->keyframes[shown];
    list->view = rbl_box_of_stored(*view);
    list->polygons = RBL_NEW_LIST(rbl_draw_polygon);
    add_backdrop(list, moment->problem);
    const rbl_stored_range instances = list->keyframe->instances;
    uint32_t loose = 0;
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++) {
        add_instance(list, snapshot->instances[i], snapshot->poses[i]);
        if (snapshot->instances[i].state != RBL_INSTANCE_STANDING) {
            loose++;
        }
    }
    rbl_demolition_legend(snapshot, legend);
    g_string_printf(note, "%.1f s, %u loose %s", list->keyframe->step * RBL_FRAME_SECONDS, loose,
                    loose == 1 ? "body" : "bodies");
    return true;
}

void rbl_draw_list_clear(rbl_draw_list *list) { g_clear_pointer(&list->polygons, g_array_unref); }
