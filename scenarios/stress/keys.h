// The settings of a stress scenario. keys.c says what each one means.
#pragma once

#include "algorithms/stress/stress.h"
#include "scenarios/mesh/mesh_options.h"
#include "scenarios/scenario.h"

typedef enum {
    RBL_SHAPE_TOWER,
    RBL_SHAPE_SKYSCRAPER,
    RBL_SHAPE_APARTMENT,
    RBL_SHAPE_BRIDGE,
    RBL_SHAPE_LOAD_BEARING_WALL,
    RBL_SHAPE_VORONOI_WALL,
} rbl_stress_shape;

typedef struct {
    rbl_material_preset like;
    rbl_material properties;
    const char *name;
} rbl_stress_material_settings;

typedef struct {
    uint32_t frame;
    double box[6], radius;
    rbl_vec3 at;
} rbl_stress_hit_settings;

typedef struct {
    uint32_t frame, until;
    rbl_vec3 at, force, moment;
} rbl_stress_load_settings;

typedef struct {
    uint64_t seed;
    uint32_t steps, chunks, blast_count, blast_every, snapshot_limit;
    const rbl_input *blocks, *vox, *mesh;
    rbl_stress_shape shape;
    int32_t width, floors, bays;
    double gap, chunk_size, voxel_size, blast_radius;
    rbl_mesh_options mesh_options;
    bool breakable, damage;
    rbl_material_preset material, like;
    rbl_material properties;    // of the main material; only those that are set count
    const GPtrArray *materials; // bound to rbl_stress_material_settings
    const GPtrArray *hits;      // bound to rbl_stress_hit_settings
    const GPtrArray *loads;     // bound to rbl_stress_load_settings
} rbl_stress_settings;

// The names of the presets, in the order of rbl_material_preset, and then NULL.
extern const char *const RBL_MATERIAL_NAMES[];

extern const rbl_schema rbl_stress_schema;
