#include "scenarios/voxel/keys.h"

#include "scenarios/readers/vox/vox.h"

enum { MAX_SIZE = 1280, DEFAULT_STEPS = 30, DEFAULT_RADIUS = 10 };

static const char *const GENERATORS[] = {"city", "noise", "tower-legs", "bridge", "ring", NULL};
static const char *const CONNECTIVITIES[] = {"6", "18", "26", NULL};
static const char *const SHAPES[] = {[RBL_HIT_SPHERE] = "sphere", [RBL_HIT_CUT] = "cut", NULL};

#define KEY(name, member) RBL_KEY(name, rbl_voxel_settings, member)
#define HIT_KEY(name, member) RBL_KEY(name, rbl_voxel_hit_settings, member)
#define MATERIAL_KEY(name, member) RBL_KEY(name, rbl_voxel_material_settings, member)

static const rbl_key HIT_KEYS[] = {
    {HIT_KEY("shape", shape), .help = "a sphere, or a thin disc", .choices = SHAPES,
     .fallback = "sphere"},
    {HIT_KEY("at", at), .help = "its centre", .unit = "voxels", .min = -RBL_VOXEL_MAX_REACH,
     .max = RBL_VOXEL_MAX_REACH, .required = true},
    {HIT_KEY("radius", radius), .help = "0 removes one voxel", .unit = "voxels",
     .max = RBL_VOXEL_MAX_REACH, .required = true},
    {HIT_KEY("normal", normal), .help = "the disc's normal", .min = -RBL_VOXEL_MAX_NORMAL,
     .max = RBL_VOXEL_MAX_NORMAL, .fallback = "[0,0,1]", .when = "shape", .when_is = "cut"},
    {HIT_KEY("thickness", thickness), .help = "the disc's thickness", .unit = "voxels", .min = 1,
     .max = RBL_VOXEL_MAX_REACH, .fallback = "2", .when = "shape", .when_is = "cut"},
    {HIT_KEY("strength", strength), .help = "it removes materials up to this strength",
     .max = UINT8_MAX, .fallback = "5"},
    {0},
};

static const rbl_key MATERIAL_KEYS[] = {
    {MATERIAL_KEY("colours", colours),
     .help = "the first and last colour, as the editor numbers them", .min = 1, .max = UINT8_MAX,
     .required = true},
    {MATERIAL_KEY("density", density), .help = "unchanged if left out", .unit = "kg/m3", .min = 1,
     .max = UINT16_MAX},
    {MATERIAL_KEY("strength", strength), .help = "glass is 1, steel 5, bedrock 255",
     .max = UINT8_MAX},
    {0},
};

static const rbl_key KEYS[] = {
    RBL_COMMON_KEYS(rbl_voxel_settings, "the number of hits; by default those listed, or else 30"),
    {KEY("generator", generator), .help = "a built-in world", .choices = GENERATORS},
    {KEY("file", file), .help = "a MagicaVoxel scene, in place of a generator"},
    {KEY("size", size), .help = "the world's edge", .unit = "voxels", .min = 1, .max = MAX_SIZE,
     .fallback = "256", .when = "generator"},
    {KEY("density", density), .help = "the share of cells that are solid", .max = 1,
     .fallback = "0.31", .when = "generator", .when_is = "noise"},
    {KEY("connectivity", connectivity), .help = "join by faces, edges too, or corners too",
     .choices = CONNECTIVITIES, .fallback = "6"},
    {KEY("ground", ground), .help = "the top anchored layer; by default the lowest occupied one",
     .max = RBL_VOXEL_MAX_EDGE - 1},
    {KEY("voxel_size", voxel_size), .help = "a voxel's edge", .unit = "m", .min = 1e-9, .max = 1e6,
     .fallback = "0.1"},
    {KEY("blast.radius", blast_radius),
     .help = "the largest random sphere's radius; by default 10, or less in a small world",
     .unit = "voxels", .min = 1, .max = 1024},
    {KEY("blast.cuts", blast_cuts), .label = "share of cuts",
     .help = "the share of random hits that are cuts", .max = 1, .fallback = "0.25"},
    {KEY("hits", hits), .help = "the first hits; random ones follow up to 'steps'",
     .fields = HIT_KEYS},
    {KEY("materials", materials), .help = "changes to the materials", .fields = MATERIAL_KEYS},
    {0},
};

static bool check_records(const rbl_settings *settings, GError **error) {
    const rbl_voxel_settings *given = settings->fields;
    if (given->hits && given->hits->len > RBL_MAX_STEPS) {
        return rbl_refuse(error, "%s: more than %d hits", rbl_place_of(settings, &given->hits),
                          RBL_MAX_STEPS);
    }
    for (guint i = 0; given->hits && i < given->hits->len; i++) {
        const rbl_settings *record = given->hits->pdata[i];
        const rbl_voxel_hit_settings *hit = record->fields;
        if (hit->shape == RBL_HIT_CUT && !hit->normal.x && !hit->normal.y && !hit->normal.z) {
            return rbl_refuse(error,
                              "%s: normal is zero, but must be a direction such as [0, 0, 1]",
                              rbl_place_of(record, &hit->normal));
        }
    }
    for (guint i = 0; given->materials && i < given->materials->len; i++) {
        const rbl_settings *record = given->materials->pdata[i];
        const rbl_voxel_material_settings *material = record->fields;
        if (material->colours[0] > material->colours[1]) {
            return rbl_refuse(error, "%s: colours runs backwards; write [first, last]",
                              rbl_place_of(record, material->colours));
        }
    }
    return true;
}

static bool find_size(const rbl_settings *settings, rbl_int3 *size, GError **error) {
    const rbl_voxel_settings *given = settings->fields;
    if (rbl_is_set(settings, &given->file) == rbl_is_set(settings, &given->generator)) {
        return rbl_refuse(error,
                          "%s: give either 'generator' (such as city) or 'file' (a .vox scene)",
                          rbl_place_of(settings, &given->file));
    }
    if (!given->file) {
        *size = (rbl_int3){given->size, given->size, given->size};
        return true;
    }
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse(given->file->path, given->file->content, error);
    if (scene) {
        *size = scene->size;
    }
    return scene != NULL;
}

static bool check(rbl_settings *settings, GError **error) {
    const rbl_voxel_settings *given = settings->fields;
    rbl_int3 size = {0};
    if (!find_size(settings, &size, error) || !check_records(settings, error)) {
        return false;
    }
    if (rbl_is_set(settings, &given->ground) && given->ground >= size.z) {
        return rbl_refuse(error, "%s: ground is %d, but this world's layers are 0 to %d",
                          rbl_place_of(settings, &given->ground), given->ground, size.z - 1);
    }
    const bool lists_hits = given->hits && given->hits->len > 0;
    const int32_t fitting_radius = MAX(size.x, MAX(size.y, size.z)) / 12;
    rbl_set_default(settings, &given->steps, lists_hits ? given->hits->len : DEFAULT_STEPS);
    rbl_set_default(settings, &given->blast_radius, CLAMP(fitting_radius, 1, DEFAULT_RADIUS));
    return true;
}

const rbl_schema rbl_voxel_schema = {
    .family = "voxel", .keys = KEYS, .check = check, .input_key = "file"};
