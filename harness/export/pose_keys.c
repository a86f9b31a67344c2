// Builds the list of a rigid part's poses, and thins it by the method of Douglas and Peucker.
#include "harness/export/animation.h"

static double quaternion_dot(rbl_quat a, rbl_quat b) {
    return rbl_vec3_dot(a.vector, b.vector) + a.scalar * b.scalar;
}

bool rbl_poses_equal(const rbl_pose *a, const rbl_pose *b) {
    return rbl_vec3_distance_squared(a->position, b->position) == 0 &&
           rbl_vec3_distance_squared(a->rotation.vector, b->rotation.vector) == 0 &&
           a->rotation.scalar == b->rotation.scalar;
}

void rbl_pose_keys_append(GArray *keys, rbl_pose_key key) {
    if (keys->len > 0) {
        rbl_pose_key *last = &g_array_index(keys, rbl_pose_key, keys->len - 1);
        rbl_quat *rotation = &key.pose.rotation;
        if (key.step <= last->step) {
            return;
        }
        if (quaternion_dot(*rotation, last->pose.rotation) < 0) {
            *rotation = (rbl_quat){rbl_vec3_scale(rotation->vector, -1), -rotation->scalar};
        }
        if (keys->len > 1 && rbl_poses_equal(&key.pose, &last->pose) &&
            rbl_poses_equal(&key.pose, &last[-1].pose)) {
            last->step = key.step;
            return;
        }
    }
    g_array_append_val(keys, key);
}

// The largest squared distance of a corner from the straight line that it would follow between two
// other keys. That error is an affine function of the point, so no point inside the box has more.
static double straying(const rbl_pose_key *from, const rbl_pose_key *key, const rbl_pose_key *to,
                       rbl_box box) {
    const double share = (double)(key->step - from->step) / (to->step - from->step);
    double worst = 0;
    for (uint32_t i = 0; i < 8; i++) {
        const rbl_vec3 corner = rbl_box_corner(box, i);
        const rbl_vec3 start = rbl_transform_point(&from->pose, corner);
        const rbl_vec3 way = rbl_vec3_sub(rbl_transform_point(&to->pose, corner), start);
        worst = rbl_max(worst, rbl_vec3_distance_squared(rbl_vec3_mul_add(start, way, share),
                                                         rbl_transform_point(&key->pose, corner)));
    }
    return worst;
}

void rbl_pose_keys_choose(const rbl_pose_key *keys, uint32_t count, rbl_box box, double tolerance,
                          bool *needed) {
    for (uint32_t i = 0; i < count; i++) {
        needed[i] = needed[i] || i == 0 || i + 1 == count ||
                    rbl_poses_equal(&keys[i - 1].pose, &keys[i].pose) !=
                        rbl_poses_equal(&keys[i].pose, &keys[i + 1].pose);
    }

    // Each span between needed keys is split at its worst key, until that is within the tolerance.
    for (uint32_t from = 0; from + 1 < count;) {
        uint32_t to = from + 1;
        while (!needed[to]) {
            to++;
        }
        const bool rests = rbl_poses_equal(&keys[from].pose, &keys[from + 1].pose);
        uint32_t worst = from;
        double most = tolerance * tolerance;
        for (uint32_t i = from + 1; !rests && i < to; i++) {
            const double error = straying(&keys[from], &keys[i], &keys[to], box);
            if (error > most) {
                most = error;
                worst = i;
            }
        }
        needed[worst] = true;
        from = worst == from ? to : from;
    }
}
