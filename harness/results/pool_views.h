// Tables and a chart of a pool of seeds.
#ifndef RBL_HARNESS_RESULTS_POOL_VIEWS_H
#define RBL_HARNESS_RESULTS_POOL_VIEWS_H

#include "harness/results/pools.h"
#include "harness/results/table.h"
#include "plots/chart.h"

rbl_sheet *rbl_pool_ranking(const rbl_pool *pool);

// A row for each headline metric, and a column for each algorithm.
rbl_sheet *rbl_pool_outcomes(const rbl_pool *pool);

// Its footer is set.
rbl_chart *rbl_pool_chart(const rbl_pool *pool);

// CSV and JSON have a row for each algorithm and column. The other formats have those two sheets.
void rbl_pools_write(const GPtrArray *pools, rbl_table_format format, FILE *out);

#endif
