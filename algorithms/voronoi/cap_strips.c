// Removes the strips of zero width from a cap's loops.
//
// Where a plane grazes a face of the solid, its cap may run along a chain of edges and back along
// the same chain. No triangulation of such a strip is flat. Two opposite half-edges cancel, so
// taking both out leaves the mesh closed: the faces beyond them then meet directly.
#include "algorithms/core/union_find.h"
#include "algorithms/voronoi/polygonizer.h"

typedef struct {
    uint32_t from, previous, next; // its first vertex, and its neighbours in its loop
    uint32_t loop;                 // that loop's id
    bool used;                     // it has been cancelled, or copied to a new loop
} half_edge;

// Opposite half-edges have the same key.
typedef struct {
    uint64_t key;
    uint32_t half;
    bool ascends;
} keyed_half;

static int compare_keys(const void *left, const void *right) {
    const keyed_half *a = left;
    const keyed_half *b = right;
    return a->key != b->key           ? RBL_COMPARE(a->key, b->key)
           : a->ascends != b->ascends ? RBL_COMPARE(a->ascends, b->ascends)
                                      : RBL_COMPARE(a->half, b->half);
}

static void list_half_edges(const rbl_polygonizer *self, const rbl_brep_loop *cap, uint32_t count,
                            half_edge *halves, keyed_half *keys) {
    uint32_t first = 0;
    for (const rbl_brep_loop *loop = cap; loop < cap + count; first += loop->count, loop++) {
        const uint32_t *corners = self->corners.items + loop->first;
        for (uint32_t k = 0; k < loop->count; k++) {
            const uint32_t next = (k + 1) % loop->count;
            const uint64_t from = corners[k];
            const uint64_t to = corners[next];
            halves[first + k] = (half_edge){.from = corners[k],
                                            .previous = first + (k + loop->count - 1) % loop->count,
                                            .next = first + next,
                                            .loop = loop->id};
            keys[first + k] = (keyed_half){.key = from < to ? from << 32 | to : to << 32 | from,
                                           .half = first + k,
                                           .ascends = from < to};
        }
    }
}

// Makes the half-edge that arrived at `a` continue as the one that left `b`.
static void bypass(half_edge *halves, uint32_t a, uint32_t b) {
    halves[halves[a].previous].next = halves[b].next;
    halves[halves[b].next].previous = halves[a].previous;
}

static void cancel_opposites(rbl_polygonizer *self, half_edge *halves, keyed_half *keys,
                             uint32_t count) {
    rbl_sort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && keys[end].key == keys[begin].key) {
            end++;
        }
        for (uint32_t i = begin, k = end - 1; !keys[i].ascends && keys[k].ascends; i++, k--) {
            const uint32_t a = keys[i].half;
            const uint32_t b = keys[k].half;
            bypass(halves, a, b);
            bypass(halves, b, a);
            halves[a].used = halves[b].used = true;
            rbl_union_find_unite(self->shell_of.items, halves[a].loop, halves[b].loop);
        }
    }
}

// Copies the loop through `start` to `retraced`, with a new id in the same shell.
static bool retrace(rbl_polygonizer *self, half_edge *halves, uint32_t start, rbl_brep_loop loop) {
    rbl_memory *memory = self->faces.memory;
    loop.id = loop.outline = (uint32_t)self->shell_of.count;
    loop.first = (uint32_t)self->corners.count;
    bool ok = RBL_PUSH(memory, self->shell_of, halves[start].loop);
    for (uint32_t half = start; ok && !halves[half].used; half = halves[half].next) {
        halves[half].used = true;
        ok = RBL_PUSH(memory, self->corners, halves[half].from);
    }
    loop.count = (uint32_t)self->corners.count - loop.first;
    return ok && RBL_PUSH(memory, self->retraced, loop);
}

bool rbl_remove_cap_strips(rbl_polygonizer *self, const rbl_brep_loop *cap, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += cap[i].count;
    }
    half_edge *halves = RBL_NEW(self->faces.memory, half_edge, total);
    keyed_half *keys = RBL_NEW(self->faces.memory, keyed_half, total);
    bool ok = halves && keys;
    if (ok) {
        list_half_edges(self, cap, count, halves, keys);
        cancel_opposites(self, halves, keys, total);
    }
    self->retraced.count = 0;
    for (uint32_t half = 0; ok && half < total; half++) {
        ok = halves[half].used ||
             retrace(self, halves, half, (rbl_brep_loop){.face = cap->face, .part = cap->part});
    }
    RBL_FREE(self->faces.memory, halves, keys);
    return ok;
}
