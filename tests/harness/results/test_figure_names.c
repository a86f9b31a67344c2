#include "harness/results/figures.h"
#include "tests/testing.h"

static void test_slugs_keep_numbers_apart_and_leave_ordinary_names_alone(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"voxel/city size=64 film.frames=10", "voxel-city-size-64-film-frames-10"},
        {"bounded-box margin=4", "bounded-box-margin-4"},
        {"tower-v1.2 -3", "tower-v1-2-3"},
        {"scene=t-bone name=car-2", "scene-t-bone-name-car-2"},
        {"impact=[0,0,1]", "impact-0-0-1"},
        {"impact=[0, 0, -1]", "impact-0-0-minus1"},
        {"a=0.5", "a-0-5"},
        {"a=-.5", "a-minus-5"},
        {"a=1e-06", "a-1e-06"},
        {"a=1e+06", "a-1e06"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *slug = rbl_figures_slug(CASES[i][0]);
        assert_string_equal(slug, CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_slugs_keep_numbers_apart_and_leave_ordinary_names_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
