#include "plots/picture_grid.h"
#include "tests/testing.h"

#define MM RBL_POINTS_PER_MM

static rbl_picture *picture_of(size_t count, double aspect, size_t strip_rows) {
    rbl_picture *picture = rbl_picture_new("a title", count);
    picture->aspect = aspect;
    for (size_t i = 0; i < count; i++) {
        picture->panels[i].heading = g_strdup("brick-graph");
        picture->panels[i].note = g_strdup("12 loose bodies");
    }
    for (size_t i = 0; i < strip_rows; i++) {
        g_ptr_array_add(picture->row_headings, g_strdup("joints"));
    }
    return picture;
}

static size_t columns_for(size_t count, double aspect, size_t strip_rows, double width,
                          double height) {
    g_autoptr(rbl_picture) picture = picture_of(count, aspect, strip_rows);
    const rbl_figure_layout layout = {.width = width * MM, .height = height * MM};
    rbl_picture_grid grid;
    rbl_canvas_size needed;
    assert_true(rbl_picture_grid_choose(&grid, picture, &layout, &needed));
    assert_near(grid.page.width, layout.width, 1e-9);
    assert_true(height == 0 || grid.page.height == layout.height);
    assert_true(grid.top >= -1e-9 &&
                rbl_picture_measure(picture, &grid) <= grid.page.height + 1e-6);
    assert_true(grid.content.width <= grid.cell_width + 1e-9);
    assert_near(grid.content.height / grid.content.width, aspect, 1e-9);
    return grid.columns;
}

static void the_columns_suit_the_size_and_the_subject(void **state) {
    (void)state;
    assert_int_equal(columns_for(6, 1, 0, 180, 45), 6);
    assert_int_equal(columns_for(6, 1, 0, 180, 140), 3);
    assert_int_equal(columns_for(6, 1, 0, 40, 230), 1);
    assert_int_equal(columns_for(4, 1, 0, 85, 0), 2);
    assert_int_equal(columns_for(4, 0.2, 0, 85, 0), 1);
    assert_int_equal(columns_for(4, 4, 0, 85, 0), 4);
}

static void a_strips_rows_are_broken_only_if_they_must_be(void **state) {
    (void)state;
    assert_int_equal(columns_for(12, 0.2, 2, 180, 0), 6);
    assert_in_range(columns_for(24, 1, 2, 85, 0), 2, 4);
}

static void the_size_that_is_said_to_be_needed_is_just_enough(void **state) {
    (void)state;
    g_autoptr(rbl_picture) picture = picture_of(6, 1, 0);
    rbl_figure_layout layout = {.width = 20 * MM, .height = 20 * MM, .font_size = 20};
    rbl_picture_grid grid;
    rbl_canvas_size needed;
    assert_false(rbl_picture_grid_choose(&grid, picture, &layout, &needed));
    layout.width = needed.width;
    assert_false(rbl_picture_grid_choose(&grid, picture, &layout, &needed));
    assert_true(needed.width == 0);
    layout.height = needed.height - 0.1;
    assert_false(rbl_picture_grid_choose(&grid, picture, &layout, &needed));
    layout.height = needed.height;
    assert_true(rbl_picture_grid_choose(&grid, picture, &layout, &needed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_columns_suit_the_size_and_the_subject),
        cmocka_unit_test(a_strips_rows_are_broken_only_if_they_must_be),
        cmocka_unit_test(the_size_that_is_said_to_be_needed_is_just_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
