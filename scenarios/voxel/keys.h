// The keys of a voxel scenario.
#ifndef RBL_SCENARIOS_VOXEL_KEYS_H
#define RBL_SCENARIOS_VOXEL_KEYS_H

#include "scenarios/scenario.h"

enum {
    RBL_VOXEL_KEY_GENERATOR = RBL_FIRST_FAMILY_KEY,
    RBL_VOXEL_KEY_FILE,
    RBL_VOXEL_KEY_SIZE,
    RBL_VOXEL_KEY_DENSITY,
    RBL_VOXEL_KEY_CONNECTIVITY,
    RBL_VOXEL_KEY_GROUND,
    RBL_VOXEL_KEY_VOXEL_SIZE,
    RBL_VOXEL_KEY_BLAST_RADIUS,
    RBL_VOXEL_KEY_BLAST_CUTS,
    RBL_VOXEL_KEY_HITS,
    RBL_VOXEL_KEY_MATERIALS,
};

// In the order of the `generator` key's choices.
typedef enum {
    RBL_WORLD_CITY,
    RBL_WORLD_NOISE,
    RBL_WORLD_TOWER_LEGS,
    RBL_WORLD_BRIDGE,
    RBL_WORLD_RING,
} rbl_world_kind;

// The fields of each of `hits`.
enum {
    RBL_HIT_KEY_SHAPE,
    RBL_HIT_KEY_AT,
    RBL_HIT_KEY_RADIUS,
    RBL_HIT_KEY_NORMAL,
    RBL_HIT_KEY_THICKNESS,
    RBL_HIT_KEY_STRENGTH,
};

// The fields of each of `materials`.
enum { RBL_MATERIAL_KEY_COLOURS, RBL_MATERIAL_KEY_DENSITY, RBL_MATERIAL_KEY_STRENGTH };

extern const rbl_schema rbl_voxel_schema;

#endif
