// Plays an exported .glb file with assimp, which shares no code with the writer.
#pragma once

#include "algorithms/core/geometry.h"
#include "harness/family.h"
#include "tests/testing.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

#define AT_REST (-1.0) // in place of a time: the file without its animation

// Exports a moment as .glb, and reads the first file back. Free it with aiReleaseImport.
static inline const struct aiScene *play_export(bool (*export_files)(const rbl_moment *,
                                                                     const char *, GArray *),
                                                const rbl_moment *moment) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(rbl_export_file));
    assert_true(export_files(moment, "glb", files));
    assert_int_equal(files->len, 1);
    g_autoptr(GBytes) file = g_array_index(files, rbl_export_file, 0).content;
    const struct aiScene *scene = aiImportFileFromMemory(
        g_bytes_get_data(file, NULL), (unsigned)g_bytes_get_size(file), 0, "glb");
    assert_non_null(scene);
    assert_int_equal(scene->mNumAnimations, 1);
    return scene;
}

static inline rbl_vec3 vector_of(struct aiVector3D v) { return (rbl_vec3){v.x, v.y, v.z}; }
static inline rbl_quat quaternion_of(struct aiQuaternion q) {
    return (rbl_quat){{q.x, q.y, q.z}, q.w};
}

typedef struct {
    unsigned from, to;
    double share;
} key_span;

// Every kind of key starts with its time, which assimp gives in milliseconds.
static inline key_span span_of(const void *keys, size_t size, unsigned count, double seconds) {
#define TIME(index) (*(const double *)((const char *)keys + (index)*size) / 1000)
    key_span span = {0};
    while (span.from + 1 < count && TIME(span.from + 1) <= seconds + 1e-6) {
        span.from++;
    }
    span.to = MIN(span.from + 1, count - 1);
    if (span.to > span.from) {
        span.share = fmax(seconds - TIME(span.from), 0) / (TIME(span.to) - TIME(span.from));
    }
    return span;
#undef TIME
}

#define SPAN(keys, count, seconds) span_of((keys), sizeof *(keys), (count), (seconds))

static inline rbl_vec3 mix(rbl_vec3 from, rbl_vec3 to, double share) {
    return rbl_vec3_mul_add(from, rbl_vec3_sub(to, from), share);
}

// Quaternions are mixed as they are, so a sign that flips between two keys would show. Returns
// whether the node is there, which it is not at a scale of 0.
static inline bool pose_at(const struct aiNodeAnim *track, double seconds, rbl_pose *pose) {
    const struct aiVectorKey *places = track->mPositionKeys;
    const struct aiQuatKey *turns = track->mRotationKeys;
    key_span span = SPAN(places, track->mNumPositionKeys, seconds);
    pose->position =
        mix(vector_of(places[span.from].mValue), vector_of(places[span.to].mValue), span.share);
    if (track->mNumRotationKeys > 0) {
        span = SPAN(turns, track->mNumRotationKeys, seconds);
        const rbl_quat a = quaternion_of(turns[span.from].mValue);
        const rbl_quat b = quaternion_of(turns[span.to].mValue);
        pose->rotation = rbl_quat_normalize((rbl_quat){
            mix(a.vector, b.vector, span.share), a.scalar + span.share * (b.scalar - a.scalar)});
    }
    return track->mNumScalingKeys == 0 ||
           track->mScalingKeys[SPAN(track->mScalingKeys, track->mNumScalingKeys, seconds).from]
                   .mValue.x > 0;
}

static inline bool place_node(const struct aiScene *scene, const struct aiNode *node,
                              double seconds, rbl_pose *pose) {
    const struct aiAnimation *animation = scene->mAnimations[0];
    struct aiVector3D scale;
    struct aiVector3D position;
    struct aiQuaternion rotation;
    aiDecomposeMatrix(&node->mTransformation, &scale, &rotation, &position);
    *pose = (rbl_pose){.position = vector_of(position), .rotation = quaternion_of(rotation)};
    for (unsigned i = 0; seconds != AT_REST && i < animation->mNumChannels; i++) {
        if (g_str_equal(animation->mChannels[i]->mNodeName.data, node->mName.data)) {
            return pose_at(animation->mChannels[i], seconds, pose);
        }
    }
    return scale.x > 0;
}

// assimp's morph targets hold whole positions, not offsets.
static inline rbl_vec3 morphed(const struct aiScene *scene, const struct aiNode *node,
                               const struct aiMesh *mesh, unsigned vertex, double seconds) {
    const struct aiAnimation *animation = scene->mAnimations[0];
    const rbl_vec3 base = vector_of(mesh->mVertices[vertex]);
    rbl_vec3 at = base;
    for (unsigned i = 0; seconds != AT_REST && i < animation->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *track = animation->mMorphMeshChannels[i];
        if (!g_str_equal(track->mName.data, node->mName.data)) {
            continue;
        }
        const key_span span = SPAN(track->mKeys, track->mNumKeys, seconds);
        for (unsigned k = 0; k < mesh->mNumAnimMeshes; k++) {
            const double weight = (1 - span.share) * track->mKeys[span.from].mWeights[k] +
                                  span.share * track->mKeys[span.to].mWeights[k];
            const rbl_vec3 target = vector_of(mesh->mAnimMeshes[k]->mVertices[vertex]);
            at = rbl_vec3_mul_add(at, rbl_vec3_sub(target, base), weight);
        }
    }
    return at;
}

// Returns the vertices of the nodes whose names start with `prefix`, as rbl_vec3 with z up.
static inline GArray *vertices_at(const struct aiScene *scene, const char *prefix, double seconds) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(rbl_vec3));
    for (unsigned i = 0; i < scene->mRootNode->mNumChildren; i++) {
        const struct aiNode *node = scene->mRootNode->mChildren[i];
        rbl_pose pose;
        if (!g_str_has_prefix(node->mName.data, prefix) ||
            !place_node(scene, node, seconds, &pose)) {
            continue;
        }
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[0]];
        for (unsigned v = 0; v < mesh->mNumVertices; v++) {
            const rbl_vec3 at = rbl_transform_point(&pose, morphed(scene, node, mesh, v, seconds));
            g_array_append_val(points, ((rbl_vec3){at.x, -at.z, at.y}));
        }
    }
    return points;
}

// The farthest that any point of the first set is from the second.
static inline double farthest_from(const GArray *points, const GArray *others) {
    double farthest = 0;
    for (guint i = 0; i < points->len; i++) {
        double nearest = INFINITY;
        for (guint k = 0; k < others->len && nearest > farthest; k++) {
            nearest = fmin(nearest, rbl_vec3_distance_squared(g_array_index(points, rbl_vec3, i),
                                                              g_array_index(others, rbl_vec3, k)));
        }
        farthest = fmax(farthest, nearest);
    }
    return sqrt(farthest);
}

// The Hausdorff distance between what the file shows and the true vertices.
static inline double playback_error(const struct aiScene *scene, const char *prefix, double seconds,
                                    const GArray *truth) {
    g_autoptr(GArray) played = vertices_at(scene, prefix, seconds);
    return fmax(farthest_from(played, truth), farthest_from(truth, played));
}
