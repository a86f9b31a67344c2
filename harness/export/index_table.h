// A hash table from 64-bit keys to indices, for finding equal vertices, faces and colours.
#pragma once

#include "algorithms/core/random.h"

#include <glib.h>

#define RBL_NOT_FOUND UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t index;
} rbl_index_entry;

// Folds one more value into a key. The order of the values matters.
static inline uint64_t rbl_key_add(uint64_t key, uint64_t value) {
    return rbl_hash_u64(key + 0x9e3779b97f4a7c15U + rbl_hash_u64(value));
}

static inline GHashTable *rbl_index_table_new(void) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

// Returns RBL_NOT_FOUND if the table lacks the key.
static inline uint32_t rbl_index_table_find(GHashTable *table, uint64_t key) {
    const rbl_index_entry *entry = g_hash_table_lookup(table, &key);
    return entry ? entry->index : RBL_NOT_FOUND;
}

static inline void rbl_index_table_set(GHashTable *table, uint64_t key, uint32_t index) {
    const rbl_index_entry entry = {.key = key, .index = index};
    g_hash_table_add(table, g_memdup2(&entry, sizeof entry));
}

// Returns the key's index. A new key is given the index `next`.
static inline uint32_t rbl_index_table_intern(GHashTable *table, uint64_t key, uint32_t next) {
    const uint32_t known = rbl_index_table_find(table, key);
    if (known != RBL_NOT_FOUND) {
        return known;
    }
    rbl_index_table_set(table, key, next);
    return next;
}
