// Stored results as a web page: one file, or a folder for a static host.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/results.h"

// The usual kinds of figure. Sound and 3D scenes come with the pictures.
#define RBL_REPORT_FIGURES \
    (RBL_CHARTS | RBL_FIGURE_PROFILE | RBL_FIGURE_DISTRIBUTION | RBL_FIGURE_PICTURES)

// Writes one file that needs no other. To stay within `megabytes`, it leaves out figures and says
// so. It never leaves out text or tables.
bool rbl_report_write_file(const rbl_results *results, rbl_figures kinds, double megabytes,
                           const char *path, GError **error);

// Writes index.html and its files into the folder, in place of any site that it wrote there before.
bool rbl_report_write_site(const rbl_results *results, rbl_figures kinds, const char *folder,
                           GError **error);
