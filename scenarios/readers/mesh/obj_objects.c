#include "scenarios/readers/mesh/obj_objects.h"

static const uint32_t NONE = UINT32_MAX;

typedef struct {
    uint32_t object, vertex;
    uint32_t number; // NONE for a vertex that no face uses
} vertex_use;

struct rbl_obj_objects {
    char *object_name, *name; // the latest `o`, and that with the latest `g`
    uint32_t current;         // the object of that name; NONE until it has a face
    GPtrArray *names;
    GHashTable *object_by_name, *use_by_key; // their values are indices plus 1
    GArray *uses;                            // of vertex_use
};

// A use's key has the object in its upper 32 bits, and the vertex in the lower.
G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(uint64_t));

static guint hash_use(gconstpointer key) {
    const uint64_t bits = GPOINTER_TO_SIZE(key);
    return (guint)(bits + (bits >> 32) * 0x9e3779b1U);
}

rbl_obj_objects *rbl_obj_objects_new(void) {
    rbl_obj_objects *self = g_new(rbl_obj_objects, 1);
    *self = (rbl_obj_objects){.object_name = g_strdup(""),
                              .name = g_strdup(""),
                              .current = NONE,
                              .names = rbl_names_new(),
                              .object_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                              .use_by_key = g_hash_table_new(hash_use, NULL),
                              .uses = RBL_NEW_LIST(vertex_use)};
    return self;
}

void rbl_obj_objects_free(rbl_obj_objects *self) {
    g_free(self->object_name);
    g_free(self->name);
    g_hash_table_unref(self->object_by_name);
    g_hash_table_unref(self->use_by_key);
    g_ptr_array_unref(self->names);
    g_array_unref(self->uses);
    g_free(self);
}

void rbl_obj_objects_start_object(rbl_obj_objects *self, const char *name) {
    g_free(self->object_name);
    self->object_name = g_strdup(name);
    rbl_obj_objects_start_group(self, "");
}

void rbl_obj_objects_start_group(rbl_obj_objects *self, const char *name) {
    g_free(self->name);
    self->name = g_strconcat(self->object_name, *self->object_name && *name ? "/" : "", name, NULL);
    self->current = NONE;
}

static uint32_t current_object(rbl_obj_objects *self) {
    if (self->current == NONE) {
        if (!g_hash_table_contains(self->object_by_name, self->name)) {
            char *name = g_strdup(self->name);
            g_ptr_array_add(self->names, name);
            g_hash_table_insert(self->object_by_name, name, GUINT_TO_POINTER(self->names->len));
        }
        self->current = GPOINTER_TO_UINT(g_hash_table_lookup(self->object_by_name, self->name)) - 1;
    }
    return self->current;
}

uint32_t rbl_obj_objects_use(rbl_obj_objects *self, uint32_t vertex) {
    const vertex_use use = {
        .object = current_object(self), .vertex = vertex, .number = self->uses->len};
    gpointer key = GSIZE_TO_POINTER((uint64_t)use.object << 32 | vertex);
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(self->use_by_key, key));
    if (known > 0) {
        return known - 1;
    }
    g_array_append_val(self->uses, use);
    g_hash_table_insert(self->use_by_key, key, GUINT_TO_POINTER(self->uses->len));
    return use.number;
}

static void add_unused_vertices(rbl_obj_objects *self, guint vertex_count) {
    g_autofree uint32_t *owner = g_new0(uint32_t, vertex_count); // an object's index plus 1
    for (guint i = 0; i < self->uses->len; i++) {
        const vertex_use use = g_array_index(self->uses, vertex_use, i);
        owner[use.vertex] = use.object + 1;
    }
    uint32_t object = self->names->len > 0 ? 0 : current_object(self);
    for (uint32_t v = 0; v < vertex_count; v++) {
        if (owner[v] > 0) {
            object = owner[v] - 1;
        } else {
            const vertex_use unused = {.object = object, .vertex = v, .number = NONE};
            g_array_append_val(self->uses, unused);
        }
    }
}

static gint compare_uses(gconstpointer first, gconstpointer second) {
    const vertex_use *a = first;
    const vertex_use *b = second;
    if (a->object != b->object) {
        return a->object < b->object ? -1 : 1;
    }
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

GArray *rbl_obj_objects_finish(rbl_obj_objects *self, rbl_soup *soup) {
    GArray *vertex_of_use = g_array_set_size(RBL_NEW_LIST(uint32_t), self->uses->len);
    add_unused_vertices(self, soup->vertices->len);
    g_array_sort(self->uses, compare_uses);
    g_autoptr(GArray) given = g_steal_pointer(&soup->vertices);
    soup->vertices = RBL_NEW_LIST(rbl_vec3);
    for (guint i = 0; i < self->uses->len; i++) {
        const vertex_use use = g_array_index(self->uses, vertex_use, i);
        if (use.object == soup->objects->len) {
            rbl_soup_start_object(soup, self->names->pdata[use.object]);
        }
        if (use.number != NONE) {
            g_array_index(vertex_of_use, uint32_t, use.number) = i;
        }
        g_array_append_val(soup->vertices, g_array_index(given, rbl_vec3, use.vertex));
    }
    return vertex_of_use;
}
