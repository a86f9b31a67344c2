// Seeded fractures of concave solids, whose bisectors hit or just miss the solid's vertices, edges
// and faces.
#pragma once

#include "tests/algorithms/voronoi/fractures.h"

typedef enum {
    HALF_LATTICE, // sites at multiples of a half, so that many bisectors share each tie
    MIRRORED,     // pairs of sites, whose bisector holds a vertex, an edge or a face
    ROUND_VERTEX, // groups of sites at one distance from a vertex
} tie_kind;

static inline tie_kind tie_kind_of(uint64_t seed) {
    return seed / 3 % 2 ? HALF_LATTICE : seed / 6 % 2 ? ROUND_VERTEX : MIRRORED;
}

// Two prongs on a base, with a reflex edge at the foot of each.
static inline rbl_model *prongs_model(void) {
    g_autoptr(GString) obj = g_string_new(NULL);
    static const unsigned OPEN[3][3] = {{0x37, 0x33, 0x3b}, {0x3c, 0, 0}, {0x37, 0x33, 0x3b}};
    for (int i = 0; i < 9; i++) {
        const int x = i / 3;
        const int y = i % 3;
        const unsigned joined = y > 0 ? 0 : x == 0 ? 2 : x == 2 ? 1 : 0;
        append_box(obj, (rbl_box){{x, y, 0}, {x + 1, y + 1, 1}}, OPEN[x][y] & ~joined, false);
    }
    return model_from("prongs.obj", obj->str, false, NULL);
}

static inline void add_tied_sites(GArray *sites, tie_kind kind, const rbl_mesh *mesh,
                                  rbl_random *random) {
    const rbl_face face = mesh->faces[rbl_random_below(random, mesh->face_count)];
    const rbl_vec3 corner = rbl_mesh_corner(mesh, face, 0);
    const rbl_vec3 any = random_point(random, -1, 1);
    if (kind == HALF_LATTICE) {
        const rbl_vec3 near = rbl_vec3_scale(rbl_vec3_add(corner, any), 2);
        const rbl_vec3 site = {round(near.x) / 2, round(near.y) / 2, round(near.z) / 2};
        g_array_append_val(sites, site);
        return;
    }
    const double radius = 0.05 + 0.4 * rbl_random_unit(random);
    const rbl_vec3 edge = rbl_vec3_sub(rbl_mesh_corner(mesh, face, 1), corner);
    const rbl_vec3 normals[] = {any, rbl_vec3_cross(edge, any), rbl_face_area(mesh, face)};
    const rbl_vec3 normal = rbl_vec3_unit(normals[rbl_random_below(random, 3)]);
    const rbl_vec3 middle =
        rbl_vec3_mul_add(corner, rbl_vec3_cross(normal, random_point(random, -1, 1)), 0.3);
    for (int i = 0; i < (kind == MIRRORED ? 2 : 5); i++) {
        const rbl_vec3 site =
            kind == MIRRORED
                ? rbl_vec3_mul_add(middle, normal, i ? radius : -radius)
                : rbl_vec3_mul_add(corner, rbl_vec3_unit(random_point(random, -1, 1)), radius);
        g_array_append_val(sites, site);
    }
}

// Every site is moved off its tie, by up to a distance from 1e-16 to 1e-6. For half the seeds that
// distance is near the library's tolerance, where ties are the hardest to decide.
static inline GArray *tied_sites(const rbl_mesh *mesh, tie_kind kind, rbl_random *random,
                                 double *miss) {
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(rbl_vec3));
    const guint count = 2 + (guint)(150 * pow(rbl_random_unit(random), 2));
    const bool critical = rbl_random_below(random, 2);
    const double share = rbl_random_unit(random);
    *miss = pow(10, critical ? -14 + 2 * share : -16 + 10 * share);
    while (sites->len < count) {
        add_tied_sites(sites, kind, mesh, random);
    }
    for (guint i = 0; i < sites->len; i++) {
        rbl_vec3 *site = &g_array_index(sites, rbl_vec3, i);
        *site = rbl_vec3_mul_add(*site, random_point(random, -1, 1), *miss);
    }
    return sites;
}

// The seed chooses everything: the solid, the kind of tie, and whether the solid is turned.
static inline hard_case near_tie_of(uint64_t seed) {
    rbl_silence_warnings();
    rbl_random random = rbl_random_stream(seed, 18);
    rbl_random for_solid = rbl_random_stream(seed / 384, 17);
    const uint64_t shape = seed % 3;
    const tie_kind kind = tie_kind_of(seed);
    hard_case made = {.model = shape == 0
                                   ? prongs_model()
                                   : solid_of(shape == 1 ? BLOCKS : OVERLAPPING, &for_solid)};
    assert_non_null(made.model);
    double miss = 0;
    made.sites = tied_sites(&made.model->mesh, kind, &random, &miss);
    const bool rotated = rbl_random_below(&random, 3) == 0;
    transform(made.model->buffer.vertices.items, made.model->buffer.vertices.count, rotated, 1, 0);
    transform((rbl_vec3 *)made.sites->data, made.sites->len, rotated, 1, 0);
    made.fracture =
        fracture_of(made.model->mesh, made.model->parts, made.sites->data, made.sites->len);
    made.description = g_strdup_printf("seed %d solid %d kind %d sites %u miss %.1e turned %d",
                                       (int)seed, (int)shape, kind, made.sites->len, miss, rotated);
    return made;
}
