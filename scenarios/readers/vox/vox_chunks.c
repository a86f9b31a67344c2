#include "scenarios/readers/vox/vox_chunks.h"

#include <string.h>

// Reading past the end yields zeros and sets `error`, which is checked once for each chunk.
typedef struct {
    const uint8_t *at, *end;
    const char *error;
} cursor;

// The entries of a dictionary that matter here.
typedef struct {
    bool hidden;
    int64_t frame;
    rbl_vox_transform transform;
    rbl_vox_finish finish;
} attributes;

typedef struct {
    char text[64];
} short_string;

static const uint8_t *read_bytes(cursor *in, size_t bytes) {
    if (!in->error && bytes > (size_t)(in->end - in->at)) {
        in->error = "it is shorter than its content claims";
    }
    if (in->error) {
        return NULL;
    }
    in->at += bytes;
    return in->at - bytes;
}

static uint32_t read_u32(cursor *in) {
    uint32_t value = 0;
    const uint8_t *bytes = read_bytes(in, sizeof value);
    if (bytes) {
        memcpy(&value, bytes, sizeof value);
    }
    return GUINT32_FROM_LE(value);
}

static int32_t read_i32(cursor *in) { return (int32_t)read_u32(in); }

// A longer string is truncated. Only names are that long, and they are not used.
static short_string read_string(cursor *in) {
    short_string out = {0};
    const uint32_t length = read_u32(in);
    const uint8_t *bytes = read_bytes(in, length);
    if (bytes) {
        memcpy(out.text, bytes, MIN(length, sizeof out.text - 1));
    }
    return out;
}

static bool parse_integers(const char *text, int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        values[i] = g_ascii_strtoll(text, &end, 10);
        if (end == text || values[i] < INT32_MIN || values[i] > INT32_MAX) {
            return false;
        }
        text = end;
    }
    return text[strspn(text, " ")] == '\0';
}

// Bits 0-1 and 2-3 are the columns of the first two rows' entries, and bits 4-6 are the three
// signs.
static bool parse_rotation(const char *text, rbl_vox_transform *transform) {
    int64_t bits = 0;
    if (!parse_integers(text, &bits, 1) || bits < 0 || bits > UINT8_MAX) {
        return false;
    }
    const int32_t first = (int32_t)(bits & 3);
    const int32_t second = (int32_t)(bits >> 2 & 3);
    memcpy(transform->axis, (int32_t[]){first, second, 3 - first - second}, sizeof transform->axis);
    for (int32_t row = 0; row < 3; row++) {
        transform->sign[row] = bits >> (4 + row) & 1 ? -1 : 1;
    }
    return first != second && first != 3 && second != 3;
}

static attributes read_attributes(cursor *in) {
    attributes found = {.transform = RBL_VOX_IDENTITY};
    for (uint32_t left = read_u32(in); left > 0 && !in->error; left--) {
        const short_string key = read_string(in);
        const short_string value = read_string(in);
        if (in->error) {
            break;
        }
        if (strcmp(key.text, "_hidden") == 0) {
            found.hidden = strcmp(value.text, "1") == 0;
        } else if (strcmp(key.text, "_type") == 0) {
            found.finish = strcmp(value.text, "_metal") == 0   ? RBL_VOX_METAL
                           : strcmp(value.text, "_glass") == 0 ? RBL_VOX_GLASS
                                                               : RBL_VOX_PLAIN;
        } else if (strcmp(key.text, "_r") == 0 && !parse_rotation(value.text, &found.transform)) {
            in->error = "its _r is not a rotation";
        } else if (strcmp(key.text, "_t") == 0 &&
                   !parse_integers(value.text, found.transform.translation, 3)) {
            in->error = "its _t is not three whole numbers";
        } else if (strcmp(key.text, "_f") == 0 && !parse_integers(value.text, &found.frame, 1)) {
            in->error = "its _f is not a frame number";
        }
    }
    return found;
}

static void read_voxels(cursor *in, rbl_vox_chunks *chunks, const int32_t size[3]) {
    rbl_vox_model model = {.count = read_u32(in), .low = {256, 256, 256}, .high = {-1, -1, -1}};
    memcpy(model.size, size, sizeof model.size);
    model.voxels = read_bytes(in, 4 * (size_t)model.count);
    g_array_append_val(chunks->models, model);
}

static void find_bounds(rbl_vox_model *model, const rbl_vox_scene *scene, const char *path) {
    for (size_t i = 0; i < model->count; i++) {
        const uint8_t *voxel = model->voxels + 4 * i;
        for (size_t axis = 0; scene->number_of[voxel[3]] != 0 && axis < 3; axis++) {
            model->low[axis] = MIN(model->low[axis], voxel[axis]);
            model->high[axis] = MAX(model->high[axis], voxel[axis]);
        }
    }
    const int32_t *size = model->size;
    if (model->high[0] >= size[0] || model->high[1] >= size[1] || model->high[2] >= size[2]) {
        rbl_warn("%s: a model has voxels beyond its SIZE; they are kept", path);
    }
}

static void read_child(cursor *in, rbl_vox_chunks *chunks, rbl_vox_node *node) {
    const int32_t child = read_i32(in);
    g_array_append_val(chunks->children, child);
    node->child_count++;
}

// Reads a transform (nTRN), a group (nGRP) or a shape (nSHP). A group lists its children. The other
// two list keyframes, of which the earliest is the one shown at frame 0.
static void read_node(cursor *in, rbl_vox_chunks *chunks, const char *tag, size_t offset) {
    rbl_vox_node node = {.id = read_i32(in), .offset = offset, .layer = -1, .model = -1};
    node.hidden = read_attributes(in).hidden;
    node.transform = RBL_VOX_IDENTITY;
    node.first_child = chunks->children->len;
    const bool is_transform = strcmp(tag, "nTRN") == 0;
    const bool is_shape = strcmp(tag, "nSHP") == 0;
    if (is_transform) {
        read_child(in, chunks, &node);
        read_i32(in); // reserved, and not always -1
        node.layer = read_i32(in);
    }
    int64_t earliest = INT64_MAX;
    for (uint32_t left = read_u32(in); left > 0 && !in->error; left--) {
        if (!is_transform && !is_shape) {
            read_child(in, chunks, &node);
            continue;
        }
        const int32_t model = is_shape ? read_i32(in) : -1;
        const attributes keyframe = read_attributes(in);
        if (is_shape && model < 0) {
            in->error = "it names a negative model";
        } else if (keyframe.frame < earliest) {
            earliest = keyframe.frame;
            node.model = model;
            if (is_transform) {
                node.transform = keyframe.transform;
            }
        }
    }
    g_array_append_val(chunks->nodes, node);
}

// MATL gives the type of material in a dictionary, and the older MATT gives it as a number.
static void read_material(cursor *in, const char *tag, rbl_vox_scene *scene) {
    const uint32_t colour = read_u32(in);
    rbl_vox_finish finish = RBL_VOX_PLAIN;
    if (strcmp(tag, "MATL") == 0) {
        finish = read_attributes(in).finish;
    } else {
        const uint32_t type = read_u32(in);
        finish = type == 1 ? RBL_VOX_METAL : type == 2 ? RBL_VOX_GLASS : RBL_VOX_PLAIN;
    }
    if (colour < RBL_VOXEL_MATERIAL_COUNT) {
        scene->finish[colour] = finish;
    }
}

// Entry i is colour i + 1. Some programs write only the colours in use. Returns how many it read.
static unsigned read_palette(cursor *in, rbl_vox_palette *palette) {
    unsigned count = 0;
    while (count + 1 < RBL_VOXEL_MATERIAL_COUNT && in->at < in->end) {
        const uint8_t *rgba = read_bytes(in, 4);
        if (!rgba) {
            break;
        }
        memcpy(palette->rgb[++count], rgba, 3);
    }
    return count;
}

// MagicaVoxel's default is a colour cube of 6 levels without black, followed by ramps of red,
// green, blue and grey.
static void default_palette(rbl_vox_palette *palette) {
    static const uint8_t RAMP[] = {0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    for (int32_t i = 0; i < 215; i++) {
        palette->rgb[i + 1][0] = (uint8_t)(255 - 51 * (i / 36));
        palette->rgb[i + 1][1] = (uint8_t)(255 - 51 * (i / 6 % 6));
        palette->rgb[i + 1][2] = (uint8_t)(255 - 51 * (i % 6));
    }
    for (int32_t i = 0; i < 40; i++) {
        for (int32_t channel = 0; channel < 3; channel++) {
            palette->rgb[216 + i][channel] = i / 10 == channel || i / 10 == 3 ? RAMP[i % 10] : 0;
        }
    }
}

// `size` carries a SIZE chunk to the XYZI after it; size[0] is -1 between such pairs.
static void read_chunk(cursor *in, const char *tag, size_t offset, rbl_vox_chunks *chunks,
                       rbl_vox_scene *scene, int32_t size[3]) {
    if (strcmp(tag, "SIZE") == 0) {
        for (size_t axis = 0; axis < 3; axis++) {
            size[axis] = read_i32(in);
            if (size[axis] < 0) {
                in->error = "it has a negative size";
            }
        }
    } else if (strcmp(tag, "XYZI") == 0 && size[0] < 0) {
        in->error = "no SIZE chunk comes before it";
    } else if (strcmp(tag, "XYZI") == 0) {
        read_voxels(in, chunks, size);
        size[0] = -1;
    } else if (strcmp(tag, "nTRN") == 0 || strcmp(tag, "nGRP") == 0 || strcmp(tag, "nSHP") == 0) {
        read_node(in, chunks, tag, offset);
    } else if (strcmp(tag, "LAYR") == 0) {
        const int32_t layer = read_i32(in);
        if (read_attributes(in).hidden && layer >= 0) {
            g_array_append_val(chunks->hidden_layers, layer);
        }
    } else if (strcmp(tag, "MATL") == 0 || strcmp(tag, "MATT") == 0) {
        read_material(in, tag, scene);
    } else if (strcmp(tag, "RGBA") == 0) {
        chunks->palette_length = read_palette(in, &scene->palette);
    } else if (strcmp(tag, "IMAP") == 0) {
        chunks->index_map = in->at;
        chunks->index_map_bytes = (size_t)(in->end - in->at);
    } else if (strcmp(tag, "PACK") == 0) {
        chunks->animated = true;
    }
}

// Reads one chunk's header, and gives cursors over its content and its children. Returns false if
// the chunk is truncated.
static bool split_chunk(cursor *in, char tag[5], cursor *content, cursor *children) {
    const uint8_t *name = read_bytes(in, 4);
    for (size_t i = 0; i < 4; i++) {
        tag[i] = (char)(name && g_ascii_isprint(name[i]) ? name[i] : '?');
    }
    const uint32_t content_bytes = read_u32(in);
    const uint32_t children_bytes = read_u32(in);
    const uint8_t *start = read_bytes(in, (size_t)content_bytes + children_bytes);
    if (start) {
        *content = (cursor){.at = start, .end = start + content_bytes};
        *children = (cursor){.at = content->end, .end = in->at};
    }
    return start != NULL;
}

bool rbl_vox_chunks_read(rbl_vox_chunks *chunks, const char *path, GBytes *content,
                         rbl_vox_scene *scene, GError **error) {
    *chunks = (rbl_vox_chunks){
        .path = path,
        .models = RBL_NEW_LIST(rbl_vox_model),
        .nodes = RBL_NEW_LIST(rbl_vox_node),
        .children = RBL_NEW_LIST(int32_t),
        .hidden_layers = RBL_NEW_LIST(int32_t),
        .palette_length = RBL_VOXEL_MATERIAL_COUNT - 1,
    };
    default_palette(&scene->palette);
    gsize length = 0;
    const uint8_t *start = g_bytes_get_data(content, &length);
    if (length < 4 || memcmp(start, "VOX ", 4) != 0) {
        return rbl_refuse(error, "%s: byte 0: not a MagicaVoxel file, which starts with 'VOX '",
                          path);
    }
    cursor file = {.at = start + 4, .end = start + length};
    read_u32(&file); // the version says nothing of which chunks follow
    char tag[5] = {0};
    cursor body = {0};
    cursor main_chunk = {0};
    if (!split_chunk(&file, tag, &body, &main_chunk)) {
        return rbl_refuse(error,
                          "%s: byte %zu: the file is truncated: it ends inside its MAIN chunk",
                          path, (size_t)length);
    }
    if (strcmp(tag, "MAIN") != 0) {
        return rbl_refuse(error, "%s: byte 8: the first chunk is %s, but must be MAIN", path, tag);
    }
    if (file.at != file.end) {
        rbl_warn("%s: byte %zu: what follows the MAIN chunk is ignored", path,
                 (size_t)(file.at - start));
    }

    int32_t size[3] = {-1, -1, -1};
    while (main_chunk.at < main_chunk.end) {
        const size_t offset = (size_t)(main_chunk.at - start);
        cursor nested = {0};
        if (!split_chunk(&main_chunk, tag, &body, &nested)) {
            return rbl_refuse(error, "%s: byte %zu: the %s chunk is truncated", path, offset, tag);
        }
        read_chunk(&body, tag, offset, chunks, scene, size);
        if (body.error) {
            return rbl_refuse(error, "%s: byte %zu: the %s chunk is damaged: %s", path, offset, tag,
                              body.error);
        }
    }
    rbl_vox_number_colours(chunks, scene);
    for (guint i = 0; i < chunks->models->len; i++) {
        find_bounds(&g_array_index(chunks->models, rbl_vox_model, i), scene, path);
    }
    return true;
}

void rbl_vox_chunks_clear(rbl_vox_chunks *chunks) {
    g_array_unref(chunks->models);
    g_array_unref(chunks->nodes);
    g_array_unref(chunks->children);
    g_array_unref(chunks->hidden_layers);
}
