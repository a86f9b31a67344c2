// Draws pictures and films of the stored outcomes.
#include "harness/results/outcomes.h"

#include "harness/results/pools.h"
#include "harness/results/snapshots.h"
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

static char *heading_of(const rbl_shared_outcome *shown) {
    g_autofree char *labels = rbl_names_join(shown->labels, ", ");
    return g_strconcat(labels, shown->labels->len > 1 ? ": the same outcome" : "", NULL);
}

static bool is_flat(const rbl_family *family, const rbl_record *problem) {
    return family->sketch && (!family->is_flat || family->is_flat(problem));
}

// Draws an outcome at a moment, or the problem as given if `shown` is NULL. It is thread-safe.
static bool draw_panel(rbl_picture *picture, size_t index, const rbl_case_snapshots *stored,
                       const rbl_shared_outcome *shown, rbl_moment moment, rbl_view view) {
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
static rbl_picture *draw_outcomes(const rbl_case_snapshots *stored, rbl_view view,
                                  rbl_moment when) {
    const size_t first = when.film || when.subject ? 0 : 1;
    const size_t count = MIN(stored->outcomes->len + first, MAX_PANELS);
    if (count < stored->outcomes->len + first) {
        rbl_warn("%s: only the first %zu panels are drawn", stored->group->title, count);
    }
    g_autoptr(rbl_picture) picture = rbl_picture_new(stored->group->title, count);
    bool drawn = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : drawn) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        const rbl_shared_outcome *shown = i < first ? NULL : rbl_outcome_at(stored, i - first);
        drawn = drawn && draw_panel(picture, i, stored, shown, shown ? when : AS_GIVEN, view);
    }
    return drawn ? g_steal_pointer(&picture) : NULL;
}

// A strip is a film for print, with a row for each outcome. Unless the problem lists its steps,
// they are closer together at first, when most happens. Returns NULL if a snapshot is damaged.
static rbl_picture *draw_strip(const rbl_case_snapshots *stored, rbl_view view) {
    static const double PROGRESS[RBL_STRIP_FRAMES] = {0.2, 0.3, 0.4, 0.5, 1};
    size_t length = 0;
    const uint32_t *listed = rbl_record_list(stored->problem, RBL_STRIP_STEPS, RBL_U32, &length);
    const size_t count = (size_t)MIN(stored->outcomes->len, MAX_PANELS) * RBL_STRIP_FRAMES;
    g_autoptr(rbl_picture) picture = rbl_picture_new(stored->group->title, count);
    picture->columns = RBL_STRIP_FRAMES;
    bool drawn = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : drawn) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        const rbl_shared_outcome *shown = rbl_outcome_at(stored, i / RBL_STRIP_FRAMES);
        const size_t column = i % RBL_STRIP_FRAMES;
        const size_t usual = (size_t)ceil(PROGRESS[column] * (double)stored->steps);
        const size_t end = length == RBL_STRIP_FRAMES ? listed[column] : usual;
        const rbl_moment when = {.end = end, .progress = PROGRESS[column], .film = true};
        drawn = drawn && draw_panel(picture, i, stored, shown, when, view);
    }
    return drawn ? g_steal_pointer(&picture) : NULL;
}

static void free_image(gpointer image) { cairo_surface_destroy(image); }

static bool write_film(const rbl_case_snapshots *stored, rbl_view view, const char *path,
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
            return rbl_refuse_snapshot(stored, error);
        }
        g_ptr_array_add(frames, rbl_picture_image(picture, FILM_PANEL_PIXELS));
        begin = end;
    }
    const double seconds = rbl_record_number(stored->problem, RBL_FILM_SECONDS);
    return rbl_film_write(frames, seconds / (double)count, path, error);
}

// Takes over the picture, which is NULL if a snapshot was damaged.
static bool write_picture(const rbl_case_snapshots *stored, rbl_picture *picture, const char *label,
                          rbl_figure_format format, rbl_figure_folder *output, GError **error) {
    g_autoptr(rbl_picture) owned = picture;
    g_autofree char *suffix = g_strconcat(".", RBL_FIGURE_FORMATS[format], NULL);
    const char *name = rbl_figure_folder_name(output, stored->group->title, label);
    return owned ? rbl_picture_write(owned, rbl_figure_folder_add(output, name, suffix), format,
                                     error)
                 : rbl_refuse_snapshot(stored, error);
}

static bool has_picture(const rbl_case_snapshots *stored, const char *subject) {
    return !stored->family->has_picture || stored->family->has_picture(stored->problem, subject);
}

static bool render_case(const rbl_case_snapshots *stored, rbl_figure_format format, rbl_view view,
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
        g_auto(rbl_case_snapshots) stored = {0};
        ok = rbl_case_snapshots_load(&stored, results->store, cases->pdata[i], error) &&
             render_case(&stored, format, view, output, error);
    }
    return ok;
}

static void clear_web_picture(gpointer data) {
    g_free(((rbl_web_picture *)data)->kind);
    g_bytes_unref(((rbl_web_picture *)data)->content);
}

static cairo_status_t append_bytes(void *buffer, const unsigned char *data, unsigned length) {
    g_byte_array_append(buffer, data, length);
    return CAIRO_STATUS_SUCCESS;
}

GArray *rbl_web_pictures(const rbl_results *results, const rbl_group *group,
                         G_GNUC_UNUSED const rbl_figure_layout *layout, bool films,
                         GError **error) {
    g_auto(rbl_case_snapshots) stored = {0};
    if (!rbl_case_snapshots_load(&stored, results->store, group, error)) {
        return NULL;
    }
    g_autoptr(GArray) pictures = rbl_owning_list_new(sizeof(rbl_web_picture), clear_web_picture);
    if (films || !stored.problem || !(stored.family->draw || stored.family->sketch) ||
        !has_picture(&stored, NULL)) {
        return g_steal_pointer(&pictures);
    }
    g_autoptr(rbl_picture) picture =
        draw_outcomes(&stored, RBL_DEFAULT_VIEW, (rbl_moment){.end = stored.steps, .progress = 1});
    if (!picture) {
        rbl_refuse_snapshot(&stored, error);
        return NULL;
    }
    picture->title[0] = '\0';
    cairo_surface_t *image = rbl_picture_image(picture, FILM_PANEL_PIXELS);
    GByteArray *bytes = g_byte_array_new();
    cairo_surface_write_to_png_stream(image, append_bytes, bytes);
    const rbl_web_picture made = {.kind = g_strdup("picture"),
                                  .media_type = "image/png",
                                  .content = g_byte_array_free_to_bytes(bytes),
                                  .width = cairo_image_surface_get_width(image),
                                  .height = cairo_image_surface_get_height(image)};
    cairo_surface_destroy(image);
    g_array_append_val(pictures, made);
    return g_steal_pointer(&pictures);
}
