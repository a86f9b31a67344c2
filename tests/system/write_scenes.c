// usage: write-scenes DIR FOLDER. Writes the 3D viewer's scenes of some results as .glb files, and
// its script as viewer.js. It prints a line for each scene: its file, its case and its heading.
#include "harness/results/report/viewer_scenes.h"
#include "plots/output.h"

#include <stdio.h>

static bool write_case(const rbl_results *results, guint index, const char *folder,
                       GError **error) {
    const rbl_group *group = rbl_results_group(results, index);
    g_autoptr(GArray) scenes = rbl_viewer_scenes(results, group, error);
    bool ok = scenes != NULL;
    for (guint i = 0; ok && i < scenes->len; i++) {
        const rbl_viewer_scene *scene = &g_array_index(scenes, rbl_viewer_scene, i);
        g_autofree char *path = g_strdup_printf("%s/%s-%u-%u.glb", folder, group->family, index, i);
        ok = rbl_output_write(path, g_bytes_get_data(scene->glb, NULL),
                              g_bytes_get_size(scene->glb), error);
        printf("%s\t%s\t%s\n", path, group->title, scene->heading);
    }
    return ok;
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: write-scenes DIR FOLDER\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(rbl_store) store = rbl_store_read(arguments[1], &error);
    g_autoptr(rbl_results) results = store ? rbl_results_load(store, NULL, &error) : NULL;
    g_autofree char *script = rbl_viewer_script();
    g_autofree char *path = g_build_filename(arguments[2], "viewer.js", NULL);
    bool ok = results && script && rbl_output_write(path, script, strlen(script), &error);
    for (guint i = 0; ok && i < results->groups->len; i++) {
        ok = write_case(results, i, arguments[2], &error);
    }
    if (error) {
        fprintf(stderr, "%s\n", error->message);
    }
    return ok ? 0 : 1;
}
