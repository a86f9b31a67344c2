// What the report's 3D viewer is made from: its scenes and its script.
#pragma once

#include "harness/results/results.h"

// A case is left out of the viewer if one of its scenes has more triangles than this.
enum { RBL_VIEWER_MAX_TRIANGLES = 150000 };

typedef struct {
    char *heading;
    GPtrArray *algorithms; // the labels of the trials that it shows
    GBytes *glb;
} rbl_viewer_scene;

// Returns an array of rbl_viewer_scene, which owns their members. There is one for each outcome of
// the case, and outcomes that look the same share one. The array is empty if the case has nothing
// to show in 3D or is too large, and NULL after an error. It is thread-safe.
GArray *rbl_viewer_scenes(const rbl_results *results, const rbl_group *group, GError **error);

// In viewer_script.c. Returns three.js, its GLTFLoader and OrbitControls, and plots/viewer.js as
// one script, which the caller frees. If three.js is not installed, it warns and returns NULL.
char *rbl_viewer_script(void);
