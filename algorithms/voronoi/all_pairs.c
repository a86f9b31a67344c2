// All pairs: the definition, carried out. Each cell starts as the solid's box and is cut halfway
// to every other site, so the cost grows with the square of their number.
#include "algorithms/voronoi/shatter.h"

enum { LIMIT };

static const rbl_option OPTIONS[] = {
    [LIMIT] = {"limit", "it is skipped with more sites than this", 5000, 1, RBL_VORONOI_MAX_SITES,
               .whole = true},
};

typedef struct {
    rbl_memory *memory;
    double limit;
    const rbl_domain *domain;
} all_pairs;

static rbl_status create(const rbl_domain *rehearsal, const rbl_context *context, void **state) {
    (void)rehearsal;
    all_pairs *self = *state = RBL_NEW(context->memory, all_pairs, 1);
    if (!self) {
        return RBL_OUT_OF_MEMORY;
    }
    *self = (all_pairs){context->memory, rbl_option_value(context, OPTIONS, LIMIT)};
    return RBL_OK;
}

static void make_cell(void *state, uint32_t thread, uint32_t position, rbl_cell *cell) {
    (void)thread;
    const rbl_domain *domain = ((const all_pairs *)state)->domain;
    const rbl_site *sites = domain->sites.items;
    rbl_cell_start(cell, domain->container, sites[position].at);
    for (size_t i = 0; i < domain->sites.count && cell->count > 0; i++) {
        if (i != position) {
            rbl_cell_bisect(cell, rbl_vec3_sub(sites[i].at, sites[position].at), domain->tolerance,
                            sites[i].index);
        }
    }
}

static rbl_status shatter(void *state, const rbl_domain *domain, rbl_collector *out) {
    all_pairs *self = state;
    if ((double)domain->sites.count > self->limit) {
        return RBL_UNSUPPORTED;
    }
    self->domain = domain;
    const rbl_cell_source source = {domain->sites.items, (uint32_t)domain->sites.count, make_cell,
                                    self};
    return rbl_shatter(&source, domain, out);
}

static void destroy(void *state) { rbl_free(((all_pairs *)state)->memory, state); }

const rbl_voronoi_algorithm rbl_voronoi_all_pairs = {
    .about = {.name = "all-pairs",
              .summary = "cuts each cell by every other site",
              .exact = true,
              .threaded = true,
              .limits = "more sites than all-pairs.limit, which is 5000 by default",
              .options = OPTIONS,
              .option_count = RBL_COUNT(OPTIONS)},
    .create = create,
    .shatter = shatter,
    .destroy = destroy,
};
