// The settings of a crumple scenario. keys.c says what each one means.
#pragma once

#include "scenarios/mesh/mesh_options.h"
#include "scenarios/scenario.h"

// In the order of the `scene` key's choices.
typedef enum {
    RBL_CRASH_WALL,
    RBL_CRASH_POLE,
    RBL_CRASH_T_BONE,
    RBL_CRASH_CORNER_HIT,
    RBL_CRASH_MINE,
    RBL_CRASH_SANDWICH,
    RBL_CRASH_PILE_UP,
    RBL_CRASH_REPAIR,
    RBL_CRASH_MATERIALS,
    RBL_CRASH_CANTILEVER,
} rbl_crash_scene;

typedef struct {
    uint64_t seed;
    rbl_crash_scene scene;
    uint32_t steps, cars, detail, split_step, repair_step, repair_steps, film_frames;
    double speed, load, friction, thickness, yield, length, split_speed, refine;
    rbl_vec3 split_point, split_normal;
    const rbl_input *mesh;
    rbl_mesh_options mesh_options;
} rbl_crumple_settings;

extern const rbl_schema rbl_crumple_schema;
