// Where the sites go. Only + - × / and square roots are used, so a seed gives the same sites on
// every machine.
#ifndef RBL_SCENARIOS_VORONOI_PATTERNS_H
#define RBL_SCENARIOS_VORONOI_PATTERNS_H

#include "algorithms/core/random.h"
#include "algorithms/voronoi/voronoi.h"
#include "scenarios/mesh/probe.h"

typedef enum {
    RBL_PATTERN_UNIFORM,
    RBL_PATTERN_IMPACT,
    RBL_PATTERN_RADIAL,
    RBL_PATTERN_GRAIN,
    RBL_PATTERN_BRICK,
} rbl_pattern_kind;

typedef struct {
    rbl_pattern_kind kind;
    uint32_t count;
    double spread;   // of an impact, over the solid's longest side
    rbl_grain grain; // for all but bricks, which bring their own
} rbl_pattern;

// The solid that sites are placed in.
typedef struct {
    const rbl_probe *probe;
    rbl_box bounds;
} rbl_site_room;

// A point inside the solid; or in its box, if the solid fills almost none of that.
rbl_vec3 rbl_point_within(const rbl_site_room *room, rbl_random *random);

// Replaces `sites`, an array of rbl_vec3, and returns the grain that goes with them.
rbl_grain rbl_pattern_place(const rbl_pattern *pattern, const rbl_site_room *room, rbl_vec3 impact,
                            rbl_random *random, GArray *sites);

#endif
