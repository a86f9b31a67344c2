// Random hits, each aimed at a voxel that is still standing when its turn comes.
#ifndef RBL_SCENARIOS_VOXEL_AIM_H
#define RBL_SCENARIOS_VOXEL_AIM_H

#include "algorithms/core/random.h"
#include "algorithms/voxel/voxel.h"

#include <glib.h>

typedef struct {
    rbl_random random;
    int32_t radius;         // of the largest sphere; a cut may be four times that
    double cuts;            // their share of the hits
    const GArray *sections; // of rbl_voxel_hit: half the cuts take the nearest of these, if any
} rbl_aim;

// Extends `hits` (of rbl_voxel_hit) to `count`.
rbl_status rbl_aim_hits(const rbl_voxel_world *world, rbl_aim aim, GArray *hits, size_t count);

#endif
