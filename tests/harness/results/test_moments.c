#include "harness/results/pictures/moments.h"
#include "tests/testing.h"

// A tower is cut at step `cut`, falls ever faster, lands 200 steps later, and settles for 60 more.
// Its keyframes are `spacing` apart, up to `end`.
static rbl_outcome_timeline falling_tower(uint32_t cut, uint32_t spacing, uint32_t end) {
    rbl_outcome_timeline timeline = {
        .keyframes = RBL_NEW_LIST(rbl_keyframe_change), .onset = cut, .climax = cut + 200};
    double before = 0;
    for (uint32_t step = 0; step <= end; step += spacing) {
        const double since = (double)step - cut;
        const double done = since < 0 ? 0
                                      : 0.1 + 0.7 * pow(fmin(since / 200, 1), 3) +
                                            0.2 * fmin(fmax(since - 200, 0) / 60, 1);
        const rbl_keyframe_change keyframe = {.step = step, .change = done - before};
        g_array_append_val(timeline.keyframes, keyframe);
        before = done;
    }
    return timeline;
}

static void assert_steps(GArray *steps, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++) {
        g_string_append_printf(found, i > 0 ? " %u" : "%u", g_array_index(steps, uint32_t, i));
    }
    g_array_unref(steps);
    assert_string_equal(found->str, expected);
}

static bool has_step(const GArray *steps, uint32_t from, uint32_t to) {
    for (guint i = 0; i < steps->len; i++) {
        if (g_array_index(steps, uint32_t, i) >= from && g_array_index(steps, uint32_t, i) <= to) {
            return true;
        }
    }
    return false;
}

static void the_break_the_fall_and_the_impact_are_shown_at_any_spacing(void **state) {
    (void)state;
    static const uint32_t SPACINGS[] = {1, 10, 50};
    for (size_t i = 0; i < G_N_ELEMENTS(SPACINGS); i++) {
        const rbl_outcome_timeline tower = falling_tower(700, SPACINGS[i], 3000);
        g_autoptr(GArray) steps = rbl_moments_by_events(&tower, 1, 4);
        assert_int_equal(steps->len, 4);
        assert_true(has_step(steps, 700, 700) && has_step(steps, 830, 880));
        assert_true(has_step(steps, 900, 900) && has_step(steps, 3000, 3000));
        g_array_unref(tower.keyframes);
    }
}

static void each_rows_impact_gets_a_column(void **state) {
    (void)state;
    const rbl_outcome_timeline towers[] = {falling_tower(100, 10, 3000),
                                           falling_tower(2000, 10, 3000)};
    g_autoptr(GArray) steps = rbl_moments_by_events(towers, 2, 5);
    assert_true(has_step(steps, 300, 300) && has_step(steps, 2200, 2200));
    g_array_unref(towers[0].keyframes);
    g_array_unref(towers[1].keyframes);
}

static void moments_that_look_alike_are_not_repeated(void **state) {
    (void)state;
    const rbl_outcome_timeline sparse = falling_tower(450, 500, 3000);
    const rbl_outcome_timeline untouched = falling_tower(9000, 10, 3000);
    assert_steps(rbl_moments_by_events(&sparse, 1, 5), "0 500 3000");
    assert_steps(rbl_moments_by_events(&untouched, 1, 5), "3000");
    g_array_unref(sparse.keyframes);
    g_array_unref(untouched.keyframes);
}

static void rows_share_keyframes_unless_one_has_stopped(void **state) {
    (void)state;
    const rbl_outcome_timeline towers[] = {falling_tower(1, 20, 60), falling_tower(1, 10, 90)};
    g_autoptr(GArray) steps = rbl_shared_keyframes(towers, 2);
    assert_int_equal(rbl_nearest_moment(steps, 31), 40);
    assert_steps(rbl_moments_evenly(steps, 3), "0 60 90");
    assert_steps(rbl_moments_evenly(steps, 9), "0 20 40 60 70 80 90");
    g_array_unref(towers[0].keyframes);
    g_array_unref(towers[1].keyframes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_break_the_fall_and_the_impact_are_shown_at_any_spacing),
        cmocka_unit_test(each_rows_impact_gets_a_column),
        cmocka_unit_test(moments_that_look_alike_are_not_repeated),
        cmocka_unit_test(rows_share_keyframes_unless_one_has_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
