// Decides which figures a report gets, makes them on several threads, and fits them into its size.
//
// The jobs are listed by what a reader would miss most. They may finish in any order, but are
// admitted in that one, so the report does not depend on the number of threads.
#include "harness/results/report/report_media.h"
#include "harness/results/report/viewer_scenes.h"
#include "plots/page.h"

#include <omp.h>
#include <stdatomic.h>

enum {
    MOST_THREADS = 4, // each holds the snapshots of a case
    MOST_MISSES = 3,  // once so many of a kind have not fitted, no more of it are made
    LINK_SIZE = 80,   // bounds the markup round an attachment's data, in bytes
};

typedef struct {
    rbl_media_kind kind;
    rbl_gallery *gallery;
    const rbl_named_chart *chart; // or else
    const rbl_report_case *entry;
    guint copies; // of its markup on the page

    bool done;
    rbl_media media;
    GError *error;
} job;

typedef struct {
    rbl_report *report;
    rbl_site *site;
    GArray *jobs;
    guint admitted; // the jobs before this one
    double room;
    atomic_uint misses[RBL_MEDIA_KINDS];
    atomic_bool failed;
    GError *error;
    guint bundle_count;
    char *viewer_script; // until a scene is admitted
    rbl_media viewer;
} job_queue;

// Planning ----------------------------------------------------------------------------------------

static void clear_job(gpointer data) {
    rbl_media_clear(&((job *)data)->media);
    g_clear_error(&((job *)data)->error);
}

// Returns the scope's cases that are not yet `listed`, and adds them to that set. The families take
// turns, so that a file which cannot hold everything has something of each.
static GPtrArray *cases_in_turn(const rbl_report *report, rbl_figure_scope scope,
                                GHashTable *listed) {
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GPtrArray) cases = rbl_cases_to_draw(report->results, scope);
    g_autofree guint *next = g_new0(guint, report->families->len);
    for (guint before = G_MAXUINT; before != order->len;) {
        before = order->len;
        for (guint i = 0; i < report->families->len; i++) {
            for (; next[i] < cases->len; next[i]++) {
                rbl_group *group = cases->pdata[next[i]];
                if (g_str_equal(group->family, rbl_report_family_at(report, i)->name) &&
                    g_hash_table_add(listed, group)) {
                    g_ptr_array_add(order, rbl_report_case_of(report, group));
                    break;
                }
            }
        }
    }
    return order;
}

// A profile of one case or of one algorithm says nothing, and the overview may be a profile itself.
static bool is_needless_profile(const rbl_report *report, const rbl_named_chart *named,
                                const GArray *overviews) {
    if (!g_str_equal(named->kind, "profile")) {
        return false;
    }
    for (guint i = 0; i < overviews->len; i++) {
        const rbl_named_chart *overview = &g_array_index(overviews, rbl_named_chart, i);
        if (overview->first == named->first && overview->chart->kind == named->chart->kind) {
            return true;
        }
    }
    return named->chart->series->len < 2 ||
           rbl_report_family_of(report, named->first)->summary->cases->len < 2;
}

static void add_chart_job(GArray *jobs, const rbl_named_chart *named, rbl_gallery *gallery,
                          guint copies) {
    const job added = {
        .kind = RBL_MEDIA_CHARTS, .gallery = gallery, .chart = named, .copies = copies};
    g_array_append_val(jobs, added);
}

static void free_list(gpointer list) { g_ptr_array_unref(list); }

static void plan_charts(const job_queue *queue, const GArray *overviews, const GArray *charts,
                        const GPtrArray *cases) {
    const rbl_report *report = queue->report;
    for (guint i = 0; i < overviews->len; i++) {
        const rbl_named_chart *named = &g_array_index(overviews, rbl_named_chart, i);
        add_chart_job(queue->jobs, named, &rbl_report_family_of(report, named->first)->overview, 2);
    }
    g_autoptr(GHashTable) by_case = g_hash_table_new_full(NULL, NULL, NULL, free_list);
    for (guint i = 0; i < cases->len; i++) {
        g_hash_table_insert(by_case, cases->pdata[i], g_ptr_array_new());
    }
    for (guint i = 0; i < charts->len; i++) {
        rbl_named_chart *named = &g_array_index(charts, rbl_named_chart, i);
        if (named->of_one_case) {
            g_ptr_array_add(g_hash_table_lookup(by_case, rbl_report_case_of(report, named->first)),
                            named);
        } else if (!is_needless_profile(report, named, overviews)) {
            add_chart_job(queue->jobs, named, &rbl_report_family_of(report, named->first)->gallery,
                          1);
        }
    }
    for (guint i = 0; i < cases->len; i++) {
        rbl_report_case *entry = cases->pdata[i];
        const GPtrArray *own = g_hash_table_lookup(by_case, entry);
        for (guint k = 0; k < own->len; k++) {
            add_chart_job(queue->jobs, own->pdata[k], &entry->gallery, 1);
        }
    }
}

static bool plan_outcomes(const job_queue *queue, rbl_figures kinds, const GPtrArray *cases,
                          GError **error) {
    for (rbl_media_kind kind = RBL_MEDIA_PICTURES; kind < RBL_MEDIA_KINDS; kind++) {
        const bool wanted =
            kinds & (kind == RBL_MEDIA_FILMS ? RBL_FIGURE_FILMS : RBL_FIGURE_PICTURES);
        for (guint i = 0; wanted && i < cases->len; i++) {
            rbl_report_case *entry = cases->pdata[i];
            const job added = {
                .kind = kind, .gallery = &entry->gallery, .entry = entry, .copies = 1};
            g_autoptr(GError) cause = NULL;
            if (rbl_case_has_media(queue->report->results, entry->group, kind, &cause)) {
                g_array_append_val(queue->jobs, added);
            } else if (cause) {
                g_propagate_error(error, g_steal_pointer(&cause));
                return false;
            }
        }
    }
    return true;
}

// Loads the viewer if any job needs it. Without three.js, those jobs are dropped.
static void plan_viewer(job_queue *queue) {
    g_autofree char *found = NULL;
    bool was_sought = false;
    for (guint i = queue->jobs->len; !found && i-- > 0;) {
        if (g_array_index(queue->jobs, job, i).kind == RBL_MEDIA_SCENES) {
            found = was_sought ? NULL : rbl_viewer_script();
            was_sought = true;
            if (!found) {
                g_array_remove_index(queue->jobs, i);
            }
        }
    }
    if (!found) {
        return;
    }

    // A browser takes a script's hash after it has made its line ends alike.
    g_autoptr(GString) script = g_string_new(found);
    g_string_replace(script, "\r\n", "\n", 0);
    queue->viewer_script = g_utf8_make_valid(script->str, -1);
    g_autoptr(GBytes) bytes = g_bytes_new(queue->viewer_script, strlen(queue->viewer_script));
    g_string_append(queue->viewer.html, "<span id=\"viewer-script\" data-bundle=\"");
    rbl_media_attach(&queue->viewer, "viewer", "script", NULL, bytes);
    g_string_append(queue->viewer.html, "\"></span>\n");
}

// Admitting ---------------------------------------------------------------------------------------

// The bytes that it would add to the one file.
static double size_of(const rbl_media *media, guint copies) {
    double size = (double)(copies * media->html->len);
    for (guint i = 0; i < media->attachments->len; i++) {
        GBytes *content = g_array_index(media->attachments, rbl_attachment, i).content;
        size += LINK_SIZE + (double)g_bytes_get_size(content) * 4 / 3;
    }
    return size;
}

// A site's bundle is a script that hands its data over. A page that was opened from a disk may load
// that, but may fetch no other file.
static char *url_of(const job_queue *queue, const rbl_attachment *file, GError **error) {
    if (queue->site && file->type) {
        return rbl_site_add(queue->site, file->name, strchr(file->type, '/') + 1, file->content,
                            error);
    }
    g_autofree char *url =
        rbl_page_data_url(file->type ? file->type : "application/zlib", file->content);
    if (!queue->site) {
        return g_steal_pointer(&url);
    }
    char *text = g_strconcat("document.currentScript.bundle = \"", url, "\";\n", NULL);
    g_autoptr(GBytes) script = g_bytes_new_take(text, strlen(text));
    return rbl_site_add(queue->site, file->name, "js", script, error);
}

// Appends the markup to `html`, with the URL or the id of each attachment in its place.
static bool link_media(job_queue *queue, const rbl_media *media, GString *html, GError **error) {
    size_t copied = 0;
    for (guint i = 0; i < media->attachments->len; i++) {
        const rbl_attachment *file = &g_array_index(media->attachments, rbl_attachment, i);
        g_autofree char *url = url_of(queue, file, error);
        if (!url) {
            return false;
        }
        g_string_append_len(html, media->html->str + copied, (gssize)(file->offset - copied));
        copied = file->offset;
        if (file->type) {
            g_string_append(html, url);
        } else {
            g_string_append_printf(html, "bundle-%u", ++queue->bundle_count);
            g_string_append_printf(queue->report->bundles,
                                   "<data id=\"bundle-%u\" value=\"%s\"></data>\n",
                                   queue->bundle_count, url);
        }
    }
    g_string_append(html, media->html->str + copied);
    return true;
}

static bool admit(job_queue *queue, job *next, GError **error) {
    if (queue->misses[next->kind] >= MOST_MISSES) {
        next->gallery->left_out[next->kind] = true;
        return true;
    }
    if (next->error) {
        g_propagate_error(error, g_steal_pointer(&next->error));
        return false;
    }
    if (next->media.html->len == 0) {
        return true;
    }
    const bool brings_viewer = next->kind == RBL_MEDIA_SCENES && queue->viewer_script;
    const double size =
        size_of(&next->media, next->copies) + (brings_viewer ? size_of(&queue->viewer, 1) : 0);
    if (size > queue->room) {
        queue->misses[next->kind]++;
        next->gallery->left_out[next->kind] = true;
        return true;
    }
    queue->room -= size;
    if (brings_viewer) {
        g_autoptr(GString) html = g_string_new(NULL);
        queue->report->viewer_script = g_steal_pointer(&queue->viewer_script);
        if (!link_media(queue, &queue->viewer, html, error)) {
            return false;
        }
        g_string_append(queue->report->bundles, html->str);
    }
    if (!next->gallery->html[next->kind]) {
        next->gallery->html[next->kind] = g_string_new(NULL);
    }
    return link_media(queue, &next->media, next->gallery->html[next->kind], error);
}

// Running -----------------------------------------------------------------------------------------

static void make(const job_queue *queue, job *next) {
    next->media = rbl_media_new();
    if (queue->failed || queue->misses[next->kind] >= MOST_MISSES) {
        return;
    }
    if (next->chart) {
        (void)rbl_media_add_chart(&next->media, next->chart, &next->error);
    } else {
        (void)rbl_media_add_outcomes(&next->media, queue->report, next->entry, next->kind,
                                     &next->error);
    }
}

static void admit_finished_jobs(job_queue *queue) {
    for (; !queue->failed && queue->admitted < queue->jobs->len; queue->admitted++) {
        job *next = &g_array_index(queue->jobs, job, queue->admitted);
        if (!next->done) {
            return;
        }
        queue->failed = !admit(queue, next, &queue->error);
        clear_job(next);
    }
}

static bool run_jobs(job_queue *queue, GError **error) {
    fputs("drawing figures\n", stderr);
#pragma omp parallel for schedule(dynamic) num_threads(MIN(omp_get_max_threads(), MOST_THREADS))
    for (guint i = 0; i < queue->jobs->len; i++) {
        job *next = &g_array_index(queue->jobs, job, i);
        make(queue, next);
#pragma omp critical(report_admission)
        {
            next->done = true;
            admit_finished_jobs(queue);
        }
    }
    if (queue->error) {
        g_propagate_error(error, g_steal_pointer(&queue->error));
    }
    return !queue->failed;
}

static GArray *make_charts(const rbl_results *results, rbl_figures kinds, GError **error) {
    const rbl_chart_request request = {.kinds = kinds, .scope = RBL_ONE_SEED};
    return kinds ? rbl_charts_make(results, &request, error) : RBL_NEW_LIST(rbl_named_chart);
}

bool rbl_report_add_figures(rbl_report *report, rbl_figures kinds, rbl_site *site, double room,
                            GError **error) {
    g_autoptr(GArray) overviews = make_charts(report->results, kinds & RBL_FIGURE_OVERVIEW, error);
    g_autoptr(GArray) charts =
        overviews ? make_charts(report->results, kinds & ~(guint)RBL_FIGURE_OVERVIEW, error) : NULL;
    if (!charts) {
        return false;
    }
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) chief = cases_in_turn(report, RBL_HIGHLIGHTS, listed);
    g_autoptr(GPtrArray) others = cases_in_turn(report, RBL_ONE_SEED, listed);
    g_autoptr(GPtrArray) cases = g_ptr_array_copy(chief, NULL, NULL);
    g_ptr_array_extend(cases, others, NULL, NULL);
    g_autoptr(GArray) jobs = rbl_owning_list_new(sizeof(job), clear_job);
    job_queue queue = {
        .report = report, .site = site, .jobs = jobs, .room = room, .viewer = rbl_media_new()};
    plan_charts(&queue, overviews, charts, cases);
    bool ok =
        plan_outcomes(&queue, kinds, chief, error) && plan_outcomes(&queue, kinds, others, error);
    if (ok) {
        plan_viewer(&queue);
        ok = run_jobs(&queue, error);
    }
    rbl_media_clear(&queue.viewer);
    g_free(queue.viewer_script);
    return ok;
}
