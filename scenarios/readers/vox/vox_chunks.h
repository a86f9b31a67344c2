// Parses the chunks of a .vox file into models, scene graph nodes and layers.
#pragma once

#include "scenarios/readers/vox/vox.h"

typedef struct {
    const uint8_t *voxels; // four bytes each: x, y, z and colour; they point into the file
    uint32_t count;
    int32_t size[3];
    int32_t low[3], high[3]; // the inclusive AABB of its coloured voxels; low > high if none
} rbl_vox_model;

// The rotation is a signed permutation matrix, whose row i has sign[i] in column axis[i].
typedef struct {
    int32_t axis[3], sign[3];
    int64_t translation[3];
} rbl_vox_transform;

#define RBL_VOX_IDENTITY ((rbl_vox_transform){.axis = {0, 1, 2}, .sign = {1, 1, 1}})

typedef struct {
    int32_t id;
    size_t offset; // of its chunk, for messages
    bool hidden;
    int32_t layer; // -1 for none
    int32_t model; // -1 unless it is a shape
    rbl_vox_transform transform;
    uint32_t first_child, child_count; // in rbl_vox_chunks.children
} rbl_vox_node;

typedef struct {
    const char *path;
    bool animated;            // it has a PACK chunk, so its models are frames
    GArray *models;           // of rbl_vox_model
    GArray *nodes;            // of rbl_vox_node
    GArray *children;         // of int32_t node ids
    GArray *hidden_layers;    // of int32_t
    unsigned palette_length;  // how many colours the file defines
    const uint8_t *index_map; // the content of the IMAP chunk, or NULL
    size_t index_map_bytes;
} rbl_vox_chunks;

// Borrows `content`. Also fills in the scene's palette and finishes. Clear `chunks` even if this
// fails.
bool rbl_vox_chunks_read(rbl_vox_chunks *chunks, const char *path, GBytes *content,
                         rbl_vox_scene *scene, GError **error);
void rbl_vox_chunks_clear(rbl_vox_chunks *chunks);

// The step of that reading which follows the last chunk. It fills in the scene's `number_of`, and
// reorders its palette and finishes to match.
void rbl_vox_number_colours(const rbl_vox_chunks *chunks, rbl_vox_scene *scene);
