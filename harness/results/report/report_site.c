#include "harness/results/report/report_site.h"

#include "harness/text.h"
#include "plots/output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define MEDIA_FOLDER "rubble-media"
#define STAMP_START "<!-- Written by Rubble, which replaces it only if it is unchanged: "

enum { CHECKSUM_DIGITS = 16 };

struct rbl_site {
    char *page, *media; // paths
    GHashTable *names;  // of the files that this site uses
    GPtrArray *created; // the paths of those that were not there before
};

// It covers the stem too, so that a copy under another name is the user's.
static char *checksum_of(const char *stem, const void *content, size_t size) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)stem, -1);
    g_checksum_update(checksum, content, (gssize)size);
    return g_strndup(g_checksum_get_string(checksum), CHECKSUM_DIGITS);
}

static char *stamp_for(const char *page, size_t size) {
    g_autofree char *checksum = checksum_of(RBL_SITE_PAGE, page, size);
    return g_strconcat(STAMP_START, checksum, " -->\n", NULL);
}

static bool is_plain_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static bool may_replace_page(const char *path, GError **error) {
    GStatBuf status;
    if (g_lstat(path, &status) != 0) {
        return true;
    }
    g_autofree char *text = NULL;
    const char *found = is_plain_file(path) && g_file_get_contents(path, &text, NULL, NULL)
                            ? g_strrstr(text, STAMP_START)
                            : NULL;
    g_autofree char *stamp = found ? stamp_for(text, (size_t)(found - text)) : NULL;
    return (found && strcmp(found, stamp) == 0) ||
           rbl_refuse(error, "%s: %s, so it is left alone; move it, or give another folder", path,
                      found ? "it has been edited since Rubble wrote it"
                            : "Rubble did not write it");
}

static bool make_folder(const char *path, GError **error) {
    return (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0) ||
           rbl_refuse(error, "%s: the site cannot go there: %s", path, g_strerror(errno));
}

rbl_site *rbl_site_open(const char *folder, GError **error) {
    g_autofree char *page = g_build_filename(folder, RBL_SITE_PAGE, NULL);
    g_autofree char *media = g_build_filename(folder, MEDIA_FOLDER, NULL);
    if (!make_folder(folder, error) || !may_replace_page(page, error) ||
        !make_folder(media, error)) {
        return NULL;
    }
    rbl_site *site = g_new(rbl_site, 1);
    *site = (rbl_site){.page = g_steal_pointer(&page),
                       .media = g_steal_pointer(&media),
                       .names = rbl_string_table_new(NULL),
                       .created = rbl_names_new()};
    return site;
}

void rbl_site_close(rbl_site *site) {
    for (guint i = 0; i < site->created->len; i++) {
        g_remove(site->created->pdata[i]);
    }
    g_rmdir(site->media); // which succeeds only if it is empty
    g_ptr_array_unref(site->created);
    g_hash_table_unref(site->names);
    g_free(site->media);
    g_free(site->page);
    g_free(site);
}

char *rbl_site_add(rbl_site *site, const char *stem, const char *extension, GBytes *content,
                   GError **error) {
    gsize size = 0;
    const void *data = g_bytes_get_data(content, &size);
    g_autofree char *checksum = checksum_of(stem, data, size);
    g_autofree char *name = g_strconcat(stem, ".", checksum, ".", extension, NULL);
    g_autofree char *path = g_build_filename(site->media, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(site->created, g_strdup(path));
    }
    g_hash_table_add(site->names, g_strdup(name));
    return rbl_output_write(path, data, size, error) ? g_strconcat(MEDIA_FOLDER "/", name, NULL)
                                                     : NULL;
}

static bool was_written_by_rubble(const char *path, const char *name) {
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    g_autofree char *content = NULL;
    gsize size = 0;
    if (g_strv_length(parts) != 3 || strlen(parts[1]) != CHECKSUM_DIGITS || !is_plain_file(path) ||
        !g_file_get_contents(path, &content, &size, NULL)) {
        return false;
    }
    g_autofree char *checksum = checksum_of(parts[0], content, size);
    return strcmp(checksum, parts[1]) == 0;
}

bool rbl_site_finish(rbl_site *site, GString *page, GError **error) {
    g_autofree char *stamp = stamp_for(page->str, page->len);
    g_string_append(page, stamp);
    if (!may_replace_page(site->page, error) ||
        !rbl_output_write(site->page, page->str, page->len, error)) {
        return false;
    }
    g_ptr_array_set_size(site->created, 0);
    g_autoptr(GDir) folder = g_dir_open(site->media, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(site->media, name, NULL);
        if (!g_hash_table_contains(site->names, name) && was_written_by_rubble(path, name)) {
            g_remove(path);
        }
    }
    return true;
}
