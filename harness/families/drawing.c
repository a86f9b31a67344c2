#include "harness/families/drawing.h"

#include <inttypes.h>

const uint8_t RBL_BOX_SIDES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                     {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

void rbl_legend_add(GArray *legend, const char *label, uint32_t colour) {
    const rbl_legend_entry entry = RBL_LEGEND(g_intern_string(label), colour);
    g_array_append_val(legend, entry);
}

void rbl_legend_add_heading(GArray *legend, const char *label) {
    const rbl_legend_entry entry = {.label = label};
    g_array_append_val(legend, entry);
}

void rbl_append_count(GString *text, uint64_t count, const char *one, const char *many) {
    const size_t start = text->len;
    g_string_append_printf(text, "%" PRIu64, count);
    for (size_t end = text->len; end > start + 3; end -= 3) {
        g_string_insert_c(text, (gssize)(end - 3), ',');
    }
    g_string_append_printf(text, " %s", count == 1 ? one : many);
}

void rbl_draw_face(rbl_scene *scene, const rbl_mesh *mesh, rbl_face face, rbl_face_style style) {
    // The scene limits a polygon's corners, so a larger face becomes a fan about its first corner.
    for (uint32_t from = 1; from + 1 < face.count; from += RBL_MAX_CORNERS - 2) {
        const uint32_t count = MIN(face.count - from + 1, RBL_MAX_CORNERS);
        rbl_vec3 corners[RBL_MAX_CORNERS];
        for (uint32_t k = 0; k < count; k++) {
            const rbl_vec3 p = rbl_mesh_corner(mesh, face, k == 0 ? 0 : from + k - 1);
            const rbl_vec3 shrunk =
                rbl_vec3_mul_add(p, rbl_vec3_sub(style.centre, p), style.shrink);
            corners[k] = rbl_vec3_add(shrunk, style.shift);
        }
        rbl_scene_add_face(scene, corners, count, style.colour);
    }
}

void rbl_draw_box(rbl_scene *scene, rbl_vec3 centre, const rbl_vec3 half_axes[3], uint32_t colour) {
    for (size_t side = 0; side < 6; side++) {
        rbl_vec3 corners[4] = {centre, centre, centre, centre};
        for (size_t k = 0; k < 4; k++) {
            for (size_t axis = 0; axis < 3; axis++) {
                const double sign = (RBL_BOX_SIDES[side][k] >> axis & 1) ? 1 : -1;
                corners[k] = rbl_vec3_mul_add(corners[k], half_axes[axis], sign);
            }
        }
        rbl_scene_add_face(scene, corners, 4, colour);
    }
}

// A picture's ground fills its panel, so it is paler than the one that the 3D viewer captures.
void rbl_draw_ground(rbl_scene *scene, rbl_box view) {
    const rbl_vec3 corners[] = {rbl_box_corner(view, 0), rbl_box_corner(view, 1),
                                rbl_box_corner(view, 3), rbl_box_corner(view, 2)};
    if (scene->captured) {
        rbl_scene_add_face(scene, corners, 4, RBL_GROUND_COLOUR);
    } else {
        rbl_scene_add_ground(scene, view.low.z, RBL_PAINT(0xfaf8f3, 97, RBL_SOLID));
    }
}
