// The ways to fill a building that has its materials. Each leaves it joined and indexed.
#ifndef RBL_SCENARIOS_STRESS_SOURCES_H
#define RBL_SCENARIOS_STRESS_SOURCES_H

#include "scenarios/mesh/model.h"
#include "scenarios/stress/building.h"
#include "scenarios/stress/keys.h"

// A hit. It takes the free chunks whose centres are within `radius` of the box.
typedef struct {
    uint32_t frame;
    rbl_box box;
    double radius;
} rbl_blow;

// `gap` is as for rbl_building_join_boxes.
bool rbl_building_read_blocks(rbl_building *building, const rbl_input *input, double gap,
                              GError **error);

// The lowest layer is anchored.
bool rbl_building_read_vox(rbl_building *building, const rbl_input *input, double voxel_size,
                           GError **error);

// Cuts the solid into Voronoi chunks, scales them, and anchors those that reach its foot.
void rbl_building_shatter(rbl_building *building, const rbl_model *model, uint32_t sites,
                          uint64_t seed, double scale);

// Appends the structure's own hits to `blows`, an array of rbl_blow.
bool rbl_building_generate(rbl_building *building, const rbl_settings *settings, GArray *blows,
                           GError **error);

#endif
