// Finds what happens in a crash, for its strip: how much moves and bends between its keyframes, and
// when the first contact, the deepest crush and the wreck before any repair are.

#include "harness/families/crumple/snapshot.h"

// The crush is at its deepest once the plastic strain has reached this fraction of its peak.
static const double CRUSHED = 0.9;

// A node that moves further than this between keyframes is a flying shard, and counts no more.
static const double LONGEST_MOVE = 1; // m

// The share of the change that is strain. The rest is motion.
static const double STRAIN_SHARE = 0.25;

typedef struct {
    uint32_t step;
    double strain;          // the sum over all triangles
    double bending, motion; // since the keyframe before
} crash_keyframe;

static crash_keyframe compare(const rbl_crumple_snapshot *before, const rbl_crumple_snapshot *now) {
    crash_keyframe keyframe = {.step = now->step};
    for (uint32_t i = 0; i < now->triangle_count; i++) {
        keyframe.strain += now->strains[i];
        keyframe.bending += abs(now->strains[i] - before->strains[i]);
    }
    for (uint32_t i = 0; i < now->node_count; i++) {
        const rbl_vec3 move = rbl_vec3_sub(rbl_crumple_point_vec3(now->nodes[i]),
                                           rbl_crumple_point_vec3(before->nodes[i]));
        keyframe.motion += fmin(rbl_vec3_length(move), LONGEST_MOVE);
    }
    return keyframe;
}

bool rbl_crumple_strip_timeline(const rbl_moment *moment, rbl_outcome_timeline *timeline) {
    rbl_crumple_snapshot wreck;
    if (!rbl_crumple_snapshot_read(&wreck, moment)) {
        return false;
    }
    g_autofree crash_keyframe *all = g_new(crash_keyframe, wreck.keyframe_count);
    double peak = 0;
    double bending = 0;
    double motion = 0;
    for (uint32_t i = 0; i < wreck.keyframe_count; i++) {
        const rbl_crumple_snapshot before = rbl_crumple_keyframe(&wreck, i > 0 ? i - 1 : 0);
        const rbl_crumple_snapshot now = rbl_crumple_keyframe(&wreck, i);
        all[i] = compare(&before, &now);
        peak = fmax(peak, all[i].strain);
        bending += all[i].bending;
        motion += all[i].motion;
    }
    for (uint32_t i = 0; i < wreck.keyframe_count; i++) {
        const rbl_keyframe_change keyframe = {
            .step = all[i].step,
            .change = (bending > 0 ? STRAIN_SHARE * all[i].bending / bending : 0) +
                      (motion > 0 ? (1 - STRAIN_SHARE) * all[i].motion / motion : 0)};
        g_array_append_val(timeline->keyframes, keyframe);
        if (timeline->onset == 0 && all[i].strain > 0) {
            timeline->onset = all[i].step;
        }
        if (timeline->climax == 0 && all[i].strain > CRUSHED * peak) {
            timeline->climax = all[i].step;
        }
    }
    timeline->pause = wreck.step < moment->end ? wreck.step : 0;
    timeline->step_seconds = RBL_CRUMPLE_FRAME;
    return true;
}
