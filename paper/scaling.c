#include "harness/results/chart_rows.h"
#include "paper/latex.h"
#include "paper/sections.h"

#include <math.h>

enum { PROJECTED_FACTOR = 8 }; // times the threads that were measured

typedef struct {
    const rbl_group *group;
    const rbl_row *alone, *together;
} scaling;

static double work_of(const scaling *each) {
    return each->alone->estimates[each->group->ranked_by].value;
}

// Each algorithm is taken where it has the most work, and there at the most threads.
static void consider(GArray *best, scaling candidate) {
    for (guint i = 0; i < best->len; i++) {
        scaling *known = &g_array_index(best, scaling, i);
        if (strcmp(known->group->family, candidate.group->family) == 0 &&
            strcmp(known->alone->algorithm, candidate.alone->algorithm) == 0) {
            *known = work_of(&candidate) >= work_of(known) ? candidate : *known;
            return;
        }
    }
    g_array_append_val(best, candidate);
}

static void add_row(rbl_sheet *sheet, const scaling *each, double projected) {
    const rbl_estimate gain =
        rbl_row_ratio(each->alone, each->together, each->group->ranked_by).estimate;
    const double threads = each->together->threads;
    const rbl_estimate serial = {rbl_serial_fraction(gain.value, threads),
                                 rbl_serial_fraction(gain.high, threads),
                                 rbl_serial_fraction(gain.low, threads)};
    g_autofree char *fraction =
        isnan(serial.low)
            ? g_strdup_printf("%.2f", serial.value)
            : g_strdup_printf("%.2f (%.2f to %.2f)", serial.value, serial.low, serial.high);
    rbl_sheet_take(sheet, rbl_figures_title(each->group->title));
    rbl_sheet_take(sheet, g_strdup(each->alone->label));
    rbl_sheet_add_count(sheet, threads);
    rbl_sheet_take(sheet, rbl_latex_estimate(gain));
    rbl_sheet_take(sheet, g_steal_pointer(&fraction));
    rbl_sheet_take(sheet,
                   isnan(serial.low)
                       ? g_strdup("")
                       : g_strdup_printf("%.1f to %.1f", rbl_amdahl_speedup(serial.high, projected),
                                         rbl_amdahl_speedup(serial.low, projected)));
}

void rbl_paper_scaling(FILE *out, const rbl_results *results) {
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(scaling));
    const double cores = rbl_record_number(results->run, "cores");
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        for (guint k = 0; k < group->rows->len; k++) {
            const scaling each = {group, rbl_fewest_threads(group, k), rbl_group_row(group, k)};
            if (each.together->repeats > 0 && each.alone->threads == 1 &&
                each.together->threads > 1 && each.together->threads <= cores &&
                rbl_record_number(each.alone->record, "threaded") != 0) {
                consider(best, each);
            }
        }
    }
    if (best->len == 0) {
        fputs("These results time no algorithm on both one core and several.\n", out);
        return;
    }
    g_autofree char *projection =
        g_strdup_printf("projection: %.0f cores", PROJECTED_FACTOR * cores);
    const char *const headings[] = {"scenario", "algorithm",       "threads",
                                    "speed-up", "serial fraction", projection};
    g_autoptr(rbl_sheet) sheet =
        rbl_sheet_new("", "Each parallel algorithm on the case in which it has the most work. The "
                          "last column is a projection, not a measurement.");
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        rbl_sheet_add_column(sheet, headings[i], (rbl_column){.flush_left = i < 2});
    }
    for (guint i = 0; i < best->len; i++) {
        add_row(sheet, &g_array_index(best, scaling, i), PROJECTED_FACTOR * cores);
    }
    fputs("Table~\\ref{scaling} has the results.\n", out);
    rbl_latex_table(out, sheet, "scaling");
}
