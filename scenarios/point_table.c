#include "scenarios/point_table.h"

#include "algorithms/core/vec3.h"
#include "scenarios/csv_rows.h"
#include "scenarios/number.h"
#include "scenarios/text.h"

#include <string.h>

enum { MOST_TITLE_ROWS = 100, NO_AXIS = 3 };

static const char AXES[] = "xyz";

typedef struct {
    char delimiter;
    size_t header_line; // 0 if there is none
    size_t first_line;  // of data
    guint columns[3], width;
    guint named[3]; // how many of the header's cells name each axis
} layout;

// The first place that shows a way of writing numbers.
typedef struct {
    size_t line;
    char text[40];
} witness;

typedef struct {
    const char *path;
    layout shape;
    witness decimal_comma, decimal_point, unsure_comma, unsure_point;
    GError **error;
} reader;

static const char *cell_at(const rbl_csv_rows *rows, guint column) {
    return column < rows->cells->len ? rows->cells->pdata[column] : "";
}

// Layout ------------------------------------------------------------------------------------------

// Takes "x", "X (m)", "pos_x", "x coordinate", "posX", "xpos" and "px", but not "index" or "x y z".
static guint axis_named(const char *cell) {
    guint axis = NO_AXIS;
    guint count = 0;
    for (guint each = 0; each < 3 && strlen(cell) <= 40 && strpbrk(cell, "xyzXYZ"); each++) {
        g_autofree char *pattern = g_strdup_printf("(?<![a-z])(p|c|pos|position|coord|site|cent(re|"
                                                   "er))?%c(pos|position|coord[a-z]*)?(?![a-z])",
                                                   AXES[each]);
        if (g_regex_match_simple(pattern, cell, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            axis = each;
            count++;
        }
    }
    return count == 1 ? axis : NO_AXIS;
}

// A bare letter wins over a longer name, so "x" is chosen beside "normal x".
static guint read_header(const rbl_csv_rows *rows, layout *shape) {
    guint axes = 0;
    for (guint axis = 0; axis < 3; axis++) {
        guint bare = 0;
        guint longer = 0;
        for (guint column = 0; column < rows->cells->len; column++) {
            const bool is_bare = strlen(cell_at(rows, column)) == 1;
            if (axis_named(cell_at(rows, column)) == axis) {
                shape->columns[axis] = is_bare || bare == 0 ? column : shape->columns[axis];
                *(is_bare ? &bare : &longer) += 1;
            }
        }
        shape->named[axis] = bare > 0 ? bare : longer;
        axes += shape->named[axis] > 0;
    }
    return axes;
}

// With `loosely`, also those such as 0.1f and 2m that only start like one.
static guint count_numbers(const rbl_csv_rows *rows, bool loosely) {
    guint count = 0;
    for (guint column = 0; column < rows->cells->len; column++) {
        double value = 0;
        const char *cell = cell_at(rows, column);
        count += rbl_number_read(cell, &value) != RBL_NUMBER_INVALID ||
                 (loosely && g_regex_match_simple("^[[({]?[-+]?\\.?\\d[\\d.,]*[^\\s\\d.,;|]{1,3}$",
                                                  cell, G_REGEX_RAW, 0)) ||
                 g_regex_match_simple("^([-+]?(nan|inf|infinity)|n/?a|#\\S+)$", cell,
                                      G_REGEX_CASELESS | G_REGEX_RAW, 0);
    }
    return count;
}

// Finds the header, or else the first row with a number, and returns how sure a find that is.
static guint try_layout(const char *text, char delimiter, layout *shape) {
    g_auto(rbl_csv_rows) rows = {0};
    rbl_csv_rows_start(&rows, text, delimiter);
    *shape = (layout){delimiter, .columns = {0, 1, 2}, .width = 3};
    guint merit = 0;
    for (size_t row = 0; row < MOST_TITLE_ROWS && rbl_csv_rows_next(&rows, true); row++) {
        layout header = {delimiter, rows.line, rows.next_line, .width = rows.cells->len};
        const guint numbers = count_numbers(&rows, true);
        const guint axes = read_header(&rows, &header);
        const bool comment = rows.comment;
        if (axes >= 2 && count_numbers(&rows, false) == 0 &&
            (!comment || (axes == 3 && header.width == 3))) {
            *shape = header;
            merit = 1 + axes;
        } else if (numbers > 0 && !comment && (numbers >= 3 || shape->header_line > 0)) {
            shape->first_line = shape->first_line ? shape->first_line : rows.line;
            return merit + (numbers >= 3 ? 5 : 1);
        } else if (numbers > 0 && !comment && shape->first_line == 0) {
            shape->first_line = rows.line; // damaged data, unless a header follows
            merit = 1;
        }
    }
    return merit;
}

static bool find_layout(reader *in, const char *text) {
    guint best = 0;
    for (const char *delimiter = ";\t|, "; *delimiter; delimiter++) {
        layout shape;
        const guint merit = try_layout(text, *delimiter, &shape);
        if (merit > best) {
            best = merit;
            in->shape = shape;
        }
    }
    if (best == 0) {
        return rbl_refuse(
            in->error, "%s:1: there are no points; write a row of x, y and z for each", in->path);
    }
    for (guint axis = 0; in->shape.header_line > 0 && axis < 3; axis++) {
        if (in->shape.named[axis] != 1) {
            return rbl_refuse(
                in->error,
                "%s:%zu: the header has %u columns for %c, but needs one; call that one just %c",
                in->path, in->shape.header_line, in->shape.named[axis], AXES[axis], AXES[axis]);
        }
    }
    return true;
}

// Values ------------------------------------------------------------------------------------------

static void note(witness *first, size_t line, const char *cell) {
    if (first->line == 0) {
        first->line = line;
        g_strlcpy(first->text, cell, sizeof first->text);
    }
}

// "1,500" and "1.500" are read as one and a half, and check_marks sees whether that was safe.
static bool read_value(reader *in, const rbl_csv_rows *rows, guint axis, double *value) {
    const char *cell = cell_at(rows, in->shape.columns[axis]);
    g_autofree char *marked = g_strdelimit(g_strdup(cell), ".", ',');
    const rbl_number_result result = rbl_number_read(marked, value);
    if (result == RBL_NUMBER_INVALID) {
        g_autofree char *shown = rbl_printable(cell);
        return rbl_refuse(
            in->error, "%s:%zu:%u: %c is %s%.40s%s, but must be a finite number%s", in->path,
            rows->line, in->shape.columns[axis] + 1, AXES[axis], *cell ? "'" : "empty", shown,
            *cell ? "'" : "",
            strchr(marked, ',') != strrchr(marked, ',') ? " with no mark for thousands" : "");
    }
    const bool unsure = result == RBL_NUMBER_AMBIGUOUS;
    if (unsure) {
        *value = g_ascii_strtod(g_strdelimit(marked, ",", '.'), NULL);
    }
    if (strchr(cell, ',')) {
        note(unsure ? &in->unsure_comma : &in->decimal_comma, rows->line, cell);
    } else if (strchr(cell, '.')) {
        note(unsure ? &in->unsure_point : &in->decimal_point, rows->line, cell);
    }
    return true;
}

static bool check_marks(const reader *in) {
    const bool comma_in_doubt =
        in->unsure_comma.line && (!in->decimal_comma.line || in->decimal_point.line);
    const bool point_in_doubt = in->unsure_point.line && in->decimal_comma.line;
    const witness *doubt = comma_in_doubt ? &in->unsure_comma : &in->unsure_point;
    return !(comma_in_doubt || point_in_doubt) ||
           rbl_refuse(in->error,
                      "%s:%zu: in '%s' the %s could mark thousands or decimals; write every number "
                      "with a decimal point and no other mark",
                      in->path, doubt->line, doubt->text, comma_in_doubt ? "comma" : "point");
}

static bool repeats_header(const reader *in, const rbl_csv_rows *rows) {
    bool same = in->shape.header_line > 0;
    for (guint axis = 0; same && axis < 3; axis++) {
        same = axis_named(cell_at(rows, in->shape.columns[axis])) == axis;
    }
    return same;
}

// A row of units under the header, or a fence round pasted text.
static bool is_decoration(const reader *in, const rbl_csv_rows *rows, bool before_data) {
    bool units = before_data && in->shape.header_line > 0;
    for (guint axis = 0; units && axis < 3; axis++) {
        units = g_regex_match_simple("^[[(]?(m|mm|cm|km|um|in|inch|ft|met(re|er)s?)[])]?$",
                                     cell_at(rows, in->shape.columns[axis]),
                                     G_REGEX_CASELESS | G_REGEX_RAW, 0);
    }
    return units || (rows->cells->len == 1 && strcmp(cell_at(rows, 0), "```") == 0);
}

static bool read_row(reader *in, const rbl_csv_rows *rows, rbl_point_table *table) {
    if (rows->cells->len > in->shape.width) {
        return rbl_refuse(in->error, "%s:%zu: the row has %u values, but %s%s", in->path,
                          rows->line, rows->cells->len,
                          in->shape.header_line ? "the header names fewer"
                                                : "without a header x,y,z it must have 3",
                          in->shape.delimiter == ',' && !strchr(cell_at(rows, 1), '.')
                              ? "; a decimal comma needs quotes here"
                              : "");
    }
    const guint *columns = in->shape.columns;
    const bool may_shift =
        in->shape.delimiter == ' ' || MAX(columns[0], MAX(columns[1], columns[2])) > 2;
    if (may_shift && rows->written < in->shape.width && in->shape.width > 3) {
        return rbl_refuse(in->error, "%s:%zu: the row has %u values, but the header names %u",
                          in->path, rows->line, rows->written, in->shape.width);
    }
    rbl_vec3 point;
    if (!read_value(in, rows, 0, &point.x) || !read_value(in, rows, 1, &point.y) ||
        !read_value(in, rows, 2, &point.z)) {
        return false;
    }
    g_array_append_val(table->points, point);
    g_array_append_val(table->lines, rows->line);
    return true;
}

static void warn_of_units(const reader *in, const rbl_csv_rows *rows) {
    if (g_regex_match_simple("(^|[^a-z])(mm|cm|km|um|in|inch|ft)($|[^a-z])",
                             cell_at(rows, in->shape.columns[0]), G_REGEX_CASELESS | G_REGEX_RAW,
                             0)) {
        rbl_warn("%s:%zu: the header's unit is not applied; the numbers are taken to be in the "
                 "solid's unit",
                 in->path, rows->line);
    }
}

// Names that say nothing of the axes, or the column numbers that pandas writes.
static void warn_of_header(const reader *in, const rbl_csv_rows *rows) {
    if (in->shape.header_line > 0 || rows->line > in->shape.first_line || rows->cells->len != 3) {
        return;
    }
    if (rows->line < in->shape.first_line) {
        rbl_warn(
            "%s:%zu: the header does not name x, y and z, so the columns are taken in that order",
            in->path, rows->line);
    } else if (rows->line == 1 && strcmp(cell_at(rows, 0), "0") == 0 &&
               strcmp(cell_at(rows, 1), "1") == 0 && strcmp(cell_at(rows, 2), "2") == 0) {
        rbl_warn("%s:1: the row 0, 1, 2 is taken as a point; if it is a header, write x, y, z",
                 in->path);
    }
}

rbl_point_table *rbl_point_table_read(const rbl_input *input, size_t most, GError **error) {
    reader in = {input->path, .error = error};
    g_autoptr(GString) text = rbl_text_lines(input->path, input->content, error);
    if (!text || !find_layout(&in, text->str)) {
        return NULL;
    }
    g_autoptr(rbl_point_table) table = g_new(rbl_point_table, 1);
    *table = (rbl_point_table){g_array_new(FALSE, FALSE, sizeof(rbl_vec3)),
                               g_array_new(FALSE, FALSE, sizeof(size_t))};
    g_auto(rbl_csv_rows) rows = {0};
    rbl_csv_rows_start(&rows, text->str, in.shape.delimiter);
    bool fine = true;
    while (fine && rbl_csv_rows_next(&rows, false)) {
        warn_of_header(&in, &rows);
        if (repeats_header(&in, &rows) || is_decoration(&in, &rows, table->points->len == 0)) {
            warn_of_units(&in, &rows);
        } else if (rows.line >= in.shape.first_line) {
            fine = table->points->len < most ? read_row(&in, &rows, table)
                                             : rbl_refuse(error, "%s:%zu: more than %zu points",
                                                          in.path, rows.line, most);
        }
    }
    fine =
        fine &&
        (!rows.unclosed ||
         rbl_refuse(error, "%s:%zu: a quote is never closed", in.path, rows.line)) &&
        (table->points->len > 0 || rbl_refuse(error, "%s:%zu: there are no points under the header",
                                              in.path, in.shape.header_line));
    return fine && check_marks(&in) ? g_steal_pointer(&table) : NULL;
}

void rbl_point_table_free(rbl_point_table *table) {
    g_array_unref(table->points);
    g_array_unref(table->lines);
    g_free(table);
}
