#include "harness/results/charts/chart_rows.h"
#include "paper/paper.h"

#include <math.h>

enum { PROJECTED_FACTOR = 8 }; // the projection is for this many times the machine's cores

typedef struct {
    const rbl_group *group;
    const rbl_row *single, *parallel;
} scaling;

static double work_of(const scaling *each) {
    return each->single->estimates[each->group->ranked_by].value;
}

// Keeps, for each algorithm, the case in which it has the most work, and there the most threads.
static void keep_largest(GArray *best, scaling candidate) {
    for (guint i = 0; i < best->len; i++) {
        scaling *known = &g_array_index(best, scaling, i);
        if (strcmp(known->group->family, candidate.group->family) == 0 &&
            strcmp(known->single->algorithm, candidate.single->algorithm) == 0) {
            if (work_of(&candidate) >= work_of(known)) {
                *known = candidate;
            }
            return;
        }
    }
    g_array_append_val(best, candidate);
}

static void add_estimate(rbl_sheet *sheet, rbl_estimate estimate) {
    rbl_sheet_take_value(sheet, rbl_estimate_show(estimate),
                         (rbl_cell_value){.is_number = true,
                                          .number = estimate.value,
                                          .has_interval = !isnan(estimate.low),
                                          .low = estimate.low,
                                          .high = estimate.high});
}

static void add_row(rbl_sheet *sheet, const scaling *each, double projected) {
    const rbl_estimate gain =
        rbl_row_ratio(each->single, each->parallel, each->group->ranked_by).estimate;
    const double threads = each->parallel->threads;
    const rbl_estimate serial = {.value = rbl_serial_fraction(gain.value, threads),
                                 .low = rbl_serial_fraction(gain.high, threads),
                                 .high = rbl_serial_fraction(gain.low, threads)};
    rbl_sheet_take(sheet, rbl_title_in_words(each->group->title));
    rbl_sheet_take(sheet, rbl_algorithm_in_words(each->single->label));
    rbl_sheet_add_count(sheet, threads);
    add_estimate(sheet, gain);
    add_estimate(sheet, serial);
    rbl_sheet_take(sheet,
                   isnan(serial.low)
                       ? g_strdup("")
                       : g_strdup_printf("%.1f to %.1f", rbl_amdahl_speedup(serial.high, projected),
                                         rbl_amdahl_speedup(serial.low, projected)));
}

void rbl_paper_scaling(FILE *out, const rbl_results *results) {
    g_autoptr(GArray) best = RBL_NEW_LIST(scaling);
    const double cores = rbl_record_number(results->run, "cores");
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        for (guint k = 0; k < group->rows->len; k++) {
            const scaling each = {.group = group,
                                  .single = rbl_fewest_threads(group, k),
                                  .parallel = rbl_group_row(group, k)};
            if (each.parallel->repeats > 0 && each.single->threads == 1 &&
                each.parallel->threads > 1 && each.parallel->threads <= cores &&
                rbl_record_number(each.single->record, "threaded") != 0) {
                keep_largest(best, each);
            }
        }
    }
    if (best->len == 0) {
        fputs("These results time no algorithm on both one core and several.\n", out);
        return;
    }
    g_autofree char *projection =
        g_strdup_printf("projection: %.0f cores", PROJECTED_FACTOR * cores);
    g_autoptr(rbl_sheet) sheet =
        rbl_sheet_new("Each parallel algorithm on the case in which it has the most work", "");
    sheet->method = g_strdup("The last column is a projection, not a measurement.");
    rbl_sheet_add_columns(sheet, "scenario,algorithm", RBL_NAME_COLUMN);
    rbl_sheet_add_columns(sheet, "threads,speed-up,serial fraction", RBL_NUMBER_COLUMN);
    rbl_sheet_add_column(sheet, projection, RBL_NUMBER_COLUMN);
    for (guint i = 0; i < best->len; i++) {
        add_row(sheet, &g_array_index(best, scaling, i), PROJECTED_FACTOR * cores);
    }
    fputs("Table~\\ref{scaling} has the results.\n", out);
    rbl_paper_table(out, sheet, "scaling");
}
