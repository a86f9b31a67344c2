// Writes a chart's script and data file, and runs gnuplot on them.
#include "plots/gnuplot.h"

#include <glib/gstdio.h>
#include <string.h>

// A file's first line holds a checksum of the rest, which shows whether someone has edited it.
static char *stamp_for(const char *body) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, body, -1);
    return g_strdup_printf("# Written by Rubble (%.8s). An edited file is kept, not overwritten.\n",
                           digest);
}

static bool was_edited(const char *path) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        return false;
    }
    const char *line_end = strchr(text, '\n');
    g_autofree char *stamp = stamp_for(line_end ? line_end + 1 : "");
    return !g_str_has_prefix(text, stamp);
}

static bool check_is_ours(const char *stem, const char *extension, GError **error) {
    g_autofree char *path = g_strconcat(stem, ".", extension, NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) && !strstr(text, "# Written by Rubble")) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                    "%s: the chart needs this name, but the file is not Rubble's; give the chart "
                    "another name",
                    path);
        return false;
    }
    return true;
}

static bool write_stamped(const char *stem, const char *extension, GString *body, GPtrArray *kept,
                          GError **error) {
    g_autofree char *path = g_strconcat(stem, ".", extension, NULL);
    for (int number = 1; was_edited(path); number++) {
        g_autofree char *aside = g_strdup_printf("%s.edited-%d.%s", stem, number, extension);
        if (g_file_test(aside, G_FILE_TEST_EXISTS)) {
            continue;
        }
        if (g_rename(path, aside) != 0) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                        "%s: it was edited, and cannot be set aside", path);
            return false;
        }
        g_ptr_array_add(kept, g_steal_pointer(&aside));
    }
    g_autofree char *stamp = stamp_for(body->str);
    g_string_prepend(body, stamp);
    return rbl_output_write(path, body->str, body->len, error);
}

static bool run_gnuplot(const char *folder, const char *name, GError **error) {
    char program[] = "gnuplot";
    char no_startup_files[] = "--default-settings";
    g_autofree char *script = g_strconcat("./", name, ".gp", NULL);
    g_autofree char *errors = NULL;
    gint status = 0;
    if (!g_spawn_sync(folder, (char *[]){program, no_startup_files, script, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &errors,
                      &status, NULL)) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT,
                    "gnuplot could not be started; install it (gnuplot-nox on Debian), then use "
                    "'rubble plot'");
        return false;
    }
    if (status != 0) {
        const char *last_break = strrchr(g_strchomp(errors), '\n');
        const char *last_line = last_break ? last_break + 1 : errors;
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s/%s.gp: gnuplot failed: %s",
                    folder, name, *last_line ? last_line : "it crashed");
    }
    return status == 0;
}

static bool draw(const rbl_chart *chart, const rbl_chart_frame *frame, rbl_chart_files files,
                 GPtrArray *kept, GArray *series_of_plot, GError **error) {
    g_autofree char *stem = g_build_filename(files.folder, files.name, NULL);
    g_autoptr(GString) data = rbl_gnuplot_data(chart);
    g_autoptr(GString) script =
        rbl_gnuplot_script(chart, frame, files.name, files.format, series_of_plot);
    if (files.users_name &&
        !(check_is_ours(stem, "dat", error) && check_is_ours(stem, "gp", error))) {
        return false;
    }
    return write_stamped(stem, "dat", data, kept, error) &&
           write_stamped(stem, "gp", script, kept, error) &&
           run_gnuplot(files.folder, files.name, error);
}

bool rbl_gnuplot_draw(const rbl_chart *chart, const rbl_figure_layout *layout,
                      rbl_chart_files files, GPtrArray *kept, GError **error) {
    g_auto(rbl_chart_frame) frame = {0};
    g_autoptr(GArray) series_of_plot = g_array_new(FALSE, FALSE, sizeof(gint32));
    return rbl_chart_frame_init(&frame, chart, layout, error) &&
           draw(chart, &frame, files, kept, series_of_plot, error);
}

bool rbl_gnuplot_draw_for_web(const rbl_chart *chart, const rbl_figure_layout *layout,
                              rbl_web_chart *drawn, GError **error) {
    static const char *const FILES[] = {"chart.gp", "chart.dat", "chart.svg"};
    *drawn = (rbl_web_chart){.series_of_plot = g_array_new(FALSE, FALSE, sizeof(gint32))};
    g_auto(rbl_chart_frame) frame = {0};
    g_autofree char *folder = rbl_chart_frame_init(&frame, chart, layout, error)
                                  ? g_dir_make_tmp("rubble-chart-XXXXXX", error)
                                  : NULL;
    if (!folder) {
        return false;
    }
    drawn->width = frame.width;
    drawn->height = frame.height;
    drawn->left = frame.left;
    drawn->right = frame.right;
    drawn->top = frame.top;
    drawn->bottom = frame.bottom;
    drawn->spots = rbl_chart_spots(chart, &frame);
    g_autofree char *image = g_build_filename(folder, "chart.svg", NULL);
    const rbl_chart_files files = {.folder = folder, .name = "chart", .format = RBL_SVG};
    const bool ok = draw(chart, &frame, files, NULL, drawn->series_of_plot, error) &&
                    g_file_get_contents(image, &drawn->svg, NULL, error);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *path = g_build_filename(folder, FILES[i], NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    return ok;
}

void rbl_web_chart_clear(rbl_web_chart *drawn) {
    g_clear_pointer(&drawn->svg, g_free);
    g_clear_pointer(&drawn->spots, g_array_unref);
    g_clear_pointer(&drawn->series_of_plot, g_array_unref);
}
