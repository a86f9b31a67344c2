#include "harness/results/outcomes.h"

#include "harness/family.h"
#include "harness/results/pools.h"
#include "plots/film.h"
#include "plots/picture.h"

enum {
    PICTURE_PIXELS = 1800,
    FILM_PIXELS = 1000,
    FILM_PANEL_PIXELS = 420,
    MOST_FRAMES = 25,
    MOST_CHOSEN_FRAMES = 120,
    MOST_PANELS = 12
};

// One outcome and the algorithms that reached it.
typedef struct {
    const char *id;
    rbl_record *record;
    GPtrArray *labels;
} outcome;

typedef struct {
    const rbl_group *group;
    const rbl_family *family;
    rbl_record *problem; // NULL if no trial got as far as storing it
    GArray *outcomes;    // of outcome
    size_t steps;
} snapshots;

static void clear_outcome(gpointer data) {
    rbl_record_free(((outcome *)data)->record);
    g_ptr_array_unref(((outcome *)data)->labels);
}

static void snapshots_clear(snapshots *set) {
    rbl_record_free(set->problem);
    g_clear_pointer(&set->outcomes, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(snapshots, snapshots_clear)

static outcome *outcome_at(const snapshots *set, size_t index) {
    return &g_array_index(set->outcomes, outcome, index);
}

static bool add_row(snapshots *set, const rbl_store *store, const rbl_row *row, GError **error) {
    const char *id = rbl_record_text(row->record, "outcome");
    guint index = 0;
    while (index < set->outcomes->len && strcmp(outcome_at(set, index)->id, id) != 0) {
        index++;
    }
    if (index == set->outcomes->len) {
        const outcome added = {id, rbl_store_get(store, RBL_OUTCOMES, id, error), rbl_names_new()};
        g_array_append_val(set->outcomes, added);
    }
    g_autofree char *label =
        row->verdict == RBL_VERDICT_OK
            ? g_strdup(row->label)
            : g_strdup_printf("%s (%s)", row->label, rbl_verdict_name(row->verdict));
    GPtrArray *labels = outcome_at(set, index)->labels;
    if (!g_ptr_array_find_with_equal_func(labels, label, g_str_equal, NULL)) {
        g_ptr_array_add(labels, g_steal_pointer(&label));
    }
    return outcome_at(set, index)->record != NULL;
}

static bool load(snapshots *set, const rbl_store *store, const rbl_group *group, GError **error) {
    *set = (snapshots){
        .group = group,
        .family = rbl_family_find(group->family),
        .outcomes = g_array_new(FALSE, FALSE, sizeof(outcome)),
        .steps = (size_t)fmin(fmax(rbl_record_number(group->record, "steps"), 1), RBL_MAX_STEPS),
    };
    g_array_set_clear_func(set->outcomes, clear_outcome);
    if (!set->family) {
        rbl_warn("this build has no family '%s', so its outcomes are left out", group->family);
    }
    if (!set->family || !rbl_store_has(store, RBL_PROBLEMS, group->id)) {
        return true;
    }
    set->problem = rbl_store_get(store, RBL_PROBLEMS, group->id, error);
    bool fine = set->problem != NULL;
    for (guint i = 0; fine && i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        fine = *rbl_record_text(row->record, "outcome") == '\0' || add_row(set, store, row, error);
    }
    return fine;
}

static bool refuse_snapshot(const snapshots *set, GError **error) {
    return rbl_refuse(error, "the stored snapshot of %s is damaged", set->group->title);
}

static char *heading_of(const outcome *shown) {
    GString *heading = g_string_new(NULL);
    for (guint i = 0; i < shown->labels->len; i++) {
        g_string_append_printf(heading, "%s%s", i ? ", " : "",
                               (const char *)shown->labels->pdata[i]);
    }
    return g_string_free(
        g_string_append(heading, shown->labels->len > 1 ? ": the same outcome" : ""), FALSE);
}

static bool is_flat(const rbl_family *family, const rbl_record *problem) {
    return family->sketch && (!family->is_flat || family->is_flat(problem));
}

static bool fill_panel(rbl_picture *picture, size_t index, const char *heading,
                       const rbl_family *family, const rbl_moment *moment, rbl_view view) {
    if (is_flat(family, moment->problem)) {
        rbl_diagram *diagram = rbl_diagram_new();
        const bool sketched = family->sketch(moment, diagram);
        rbl_picture_set_diagram(picture, index, heading, diagram);
        return sketched;
    }
    g_autoptr(rbl_scene) scene = rbl_scene_new(view, moment->film ? FILM_PIXELS : PICTURE_PIXELS);
    const bool drawn = family->draw(moment, scene);
    if (drawn) {
        rbl_picture_set_panel(picture, index, heading, scene);
    }
    return drawn;
}

// The usual still picture starts with the problem as given; all others have the outcomes alone.
static rbl_picture *compose(const snapshots *set, rbl_view view, rbl_moment when) {
    const size_t given = !when.film && !when.subject;
    const size_t count = MIN(set->outcomes->len + given, MOST_PANELS);
    if (count < set->outcomes->len + given) {
        rbl_warn("%s: only the first %zu panels are drawn", set->group->title, count);
    }
    const char *first = set->family->given_heading ? set->family->given_heading : "as given";
    g_autoptr(rbl_picture) picture = rbl_picture_new(set->group->title, count);
    bool drawn = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : drawn) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        const outcome *shown = i < given ? NULL : outcome_at(set, i - given);
        rbl_moment moment = when;
        moment.problem = set->problem;
        moment.outcome = shown ? shown->record : NULL;
        moment.end = shown ? when.end : 0;
        g_autofree char *heading = shown ? heading_of(shown) : g_strdup(first);
        drawn = drawn && fill_panel(picture, i, heading, set->family, &moment, view);
    }
    return drawn ? g_steal_pointer(&picture) : NULL;
}

static void free_image(gpointer image) { cairo_surface_destroy(image); }

static bool write_film(const snapshots *set, rbl_view view, const char *path, GError **error) {
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(free_image);
    const rbl_field *listed = rbl_record_find(set->problem, RBL_FILM_STEPS, RBL_U32, 1);
    const uint32_t *chosen = listed && listed->shape.extent[0] > 0 ? rbl_field_data(listed) : NULL;
    const size_t count = chosen               ? MIN(listed->shape.extent[0], MOST_CHOSEN_FRAMES)
                         : set->family->moves ? MOST_FRAMES
                                              : CLAMP(set->steps, 1, MOST_FRAMES);

    // The first frame is before any step, and the last is after all have settled.
    size_t begin = 0;
    for (size_t frame = 0; frame <= count + 1; frame++) {
        const size_t shot = MIN(frame, count);
        const size_t end =
            chosen && shot > 0 ? chosen[shot - 1] : (shot * set->steps + count - 1) / count;
        const rbl_moment when = {
            .begin = begin, .end = end, .progress = (double)shot / (double)count, .film = true};
        g_autoptr(rbl_picture) picture = compose(set, view, when);
        if (!picture) {
            return refuse_snapshot(set, error);
        }
        g_ptr_array_add(frames, rbl_picture_image(picture, FILM_PANEL_PIXELS));
        begin = end;
    }
    const double seconds = rbl_record_number(set->problem, RBL_FILM_SECONDS);
    return rbl_film_write(frames, seconds / (double)count, path, error);
}

static bool write_still(const snapshots *set, const char *subject, rbl_format format, rbl_view view,
                        rbl_gallery *gallery, GError **error) {
    g_autofree char *ending = g_strconcat(".", rbl_format_name(format), NULL);
    const char *path = rbl_gallery_add(
        gallery, rbl_gallery_name(gallery, set->group->title, subject ? subject : "picture"),
        ending);
    g_autoptr(rbl_picture) picture =
        compose(set, view, (rbl_moment){.end = set->steps, .progress = 1, .subject = subject});
    return picture ? rbl_picture_write(picture, path, format, error) : refuse_snapshot(set, error);
}

// A row for each outcome. The usual moments are closer together at first, when most happens.
static bool write_strip(const snapshots *set, rbl_format format, rbl_view view,
                        rbl_gallery *gallery, GError **error) {
    static const double SHARES[RBL_STRIP_FRAMES] = {0.2, 0.3, 0.4, 0.5, 1};
    const rbl_field *listed = rbl_record_find(set->problem, RBL_STRIP_STEPS, RBL_U32, 1);
    const uint32_t *chosen =
        listed && listed->shape.extent[0] == RBL_STRIP_FRAMES ? rbl_field_data(listed) : NULL;
    const size_t count = (size_t)MIN(set->outcomes->len, MOST_PANELS) * RBL_STRIP_FRAMES;
    g_autoptr(rbl_picture) picture = rbl_picture_new(set->group->title, count);
    picture->columns = RBL_STRIP_FRAMES;
    bool drawn = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : drawn) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        const outcome *shown = outcome_at(set, i / RBL_STRIP_FRAMES);
        const double share = SHARES[i % RBL_STRIP_FRAMES];
        const size_t end =
            chosen ? chosen[i % RBL_STRIP_FRAMES] : (size_t)ceil(share * (double)set->steps);
        const rbl_moment moment = {set->problem, shown->record, 0, end, share, true};
        g_autofree char *heading = heading_of(shown);
        drawn = drawn && fill_panel(picture, i, heading, set->family, &moment, view);
    }
    g_autofree char *ending = g_strconcat(".", rbl_format_name(format), NULL);
    const char *path =
        rbl_gallery_add(gallery, rbl_gallery_name(gallery, set->group->title, "strip"), ending);
    return drawn ? rbl_picture_write(picture, path, format, error) : refuse_snapshot(set, error);
}

static bool has_picture(const snapshots *set, const char *subject) {
    return !set->family->has_picture || set->family->has_picture(set->problem, subject);
}

static bool render_case(const snapshots *set, rbl_format format, rbl_view view,
                        rbl_gallery *gallery, GError **error) {
    const bool film = format == RBL_GIF;
    if (!set->problem || !(set->family->draw || (set->family->sketch && !film)) ||
        (film && set->outcomes->len == 0)) {
        return true;
    }
    if (!has_picture(set, NULL)) {
        rbl_warn("%s has no picture: it has no shapes, or snapshot_limit or film.frames kept it "
                 "from being stored",
                 set->group->title);
        return true;
    }
    if (film) {
        const char *name = rbl_gallery_name(gallery, set->group->title, "film");
        return write_film(set, view, rbl_gallery_add(gallery, name, ".gif"), error);
    }
    bool fine = write_still(set, NULL, format, view, gallery, error);
    if (fine && set->outcomes->len > 0 && !is_flat(set->family, set->problem) &&
        rbl_record_number(set->problem, RBL_FILM_SECONDS) > 0) {
        fine = write_strip(set, format, view, gallery, error);
    }
    const char *const *subject = set->outcomes->len > 0 ? set->family->pictures : NULL;
    for (; fine && subject && *subject; subject++) {
        fine =
            !has_picture(set, *subject) || write_still(set, *subject, format, view, gallery, error);
    }
    return fine;
}

bool rbl_outcomes_render(const rbl_results *results, rbl_format format, rbl_view view,
                         rbl_gallery *gallery, GError **error) {
    g_autoptr(GPtrArray) pools = rbl_pools_of(results);
    bool fine = true;
    for (guint i = 0; fine && i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        g_auto(snapshots) set = {0};
        fine = (gallery->one_seed && rbl_pools_repeat(pools, group)) ||
               (load(&set, results->store, group, error) &&
                render_case(&set, format, view, gallery, error));
    }
    return fine;
}

static void clear_export_file(gpointer file) { g_bytes_unref(((rbl_export_file *)file)->content); }

static bool export_one(const snapshots *set, const outcome *shown, const char *format,
                       rbl_gallery *gallery, GError **error) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(rbl_export_file));
    g_array_set_clear_func(files, clear_export_file);
    const rbl_moment moment = {set->problem, shown ? shown->record : NULL, 0,
                               shown ? set->steps : 0, 1};
    bool fine = set->family->export_files(&moment, format, files) || refuse_snapshot(set, error);
    for (guint i = 0; fine && i < (shown ? shown->labels->len : 1); i++) {
        const char *name =
            rbl_gallery_name(gallery, set->group->title, shown ? shown->labels->pdata[i] : "given");
        for (guint k = 0; fine && k < files->len; k++) {
            const rbl_export_file *file = &g_array_index(files, rbl_export_file, k);
            fine = rbl_output_write(rbl_gallery_add(gallery, name, file->suffix),
                                    g_bytes_get_data(file->content, NULL),
                                    g_bytes_get_size(file->content), error);
        }
    }
    return fine;
}

bool rbl_outcomes_export(const rbl_results *results, const char *format, rbl_gallery *gallery,
                         GError **error) {
    bool fine = true;
    for (guint i = 0; fine && i < results->groups->len; i++) {
        g_auto(snapshots) set = {0};
        fine = load(&set, results->store, rbl_results_group(results, i), error);
        if (!fine || !set.problem || !set.family->export_files ||
            (format && !g_strv_contains(set.family->export_formats, format))) {
            continue;
        }
        for (guint k = 0; fine && k <= set.outcomes->len; k++) {
            fine = export_one(&set, k ? outcome_at(&set, k - 1) : NULL,
                              format ? format : set.family->export_formats[0], gallery, error);
        }
    }
    return fine;
}
