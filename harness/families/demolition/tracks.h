// Stores how the pieces of a demolition move between its keyframes.
//
// A track is the path of a body. When a body breaks, the part that has most of its pieces carries
// the track on, and the other pieces are transferred to new tracks. A track keeps only the poses
// that interpolation cannot replace. docs/results-format.md lists the arrays.
#pragma once

#include "harness/export/animation.h"
#include "harness/families/demolition/snapshot.h"

typedef struct {
    uint32_t step, state;
} rbl_stored_track_key;

// A piece was on one track in `last_step`, and is on another in `step`. Tracks count from 1 here,
// and 0 is none. A piece's first transfer creates it, and comes from the track of what it broke
// from.
typedef struct {
    uint32_t piece, last_step, from, step, to;
} rbl_stored_transfer;

// Writing -----------------------------------------------------------------------------------------

typedef struct rbl_tracker rbl_tracker;

rbl_tracker *rbl_tracker_new(void);
void rbl_tracker_free(rbl_tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_tracker, rbl_tracker_free)

// A sample is the state of all the bodies in one step.
typedef struct {
    uint32_t step;
    double tolerance; // how far a point may stray from its path, in m
    bool is_keyframe; // every pose is kept
} rbl_track_sample;

// To add a sample, begin it, give each body to one of the next two, and end it.
void rbl_tracker_begin(rbl_tracker *tracker, rbl_track_sample sample);

// Returns false, and does nothing, if the body was not in the sample before.
bool rbl_tracker_move_body(rbl_tracker *tracker, rbl_stored_instance instance,
                           rbl_stored_pose pose);
void rbl_tracker_add_body(rbl_tracker *tracker, rbl_stored_instance instance, rbl_stored_pose pose,
                          const uint32_t *pieces, uint32_t count);

// `boxes` has the box of every piece so far.
void rbl_tracker_end(rbl_tracker *tracker, const rbl_stored_box *boxes, uint32_t piece_count);

size_t rbl_tracker_key_count(const rbl_tracker *tracker); // so far
void rbl_tracker_store(rbl_tracker *tracker, rbl_record *record);

// Reading -----------------------------------------------------------------------------------------

typedef struct {
    uint32_t track_count, key_count, transfer_count;
    const rbl_stored_range *tracks; // of keys; none is empty
    const rbl_stored_track_key *keys;
    const rbl_stored_pose *poses;         // for each key
    const rbl_stored_transfer *transfers; // by rising step
    rbl_record *owned;                    // holds the arrays, unless the outcome does
} rbl_demolition_tracks;

// A record that has no tracks gets those of its keyframes. Returns false if it is damaged.
bool rbl_demolition_tracks_read(rbl_demolition_tracks *tracks, const rbl_record *record,
                                const rbl_demolition_snapshot *snapshot);
void rbl_demolition_tracks_clear(rbl_demolition_tracks *tracks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_demolition_tracks, rbl_demolition_tracks_clear)
