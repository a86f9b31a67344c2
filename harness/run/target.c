#include "harness/run/sweep.h"

#include "scenarios/builtin.h"

#include <string.h>
#include <unistd.h>

static void free_yaml(gpointer yaml) { rbl_yaml_free(yaml); }

static char *name_of(const rbl_builtin *builtin) {
    return strcmp(builtin->folder, "suites") == 0
               ? g_strdup(builtin->name)
               : g_strconcat(builtin->folder, "/", builtin->name, NULL);
}

static bool refuse_target(const rbl_word *target, const char *path, GError **error) {
    g_autofree char *place =
        g_strconcat(target->place ? target->place : "", target->place ? ": " : "", NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return rbl_refuse(
            error, "%s%s is not a YAML file; to run on it, use 'rubble run FAMILY --input FILE'",
            place, path);
    }
    g_autoptr(GPtrArray) names = rbl_names_new();
    for (const rbl_family *const *family = rbl_families(); *family; family++) {
        g_ptr_array_add(names, g_strdup((*family)->schema->family));
    }
    g_autoptr(GPtrArray) same_name_matches = rbl_names_new();
    for (const rbl_builtin *builtin = RBL_BUILTINS; builtin->folder; builtin++) {
        g_ptr_array_add(names, name_of(builtin));
        if (rbl_same_name(builtin->name, target->text)) {
            g_ptr_array_add(same_name_matches, name_of(builtin));
        }
    }
    g_autofree char *all = rbl_names_join(same_name_matches, ", ");
    g_autofree char *hint = same_name_matches->len > 1 ? g_strconcat("use one of: ", all, NULL)
                                                       : rbl_suggest_from(target->text, names);
    return rbl_refuse(error, "%sno suite, family or scenario is called '%.100s'; %s", place,
                      target->text, hint);
}

// Any extension will do for a file that exists, unless that plainly holds data.
static bool is_yaml_path(const char *path) {
    if (rbl_matches("\\.ya?ml$", path)) {
        return true;
    }
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_DIR) &&
           !rbl_matches("\\.(vox|h5|csv|obj|stl|ply|fbx|glb|gltf)$", path);
}

GPtrArray *rbl_target_load(const rbl_word *target, const char *folder, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_yaml);
    const rbl_family *family = rbl_family_find(target->text);
    for (const rbl_builtin *builtin = RBL_BUILTINS; builtin->folder; builtin++) {
        g_autofree char *name = name_of(builtin);
        if (family ? strcmp(builtin->folder, family->schema->family) == 0
                   : rbl_same_name(name, target->text)) {
            rbl_yaml *yaml = rbl_builtin_parse(builtin, error);
            if (!yaml) {
                return NULL;
            }
            g_ptr_array_add(files, yaml);
        }
    }
    if (files->len > 0) {
        return g_steal_pointer(&files);
    }

    const bool as_is = !folder || strcmp(folder, ".") == 0 || g_path_is_absolute(target->text);
    g_autofree char *path =
        as_is ? g_strdup(target->text) : g_build_filename(folder, target->text, NULL);
    if (!is_yaml_path(path)) {
        refuse_target(target, path, error);
        return NULL;
    }
    if (target->place && access(path, F_OK) != 0) {
        return rbl_refuse_null(error, "%s: %s: no such file", target->place, path);
    }
    rbl_yaml *yaml = rbl_yaml_load(path, error);
    if (!yaml) {
        return NULL;
    }
    g_ptr_array_add(files, yaml);
    return g_steal_pointer(&files);
}

rbl_yaml *rbl_target_for_input(const rbl_family *family, const char *path, GError **error) {
    g_autofree char *name = rbl_name_from_path(path);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "family: %s\nname: ", family->schema->family);
    rbl_yaml_append_quoted(text, name);
    return rbl_yaml_parse_text(path, text->str, error);
}
