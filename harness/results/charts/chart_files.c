// Draws the charts into their folder.
#include "harness/results/charts/charts.h"

#include "plots/gnuplot.h"
#include "plots/text_size.h"

#include <errno.h>

static void check_glyphs(const char *text) {
    g_autofree char *drawable = rbl_text_drawable(text);
    if (strcmp(drawable, text) != 0) {
        rbl_warn("no font here has all the characters of '%s'; install one, or use SVG", text);
    }
}

// The script writes a file whose extension is in lower case, but the user's may not be.
static bool name_file(const rbl_chart_files *files, rbl_figure_folder *output, const char *ending,
                      GError **error) {
    g_autofree char *written = g_strconcat(files->folder, "/", files->name, ending, NULL);
    const char *wanted = rbl_figure_folder_add(output, files->name, ending);
    return g_str_has_suffix(wanted, ending) || rename(written, wanted) == 0 ||
           rbl_fail(error, "%s: it cannot be written: %s", wanted, g_strerror(errno));
}

static bool draw(const rbl_named_chart *named, rbl_figure_format format, rbl_figure_folder *output,
                 GError **error) {
    const rbl_chart_files files = {.folder = output->path,
                                   .name =
                                       rbl_figure_folder_name(output, named->title, named->kind),
                                   .format = format,
                                   .users_name = output->only_name != NULL};
    if (format != RBL_SVG) {
        check_glyphs(named->chart->title);
        check_glyphs(named->first->scenario);
    }
    g_autofree char *ending = g_strconcat(".", RBL_FIGURE_FORMATS[format], NULL);
    g_autoptr(GPtrArray) kept = rbl_names_new();
    g_autoptr(GError) cause = NULL;
    const bool drawn = rbl_gnuplot_draw(named->chart, &output->layout, files, kept, &cause);
    for (guint i = 0; i < kept->len; i++) {
        rbl_warn("your edited file is now %s", (const char *)kept->pdata[i]);
    }
    if (drawn) {
        return name_file(&files, output, ending, error);
    }

    // One chart that does not fit is no reason to go without the others.
    if (cause->domain == RBL_CHART_TOO_SMALL && !output->only_name) {
        rbl_warn("%s%s is left out: %s", files.name, ending, cause->message);
        return true;
    }
    g_set_error_literal(error, cause->domain == RBL_CHART_TOO_SMALL ? RBL_BAD_INPUT : cause->domain,
                        cause->code, cause->message);
    return false;
}

bool rbl_charts_draw(const rbl_results *results, const rbl_chart_request *request,
                     rbl_figure_format format, rbl_figure_folder *output, GError **error) {
    g_autoptr(GArray) charts = rbl_charts_make(results, request, error);
    g_autoptr(GPtrArray) descriptions = rbl_names_new();
    for (guint i = 0; charts && i < charts->len; i++) {
        const rbl_named_chart *named = &g_array_index(charts, rbl_named_chart, i);
        rbl_names_printf(descriptions, "%s: %s", named->title, named->kind);
    }
    bool ok = charts &&
              rbl_figure_folder_check(output, descriptions,
                                      "choose one with --kind, --scenario, --where or -a", error);
    for (guint i = 0; ok && i < charts->len; i++) {
        ok = draw(&g_array_index(charts, rbl_named_chart, i), format, output, error);
    }
    return ok;
}
