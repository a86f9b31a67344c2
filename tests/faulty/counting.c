// The smallest whole family: add up the numbers from 1 to `count`. It shows that the harness needs
// nothing but a declaration, and is the example in docs/extending.md.

#include "tests/faulty/counting.h"

#include "harness/run/meter.h"

enum { KEY_COUNT = RBL_FIRST_FAMILY_KEY };
enum { METRIC_SUM, METRIC_ERROR };

static const rbl_key KEYS[] = {
    RBL_COMMON_KEYS("how often to add them up"),
    [KEY_COUNT] = {"count", "the last number", "numbers", .type = RBL_KEY_WHOLE, .min = 1,
                   .max = 1e6, .fallback = "100"},
    {0},
};

static bool check(rbl_settings *settings, GError **error) {
    (void)error;
    if (!settings->values[RBL_KEY_STEPS].present) {
        settings->values[RBL_KEY_STEPS] = (rbl_value){.present = true, .number = 3};
    }
    return true;
}

static const rbl_schema SCHEMA = {"counting", KEYS, check};

static const rbl_metric METRICS[] = {
    [METRIC_SUM] = {"sum", "1", "the answer", RBL_LAST, .headline = true},
    [METRIC_ERROR] = {"sum_error", "1", "how far off it is", RBL_MAX, RBL_LOWER_IS_BETTER, true},
};

static const rbl_tolerance TOLERANCES[] = {
    {.metric = "sum_error", .share = 0.001, .share_of = "sum"}};

typedef struct {
    rbl_about about;
    double (*add_up)(double count, const double *options);
} algorithm;

static const rbl_option OPTIONS[] = {
    {"precision", "rough drops a term", .choices = (const char *const[]){"full", "rough", NULL}}};

static bool is_full(const double *options) { return options[0] == 0; }

static double by_formula(double count, const double *options) {
    return count * (count + is_full(options)) / 2;
}

static double by_area(double count, const double *options) {
    (void)options;
    return count * count / 2;
}

static const algorithm ALGORITHMS[] = {
    {{"formula", "the closed form", .exact = true, .options = OPTIONS, .option_count = 1,
      .stays_exact = is_full},
     by_formula},
    {{"area", "half the square"}, by_area},
};

static const rbl_about *algorithm_at(size_t index) {
    return index < RBL_COUNT(ALGORITHMS) ? &ALGORITHMS[index].about : NULL;
}

static void judge(const rbl_job *job, rbl_meter *meter, double count, double sum) {
    double right = 0;
    for (int number = 1; number <= count; number++) {
        right += number;
    }
    if (job->exact && sum != right) {
        rbl_meter_fail(meter, RBL_VERDICT_WRONG, "the sum is %g, not %g", sum, right);
    }
    rbl_meter_record(meter, METRIC_SUM, sum);
    rbl_meter_record(meter, METRIC_ERROR, fabs(sum - right));
}

static void run(const rbl_job *job, rbl_meter *meter) {
    const double count = job->scenario->settings->values[KEY_COUNT].number;
    rbl_meter_start(meter, RBL_PHASE_SETUP);
    bool going = rbl_meter_stop(meter, RBL_OK);
    for (size_t step = 0; going && step < job->steps; step++) {
        rbl_meter_start(meter, RBL_PHASE_STEP);
        const double sum = ((const algorithm *)job->algorithm)->add_up(count, job->context.options);
        going = rbl_meter_stop(meter, RBL_OK);
        rbl_meter_hash(meter, (uint64_t)sum);
        if (going && job->judged) {
            judge(job, meter, count, sum);
        }
    }
}

const rbl_family counting_family = {
    .schema = &SCHEMA,
    .summary = "adds up numbers",
    .metrics = METRICS,
    .metric_count = RBL_COUNT(METRICS),
    .error_metric = "sum_error",
    .tolerances = TOLERANCES,
    .tolerance_count = RBL_COUNT(TOLERANCES),
    .algorithm_at = algorithm_at,
    .run = run,
};
