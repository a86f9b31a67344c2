#include "harness/cli/command.h"

#include <getopt.h>
#include <string.h>

// getopt's value for flag i is FIRST_FLAG + i, clear of every letter.
enum { FIRST_FLAG = 256, OPERAND = 1 };

static bool refuse_option(const rbl_command *command, const char *typed, bool lacks_value,
                          GError **error) {
    if (lacks_value) {
        return rbl_refuse(error, "%s needs a value; see 'rubble %s --help'", typed, command->name);
    }
    g_autoptr(GPtrArray) names = rbl_names_new();
    for (const rbl_flag *flag = command->flags; flag->name; flag++) {
        g_ptr_array_add(names, g_strconcat("--", flag->name, NULL));
    }
    g_ptr_array_add(names, g_strdup("--help"));
    g_autofree char *name = g_strndup(typed, strcspn(typed, "="));
    g_autofree char *hint = rbl_suggest_from(name, names);
    return rbl_refuse(error, "'rubble %s' has no option '%.60s'; %s", command->name, typed, hint);
}

static void note_use(rbl_arguments *arguments, const rbl_command *command, int found) {
    for (size_t i = 0; command->flags[i].name; i++) {
        if (found == FIRST_FLAG + (int)i || found == command->flags[i].letter) {
            g_autofree char *place = g_strconcat("--", command->flags[i].name, NULL);
            rbl_words_add(arguments->values[i], optarg ? optarg : "", place);
        }
    }
    if (found == OPERAND) {
        rbl_words_add(arguments->operands, optarg, NULL);
    }
    if (found == 'h') {
        arguments->wants_help = true;
    }
}

static bool check_operands(const rbl_command *command, guint given, GError **error) {
    g_auto(GStrv) named = g_strsplit(command->operands, " ", -1);
    const bool too_few = given < g_strv_length(named) && named[given][0] != '[';
    const bool too_many = given > g_strv_length(named) && !strstr(command->operands, "...");
    return !(too_few || too_many) ||
           rbl_refuse(error, "too %s arguments; usage: rubble %s %s", too_few ? "few" : "many",
                      command->name, command->operands);
}

rbl_arguments rbl_arguments_new(const rbl_command *command) {
    rbl_arguments arguments = {.command = command, .operands = rbl_words_new()};
    for (size_t i = 0; command->flags[i].name; i++) {
        g_assert(i < RBL_MAX_FLAGS);
        arguments.values[i] = rbl_words_new();
    }
    return arguments;
}

bool rbl_arguments_parse(rbl_arguments *arguments, const rbl_command *command, char **line,
                         GError **error) {
    *arguments = rbl_arguments_new(command);
    arguments->whole_line = line;
    struct option options[RBL_MAX_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    g_autoptr(GString) letters = g_string_new("-:h");
    for (size_t i = 0; command->flags[i].name; i++) {
        const rbl_flag *flag = &command->flags[i];
        options[i + 1] = (struct option){flag->name, flag->value ? required_argument : no_argument,
                                         NULL, FIRST_FLAG + (int)i};
        if (flag->letter) {
            g_string_append_printf(letters, "%c%s", flag->letter, flag->value ? ":" : "");
        }
    }
    char **words = line + 1;
    const int count = (int)g_strv_length(words);
    for (int at = 1, found = 0;
         (found = getopt_long(count, words, letters->str, options, NULL)) != -1; at = optind) {
        if (found == '?' || found == ':') {
            return refuse_option(command, words[at], found == ':', error);
        }
        note_use(arguments, command, found);
    }
    for (int i = optind; i < count; i++) { // after "--"
        rbl_words_add(arguments->operands, words[i], NULL);
    }
    return arguments->wants_help || check_operands(command, arguments->operands->len, error);
}

void rbl_arguments_clear(rbl_arguments *arguments) {
    g_clear_pointer(&arguments->operands, g_array_unref);
    for (size_t i = 0; i < RBL_MAX_FLAGS; i++) {
        g_clear_pointer(&arguments->values[i], g_array_unref);
    }
}

size_t rbl_flag_named(const rbl_arguments *arguments, const char *name) {
    const rbl_flag *flags = arguments->command->flags;
    size_t index = 0;
    while (flags[index].name && strcmp(flags[index].name, name) != 0) {
        index++;
    }
    g_assert(flags[index].name);
    return index;
}

GArray *rbl_arguments_list(const rbl_arguments *arguments, size_t flag) {
    const GArray *uses = arguments->values[flag];
    GArray *words = rbl_words_new();
    for (guint i = 0; i < uses->len; i++) {
        const rbl_word *use = &g_array_index(uses, rbl_word, i);
        g_autoptr(GArray) parts = rbl_words_split(use->text, use->place);
        for (guint k = 0; k < parts->len; k++) {
            rbl_words_add(words, g_array_index(parts, rbl_word, k).text, use->place);
        }
    }
    return words;
}

const rbl_word *rbl_arguments_last(const rbl_arguments *arguments, size_t flag) {
    const GArray *uses = arguments->values[flag];
    return uses->len > 0 ? &g_array_index(uses, rbl_word, uses->len - 1) : NULL;
}

const char *rbl_arguments_text(const rbl_arguments *arguments, size_t flag) {
    const rbl_word *word = rbl_arguments_last(arguments, flag);
    return word ? word->text : NULL;
}

bool rbl_arguments_choice(const rbl_arguments *arguments, size_t flag, const char *const *choices,
                          size_t *choice, GError **error) {
    const rbl_word *word = rbl_arguments_last(arguments, flag);
    if (!word) {
        return true;
    }
    const rbl_key key = {.name = "value", .choices = choices};
    double index = 0;
    const bool known = rbl_key_parse_number(&key, word->text, word->place, &index, error);
    *choice = (size_t)index;
    return known;
}

bool rbl_arguments_number(const rbl_arguments *arguments, size_t flag, rbl_key_type type,
                          double least, double most, double *number, GError **error) {
    const rbl_word *word = rbl_arguments_last(arguments, flag);
    const rbl_key key = {.name = "the value", .type = type, .min = least, .max = most};
    return !word || rbl_key_parse_number(&key, word->text, word->place, number, error);
}

void rbl_command_help(const rbl_command *command, FILE *out) {
    fprintf(out, "usage: rubble %s %s%s\n\n%c%s.\n\n", command->name, command->operands,
            command->flags[0].name ? " [options]" : "", g_ascii_toupper(*command->summary),
            command->summary + 1);
    for (const rbl_flag *flag = command->flags; flag->name; flag++) {
        g_autofree char *form = g_strdup_printf(
            "%c%c%c --%s %s", flag->letter ? '-' : ' ', flag->letter ? flag->letter : ' ',
            flag->letter ? ',' : ' ', flag->name, flag->value ? flag->value : "");
        fprintf(out, "  %-29s %s\n", form, flag->help);
    }
    fprintf(out, "  %-29s %s\n\n%s", "-h, --help", "show this help", command->details);
}
