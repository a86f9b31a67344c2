#include "algorithms/core/random.h"
#include "harness/results/statistics.h"
#include "tests/testing.h"

static void medians_and_percentiles(void **state) {
    (void)state;
    double values[200];
    for (size_t i = 0; i < 200; i++) {
        values[i] = 200 - (double)i;
    }
    rbl_sort(values, 200);
    assert_near(rbl_median(values, 200), 100.5, 0);
    assert_near(rbl_median(values, 5), 3, 0);
    assert_near(rbl_percentile(values, 200, 99), 198, 0);
    assert_near(rbl_percentile(values, 100, 99), 99, 0);
    assert_near(rbl_percentile(values, 99, 99), 99, 0);
    assert_near(rbl_percentile(values, 1, 99), 1, 0);
}

static void the_exact_bootstrap_matches_resampling(void **state) {
    (void)state;
    enum { RESAMPLES = 20000 };
    static double medians[RESAMPLES];
    static const size_t COUNTS[] = {3, 5, 9, 15, 31};
    for (size_t c = 0; c < 5; c++) {
        const size_t count = COUNTS[c];
        rbl_random random = rbl_random_stream(count, 0);
        double samples[31];
        for (size_t i = 0; i < count; i++) {
            samples[i] = rbl_random_unit(&random);
        }
        for (size_t r = 0; r < RESAMPLES; r++) {
            double drawn[31];
            for (size_t i = 0; i < count; i++) {
                drawn[i] = samples[rbl_random_below(&random, count)];
            }
            rbl_sort(drawn, count);
            medians[r] = drawn[count / 2];
        }
        rbl_sort(medians, RESAMPLES);
        const rbl_estimate exact = rbl_estimate_median(samples, count);
        assert_near(exact.low, medians[RESAMPLES / 40], 0);
        assert_near(exact.high, medians[RESAMPLES - RESAMPLES / 40], 0);
    }
}

static void ratios_are_paired_so_shared_drift_cancels(void **state) {
    (void)state;
    const rbl_estimate ratio =
        rbl_estimate_ratio((double[]){2, 20, 6, 200, 8}, (double[]){1, 10, 3, 100, 4}, 5);
    assert_near(ratio.low, 2, 0);
    assert_near(ratio.high, 2, 0);
}

static void few_samples_give_their_range(void **state) {
    (void)state;
    const double samples[] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (size_t count = 2; count <= RBL_MOST_FOR_RANGE + 1; count++) {
        assert_near(rbl_estimate_median(samples, count).low, count <= RBL_MOST_FOR_RANGE ? 1 : 2,
                    0);
    }
}

static void one_sample_has_no_interval(void **state) {
    (void)state;
    const rbl_estimate one = rbl_estimate_median((double[]){7}, 1);
    assert_true(one.value == 7 && isnan(one.low) && isnan(one.high));
    assert_true(isnan(rbl_estimate_median(NULL, 0).value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_and_percentiles),
        cmocka_unit_test(the_exact_bootstrap_matches_resampling),
        cmocka_unit_test(ratios_are_paired_so_shared_drift_cancels),
        cmocka_unit_test(few_samples_give_their_range),
        cmocka_unit_test(one_sample_has_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
