// Numbers a .vox file's colours as its editor shows them. When a user reorders the palette,
// MagicaVoxel leaves the voxels, the palette and the materials as they are, and writes an IMAP
// chunk whose entry k is the stored index of the colour that it shows as number k + 1.
#include "scenarios/readers/vox/vox_chunks.h"

#include <string.h>

enum { COLOURS = RBL_VOXEL_MATERIAL_COUNT };

// Returns false unless the chunk lists each index once. Its entries are bytes, although the
// specification makes them 32-bit numbers; both are read.
static bool read_index_map(const rbl_vox_chunks *chunks, uint8_t number_of[COLOURS]) {
    const size_t stride = chunks->index_map_bytes / COLOURS;
    if (chunks->index_map_bytes % COLOURS != 0 || (stride != 1 && stride != 4)) {
        return false;
    }
    bool listed[COLOURS] = {false};
    for (size_t k = 0; k < COLOURS; k++) {
        const uint8_t index = chunks->index_map[stride * k];
        if (listed[index]) {
            return false;
        }
        listed[index] = true;
        number_of[index] = (uint8_t)((k + 1) % COLOURS);
    }

    // Index 0, which is empty space, normally comes last. If not, the colour that does come last
    // would have no number, and takes the one that index 0 was given.
    number_of[chunks->index_map[stride * (COLOURS - 1)]] = number_of[0];
    number_of[0] = 0;
    return true;
}

static void apply_index_map(const rbl_vox_chunks *chunks, rbl_vox_scene *scene) {
    if (chunks->index_map && read_index_map(chunks, scene->number_of)) {
        const rbl_vox_scene stored = *scene;
        for (size_t index = 0; index < COLOURS; index++) {
            memcpy(scene->palette.rgb[scene->number_of[index]], stored.palette.rgb[index], 3);
            scene->finish[scene->number_of[index]] = stored.finish[index];
        }
        return;
    }
    if (chunks->index_map) {
        rbl_warn("%s: its IMAP chunk does not list each of the 256 colours once, so the colours "
                 "are numbered as they are stored",
                 chunks->path);
    }
    for (size_t index = 0; index < COLOURS; index++) {
        scene->number_of[index] = (uint8_t)index;
    }
}

void rbl_vox_number_colours(const rbl_vox_chunks *chunks, rbl_vox_scene *scene) {
    apply_index_map(chunks, scene);
    size_t colourless = 0;
    unsigned highest = 0;
    for (guint m = 0; m < chunks->models->len; m++) {
        const rbl_vox_model *model = &g_array_index(chunks->models, rbl_vox_model, m);
        for (size_t i = 0; i < model->count; i++) {
            const unsigned index = model->voxels[4 * i + 3];
            highest = MAX(highest, index);
            if (index == 0) {
                colourless++;
            }
        }
    }
    if (highest > chunks->palette_length) {
        rbl_warn(
            "%s: its palette ends at colour %u, but a voxel has colour %u; the missing colours "
            "are MagicaVoxel's defaults",
            chunks->path, chunks->palette_length, highest);
    }

    // A program that writes only colour 0 cannot mean empty space by it.
    if (colourless > 0 && highest == 0) {
        scene->number_of[0] = scene->number_of[1];
        rbl_warn("%s: all its voxels have colour 0, which normally means empty; they are read as "
                 "colour %u",
                 chunks->path, scene->number_of[0]);
    } else if (colourless > 0) {
        rbl_warn("%s: left out %zu voxel%s of colour 0, which means empty", chunks->path,
                 colourless, colourless == 1 ? "" : "s");
    }
}
