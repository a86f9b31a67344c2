// Reads and writes MagicaVoxel .vox files. A scene is read as its visible instances at frame 0,
// cropped to the AABB of their voxels. A cell holds its colour's number as the editor shows it, and
// the palette and the finishes are in that order too.
#pragma once

#include "algorithms/voxel/voxel.h"
#include "scenarios/error.h"

typedef struct {
    uint8_t rgb[RBL_VOXEL_MATERIAL_COUNT][3]; // by cell value
} rbl_vox_palette;

// The type of material that a file gives to a palette index.
typedef enum { RBL_VOX_PLAIN, RBL_VOX_METAL, RBL_VOX_GLASS } rbl_vox_finish;

typedef struct {
    rbl_int3 size;
    rbl_vox_palette palette;
    rbl_vox_finish finish[RBL_VOXEL_MATERIAL_COUNT];
    uint8_t number_of[RBL_VOXEL_MATERIAL_COUNT]; // the cell value of each stored index; 0 is empty
    GArray *instances;                           // private to the reader
    int64_t origin[3];                           // scene coordinates of cell (0, 0, 0)
} rbl_vox_scene;

// Validates the whole file, in time and memory proportional to its length. The scene borrows
// `content`. Returns NULL if the file is refused.
rbl_vox_scene *rbl_vox_parse(const char *path, GBytes *content, GError **error);
void rbl_vox_scene_free(rbl_vox_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_vox_scene, rbl_vox_scene_free)

// Rasterises the scene into the caller's grid, which has `scene->size` and starts empty.
void rbl_vox_flatten(const rbl_vox_scene *scene, uint8_t *cells);
