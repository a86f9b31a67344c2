// Finds what happens in a crash, for its strip: how much moves and bends between its keyframes, and
// when the first contact, the deepest crush and the wreck before any repair are.

#include "harness/families/crumple/snapshot.h"
#include "harness/store/layout.h"

// The crush is at its deepest once the plastic strain has reached this fraction of its peak.
static const double CRUSHED = 0.9;

// A node that moves further than this between keyframes is a flying shard, and counts no more.
static const double LONGEST_MOVE = 1; // m

// The share of the change that is strain. The rest is motion.
static const double STRAIN_SHARE = 0.6;

typedef struct {
    uint32_t step;
    double strain;           // the sum over all triangles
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

// Returns an array of crash_keyframe, or NULL if the records are damaged. The film's steps are those
// of the keyframes after the first, and a trial that stopped early has one more.
static GArray *read_keyframes(const rbl_moment *end) {
    size_t count = 0;
    const uint32_t *steps = rbl_record_list(end->problem, RBL_FILM_STEPS, RBL_U32, &count);
    g_autoptr(GArray) keyframes = RBL_NEW_LIST(crash_keyframe);
    rbl_moment moment = {.problem = end->problem, .outcome = end->outcome, .film = true};
    rbl_crumple_snapshot before = {0};
    for (size_t i = 0; i <= count; i++) {
        rbl_crumple_snapshot now;
        moment.end = i > 0 ? steps[i - 1] : 0;
        if (!rbl_crumple_snapshot_read(&now, &moment)) {
            return NULL;
        }
        if (i == 0 || now.step > before.step) {
            const crash_keyframe keyframe = compare(i > 0 ? &before : &now, &now);
            g_array_append_val(keyframes, keyframe);
            before = now;
        }
    }
    return g_steal_pointer(&keyframes);
}

bool rbl_crumple_strip_timeline(const rbl_moment *moment, rbl_timeline *timeline) {
    g_autoptr(GArray) keyframes = read_keyframes(moment);
    rbl_crumple_snapshot wreck;
    if (!keyframes || !rbl_crumple_snapshot_read(&wreck, moment)) {
        return false;
    }
    const crash_keyframe *all = (const void *)keyframes->data;
    double peak = 0;
    double bending = 0;
    double motion = 0;
    for (guint i = 0; i < keyframes->len; i++) {
        peak = fmax(peak, all[i].strain);
        bending += all[i].bending;
        motion += all[i].motion;
    }
    for (guint i = 0; i < keyframes->len; i++) {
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
