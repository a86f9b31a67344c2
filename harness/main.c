#include "algorithms/core/base.h"
#include "harness/cli/command.h"
#include "harness/run/machine.h"
#include "harness/run/provenance.h"
#include "harness/run/worker.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>

static const rbl_command *const COMMANDS[] = {
    &rbl_list_command,    &rbl_run_command,       &rbl_table_command,   &rbl_plot_command,
    &rbl_render_command,  &rbl_export_command,    &rbl_figures_command, &rbl_report_command,
    &rbl_compare_command, &rbl_reproduce_command, &rbl_merge_command,   &rbl_slurm_command,
    &rbl_new_command,
};

static void print_help(FILE *out) {
    fputs("usage: rubble COMMAND [arguments]\n\nA benchmark of the algorithms behind destruction "
          "in games.\n\n",
          out);
    for (size_t i = 0; i < RBL_COUNT(COMMANDS); i++) {
        g_autofree char *form = g_strconcat(COMMANDS[i]->name, " ", COMMANDS[i]->operands, NULL);
        fprintf(out, "  %-18s %s\n", form, COMMANDS[i]->summary);
    }
    fputs("\n  -h, --help         show this help; after a command, show that command's\n"
          "  -V, --version      show the version and how it was built\n\n"
          "Start with 'rubble run quick'. The exit status is 0 for success, 1 if a trial failed or "
          "a\n"
          "file could not be written, and 2 for bad usage or input.\n",
          out);
}

static const rbl_command *find_command(const char *name, GError **error) {
    const char *names[RBL_COUNT(COMMANDS) + 3] = {[RBL_COUNT(COMMANDS)] = "--help", "--version"};
    for (size_t i = 0; i < RBL_COUNT(COMMANDS); i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0) {
            return COMMANDS[i];
        }
        names[i] = COMMANDS[i]->name;
    }
    g_autofree char *hint = rbl_suggest(name, names);
    return rbl_refuse_null(error, "unknown command '%.60s'; %s", name, hint);
}

static int dispatch(char **line, GError **error) {
    const char *first = line[1];
    if (strcmp(first, "--version") == 0 || strcmp(first, "-V") == 0) {
        printf("rubble " RBL_VERSION " (commit %s%s; %s)\n", RBL_BUILD_REVISION.commit,
               RBL_BUILD_REVISION.dirty ? ", changed" : "", RBL_BUILD_COMPILER);
        return 0;
    }
    const bool wants_help =
        strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    if (wants_help && !line[2]) {
        print_help(stdout);
        return 0;
    }
    const rbl_command *command = find_command(wants_help ? line[2] : first, error);
    rbl_arguments arguments = {.wants_help = wants_help};
    int status = 0;
    if (command && (wants_help || rbl_arguments_parse(&arguments, command, line, error))) {
        if (arguments.wants_help) {
            rbl_command_help(command, stdout);
        } else {
            status = command->execute(&arguments, error);
        }
    }
    rbl_arguments_clear(&arguments);
    return status;
}

// `merge` keeps a file open for each shard, and the usual soft limit is 1,024.
static void allow_many_open_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], RBL_WORKER_ARGUMENT) == 0) {
        return rbl_worker_main();
    }
    if (argc < 2) {
        print_help(stderr);
        return RBL_EXIT_USAGE;
    }
    rbl_unbind_process();
    allow_many_open_files();
    signal(SIGXFSZ, SIG_IGN); // a file-size limit is then an error like a full disk

    g_autoptr(GError) error = NULL;
    const int status = dispatch(argv, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error) {
        g_set_error(&error, G_FILE_ERROR, G_FILE_ERROR_IO, "standard output cannot be written: %s",
                    g_strerror(errno));
    }
    if (!error) {
        return status;
    }
    g_autofree char *message = rbl_printable(error->message);
    fprintf(stderr, "%s\n", message);
    return error->domain == RBL_BAD_INPUT ? RBL_EXIT_USAGE : MAX(status, RBL_EXIT_FAILED);
}
