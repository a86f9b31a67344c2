#include "harness/results/outcomes.h"

#include "harness/results/pools.h"
#include "harness/store/layout.h"
#include "plots/picture.h"

enum {
    PICTURE_PIXELS = 1800,
    FILM_PIXELS = 1000,
    FILM_PANEL_PIXELS = 420,
    MAX_FRAMES = 25,
    MAX_LISTED_FRAMES = 120,
    MAX_PANELS = 12
};

static const rbl_moment AS_GIVEN = {.progress = 1}; // before any step

// One outcome and the algorithms that reached it.
typedef struct {
    const char *id;
    rbl_record *record;
    GPtrArray *labels;
} shared_outcome;

// The problem of one case, and its distinct outcomes.
typedef struct {
    const rbl_group *group;
    const rbl_family *family;
    rbl_record *problem; // NULL if no trial got as far as storing it
    GArray *outcomes;    // of shared_outcome
    size_t steps;
} case_snapshots;

static void clear_outcome(gpointer data) {
    rbl_record_free(((shared_outcome *)data)->record);
    g_ptr_array_unref(((shared_outcome *)data)->labels);
}

static void clear_snapshots(case_snapshots *stored) {
    rbl_record_free(stored->problem);
    g_clear_pointer(&stored->outcomes, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(case_snapshots, clear_snapshots)

static shared_outcome *outcome_at(const case_snapshots *stored, size_t index) {
    return &g_array_index(stored->outcomes, shared_outcome, index);
}

// Adds the trial's label to its outcome, and loads the outcome if it is new.
static bool add_trial(case_snapshots *stored, const rbl_store *store, const rbl_row *row,
                      GError **error) {
    const char *id = rbl_record_text(row->record, "outcome");
    guint index = 0;
    while (index < stored->outcomes->len && strcmp(outcome_at(stored, index)->id, id) != 0) {
        index++;
    }
    if (index == stored->outcomes->len) {
        const shared_outcome added = {.id = id,
                                      .record = rbl_store_get(store, RBL_OUTCOMES, id, error),
                                      .labels = rbl_names_new()};
        g_array_append_val(stored->outcomes, added);
    }
    g_autofree char *label =
        row->verdict == RBL_VERDICT_OK
            ? g_strdup(row->label)
            : g_strdup_printf("%s (%s)", row->label, rbl_verdict_name(row->verdict));
    rbl_names_add_once(outcome_at(stored, index)->labels, label);
    return outcome_at(stored, index)->record != NULL;
}

static bool load_case(case_snapshots *stored, const rbl_store *store, const rbl_group *group,
                      GError **error) {
    *stored = (case_snapshots){
        .group = group,
        .family = group->rules,
        .outcomes = rbl_owning_list_new(sizeof(shared_outcome), clear_outcome),
        .steps = MAX(rbl_record_whole(group->record, "steps", RBL_MAX_STEPS), 1),
    };
    if (!stored->family) {
        rbl_warn("this build has no family '%s', so its outcomes are left out", group->family);
    }
    if (!stored->family || !rbl_store_has(store, RBL_PROBLEMS, group->id)) {
        return true;
    }
    stored->problem = rbl_store_get(store, RBL_PROBLEMS, group->id, error);
    bool ok = stored->problem != NULL;
    for (guint i = 0; ok && i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        ok = *rbl_record_text(row->record, "outcome") == '\0' ||
             add_trial(stored, store, row, error);
    }
    return ok;
}

static bool refuse_snapshot(const case_snapshots *stored, GError **error) {
    return rbl_refuse(error, "the stored snapshot of %s is damaged", stored->group->title);
}

static char *heading_of(const shared_outcome *shown) {
    g_autofree char *labels = rbl_names_join(shown->labels, ", ");
    return g_strconcat(labels, shown->labels->len > 1 ? ": the same outcome" : "", NULL);
}

static bool is_flat(const rbl_family *family, const rbl_record *problem) {
    return family->sketch && (!family->is_flat || family->is_flat(problem));
}

// Draws an outcome at a moment, or the problem as given if `shown` is NULL. It is thread-safe.
static bool draw_panel(rbl_picture *picture, size_t index, const case_snapshots *stored,
                       const shared_outcome *shown, rbl_moment moment, rbl_view view) {
    const rbl_family *family = stored->family;
    const char *given_heading = family->given_heading ? family->given_heading : "as given";
    g_autofree char *heading = shown ? heading_of(shown) : g_strdup(given_heading);
    moment.problem = stored->problem;
    moment.outcome = shown ? shown->record : NULL;
    if (is_flat(family, stored->problem)) {
        rbl_diagram *diagram = rbl_diagram_new();
        const bool sketched = family->sketch(&moment, diagram);
        rbl_picture_set_diagram(picture, index, heading, diagram);
        return sketched;
    }
    g_autoptr(rbl_scene) scene = rbl_scene_new(view, moment.film ? FILM_PIXELS : PICTURE_PIXELS);
    const bool drawn = family->draw && family->draw(&moment, scene);
    if (drawn) {
        rbl_picture_set_panel(picture, index, heading, scene);
    }
    return drawn;
}

// Draws the outcomes side by side. The default still picture also has the problem as given, in its
// first panel. Returns NULL if a snapshot is damaged.
static rbl_picture *draw_outcomes(const case_snapshots *stored, rbl_view view, rbl_moment when) {
    const size_t first = when.film || when.subject ? 0 : 1;
    const size_t count = MIN(stored->outcomes->len + first, MAX_PANELS);
    if (count < stored->outcomes->len + first) {
        rbl_warn("%s: only the first %zu panels are drawn", stored->group->title, count);
    }
    g_autoptr(rbl_picture) picture = rbl_picture_new(stored->group->title, count);
    bool drawn = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : drawn) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        const shared_outcome *shown = i < first ? NULL : outcome_at(stored, i - first);
        drawn = drawn && draw_panel(picture, i, stored, shown, shown ? when : AS_GIVEN, view);
    }
    return drawn ? g_steal_pointer(&picture) : NULL;
}

// A strip is a film for print, with a row for each outcome. Unless the problem lists its steps,
// they are closer together at first, when most happens. Returns NULL if a snapshot is damaged.
static rbl_picture *draw_strip(const case_snapshots *stored, rbl_view view) {
    static const double PROGRESS[RBL_STRIP_FRAMES] = {0.2, 0.3, 0.4, 0.5, 1};
    size_t length = 0;
    const uint32_t *listed = rbl_record_list(stored->problem, RBL_STRIP_STEPS, RBL_U32, &length);
    const size_t count = (size_t)MIN(stored->outcomes->len, MAX_PANELS) * RBL_STRIP_FRAMES;
    g_autoptr(rbl_picture) picture = rbl_picture_new(stored->group->title, count);
    picture->columns = RBL_STRIP_FRAMES;
    bool drawn = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : drawn) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        const shared_outcome *shown = outcome_at(stored, i / RBL_STRIP_FRAMES);
        const size_t column = i % RBL_STRIP_FRAMES;
        const size_t usual = (size_t)ceil(PROGRESS[column] * (double)stored->steps);
        const size_t end = length == RBL_STRIP_FRAMES ? listed[column] : usual;
        const rbl_moment when = {.end = end, .progress = PROGRESS[column], .film = true};
        drawn = drawn && draw_panel(picture, i, stored, shown, when, view);
    }
    return drawn ? g_steal_pointer(&picture) : NULL;
}

static void free_image(gpointer image) { cairo_surface_destroy(image); }

static bool write_film(const case_snapshots *stored, rbl_view view, const char *path,
                       GError **error) {
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(free_image);

    // The problem may list the steps to show. Otherwise they are evenly spaced.
    size_t count = 0;
    const uint32_t *listed = rbl_record_list(stored->problem, RBL_FILM_STEPS, RBL_U32, &count);
    if (listed) {
        count = MIN(count, MAX_LISTED_FRAMES);
    } else {
        count = stored->family->moves ? MAX_FRAMES : CLAMP(stored->steps, 1, MAX_FRAMES);
    }

    // The first frame is before any step. The last repeats the final step, with nothing marked as
    // new.
    size_t begin = 0;
    for (size_t frame = 0; frame <= count + 1; frame++) {
        const size_t index = MIN(frame, count);
        const size_t end =
            listed && index > 0 ? listed[index - 1] : (index * stored->steps + count - 1) / count;
        const rbl_moment when = {
            .begin = begin, .end = end, .progress = (double)index / (double)count, .film = true};
        g_autoptr(rbl_picture) picture = draw_outcomes(stored, view, when);
        if (!picture) {
            return refuse_snapshot(stored, error);
        }
        g_ptr_array_add(frames, rbl_picture_image(picture, FILM_PANEL_PIXELS));
        begin = end;
    }
    const double seconds = rbl_record_number(stored->problem, RBL_FILM_SECONDS);
    return rbl_film_write(frames, seconds / (double)count, path, error);
}

// Takes over the picture, which is NULL if a snapshot was damaged.
static bool write_picture(const case_snapshots *stored, rbl_picture *picture, const char *label,
                          rbl_figure_format format, rbl_figure_folder *output, GError **error) {
    g_autoptr(rbl_picture) owned = picture;
    g_autofree char *suffix = g_strconcat(".", RBL_FIGURE_FORMATS[format], NULL);
    const char *name = rbl_figure_folder_name(output, stored->group->title, label);
    return owned ? rbl_picture_write(owned, rbl_figure_folder_add(output, name, suffix), format,
                                     error)
                 : refuse_snapshot(stored, error);
}

static bool has_picture(const case_snapshots *stored, const char *subject) {
    return !stored->family->has_picture || stored->family->has_picture(stored->problem, subject);
}

static bool render_case(const case_snapshots *stored, rbl_figure_format format, rbl_view view,
                        rbl_figure_folder *output, GError **error) {
    const bool film = format == RBL_GIF;
    if (!stored->problem || !(stored->family->draw || (stored->family->sketch && !film)) ||
        (film && stored->outcomes->len == 0)) {
        return true;
    }
    if (!has_picture(stored, NULL)) {
        rbl_warn("%s has no picture: it has no shapes, or snapshot_limit or film.frames kept it "
                 "from being stored",
                 stored->group->title);
        return true;
    }
    if (film) {
        const char *name = rbl_figure_folder_name(output, stored->group->title, "film");
        return write_film(stored, view, rbl_figure_folder_add(output, name, ".gif"), error);
    }
    rbl_moment end = {.end = stored->steps, .progress = 1};
    bool ok =
        write_picture(stored, draw_outcomes(stored, view, end), "picture", format, output, error);
    if (ok && stored->outcomes->len > 0 && !is_flat(stored->family, stored->problem) &&
        rbl_record_number(stored->problem, RBL_FILM_SECONDS) > 0) {
        ok = write_picture(stored, draw_strip(stored, view), "strip", format, output, error);
    }
    const char *const *subject = stored->outcomes->len > 0 ? stored->family->pictures : NULL;
    for (; ok && subject && *subject; subject++) {
        end.subject = *subject;
        ok = !has_picture(stored, *subject) ||
             write_picture(stored, draw_outcomes(stored, view, end), *subject, format, output,
                           error);
    }
    return ok;
}

bool rbl_outcomes_render(const rbl_results *results, rbl_figure_format format, rbl_view view,
                         rbl_figure_folder *output, GError **error) {
    g_autoptr(GPtrArray) cases = rbl_cases_to_draw(results, output->scope);
    bool ok = true;
    for (guint i = 0; ok && i < cases->len; i++) {
        g_auto(case_snapshots) stored = {0};
        ok = load_case(&stored, results->store, cases->pdata[i], error) &&
             render_case(&stored, format, view, output, error);
    }
    return ok;
}

static void clear_export_file(gpointer file) { g_bytes_unref(((rbl_export_file *)file)->content); }

// Writes the outcome's files once for each algorithm that reached it. With NULL, writes those of
// the problem as given.
static bool export_one(const case_snapshots *stored, const shared_outcome *shown,
                       const char *format, rbl_figure_folder *output, GError **error) {
    g_autoptr(GArray) files = rbl_owning_list_new(sizeof(rbl_export_file), clear_export_file);
    const rbl_moment moment = {.problem = stored->problem,
                               .outcome = shown ? shown->record : NULL,
                               .end = shown ? stored->steps : 0,
                               .progress = 1};
    bool ok =
        stored->family->export_files(&moment, format, files) || refuse_snapshot(stored, error);
    for (guint i = 0; ok && i < (shown ? shown->labels->len : 1); i++) {
        const char *name = rbl_figure_folder_name(output, stored->group->title,
                                                  shown ? shown->labels->pdata[i] : "given");
        for (guint k = 0; ok && k < files->len; k++) {
            const rbl_export_file *file = &g_array_index(files, rbl_export_file, k);
            ok = rbl_output_write(rbl_figure_folder_add(output, name, file->suffix),
                                  g_bytes_get_data(file->content, NULL),
                                  g_bytes_get_size(file->content), error);
        }
    }
    return ok;
}

bool rbl_outcomes_export(const rbl_results *results, const char *format, rbl_figure_folder *output,
                         GError **error) {
    bool ok = true;
    for (guint i = 0; ok && i < results->groups->len; i++) {
        g_auto(case_snapshots) stored = {0};
        ok = load_case(&stored, results->store, rbl_results_group(results, i), error);
        if (!ok || !stored.problem || !stored.family->export_files ||
            (format && !g_strv_contains(stored.family->export_formats, format))) {
            continue;
        }
        for (guint k = 0; ok && k <= stored.outcomes->len; k++) {
            ok = export_one(&stored, k ? outcome_at(&stored, k - 1) : NULL,
                            format ? format : stored.family->export_formats[0], output, error);
        }
    }
    return ok;
}
