// Gives printed sheets their captions and labels, and tells the user which did not fit.

#include "harness/results/figures.h"
#include "harness/results/tables/table.h"
#include "plots/latex.h"
#include "plots/layout.h"

static char *label_part(const char *text) { return g_strdelimit(rbl_figures_slug(text), "_", '-'); }

// Several tables share what the user gave, so each adds its own name to that.
static char *label_for(const rbl_sheet *sheet, const rbl_latex_options *options, bool is_alone,
                       GHashTable *taken) {
    g_autofree char *own = label_part(sheet->name ? sheet->name : sheet->title);
    g_autofree char *name = options->name ? label_part(options->name) : NULL;
    g_autofree char *given = options->label ? g_strdup(options->label)
                                            : g_strconcat("tab", name ? ":" : NULL, name, NULL);
    const bool adds_own = !is_alone || (!options->label && !name);
    g_autofree char *wanted = g_strconcat(given, adds_own ? ":" : NULL, own, NULL);
    char *label = g_strdup(wanted);
    for (int number = 2; g_hash_table_contains(taken, label); number++) {
        g_free(label);
        label = g_strdup_printf("%s-%d", wanted, number);
    }
    g_hash_table_add(taken, g_strdup(label));
    return label;
}

// Such as "the table is", or "3 of the 8 tables are".
static char *tables_are(guint count, guint all) {
    return all == 1
               ? g_strdup("the table is")
               : g_strdup_printf("%u of the %u tables %s", count, all, count == 1 ? "is" : "are");
}

static void warn_of_misfits(const rbl_latex_document *document, guint sheets) {
    const double millimetres = document->width / RBL_POINTS_PER_MM;
    if (document->spanning > 0) {
        g_autofree char *which = tables_are(document->spanning, sheets);
        rbl_warn("%s too wide for a column of %.0f mm, and set across both as table*", which,
                 millimetres);
    }
    if (document->split > 0) {
        g_autofree char *which = tables_are(document->split, sheets);
        rbl_warn("%s too wide or too long for a page, and continued in further floats", which);
    }
    if (document->too_wide > 0) {
        g_autofree char *which = tables_are(document->too_wide, sheets);
        rbl_warn("%s still too wide, since the columns that name a row fill the width", which);
    }
}

void rbl_table_write_latex(const GPtrArray *sheets, const rbl_latex_options *options,
                           const char *source, FILE *out) {
    rbl_latex_document document = {.out = out,
                                   .width =
                                       options->width > 0 ? options->width : RBL_LATEX_COLUMN_WIDTH,
                                   .source = source};
    g_autoptr(GHashTable) labels = rbl_string_table_new(NULL);
    for (guint i = 0; i < sheets->len; i++) {
        g_autofree char *label = label_for(sheets->pdata[i], options, sheets->len == 1, labels);
        rbl_latex_write_sheet(&document, sheets->pdata[i], options->caption, label);
    }
    rbl_latex_finish(&document);
    warn_of_misfits(&document, sheets->len);
    if (document.missing_glyph != 0) {
        rbl_warn("pdfLaTeX will print some characters as codes, such as [U+%04X]; use XeLaTeX or "
                 "LuaLaTeX with a font that has them",
                 document.missing_glyph);
    }
}

char *rbl_table_source(const rbl_results *first, const rbl_results *second) {
    g_autofree char *machine = rbl_results_machine(first);
    g_autofree char *other = second ? rbl_results_machine(second) : g_strdup(machine);
    return strcmp(machine, other) == 0
               ? g_strdup_printf("Machine: %s.", machine)
               : g_strdup_printf("Machine of A: %s. Machine of B: %s.", machine, other);
}
