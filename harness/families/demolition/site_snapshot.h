// Stores what a city or a siege has beside its bodies: the backdrop, the city's plan, and the
// siege's rocks, coins and shots.
#pragma once

#include "harness/families/demolition/siege.h"
#include "harness/families/demolition/snapshot.h"

// A face of the backdrop, which is drawn but not simulated.
typedef struct {
    rbl_stored_vec3 corners[4];
    float finish; // such as RBL_FINISH_GRASS
} rbl_stored_quad;

// A row of the route family's log. `what` is an rbl_city_kind in step 0, and an
// rbl_route_event_kind in later steps.
typedef struct {
    uint32_t step, what, x, y, width, depth;
    uint32_t height; // decimetres
} rbl_stored_rectangle;

// A rock is a prism. Half of its points go round its near face, and the rest round its far one.
typedef struct {
    rbl_stored_vec3 position;
    float rock; // its index
} rbl_stored_rock_point;

typedef struct {
    float x, z;
    float frame; // in which it was collected, or 0
} rbl_stored_coin;

typedef struct {
    float x, z, velocity_x, velocity_z;
    float frame;   // in which it was fired
    float seconds; // from then to its burst, or 0 if it has not burst
} rbl_stored_shot;

// A problem may have the first four, and an outcome the last three.
extern const rbl_layout RBL_STORED_BACKDROP, RBL_STORED_ROCKS, RBL_STORED_RECTANGLES,
    RBL_STORED_COINS, RBL_STORED_SHOTS;

void rbl_demolition_snapshot_site(const rbl_demolition_site *site, rbl_record *problem);
void rbl_demolition_snapshot_siege(const rbl_siege *siege, rbl_record *outcome);

bool rbl_demolition_is_siege(const rbl_record *problem);

enum { RBL_COIN_COLOUR = 0xe0b000, RBL_SHOT_COLOUR = 0x555555 };

// The name and the colour of each finish.
extern const rbl_legend_entry RBL_FINISH_STYLES[RBL_FINISHES];
