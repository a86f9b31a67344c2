#include "harness/export/export.h"
#include "scenarios/readers/vox/vox.h"
#include "tests/algorithms/voxel/worlds.h"
#include "tests/testing.h"

// Files are built chunk by chunk. `form` has a letter for each value: i a number, and
// d a dictionary of no entry ("") or one ("key=value").
static void add_chunk(GString *file, const char *tag, const char *form, ...) {
    g_string_append(file, tag);
    g_string_append_len(file, "\0\0\0\0\0\0\0\0", 8);
    const size_t start = file->len;
    va_list values;
    va_start(values, form);
    for (; *form; form++) {
        g_auto(GStrv) texts =
            *form == 'd' ? g_strsplit(va_arg(values, const char *), "=", -1) : NULL;
        const int32_t number = texts ? (int32_t)g_strv_length(texts) / 2 : va_arg(values, int);
        g_string_append_len(file, (const char *)&number, 4);
        for (char **text = texts; text && *text; text++) {
            g_string_append_len(file, (const char *)&(int32_t){(int32_t)strlen(*text)}, 4);
            g_string_append(file, *text);
        }
    }
    va_end(values);
    memcpy(file->str + start - 8, &(int32_t){(int32_t)(file->len - start)}, 4);
}

#define VOXEL(x, y, z, colour) ((x) | (y) << 8 | (z) << 16 | (colour) << 24)

// Model 0 is 4 × 1 × 1, with colours 1 and 2 at x = 0 and x = 3.
static GString *new_file(void) {
    GString *file = g_string_new_len("VOX \xc8\0\0\0", 8);
    add_chunk(file, "MAIN", "");
    add_chunk(file, "SIZE", "iii", 4, 1, 1);
    add_chunk(file, "XYZI", "iii", 2, VOXEL(0, 0, 0, 1), VOXEL(3, 0, 0, 2));
    add_chunk(file, "NEW?", "ii", 1, 2);
    return file;
}

static void add_transform(GString *file, int id, int child, const char *attribute, int layer,
                          const char *frame) {
    add_chunk(file, "nTRN", "idiiiid", id, attribute, child, 7, layer, 1, frame);
}

static void add_shape(GString *file, int id, int model) {
    add_chunk(file, "nSHP", "idiid", id, "", 1, model, "");
}

// Root 0 holds group 1, which holds nodes 2 and 3. Node 2 shows the model where it is; shape 9 is
// shared.
static GString *new_scene(void) {
    GString *file = new_file();
    add_transform(file, 0, 1, "", -1, "");
    add_chunk(file, "nGRP", "idiii", 1, "", 2, 2, 3);
    add_transform(file, 2, 9, "", 0, "");
    add_shape(file, 9, 0);
    return file;
}

// "x,y,z=colour ..." for each voxel, or the error's message.
static char *describe_bytes(GBytes *content) {
    g_autoptr(GError) error = NULL;
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse("f.vox", content, &error);
    if (!scene) {
        return g_strdup(error->message);
    }
    const rbl_int3 size = scene->size;
    uint8_t *cells = g_new0(uint8_t, rbl_voxel_cell_count(size));
    rbl_vox_flatten(scene, cells);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < size.x * size.y * size.z; i++) {
        if (cells[i]) {
            g_string_append_printf(text, "%d,%d,%d=%d ", i % size.x, i / size.x % size.y,
                                   i / size.x / size.y, cells[i]);
        }
    }
    g_free(cells);
    return g_string_free(text, FALSE);
}

static GBytes *finish(GString *file) {
    memcpy(file->str + 16, &(int32_t){(int32_t)file->len - 20}, 4);
    return g_string_free_to_bytes(file);
}

static void expect(GString *file, const char *wanted) {
    g_autoptr(GBytes) content = finish(file);
    g_autofree char *found = describe_bytes(content);
    if (g_ascii_isdigit(*wanted)) {
        assert_string_equal(found, wanted);
    } else {
        assert_contains(found, wanted);
    }
}

static void transforms_rotate_voxel_centres_and_compose(void **state) {
    (void)state;
    expect(new_file(), "0,0,0=1 3,0,0=2 ");

    // Mirrored in x, an even model covers the same cells. Rotating indices would shift it by one.
    GString *file = new_scene();
    add_transform(file, 3, 9, "", 0, "_r=20");
    expect(file, "0,0,0=2 3,0,0=1 ");

    // A rotation of 90° about z (x becomes y) also rotates its child's translation along x.
    file = new_scene();
    add_transform(file, 3, 4, "", 0, "_r=17");
    add_transform(file, 4, 9, "", 0, "_t=10 0 1");
    expect(file, "0,0,0=1 3,0,0=2 1,8,1=1 1,11,1=2 ");
}

static void hiding_is_inherited_from_nodes_groups_and_layers(void **state) {
    (void)state;
    for (int how = 0; how < 4; how++) {
        GString *file = new_scene();
        add_transform(file, 3, 4, how == 0 ? "_hidden=1" : "_hidden=0", 5, "");
        add_chunk(file, "nGRP", "idii", 4, how == 1 ? "_hidden=1" : "", 1, 5);
        add_transform(file, 5, 9, "", -1, "_t=0 1 0");
        add_chunk(file, "LAYR", "idi", 5, how == 2 ? "_hidden=1" : "", -1);
        expect(file, how < 3 ? "0,0,0=1 3,0,0=2 " : "0,0,0=1 3,0,0=2 0,1,0=1 3,1,0=2 ");
    }
}

static void animation_is_read_at_its_first_frame(void **state) {
    (void)state;
    GString *file = new_scene();
    add_chunk(file, "SIZE", "iii", 1, 1, 1);
    add_chunk(file, "XYZI", "iii", 2, VOXEL(0, 0, 2, 7),
              VOXEL(0, 0, 9, 0)); // beyond SIZE; no colour
    add_chunk(file, "nSHP", "idiidid", 3, "", 2, 0, "_f=5", 1, "_f=0");
    expect(file, "0,0,0=1 3,0,0=2 2,0,2=7 ");
}

static void both_kinds_of_material_chunk_are_read(void **state) {
    (void)state;
    GString *file = new_file();
    add_chunk(file, "MATL", "id", 1, "_type=_metal");
    add_chunk(file, "MATL", "id", 2, "_type=_glass");
    add_chunk(file, "MATT", "iiii", 3, 1, 0, 0);
    add_chunk(file, "MATT", "iiii", 4, 2, 0, 0);
    add_chunk(file, "MATT", "iiii", 5, 3, 0, 0);
    add_chunk(file, "MATL", "id", 256, "_type=_metal");
    g_autoptr(GBytes) content = finish(file);
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse("f.vox", content, NULL);
    const rbl_vox_finish right[] = {RBL_VOX_METAL, RBL_VOX_GLASS, RBL_VOX_METAL, RBL_VOX_GLASS,
                                    RBL_VOX_PLAIN};
    assert_memory_equal(scene->finish + 1, right, sizeof right);
}

static void add_raw_chunk(GString *file, const char *tag, const void *content, int32_t bytes) {
    add_chunk(file, tag, "");
    memcpy(file->str + file->len - 8, &bytes, 4);
    g_string_append_len(file, content, bytes);
}

// Colour 1 is red metal and colour 2 is green. Two entries of the IMAP chunk are swapped.
static GString *new_reordered_file(size_t a, size_t b, size_t entry_bytes) {
    GString *file = new_file();
    uint8_t map[4 * 256] = {0};
    for (size_t k = 0; k < 256; k++) {
        map[entry_bytes * k] = (uint8_t)(1 + (k == a ? b : k == b ? a : k));
    }
    add_raw_chunk(file, "IMAP", map, (int32_t)(256 * entry_bytes));
    add_raw_chunk(file, "RGBA", (uint8_t[]){200, 0, 0, 255, 0, 100, 0, 255}, 8);
    add_chunk(file, "MATL", "id", 1, "_type=_metal");
    return file;
}

static void colours_are_numbered_as_the_editor_shows_them(void **state) {
    (void)state;
    expect(new_reordered_file(0, 0, 1), "0,0,0=1 3,0,0=2 ");
    expect(new_reordered_file(0, 56, 4), "0,0,0=57 3,0,0=2 ");
    expect(new_reordered_file(1, 255, 1), "0,0,0=1 3,0,0=2 "); // swapped with empty space

    // A cycle of three tells the map from its inverse: stored 2, 3 and 1 are shown as 1, 2 and 3.
    GString *file = new_file();
    uint8_t map[256] = {2, 3, 1};
    for (size_t k = 3; k < 255; k++) {
        map[k] = (uint8_t)(k + 1);
    }
    add_raw_chunk(file, "IMAP", map, 256);
    expect(file, "0,0,0=3 3,0,0=1 ");

    file = new_file();
    map[9] = 2; // listed twice, so the chunk is ignored
    add_raw_chunk(file, "IMAP", map, 256);
    expect(file, "0,0,0=1 3,0,0=2 ");
}

static void a_reordered_colour_keeps_its_look_and_material(void **state) {
    (void)state;
    g_autoptr(GBytes) content = finish(new_reordered_file(0, 56, 1));
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse("f.vox", content, NULL);
    assert_int_equal(scene->finish[57], RBL_VOX_METAL);
    assert_int_equal(scene->finish[1], RBL_VOX_PLAIN);
    uint8_t cells[4] = {0};
    rbl_vox_flatten(scene, cells);
    g_autoptr(GBytes) exported = rbl_vox_encode(scene->size, cells, &scene->palette);
    g_autoptr(rbl_vox_scene) copy = rbl_vox_parse("copy.vox", exported, NULL);
    rbl_vox_flatten(copy, cells);
    assert_int_equal(cells[0], 57);
    assert_memory_equal(copy->palette.rgb[cells[0]], "\xc8\0\0", 3);
    assert_memory_equal(copy->palette.rgb[cells[3]], "\0\x64\0", 3);
}

static void a_short_palette_is_filled_with_the_defaults(void **state) {
    (void)state;
    GString *file = new_file();
    add_raw_chunk(file, "RGBA", "\1\2\3\4", 4);
    g_autoptr(GBytes) content = finish(file);
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse("f.vox", content, NULL);
    assert_memory_equal(scene->palette.rgb[1], "\1\2\3", 3);
    assert_memory_equal(scene->palette.rgb[2], "\xff\xff\xcc", 3);

    file = new_file();
    add_raw_chunk(file, "RGBA", "\1\2\3\4\5", 5);
    expect(file, "the RGBA chunk is damaged");
}

static void colour_zero_is_solid_if_there_is_no_other(void **state) {
    (void)state;
    for (int other = 0; other < 2; other++) {
        GString *file = g_string_new_len("VOX \xc8\0\0\0", 8);
        add_chunk(file, "MAIN", "");
        add_chunk(file, "SIZE", "iii", 4, 1, 1);
        add_chunk(file, "XYZI", "iii", 2, VOXEL(0, 0, 0, 0), VOXEL(3, 0, 0, 5 * other));
        expect(file, other == 0 ? "0,0,0=1 3,0,0=1 " : "0,0,0=5 ");
    }
}

static void damaged_graphs_are_refused(void **state) {
    (void)state;
    static const struct {
        int child;
        const char *frame, *message;
    } CASES[] = {
        {1, "", "scene node 1 contains itself: the scene graph has a cycle"},
        {3, "", "scene node 3 contains itself"},
        {8, "", "names a child that the file lacks (8)"},
        {9, "_r=0", "its _r is not a rotation"},
        {9, "_t=1 2", "its _t is not three whole numbers"},
        {9, "_t=9000 0 0", "spans 9004 x 1 x 1 voxels, past the limit"},
        {9, "_t=2000 2000 2000", "past the limit"},
        {9, "_t=-2147483648 2147483647 2147483647", "past the limit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        GString *file = new_scene();
        add_transform(file, 3, CASES[i].child, "", 0, CASES[i].frame);
        expect(file, CASES[i].message);
    }
    GString *file = new_scene();
    add_shape(file, 3, 1);
    expect(file, "names a model that the file lacks (1)");

    // Forty groups that each hold the next twice would be 2^40 instances.
    file = new_file();
    for (int id = 0; id < 40; id++) {
        add_chunk(file, "nGRP", "idiii", id, "", 2, id + 1, id + 1);
    }
    add_shape(file, 40, 0);
    expect(file, "past the limit of 500 levels or 1048576 instanced nodes");
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    GString *file = new_scene();
    add_shape(file, 3, 0);
    g_autoptr(GBytes) whole = finish(file);
    for (size_t length = 0; length < g_bytes_get_size(whole); length++) {
        g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(whole, NULL), length);
        g_autofree char *message = describe_bytes(part);
        assert_contains(message,
                        length < 4 ? "f.vox: byte 0: not a MagicaVoxel file" : "truncated");
    }
}

static void a_written_world_reads_back_across_tiles(void **state) {
    (void)state;
    test_world made = empty_world((rbl_int3){301, 258, 3});
    rbl_random random = rbl_random_stream(1, 0);
    fill_noise(&made, &random, 0.2);
    rbl_vox_palette palette = {0};
    palette.rgb[1][0] = 11;
    palette.rgb[255][2] = 22;
    g_autoptr(GBytes) content = rbl_vox_encode(made.world.size, made.cells, &palette);
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse("f.vox", content, NULL);
    assert_memory_equal(&scene->size, &made.world.size, sizeof scene->size);
    assert_memory_equal(&scene->palette, &palette, sizeof palette);
    const test_world copy = empty_world(made.world.size);
    rbl_vox_flatten(scene, copy.cells);
    assert_memory_equal(copy.cells, made.cells, rbl_voxel_cell_count(made.world.size));
    g_free(copy.cells);
    g_free(made.cells);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_rotate_voxel_centres_and_compose),
        cmocka_unit_test(hiding_is_inherited_from_nodes_groups_and_layers),
        cmocka_unit_test(animation_is_read_at_its_first_frame),
        cmocka_unit_test(both_kinds_of_material_chunk_are_read),
        cmocka_unit_test(colours_are_numbered_as_the_editor_shows_them),
        cmocka_unit_test(a_reordered_colour_keeps_its_look_and_material),
        cmocka_unit_test(a_short_palette_is_filled_with_the_defaults),
        cmocka_unit_test(colour_zero_is_solid_if_there_is_no_other),
        cmocka_unit_test(damaged_graphs_are_refused),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_written_world_reads_back_across_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
