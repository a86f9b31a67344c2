// Checks and normalises the text of a mesh file before assimp sees it. assimp names no lines in its
// errors, accepts NaN silently, and keeps only seven digits.
#include "scenarios/number.h"
#include "scenarios/readers/mesh/obj_objects.h"
#include "scenarios/readers/mesh/stages.h"
#include "scenarios/readers/text.h"

#include <string.h>

enum { MAX_NAME_BYTES = 300 };

typedef struct {
    const char *path;
    rbl_mesh_format format;
    size_t line;
    GPtrArray *words; // of the line; they point into the text
    GString *out;
    GArray *vertices;
    rbl_obj_objects *objects;
    size_t highest, highest_line; // the largest index that an OBJ face uses
    bool in_solid;                // between an STL file's solid and endsolid
    gint64 rows_due;              // how many more rows a PLY file's header has announced
    bool in_body;                 // past a PLY file's header
    GError **error;
} scanner;

static const char *word(const scanner *in, guint index) {
    return index < in->words->len ? in->words->pdata[index] : "";
}

static bool is(const scanner *in, const char *keyword) {
    return g_ascii_strcasecmp(word(in, 0), keyword) == 0;
}

// No mesh exporter groups thousands, so a comma is always a decimal mark.
static bool read_number(const scanner *in, guint index, double *value) {
    if (rbl_number_read(word(in, index), value) != RBL_NUMBER_INVALID) {
        return true;
    }
    g_autofree char *shown = rbl_printable(word(in, index));
    return *shown ? rbl_refuse(in->error, "%s:%zu: '%.40s' is not a finite number", in->path,
                               in->line, shown)
                  : rbl_refuse(in->error, "%s:%zu: a vertex needs three coordinates", in->path,
                               in->line);
}

static bool read_vertex(const scanner *in, rbl_vec3 *vertex) {
    return read_number(in, 1, &vertex->x) && read_number(in, 2, &vertex->y) &&
           read_number(in, 3, &vertex->z);
}

static bool scan_obj_face(scanner *in) {
    g_string_append_c(in->out, 'f');
    for (guint i = 1; i < in->words->len; i++) {
        char *end = NULL;
        const gint64 given = g_ascii_strtoll(word(in, i), &end, 10);
        const gint64 index = given < 0 ? given + in->vertices->len + 1 : given;
        if (index < 1 || (*end != '\0' && *end != '/')) {
            g_autofree char *shown = rbl_printable(word(in, i));
            return rbl_refuse(in->error, "%s:%zu: '%.40s' is not a vertex; they count from 1",
                              in->path, in->line, shown);
        }
        if ((size_t)index > in->highest) {
            in->highest = (size_t)index;
            in->highest_line = in->line;
        }
        g_string_append_printf(in->out, " %u",
                               rbl_obj_objects_use(in->objects, (uint32_t)(index - 1)) + 1);
    }
    g_string_append_c(in->out, '\n');
    return in->words->len > 3 ||
           rbl_refuse(in->error, "%s:%zu: a face needs three vertices", in->path, in->line);
}

// Returns the words after the line's keyword, which the caller frees.
static char *read_name(const scanner *in) {
    GString *name = g_string_new(word(in, 1));
    for (guint i = 2; i < in->words->len; i++) {
        g_string_append_printf(name, " %s", word(in, i));
    }
    return g_string_free(g_string_truncate(name, MAX_NAME_BYTES), FALSE);
}

static bool scan_obj(scanner *in) {
    if (is(in, "o") || is(in, "g")) {
        g_autofree char *name = read_name(in);
        if (is(in, "o")) {
            rbl_obj_objects_start_object(in->objects, name);
        } else {
            rbl_obj_objects_start_group(in->objects, name);
        }
    }
    if (!is(in, "v")) {
        return !is(in, "f") || scan_obj_face(in);
    }
    rbl_vec3 vertex;
    if (!read_vertex(in, &vertex)) {
        return false;
    }
    g_array_append_val(in->vertices, vertex);
    return true;
}

// Sorts the soup's vertices by object, and writes them for assimp ahead of the faces.
static void finish_obj(const scanner *in, rbl_soup *soup) {
    g_autoptr(GArray) vertex_of_use = rbl_obj_objects_finish(in->objects, soup);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < vertex_of_use->len; i++) {
        const uint32_t vertex = g_array_index(vertex_of_use, uint32_t, i);
        g_string_append_printf(lines, "v %u %u 0\n", vertex % RBL_OBJ_ROW, vertex / RBL_OBJ_ROW);
    }
    g_string_prepend(in->out, lines->str);
}

static void copy_line(const scanner *in) {
    for (guint i = 0; i < in->words->len; i++) {
        g_string_append(in->out, word(in, i));
        g_string_append_c(in->out, i + 1 < in->words->len ? ' ' : '\n');
    }
}

// assimp is given lower case and decimal points. Normals are replaced by zero, because they are not
// used and because degenerate facets often have NaN there. A name is escaped into one ASCII word.
static bool scan_stl(scanner *in) {
    rbl_vec3 vertex;
    if (is(in, "vertex") && !read_vertex(in, &vertex)) {
        return false;
    }
    if (is(in, "solid")) {
        g_autofree char *name = read_name(in);
        g_string_append(in->out, "solid _");
        g_string_append_uri_escaped(in->out, name, NULL, FALSE);
        g_string_append_c(in->out, '\n');
        in->in_solid = true;
        return true;
    }
    for (guint i = 0; i < in->words->len; i++) {
        for (char *letter = in->words->pdata[i]; *letter; letter++) {
            *letter = (char)(*letter == ',' ? '.' : g_ascii_tolower(*letter));
        }
    }
    in->in_solid = in->in_solid && !is(in, "endsolid");
    if (is(in, "facet")) {
        g_string_append(in->out, "facet normal 0 0 0\n");
    } else {
        copy_line(in);
    }
    return true;
}

// Checks the first three numbers of each row, which in all but the rarest files are a vertex's
// position, and counts the rows against those that the header announces.
static bool scan_ply(scanner *in) {
    for (guint i = 0; in->in_body && i < in->words->len; i++) {
        double value = 0;
        if (i < 3 && !read_number(in, i, &value)) {
            return false;
        }
        g_strdelimit(in->words->pdata[i], ",", '.');
    }
    if (!in->in_body && is(in, "element")) {
        in->rows_due += CLAMP(g_ascii_strtoll(word(in, 2), NULL, 10), 0, G_MAXINT32);
    } else if (in->in_body && in->words->len > 0) {
        in->rows_due--;
    }
    in->in_body |= is(in, "end_header");
    copy_line(in);
    return true;
}

// Splits a line into words, in place, and returns the start of the next one. In OBJ, # starts a
// comment and a backslash joins two lines, so `lines` is set to the number that were consumed.
static char *split_line(scanner *in, char *line, size_t *lines) {
    const bool obj = in->format == RBL_OBJ;
    char *end = strchr(line, '\n');
    for (*lines = 1; obj && end > line && end[-1] == '\\' && end[1] && *line != '#'; ++*lines) {
        end[-1] = end[0] = ' ';
        end = strchr(end, '\n');
    }
    *end = '\0';
    line[obj ? strcspn(line, "#") : (size_t)(end - line)] = '\0';
    g_ptr_array_set_size(in->words, 0);
    char *rest = NULL;
    for (char *each = strtok_r(line, " \t", &rest); each; each = strtok_r(NULL, " \t", &rest)) {
        g_ptr_array_add(in->words, each);
    }
    return end + 1;
}

// A binary STL file may start with "solid" too. It is told by its zero bytes, unless those are part
// of UTF-16 text.
static bool is_binary(GBytes *content, rbl_mesh_format format) {
    const size_t size = MIN(g_bytes_get_size(content), 4096);
    const char *bytes = g_bytes_get_data(content, NULL);
    if (format == RBL_STL && size > 0 && memchr(bytes, 0, size)) {
        g_autoptr(GBytes) start = g_bytes_new_from_bytes(content, 0, size);
        g_autoptr(GString) text = rbl_text_lines("", start, NULL);
        return text == NULL;
    }
    if (format == RBL_FBX || format == RBL_GLTF) {
        const char *magic = format == RBL_FBX ? "Kaydara FBX Binary" : "glTF";
        return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
    }
    return format == RBL_GLB ||
           (format == RBL_PLY && size > 0 && g_strstr_len(bytes, (gssize)size, "format binary"));
}

// assimp takes a binary STL file of the wrong size for text, and finds nothing in it. So bytes past
// the last triangle are cut off here, and a file that is too short is refused.
static GBytes *trim_binary_stl(const rbl_input *input, GError **error) {
    enum { HEADER = 84, FACET = 50 };
    gsize size = 0;
    const char *bytes = g_bytes_get_data(input->content, &size);
    guint32 count = 0;
    if (size >= HEADER) {
        memcpy(&count, bytes + HEADER - 4, 4);
    }
    const size_t needed = HEADER + (size_t)GUINT32_FROM_LE(count) * FACET;
    if (size < needed) {
        return rbl_refuse_null(error,
                               "%s: cut short: its %u triangles need %zu bytes, but it has %zu",
                               input->path, GUINT32_FROM_LE(count), needed, size);
    }
    return g_bytes_new_from_bytes(input->content, 0, needed);
}

static bool scan_line(scanner *in) {
    if (in->format == RBL_OBJ) {
        return scan_obj(in);
    }
    return in->format == RBL_STL ? scan_stl(in) : scan_ply(in);
}

// Scans an OBJ, STL or PLY file line by line, and writes the text for assimp to `in->out`.
static bool scan_text(scanner *in, char *text) {
    size_t lines = 0;
    for (in->line = 1; *text; in->line += lines) {
        text = split_line(in, text, &lines);
        if (!scan_line(in)) {
            return false;
        }
    }
    if (in->in_solid || in->rows_due > 0) {
        return rbl_refuse(in->error, "%s:%zu: cut short: %s", in->path, in->line - 1,
                          in->in_solid ? "there is no endsolid" : "its header announces more rows");
    }
    return in->highest <= in->vertices->len ||
           rbl_refuse(in->error, "%s:%zu: the face uses vertex %zu, but there are only %u",
                      in->path, in->highest_line, in->highest, in->vertices->len);
}

GBytes *rbl_mesh_text_prepare(const rbl_input *input, rbl_mesh_format format, rbl_soup *soup,
                              GError **error) {
    if (is_binary(input->content, format)) {
        return format == RBL_STL ? trim_binary_stl(input, error) : g_bytes_ref(input->content);
    }
    g_autoptr(GString) text = rbl_text_lines(input->path, input->content, error);
    if (!text || format == RBL_GLTF || format == RBL_FBX) {
        return text ? g_string_free_to_bytes(g_steal_pointer(&text)) : NULL;
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(rbl_obj_objects) objects = rbl_obj_objects_new();
    scanner in = {.path = input->path,
                  .format = format,
                  .words = words,
                  .out = out,
                  .vertices = soup->vertices,
                  .objects = objects,
                  .error = error};
    if (!scan_text(&in, text->str)) {
        return NULL;
    }
    if (format == RBL_OBJ) {
        finish_obj(&in, soup);
    }

    // An OBJ file without faces leaves assimp nothing to read.
    const bool no_faces = format == RBL_OBJ && in.highest == 0;
    return no_faces ? g_bytes_new(NULL, 0) : g_string_free_to_bytes(g_steal_pointer(&out));
}
