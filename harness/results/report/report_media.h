// The figures of a report, each as markup with the files that it needs.
#pragma once

#include "harness/results/charts/charts.h"
#include "harness/results/report/report_outline.h"
#include "harness/results/report/report_site.h"

typedef struct {
    size_t offset;    // in the markup, where its URL goes, or for a bundle its id
    char *name;       // for a site's file, as a slug
    const char *type; // such as "image/webp"; NULL for a bundle, whose content is deflated
    GBytes *content;
} rbl_attachment;

typedef struct {
    GString *html;
    GArray *attachments; // of rbl_attachment, in the order of their offsets
} rbl_media;

rbl_media rbl_media_new(void);
void rbl_media_clear(rbl_media *media);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_media, rbl_media_clear)

// Attaches a file at the present end of the markup. It is compressed if `type` is NULL.
void rbl_media_attach(rbl_media *media, const char *title, const char *kind, const char *type,
                      GBytes *content);

// The widths of figures, in points. A phone shows the narrow one at about its own size.
enum { RBL_NARROW_FIGURE = 264, RBL_WIDE_CHART = 420, RBL_WIDE_PICTURE = 720 };

// Whether a case has stored what such media are made from. False after an error too.
bool rbl_case_has_media(const rbl_results *results, const rbl_group *group, rbl_media_kind kind,
                        GError **error);

// Adds a case's media of any kind but charts. It may be called from several threads.
bool rbl_media_add_outcomes(rbl_media *media, const rbl_report *report,
                            const rbl_report_case *entry, rbl_media_kind kind, GError **error);

// In report_chart.c -------------------------------------------------------------------------------

// It may be called from several threads.
bool rbl_media_add_chart(rbl_media *media, const rbl_named_chart *named, GError **error);

// In report_jobs.c --------------------------------------------------------------------------------

// Makes the figures, and puts them in the report's galleries. Their files go to the site or, if
// that is NULL, into the markup. Those that would take more than `room` bytes in all are left out.
bool rbl_report_add_figures(rbl_report *report, rbl_figures kinds, rbl_site *site, double room,
                            GError **error);
