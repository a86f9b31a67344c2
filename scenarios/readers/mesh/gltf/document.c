// Parses glTF's JSON and its binary container.
#include "scenarios/readers/mesh/gltf/document.h"

#include <string.h>

void rbl_gltf_keep_fault(rbl_gltf *gltf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!gltf->fault) {
        gltf->fault = g_strdup_vprintf(format, arguments);
    }
    va_end(arguments);
}

static size_t word_at(const char *bytes) {
    guint32 word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

// Returns the JSON of a .glb file, and keeps its binary chunk. The header and each chunk's own
// header take 12 and 8 bytes. Version 1 has the length of its JSON in the same place.
static GBytes *split_container(rbl_gltf *gltf, GBytes *content) {
    enum { JSON_START = 20, CHUNK_HEADER = 8 };
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    if (size < JSON_START || word_at(bytes + 12) > size - JSON_START) {
        return rbl_gltf_refuse_null(gltf, "cut short: it ends within its JSON");
    }
    const size_t json_length = word_at(bytes + 12);
    const size_t next = JSON_START + (json_length + 3) / 4 * 4;
    if (next + CHUNK_HEADER <= size && memcmp(bytes + next + 4, "BIN", 4) == 0) {
        const size_t length = word_at(bytes + next);
        if (length > size - next - CHUNK_HEADER) {
            return rbl_gltf_refuse_null(gltf, "cut short: it needs %zu bytes, but it has %zu",
                                        next + CHUNK_HEADER + length, size);
        }
        gltf->binary_chunk = g_bytes_new_from_bytes(content, next + CHUNK_HEADER, length);
    }
    return g_bytes_new_from_bytes(content, JSON_START, json_length);
}

rbl_gltf *rbl_gltf_parse(GBytes *content, GHashTable *files) {
    rbl_gltf *gltf = g_new0(rbl_gltf, 1);
    gltf->files = files;
    gltf->loaded = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    const bool binary =
        g_bytes_get_size(content) >= 4 && memcmp(g_bytes_get_data(content, NULL), "glTF", 4) == 0;
    g_autoptr(GBytes) json = binary ? split_container(gltf, content) : g_bytes_ref(content);
    if (!json) {
        return gltf;
    }

    // Some exporters write names in other encodings, or pad the JSON with zeros.
    const size_t size = g_bytes_get_size(json);
    g_autofree char *text =
        g_utf8_make_valid(size > 0 ? g_bytes_get_data(json, NULL) : "", (gssize)size);
    json_error_t error;
    gltf->root =
        json_loads(text, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!gltf->root) {
        rbl_gltf_keep_fault(gltf, "it is damaged, cut short or not glTF: line %d, column %d: %s",
                            error.line, error.column, error.text);
    }
    return gltf;
}

void rbl_gltf_free(rbl_gltf *gltf) {
    json_decref(gltf->root);
    g_clear_pointer(&gltf->binary_chunk, g_bytes_unref);
    g_hash_table_unref(gltf->loaded);
    g_free(gltf->fault);
    g_free(gltf);
}

// Version 1 keeps its meshes by name, and need not state its version.
bool rbl_gltf_is_version_1(const rbl_gltf *gltf) {
    return json_is_object(json_object_get(gltf->root, "meshes"));
}

bool rbl_gltf_check_support(rbl_gltf *gltf) {
    static const char READ[] = "^(KHR_mesh_quantization|(EXT|KHR)_meshopt_compression|"
                               "KHR_draco_mesh_compression|EXT_mesh_gpu_instancing|"
                               "KHR_node_visibility)$";
    static const char NOT_GEOMETRY[] =
        "^[A-Z0-9]+_(materials?|textures?|packing|techniques?|lights?|animation|audio|xmp|physics|"
        "interactivity|lod|node_hoverability|node_selectability|implicit_shapes)(_|$)";
    const json_t *version = json_object_get(json_object_get(gltf->root, "asset"), "version");
    const double number = json_is_string(version) ? g_ascii_strtod(json_string_value(version), NULL)
                                                  : json_number_value(version);
    if (!(number >= 2 && number < 3)) {
        return rbl_gltf_refuse(gltf, "it is not glTF 2: its asset.version is missing or another");
    }
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !rbl_matches(READ, name) && !rbl_matches(NOT_GEOMETRY, name)) {
            return rbl_gltf_refuse(
                gltf,
                "it requires the extension %.80s, which Rubble cannot read; export it without",
                name);
        }
    }
    return !gltf->fault;
}

static void add_uri(const json_t *buffer, GPtrArray *uris) {
    const char *uri = rbl_gltf_text(buffer, "uri");
    if (*uri && !g_str_has_prefix(uri, "data:") &&
        !json_is_true(json_object_get(rbl_gltf_meshopt_extension(buffer), "fallback"))) {
        g_ptr_array_add(uris, g_strdup(uri));
    }
}

// The buffers are a list in version 2, and an object in version 1.
GPtrArray *rbl_gltf_buffer_uris(const rbl_gltf *gltf) {
    GPtrArray *uris = rbl_names_new();
    json_t *buffers = json_object_get(gltf->root, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        add_uri(json_array_get(buffers, i), uris);
    }
    for (void *at = json_object_iter(buffers); at; at = json_object_iter_next(buffers, at)) {
        add_uri(json_object_iter_value(at), uris);
    }
    return uris;
}

// The bound keeps the product of a length and an element count from overflowing.
static bool is_size(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= 0x1p36 && number == floor(number);
}

json_t *rbl_gltf_item(rbl_gltf *gltf, const char *list, const json_t *index) {
    if (!is_size(index)) {
        return rbl_gltf_refuse_null(gltf, "an index into its %s is missing or not valid", list);
    }
    json_t *item = json_array_get(json_object_get(gltf->root, list), rbl_gltf_index(index));
    return json_is_object(item)
               ? item
               : rbl_gltf_refuse_null(gltf, "it refers to %s[%zu], which it does not have", list,
                                      rbl_gltf_index(index));
}

size_t rbl_gltf_size(rbl_gltf *gltf, const json_t *object, const char *key, size_t fallback) {
    const json_t *value = json_object_get(object, key);
    if (value && !is_size(value)) {
        rbl_gltf_keep_fault(gltf, "a '%s' in it is not a whole number from 0 to 2^36", key);
        return 0;
    }
    return value ? (size_t)json_number_value(value) : fallback;
}

void rbl_gltf_numbers(rbl_gltf *gltf, const json_t *object, const char *key, double *numbers,
                      size_t count) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; list && i < count; i++) {
        const json_t *number = json_array_get(list, i);
        if (json_array_size(list) != count || !json_is_number(number)) {
            rbl_gltf_keep_fault(gltf, "a '%s' in it is not a list of %zu numbers", key, count);
            return;
        }
        numbers[i] = (float)json_number_value(number);
    }
}
