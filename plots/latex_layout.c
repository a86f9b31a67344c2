// Fits a table's columns to a page. It tries ever tighter settings in one column of the page, then
// the same across both, and at last splits the columns into blocks that repeat the key columns.
#include "plots/latex_layout.h"

#include <math.h>

enum {
    GUTTER = 10,         // between the two columns of a page
    WIDEST_COLUMN = 312, // a wider one is the whole text of a page, so there is no second to span
    WIDEST_GAP = 12,
    MOST_STACKED_ROWS = 12, // a longer table reads better across the page than twice as tall
};

// Text may be this much wider than it was measured to be, as in a font with wider letters.
static const double MARGIN = 1.01;

// Smaller type has wider letters for its size, so 7 points save less than an eighth.
static const double WIDTH_AT_7_POINTS = 0.945;

typedef struct {
    int font_size;
    guint heading_lines;
    double least_gap;
    bool wraps_text, stacks_asides;
} setting;

static const setting SETTINGS[] = {
    {.font_size = 8, .heading_lines = 2, .least_gap = 8},
    {.font_size = 8, .heading_lines = 3, .least_gap = 6},
    {.font_size = 8, .heading_lines = 4, .least_gap = 5},
    {.font_size = 8, .heading_lines = 4, .least_gap = 5, .wraps_text = true},
    {.font_size = 7, .heading_lines = 5, .least_gap = 4, .wraps_text = true},
    {.font_size = 8, .heading_lines = 4, .least_gap = 5, .wraps_text = true, .stacks_asides = true},
    {.font_size = 7, .heading_lines = 5, .least_gap = 4, .wraps_text = true, .stacks_asides = true},
};

enum {
    AIRY_SETTING = 1,    // an optional column is worth no tighter one than this
    WRAPPED_SETTING = 3, // nor is a further column in a table that is split anyway
    TIGHTEST_SETTING = G_N_ELEMENTS(SETTINGS) - 1,
    NO_SETTING,
};

static double scale_of(const setting *set) {
    return MARGIN * (set->font_size < RBL_LATEX_FONT_SIZE ? WIDTH_AT_7_POINTS : 1);
}

static double heading_width(const rbl_latex_column *column, const setting *set) {
    double width = fmin(rbl_latex_widest_word(column->heading), RBL_LATEX_WIDEST_WORD);
    while (rbl_latex_line_count(column->heading, width) > set->heading_lines) {
        width = 1.05 * width + 1;
    }
    return width;
}

static bool stacks(const rbl_latex_column *column, const setting *set) {
    return set->stacks_asides && column->row_count <= MOST_STACKED_ROWS;
}

static double least_width(const rbl_latex_column *column, const setting *set) {
    if (stacks(column, set) && column->has_asides) {
        return column->stacked_width;
    }
    return set->wraps_text ? column->least_body_width : column->body_width;
}

// How much wider a column of text must be for none of it to wrap.
static double shortfall(const rbl_latex_place *place) {
    return place->column->style.flush_left ? fmax(place->column->body_width - place->width, 0) : 0;
}

static const rbl_latex_column *column_at(const GArray *columns, guint index) {
    return &g_array_index(columns, rbl_latex_column, index);
}

// Each column takes its least width. Wrapped text then shares whatever room is left.
static rbl_latex_block set_block(const GArray *columns, const bool *shown, const setting *set,
                                 double room) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(rbl_latex_place));
    double used = 0;
    double wanted = 0;
    for (guint i = 0; i < columns->len; i++) {
        const rbl_latex_column *column = column_at(columns, i);
        if (shown[i]) {
            const double body = least_width(column, set);
            const rbl_latex_place place = {.column = column,
                                           .width = fmax(body, heading_width(column, set))};
            g_array_append_val(places, place);
            used += place.width;
            wanted += shortfall(&place);
        }
    }
    const double gaps = MAX(places->len, 2) - 1;
    const double spare = fmax((room - gaps * set->least_gap) / scale_of(set) - used, 0);
    for (guint i = 0; wanted > 0 && i < places->len; i++) {
        rbl_latex_place *place = &g_array_index(places, rbl_latex_place, i);
        const double extra = shortfall(place) * fmin(spare / wanted, 1);
        place->width += extra;
        used += extra;
    }
    const double gap = CLAMP((room - used * scale_of(set)) / gaps, set->least_gap, WIDEST_GAP);
    return (rbl_latex_block){.places = places,
                             .font_size = set->font_size,
                             .stacks_asides = stacks(column_at(columns, 0), set),
                             .gap = gap,
                             .width = used * scale_of(set) + gaps * gap};
}

// Returns the loosest setting in which the shown columns fit, or NO_SETTING.
static size_t setting_for(const GArray *columns, const bool *shown, double room) {
    const double rounding = 1e-6;
    for (size_t i = 0; i < NO_SETTING; i++) {
        const rbl_latex_block block = set_block(columns, shown, &SETTINGS[i], room);
        g_array_unref(block.places);
        if (block.width <= room + rounding) {
            return i;
        }
    }
    return NO_SETTING;
}

static void add_block(rbl_latex_layout *layout, const GArray *columns, const bool *shown) {
    const size_t found = setting_for(columns, shown, layout->room);
    const rbl_latex_block block =
        set_block(columns, shown, &SETTINGS[MIN(found, TIGHTEST_SETTING)], layout->room);
    g_array_append_val(layout->blocks, block);
    layout->fits = layout->fits && found != NO_SETTING;
}

// The earlier ones matter more, so none is shown after one that has no room.
static void show_optional_columns(const GArray *columns, bool *shown, double room) {
    bool has_room = true;
    for (guint i = 0; has_room && i < columns->len; i++) {
        if (!shown[i]) {
            shown[i] = true;
            has_room = setting_for(columns, shown, room) <= AIRY_SETTING;
            shown[i] = has_room;
        }
    }
}

// Shows the key columns alone.
static void start_block(const GArray *columns, bool *shown) {
    for (guint i = 0; i < columns->len; i++) {
        shown[i] = column_at(columns, i)->style.key;
    }
}

// Each block takes at least one column beside the keys, even if that does not fit.
static void split_into_blocks(rbl_latex_layout *layout, const GArray *columns, bool *shown) {
    bool is_empty = true;
    start_block(columns, shown);
    for (guint i = 0; i < columns->len; i++) {
        if (shown[i] || column_at(columns, i)->style.optional) {
            continue;
        }
        shown[i] = true;
        if (!is_empty && setting_for(columns, shown, layout->room) > WRAPPED_SETTING) {
            shown[i] = false;
            add_block(layout, columns, shown);
            start_block(columns, shown);
            shown[i] = true;
        }
        is_empty = false;
    }
    add_block(layout, columns, shown);
}

static void clear_block(gpointer block) { g_array_unref(((rbl_latex_block *)block)->places); }

rbl_latex_layout rbl_latex_lay_out(const GArray *columns, double column_width) {
    rbl_latex_layout layout = {.blocks = g_array_new(FALSE, FALSE, sizeof(rbl_latex_block)),
                               .fits = true,
                               .room = column_width};
    g_array_set_clear_func(layout.blocks, clear_block);
    g_autofree bool *shown = g_new0(bool, columns->len);
    for (guint i = 0; i < columns->len; i++) {
        shown[i] = !column_at(columns, i)->style.optional;
    }
    if (setting_for(columns, shown, layout.room) == NO_SETTING && column_width <= WIDEST_COLUMN) {
        layout.spans_page = true;
        layout.room = 2 * column_width + GUTTER;
    }
    if (setting_for(columns, shown, layout.room) == NO_SETTING) {
        split_into_blocks(&layout, columns, shown);
    } else {
        show_optional_columns(columns, shown, layout.room);
        add_block(&layout, columns, shown);
    }
    return layout;
}
