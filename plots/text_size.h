// Measures and wraps text in the font that figures use. Lengths are in points.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The distance between lines, over the size of the font.
#define RBL_LINE_SPACING 1.2

// Of the widest line.
double rbl_text_width(const char *text, double size);

// The least width to which the text can be wrapped without breaking a word.
double rbl_text_least_width(const char *text, double size);

// Returns the text with U+FFFD in place of each character that no installed font has. The caller
// frees it.
char *rbl_text_drawable(const char *text);

// Returns the lines of the text, wrapped to a width. The caller frees them with g_strfreev.
GStrv rbl_text_wrap(const char *text, double size, double width);
