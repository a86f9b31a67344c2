// Reads a mesh file from memory, and checks the triangles as they come, before any mending.
#pragma once

#include "scenarios/readers/mesh/mesh_file.h"
#include "tests/testing.h"

static inline rbl_soup *read_soup(const char *name, GBytes *content, GError **error) {
    g_autoptr(rbl_inputs) inputs = rbl_inputs_new(true);
    const rbl_mesh_file file = {.input = rbl_inputs_add(inputs, name, content)};
    return rbl_mesh_file_read(&file, error);
}

static inline rbl_vec3 corner_of(const rbl_soup *soup, guint corner) {
    return rbl_soup_vertices(soup)[rbl_soup_corners(soup)[corner]];
}

// The volume is signed, so this checks the winding too.
static inline void assert_solid(const char *name, GBytes *content, double volume, rbl_box bounds) {
    g_autoptr(GError) error = NULL;
    g_autoptr(rbl_soup) soup = read_soup(name, content, &error);
    if (!soup) {
        fail_msg("%s", error->message);
        return;
    }
    double sum = 0;
    for (guint i = 0; i < 3 * soup->triangles->len; i += 3) {
        sum += rbl_vec3_dot(corner_of(soup, i),
                            rbl_vec3_cross(corner_of(soup, i + 1), corner_of(soup, i + 2)));
    }
    assert_near(sum / 6, volume, 1e-6 * fabs(volume));
    assert_near(rbl_vec3_distance_squared(rbl_soup_bounds(soup).low, bounds.low), 0, 1e-12);
    assert_near(rbl_vec3_distance_squared(rbl_soup_bounds(soup).high, bounds.high), 0, 1e-12);
}
