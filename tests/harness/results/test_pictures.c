// The families' own pictures, from the results that the first release stored.
#include "harness/families/list.h"
#include "harness/results/outcomes.h"
#include "harness/results/pictures/draft.h"
#include "tests/testing.h"

#include <webp/decode.h>

const rbl_family *const *rbl_families(void) {
    static const rbl_family *const FAMILIES[] = {
        &rbl_voxel_family,   &rbl_voronoi_family, &rbl_stress_family,
        &rbl_cluster_family, &rbl_audio_family,   &rbl_demolition_family,
        &rbl_route_family,   &rbl_crumple_family, NULL};
    return FAMILIES;
}

static const char *const FILES[] = {"tests/data/format-1-families.h5", "tests/data/format-1.h5"};

// Calls a function on each case of a family, or with NULL on every case.
static void for_cases(const char *family,
                      void (*check)(const rbl_results *, rbl_case_snapshots *)) {
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autoptr(rbl_store) store = rbl_store_read(FILES[i], NULL);
        assert_non_null(store);
        g_autoptr(rbl_results) results = rbl_results_load(store, NULL, NULL);
        for (guint k = 0; k < results->groups->len; k++) {
            const rbl_group *group = rbl_results_group(results, k);
            g_auto(rbl_case_snapshots) stored = {0};
            if (!family || strcmp(group->family, family) == 0) {
                assert_true(rbl_case_snapshots_load(&stored, store, group, NULL));
                check(results, &stored);
                count++;
            }
        }
    }
    assert_true(count >= (family ? 1 : 8));
}

// Grey --------------------------------------------------------------------------------------------

static int grey_of(uint32_t paint) { return (int)(rbl_paint_colour(paint, true) & 0xff); }

static void assert_distinct(const rbl_legend_entry *a, const rbl_legend_entry *b) {
    for (size_t i = 0; a->symbol == b->symbol && i < a->colour_count; i++) {
        for (size_t k = 0; k < b->colour_count; k++) {
            if (rbl_paint_pattern(a->colours[i]) == rbl_paint_pattern(b->colours[k]) &&
                abs(grey_of(a->colours[i]) - grey_of(b->colours[k])) < 40) {
                fail_msg("'%s' and '%s' look alike in grey", a->label, b->label);
            }
        }
    }
}

static void check_legend(const rbl_case_snapshots *stored, rbl_moment when) {
    const rbl_draft_source source = {.stored = stored, .view = RBL_DEFAULT_VIEW};
    g_autoptr(rbl_draft) draft = rbl_draft_side_by_side(source, when);
    assert_true(rbl_draft_survey(draft));
    const rbl_legend_entry *entries = (const void *)draft->picture->legend->data;
    for (guint i = 0; i < draft->picture->legend->len; i++) {
        const bool is_ramp = entries[i].symbol == RBL_SYMBOL_RAMP;
        for (size_t k = 1; is_ramp && k < entries[i].colour_count; k++) {
            assert_true(grey_of(entries[i].colours[k]) + 30 < grey_of(entries[i].colours[k - 1]));
        }
        for (guint k = 0; !is_ramp && k < i; k++) {
            assert_distinct(&entries[i], &entries[k]);
        }
    }
}

static void check_legends(G_GNUC_UNUSED const rbl_results *results, rbl_case_snapshots *stored) {
    rbl_moment end = {.end = stored->steps, .progress = 1};
    check_legend(stored, end);
    check_legend(stored, (rbl_moment){.end = stored->steps, .progress = 1, .film = true});
    for (const char *const *subject = stored->family->pictures; subject && *subject; subject++) {
        end.subject = *subject;
        check_legend(stored, end);
    }
}

static void every_legend_reads_in_grey(void **state) {
    (void)state;
    for_cases(NULL, check_legends);
}

// Agreement ---------------------------------------------------------------------------------------

// Returns whether the first outcome agrees with a copy in which one column of a field is changed.
// Real numbers are multiplied by `factor`, and whole ones go up by 1.
static bool agrees_after(const rbl_case_snapshots *stored, const char *name, size_t column,
                         double factor) {
    const rbl_record *original = rbl_outcome_at(stored, 0)->record;
    g_autoptr(rbl_record) changed = rbl_record_new();
    size_t rows = 0;
    for (guint i = 0; i < original->fields->len; i++) {
        const rbl_field *field = &g_array_index(original->fields, rbl_field, i);
        rbl_record_copy_field(changed, field);
        if (strcmp(field->name, name) != 0) {
            continue;
        }
        g_autofree void *data = g_memdup2(rbl_field_data(field), g_bytes_get_size(field->data));
        for (rows = 0; rows < field->shape.extent[0]; rows++) {
            const size_t at = rows * field->shape.extent[1] + column;
            if (field->element == RBL_F32) {
                ((float *)data)[at] *= (float)factor;
            } else if (field->element == RBL_F64) {
                ((double *)data)[at] *= factor;
            } else if (rows == 0) {
                ((uint32_t *)data)[at]++;
            }
        }
        rbl_record_set_array(changed, name, field->unit, field->element, field->shape, data);
    }
    assert_true(rows > 0);
    const rbl_moment first = {
        .problem = stored->problem, .outcome = original, .end = stored->steps};
    const rbl_moment second = {
        .problem = stored->problem, .outcome = changed, .end = stored->steps};
    return stored->family->agree(&first, &second);
}

static void check_stress(G_GNUC_UNUSED const rbl_results *results, rbl_case_snapshots *stored) {
    assert_true(agrees_after(stored, "forces", 2, 1.00005));
    assert_false(agrees_after(stored, "forces", 2, 1.0002));
    assert_true(agrees_after(stored, "stresses", 3, 1.00005));
    assert_false(agrees_after(stored, "stresses", 3, 1.0002));
    assert_false(agrees_after(stored, RBL_HISTORY "joint_frames", 0, 1));
    assert_false(agrees_after(stored, RBL_HISTORY "chunk_frames", 0, 1));
}

static void check_voronoi(G_GNUC_UNUSED const rbl_results *results, rbl_case_snapshots *stored) {
    assert_true(agrees_after(stored, "masses", 0, 1.00005));
    assert_false(agrees_after(stored, "masses", 0, 1.0002));
    assert_true(agrees_after(stored, "vertices", 0, 1 + 1e-9));
    assert_false(agrees_after(stored, "vertices", 0, 1.001));
    assert_false(agrees_after(stored, "links", 1, 1));
}

static void only_small_differences_in_real_numbers_agree(void **state) {
    (void)state;
    for_cases("stress", check_stress);
    for_cases("voronoi", check_voronoi);
}

// For the web -------------------------------------------------------------------------------------

static void check_web_pictures(const rbl_results *results, rbl_case_snapshots *stored) {
    const rbl_figure_layout phone = {.width = 90 * RBL_POINTS_PER_MM};
    g_autoptr(GArray) stills = rbl_web_pictures(results, stored->group, &phone, false, NULL);
    g_autoptr(GArray) films = rbl_web_pictures(results, stored->group, &phone, true, NULL);
    const rbl_web_picture *still = &g_array_index(stills, rbl_web_picture, 0);
    gsize size = 0;
    const uint8_t *bytes = g_bytes_get_data(still->content, &size);
    int width = 0;
    int height = 0;
    assert_true(WebPGetInfo(bytes, size, &width, &height));
    assert_string_equal(still->media_type, "image/webp");
    assert_int_equal(width, still->width);
    assert_int_equal(height, still->height);
    assert_in_range(size, 1000, 100000);
    assert_int_equal(films->len, 1);
    assert_memory_equal(g_bytes_get_data(g_array_index(films, rbl_web_picture, 0).content, NULL),
                        "GIF89a", 6);
}

static void pictures_for_the_web_are_small_and_of_the_size_stated(void **state) {
    (void)state;
    for_cases("crumple", check_web_pictures);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_legend_reads_in_grey),
        cmocka_unit_test(only_small_differences_in_real_numbers_agree),
        cmocka_unit_test(pictures_for_the_web_are_small_and_of_the_size_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
