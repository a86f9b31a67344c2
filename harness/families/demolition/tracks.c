#include "harness/families/demolition/tracks.h"

#include "algorithms/core/bvh.h"
#include "harness/export/index_table.h"

static const rbl_layout TRACKS = RBL_LAYOUT("tracks", "index", RBL_U32, rbl_stored_range),
                        KEYS =
                            RBL_LAYOUT("track_keys", "frame, state", RBL_U32, rbl_stored_track_key),
                        POSES =
                            RBL_LAYOUT("track_poses", "m, quaternion", RBL_F32, rbl_stored_pose),
                        TRANSFERS = RBL_LAYOUT("transfers", "index", RBL_U32, rbl_stored_transfer);

// Writing -----------------------------------------------------------------------------------------

enum { MAX_PENDING = 32 }; // samples of a track that wait to be thinned

typedef struct {
    rbl_stored_track_key key;
    rbl_stored_pose pose;
} kept_key;

typedef struct {
    GArray *kept; // of kept_key

    // These describe its present body. The arrays are NULL if it has none.
    GArray *pending; // of rbl_pose_key: the latest samples, which all have the same state
    GArray *pieces;  // of uint32_t
    rbl_stored_instance instance;
    rbl_box box;
    rbl_pose pose; // the latest
    uint32_t seen_in;
} track;

typedef struct {
    rbl_stored_instance instance;
    rbl_stored_pose pose;
    GArray *pieces;
} new_body;

typedef struct {
    uint32_t track;   // from 1, or 0 for none
    uint32_t seen_in; // the latest sample in which a new body had it
} piece_place;

struct rbl_tracker {
    GArray *tracks, *transfers;
    GArray *live;        // the numbers of the tracks that have a body
    GHashTable *numbers; // of each body's track
    GArray *places;      // of piece_place
    GArray *new_bodies;  // in this sample
    rbl_track_sample sample;
    uint32_t samples, last_step; // their number with this one, and the step of the one before
    size_t key_count;
};

static void clear_track(gpointer data) {
    track *path = data;
    g_array_unref(path->kept);
    g_clear_pointer(&path->pending, g_array_unref);
    g_clear_pointer(&path->pieces, g_array_unref);
}

rbl_tracker *rbl_tracker_new(void) {
    const rbl_tracker tracker = {.tracks = rbl_owning_list_new(sizeof(track), clear_track),
                                 .transfers = rbl_layout_array_new(&TRANSFERS),
                                 .live = RBL_NEW_LIST(uint32_t),
                                 .numbers = rbl_index_table_new(),
                                 .places = g_array_new(FALSE, TRUE, sizeof(piece_place)),
                                 .new_bodies = RBL_NEW_LIST(new_body)};
    return g_memdup2(&tracker, sizeof tracker);
}

void rbl_tracker_free(rbl_tracker *tracker) {
    g_array_unref(tracker->tracks);
    g_array_unref(tracker->transfers);
    g_array_unref(tracker->live);
    g_hash_table_unref(tracker->numbers);
    g_array_unref(tracker->places);
    g_array_unref(tracker->new_bodies);
    g_free(tracker);
}

static track *track_at(const rbl_tracker *tracker, uint32_t number) {
    return &g_array_index(tracker->tracks, track, number - 1);
}

static piece_place *place_of(const rbl_tracker *tracker, uint32_t piece) {
    return &g_array_index(tracker->places, piece_place, piece);
}

static bool has_state(const kept_key *kept, const rbl_pose *pose, uint32_t state) {
    const rbl_pose own = rbl_pose_of_stored(kept->pose);
    return kept->key.state == state && rbl_poses_equal(&own, pose);
}

// Of a run of equal keys, only the ends are kept.
static void keep(rbl_tracker *tracker, const track *path, const rbl_pose_key *sample) {
    const uint32_t count = path->kept->len;
    const uint32_t state = path->instance.state;
    kept_key *kept = (void *)path->kept->data;
    if (count > 0 && kept[count - 1].key.step >= sample->step) {
        return;
    }
    if (count > 1 && has_state(&kept[count - 1], &sample->pose, state) &&
        has_state(&kept[count - 2], &sample->pose, state)) {
        kept[count - 1].key.step = sample->step;
        return;
    }
    const kept_key added = {.key = {.step = sample->step, .state = state},
                            .pose = {.position = rbl_vec3_narrow(sample->pose.position),
                                     .rotation_xyz = rbl_vec3_narrow(sample->pose.rotation.vector),
                                     .rotation_w = (float)sample->pose.rotation.scalar}};
    g_array_append_val(path->kept, added);
    tracker->key_count++;
}

// Keeps the pending samples that are needed. The last one is kept, and also stays pending.
static void thin(rbl_tracker *tracker, const track *path) {
    const rbl_pose_key *samples = (const void *)path->pending->data;
    bool needed[MAX_PENDING] = {false};
    rbl_pose_keys_choose(samples, path->pending->len, path->box, tracker->sample.tolerance, needed);
    for (guint i = 0; i < path->pending->len; i++) {
        if (needed[i]) {
            keep(tracker, path, &samples[i]);
        }
    }
    g_array_remove_range(path->pending, 0, path->pending->len - 1);
}

static void add_sample(rbl_tracker *tracker, track *path, rbl_stored_instance instance,
                       rbl_stored_pose pose) {
    if (path->pending->len > 0 && instance.state != path->instance.state) {
        thin(tracker, path);
        g_array_set_size(path->pending, 0);
    }
    path->instance = instance;
    path->pose = rbl_pose_of_stored(pose);
    path->seen_in = tracker->samples;
    const rbl_pose_key sample = {.step = tracker->sample.step, .pose = path->pose};
    g_array_append_val(path->pending, sample);
    if (tracker->sample.is_keyframe || path->pending->len == MAX_PENDING) {
        thin(tracker, path);
    }
}

void rbl_tracker_begin(rbl_tracker *tracker, rbl_track_sample sample) {
    tracker->last_step = tracker->sample.step;
    tracker->sample = sample;
    tracker->samples++;
}

bool rbl_tracker_move_body(rbl_tracker *tracker, rbl_stored_instance instance,
                           rbl_stored_pose pose) {
    const uint32_t number = rbl_index_table_find(tracker->numbers, instance.body);
    track *path = number == RBL_NOT_FOUND ? NULL : track_at(tracker, number);
    const bool known = path && path->pending && path->instance.body == instance.body;
    if (known) {
        add_sample(tracker, path, instance, pose);
    }
    return known;
}

void rbl_tracker_add_body(rbl_tracker *tracker, rbl_stored_instance instance, rbl_stored_pose pose,
                          const uint32_t *pieces, uint32_t count) {
    const new_body body = {.instance = instance,
                           .pose = pose,
                           .pieces = g_array_append_vals(RBL_NEW_LIST(uint32_t), pieces, count)};
    g_array_append_val(tracker->new_bodies, body);
}

// Pieces that change their body -------------------------------------------------------------------

static void transfer(const rbl_tracker *tracker, uint32_t piece, uint32_t from, uint32_t to) {
    const rbl_stored_transfer row = {.piece = piece,
                                     .last_step = tracker->last_step,
                                     .from = from,
                                     .step = tracker->sample.step,
                                     .to = to};
    g_array_append_val(tracker->transfers, row);
    place_of(tracker, piece)->track = to;
}

// Finds the pieces that were in a body that has gone, and are in no new one.
static void find_vanished(rbl_tracker *tracker, const rbl_stored_box *boxes, rbl_bvh *vanished) {
    for (guint i = 0; i < tracker->new_bodies->len; i++) {
        const GArray *pieces = g_array_index(tracker->new_bodies, new_body, i).pieces;
        for (guint k = 0; k < pieces->len; k++) {
            place_of(tracker, g_array_index(pieces, uint32_t, k))->seen_in = tracker->samples;
        }
    }
    for (guint i = 0; i < tracker->live->len; i++) {
        const track *path = track_at(tracker, g_array_index(tracker->live, uint32_t, i));
        for (guint k = 0; path->seen_in != tracker->samples && k < path->pieces->len; k++) {
            const uint32_t piece = g_array_index(path->pieces, uint32_t, k);
            const rbl_bvh_item item = {.box = rbl_box_of_stored(boxes[piece]), .id = piece};
            if (place_of(tracker, piece)->seen_in != tracker->samples) {
                rbl_require_memory(RBL_PUSH(vanished->memory, vanished->items, item));
            }
        }
    }
    rbl_require_memory(rbl_bvh_build(vanished));
}

// A fragment keeps the coordinates of the piece that it broke from, so that piece's box holds its
// centre. If several do, it is the one that was nearest to where the fragment is now. Returns the
// piece's track, or 0 if there is none.
static uint32_t find_origin(const rbl_tracker *tracker, const rbl_bvh *vanished, rbl_stored_box box,
                            rbl_stored_pose stored) {
    const rbl_vec3 centre = rbl_box_centre(rbl_box_of_stored(box));
    const rbl_pose pose = rbl_pose_of_stored(stored);
    rbl_bvh_query query = {.tree = vanished, .box = {centre, centre}};
    uint32_t origin = 0;
    double nearest = INFINITY;
    for (uint32_t piece = 0; rbl_bvh_query_next(&query, &piece);) {
        const uint32_t number = place_of(tracker, piece)->track;
        const double distance =
            number == 0 ? INFINITY
                        : rbl_vec3_distance_squared(
                              rbl_transform_point(&track_at(tracker, number)->pose, centre),
                              rbl_transform_point(&pose, centre));
        if (distance < nearest) {
            nearest = distance;
            origin = number;
        }
    }
    return origin;
}

// Returns the track of a body that has gone, if the new body has over half of its pieces, or else a
// new track. The candidate comes from Boyer and Moore's majority vote.
static uint32_t choose_track(const rbl_tracker *tracker, const GArray *pieces) {
    uint32_t candidate = 0;
    for (guint k = 0, lead = 0; k < pieces->len; k++) {
        const uint32_t number = place_of(tracker, g_array_index(pieces, uint32_t, k))->track;
        candidate = lead == 0 ? number : candidate;
        lead = number == candidate ? lead + 1 : lead - 1;
    }
    size_t shared = 0;
    for (guint k = 0; k < pieces->len; k++) {
        if (place_of(tracker, g_array_index(pieces, uint32_t, k))->track == candidate) {
            shared++;
        }
    }
    const track *path = candidate > 0 ? track_at(tracker, candidate) : NULL;
    if (path && path->pieces && path->seen_in != tracker->samples &&
        2 * shared > path->pieces->len) {
        return candidate;
    }
    const track added = {.kept = RBL_NEW_LIST(kept_key)};
    const uint32_t number = g_array_append_val(tracker->tracks, added)->len;
    g_array_append_val(tracker->live, number);
    return number;
}

static void end_body(rbl_tracker *tracker, track *path) {
    if (path->pending) {
        thin(tracker, path);
    }
    g_clear_pointer(&path->pending, g_array_unref);
    g_clear_pointer(&path->pieces, g_array_unref);
}

// Takes over the body's pieces. `origins` has the track that each was on, or broke from.
static void start_body(rbl_tracker *tracker, const new_body *body, const uint32_t *origins,
                       const rbl_stored_box *boxes) {
    const uint32_t number = choose_track(tracker, body->pieces);
    track *path = track_at(tracker, number);
    end_body(tracker, path);
    path->pending = RBL_NEW_LIST(rbl_pose_key);
    path->pieces = body->pieces;
    path->box = RBL_EMPTY_BOX;
    for (guint k = 0; k < body->pieces->len; k++) {
        const uint32_t piece = g_array_index(body->pieces, uint32_t, k);
        path->box = rbl_box_union(path->box, rbl_box_of_stored(boxes[piece]));
        if (place_of(tracker, piece)->track != number) {
            transfer(tracker, piece, origins[k], number);
        }
    }
    rbl_index_table_set(tracker->numbers, body->instance.body, number);
    add_sample(tracker, path, body->instance, body->pose);
}

// All the origins are found first, while every track that has lost its body has its old pose.
static void start_bodies(rbl_tracker *tracker, const rbl_bvh *vanished,
                         const rbl_stored_box *boxes) {
    const new_body *bodies = (const void *)tracker->new_bodies->data;
    g_autoptr(GArray) origins = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 1);
    for (guint i = 0; i < tracker->new_bodies->len; i++) {
        for (guint k = 0; k < bodies[i].pieces->len; k++) {
            const uint32_t piece = g_array_index(bodies[i].pieces, uint32_t, k);
            const uint32_t own = place_of(tracker, piece)->track;
            const uint32_t origin =
                own > 0 ? own : find_origin(tracker, vanished, boxes[piece], bodies[i].pose);
            g_array_append_val(origins, origin);
        }
    }
    for (guint i = 0, first = 0; i < tracker->new_bodies->len; i++) {
        const guint count = bodies[i].pieces->len;
        start_body(tracker, &bodies[i], &g_array_index(origins, uint32_t, first), boxes);
        first += count;
    }
    g_array_set_size(tracker->new_bodies, 0);
}

void rbl_tracker_end(rbl_tracker *tracker, const rbl_stored_box *boxes, uint32_t piece_count) {
    rbl_memory memory = {0};
    rbl_bvh vanished = {.memory = &memory};
    g_array_set_size(tracker->places, piece_count);
    find_vanished(tracker, boxes, &vanished);
    start_bodies(tracker, &vanished, boxes);
    for (size_t i = 0; i < vanished.items.count; i++) {
        const uint32_t piece = vanished.items.items[i].id;
        transfer(tracker, piece, place_of(tracker, piece)->track, 0);
    }
    rbl_bvh_release(&vanished);
    for (guint i = tracker->live->len; i-- > 0;) {
        track *path = track_at(tracker, g_array_index(tracker->live, uint32_t, i));
        if (path->seen_in != tracker->samples) {
            end_body(tracker, path);
            g_array_remove_index_fast(tracker->live, i);
        }
    }
}

size_t rbl_tracker_key_count(const rbl_tracker *tracker) { return tracker->key_count; }

void rbl_tracker_store(rbl_tracker *tracker, rbl_record *record) {
    g_autoptr(GArray) ranges = rbl_layout_array_new(&TRACKS);
    g_autoptr(GArray) keys = rbl_layout_array_new(&KEYS);
    g_autoptr(GArray) poses = rbl_layout_array_new(&POSES);
    for (uint32_t number = 1; number <= tracker->tracks->len; number++) {
        const track *path = track_at(tracker, number);
        if (path->pending) {
            thin(tracker, path);
        }
        const rbl_stored_range range = {.first = keys->len, .count = path->kept->len};
        g_array_append_val(ranges, range);
        for (guint i = 0; i < range.count; i++) {
            g_array_append_val(keys, g_array_index(path->kept, kept_key, i).key);
            g_array_append_val(poses, g_array_index(path->kept, kept_key, i).pose);
        }
    }
    rbl_layout_move(record, &TRACKS, ranges);
    rbl_layout_move(record, &KEYS, keys);
    rbl_layout_move(record, &POSES, poses);
    rbl_layout_store(record, &TRANSFERS, tracker->transfers->len, tracker->transfers->data);
}

// Reading -----------------------------------------------------------------------------------------

static rbl_record *track_keyframes(const rbl_demolition_snapshot *snapshot) {
    g_autoptr(rbl_tracker) tracker = rbl_tracker_new();
    for (uint32_t k = 0; k < snapshot->keyframe_count; k++) {
        const rbl_stored_keyframe keyframe = snapshot->keyframes[k];
        rbl_tracker_begin(tracker, (rbl_track_sample){.step = keyframe.step, .is_keyframe = true});
        for (uint32_t i = 0; i < keyframe.instances.count; i++) {
            const rbl_stored_instance instance = snapshot->instances[keyframe.instances.first + i];
            const rbl_stored_pose pose = snapshot->poses[keyframe.instances.first + i];
            const rbl_stored_range members = snapshot->bodies[instance.body];
            if (members.count > 0 && !rbl_tracker_move_body(tracker, instance, pose)) {
                rbl_tracker_add_body(tracker, instance, pose, snapshot->members + members.first,
                                     members.count);
            }
        }
        rbl_tracker_end(tracker, snapshot->piece_boxes, snapshot->piece_count);
    }
    rbl_record *record = rbl_record_new();
    rbl_tracker_store(tracker, record);
    return record;
}

bool rbl_demolition_tracks_read(rbl_demolition_tracks *tracks, const rbl_record *record,
                                const rbl_demolition_snapshot *snapshot) {
    *tracks = (rbl_demolition_tracks){0};
    if (rbl_layout_rows(record, &TRACKS) == 0) {
        tracks->owned = track_keyframes(snapshot);
        record = tracks->owned;
    }
    tracks->tracks = rbl_layout_read(record, &TRACKS, &tracks->track_count);
    tracks->keys = rbl_layout_read(record, &KEYS, &tracks->key_count);
    tracks->poses = rbl_layout_read(record, &POSES, NULL);
    tracks->transfers = rbl_layout_read(record, &TRANSFERS, &tracks->transfer_count);
    const rbl_layout_rule rules[] = {RBL_RANGE_OF(TRACKS, 0, KEYS),
                                     RBL_SAME_ROWS(POSES, KEYS),
                                     RBL_LESS_THAN(KEYS, 0, RBL_MAX_STEPS + 1),
                                     RBL_LESS_THAN(KEYS, 1, RBL_INSTANCE_STATES),
                                     RBL_LESS_THAN(TRANSFERS, 0, snapshot->piece_count),
                                     RBL_LESS_THAN(TRANSFERS, 1, RBL_MAX_STEPS + 1),
                                     RBL_LESS_THAN(TRANSFERS, 2, tracks->track_count + 1),
                                     RBL_LESS_THAN(TRANSFERS, 3, RBL_MAX_STEPS + 1),
                                     RBL_LESS_THAN(TRANSFERS, 4, tracks->track_count + 1)};
    bool valid = rbl_layout_check(record, rules, RBL_COUNT(rules));
    for (uint32_t i = 0; valid && i < tracks->track_count; i++) {
        valid = tracks->tracks[i].count > 0;
    }
    return valid;
}

void rbl_demolition_tracks_clear(rbl_demolition_tracks *tracks) {
    g_clear_pointer(&tracks->owned, rbl_record_free);
}
