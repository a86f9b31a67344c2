// Packs an animation for plots/viewer.js. A node and its tracks cost glTF about a kilobyte of JSON
// and a draw call, which is too much for thousands of pieces. So here all the parts are one set of
// points on a grid, and its node's `extras` hold the captions and name an accessor for each column
// below.
//
// A column is a list of integers. Each is written as its difference from the one before, in zigzag
// and LEB128 encoding, which deflates well.
#include "harness/export/animation.h"

#include "harness/export/gltf_writer.h"
#include "harness/export/grid_mesh.h"
#include "harness/export/index_table.h"
#include "scenarios/number.h"

// A vector takes three columns, and a quaternion four.
typedef enum {
    // For each part. Its vertices, triangles and keys follow those of the part before.
    VERTEX_COUNT,
    TRIANGLE_COUNT,
    KEY_COUNT,
    SHAPE_COUNT,
    FIRST_STEP,
    LAST_STEP,
    CENTRE,
    // For each key: how far the part's centre has moved, and the rotation about that.
    KEY_STEP = CENTRE + 3,
    SHIFT,
    ROTATION = SHIFT + 3,
    // For each vertex of each shape but a part's first: how far it has moved since the shape
    // before.
    MOVE = ROTATION + 4,
    SHAPE_STEP = MOVE + 3,
    TRIANGLE_PAINT,
    // For each corner of each triangle a byte, and for some its vertex: see put_corners.
    CORNER_CODE,
    OLD_VERTEX,
    // For each paint. Its colour is an index into the last column.
    PAINT_EARLIER,
    PAINT_STEP,
    PAINT_COLOUR,
    PALETTE,
    COLUMN_COUNT
} column_name;

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {
    "vertexCount",  "triangleCount", "keyCount",    "shapeCount",    "firstStep",  "lastStep",
    "centreX",      "centreY",       "centreZ",     "keyStep",       "shiftX",     "shiftY",
    "shiftZ",       "rotationX",     "rotationY",   "rotationZ",     "rotationW",  "moveX",
    "moveY",        "moveZ",         "shapeStep",   "trianglePaint", "cornerCode", "oldVertex",
    "paintEarlier", "paintStep",     "paintColour", "palette"};

// A part may stray by this many cells from its true path, which is about a pixel. Its quaternion is
// rounded no more finely than that needs, within the limits of these scales.
static const double TOLERANCE = 4, LEAST_ROTATION_SCALE = 64, MOST_ROTATION_SCALE = 16384;

typedef struct {
    const rbl_animation *animation;
    rbl_grid grid;
    GArray *vertices, *indices;
    GByteArray *columns[COLUMN_COUNT];
    int64_t latest[COLUMN_COUNT];
    uint64_t *lifetimes, *looks; // for each paint: keys of when it is seen, and of how
    uint64_t fingerprint;
} packer;

static void put(packer *out, uint32_t column, int64_t value) {
    const int64_t change = value - out->latest[column];
    uint64_t rest = change < 0 ? 2 * (uint64_t)-change - 1 : 2 * (uint64_t)change;
    out->latest[column] = value;
    do {
        const guint8 byte = (guint8)((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
        g_byte_array_append(out->columns[column], &byte, 1);
        rest >>= 7;
    } while (rest > 0);
}

static void put_vector(packer *out, uint32_t first_column, rbl_int3 vector) {
    put(out, first_column, vector.x);
    put(out, first_column + 1, vector.y);
    put(out, first_column + 2, vector.z);
}

// Move-to-front coding, which deflates to about a third of what indices do. Vertices are numbered
// in the order of their first use. The code of a corner is its vertex's place among the most
// recently used, or else says that the vertex is the next new one, or the next in OLD_VERTEX.
static void put_corners(packer *out) {
    enum { RECENT_COUNT = 32, NEW_CODE = RECENT_COUNT, OLD_CODE };
    uint32_t recent[RECENT_COUNT];
    memset(recent, 0xff, sizeof recent);
    uint32_t next_new = 0;
    for (guint i = 0; i < out->indices->len; i++) {
        const uint32_t vertex = g_array_index(out->indices, uint32_t, i);
        guint8 code = 0;
        while (code < RECENT_COUNT && recent[code] != vertex) {
            code++;
        }
        memmove(recent + 1, recent, MIN(code, RECENT_COUNT - 1U) * sizeof *recent);
        recent[0] = vertex;
        if (code == NEW_CODE && vertex == next_new) {
            next_new++;
        } else if (code == NEW_CODE) {
            code = OLD_CODE;
            put(out, OLD_VERTEX, vertex);
        }
        g_byte_array_append(out->columns[CORNER_CODE], &code, 1);
    }
}

static void put_paints(packer *out) {
    const GArray *paints = out->animation->paints;
    g_autoptr(GHashTable) palette = rbl_index_table_new();
    for (guint i = 0; i < paints->len; i++) {
        const rbl_paint paint = g_array_index(paints, rbl_paint, i);
        const uint32_t colours = g_hash_table_size(palette);
        const uint32_t index = rbl_index_table_intern(palette, paint.colour, colours);
        if (index == colours) {
            put(out, PALETTE, paint.colour);
        }
        put(out, PAINT_EARLIER, paint.earlier);
        put(out, PAINT_STEP, paint.step);
        put(out, PAINT_COLOUR, index);

        const bool was_unseen =
            g_array_index(paints, rbl_paint, paint.earlier).colour == RBL_UNSEEN;
        const uint64_t before = out->lifetimes[paint.earlier];
        out->lifetimes[i] =
            was_unseen == (paint.colour == RBL_UNSEEN) ? before : rbl_key_add(before, paint.step);
        out->looks[i] =
            rbl_key_add(out->looks[paint.earlier], (uint64_t)paint.step << 32 | paint.colour);
    }
}

// The viewer normalises each quaternion, so a small part's can have a smaller scale.
static void put_keys(packer *out, const rbl_animated_part *part) {
    const rbl_pose_key *keys = (const void *)part->keys->data;
    const rbl_box bounds = part->keys->len > 0 ? rbl_part_bounds(part) : (rbl_box){0};
    const rbl_grid *grid = &out->grid;
    const rbl_int3 cells = rbl_grid_cells(grid, rbl_vec3_sub(rbl_box_centre(bounds), grid->origin));
    const rbl_vec3 centre =
        rbl_vec3_mul_add(grid->origin, (rbl_vec3){cells.x, cells.y, cells.z}, grid->spacing);
    const double size = exp2(ceil(log2(rbl_box_diagonal(bounds) / grid->spacing + 1)));
    const rbl_grid turns = {.spacing = 1 / CLAMP(size, LEAST_ROTATION_SCALE, MOST_ROTATION_SCALE)};
    g_autofree bool *needed = g_new0(bool, part->keys->len);
    rbl_pose_keys_choose(keys, part->keys->len, bounds, TOLERANCE * grid->spacing, needed);
    uint32_t count = 0;
    for (guint i = 0; i < part->keys->len; i++) {
        if (needed[i]) {
            const rbl_pose *pose = &keys[i].pose;
            put(out, KEY_STEP, keys[i].step);
            put_vector(
                out, SHIFT,
                rbl_grid_cells(grid, rbl_vec3_sub(rbl_transform_point(pose, centre), centre)));
            put_vector(out, ROTATION, rbl_grid_cells(&turns, pose->rotation.vector));
            put(out, ROTATION + 3,
                rbl_grid_cells(&turns, (rbl_vec3){.x = pose->rotation.scalar}).x);
            count++;
        }
    }
    put(out, KEY_COUNT, count);
    put_vector(out, CENTRE, cells);
}

// Adds a term for each vertex in each of its paints. So it does not matter how a polygon was split.
static void add_to_fingerprint(packer *out, const rbl_grid_mesh *mesh, uint32_t vertex_count) {
    g_autoptr(GHashTable) seen = rbl_index_table_new();
    for (guint i = 0; i < mesh->indices->len; i++) {
        uint64_t key = out->looks[g_array_index(mesh->paints, uint32_t, i / 3)];
        for (guint v = g_array_index(mesh->indices, uint32_t, i); v < mesh->vertices->len;
             v += vertex_count) {
            key = rbl_key_add(key, rbl_grid_point_key(g_array_index(mesh->vertices, rbl_int3, v)));
        }
        if (rbl_index_table_intern(seen, key, i) == i) {
            out->fingerprint += key;
        }
    }
}

static void put_part(packer *out, const rbl_animated_part *part) {
    g_auto(rbl_grid_mesh) mesh = rbl_grid_mesh_of(out->animation, part, &out->grid, out->lifetimes);
    if (mesh.paints->len == 0) {
        return;
    }
    const uint32_t shapes = rbl_part_shape_count(out->animation, part);
    const uint32_t count = mesh.vertices->len / shapes;
    const rbl_int3 *vertices = (const void *)mesh.vertices->data;
    put(out, VERTEX_COUNT, count);
    put(out, TRIANGLE_COUNT, mesh.paints->len);
    put(out, SHAPE_COUNT, shapes);
    put(out, FIRST_STEP, part->first_step);
    put(out, LAST_STEP,
        part->last_step >= out->animation->last_step ? -1 : (int64_t)part->last_step);
    put_keys(out, part);
    for (guint i = 0; i < mesh.indices->len; i++) {
        const uint32_t index = out->vertices->len + g_array_index(mesh.indices, uint32_t, i);
        g_array_append_val(out->indices, index);
    }
    for (guint i = 0; i < mesh.paints->len; i++) {
        put(out, TRIANGLE_PAINT, g_array_index(mesh.paints, uint32_t, i));
    }
    g_array_append_vals(out->vertices, vertices, count);
    for (guint i = count; i < mesh.vertices->len; i++) {
        const rbl_int3 now = vertices[i];
        const rbl_int3 before = vertices[i - count];
        put_vector(out, MOVE, (rbl_int3){now.x - before.x, now.y - before.y, now.z - before.z});
    }
    add_to_fingerprint(out, &mesh, count);
}

// JSON --------------------------------------------------------------------------------------------

static void add_caption(rbl_json_list *captions, const rbl_animation_caption *caption) {
    g_auto(rbl_json_list) legend = {0};
    for (guint i = 0; i < caption->legend->len; i++) {
        const rbl_legend_entry *entry = &g_array_index(caption->legend, rbl_legend_entry, i);
        GString *json = g_string_append(rbl_json_list_next(&legend), "{\"colours\":[");
        for (size_t k = 0; k < entry->colour_count; k++) {
            g_string_append_printf(json, "%s\"#%06x\"", k > 0 ? "," : "",
                                   rbl_paint_colour(entry->colours[k], false));
        }
        rbl_json_add_text(g_string_append_c(json, ']'), "label", entry->label);
        g_string_append_c(json, '}');
    }
    GString *json = rbl_json_list_next(captions);
    g_string_append_printf(json, "{\"step\":%u", caption->step);
    rbl_json_add_text(json, "label", caption->label);
    rbl_json_add_text(json, "note", caption->note);
    rbl_json_add_text(json, "text", caption->text);
    rbl_json_add_list(json, "legend", &legend);
    g_string_append_c(json, '}');
}

// Appends members to the open object `extras`. The view is in cells.
static void describe_timeline(const packer *out, GString *extras) {
    const rbl_animation *animation = out->animation;
    g_string_append_printf(
        extras,
        "\"lastStep\":%u,\"restStep\":%u,\"stepLength\":%s,\"playSeconds\":%s,\"closed\":%s",
        animation->last_step, animation->rest_step, rbl_number_write(animation->step_length).text,
        rbl_number_write(animation->play_seconds).text, animation->closed ? "true" : "false");
    rbl_json_add_text(extras, "unit", animation->unit ? animation->unit : "");
    const rbl_grid *grid = &out->grid;
    const rbl_int3 low = rbl_grid_cells(grid, rbl_vec3_sub(animation->view.low, grid->origin));
    const rbl_int3 high = rbl_grid_cells(grid, rbl_vec3_sub(animation->view.high, grid->origin));
    rbl_json_add_numbers(extras, "view", (double[]){low.x, low.y, low.z, high.x, high.y, high.z},
                         6);
    rbl_json_add_numbers(extras, "camera",
                         (double[]){animation->camera.azimuth, animation->camera.elevation}, 2);
    g_auto(rbl_json_list) captions = {0};
    for (guint i = 0; i < animation->captions->len; i++) {
        add_caption(&captions, &g_array_index(animation->captions, rbl_animation_caption, i));
    }
    rbl_json_add_list(extras, "captions", &captions);
}

// The node's transform turns cells with z up into metres with y up. Empty columns are left out.
static GBytes *encode(const packer *out, const GString *timeline) {
    rbl_gltf_writer file = {0};
    GString *node = g_string_append(rbl_json_list_next(&file.nodes), "{\"name\":\"outcome\"");
    g_string_append_c(rbl_json_list_next(&file.roots), '0');
    if (out->indices->len > 0) {
        const guint positions = rbl_gltf_add_grid_positions(
            &file, (const void *)out->vertices->data, out->vertices->len);
        g_string_append_printf(rbl_json_list_next(&file.meshes),
                               "{\"primitives\":[{\"attributes\":{\"POSITION\":%u},\"mode\":0}]}",
                               positions);
        g_string_append(node, ",\"mesh\":0");
    }
    const double spacing = out->grid.spacing;
    rbl_json_add_vector(node, "translation", rbl_gltf_y_up(out->grid.origin));
    rbl_json_add_numbers(node, "rotation", (double[]){-M_SQRT1_2, 0, 0, M_SQRT1_2}, 4);
    rbl_json_add_vector(node, "scale", (rbl_vec3){spacing, spacing, spacing});
    g_string_append_printf(node, ",\"extras\":{%s,\"columns\":{", timeline->str);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (out->columns[i]->len > 0) {
            g_string_append_printf(node, "\"%s\":%u,", COLUMN_NAMES[i],
                                   rbl_gltf_add_bytes(&file, out->columns[i]));
        }
    }
    g_string_append(g_string_truncate(node, node->len - 1), "}}}");
    return rbl_gltf_finish(&file, true);
}

static uint64_t add_bytes_to_key(uint64_t key, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        key = rbl_key_add(key, ((const uint8_t *)bytes)[i]);
    }
    return key;
}

rbl_packed_scene rbl_gltf_pack_animation(const rbl_animation *animation) {
    g_autoptr(GArray) vertices = RBL_NEW_LIST(rbl_int3);
    g_autoptr(GArray) indices = RBL_NEW_LIST(uint32_t);
    g_autofree uint64_t *lifetimes = g_new0(uint64_t, animation->paints->len);
    g_autofree uint64_t *looks = g_new0(uint64_t, animation->paints->len);
    packer out = {.animation = animation,
                  .grid = rbl_grid_for(animation->view),
                  .vertices = vertices,
                  .indices = indices,
                  .lifetimes = lifetimes,
                  .looks = looks};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        out.columns[i] = g_byte_array_new();
    }
    put_paints(&out);
    for (guint i = 0; i < animation->shape_steps->len; i++) {
        put(&out, SHAPE_STEP, g_array_index(animation->shape_steps, uint32_t, i));
    }
    for (guint i = 0; i < animation->parts->len; i++) {
        put_part(&out, animation->parts->pdata[i]);
    }
    put_corners(&out);
    g_autoptr(GString) timeline = g_string_new(NULL);
    describe_timeline(&out, timeline);
    rbl_packed_scene scene = {.glb = encode(&out, timeline),
                              .triangles = indices->len / 3,
                              .fingerprint =
                                  add_bytes_to_key(out.fingerprint, timeline->str, timeline->len)};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (i >= FIRST_STEP && i < MOVE) {
            scene.fingerprint =
                add_bytes_to_key(scene.fingerprint, out.columns[i]->data, out.columns[i]->len);
        }
        g_byte_array_unref(out.columns[i]);
    }
    return scene;
}
