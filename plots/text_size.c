#include "plots/text_size.h"

#include <pango/pangocairo.h>

// Text is measured at this size and scaled, so that hinting and rounding play no part.
enum { MEASURING_SIZE = 200 };

// A negative width means that the text is not wrapped.
static PangoLayout *lay_out(const char *text, double size, double width, PangoWrapMode mode) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    PangoFontDescription *font = pango_font_description_from_string("sans");
    pango_font_description_set_absolute_size(font, MEASURING_SIZE * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(
        layout, width < 0 ? -1 : (int)(width / size * MEASURING_SIZE * PANGO_SCALE) + PANGO_SCALE);
    pango_layout_set_wrap(layout, mode);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_text(layout, valid, -1);
    return layout;
}

static double width_of(PangoLayout *layout, double size) {
    PangoRectangle bounds;
    pango_layout_get_extents(layout, NULL, &bounds);
    return bounds.width * size / (MEASURING_SIZE * PANGO_SCALE);
}

double rbl_text_width(const char *text, double size) {
    g_autoptr(PangoLayout) layout = lay_out(text, size, -1, PANGO_WRAP_WORD);
    return width_of(layout, size);
}

double rbl_text_least_width(const char *text, double size) {
    g_autoptr(PangoLayout) layout = lay_out(text, size, 0, PANGO_WRAP_WORD);
    return width_of(layout, size);
}

char *rbl_text_drawable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *drawable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        g_autofree char *character = g_strndup(at, (gsize)(g_utf8_next_char(at) - at));
        const bool is_plain = g_ascii_isprint(*at) || *at == '\n';
        g_autoptr(PangoLayout) layout =
            is_plain ? NULL : lay_out(character, 1, -1, PANGO_WRAP_WORD);
        g_string_append(drawable, layout && pango_layout_get_unknown_glyphs_count(layout) > 0
                                      ? "\uFFFD"
                                      : character);
    }
    return g_string_free(drawable, FALSE);
}

GStrv rbl_text_wrap(const char *text, double size, double width) {
    g_autoptr(PangoLayout) layout = lay_out(text, size, MAX(width, size), PANGO_WRAP_WORD_CHAR);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (const GSList *item = *text ? pango_layout_get_lines_readonly(layout) : NULL; item;
         item = item->next) {
        const PangoLayoutLine *line = item->data;
        g_autofree char *part =
            g_strndup(pango_layout_get_text(layout) + line->start_index, (gsize)line->length);
        g_strv_builder_add(lines, g_strchomp(part));
    }
    return g_strv_builder_end(lines);
}
