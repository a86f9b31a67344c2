#include "harness/cli/table_job.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static const char *const EXTENSIONS[] = {
    [RBL_TABLE_TEXT] = ".txt",    [RBL_TABLE_CSV] = ".csv",   [RBL_TABLE_JSON] = ".json",
    [RBL_TABLE_MARKDOWN] = ".md", [RBL_TABLE_LATEX] = ".tex", NULL};

static const rbl_word *given(const rbl_arguments *arguments, const char *flag) {
    return rbl_arguments_last(arguments, rbl_flag_named(arguments, flag));
}

// Any other name is taken too, if --format is given.
static bool read_file_name(rbl_table_job *job, bool has_format, GError **error) {
    const rbl_word *file = job->file;
    if (rbl_matches("\\.(h5|hdf5)$", file->text)) {
        return rbl_refuse(error, "%s: %s is a name for results, so the table cannot go there",
                          file->place, file->text);
    }
    if (!*file->text || g_str_has_suffix(file->text, "/")) {
        return rbl_refuse(error, "%s: '%s' is not the name of a file", file->place, file->text);
    }
    job->stem = g_path_get_basename(file->text);
    char *dot = strrchr(job->stem, '.');
    rbl_table_format named = 0;
    while (EXTENSIONS[named] && !(dot && g_ascii_strcasecmp(dot, EXTENSIONS[named]) == 0)) {
        named++;
    }
    if (!EXTENSIONS[named]) {
        return has_format ||
               rbl_refuse(error,
                          "%s: the format of %s is not known; end its name with .txt, "
                          ".csv, .json, .md or .tex, or give --format",
                          file->place, file->text);
    }
    if (has_format && named != job->format) {
        return rbl_refuse(error, "%s: %s is not the name of a %s file; end it with %s", file->place,
                          file->text, RBL_TABLE_FORMATS[job->format], EXTENSIONS[job->format]);
    }
    *dot = '\0';
    job->format = named;
    return true;
}

// A command that makes a LaTeX table may be tried in another format, so these are no errors.
static void warn_of_idle_options(const rbl_table_job *job, const rbl_arguments *arguments) {
    const rbl_word *const idle[] = {
        rbl_table_is_data(job->format) ? given(arguments, "caption") : NULL,
        job->format != RBL_TABLE_LATEX ? given(arguments, "label") : NULL,
        job->format != RBL_TABLE_LATEX ? given(arguments, "width") : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++) {
        if (idle[i]) {
            rbl_warn("%s: it has no effect on %s", idle[i]->place, RBL_TABLE_FORMATS[job->format]);
        }
    }
}

bool rbl_table_job_read(rbl_table_job *job, const rbl_arguments *arguments, GError **error) {
    size_t format = job->format;
    if (!rbl_arguments_choice(arguments, rbl_flag_named(arguments, "format"), RBL_TABLE_FORMATS,
                              &format, error) ||
        !rbl_length_read(arguments, "width", &job->latex.width, error)) {
        return false;
    }
    job->format = (rbl_table_format)format;
    job->file = given(arguments, "output");
    if (job->file && !read_file_name(job, given(arguments, "format") != NULL, error)) {
        return false;
    }
    const rbl_word *label = given(arguments, "label");
    if (label && !rbl_matches("^[-a-z0-9:._/+]+\\z", label->text)) {
        return rbl_refuse(error,
                          "%s: '%.60s' cannot be a label; use letters, digits and any of :-_./+",
                          label->place, label->text);
    }
    job->latex.label = label ? label->text : NULL;
    job->latex.caption = rbl_arguments_text(arguments, rbl_flag_named(arguments, "caption"));
    job->latex.name = job->stem;
    warn_of_idle_options(job, arguments);
    return true;
}

// A results file may have any name, so this reads its signature.
static bool holds_results(const char *path) {
    static const char SIGNATURE[] = "\x89HDF\r\n\x1a\n";
    char start[sizeof SIGNATURE] = {0};
    FILE *file = fopen(path, "rbe");
    const bool is_read = file && fread(start, strlen(SIGNATURE), 1, file) == 1;
    if (file) {
        fclose(file);
    }
    return is_read && strcmp(start, SIGNATURE) == 0;
}

static bool fail_to_write(const rbl_table_job *job, GError **error) {
    return rbl_fail(error, "%s: cannot be written: %s", job->file->text, g_strerror(errno));
}

// The table is written beside its file, and renamed when it is whole. A link is followed.
static bool open_file(rbl_table_job *job, GError **error) {
    const rbl_word *file = job->file;
    if (g_file_test(file->text, G_FILE_TEST_EXISTS) &&
        !g_file_test(file->text, G_FILE_TEST_IS_REGULAR)) {
        return rbl_refuse(error, "%s: %s is there already, and is not an ordinary file",
                          file->place, file->text);
    }
    if (holds_results(file->text)) {
        return rbl_refuse(error, "%s: %s holds results, so the table cannot go there", file->place,
                          file->text);
    }
    char *resolved = realpath(file->text, NULL);
    job->target = g_strdup(resolved ? resolved : file->text);
    free(resolved);
    g_autofree char *folder = g_path_get_dirname(job->target);
    g_autofree char *temporary = g_build_filename(folder, ".rubble-table-XXXXXX", NULL);
    const int descriptor = g_mkdir_with_parents(folder, 0777) == 0
                               ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666)
                               : -1;
    if (descriptor < 0) {
        return fail_to_write(job, error);
    }
    job->temporary = g_steal_pointer(&temporary);
    job->out = fdopen(descriptor, "w");
    rbl_require_memory(job->out != NULL);
    return true;
}

bool rbl_table_job_open(rbl_table_job *job, GError **error) {
    if (!job->file) {
        job->out = stdout;
    } else if (!open_file(job, error)) {
        return false;
    }
    if (job->latex.caption &&
        (job->format == RBL_TABLE_TEXT || job->format == RBL_TABLE_MARKDOWN)) {
        g_autofree char *caption = g_utf8_make_valid(job->latex.caption, -1);
        rbl_markup_write_note(caption, rbl_markup_of(job->format), job->out);
    }
    return true;
}

bool rbl_table_job_finish(rbl_table_job *job, GError **error) {
    if (!job->file) {
        return true;
    }
    if (fflush(job->out) != 0 || ferror(job->out) || fsync(fileno(job->out)) != 0 ||
        g_rename(job->temporary, job->target) != 0) {
        return fail_to_write(job, error);
    }
    g_clear_pointer(&job->temporary, g_free);
    puts(job->file->text);
    return true;
}

void rbl_table_job_clear(rbl_table_job *job) {
    if (job->file && job->out) {
        fclose(job->out);
    }
    if (job->temporary) {
        g_remove(job->temporary);
    }
    g_free(job->stem);
    g_free(job->target);
    g_free(job->temporary);
}
