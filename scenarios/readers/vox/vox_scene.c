// Walks a .vox file's scene graph, and places its models in one world.

#include "algorithms/core/sort.h"
#include "scenarios/readers/vox/vox_chunks.h"

#include <inttypes.h>
#include <stdlib.h>

// Groups may be shared, so a small file can describe a vast number of instances.
enum { MAX_DEPTH = 500, MAX_VISITS = 1 << 20 };
#define MAX_PLACED_VOXELS (UINT64_C(1) << 32)

typedef struct {
    rbl_vox_model model;
    rbl_vox_transform transform;
} instance;

typedef struct {
    const rbl_vox_chunks *chunks;
    GArray *instances;
    bool *on_path, *visited; // for each node; reaching one that is on the path means a cycle
    size_t visits;
    GError **error;
} traversal;

// A node's first member is its id, so this compares nodes as well as bare ids.
static int compare_ids(const void *a, const void *b) {
    return RBL_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

static const void *find_id(GArray *sorted, int32_t id) {
    return sorted->len == 0 ? NULL
                            : bsearch(&id, sorted->data, sorted->len,
                                      g_array_get_element_size(sorted), compare_ids);
}

static rbl_vox_transform compose(const rbl_vox_transform *outer, const rbl_vox_transform *inner) {
    rbl_vox_transform product;
    for (size_t row = 0; row < 3; row++) {
        const int32_t inner_row = outer->axis[row];
        product.axis[row] = inner->axis[inner_row];
        product.sign[row] = outer->sign[row] * inner->sign[inner_row];
        product.translation[row] =
            outer->sign[row] * inner->translation[inner_row] + outer->translation[row];
    }
    return product;
}

// Returns one coordinate of floor(R (v + 0.5 - floor(size / 2))) + t, for a voxel v, the rotation R
// and the translation t. The rotation thus acts on the voxel's centre, not on its corner.
static int64_t transform_coordinate(const instance *at, size_t row, int32_t coordinate) {
    const int64_t from_centre = coordinate - at->model.size[at->transform.axis[row]] / 2;
    return (at->transform.sign[row] > 0 ? from_centre : -from_centre - 1) +
           at->transform.translation[row];
}

static void add_instance(GArray *instances, const rbl_vox_model *model,
                         rbl_vox_transform transform) {
    if (model->low[0] <= model->high[0]) {
        const instance added = {.model = *model, .transform = transform};
        g_array_append_val(instances, added);
    }
}

// The message names `other` too, unless that is the node's own id.
static bool refuse_node(const traversal *state, const rbl_vox_node *node, const char *problem,
                        int32_t other) {
    g_autofree char *detail =
        other == node->id ? g_strdup(problem) : g_strdup_printf("%s (%" PRId32 ")", problem, other);
    return rbl_refuse(state->error, "%s: byte %zu: scene node %" PRId32 " %s", state->chunks->path,
                      node->offset, node->id, detail);
}

// Traverses a subtree depth first, and adds its visible shapes. Hidden branches are traversed too,
// so that a damaged graph is refused wherever the damage is.
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static bool visit(traversal *state, const rbl_vox_node *node, const rbl_vox_transform *outer,
                  bool hidden, int32_t depth) {
    const rbl_vox_chunks *chunks = state->chunks;
    const ptrdiff_t index = node - &g_array_index(chunks->nodes, rbl_vox_node, 0);
    if (state->on_path[index]) {
        return refuse_node(state, node, "contains itself: the scene graph has a cycle", node->id);
    }
    if (depth > MAX_DEPTH || ++state->visits > MAX_VISITS) {
        return refuse_node(state, node,
                           "is past the limit of 500 levels or 1048576 instanced nodes", node->id);
    }
    if (node->model >= 0 && (guint)node->model >= chunks->models->len) {
        return refuse_node(state, node, "names a model that the file lacks", node->model);
    }
    hidden = hidden || node->hidden || find_id(chunks->hidden_layers, node->layer);
    const rbl_vox_transform transform = compose(outer, &node->transform);
    if (node->model >= 0 && !hidden) {
        add_instance(state->instances, &g_array_index(chunks->models, rbl_vox_model, node->model),
                     transform);
    }
    state->on_path[index] = state->visited[index] = true;
    bool ok = true;
    for (uint32_t i = 0; ok && i < node->child_count; i++) {
        const int32_t id = g_array_index(chunks->children, int32_t, node->first_child + i);
        const rbl_vox_node *child = find_id(chunks->nodes, id);
        ok = child ? visit(state, child, &transform, hidden, depth + 1)
                   : refuse_node(state, node, "names a child that the file lacks", id);
    }
    state->on_path[index] = false;
    return ok;
}

static bool walk_graph(const rbl_vox_chunks *chunks, GArray *instances, GError **error) {
    g_array_sort(chunks->nodes, compare_ids);
    g_array_sort(chunks->hidden_layers, compare_ids);
    const guint count = chunks->nodes->len;
    const rbl_vox_node *nodes = &g_array_index(chunks->nodes, rbl_vox_node, 0);
    g_autofree bool *on_path = g_new0(bool, count);
    g_autofree bool *visited = g_new0(bool, count);
    traversal state = {chunks, .instances = instances, .on_path = on_path, .visited = visited,
                       .error = error};
    bool ok = true;
    for (guint i = 1; ok && i < count; i++) {
        ok = nodes[i].id != nodes[i - 1].id ||
             refuse_node(&state, &nodes[i], "is defined twice", nodes[i].id);
    }
    const rbl_vox_node *root = find_id(chunks->nodes, 0);
    ok = ok && (root ? visit(&state, root, &RBL_VOX_IDENTITY, false, 0)
                     : refuse_node(&state, nodes, "has no root above it", 0));

    // Nodes outside the root's tree are not shown, but must still be valid.
    for (guint i = 0; ok && i < count; i++) {
        if (!state.visited[i] && nodes[i].model >= 0) {
            rbl_warn("%s: some shapes are not under the scene's root, and are left out",
                     chunks->path);
            break;
        }
    }

    for (guint i = 0; ok && i < count; i++) {
        ok = state.visited[i] || visit(&state, &nodes[i], &RBL_VOX_IDENTITY, true, 0);
    }
    return ok;
}

// Sets the scene's origin and size from the AABB of its instances, and checks the limits.
static bool compute_bounds(rbl_vox_scene *scene, const char *path, GError **error) {
    if (scene->instances->len == 0) {
        return rbl_refuse(error, "%s: the scene has no voxels: its models are empty or hidden",
                          path);
    }
    int64_t *low = scene->origin;
    int64_t high[3] = {INT64_MIN, INT64_MIN, INT64_MIN};
    low[0] = low[1] = low[2] = INT64_MAX;
    uint64_t placed = 0;
    for (guint i = 0; i < scene->instances->len; i++) {
        const instance *at = &g_array_index(scene->instances, instance, i);
        placed += at->model.count;
        for (size_t row = 0; row < 3; row++) {
            const int64_t a = transform_coordinate(at, row, at->model.low[at->transform.axis[row]]);
            const int64_t b =
                transform_coordinate(at, row, at->model.high[at->transform.axis[row]]);
            low[row] = MIN(low[row], MIN(a, b));
            high[row] = MAX(high[row], MAX(a, b));
        }
    }
    const int64_t x = high[0] - low[0] + 1;
    const int64_t y = high[1] - low[1] + 1;
    const int64_t z = high[2] - low[2] + 1;
    if (MAX(x, MAX(y, z)) > RBL_VOXEL_MAX_EDGE || (uint64_t)(x * y * z) > RBL_VOXEL_MAX_CELLS) {
        return rbl_refuse(error,
                          "%s: the scene spans %" PRId64 " x %" PRId64 " x %" PRId64
                          " voxels, past the limit of %d a side and %" PRIu64 " cells in all",
                          path, x, y, z, RBL_VOXEL_MAX_EDGE, RBL_VOXEL_MAX_CELLS);
    }
    scene->size = (rbl_int3){(int32_t)x, (int32_t)y, (int32_t)z};
    return placed <= MAX_PLACED_VOXELS ||
           rbl_refuse(error,
                      "%s: its instances place %" PRIu64 " voxels, past the limit of %" PRIu64,
                      path, placed, MAX_PLACED_VOXELS);
}

rbl_vox_scene *rbl_vox_parse(const char *path, GBytes *content, GError **error) {
    g_autoptr(rbl_vox_scene) scene = g_new0(rbl_vox_scene, 1);
    scene->instances = RBL_NEW_LIST(instance);
    rbl_vox_chunks chunks;
    bool ok = rbl_vox_chunks_read(&chunks, path, content, scene, error);
    if (ok && chunks.nodes->len > 0) {
        ok = walk_graph(&chunks, scene->instances, error);
    } else if (ok && chunks.models->len > 0) {
        add_instance(scene->instances, &g_array_index(chunks.models, rbl_vox_model, 0),
                     RBL_VOX_IDENTITY);
        if (chunks.models->len > 1 && !chunks.animated) {
            rbl_warn("%s: no scene graph places its %u models, so they are taken as frames and "
                     "only the first is read",
                     path, chunks.models->len);
        }
    }
    rbl_vox_chunks_clear(&chunks);
    return ok && compute_bounds(scene, path, error) ? g_steal_pointer(&scene) : NULL;
}

void rbl_vox_scene_free(rbl_vox_scene *scene) {
    g_array_unref(scene->instances);
    g_free(scene);
}

void rbl_vox_flatten(const rbl_vox_scene *scene, uint8_t *cells) {
    for (guint i = 0; i < scene->instances->len; i++) {
        const instance *at = &g_array_index(scene->instances, instance, i);
        for (size_t k = 0; k < at->model.count; k++) {
            const uint8_t *voxel = at->model.voxels + 4 * k;
            const uint8_t colour = scene->number_of[voxel[3]];
            if (colour == 0) {
                continue;
            }
            int32_t cell[3];
            for (size_t row = 0; row < 3; row++) {
                cell[row] =
                    (int32_t)(transform_coordinate(at, row, voxel[at->transform.axis[row]]) -
                              scene->origin[row]);
            }
            cells[rbl_voxel_index(scene->size, cell[0], cell[1], cell[2])] = colour;
        }
    }
}
