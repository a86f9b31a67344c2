// The built-in worlds. They use whole numbers and seeded draws only, and work at any size.
#ifndef RBL_SCENARIOS_VOXEL_GENERATORS_H
#define RBL_SCENARIOS_VOXEL_GENERATORS_H

#include "algorithms/core/random.h"
#include "algorithms/voxel/voxel.h"

#include <glib.h>

// Cell values in generated worlds. From glass to steel, each is also its own strength.
typedef enum {
    RBL_AIR,
    RBL_GLASS,
    RBL_WOOD,
    RBL_BRICK,
    RBL_CONCRETE,
    RBL_STEEL,
    RBL_BEDROCK,
} rbl_stuff;

typedef struct {
    int32_t edge;
    uint8_t *cells; // zeroed, edge³
    rbl_random random;
    double density;
    GArray *script;   // of rbl_voxel_hit: the first hits, if the world dictates them
    GArray *sections; // of rbl_voxel_hit: cuts that sever a building at any height
} rbl_canvas;

// Fills the cells from `low` up to but not including `high`, clipped to the canvas.
void rbl_canvas_fill(rbl_canvas *canvas, rbl_int3 low, rbl_int3 high, rbl_stuff stuff);

// A cut two voxels thick that goes through anything but bedrock.
rbl_voxel_hit rbl_steel_cut(rbl_int3 centre, rbl_int3 normal, int32_t radius);

void rbl_generate_city(rbl_canvas *canvas);
void rbl_generate_noise(rbl_canvas *canvas);
void rbl_generate_tower_legs(rbl_canvas *canvas);
void rbl_generate_bridge(rbl_canvas *canvas);
void rbl_generate_ring(rbl_canvas *canvas);

#endif
