// Cases that differ only in their seed, taken together: does a ranking hold on problems that nobody
// tuned for?
#pragma once

#include "harness/results/contest.h"
#include "harness/results/figures.h"
#include "harness/results/results.h"
#include "harness/results/tables/table.h"
#include "plots/chart.h"

typedef struct {
    char *title;
    const rbl_group *first;
    GHashTable *seeds;   // from their text to their index
    GPtrArray *groups;   // of rbl_group, in the order of the results
    rbl_contest contest; // its cases are the seeds, and its scores the median times
} rbl_pool;

// Of rbl_pool, each with two seeds or more. It borrows the results.
GPtrArray *rbl_pools_of(const rbl_results *results);

// The case's pool, if that has so many seeds that a table for each would bury the summary; or NULL.
const rbl_pool *rbl_pool_standing_for(const GPtrArray *pools, const rbl_group *group);

// Of rbl_group: the cases that get figures of their own, in order. It borrows the results.
GPtrArray *rbl_cases_to_draw(const rbl_results *results, rbl_figure_scope scope);

static inline guint rbl_pool_size(const rbl_pool *pool) { return g_hash_table_size(pool->seeds); }

// The median of a time or the mean of a metric, over the seeds that have it.
rbl_pooled rbl_pooled_column(const rbl_pool *pool, const rbl_entrant *entrant, const char *column);

// The ranking time of `entrant` over that of `other`, seed by seed.
rbl_pooled rbl_pooled_ratio(const rbl_pool *pool, const rbl_entrant *entrant,
                            const rbl_entrant *other);

// The seeds on which it was the fastest of those that set a standard.
size_t rbl_pooled_wins(const rbl_pool *pool, const rbl_entrant *entrant);

// The first that is ranked or, in a family with no verdicts, built in. May be NULL.
const rbl_entrant *rbl_pool_standard(const rbl_pool *pool);

// A trial that shows why the entrant is not ranked; or NULL.
const rbl_row *rbl_pooled_miss(const rbl_pool *pool, const rbl_entrant *entrant);

// In pool_dataset.c -------------------------------------------------------------------------------
// A row for each algorithm of each pool, with a column for each time and metric.

rbl_dataset *rbl_pools_dataset(rbl_pool *const *pools, guint count);

// The counterparts, for print, of the two sheets below.
rbl_sheet *rbl_pool_printed_ranking(rbl_pool *pool);
rbl_sheet *rbl_pool_printed_outcomes(rbl_pool *pool);

// In pool_views.c ---------------------------------------------------------------------------------
// Tables and a chart of a pool of seeds.

rbl_sheet *rbl_pool_ranking(const rbl_pool *pool);

// A row for each headline metric, and a column for each algorithm.
rbl_sheet *rbl_pool_outcomes(const rbl_pool *pool);

// Its footer is set.
rbl_chart *rbl_pool_chart(const rbl_pool *pool);

// CSV and JSON have a row for each algorithm and column. Text and Markdown have those two sheets.
void rbl_pools_write(const GPtrArray *pools, rbl_table_format format, FILE *out);
