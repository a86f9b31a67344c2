// Finds what happens in a demolition, for its strip: how much moves between its keyframes, when
// something first breaks, and when the greatest impact is.

#include "harness/families/demolition/snapshot.h"

// An impact is the collisions of this many frames together.
enum { IMPACT_FRAMES = 15 };

// A piece's change is its volume times the distance that it moves, as a fraction of the view's
// height, up to LONGEST_MOVE. Breaking loose or coming to rest changes its colour, and adds
// NEW_STATE.
static const double LONGEST_MOVE = 0.5, NEW_STATE = 0.05;

typedef struct {
    rbl_vec3 centre;
    uint32_t state;
    bool seen;
} piece_state;

static double change_of(piece_state before, piece_state now, double height) {
    if (!before.seen) {
        return now.state == RBL_INSTANCE_STANDING ? 0 : NEW_STATE;
    }
    const double distance = sqrt(rbl_vec3_distance_squared(before.centre, now.centre));
    return fmin(distance / height, LONGEST_MOVE) + (before.state == now.state ? 0 : NEW_STATE);
}

// Brings the pieces' states up to a keyframe, and returns their change.
static double advance(const rbl_demolition_snapshot *snapshot, rbl_stored_range instances,
                      double height, piece_state *states) {
    double change = 0;
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++) {
        const rbl_stored_range body = snapshot->bodies[snapshot->instances[i].body];
        const rbl_pose pose = rbl_pose_of_stored(snapshot->poses[i]);
        for (uint32_t k = 0; k < body.count; k++) {
            const uint32_t piece = snapshot->members[body.first + k];
            const rbl_box box = rbl_box_of_stored(snapshot->piece_boxes[piece]);
            const piece_state now = {.centre = rbl_transform_point(&pose, rbl_box_centre(box)),
                                     .state = snapshot->instances[i].state,
                                     .seen = true};
            change += rbl_box_volume(box) * change_of(states[piece], now, height);
            states[piece] = now;
        }
    }
    return change;
}

static double collision_energy(const rbl_demolition_snapshot *snapshot, uint32_t event) {
    const bool is_collision = snapshot->events[event].behaviour == RBL_CUE_COLLISION;
    return is_collision ? snapshot->sources[event].energy : 0;
}

// Returns the middle frame of the greatest impact, or 0 if nothing collides. Events are in order.
static uint32_t greatest_impact(const rbl_demolition_snapshot *snapshot) {
    double energy = 0;
    double moment = 0; // the sum of energy × frame
    double greatest = 0;
    uint32_t frame = 0;
    for (uint32_t first = 0, last = 0; last < snapshot->event_count; last++) {
        const uint32_t now = snapshot->events[last].frame;
        energy += collision_energy(snapshot, last);
        moment += collision_energy(snapshot, last) * now;
        for (; first < last && snapshot->events[first].frame + IMPACT_FRAMES <= now; first++) {
            energy -= collision_energy(snapshot, first);
            moment -= collision_energy(snapshot, first) * snapshot->events[first].frame;
        }
        if (energy > greatest) {
            greatest = energy;
            frame = (uint32_t)fmin(fmax(ceil(moment / energy), 1), now);
        }
    }
    return frame;
}

bool rbl_demolition_strip_timeline(const rbl_moment *moment, rbl_outcome_timeline *timeline) {
    const rbl_stored_box *view = rbl_demolition_view(moment->problem);
    rbl_demolition_snapshot snapshot;
    if (!view || !rbl_demolition_snapshot_read(&snapshot, moment->outcome)) {
        return false;
    }
    g_autofree piece_state *states = g_new0(piece_state, snapshot.piece_count + 1);
    for (uint32_t i = 0; i < snapshot.keyframe_count; i++) {
        const rbl_stored_keyframe *stored = &snapshot.keyframes[i];
        const double change = advance(&snapshot, stored->instances, view->high.z, states);
        const rbl_keyframe_change keyframe = {.step = stored->step, .change = i > 0 ? change : 0};
        g_array_append_val(timeline->keyframes, keyframe);
        if (timeline->onset == 0 && keyframe.change > 0) {
            timeline->onset = keyframe.step;
        }
    }
    timeline->climax = greatest_impact(&snapshot);
    timeline->step_seconds = RBL_FRAME_SECONDS;
    return true;
}
