#include "scenarios/voxel/keys.h"

#include "scenarios/voxel/vox.h"

enum { LARGEST_SIZE = 1280, DEFAULT_STEPS = 30, USUAL_RADIUS = 10 };

static const char *const GENERATORS[] = {"city", "noise", "tower-legs", "bridge", "ring", NULL};
static const char *const CONNECTIVITIES[] = {"6", "18", "26", NULL};
static const char *const SHAPES[] = {[RBL_HIT_SPHERE] = "sphere", [RBL_HIT_CUT] = "cut", NULL};

static const rbl_key HIT_KEYS[] = {
    [RBL_HIT_KEY_SHAPE] = {"shape", "a ball, or a thin disc", .type = RBL_KEY_CHOICE,
                           .choices = SHAPES, .fallback = "sphere"},
    [RBL_HIT_KEY_AT] = {"at", "its centre", "voxels", .type = RBL_KEY_WHOLE, .length = 3,
                        .min = -RBL_VOXEL_MAX_REACH, .max = RBL_VOXEL_MAX_REACH, .required = true},
    [RBL_HIT_KEY_RADIUS] = {"radius", "0 takes one voxel", "voxels", .type = RBL_KEY_WHOLE,
                            .max = RBL_VOXEL_MAX_REACH, .required = true},
    [RBL_HIT_KEY_NORMAL] = {"normal", "of the disc", .type = RBL_KEY_WHOLE, .length = 3,
                            .min = -RBL_VOXEL_MAX_NORMAL, .max = RBL_VOXEL_MAX_NORMAL,
                            .fallback = "[0,0,1]", .when = "shape", .when_is = "cut"},
    [RBL_HIT_KEY_THICKNESS] = {"thickness", "of the disc", "voxels", .type = RBL_KEY_WHOLE,
                               .min = 1, .max = RBL_VOXEL_MAX_REACH, .fallback = "2",
                               .when = "shape", .when_is = "cut"},
    [RBL_HIT_KEY_STRENGTH] = {"strength", "it removes materials up to this grade",
                              .type = RBL_KEY_WHOLE, .max = UINT8_MAX, .fallback = "5"},
    {0},
};

static const rbl_key MATERIAL_KEYS[] = {
    [RBL_MATERIAL_KEY_COLOURS] = {"colours", "first and last palette index", .type = RBL_KEY_WHOLE,
                                  .length = 2, .min = 1, .max = UINT8_MAX, .required = true},
    [RBL_MATERIAL_KEY_DENSITY] = {"density", "unchanged if left out", "kg/m3",
                                  .type = RBL_KEY_WHOLE, .min = 1, .max = UINT16_MAX},
    [RBL_MATERIAL_KEY_STRENGTH] = {"strength", "glass is 1, steel 5, bedrock 255",
                                   .type = RBL_KEY_WHOLE, .max = UINT8_MAX},
    {0},
};

static const rbl_key KEYS[] = {
    RBL_COMMON_KEYS("the number of hits; by default those listed, or else 30"),
    [RBL_VOXEL_KEY_GENERATOR] = {"generator", "a built-in world", .type = RBL_KEY_CHOICE,
                                 .choices = GENERATORS},
    [RBL_VOXEL_KEY_FILE] = {"file", "a MagicaVoxel scene, in place of a generator",
                            .type = RBL_KEY_FILE},
    [RBL_VOXEL_KEY_SIZE] = {"size", "the world's edge", "voxels", .type = RBL_KEY_WHOLE, .min = 1,
                            .max = LARGEST_SIZE, .fallback = "256", .when = "generator"},
    [RBL_VOXEL_KEY_DENSITY] = {"density", "the share of cells that are solid", .type = RBL_KEY_REAL,
                               .max = 1, .fallback = "0.31", .when = "generator",
                               .when_is = "noise"},
    [RBL_VOXEL_KEY_CONNECTIVITY] = {"connectivity", "join by faces, edges too, or corners too",
                                    .type = RBL_KEY_CHOICE, .choices = CONNECTIVITIES,
                                    .fallback = "6"},
    [RBL_VOXEL_KEY_GROUND] = {"ground",
                              "the top anchored layer; by default the lowest occupied one",
                              .type = RBL_KEY_WHOLE, .max = RBL_VOXEL_MAX_EDGE - 1},
    [RBL_VOXEL_KEY_VOXEL_SIZE] = {"voxel_size", "a voxel's edge", "m", .type = RBL_KEY_REAL,
                                  .min = 1e-9, .max = 1e6, .fallback = "0.1"},
    [RBL_VOXEL_KEY_BLAST_RADIUS] = {"blast.radius",
                                    "of the largest random sphere; by default 10, or less in a "
                                    "small world",
                                    "voxels", .type = RBL_KEY_WHOLE, .min = 1, .max = 1024},
    [RBL_VOXEL_KEY_BLAST_CUTS] = {"blast.cuts", "the share of random hits that are cuts",
                                  .type = RBL_KEY_REAL, .max = 1, .fallback = "0.25"},
    [RBL_VOXEL_KEY_HITS] = {"hits", "the first hits; random ones follow up to 'steps'",
                            .type = RBL_KEY_RECORDS, .fields = HIT_KEYS},
    [RBL_VOXEL_KEY_MATERIALS] = {"materials", "changes to the materials", .type = RBL_KEY_RECORDS,
                                 .fields = MATERIAL_KEYS},
    {0},
};

static bool check_records(const rbl_settings *settings, GError **error) {
    const GPtrArray *hits = settings->values[RBL_VOXEL_KEY_HITS].records;
    if (hits && hits->len > RBL_MAX_STEPS) {
        return rbl_refuse(error, "%s: more than %d hits",
                          settings->values[RBL_VOXEL_KEY_HITS].place, RBL_MAX_STEPS);
    }
    for (guint i = 0; hits && i < hits->len; i++) {
        const rbl_settings *hit = hits->pdata[i];
        const rbl_value *normal = &hit->values[RBL_HIT_KEY_NORMAL];
        if (normal->present && normal->vector[0] == 0 && normal->vector[1] == 0 &&
            normal->vector[2] == 0) {
            return rbl_refuse(error,
                              "%s: normal is zero, but must be a direction such as [0, 0, 1]",
                              normal->place);
        }
    }
    const GPtrArray *materials = settings->values[RBL_VOXEL_KEY_MATERIALS].records;
    for (guint i = 0; materials && i < materials->len; i++) {
        const rbl_settings *material = materials->pdata[i];
        const rbl_value *colours = &material->values[RBL_MATERIAL_KEY_COLOURS];
        if (colours->vector[0] > colours->vector[1]) {
            return rbl_refuse(error, "%s: colours runs backwards; write [first, last]",
                              colours->place);
        }
    }
    return true;
}

static bool find_size(const rbl_settings *settings, rbl_int3 *size, GError **error) {
    const rbl_value *file = &settings->values[RBL_VOXEL_KEY_FILE];
    if (file->present == settings->values[RBL_VOXEL_KEY_GENERATOR].present) {
        return rbl_refuse(error,
                          "%s: give either 'generator' (such as city) or 'file' (a .vox scene)",
                          rbl_settings_place(settings, RBL_VOXEL_KEY_FILE));
    }
    if (!file->present) {
        const int32_t edge = (int32_t)settings->values[RBL_VOXEL_KEY_SIZE].number;
        *size = (rbl_int3){edge, edge, edge};
        return true;
    }
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse(file->input->path, file->input->content, error);
    if (scene) {
        *size = scene->size;
    }
    return scene != NULL;
}

static bool check(rbl_settings *settings, GError **error) {
    rbl_int3 size = {0};
    if (!find_size(settings, &size, error) || !check_records(settings, error)) {
        return false;
    }
    const rbl_value *ground = &settings->values[RBL_VOXEL_KEY_GROUND];
    if (ground->present && ground->number >= size.z) {
        return rbl_refuse(error, "%s: ground is %.0f, but this world's layers are 0 to %d",
                          ground->place, ground->number, size.z - 1);
    }
    const GPtrArray *hits = settings->values[RBL_VOXEL_KEY_HITS].records;
    const int32_t fitting = MAX(size.x, MAX(size.y, size.z)) / 12;
    rbl_value_default(&settings->values[RBL_KEY_STEPS],
                      hits && hits->len > 0 ? hits->len : DEFAULT_STEPS);
    rbl_value_default(&settings->values[RBL_VOXEL_KEY_BLAST_RADIUS],
                      CLAMP(fitting, 1, USUAL_RADIUS));
    return true;
}

static const char *input_key(const char *path) {
    (void)path;
    return KEYS[RBL_VOXEL_KEY_FILE].name;
}

const rbl_schema rbl_voxel_schema = {"voxel", KEYS, check, input_key};
