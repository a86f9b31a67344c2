// Makes pictures, films and exported files from the stored snapshots.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/results.h"
#include "plots/scene.h"

// Draws the pictures of each case, or with RBL_GIF its film. Algorithms whose outcomes are the same
// share a panel.
bool rbl_outcomes_render(const rbl_results *results, rbl_figure_format format, rbl_view view,
                         rbl_figure_folder *output, GError **error);

// A picture or a film in memory, for a web page.
typedef struct {
    char *kind; // such as "strip"
    const char *media_type;
    GBytes *content;
    int32_t width, height; // in pixels
} rbl_web_picture;

// Returns the case's pictures, without titles and with the chief one first, or with `films` its
// film. The array owns its elements, and is empty if there is nothing to show. NULL after an error.
GArray *rbl_web_pictures(const rbl_results *results, const rbl_group *group,
                         const rbl_figure_layout *layout, bool films, GError **error);

// Exports each case as given, and each algorithm's outcome. If `format` is NULL, each family uses
// its default.
bool rbl_outcomes_export(const rbl_results *results, const char *format, rbl_figure_folder *output,
                         GError **error);
