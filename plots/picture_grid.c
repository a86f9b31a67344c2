// Tries every number of columns. If the height is given, the one with the largest panels wins.
// Otherwise it is the one with the most panel area for its height.
#include "plots/picture_grid.h"

#include <math.h>

// Sizes of a panel's content in points, as the side of a square of the same area.
enum { LEAST_SCENE = 22, EASY_SCENE = 50, EASY_DIAGRAM = 70, AMPLE = 185 };

// A picture whose height is not given keeps to the first of these fractions of a page in which its
// panels are easy to read. The rows of a strip may take it all.
static const double PAGE_FRACTIONS[] = {0.5, 0.65, 0.8, 1};
static const double PAGE_HEIGHT = 230 * RBL_POINTS_PER_MM;

// The least width of a picture, and of its cells, when the width is not given.
static const double NARROWEST = 85 * RBL_POINTS_PER_MM, NARROWEST_CELL = 110;

// What the choice depends on.
typedef struct {
    const rbl_picture *picture;
    const rbl_figure_layout *layout;
    rbl_diagram_margins margins;
    double aspect, text_width;
    bool stretches;           // the content need not keep its aspect
    rbl_canvas_size least[3]; // of the content, by the lines of the vertical axes' titles
} demands;

// A choice of columns, with its content as large as the width allows.
typedef struct {
    rbl_picture_grid grid;
    rbl_canvas_size least;
    double rows, fixed_height; // the page is as high as the second, plus the content of each row
} candidate;

static demands demands_of(const rbl_picture *picture, const rbl_figure_layout *layout) {
    const double font = rbl_layout_font_size(layout);
    const rbl_diagram *first = picture->panels[0].diagram;
    demands self = {.picture = picture,
                    .layout = layout,
                    .aspect = first ? rbl_diagram_aspect(first) : picture->aspect,
                    .text_width = rbl_picture_text_width(picture, layout),
                    .stretches = first && !first->to_scale};
    self.least[0] = (rbl_canvas_size){.width = LEAST_SCENE / sqrt(self.aspect),
                                      .height = LEAST_SCENE * sqrt(self.aspect)};
    for (size_t i = 0; first && i < picture->panel_count; i++) {
        const rbl_diagram *diagram = picture->panels[i].diagram;
        const rbl_diagram_margins own = rbl_diagram_margins_of(diagram, font);
        self.margins = (rbl_diagram_margins){.left = fmax(self.margins.left, own.left),
                                             .right = fmax(self.margins.right, own.right),
                                             .top = own.top,
                                             .bottom = own.bottom};
        for (uint32_t lines = 1; lines <= 2; lines++) {
            const rbl_canvas_size size = rbl_diagram_least_size(diagram, font, lines);
            rbl_canvas_size *least = &self.least[lines];
            least->width = fmax(least->width, size.width);
            least->height = fmax(least->height, size.height);
            if (!self.stretches) {
                least->width = fmax(least->width, least->height / self.aspect);
                least->height = least->width * self.aspect;
            }
        }
    }
    return self;
}

// Returns the width of a page, less that of its cells.
static double width_beside_cells(const demands *self, const rbl_picture_grid *grid) {
    return 2 * rbl_picture_margin(self->layout) + grid->titles_width +
           rbl_picture_column_gap(self->picture, self->layout) * (double)(grid->columns - 1);
}

static double least_cell_width(const demands *self, const candidate *choice) {
    return fmax(self->text_width, self->margins.left + choice->least.width + self->margins.right);
}

static candidate candidate_of(const demands *self, size_t columns, uint32_t title_lines) {
    const double font = rbl_layout_font_size(self->layout);
    return (candidate){
        .grid = {.layout = *self->layout,
                 .columns = columns,
                 .margins = self->margins,
                 .titles_width = title_lines > 0 ? rbl_diagram_titles_width(font, title_lines) : 0},
        .least = self->least[title_lines],
        .rows = (double)rbl_picture_row_count(self->picture, columns)};
}

// Returns false if the cells would be too narrow.
static bool set_width(const demands *self, candidate *choice, double width) {
    rbl_picture_grid *grid = &choice->grid;
    grid->page.width = width;
    grid->cell_width = (width - width_beside_cells(self, grid)) / (double)grid->columns;
    if (grid->cell_width < least_cell_width(self, choice) - 1e-6) {
        return false;
    }
    grid->content.height = 0;
    choice->fixed_height = rbl_picture_measure(self->picture, grid);
    grid->content.width = grid->cell_width - self->margins.left - self->margins.right;
    if (self->layout->width == 0 && self->layout->height == 0) {
        grid->content.width =
            fmin(grid->content.width, fmax(AMPLE / sqrt(self->aspect), choice->least.width));
    }
    grid->content.height = fmax(grid->content.width * self->aspect, choice->least.height);
    return true;
}

// Returns false if the content would be too small.
static bool fit_height(const demands *self, candidate *choice, double height) {
    rbl_canvas_size *content = &choice->grid.content;
    const double room = (height - choice->fixed_height) / choice->rows;
    if (self->stretches && self->layout->height > 0) {
        content->height *= 2;
    }
    if (room < content->height) {
        content->width = self->stretches ? content->width : room / self->aspect;
        content->height = room;
    }
    choice->grid.page.height = choice->fixed_height + choice->rows * content->height;
    return content->height >= choice->least.height - 1e-6;
}

static double area_of(const candidate *choice) {
    return choice->grid.content.width * choice->grid.content.height;
}

// A diagram that has been squashed counts as no wider than suits its height.
static double score_of(const demands *self, const candidate *choice) {
    const rbl_canvas_size content = choice->grid.content;
    const double area = fmin(content.width, 1.5 * content.height / self->aspect) * content.height;
    return self->layout->height > 0 ? area : area / choice->grid.page.height;
}

// Returns false if no candidate fits that height with content of at least that area.
static bool choose_within(const demands *self, const GArray *candidates, double height,
                          double least_area, candidate *best) {
    double best_score = 0;
    for (guint i = 0; i < candidates->len; i++) {
        candidate choice = g_array_index(candidates, candidate, i);
        if (fit_height(self, &choice, height) && area_of(&choice) >= least_area &&
            score_of(self, &choice) > best_score) {
            best_score = score_of(self, &choice);
            *best = choice;
        }
    }
    return best_score > 0;
}

static bool choose(const demands *self, const GArray *candidates, double width, candidate *best) {
    if (self->layout->height > 0) {
        return choose_within(self, candidates, self->layout->height, 0, best);
    }
    const double easy = self->picture->panels[0].diagram ? EASY_DIAGRAM : EASY_SCENE;
    const double page = fmax(PAGE_HEIGHT, 1.3 * width);
    const bool has_rows = self->picture->row_headings->len > 1;
    for (size_t i = 0; !has_rows && i < G_N_ELEMENTS(PAGE_FRACTIONS); i++) {
        const double height = fmax(PAGE_FRACTIONS[i] * page, 0.85 * width);
        if (choose_within(self, candidates, height, easy * easy, best)) {
            return true;
        }
    }
    return choose_within(self, candidates, page, 0, best) ||
           choose_within(self, candidates, INFINITY, 0, best);
}

// The rows of a strip are broken only if they must be, so that its columns line up.
static GArray *list_candidates(const demands *self, double width) {
    const rbl_picture *picture = self->picture;
    const bool has_axes = picture->panels[0].diagram != NULL;
    const size_t most_columns = picture->panel_count / MAX(picture->row_headings->len, 1);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(candidate));
    for (size_t columns = most_columns; columns > 0; columns--) {
        for (uint32_t lines = has_axes ? 1 : 0; lines <= (has_axes ? 2 : 0); lines++) {
            candidate choice = candidate_of(self, columns, lines);
            if (set_width(self, &choice, width)) {
                g_array_append_val(candidates, choice);
            }
        }
        if (picture->row_headings->len > 1 && columns == most_columns && candidates->len > 0) {
            break;
        }
    }
    return candidates;
}

static rbl_canvas_size size_needed(const demands *self, const GArray *candidates) {
    if (candidates->len == 0) {
        const candidate single = candidate_of(self, 1, self->picture->panels[0].diagram ? 2 : 0);
        return (rbl_canvas_size){.width = width_beside_cells(self, &single.grid) +
                                          least_cell_width(self, &single)};
    }
    double height = INFINITY;
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *choice = &g_array_index(candidates, candidate, i);
        height = fmin(height, choice->fixed_height + choice->rows * choice->least.height);
    }
    return (rbl_canvas_size){.height = height};
}

// Narrows a page whose width was not given, if its cells are wider than their content.
static void trim_width(const demands *self, candidate *best) {
    const rbl_canvas_size content = best->grid.content;
    const double cell = fmax(fmax(NARROWEST_CELL, least_cell_width(self, best)),
                             self->margins.left + content.width + self->margins.right);
    const double width =
        fmax(NARROWEST, width_beside_cells(self, &best->grid) + cell * (double)best->grid.columns);
    candidate trimmed = *best;
    if (width < best->grid.page.width && set_width(self, &trimmed, width)) {
        trimmed.grid.content = content;
        if (fit_height(self, &trimmed,
                       self->layout->height > 0 ? self->layout->height : INFINITY)) {
            *best = trimmed;
        }
    }
}

bool rbl_picture_grid_choose(rbl_picture_grid *grid, const rbl_picture *picture,
                             const rbl_figure_layout *layout, rbl_canvas_size *needed) {
    const demands self = demands_of(picture, layout);
    const double width = layout->width > 0 ? layout->width : RBL_PICTURE_WIDTH;
    g_autoptr(GArray) candidates = list_candidates(&self, width);
    candidate best = {0};
    if (!choose(&self, candidates, width, &best)) {
        *needed = size_needed(&self, candidates);
        return false;
    }
    if (layout->width == 0) {
        trim_width(&self, &best);
    }
    *grid = best.grid;
    if (layout->height > 0) {
        grid->top = (layout->height - grid->page.height) / 2;
        grid->page.height = layout->height;
    }
    return true;
}
