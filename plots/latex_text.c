// Escapes, measures and wraps text for LaTeX.
//
// Signs are taken from the maths fonts. LaTeX's own text symbols, such as \textdagger, come out as
// bitmaps unless an extra font is installed, and publishers refuse those.
#include "plots/latex.h"

#include <string.h>

// A longer run of letters may break anywhere in a paragraph.
enum { LONGEST_WORD = 32 };

// The widths of the printable ASCII characters in thousandths of an em, from cmr8.tfm. Those that
// the font lacks have the widths of what is set in their place.
static const guint16 ASCII_WIDTHS[] = {
    355, 296, 532, 886, 532, 886, 827, 296,  414, 414, 532, 827, 296, 355, 296, 532, // space to /
    532, 532, 532, 532, 532, 532, 532, 532,  532, 532, 296, 296, 827, 827, 827, 502, // 0 to ?
    827, 796, 753, 768, 812, 723, 694, 834,  796, 383, 546, 826, 664, 973, 796, 827, // @ to O
    723, 827, 782, 591, 768, 796, 796, 1091, 796, 796, 650, 296, 532, 296, 532, 780, // P to _
    296, 532, 591, 473, 591, 473, 325, 532,  591, 296, 325, 561, 296, 886, 591, 532, // ` to o
    591, 561, 415, 420, 414, 591, 561, 768,  561, 561, 473, 532, 296, 532, 532,      // p to ~
};

typedef struct {
    const char *letter; // in UTF-8
    const char *latex;
    guint16 width; // as above; 0 for ASCII
} sign;

// A true superscript would be set in 5 or 6 points.
#define RAISED(text) \
    "\\protect\\raisebox{0.6ex}{\\protect\\fontsize{7}{7}\\protect\\selectfont " text "}"

static const sign SIGNS[] = {
    {"\\", "\\textbackslash{}"},
    {"~", "\\textasciitilde{}"},
    {"^", "\\textasciicircum{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"`", "{`}"},
    {"\"", "\\texttt{\\char34}"},
    {"[", "{[}"},
    {"*", "{*}"},
    {"\u00a0", "~", 355},
    {"\u2009", "\\,", 170},
    {"–", "--", 532},
    {"—", "{---}", 1063},
    {"‘", "{`}", 296},
    {"’", "{'}", 296},
    {"“", "{``}", 532},
    {"”", "{''}", 532},
    {"…", "\\dots{}", 1420},
    {"−", "$-$", 827},
    {"×", "$\\times$", 827},
    {"·", "$\\cdot$", 296},
    {"±", "$\\pm$", 827},
    {"≤", "$\\leq$", 827},
    {"≥", "$\\geq$", 827},
    {"≈", "$\\approx$", 827},
    {"→", "$\\rightarrow$", 1063},
    {"∞", "$\\infty$", 1063},
    {"†", "$\\dagger$", 473},
    {"‡", "$\\ddagger$", 473},
    {"§", "$\\mathsection$", 473},
    {"µ", "$\\mu$", 640},
    {"μ", "$\\mu$", 640},
    {"°", RAISED("$\\circ$"), 520},
    {"²", RAISED("2"), 500},
    {"³", RAISED("3"), 500},
    {"ß", "\\ss{}", 532},
    {"æ", "\\ae{}", 768},
    {"Æ", "\\AE{}", 959},
    {"ø", "\\o{}", 532},
    {"Ø", "\\O{}", 827},
    {"ł", "\\l{}", 360},
    {"Ł", "\\L{}", 664},
};

static const sign *sign_at(const char *at) {
    for (size_t i = 0; !g_ascii_isalnum(*at) && i < G_N_ELEMENTS(SIGNS); i++) {
        if (strncmp(at, SIGNS[i].letter, strlen(SIGNS[i].letter)) == 0) {
            return &SIGNS[i];
        }
    }
    return NULL;
}

// For a Latin letter with one accent, returns the accent's command and sets `*base`. Otherwise 0.
static char accent_of(gunichar letter, gunichar *base) {
    static const char COMMANDS[] = {
        [0x00] = '`', [0x01] = '\'', [0x02] = '^', [0x03] = '~', [0x04] = '=', [0x06] = 'u',
        [0x07] = '.', [0x08] = '"',  [0x0a] = 'r', [0x0b] = 'H', [0x0c] = 'v', [0x27] = 'c'};
    const gunichar first_accent = 0x300;
    gunichar accent = 0;
    if (!g_unichar_decompose(letter, base, &accent) || *base >= 0x80 || accent < first_accent ||
        accent >= first_accent + sizeof COMMANDS) {
        return 0;
    }
    return COMMANDS[accent - first_accent];
}

// `at` is in valid UTF-8, here and below.
static void write_letter(const char *at, FILE *out) {
    const gunichar letter = g_utf8_get_char(at);
    const sign *known = sign_at(at);
    gunichar base = 0;
    const char accent = accent_of(letter, &base);
    if (known) {
        fputs(known->latex, out);
    } else if (g_unichar_iscntrl(letter)) {
        fputc(' ', out);
    } else if (strchr("-',", *at) && at[1] == *at) {
        fprintf(out, "{%c}", *at); // or the two would make a ligature
    } else if (letter < 0x80) {
        fprintf(out, strchr("#$%&_{}", *at) ? "\\%c" : "%c", *at);
    } else if (accent) {
        fprintf(out, base == 'i' ? "\\%c{\\%c}" : "\\%c{%c}", accent, (char)base);
    } else {
        // XeLaTeX and LuaLaTeX can print any letter. pdfLaTeX would stop, so it gets the code.
        fprintf(out, "{\\ifx\\Umathchar\\undefined[U+%04X]\\else{}%.*s\\fi}", letter,
                (int)(g_utf8_next_char(at) - at), at);
    }
}

void rbl_latex_write_text(const char *text, FILE *out) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    size_t run = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        run = *at == ' ' ? 0 : run + (size_t)(g_utf8_next_char(at) - at);
        if (run > LONGEST_WORD) {
            fputs("\\protect\\linebreak[0]", out);
            run = 1;
        }
        write_letter(at, out);
    }
}

gunichar rbl_latex_missing_glyph(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        gunichar base = 0;
        if (letter >= 0x80 && !g_unichar_iscntrl(letter) && !sign_at(at) &&
            !accent_of(letter, &base)) {
            return letter;
        }
    }
    return 0;
}

static double width_of_letter(const char *at) {
    enum { CODE_WIDTH = 6000 }; // of the likes of [U+4E2D]
    const sign *known = sign_at(at);
    gunichar letter = g_utf8_get_char(at);
    gunichar base = 0;
    if (g_unichar_iscntrl(letter)) {
        letter = ' ';
    } else if (accent_of(letter, &base)) {
        letter = base;
    }
    const int other_width = known ? known->width : CODE_WIDTH;
    return (letter < 0x80 ? ASCII_WIDTHS[letter - ' '] : other_width) * RBL_LATEX_FONT_SIZE / 1e3;
}

static double width_between(const char *start, const char *end) {
    double width = 0;
    for (const char *at = start; at < end; at = g_utf8_next_char(at)) {
        width += width_of_letter(at);
    }
    return width;
}

double rbl_latex_text_width(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return width_between(valid, valid + strlen(valid));
}

// A slash ends a word only after a name, so that m/s stays whole. So does a short aside in
// brackets.
static const char *end_of_single_word(const char *start) {
    enum { LONGEST_ASIDE = 16 };
    const char *end = start + strspn(start, " ");
    if (*end == '(' && strcspn(end, ")") <= LONGEST_ASIDE) {
        end += strcspn(end, ")");
    }
    while (*end && *end != ' ' && !(end > start + 4 && end[-1] == '/')) {
        end++;
    }
    return end;
}

// A number stays with the word after it, as in "2 threads", or else with the one before it.
static const char *end_of_word(const char *start) {
    static const char NUMERALS[] = "0123456789.";
    const char *word = start + strspn(start, " ");
    const char *end = end_of_single_word(start);
    if (end == word || *end != ' ') {
        return end;
    }
    if (g_ascii_isdigit(*word) && word + strspn(word, NUMERALS) == end && g_ascii_isalpha(end[1])) {
        return end_of_single_word(end);
    }
    if (g_ascii_isalpha(end[-1]) && g_ascii_isdigit(end[1])) {
        const char *after = end + 1 + strspn(end + 1, NUMERALS);
        return *after == ' ' || g_ascii_isalpha(*after) ? end : end_of_single_word(end);
    }
    return end;
}

static const char *end_of_line(const char *start, double width) {
    const char *end = start;
    while (*end && width_between(start, end_of_word(end)) <= width) {
        end = end_of_word(end);
    }
    if (end > start || !*start) {
        return end;
    }
    const char *after_hyphen = NULL;
    do {
        end = g_utf8_next_char(end);
        if (end[-1] == '-') {
            after_hyphen = end;
        }
    } while (*end && width_between(start, g_utf8_next_char(end)) <= width);
    return after_hyphen ? after_hyphen : end;
}

GStrv rbl_latex_wrap(const char *text, double width) {
    const double rounding = 1e-6;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    const char *start = valid;
    do {
        const char *end = end_of_line(start, width + rounding);
        g_autofree char *line = g_strndup(start, (size_t)(end - start));
        g_strv_builder_add(lines, line);
        start = end + strspn(end, " ");
    } while (*start);
    return g_strv_builder_end(lines);
}

guint rbl_latex_line_count(const char *text, double width) {
    g_auto(GStrv) lines = rbl_latex_wrap(text, width);
    return g_strv_length(lines);
}

double rbl_latex_widest_word(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    double widest = 0;
    for (const char *start = valid; *start;) {
        const char *end = end_of_word(start);
        widest = MAX(widest, width_between(start, end));
        start = end + strspn(end, " ");
    }
    return widest;
}
