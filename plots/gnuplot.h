// Draws a chart with gnuplot, from a script and a data file that are meant for a person to edit.
#pragma once

#include "plots/chart_frame.h"
#include "plots/output.h"

// Where a chart's files go: FOLDER/NAME.gp, NAME.dat and NAME.FORMAT.
typedef struct {
    const char *folder, *name;
    rbl_figure_format format;
    bool users_name; // a script or data file of that name that Rubble never wrote is the user's own
} rbl_chart_files;

// Writes the script and the data, and runs the script. An earlier script or data file that someone
// has edited is first renamed, and its new path is added to `kept`. The chart needs a series.
bool rbl_gnuplot_draw(const rbl_chart *chart, const rbl_figure_layout *layout,
                      rbl_chart_files files, GPtrArray *kept, GError **error);

// A chart for a web page.
typedef struct {
    char *svg;
    double width, height;            // in points, as the spots are
    double left, right, top, bottom; // the edges of the plotting area
    GArray *spots;                   // see rbl_chart_spots

    // Of gint32. Element N - 1 is the series that the SVG's groups "gnuplot_plot_N" and
    // "gnuplot_plot_Na" draw, or -1 if they draw something else.
    GArray *series_of_plot;
} rbl_web_chart;

// It leaves no file behind, and may be called from several threads. Clear `drawn` even if it fails.
bool rbl_gnuplot_draw_for_web(const rbl_chart *chart, const rbl_figure_layout *layout,
                              rbl_web_chart *drawn, GError **error);
void rbl_web_chart_clear(rbl_web_chart *drawn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_web_chart, rbl_web_chart_clear)

// In gnuplot_script.c -----------------------------------------------------------------------------
// The page, its text and its axes.

// The script reads NAME.dat and writes NAME.FORMAT, both in its own folder. It fills in
// `series_of_plot`, as above. The caller frees the result.
GString *rbl_gnuplot_script(const rbl_chart *chart, const rbl_chart_frame *frame, const char *name,
                            rbl_figure_format format, GArray *series_of_plot);

// Appends a label as a string literal. Unless the format is SVG, whose viewer has fonts of its own,
// a character that no font here has becomes U+FFFD. gnuplot would draw a huge box for it.
void rbl_gnuplot_append_label(GString *script, const char *text);

// Appends `text` as a string literal that gnuplot takes as text, whatever it holds.
void rbl_gnuplot_append_text(GString *script, const char *text);

// In gnuplot_data.c -------------------------------------------------------------------------------

GString *rbl_gnuplot_data(const rbl_chart *chart);

// In gnuplot_plots.c ------------------------------------------------------------------------------
// The styles of the series, and the command that plots them.

void rbl_gnuplot_append_plots(GString *script, const rbl_chart *chart, const rbl_chart_frame *frame,
                              GArray *series_of_plot);
