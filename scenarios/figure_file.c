#include "scenarios/figure_file.h"

#include "scenarios/readers/settings_reader.h"
#include "scenarios/suite.h"

const rbl_key RBL_OUTPUT_ITEM_KEYS[] = {
    {RBL_KEY("file", rbl_output_item, file), .required = true},
    {RBL_KEY("results", rbl_output_item, results)},
    {RBL_KEY("plot", rbl_output_item, options[0]), .type = RBL_KEY_TABLE},
    {RBL_KEY("render", rbl_output_item, options[1]), .type = RBL_KEY_TABLE},
    {RBL_KEY("table", rbl_output_item, options[2]), .type = RBL_KEY_TABLE},
    {RBL_KEY("compare", rbl_output_item, options[3]), .type = RBL_KEY_TABLE},
    {RBL_KEY("export", rbl_output_item, options[4]), .type = RBL_KEY_TABLE},
    {RBL_KEY("report", rbl_output_item, options[5]), .type = RBL_KEY_TABLE},
    {0},
};

typedef struct {
    const char *description, *results;
    rbl_output_list list;
} figure_file;

static const rbl_key FILE_KEYS[] = {
    {RBL_KEY("description", figure_file, description)},
    {RBL_KEY("results", figure_file, results)},
    RBL_OUTPUT_LIST_KEYS(figure_file),
    {0},
};

// A chart's script and data are named after it, so charts of one name must be the same chart.
// `paths` holds the options of the earlier ones, by the names of their scripts.
static bool check_script(const rbl_output_item *item, const char *place, GHashTable *paths,
                         GError **error) {
    const GArray *entries = item->options[0];
    const char *point = strrchr(item->file, '.');
    if (!entries || !point) {
        return true;
    }
    g_autoptr(GString) options = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const rbl_entry *entry = &g_array_index(entries, rbl_entry, i);
        for (guint k = 0; k < entry->words->len; k++) {
            g_string_append_printf(options, "%s=%s\n", entry->name.text,
                                   g_array_index(entry->words, rbl_word, k).text);
        }
    }
    g_autofree char *script = g_strdup_printf("%.*s.gp", (int)(point - item->file), item->file);
    const char *earlier = g_hash_table_lookup(paths, script);
    if (earlier && strcmp(earlier, options->str) != 0) {
        return rbl_refuse(
            error, "%s: an earlier chart has the script %.60s too; give this one another name",
            place, script);
    }
    g_hash_table_insert(paths, g_steal_pointer(&script), g_strdup(options->str));
    return true;
}

// `paths` holds the files of the earlier outputs.
static bool check_item(const rbl_settings *record, GHashTable *paths, GError **error) {
    const rbl_output_item *item = record->fields;
    const char *place = rbl_place_of(record, &item->file);
    size_t commands = 0;
    for (size_t i = 0; i < RBL_OUTPUT_COMMAND_COUNT; i++) {
        if (item->options[i]) {
            commands++;
        }
    }
    if (commands != 1) {
        return rbl_refuse(error,
                          "%s: an output needs just one of plot, render, table, compare, export "
                          "and report, as in 'plot: {kind: time}'",
                          record->place);
    }
    if (rbl_matches("^[/\\\\]|(^|[/\\\\])\\.\\.([/\\\\]|$)", item->file) || !*item->file) {
        return rbl_refuse(
            error, "%s: '%.60s' is not a name within the output folder; choose that folder with -o",
            place, item->file);
    }
    if (!g_hash_table_insert(paths, g_canonicalize_filename(item->file, "/"), NULL)) {
        return rbl_refuse(error, "%s: an earlier output is called %.60s too", place, item->file);
    }
    return check_script(item, place, paths, error);
}

bool rbl_output_list_check(const rbl_output_list *list, GError **error) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    bool ok = true;
    for (guint i = 0; ok && list->outputs && i < list->outputs->len; i++) {
        ok = check_item(list->outputs->pdata[i], paths, error);
    }
    return ok;
}

static bool read_own_file(rbl_figure_file_contents *contents, const rbl_yaml *yaml,
                          GError **error) {
    g_autofree char *place = rbl_yaml_place(yaml, rbl_yaml_node(yaml, 1));
    contents->settings = rbl_settings_new(FILE_KEYS, place);
    if (!rbl_settings_read((rbl_settings *[]){contents->settings, NULL}, yaml, NULL, error) ||
        !rbl_settings_resolve(contents->settings, error)) {
        return false;
    }
    const figure_file *file = contents->settings->fields;
    contents->list = file->list;
    contents->results = g_strdup(file->results);
    return rbl_output_list_check(&file->list, error);
}

bool rbl_figure_file_read(rbl_figure_file_contents *contents, const char *path, GError **error) {
    *contents = (rbl_figure_file_contents){.folder = g_path_get_dirname(path)};
    g_autoptr(rbl_yaml) yaml = rbl_yaml_load(path, error);
    if (yaml && rbl_is_suite(yaml)) {
        contents->settings = rbl_suite_read(yaml, error);
        if (!contents->settings) {
            return false;
        }
        contents->list = ((const rbl_suite *)contents->settings->fields)->list;
    } else if (!yaml || !read_own_file(contents, yaml, error)) {
        return false;
    }
    return (contents->list.outputs && contents->list.outputs->len > 0) ||
           rbl_refuse(error,
                      "%s: it has no outputs; add one such as '- {file: overview.pdf, plot: {}}'",
                      path);
}

void rbl_figure_file_clear(rbl_figure_file_contents *contents) {
    g_clear_pointer(&contents->results, g_free);
    g_clear_pointer(&contents->folder, g_free);
    g_clear_pointer(&contents->settings, rbl_settings_free);
}
