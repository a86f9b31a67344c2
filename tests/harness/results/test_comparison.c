#include "algorithms/core/random.h"
#include "harness/results/comparison.h"
#include "harness/results/findings.h"
#include "harness/results/tables/table.h"
#include "tests/harness/results/made_up.h"

enum { ROWS = 8 };

typedef struct {
    size_t repeats;
    double factor;
    size_t
        slowed; // repeats in which the machine adds 70% to a time, and 40% to the calibration loop
    size_t
        preempted; // repeats that lose 120% of their time, which the calibration loop does not see
    const rbl_criteria *criteria;
} conditions;

// Row i takes about i + 1 ms, within 10%, and the first takes `factor` times that. The last two
// are exact, and the others' errors fall as their times rise.
static rbl_results *make_up(uint64_t seed, conditions given) {
    rbl_results *results = made_up_results();
    rbl_group *group = made_up_case(results, "b", "", given.criteria);
    rbl_random random = rbl_random_stream(seed, 0);
    for (size_t i = 0; i < ROWS; i++) {
        double times[MOST_REPEATS];
        double calibration_ms[MOST_REPEATS];
        double lost[MOST_REPEATS];
        double disturbed[MOST_REPEATS];
        for (size_t k = 0; k < given.repeats; k++) {
            const double time =
                (i ? (double)i + 1 : given.factor) * (1 + 0.1 * rbl_random_unit(&random));
            disturbed[k] = k < given.preempted;
            lost[k] = 1.2 * time * disturbed[k];
            calibration_ms[k] = k < given.slowed ? 1.4 : 1;
            times[k] = time * (k < given.slowed ? 1.7 : 1) + lost[k];
        }
        rbl_record *trial = made_up_trial((char[]){(char)('a' + i), 0}, 0.5 / ((double)i + 1),
                                          times, given.repeats, 1);
        rbl_record_set_number(trial, "exact", i >= ROWS - 2);
        set_list(trial, "yardstick_ms", calibration_ms, given.repeats);
        set_list(trial, "lost_ms", lost, given.repeats);
        set_list(trial, "disturbed", disturbed, given.repeats);
        made_up_add(group, trial);
    }
    rbl_group_finish(group);
    return results;
}

static rbl_comparison compare_under(uint64_t seed, conditions first, conditions second,
                                    double noise) {
    g_autoptr(rbl_results) a = make_up(2 * seed, first);
    g_autoptr(rbl_results) b = make_up(2 * seed + 1, second);
    g_autoptr(GArray) pairs = rbl_pairs_of(a, b);
    const rbl_comparison found = rbl_compare(a, b, pairs, (rbl_comparing){.noise = noise});
    rbl_dataset_free(found.table);
    return found;
}

static rbl_comparison compare(uint64_t seed, size_t repeats, double factor, double noise) {
    return compare_under(seed, (conditions){repeats, 1}, (conditions){repeats, factor}, noise);
}

// Half of the false alarms at 5% are "slower". With no correction there would be about 70.
static void false_alarms_are_as_rare_as_promised(void **state) {
    (void)state;
    uint32_t alarms = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        alarms += compare(seed, 15, 1, 0).worst_change > 0;
    }
    assert_in_range(alarms, 1, 18);
}

static void a_slower_trial_is_caught_unless_it_is_within_the_noise(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_near(compare(seed, 9, 1.2, 0.05).worst_change, 0.2, 0.08);
        assert_true(compare(seed, 9, 1.2, 0.25).worst_change == 0);
        assert_true(compare(seed, 9, 0.5, 0.05).worst_change == 0);
    }
    assert_int_equal(compare(1, 5, 9, 0.05).repeats_needed, 6);
    assert_int_equal(compare(1, 6, 9, 0.05).repeats_needed, 0);
}

static void a_busy_machine_is_not_taken_for_a_change(void **state) {
    (void)state;
    static const struct {
        conditions first, second;
        double worst_change;
        uint32_t busy;
    } CASES[] = {{{15, 1}, {15, 1, .slowed = 15}, 0, ROWS},
                 {{15, 1}, {15, 1, .slowed = 8}, 0, 0},
                 {{15, 1, .slowed = 8}, {15, 1.2}, 0.2, 0},
                 {{15, 1, .slowed = 15}, {15, 1.2, .slowed = 15}, 0.2, 0},
                 {{15, 1}, {15, 2, .slowed = 15}, 2.4, ROWS - 1},
                 {{15, 1}, {15, 1, .preempted = 15}, 0, ROWS},
                 {{15, 1, .preempted = 15}, {15, 1}, 0, ROWS},
                 {{15, 1}, {15, 1.2, .preempted = 8}, 0.2, 0},
                 {{15, 1}, {15, 2, .preempted = 15}, 3.4, ROWS - 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const rbl_comparison found = compare_under(1, CASES[i].first, CASES[i].second, 0.05);
        assert_near(found.worst_change, CASES[i].worst_change, 0.15);
        assert_int_equal(found.busy, CASES[i].busy);
    }
}

static void a_reversed_ranking_is_noticed_unless_the_machine_was_busy(void **state) {
    (void)state;
    g_autoptr(rbl_results) stored = make_up(1, (conditions){5, 1});
    static const struct {
        conditions again;
        const char *words;
    } CASES[] = {{{5, 1.5}, "8 of 8"},
                 {{5, 2}, "8 of 8"},
                 {{5, 3.5}, "5 of 8"},
                 {{5, 3.5, .preempted = 5}, "not tested"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(rbl_results) again = make_up(2, CASES[i].again);
        uint32_t failures = 0;
        g_autoptr(rbl_dataset) table = rbl_reproduction_dataset(stored, again, &failures);
        assert_contains(table->sheet->notes->pdata[1], CASES[i].words);
    }
}

static void a_budget_buys_the_most_accurate_that_fits(void **state) {
    (void)state;
    static const struct {
        rbl_criteria criteria;
        const char *label;
    } CASES[] = {{{0.9}, "none"}, {{3.5}, "c"}, {{100}, "g"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(rbl_results) made =
            make_up(1, (conditions){5, 1, .criteria = &CASES[i].criteria});
        const rbl_row *best = rbl_group_best_within_budget(rbl_results_group(made, 0));
        assert_string_equal(best ? best->label : "none", CASES[i].label);
    }
}

static void findings_give_the_error_beside_the_time(void **state) {
    (void)state;
    g_autoptr(rbl_results) made = make_up(1, (conditions){5, 1});
    g_autoptr(GPtrArray) findings = rbl_group_findings(rbl_results_group(made, 0));
    assert_contains(findings->pdata[0],
                    "within the tolerances is a, with error 0.500 m: its worst");
    assert_contains(findings->pdata[1],
                    "The fastest exact algorithm is g: its worst step takes 7.");
    assert_contains(findings->pdata[2], "is f, with error 0.0833 m: its worst step takes 6.");
    assert_contains(findings->pdata[2], "times as fast as g.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(false_alarms_are_as_rare_as_promised),
        cmocka_unit_test(a_slower_trial_is_caught_unless_it_is_within_the_noise),
        cmocka_unit_test(a_busy_machine_is_not_taken_for_a_change),
        cmocka_unit_test(a_reversed_ranking_is_noticed_unless_the_machine_was_busy),
        cmocka_unit_test(findings_give_the_error_beside_the_time),
        cmocka_unit_test(a_budget_buys_the_most_accurate_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
