#include "harness/cli/outputs.h"

#include "harness/cli/command.h"

// In the order of an item's options.
static const rbl_command *const COMMANDS[RBL_OUTPUT_COMMAND_COUNT] = {
    &rbl_plot_command,    &rbl_render_command, &rbl_table_command,
    &rbl_compare_command, &rbl_export_command, &rbl_report_command};

char *rbl_path_from(const char *base, const char *path) {
    g_autofree char *slashed = g_strdelimit(g_strdup(path), "\\", '/');
    const bool stands_alone = g_path_is_absolute(slashed) || strcmp(base, ".") == 0;
    return stands_alone ? g_steal_pointer(&slashed) : g_build_filename(base, slashed, NULL);
}

// The output's `file` stands for these.
static bool is_a_key(const rbl_flag *flag) {
    return strcmp(flag->name, "output") != 0 && strcmp(flag->name, "site") != 0;
}

// Returns the place of the flag that an entry sets. In `where: {size: 64}` the entry is called
// where.size, and `*inner` is then "size".
static size_t find_flag(const rbl_command *command, const char *name, const char **inner) {
    g_autofree char *outer = g_strndup(name, strcspn(name, "."));
    *inner = name[strlen(outer)] ? name + strlen(outer) + 1 : NULL;
    size_t index = 0;
    for (const rbl_flag *flag = command->flags; flag->name; flag++, index++) {
        const bool takes_pairs = flag->value && strchr(flag->value, '=');
        if (rbl_same_name(flag->name, outer) && (!*inner || takes_pairs) && is_a_key(flag)) {
            break;
        }
    }
    return index;
}

static bool refuse_key(const rbl_command *command, const rbl_word *name, GError **error) {
    g_autoptr(GPtrArray) names = rbl_names_new();
    for (const rbl_flag *flag = command->flags; flag->name; flag++) {
        if (is_a_key(flag)) {
            g_ptr_array_add(names, g_strdup(flag->name));
        }
    }
    g_autofree char *hint = rbl_suggest_from(name->text, names);
    return rbl_refuse(error, "%s: %s has no key '%.60s'; %s", name->place, command->name,
                      name->text, hint);
}

static bool set_switch(GArray *uses, const rbl_entry *entry, GError **error) {
    const rbl_key key = {.name = entry->name.text, RBL_SWITCH};
    const rbl_word *word = &g_array_index(entry->words, rbl_word, 0);
    double on = 0;
    if (!rbl_key_parse_number(&key, word->text, word->place, &on, error)) {
        return false;
    }
    g_array_set_size(uses, 0);
    if (on != 0) {
        rbl_words_add(uses, "", word->place);
    }
    return true;
}

// A list is joined as the flag's own form shows, such as A,B or LOW:HIGH. For any other flag, each
// of its items is one use.
static bool set_flag(const rbl_arguments *arguments, const rbl_entry *entry, GError **error) {
    const char *inner = NULL;
    const size_t index = find_flag(arguments->command, entry->name.text, &inner);
    const rbl_flag *flag = &arguments->command->flags[index];
    if (!flag->name) {
        return refuse_key(arguments->command, &entry->name, error);
    }
    if (!flag->value) {
        return set_switch(arguments->values[index], entry, error);
    }
    const char *separator = inner ? "," : strpbrk(flag->value, ",:");
    g_autoptr(GString) text = g_string_new(inner);
    g_string_append(text, inner ? "=" : "");
    for (guint i = 0; i < entry->words->len; i++) {
        const rbl_word *word = &g_array_index(entry->words, rbl_word, i);
        g_string_append(text, word->text);
        if (separator && i + 1 < entry->words->len) {
            g_string_append_c(text, *separator);
        } else {
            rbl_words_add(arguments->values[index], text->str, word->place);
            g_string_truncate(text, 0);
        }
    }
    return true;
}

static bool set_flags(const rbl_arguments *arguments, const GArray *entries, GError **error) {
    bool ok = true;
    for (guint i = 0; ok && entries && i < entries->len; i++) {
        ok = set_flag(arguments, &g_array_index(entries, rbl_entry, i), error);
    }
    return ok;
}

static bool set_operands(const rbl_arguments *arguments, const rbl_settings *record,
                         rbl_output_places places, GError **error) {
    const rbl_output_item *item = record->fields;
    for (guint i = 0; item->results && i < item->results->len; i++) {
        g_autofree char *path =
            rbl_path_from(places.base, g_array_index(item->results, rbl_word, i).text);
        rbl_words_add(arguments->operands, path, NULL);
    }

    // What `compare` leaves out is its second side.
    const guint wanted = arguments->command == &rbl_compare_command ? 2 : 1;
    if (arguments->operands->len + 1 == wanted && places.results) {
        rbl_words_add(arguments->operands, places.results, NULL);
    }
    return arguments->operands->len == wanted ||
           rbl_refuse(
               error,
               "%s: %s needs %s; name %s under `results`, or after the file on the command line",
               record->place, arguments->command->name,
               wanted == 1 ? "one results folder" : "two results folders",
               wanted == 1 ? "it" : "them");
}

static bool run_item(const rbl_settings *record, const GArray *layout, rbl_output_places places,
                     bool checks_only, GError **error) {
    const rbl_output_item *item = record->fields;
    size_t which = 0;
    while (!item->options[which]) {
        which++;
    }
    const rbl_command *command = COMMANDS[which];
    const bool is_figure = command == &rbl_plot_command || command == &rbl_render_command;
    rbl_arguments arguments = rbl_arguments_new(command);
    arguments.checks_only = checks_only;
    g_autofree char *path = rbl_path_from(places.folder, item->file);
    g_autofree char *above = g_path_get_dirname(path);
    const bool is_site = command == &rbl_report_command && !rbl_matches("\\.html?$", path);
    rbl_words_add(arguments.values[rbl_flag_named(&arguments, is_site ? "site" : "output")], path,
                  rbl_place_of(record, &item->file));
    g_autoptr(GError) cause = NULL;
    if (set_operands(&arguments, record, places, &cause) &&
        (!is_figure || set_flags(&arguments, layout, &cause)) &&
        set_flags(&arguments, item->options[which], &cause)) {
        if (!checks_only) {
            g_mkdir_with_parents(above,
                                 0777); // the command reports a folder that it cannot write to
        }
        if (command->execute(&arguments, &cause) != 0 && !cause) {
            (void)rbl_fail(&cause, "its check failed");
        }
    }
    rbl_arguments_clear(&arguments);
    if (cause) {
        g_autofree char *source = g_strndup(record->place, strcspn(record->place, ":"));
        const bool has_place = strstr(cause->message, source) != NULL;
        g_set_error(error, cause->domain, cause->code, "%s%s%s", has_place ? "" : record->place,
                    has_place ? "" : ": ", cause->message);
    }
    return !cause;
}

bool rbl_outputs_check(const rbl_output_list *list, rbl_output_places places, GError **error) {
    bool ok = true;
    for (guint i = 0; ok && list->outputs && i < list->outputs->len; i++) {
        ok = run_item(list->outputs->pdata[i], list->layout, places, true, error);
    }
    return ok;
}

bool rbl_outputs_make(const rbl_output_list *list, rbl_output_places places, GError **error) {
    guint failures = 0;
    for (guint i = 0; list->outputs && i < list->outputs->len; i++) {
        g_autoptr(GError) cause = NULL;
        if (!run_item(list->outputs->pdata[i], list->layout, places, false, &cause)) {
            g_autofree char *message = rbl_printable(cause->message);
            fflush(stdout);
            fprintf(stderr, "%s\n", message);
            failures++;
        }
    }
    return failures == 0 ||
           rbl_fail(error, "%u of the %u outputs could not be made", failures, list->outputs->len);
}
