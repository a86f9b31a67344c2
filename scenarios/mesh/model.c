#include "scenarios/mesh/model.h"

// Products of coordinates must stay finite while a mesh is repaired.
static const double LARGEST_COORDINATE = 1e30;

rbl_model *rbl_model_new(void) {
    rbl_model *model = g_rc_box_new0(rbl_model);
    model->buffer.memory = &model->memory;
    model->part_count = 1;
    return model;
}

rbl_model *rbl_model_ref(rbl_model *model) { return g_rc_box_acquire(model); }

static void clear_model(gpointer data) {
    rbl_model *model = data;
    rbl_mesh_release(&model->buffer);
    g_free(model->parts);
}

void rbl_model_unref(rbl_model *model) { g_rc_box_release_full(model, clear_model); }

rbl_model *rbl_model_of_soup(const rbl_soup *soup) {
    rbl_model *model = rbl_model_new();
    const rbl_mesh points = {.vertices = rbl_soup_vertices(soup),
                             .vertex_count = soup->vertices->len};
    rbl_require_memory(rbl_mesh_append(&model->buffer, &points));
    for (guint t = 0; t < soup->triangles->len; t++) {
        rbl_require_memory(rbl_mesh_add_face(&model->buffer,
                                             g_array_index(soup->triangles, rbl_triangle, t).corner,
                                             3, RBL_OUTSIDE));
    }
    model->mesh = rbl_mesh_view(&model->buffer);
    return model;
}

rbl_model *rbl_model_repair(rbl_soup *soup, const char *path, bool close_holes, GError **error) {
    if (soup->triangles->len == 0) {
        return rbl_refuse_null(error, "%s:1: the mesh is empty: it has no faces", path);
    }
    if (rbl_box_max_abs(rbl_soup_bounds(soup)) > LARGEST_COORDINATE) {
        return rbl_refuse_null(error, "%s: it has a coordinate beyond %g", path,
                               LARGEST_COORDINATE);
    }
    if (rbl_mesh_format_of(path) == RBL_STL) {
        rbl_soup_find_objects(soup);
    }
    if (!rbl_soup_make_watertight(soup, path, close_holes, error)) {
        return NULL;
    }
    rbl_soup_make_manifold(soup);
    return rbl_classify_shells(soup, path, error);
}
