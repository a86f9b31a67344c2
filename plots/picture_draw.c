// Sets the parts of a picture down its page. The same walk measures it and draws it.
#include "plots/picture_grid.h"

#include <math.h>

// In units of the font's size. A word longer than LONGEST_WORD may be broken.
static const double TITLE_SIZE = 1.15, TEXT_GAP = 0.2, ROW_GAP = 0.55, LONGEST_WORD = 9;

static const double RULE = 0.4; // points

typedef struct {
    const rbl_picture *picture;
    const rbl_picture_grid *grid;
    rbl_canvas canvas;
    double left, width; // of all that is within the margins
} page_walk;

static rbl_text_style centred(double font_size, bool heading) {
    return (rbl_text_style){.size = font_size, .alignment = PANGO_ALIGN_CENTER, .heading = heading};
}

double rbl_picture_margin(const rbl_figure_layout *layout) { return layout->no_title ? 1 : 6; }

double rbl_picture_column_gap(const rbl_picture *picture, const rbl_figure_layout *layout) {
    return rbl_layout_font_size(layout) * (picture->row_headings->len > 0 ? 0.4 : 0.8);
}

// A section is a row of a strip, or the whole of any other picture. It may take several rows.
static size_t section_length(const rbl_picture *picture) {
    return picture->panel_count / MAX(picture->row_headings->len, 1);
}

size_t rbl_picture_row_count(const rbl_picture *picture, size_t columns) {
    return MAX(picture->row_headings->len, 1) * ((section_length(picture) + columns - 1) / columns);
}

double rbl_picture_text_width(const rbl_picture *picture, const rbl_figure_layout *layout) {
    const double font = rbl_layout_font_size(layout);
    double width = 0;
    for (size_t i = 0; i < picture->panel_count; i++) {
        width = fmax(width, rbl_widest_word(picture->panels[i].heading, centred(font, true)));
        width = fmax(width, rbl_widest_word(picture->panels[i].note, centred(font, false)));
    }
    return fmin(width, LONGEST_WORD * font);
}

static bool has_column_headings(const page_walk *walk) {
    return walk->picture->row_headings->len > 1 &&
           walk->grid->columns == section_length(walk->picture);
}

static double cell_left(const page_walk *walk, size_t column) {
    const rbl_picture_grid *grid = walk->grid;
    const double gap = rbl_picture_column_gap(walk->picture, &grid->layout);
    return walk->left + grid->titles_width + (grid->cell_width + gap) * (double)column;
}

static rbl_rect content_place(const page_walk *walk, size_t column, double y) {
    const rbl_picture_grid *grid = walk->grid;
    const double spare =
        grid->cell_width - grid->margins.left - grid->content.width - grid->margins.right;
    return (rbl_rect){.x = cell_left(walk, column) + grid->margins.left + spare / 2,
                      .y = y + grid->margins.top,
                      .width = grid->content.width,
                      .height = grid->content.height};
}

static void draw_content(const page_walk *walk, const rbl_picture_panel *panel, size_t column,
                         double y) {
    const rbl_picture_grid *grid = walk->grid;
    rbl_rect in = content_place(walk, column, y);
    if (!panel->diagram) {
        rbl_draw_image(&walk->canvas, panel->image, in);
        return;
    }
    rbl_diagram_draw(&walk->canvas, panel->diagram, in);
    if (column == 0) {
        in.x -= grid->margins.left + grid->titles_width;
        in.width = grid->titles_width;
        rbl_diagram_draw_titles(&walk->canvas, panel->diagram, in);
    }
}

// Returns the height of the text. It is centred on the content, if it is short enough.
static double set_in_cell(const page_walk *walk, const char *text, bool heading, size_t column,
                          double y) {
    const rbl_picture_grid *grid = walk->grid;
    const rbl_text_style style = centred(walk->canvas.font_size, heading);
    const rbl_canvas_size size = rbl_measure_text(text, style, grid->cell_width);
    if (walk->canvas.cairo) {
        const double shift = fmin((grid->margins.left - grid->margins.right) / 2,
                                  (grid->cell_width - size.width) / 2);
        rbl_draw_text(&walk->canvas, text, style, cell_left(walk, column) + shift, y,
                      grid->cell_width);
    }
    return size.height;
}

// Sets a row's panels, and returns the height of the text under them.
static double set_row(const page_walk *walk, const rbl_picture_panel *panels, size_t count,
                      double top, double text_top) {
    double height = 0;
    for (size_t i = 0; i < count; i++) {
        if (walk->canvas.cairo) {
            draw_content(walk, &panels[i], i, top);
        }
        const char *heading = has_column_headings(walk) ? "" : panels[i].heading;
        const double below = set_in_cell(walk, heading, true, i, text_top);
        height =
            fmax(height, below + set_in_cell(walk, panels[i].note, false, i, text_top + below));
    }
    return height;
}

// Sets a paragraph across the page with a gap after it, and returns the height of both.
static double set_paragraph(const page_walk *walk, const char *text, double size, bool heading,
                            double y, double gap) {
    const rbl_text_style style = {.size = size, .alignment = PANGO_ALIGN_LEFT, .heading = heading};
    const double height =
        rbl_draw_text(&walk->canvas, text, style, walk->left, y, walk->width).height;
    return height > 0 ? height + gap : 0;
}

// A rule parts the headings from the first row's. Returns their height, with a gap after them.
static double set_column_headings(const page_walk *walk, double y) {
    const double gap = TEXT_GAP * walk->canvas.font_size;
    double height = 0;
    for (size_t i = 0; i < walk->grid->columns; i++) {
        height = fmax(height, set_in_cell(walk, walk->picture->panels[i].heading, true, i, y));
    }
    for (size_t i = 0; walk->canvas.cairo && i < walk->grid->columns; i++) {
        rbl_set_paint(&walk->canvas, RBL_INK);
        cairo_rectangle(walk->canvas.cairo, cell_left(walk, i), y + height + gap / 2,
                        walk->grid->cell_width, RULE);
        cairo_fill(walk->canvas.cairo);
    }
    return height + 2 * gap;
}

// Returns where the panels end, with a gap after them. `text_heights` may be NULL.
static double set_panels(const page_walk *walk, double y, double *text_heights) {
    const rbl_picture *picture = walk->picture;
    const rbl_picture_grid *grid = walk->grid;
    const double font = walk->canvas.font_size;
    const size_t length = section_length(picture);
    if (has_column_headings(walk)) {
        y += set_column_headings(walk, y);
    }
    for (size_t first = 0, row = 0; first < picture->panel_count; row++) {
        if (picture->row_headings->len > 0 && first % length == 0) {
            y += set_paragraph(walk, picture->row_headings->pdata[first / length], font, true, y,
                               TEXT_GAP * font);
        }
        const size_t count = MIN(grid->columns, length - first % length);
        const double text_top =
            y + grid->margins.top + grid->content.height + grid->margins.bottom + TEXT_GAP * font;
        const double text_height = set_row(walk, picture->panels + first, count, y, text_top);
        if (text_heights) {
            text_heights[row] = text_height;
        }
        y = text_top + grid->text_heights[row] + ROW_GAP * font;
        first += count;
    }
    return y;
}

// Returns where the picture ends.
static double set_picture(const rbl_picture *picture, const rbl_picture_grid *grid,
                          rbl_canvas canvas, double *text_heights) {
    const double font = rbl_layout_font_size(&grid->layout);
    const double gap = ROW_GAP * font;
    const double margin = rbl_picture_margin(&grid->layout);
    canvas.font_size = font;
    canvas.greyscale = grid->layout.greyscale;
    const page_walk walk = {.picture = picture,
                            .grid = grid,
                            .canvas = canvas,
                            .left = margin,
                            .width = grid->page.width - 2 * margin};
    double y = grid->top + margin;
    if (!grid->layout.no_title) {
        y += set_paragraph(&walk, picture->title, TITLE_SIZE * font, true, y, gap);
    }
    y = set_panels(&walk, y, text_heights);
    if (picture->legend->len > 0) {
        y += gap / 2;
        y += gap + rbl_legend_draw(&canvas, picture->legend,
                                   (rbl_rect){.x = walk.left, .y = y, .width = walk.width});
    }
    if (!grid->layout.no_title) {
        y += set_paragraph(&walk, picture->caption, font, false, y, gap);
    }
    return y - gap + margin;
}

double rbl_picture_measure(const rbl_picture *picture, rbl_picture_grid *grid) {
    return set_picture(picture, grid, (rbl_canvas){0}, grid->text_heights);
}

void rbl_picture_draw(const rbl_picture *picture, const rbl_picture_grid *grid, cairo_t *cairo,
                      double pixels_per_point) {
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    set_picture(picture, grid, (rbl_canvas){.cairo = cairo, .pixels_per_point = pixels_per_point},
                NULL);
}
