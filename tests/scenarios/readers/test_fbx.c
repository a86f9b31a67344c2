#include "tests/scenarios/readers/soups.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <unistd.h>

#define INT(name, value) "P: \"" name "\", \"int\", \"Integer\", \"\"," #value "\r\n"
#define UNIT(centimetres) \
    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\"," #centimetres "\r\n"
#define VECTOR(name, values) "P: \"" name "\", \"Vector3D\", \"Vector\", \"\"," values "\r\n"
#define Z_UP INT("UpAxis", 2) INT("FrontAxis", 1) INT("FrontAxisSign", -1)

// A tetrahedron with edges of 100, 200 and 300 along x, y and z, in the node "hut/door".
static GBytes *ascii_file(const char *settings, const char *properties) {
    char *text = g_strdup_printf(
        "; FBX 7.4.0 project file\r\nFBXHeaderExtension: {\r\nFBXVersion: 7400\r\n}\r\n"
        "GlobalSettings: {\r\nProperties70: {\r\n%s}\r\n}\r\nObjects: {\r\n"
        "Geometry: 1, \"Geometry::\", \"Mesh\" {\r\n"
        "Vertices: *12 {\r\na: 0,0,0,100,0,0,0,200,0,0,0,300\r\n}\r\n"
        "PolygonVertexIndex: *12 {\r\na: 0,2,-2,0,1,-4,1,2,-4,2,0,-4\r\n}\r\n}\r\n"
        "Model: 2, \"Model::door\", \"Mesh\" {\r\nVersion: 232\r\nProperties70: {\r\n%s}\r\n}\r\n"
        "Model: 3, \"Model::hut\", \"Null\" {\r\nVersion: 232\r\n}\r\n}\r\n"
        "Connections: {\r\nC: \"OO\",3,0\r\nC: \"OO\",2,3\r\nC: \"OO\",1,2\r\n}\r\n",
        settings, properties);
    return g_bytes_new_take(text, strlen(text));
}

static void comes_out_in_metres_with_z_up(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        double volume;
        rbl_box bounds;
    } ROWS[] = {
        {UNIT(1), 1, {{0, -3, 0}, {1, 0, 2}}},
        {UNIT(1) Z_UP, 1, {{0, 0, 0}, {1, 2, 3}}},
        {UNIT(100) Z_UP, 1e6, {{0, 0, 0}, {100, 200, 300}}},
        {UNIT(0.5) INT("CoordAxisSign", -1), 0.125, {{-0.5, -1.5, 0}, {0, 0, 1}}}, // left-handed
        {UNIT(1) INT("UpAxis", 0) INT("UpAxisSign", -1) INT("CoordAxis", 1),
         1,
         {{0, -3, -1}, {2, 0, 0}}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(GBytes) content = ascii_file(ROWS[i].settings, "");
        assert_solid("t.fbx", content, ROWS[i].volume, ROWS[i].bounds);
    }
}

static void applies_pivots_and_keeps_them_out_of_names(void **state) {
    (void)state;
    g_autoptr(GBytes) content =
        ascii_file(UNIT(1) Z_UP, VECTOR("ScalingPivot", "100,0,0") VECTOR("Lcl Scaling", "2,1,1")
                                     VECTOR("GeometricTranslation", "0,0,100"));
    assert_solid("t.fbx", content, 2, (rbl_box){{-1, 0, 1}, {1, 2, 4}});
    g_autoptr(rbl_soup) soup = read_soup("t.fbx", content, NULL);
    assert_string_equal(soup->object_names->pdata[0], "hut/door");
}

static void assert_refused(GBytes *content, const char *words) {
    g_autoptr(GError) error = NULL;
    assert_null(read_soup("t.fbx", content, &error));
    assert_contains(error->message, words);
}

static void reads_binary_files(void **state) {
    (void)state;
    g_autoptr(GBytes) text = ascii_file(UNIT(1), "");
    const struct aiScene *scene = aiImportFileFromMemory(
        g_bytes_get_data(text, NULL), (unsigned)g_bytes_get_size(text), 0, "fbx");

    // assimp's FBX writer seeks, which fails in memory.
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    assert_int_equal(aiExportScene(scene, "fbx", path, 0), aiReturn_SUCCESS);
    char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    unlink(path);
    g_autoptr(GBytes) binary = g_bytes_new_take(bytes, size);
    aiReleaseImport(scene);
    assert_solid("T.FBX", binary, 1, (rbl_box){{0, -3, 0}, {1, 0, 2}});
    g_autoptr(GBytes) half = g_bytes_new_from_bytes(binary, 0, g_bytes_get_size(binary) / 2);
    assert_refused(half, "t.fbx: assimp cannot read it");
}

static void refuses_impossible_settings(void **state) {
    (void)state;
    g_autoptr(GBytes) unit = ascii_file(UNIT(-1), "");
    assert_refused(unit, "t.fbx: its UnitScaleFactor is -1");
    g_autoptr(GBytes) axes = ascii_file(UNIT(1) INT("UpAxis", 0), "");
    assert_refused(axes, "must be 0, 1 and 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comes_out_in_metres_with_z_up),
        cmocka_unit_test(applies_pivots_and_keeps_them_out_of_names),
        cmocka_unit_test(reads_binary_files),
        cmocka_unit_test(refuses_impossible_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
