// The frame is built from the outside in. The title and the legend take their room at the top, and
// the labels theirs at the left and the bottom. What is left is the plotting area. If the layout
// gives no height, the area gets the one that suits it, and the page ends after the footnote.
#include "plots/chart_frame.h"

#include "plots/text_size.h"

static const double DEFAULT_WIDTH = 7.2 * 72;
static const double TALLEST_PAGE = 60 * 72;

// These are in font sizes.
static const double TICK_GAP = 1.3;    // from the y axis to the ends of its labels
static const double TICK_ROW = 2.0;    // under the x axis, for its labels
static const double LEAST_AREA = 5;    // each way
static const double MOST_UPRIGHT = 14; // the length of a rotated category's name

static double line_height(double size) { return RBL_LINE_SPACING * size; }

// Text --------------------------------------------------------------------------------------------

static guint count_lines(const char *text, double size, double width) {
    g_auto(GStrv) lines = rbl_text_wrap(text ? text : "", size, width);
    return g_strv_length(lines);
}

static double block_height(const char *text, double size, double width) {
    return count_lines(text, size, width) * line_height(size);
}

// Wraps the text to a width, and places its lines from `start.y` down, or if it is rotated from
// `start.x` to the right. Returns the room that they take in that direction.
static double place_block(const rbl_chart_frame *frame, const char *text, double width,
                          rbl_placed_text start) {
    g_auto(GStrv) lines = rbl_text_wrap(text ? text : "", start.size, width);
    for (guint i = 0; lines[i]; i++) {
        rbl_placed_text line = start;
        line.text = g_strdup(lines[i]);
        *(start.rotated ? &line.x : &line.y) += (i + 0.5) * line_height(start.size);
        g_array_append_val(frame->texts, line);
    }
    return g_strv_length(lines) * line_height(start.size);
}

static double page_room(const rbl_chart_frame *frame) { return frame->width - 2 * RBL_PAGE_MARGIN; }

static double footnote_size(const rbl_chart_frame *frame) {
    return fmax(frame->font_size - 2, fmin(frame->font_size, RBL_SMALLEST_FONT));
}

static void place_title(rbl_chart_frame *frame, const rbl_chart *chart) {
    const double size = frame->font_size;
    rbl_placed_text start = {.x = RBL_PAGE_MARGIN, .y = frame->top, .size = 1.2 * size};
    start.y += place_block(frame, chart->title, page_room(frame), start);
    start.size = size;
    start.faint = true;
    frame->top =
        start.y + place_block(frame, chart->subtitle, page_room(frame), start) + 0.7 * size;
}

// Categories --------------------------------------------------------------------------------------

static bool has_rows(const rbl_chart *chart) {
    return chart->kind == RBL_CHART_RANKING || chart->kind == RBL_CHART_HEAT_MAP;
}

static bool has_columns(const rbl_chart *chart) {
    return chart->kind == RBL_CHART_BARS || chart->kind == RBL_CHART_HEAT_MAP;
}

// The names along one axis. The result borrows them.
static GPtrArray *names_along(const rbl_chart *chart, rbl_axis_name axis) {
    GPtrArray *names = g_ptr_array_new();
    const bool of_series =
        axis == RBL_X_AXIS ? chart->kind == RBL_CHART_HEAT_MAP : chart->kind == RBL_CHART_RANKING;
    for (guint i = 0; of_series && i < chart->series->len; i++) {
        g_ptr_array_add(names, rbl_series_at(chart, i)->name);
    }
    if (!of_series) {
        g_ptr_array_extend(names, chart->categories, NULL, NULL);
    }
    return names;
}

static double widest_of(const GPtrArray *names, double (*measure)(const char *, double),
                        double size) {
    double widest = 0;
    for (guint i = 0; i < names->len; i++) {
        widest = fmax(widest, measure(names->pdata[i], size));
    }
    return widest;
}

static double tallest_of(const GPtrArray *names, double size, double width) {
    double tallest = line_height(size);
    for (guint i = 0; i < names->len; i++) {
        tallest = fmax(tallest, block_height(names->pdata[i], size, width));
    }
    return tallest;
}

static double least_cell_width(const rbl_chart *chart, double size) {
    double widest = line_height(size);
    for (guint i = 0; i < chart->series->len; i++) {
        const GArray *points = rbl_series_at(chart, i)->points;
        for (guint k = 0; k < points->len; k++) {
            widest = fmax(widest,
                          rbl_text_width(rbl_cell_text(chart, rbl_point_at(points, k)).text, size));
        }
    }
    return widest + 0.35 * size;
}

// The names of rows may take up to half of the page, or what a heat map's cells leave.
static double row_name_width(const rbl_chart_frame *frame, const rbl_chart *chart) {
    const double size = frame->font_size;
    g_autoptr(GPtrArray) names = names_along(chart, RBL_Y_AXIS);
    double room = 0.5 * (frame->right - RBL_PAGE_MARGIN) - 0.5 * size;
    if (chart->kind == RBL_CHART_HEAT_MAP) {
        room = fmin(room, page_room(frame) - 0.5 * size -
                              chart->series->len * least_cell_width(chart, size));
    }
    const double least = fmin(widest_of(names, rbl_text_least_width, size), 7 * size);
    double used = size;
    for (guint i = 0; i < names->len; i++) {
        g_auto(GStrv) lines = rbl_text_wrap(names->pdata[i], size, fmax(room, least));
        for (char **line = lines; *line; line++) {
            used = fmax(used, rbl_text_width(*line, size));
        }
    }
    return used;
}

static void place_row_names(const rbl_chart_frame *frame, const rbl_chart *chart) {
    const double size = frame->font_size;
    const double width = row_name_width(frame, chart);
    g_autoptr(GPtrArray) names = names_along(chart, RBL_Y_AXIS);
    for (guint i = 0; i < names->len; i++) {
        const double middle = frame->top + (frame->bottom - frame->top) * (i + 0.5) / names->len;
        place_block(frame, names->pdata[i], width,
                    (rbl_placed_text){.x = frame->left - 0.5 * size,
                                      .y = middle - block_height(names->pdata[i], size, width) / 2,
                                      .size = size,
                                      .alignment = RBL_ALIGN_RIGHT});
    }
}

// The names of columns stand level if their words fit, and are otherwise rotated.
typedef struct {
    bool rotated;
    double wrap_width, height;
    double least_slot; // the width that a column needs for them
} column_names;

static column_names arrange_column_names(const rbl_chart_frame *frame, const rbl_chart *chart) {
    const double size = frame->font_size;
    g_autoptr(GPtrArray) names = names_along(chart, RBL_X_AXIS);
    const double slot = (frame->right - frame->left) / MAX(names->len, 1);
    const double level = slot - 0.4 * size;
    if (widest_of(names, rbl_text_least_width, size) <= level) {
        return (column_names){.wrap_width = level,
                              .height = tallest_of(names, size, level) + 0.4 * size};
    }
    const double longest = widest_of(names, rbl_text_width, size);
    double length = fmin(longest, MOST_UPRIGHT * size / 2);
    length = fmax(length, widest_of(names, rbl_text_least_width, size));
    while (length < longest && tallest_of(names, size, length) + 0.3 * size > slot) {
        length = fmin(length + size, longest);
    }
    return (column_names){
        .rotated = true, .wrap_width = length, .height = length + 0.4 * size, .least_slot = size};
}

// They stand above a heat map, and under bars.
static void place_column_names(const rbl_chart_frame *frame, const rbl_chart *chart,
                               column_names style) {
    const double size = frame->font_size;
    const bool above = chart->kind == RBL_CHART_HEAT_MAP;
    g_autoptr(GPtrArray) names = names_along(chart, RBL_X_AXIS);
    for (guint i = 0; i < names->len; i++) {
        const double thickness = block_height(names->pdata[i], size, style.wrap_width);
        rbl_placed_text start = {.x = frame->left +
                                      (frame->right - frame->left) * (i + 0.5) / names->len,
                                 .y = above ? frame->top - 0.3 * size : frame->bottom + 0.4 * size,
                                 .size = size,
                                 .alignment = RBL_ALIGN_CENTRE,
                                 .rotated = style.rotated};
        if (style.rotated) {
            start.x -= thickness / 2;
            start.alignment = above ? RBL_ALIGN_LEFT : RBL_ALIGN_RIGHT;
        } else if (above) {
            start.y -= thickness;
        }
        place_block(frame, names->pdata[i], style.wrap_width, start);
    }
}

// The plotting area -------------------------------------------------------------------------------

static double tick_label_width(const rbl_axis_plan *plan, double size) {
    double widest = 0;
    for (guint i = 0; i < plan->ticks->len; i++) {
        widest = fmax(widest, rbl_text_width(g_array_index(plan->ticks, rbl_tick, i).label, size));
    }
    return widest;
}

// Plans the y axis for an area of that height, and sets the area's left edge.
static void plan_y_axis(rbl_chart_frame *frame, const rbl_chart *chart, double height) {
    const double size = frame->font_size;
    rbl_axis_plan_clear(&frame->y);
    if (has_rows(chart)) {
        g_autoptr(GPtrArray) names = names_along(chart, RBL_Y_AXIS);
        frame->y = rbl_axis_of_categories(names->len, RBL_Y_AXIS);
        frame->left = RBL_PAGE_MARGIN + row_name_width(frame, chart) + 0.5 * size;
        return;
    }
    frame->y = rbl_axis_plan_new(chart, RBL_Y_AXIS, height, size);
    frame->left = RBL_PAGE_MARGIN + block_height(chart->y.label, size, height + size) + 0.3 * size +
                  tick_label_width(&frame->y, size) + TICK_GAP * size;
}

// Plans the x axis, and moves the area's right edge in until the last label is on the page.
static void plan_x_axis(rbl_chart_frame *frame, const rbl_chart *chart) {
    rbl_axis_plan_clear(&frame->x);
    if (has_columns(chart)) {
        g_autoptr(GPtrArray) names = names_along(chart, RBL_X_AXIS);
        frame->x = rbl_axis_of_categories(names->len, RBL_X_AXIS);
        return;
    }
    frame->x =
        rbl_axis_plan_new(chart, RBL_X_AXIS, 0.96 * (frame->right - frame->left), frame->font_size);
    for (guint i = 0; i < frame->x.ticks->len; i++) {
        const rbl_tick *tick = &g_array_index(frame->x.ticks, rbl_tick, i);
        const double end =
            frame->width - RBL_PAGE_MARGIN - rbl_text_width(tick->label, frame->font_size) / 2;
        const double fraction = rbl_axis_fraction(&frame->x, tick->value);
        if (fraction > 0.5) {
            frame->right = fmin(frame->right, frame->left + (end - frame->left) / fraction);
        }
    }
}

// The height that the area needs, and the one that suits it.
typedef struct {
    double least, best;
} area_height;

static area_height height_for(const rbl_chart_frame *frame, const rbl_chart *chart) {
    const double size = frame->font_size;
    if (!has_rows(chart)) {
        return (area_height){.least = LEAST_AREA * size,
                             .best = CLAMP(0.52 * frame->right, 13 * size, 40 * size)};
    }
    g_autoptr(GPtrArray) names = names_along(chart, RBL_Y_AXIS);
    const double row = tallest_of(names, size, row_name_width(frame, chart));
    return (area_height){.least = names->len * row,
                         .best = names->len * fmax(row + 0.3 * size, 1.9 * size)};
}

// What stands round the area, above and below it.
typedef struct {
    column_names columns;
    double above, ticks, label, footnote;
} surround;

// The label of the x axis is centred under the area if it fits there, and otherwise on the page.
static double x_label_width(const rbl_chart_frame *frame, const rbl_chart *chart) {
    const double under_area = frame->right - frame->left;
    return count_lines(chart->x.label, frame->font_size, under_area) > 1 ? page_room(frame)
                                                                         : under_area;
}

static surround surround_of(const rbl_chart_frame *frame, const rbl_chart *chart, bool titled) {
    const double size = frame->font_size;
    surround room = {.above = 0.5 * size, .ticks = TICK_ROW * size};
    if (has_columns(chart)) {
        room.columns = arrange_column_names(frame, chart);
        room.ticks = room.columns.height + 0.2 * size;
    }
    if (chart->kind == RBL_CHART_HEAT_MAP) {
        room.above = room.columns.height;
        room.ticks = 0.5 * size;
    }
    room.label = block_height(chart->x.label, size, x_label_width(frame, chart));
    if (titled && chart->footer) {
        room.footnote =
            0.5 * size + block_height(chart->footer, footnote_size(frame), page_room(frame));
    }
    return room;
}

static double room_below(surround room) {
    return room.ticks + room.label + room.footnote + RBL_PAGE_MARGIN;
}

static void place_labels(const rbl_chart_frame *frame, const rbl_chart *chart, surround room) {
    const double size = frame->font_size;
    if (has_rows(chart)) {
        place_row_names(frame, chart);
    } else {
        place_block(frame, chart->y.label, frame->bottom - frame->top + size,
                    (rbl_placed_text){.x = RBL_PAGE_MARGIN,
                                      .y = (frame->top + frame->bottom) / 2,
                                      .size = size,
                                      .alignment = RBL_ALIGN_CENTRE,
                                      .rotated = true});
    }
    if (has_columns(chart)) {
        place_column_names(frame, chart, room.columns);
    }
    const double width = x_label_width(frame, chart);
    place_block(frame, chart->x.label, width,
                (rbl_placed_text){.x = width == page_room(frame) ? frame->width / 2
                                                                 : (frame->left + frame->right) / 2,
                                  .y = frame->bottom + room.ticks,
                                  .size = size,
                                  .alignment = RBL_ALIGN_CENTRE});
    if (room.footnote > 0) {
        place_block(frame, chart->footer, page_room(frame),
                    (rbl_placed_text){.x = RBL_PAGE_MARGIN,
                                      .y = frame->bottom + room.ticks + room.label + 0.5 * size,
                                      .size = footnote_size(frame),
                                      .faint = true});
    }
}

static double least_width(const rbl_chart_frame *frame, const rbl_chart *chart, surround room) {
    const double size = frame->font_size;
    if (chart->kind == RBL_CHART_HEAT_MAP) {
        return chart->series->len * least_cell_width(chart, size);
    }
    return fmax(LEAST_AREA * size, chart->categories->len * room.columns.least_slot);
}

static bool refuse_size(const rbl_chart *chart, const char *side, double needed, GError **error) {
    g_set_error(
        error, RBL_CHART_TOO_SMALL, 0,
        "the chart of %s needs a %s of at least %.0fmm; give it that, show fewer trials, or "
        "use a smaller --font-size",
        chart->title, side, ceil(needed / RBL_POINTS_PER_MM));
    return false;
}

static void clear_text(gpointer text) { g_free(((rbl_placed_text *)text)->text); }

static GArray *new_texts(void) {
    GArray *texts = g_array_new(FALSE, FALSE, sizeof(rbl_placed_text));
    g_array_set_clear_func(texts, clear_text);
    return texts;
}

// A heat map of many columns makes the page wider, unless the layout gives a width.
static double page_width(const rbl_chart *chart, const rbl_figure_layout *layout) {
    const double size = rbl_layout_font_size(layout);
    if (layout->width > 0) {
        return layout->width;
    }
    const double columns = chart->kind == RBL_CHART_HEAT_MAP
                               ? chart->series->len * least_cell_width(chart, size)
                               : chart->categories->len * line_height(size);
    return CLAMP(columns + 20 * size, DEFAULT_WIDTH * fmax(size / 9, 1), TALLEST_PAGE);
}

bool rbl_chart_frame_init(rbl_chart_frame *frame, const rbl_chart *chart,
                          const rbl_figure_layout *layout, GError **error) {
    const double width = page_width(chart, layout);
    *frame = (rbl_chart_frame){.width = width,
                               .font_size = rbl_layout_font_size(layout),
                               .greyscale = layout->greyscale,
                               .right = width - RBL_PAGE_MARGIN,
                               .top = RBL_PAGE_MARGIN,
                               .texts = new_texts(),
                               .legend = new_texts()};
    if (!layout->no_title) {
        place_title(frame, chart);
    }
    rbl_place_legend(frame, chart,
                     layout->height > 0 ? layout->height - 4 * frame->font_size
                                        : frame->top + 0.45 * width);

    // The area's height decides the labels at its left, and its width those below it. A second
    // round settles both.
    const area_height wanted = height_for(frame, chart);
    double height = wanted.best;
    surround room = {0};
    for (int round = 0; round < 2; round++) {
        plan_y_axis(frame, chart, fmax(height, wanted.least));
        const double least = least_width(frame, chart, room);
        if (frame->right - frame->left < least - 0.01) {
            return refuse_size(chart, "width", width + least - (frame->right - frame->left), error);
        }
        plan_x_axis(frame, chart);
        room = surround_of(frame, chart, !layout->no_title);
        if (layout->height > 0) {
            height = layout->height - frame->top - room.above - room_below(room);
        }
    }
    frame->top += room.above;
    if (height < wanted.least) {
        return refuse_size(chart, "height", frame->top + wanted.least + room_below(room), error);
    }
    frame->bottom = frame->top + height;
    frame->height = frame->bottom + room_below(room);
    if (frame->height > TALLEST_PAGE) {
        g_set_error(error, RBL_CHART_TOO_SMALL, 0,
                    "the chart of %s would be over %.0fmm tall; show fewer trials with --scenario, "
                    "-a or --where",
                    chart->title, floor(TALLEST_PAGE / RBL_POINTS_PER_MM));
        return false;
    }
    place_labels(frame, chart, room);
    return true;
}

void rbl_chart_frame_clear(rbl_chart_frame *frame) {
    rbl_axis_plan_clear(&frame->x);
    rbl_axis_plan_clear(&frame->y);
    g_clear_pointer(&frame->texts, g_array_unref);
    g_clear_pointer(&frame->legend, g_array_unref);
}

// Points ------------------------------------------------------------------------------------------

double rbl_bar_width(const rbl_chart *chart) {
    return chart->names_each_bar ? 0.75 : 0.8 / MAX(chart->series->len, 2);
}

double rbl_bar_offset(const rbl_chart *chart, guint series) {
    return chart->names_each_bar ? 0
                                 : (series + 0.5 - chart->series->len / 2.0) * rbl_bar_width(chart);
}

GArray *rbl_chart_spots(const rbl_chart *chart, const rbl_chart_frame *frame) {
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(rbl_chart_spot));
    for (guint i = 0; i < chart->series->len; i++) {
        const GArray *points = rbl_series_at(chart, i)->points;
        const double offset = chart->kind == RBL_CHART_BARS ? rbl_bar_offset(chart, i) : 0;
        for (guint k = 0; k < points->len; k++) {
            const rbl_chart_point *point = rbl_point_at(points, k);
            const double x = chart->kind == RBL_CHART_HEAT_MAP ? i : point->x.value + offset;
            const double y = chart->kind == RBL_CHART_RANKING ? i : point->y.value;
            const rbl_chart_spot spot = {
                .series = i,
                .x = frame->left + (frame->right - frame->left) * rbl_axis_fraction(&frame->x, x),
                .y = frame->bottom - (frame->bottom - frame->top) *
                                         (isnan(y) ? 0 : rbl_axis_fraction(&frame->y, y))};
            g_array_append_val(spots, spot);
        }
    }
    return spots;
}
