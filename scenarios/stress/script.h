// What is done to a structure, frame by frame.
#ifndef RBL_SCENARIOS_STRESS_SCRIPT_H
#define RBL_SCENARIOS_STRESS_SCRIPT_H

#include "algorithms/stress/stress.h"
#include "scenarios/stress/sources.h"

// Each list is in the order of its frames, which count from 1. A chunk is hit at most once.
typedef struct {
    GArray *hit_frames, *hit_chunks; // of uint32_t
    GArray *load_frames;             // of uint32_t
    GArray *loads;                   // of rbl_stress_load
    uint32_t last_frame;             // at least 1
} rbl_script;

// From the structure's own `blows`, and the settings' hits, blasts and loads. Clear it even if this
// fails.
bool rbl_script_write(rbl_script *script, const rbl_building *building, const GArray *blows,
                      const rbl_settings *settings, GError **error);
void rbl_script_clear(rbl_script *script);

// It borrows from the script, and `recorded` is left NULL.
rbl_stress_frame rbl_script_frame(const rbl_script *script, uint32_t frame);

// Where a frame's entries start in a sorted array of frames.
guint rbl_frame_start(const GArray *frames, uint32_t frame);

#endif
