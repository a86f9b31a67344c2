// A strip is a film for print, with a row for each outcome and a column for each moment.
#pragma once

#include "harness/results/outcomes.h"
#include "harness/results/pictures/draft.h"

// Returns a draft that is yet to be surveyed, or NULL after an error. The case must have an
// outcome, and if the moments are in seconds, its family must have timelines.
rbl_draft *rbl_strip_draft(rbl_draft_source source, const rbl_chosen_moments *chosen,
                           const rbl_figure_layout *layout, GError **error);

// Returns the number of moments in such a draft.
size_t rbl_strip_length(const rbl_draft *strip);
