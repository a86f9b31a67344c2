#include "scenarios/readers/mesh/gltf/transforms.h"

#include <string.h>

enum { TRANSLATION, ROTATION, SCALE, PARTS };

static const guint WIDTHS[PARTS] = {[TRANSLATION] = 3, [ROTATION] = 4, [SCALE] = 3};

typedef struct {
    double parts[PARTS][4];
} trs;

static const trs AT_REST = {.parts = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}}};

// `m` is a 4 × 4 matrix, column by column.
static rbl_affine from_matrix(const double *m) {
    return (rbl_affine){.axes = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                        .origin = {m[12], m[13], m[14]}};
}

// The matrix is worked out in single precision, which is what glTF's own matrices have. Stored
// outcomes depend on its bits.
static rbl_affine from_trs(const trs *given) {
    const double *q = given->parts[ROTATION];
    const float x = (float)q[0];
    const float y = (float)q[1];
    const float z = (float)q[2];
    const float w = (float)q[3];
    const float columns[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    const double *t = given->parts[TRANSLATION];
    rbl_affine transform = {.origin = {t[0], t[1], t[2]}};
    for (size_t k = 0; k < 3; k++) {
        const float scale = (float)given->parts[SCALE][k];
        transform.axes[k] =
            (rbl_vec3){columns[k][0] * scale, columns[k][1] * scale, columns[k][2] * scale};
    }
    return transform;
}

rbl_affine rbl_gltf_node_transform(rbl_gltf *gltf, const json_t *node) {
    static const char *const KEYS[PARTS] = {"translation", "rotation", "scale"};
    if (json_object_get(node, "matrix")) {
        double matrix[16] = {0};
        rbl_gltf_numbers(gltf, node, "matrix", matrix, 16);
        return from_matrix(matrix);
    }
    trs given = AT_REST;
    for (size_t part = 0; part < PARTS; part++) {
        rbl_gltf_numbers(gltf, node, KEYS[part], given.parts[part], WIDTHS[part]);
    }
    return from_trs(&given);
}

// A quantized quaternion is not quite of unit length.
static void normalise_quaternion(double *q) {
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (size_t k = 0; length > 0 && k < 4; k++) {
        q[k] /= length;
    }
}

GArray *rbl_gltf_instance_transforms(rbl_gltf *gltf, const json_t *node) {
    static const char *const KEYS[PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes =
        json_object_get(rbl_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    GArray *parts[PARTS] = {NULL};
    guint count = 1;
    bool counted = false;
    for (size_t part = 0; part < PARTS; part++) {
        const json_t *index = json_object_get(attributes, KEYS[part]);
        parts[part] = index ? rbl_gltf_accessor(gltf, index, WIDTHS[part]) : NULL;
        if (parts[part]) {
            if (counted && parts[part]->len != count * WIDTHS[part]) {
                rbl_gltf_keep_fault(gltf,
                                    "accessors[%zu] and the other attributes of its instances "
                                    "differ in count",
                                    rbl_gltf_index(index));
            }
            count = parts[part]->len / WIDTHS[part];
            counted = true;
        }
    }
    GArray *transforms = RBL_NEW_LIST(rbl_affine);
    for (guint i = 0; i < count && !gltf->fault; i++) {
        trs given = AT_REST;
        for (size_t part = 0; part < PARTS; part++) {
            if (parts[part]) {
                memcpy(given.parts[part], rbl_gltf_element(parts[part], i, WIDTHS[part]),
                       WIDTHS[part] * sizeof(double));
            }
        }
        normalise_quaternion(given.parts[ROTATION]);
        const rbl_affine transform = from_trs(&given);
        g_array_append_val(transforms, transform);
    }
    for (size_t part = 0; part < PARTS; part++) {
        g_clear_pointer(&parts[part], g_array_unref);
    }
    return transforms;
}

GHashTable *rbl_gltf_parents(rbl_gltf *gltf) {
    GHashTable *parents = g_hash_table_new(NULL, NULL);
    const json_t *nodes = json_object_get(gltf->root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = json_array_get(nodes, i);
        const json_t *children = json_object_get(node, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            json_t *child = rbl_gltf_item(gltf, "nodes", json_array_get(children, k));
            if (child) {
                g_hash_table_insert(parents, child, node);
            }
        }
    }
    return parents;
}

// Takes `transform` from a node's space up through its ancestors. They need not be in the scene.
static rbl_affine to_world(rbl_gltf *gltf, const json_t *node, rbl_affine transform,
                           GHashTable *parents) {
    for (guint depth = 0; node; depth++, node = g_hash_table_lookup(parents, node)) {
        if (depth > g_hash_table_size(parents)) {
            rbl_gltf_keep_fault(gltf, "a node above one of its joints is its own ancestor");
            break;
        }
        const rbl_affine own = rbl_gltf_node_transform(gltf, node);
        transform = rbl_affine_mul(&own, transform);
    }
    return rbl_affine_mul(&RBL_Y_UP_TO_Z_UP, transform);
}

GArray *rbl_gltf_joint_transforms(rbl_gltf *gltf, const json_t *skin_index, GHashTable *parents) {
    const json_t *skin = rbl_gltf_item(gltf, "skins", skin_index);
    const json_t *joints = json_object_get(skin, "joints");
    const json_t *accessor = json_object_get(skin, "inverseBindMatrices");
    g_autoptr(GArray) matrices = accessor ? rbl_gltf_accessor(gltf, accessor, 16) : NULL;
    if (gltf->fault) {
        return NULL;
    }
    const size_t count = json_array_size(joints);
    if (count == 0 || (matrices && matrices->len / 16 < count)) {
        return rbl_gltf_refuse_null(gltf, "skins[%zu] has %s", rbl_gltf_index(skin_index),
                                    count == 0 ? "no joints" : "too few inverse bind matrices");
    }
    g_autoptr(GArray) transforms = RBL_NEW_LIST(rbl_affine);
    for (size_t i = 0; i < count && !gltf->fault; i++) {
        const rbl_affine transform = to_world(
            gltf, rbl_gltf_item(gltf, "nodes", json_array_get(joints, i)),
            matrices ? from_matrix(rbl_gltf_element(matrices, i, 16)) : RBL_AFFINE_IDENTITY,
            parents);
        g_array_append_val(transforms, transform);
    }
    return gltf->fault ? NULL : g_steal_pointer(&transforms);
}
