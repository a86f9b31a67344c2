#include "tests/scenarios/readers/soups.h"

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

// The properties of a binary record: each is a letter for its type, and then its little-endian
// value.
#define PROPERTIES(count, bytes) count, bytes, sizeof(bytes) - 1
#define ID(byte) "L" byte "\0\0\0\0\0\0\0"
#define TEXT(length, text) "S" length "\0\0\0" text

// Starts a record, and returns the place of its end offset, which close_record fills in.
static guint open_record(GByteArray *file, const char *name, guint32 count, const void *properties,
                         guint32 size) {
    const guint start = file->len;
    const guint32 header[] = {0, count, size};
    g_byte_array_append(file, (const guint8 *)header, sizeof header);
    g_byte_array_append(file, &(guint8){(guint8)strlen(name)}, 1);
    g_byte_array_append(file, (const guint8 *)name, (guint)strlen(name));
    g_byte_array_append(file, properties, size);
    return start;
}

static void close_record(GByteArray *file, guint start, bool has_children) {
    if (has_children) {
        open_record(file, "", 0, "", 0);
    }
    memcpy(file->data + start, &file->len, sizeof file->len);
}

static void add_record(GByteArray *file, const char *name, guint32 count, const void *properties,
                       guint32 size) {
    close_record(file, open_record(file, name, count, properties, size), false);
}

static void add_array(GByteArray *file, const char *name, guint8 type, const void *items,
                      guint32 size) {
    const guint32 header[] = {size / 4, 0, size}; // the count, no compression, and the length
    g_autoptr(GByteArray) array = g_byte_array_append(g_byte_array_new(), &type, 1);
    g_byte_array_append(array, (const guint8 *)header, sizeof header);
    g_byte_array_append(array, items, size);
    add_record(file, name, 1, array->data, array->len);
}

// The same tetrahedron, with no settings.
static GBytes *binary_file(void) {
    static const char MAGIC[] = "Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0"; // ends in version 7400
    static const float CORNERS[] = {0, 0, 0, 100, 0, 0, 0, 200, 0, 0, 0, 300};
    static const int32_t FACES[] = {0, 2, -2, 0, 1, -4, 1, 2, -4, 2, 0, -4};
    GByteArray *file = g_byte_array_append(g_byte_array_new(), (const guint8 *)MAGIC, sizeof MAGIC);
    const guint header = open_record(file, "FBXHeaderExtension", 0, "", 0);
    add_record(file, "FBXVersion", PROPERTIES(1, "I\xe8\x1c\0\0"));
    close_record(file, header, true);
    const guint objects = open_record(file, "Objects", 0, "", 0);
    const guint geometry = open_record(
        file, "Geometry", PROPERTIES(3, ID("\1") TEXT("\12", "\0\1Geometry") TEXT("\4", "Mesh")));
    add_array(file, "Vertices", 'f', CORNERS, sizeof CORNERS);
    add_array(file, "PolygonVertexIndex", 'i', FACES, sizeof FACES);
    close_record(file, geometry, true);
    const guint model = open_record(
        file, "Model", PROPERTIES(3, ID("\2") TEXT("\13", "door\0\1Model") TEXT("\4", "Mesh")));
    add_record(file, "Version", PROPERTIES(1, "I\xe8\0\0\0"));
    close_record(file, model, true);
    close_record(file, objects, true);
    const guint connections = open_record(file, "Connections", 0, "", 0);
    add_record(file, "C", PROPERTIES(3, TEXT("\2", "OO") ID("\2") ID("\0")));
    add_record(file, "C", PROPERTIES(3, TEXT("\2", "OO") ID("\1") ID("\2")));
    close_record(file, connections, true);
    open_record(file, "", 0, "", 0);
    return g_byte_array_free_to_bytes(file);
}

static void reads_binary_files(void **state) {
    (void)state;
    g_autoptr(GBytes) binary = binary_file();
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
