// The two stages of reading a mesh file: preparing its bytes, and parsing them.
#pragma once

#include "scenarios/readers/mesh/mesh_file.h"

// assimp keeps only single precision, so it never sees an OBJ file's coordinates. It gets vertex i
// as the point (i % RBL_OBJ_ROW, i / RBL_OBJ_ROW, 0), from which the index can be recovered.
enum { RBL_OBJ_ROW = 4096 };

enum { RBL_MAX_NODES = 1 << 22 };

// How far single precision may move a point in the box, as a fraction of the box's size.
static inline double rbl_single_precision_error(rbl_box box) {
    const bool has_size = box.low.x <= box.high.x && rbl_box_diagonal(box) > 0;
    return has_size ? 0x1p-24 * rbl_box_max_abs(box) / rbl_box_diagonal(box) : 0;
}

// The file name under which assimp is given each format. Its extension is the format's.
extern const char *const RBL_MESH_FILE_NAMES[];

// Checks a file and returns the bytes to be parsed, which the caller frees. An OBJ file's
// vertices, in double precision, and its objects are added to the empty `soup`.
GBytes *rbl_mesh_text_prepare(const rbl_input *input, rbl_mesh_format format, rbl_soup *soup,
                              GError **error);

// Adds the prepared `content` to the soup, which for OBJ has its vertices already. Returns NULL, or
// a message that the caller frees. Sets `rounding` to how far single precision may have moved a
// vertex, as a fraction of its object's size.
char *rbl_assimp_read(GBytes *content, rbl_mesh_format format, GHashTable *buffers, rbl_soup *soup,
                      double *rounding);

// The same for glTF, of which only version 1 is left to assimp.
char *rbl_gltf_read(GBytes *content, rbl_mesh_format format, GHashTable *buffers, rbl_soup *soup,
                    double *rounding);
