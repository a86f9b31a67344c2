// The ranges and ticks of axes, and the frame round them.
#include "plots/chart_frame.h"
#include "plots/text_size.h"
#include "tests/testing.h"

enum { POINTS = 20 };

static rbl_chart *chart_over(rbl_chart_axis axis, double least, double most) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_LINES, "title", "subtitle");
    chart->x = chart->y = axis;
    chart->x.label = g_strdup("x");
    chart->y.label = g_strdup("y");
    GArray *points = rbl_chart_series(chart, "series", 0)->points;
    for (int i = 0; i < POINTS; i++) {
        const double value = least + (most - least) * i / (POINTS - 1);
        rbl_chart_points_add(points, rbl_exactly(value), rbl_exactly(value));
    }
    return chart;
}

static char *labels_of(const rbl_axis_plan *plan) {
    GString *labels = g_string_new(NULL);
    for (guint i = 0; i < plan->ticks->len; i++) {
        const char *label = g_array_index(plan->ticks, rbl_tick, i).label;
        g_string_append_printf(labels, "%s%s", labels->len && *label ? " " : "", label);
    }
    return g_string_free(labels, FALSE);
}

static void axes_have_round_labels(void **state) {
    (void)state;
    static const struct {
        rbl_chart_axis axis;
        double least, most;
        const char *labels;
    } CASES[] = {
        {{.scale = RBL_SCALE_LOG}, 0.064, 4.4, "0.1 0.2 0.5 1 2 5"},
        {{.scale = RBL_SCALE_LOG}, 0.3, 0.4, "0.3 0.35 0.4 0.45"},
        {{.scale = RBL_SCALE_LOG}, 0.001, 100, "0.001 0.01 0.1 1 10 100"},
        {{.scale = RBL_SCALE_LOG}, 1e-12, 1e4, "10⁻¹² 10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰ 10² 10⁴"},
        {{.scale = RBL_SCALE_LOG}, 0, 19000, "0 1000 2000 5000 10000 20000"},
        {{.scale = RBL_SCALE_LOG, .floor = 0.01}, 3e-5, 12, "≤0.01 0.1 1 10"},
        {{.scale = RBL_SCALE_LINEAR}, -3, 8, "−2 0 2 4 6 8"},
        {{.scale = RBL_SCALE_LINEAR, .ticks = RBL_TICKS_WHOLE}, 1, 3, "1 2 3"},
        {{.scale = RBL_SCALE_LINEAR, .min = {true, 5}, .max = {true, 6}},
         0,
         100,
         "5 5.2 5.4 5.6 5.8 6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(rbl_chart) chart = chart_over(CASES[i].axis, CASES[i].least, CASES[i].most);
        rbl_axis_plan plan = rbl_axis_plan_new(chart, RBL_X_AXIS, 400, 9);
        g_autofree char *labels = labels_of(&plan);
        assert_string_equal(labels, CASES[i].labels);
        rbl_axis_plan_clear(&plan);
    }
}

static bool labels_are_sound(const rbl_axis_plan *plan, rbl_axis_name name, double length) {
    bool sound = true;
    int count = 0;
    double end = -INFINITY;
    for (guint i = 0; i < plan->ticks->len; i++) {
        const rbl_tick *tick = &g_array_index(plan->ticks, rbl_tick, i);
        const double place = length * rbl_axis_fraction(plan, tick->value);
        sound = sound && place > -1e-3 && place < length + 1e-3;
        if (*tick->label) {
            const double half = (name == RBL_X_AXIS ? rbl_text_width(tick->label, 7.5) : 7.5) / 2;
            sound = sound && place - half > end;
            end = place + half;
            count++;
        }
    }
    return sound && count >= 2;
}

static void any_axis_holds_its_data_and_has_two_labels_that_do_not_touch(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(17);
    for (int trial = 0; trial < 2000; trial++) {
        const double size = pow(10, g_rand_double_range(random, -14, 12));
        const double starts[] = {size, size, 0, -size};
        const double spans[] = {0, 0.01, 1, 30, 1e4, 1e13};
        const double least = starts[g_rand_int_range(random, 0, 4)];
        const double most = least + size * spans[g_rand_int_range(random, 0, 6)];
        const rbl_chart_axis axis = {.scale = g_rand_int_range(random, 0, 3),
                                     .ticks = g_rand_int_range(random, 0, 2)};
        const rbl_axis_name name = trial % 2;
        const double length = g_rand_double_range(random, name == RBL_X_AXIS ? 130 : 45, 500);
        g_autoptr(rbl_chart) chart = chart_over(axis, least, most);
        rbl_axis_plan plan = rbl_axis_plan_new(chart, name, length, 7.5);
        if (!(plan.low <= least && most <= plan.high) || !labels_are_sound(&plan, name, length)) {
            fail_msg("%g to %g on scale %d, %g long: %g to %g, labelled %s", least, most,
                     axis.scale, length, plan.low, plan.high, labels_of(&plan));
        }
        rbl_axis_plan_clear(&plan);
    }
}

typedef struct {
    double left, right, top, bottom;
} box;

static box box_of(const rbl_placed_text *text, double sample) {
    const double width = rbl_text_width(text->text, text->size);
    const double before = width * text->alignment / 2;
    const double half = text->size / 2;
    if (text->rotated) {
        return (box){text->x - half, text->x + half, text->y + before - width, text->y + before};
    }
    return (box){text->x - before - sample, text->x - before + width, text->y - half,
                 text->y + half};
}

static void check_frame(const rbl_chart_frame *frame) {
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(box));
    g_array_append_vals(boxes, &(box){frame->left, frame->right, frame->top, frame->bottom}, 1);
    for (guint i = 0; i < frame->texts->len + frame->legend->len; i++) {
        const bool in_legend = i >= frame->texts->len;
        const rbl_placed_text *text =
            in_legend ? &g_array_index(frame->legend, rbl_placed_text, i - frame->texts->len)
                      : &g_array_index(frame->texts, rbl_placed_text, i);
        const box own = box_of(text, in_legend ? RBL_LEGEND_SAMPLE * text->size : 0);
        assert_true(text->size >= RBL_SMALLEST_FONT);
        assert_true(own.left >= 0 && own.top >= 0 && own.right <= frame->width &&
                    own.bottom <= frame->height);
        for (guint k = 0; k < boxes->len; k++) {
            const box other = g_array_index(boxes, box, k);
            if (own.left < other.right && other.left < own.right && own.top < other.bottom &&
                other.top < own.bottom) {
                fail_msg("'%s' overlaps box %u", text->text, k);
            }
        }
        g_array_append_val(boxes, own);
    }
}

static rbl_chart *random_chart(GRand *random, rbl_chart_kind kind) {
    static const char *const NAMES[] = {"a", "brick-graph",
                                        "bounded-box (margin 16), 2 threads (unranked)",
                                        "load-bearing-wall, 1000 chunks"};
    rbl_chart *chart = rbl_chart_new(
        kind, "voxel/city: size 128 voxels, 40 steps, and a good deal more", "Time a step");
    chart->footer =
        g_strdup("Medians of 5 repeats, with their range (a 94% interval). A processor, 2 cores.");
    chart->x.label =
        g_strdup("worst step, as a multiple of the best ranked; in brackets: unranked");
    chart->y.label = g_strdup("fragment size near the impact (m)");
    const int categories =
        kind == RBL_CHART_BARS || kind == RBL_CHART_HEAT_MAP ? g_rand_int_range(random, 1, 9) : 0;
    for (int i = 0; i < categories; i++) {
        g_ptr_array_add(chart->categories, g_strdup(NAMES[g_rand_int_range(random, 0, 4)]));
    }
    for (int i = g_rand_int_range(random, 1, 9); i > 0; i--) {
        g_autofree char *name = g_strdup_printf("%s %d", NAMES[g_rand_int_range(random, 0, 4)], i);
        rbl_chart_points_add(rbl_chart_series(chart, name, i)->points,
                             rbl_exactly(kind == RBL_CHART_BARS ? 0 : i * i * i),
                             rbl_exactly(kind == RBL_CHART_HEAT_MAP ? 0 : pow(10, i)));
    }
    return chart;
}

static void no_text_overlaps_or_leaves_the_page(void **state) {
    (void)state;
    static const rbl_chart_kind KINDS[] = {RBL_CHART_RANKING, RBL_CHART_LINES, RBL_CHART_BARS,
                                           RBL_CHART_HEAT_MAP};
    g_autoptr(GRand) random = g_rand_new_with_seed(85);
    int laid_out = 0;
    for (int trial = 0; trial < 120; trial++) {
        g_autoptr(rbl_chart) chart = random_chart(random, KINDS[trial % 4]);
        const rbl_figure_layout layout = {.width = g_rand_double_range(random, 150, 520),
                                          .height =
                                              trial % 3 ? 0 : g_rand_double_range(random, 120, 400),
                                          .no_title = g_rand_boolean(random)};
        g_auto(rbl_chart_frame) frame = {0};
        g_autoptr(GError) error = NULL;
        if (rbl_chart_frame_init(&frame, chart, &layout, &error)) {
            assert_near(frame.width, layout.width, 0);
            assert_near(frame.height, layout.height > 0 ? layout.height : frame.height, 1e-9);
            check_frame(&frame);
            laid_out++;
        } else {
            assert_non_null(strstr(error->message, "of at least"));
        }
    }
    assert_in_range(laid_out, 90, 119);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_have_round_labels),
        cmocka_unit_test(any_axis_holds_its_data_and_has_two_labels_that_do_not_touch),
        cmocka_unit_test(no_text_overlaps_or_leaves_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
