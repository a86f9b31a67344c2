#include "harness/families/audio/snapshot.h"

#include "algorithms/core/sort.h"
#include "harness/families/drawing.h"

enum { WIDTH = 1120, HEIGHT = 780 }; // pixels

static const rbl_legend_entry KINDS[RBL_SPAN_KINDS] = {
    [RBL_SPAN_WHOLE] = RBL_LEGEND("plays to its end", RBL_PAINT(RBL_SKY_BLUE, 76, RBL_SOLID)),
    [RBL_SPAN_CUT] = RBL_LEGEND("loses its voice", RBL_PAINT(RBL_VERMILION, 32, RBL_SOLID)),
    [RBL_SPAN_PRIORITY] = RBL_LEGEND("of raised priority, to its end", 0x000000),
    [RBL_SPAN_TEXTURE] = RBL_LEGEND("texture", RBL_PAINT(RBL_GREEN, 54, RBL_SOLID)),
};

// The start or the end of a span.
typedef struct {
    uint32_t sample, span;
    bool starts;
} span_edge;

// At one sample, ends come before starts.
static gint compare_edges(gconstpointer a, gconstpointer b) {
    const span_edge *first = a;
    const span_edge *second = b;
    return rbl_compare_ranks(first->sample, first->starts, second->sample, second->starts);
}

static gint compare_lanes(gconstpointer a, gconstpointer b) {
    return RBL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Greedy interval colouring, by a sweep over the edges in order of time. Returns the number of
// lanes.
static uint32_t assign_lanes(const rbl_audio_snapshot *snapshot, uint32_t *lanes) {
    g_autoptr(GArray) edges = RBL_NEW_LIST(span_edge);
    for (uint32_t i = 0; i < snapshot->span_count; i++) {
        const span_edge both[] = {{.sample = snapshot->spans[i].from, .span = i, .starts = true},
                                  {.sample = snapshot->spans[i].to, .span = i}};
        g_array_append_vals(edges, both, 2);
    }
    g_array_sort(edges, compare_edges);
    g_autoptr(GTree) vacant = g_tree_new(compare_lanes);
    uint32_t count = 0;
    for (guint i = 0; i < edges->len; i++) {
        const span_edge *next = &g_array_index(edges, span_edge, i);
        uint32_t *lane = &lanes[next->span];
        GTreeNode *lowest = g_tree_node_first(vacant);
        if (!next->starts) {
            g_tree_insert(vacant, lane, NULL);
        } else if (lowest) {
            *lane = *(const uint32_t *)g_tree_node_key(lowest);
            g_tree_remove(vacant, lane);
        } else {
            *lane = count++;
        }
    }
    return count;
}

void rbl_audio_sketch_lanes(const rbl_audio_snapshot *snapshot, rbl_diagram *diagram) {
    g_autofree uint32_t *lanes = g_new0(uint32_t, snapshot->span_count);
    const uint32_t count = assign_lanes(snapshot, lanes);
    const uint32_t shown = MAX(count, 4);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cairo = cairo_create(image);
    const rbl_canvas canvas = {.cairo = cairo, .greyscale = diagram->greyscale};

    // Spans never overlap, so adding them gives each pixel its true share of each colour.
    cairo_set_operator(cairo, CAIRO_OPERATOR_ADD);
    const double sample_width = (double)WIDTH / snapshot->sample_count;
    const double lane_height = (double)HEIGHT / shown;
    for (uint32_t i = 0; i < snapshot->span_count; i++) {
        const rbl_voice_span *span = &snapshot->spans[i];
        const double length = sample_width * (span->to - span->from);
        rbl_set_paint(&canvas, KINDS[span->kind].colours[0]);
        cairo_rectangle(cairo, sample_width * span->from, HEIGHT - lane_height * (lanes[i] + 0.9),
                        length - MIN(1.5, length / 4), 0.8 * lane_height);
        cairo_fill(cairo);
    }
    cairo_destroy(cairo);
    diagram->plots[0] =
        (rbl_plot){.y = {.label = "voice", .high = shown, .whole = true}, .image = image};
    g_array_append_vals(diagram->legend, KINDS, RBL_SPAN_KINDS);
    g_string_printf(diagram->note, "at most %u at once", count);
    diagram->caption = "Each bar is one unbroken use of a voice. The panels' scales differ.";
}
