// Wrappers of other people's libraries, built apart from librubble.
#ifndef RBL_STRESS_PEERS_PEERS_H
#define RBL_STRESS_PEERS_PEERS_H

#include "algorithms/stress/stress.h"

extern const rbl_stress_algorithm rbl_stress_cholmod;

#endif
