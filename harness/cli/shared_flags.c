#include "harness/cli/shared_flags.h"

#include "scenarios/number.h"

bool rbl_criteria_read(rbl_criteria *criteria, const rbl_arguments *arguments, GError **error) {
    bool ok = rbl_arguments_number(arguments, rbl_flag_named(arguments, "budget"), RBL_KEY_REAL,
                                   1e-6, 1e9, &criteria->budget_ms, error);
    const GArray *bounds = arguments->values[rbl_flag_named(arguments, "max-error")];
    for (guint i = 0; ok && i < bounds->len; i++) {
        ok = rbl_criteria_add_max_error(criteria, g_array_index(bounds, rbl_word, i).text, error);
    }
    return ok;
}

bool rbl_filter_read(rbl_filter *filter, const rbl_arguments *arguments, GError **error) {
    *filter = (rbl_filter){
        .scenarios = rbl_arguments_list(arguments, rbl_flag_named(arguments, "scenario")),
        .algorithms = rbl_arguments_list(arguments, rbl_flag_named(arguments, "algorithms")),
        .threads = rbl_arguments_list(arguments, rbl_flag_named(arguments, "threads")),
        .conditions = g_array_ref(arguments->values[rbl_flag_named(arguments, "where")])};
    return rbl_words_expand(filter->threads, error) && rbl_filter_check(filter, error);
}

// A length needs its unit, since 85 could be any of them.
bool rbl_length_read(const rbl_arguments *arguments, const char *flag, double *points,
                     GError **error) {
    static const struct {
        const char *name;
        double points;
    } UNITS[] = {{"mm", RBL_POINTS_PER_MM}, {"cm", 10 * RBL_POINTS_PER_MM}, {"in", 72}, {"pt", 1}};
    enum { LEAST_MM = 20, MOST_MM = 1500 };
    const rbl_word *word = rbl_arguments_last(arguments, rbl_flag_named(arguments, flag));
    if (!word) {
        return true;
    }
    g_autofree char *text = g_strstrip(g_ascii_strdown(word->text, -1));
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        if (!g_str_has_suffix(text, UNITS[i].name)) {
            continue;
        }
        g_autofree char *digits = g_strstrip(g_strndup(text, strlen(text) - strlen(UNITS[i].name)));
        double number = 0;
        if (rbl_number_read(digits, &number) == RBL_NUMBER_READ) {
            *points = number * UNITS[i].points;
            const double millimetres = *points / RBL_POINTS_PER_MM;
            return (millimetres > LEAST_MM - 1e-9 && millimetres < MOST_MM + 1e-9) ||
                   rbl_refuse(error, "%s: the %s must be from %dmm to %dmm, not %.60s", word->place,
                              flag, LEAST_MM, MOST_MM, word->text);
        }
    }
    return rbl_refuse(error,
                      "%s: '%.60s' is not a length; write one with mm, cm, in or pt, as in 85mm",
                      word->place, word->text);
}

static bool read_font_size(const rbl_arguments *arguments, double *points, GError **error) {
    static const rbl_key KEY = {.name = "the size", .type = RBL_KEY_REAL, .min = 4, .max = 72};
    const rbl_word *word = rbl_arguments_last(arguments, rbl_flag_named(arguments, "font-size"));
    if (!word) {
        return true;
    }
    const size_t unit = g_str_has_suffix(word->text, "pt") ? strlen("pt") : 0;
    g_autofree char *digits = g_strstrip(g_strndup(word->text, strlen(word->text) - unit));
    return rbl_key_parse_number(&KEY, digits, word->place, points, error);
}

bool rbl_figure_layout_read(rbl_figure_layout *layout, const rbl_arguments *arguments,
                            GError **error) {
    *layout = (rbl_figure_layout){
        .no_title = rbl_arguments_last(arguments, rbl_flag_named(arguments, "no-title")) != NULL,
        .greyscale = rbl_arguments_last(arguments, rbl_flag_named(arguments, "greyscale")) != NULL};
    return rbl_length_read(arguments, "width", &layout->width, error) &&
           rbl_length_read(arguments, "height", &layout->height, error) &&
           read_font_size(arguments, &layout->font_size, error);
}
