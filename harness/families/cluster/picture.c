// Draws the clusters of each level, those that have opened, and what fell compared with `flat`.

#include "algorithms/core/random.h"
#include "harness/families/cluster/snapshot.h"
#include "harness/families/drawing.h"

// The default picture shows the top level. These are the indices of the further ones.
enum { OPENED, DETACHED, SECOND_LEVEL };
const char *const RBL_CLUSTER_PICTURES[] = {"opened",  "detached", "level-2", "level-3",
                                            "level-4", "level-5",  "level-6", NULL};

// Chunks that are more joints than this from the open air cannot be seen, even down a seam.
enum { MAX_VISIBLE_DEPTH = 2 };

// Each piece is drawn this much smaller about its centre, so that seams show its outline. The 3D
// viewer has none, since it would have to store a chunk again for each piece that it is in.
static const double SEAM = 0.04;

typedef struct {
    const rbl_cluster_snapshot *snapshot;
    const rbl_moment *moment;
    rbl_scene *scene;
    uint32_t *colours, *pieces; // for each chunk
} cluster_panel;

static size_t picture_index(const char *subject) {
    size_t index = 0;
    while (strcmp(RBL_CLUSTER_PICTURES[index], subject) != 0) {
        index++;
    }
    return index;
}

bool rbl_cluster_has_picture(const rbl_record *problem, const char *subject) {
    return rbl_cluster_has_shapes(problem) &&
           (!subject || (double)picture_index(subject) <= rbl_record_number(problem, "levels") ||
            picture_index(subject) < SECOND_LEVEL);
}

// Darkens a colour by up to `most_percent`, by an amount that is a hash of `key`.
static uint32_t darken(uint32_t colour, uint32_t key, uint32_t most_percent) {
    return rbl_paint_darken(colour, 1 - (double)(rbl_hash_u64(key) % (most_percent + 1)) / 100);
}

// Returns each chunk's distance in joints from the open air: 0 if it is hidden, 1 if it is at the
// surface, and at most MAX_VISIBLE_DEPTH + 1.
static uint8_t *find_depths(const cluster_panel *panel) {
    const rbl_cluster_snapshot *snapshot = panel->snapshot;
    uint8_t *depths = g_new(uint8_t, snapshot->chunks);
    for (uint32_t v = 0; v < snapshot->chunks; v++) {
        const rbl_mesh mesh = rbl_chunk_shape(&snapshot->shapes, v);
        depths[v] = panel->colours[v] == RBL_HIDDEN ? 0 : MAX_VISIBLE_DEPTH + 1;
        for (uint32_t f = 0; f < mesh.face_count; f++) {
            if (mesh.faces[f].across == RBL_OUTSIDE) {
                depths[v] = MIN(depths[v], 1);
            }
        }
    }
    for (size_t round = 0; round < MAX_VISIBLE_DEPTH; round++) {
        for (uint32_t j = 0; j < snapshot->joint_count; j++) {
            const rbl_stored_pair ends = snapshot->joints[j];
            depths[ends.a] = (uint8_t)MIN(depths[ends.a], depths[ends.b] + 1);
            depths[ends.b] = (uint8_t)MIN(depths[ends.b], depths[ends.a] + 1);
        }
    }
    return depths;
}

static void draw_chunks(const cluster_panel *panel) {
    const rbl_cluster_snapshot *snapshot = panel->snapshot;
    g_autofree uint8_t *depths = find_depths(panel);
    panel->scene->closed = true;
    for (uint32_t v = 0; v < snapshot->chunks; v++) {
        const rbl_mesh mesh = rbl_chunk_shape(&snapshot->shapes, v);
        const rbl_face_style style = {.centre = snapshot->piece_centres[panel->pieces[v]],
                                      .shrink = panel->scene->captured ? 0 : SEAM,
                                      .colour = panel->colours[v]};
        const bool visible = depths[v] > 0 && depths[v] <= MAX_VISIBLE_DEPTH;
        for (uint32_t f = 0; visible && f < mesh.face_count; f++) {
            rbl_draw_face(panel->scene, &mesh, mesh.faces[f], style);
        }
    }
}

static void draw_given(const cluster_panel *panel) {
    for (uint32_t v = 0; v < panel->snapshot->chunks; v++) {
        panel->pieces[v] = v;
        panel->colours[v] = panel->snapshot->anchored[v] ? RBL_ANCHOR_GREY : RBL_PLAIN_GREY;
    }
    rbl_legend_add(panel->scene->legend, "anchor", RBL_ANCHOR_GREY);
    rbl_append_count(panel->scene->note, panel->snapshot->chunks, "chunk", "chunks");
}

// Okabe and Ito's colours, then Tol's muted ones.
static const uint32_t CLUSTER_COLOURS[] = {
    RBL_PAINT(RBL_ORANGE, 72, RBL_SOLID), RBL_PAINT(RBL_SKY_BLUE, 95, RBL_HATCHED),
    RBL_PAINT(RBL_GREEN, 48, RBL_SOLID),  RBL_PAINT(RBL_YELLOW, 97, RBL_SOLID),
    RBL_PAINT(RBL_BLUE, 24, RBL_SOLID),   RBL_PAINT(RBL_VERMILION, 60, RBL_DOTTED),
    RBL_PAINT(RBL_PURPLE, 84, RBL_SOLID), RBL_PAINT(0x882255, 25, RBL_HATCHED),
    RBL_PAINT(0x999933, 60, RBL_SOLID),   RBL_PAINT(0x44aa99, 95, RBL_DOTTED),
    RBL_PAINT(0x332288, 36, RBL_SOLID),   RBL_PAINT(0xdddddd, 65, RBL_HATCHED)};

// Greedy graph colouring: each cluster in turn takes a colour that no earlier neighbour has, if one
// is left. Returns an index into CLUSTER_COLOURS for each cluster of the level.
static uint8_t *colour_clusters(const rbl_cluster_snapshot *snapshot, uint32_t level) {
    enum { COLOURS = RBL_COUNT(CLUSTER_COLOURS) };
    const uint32_t *labels = snapshot->ancestors.labels[level];
    const uint32_t count = snapshot->ancestors.counts[level];

    // Group the joints by the later of the two clusters that they connect.
    g_autofree uint32_t *later = g_new(uint32_t, snapshot->joint_count + 1);
    for (uint32_t j = 0; j < snapshot->joint_count; j++) {
        later[j] = MAX(labels[snapshot->joints[j].a], labels[snapshot->joints[j].b]);
    }
    rbl_memory memory = {0};
    rbl_grouping joints;
    rbl_require_memory(rbl_grouping_sort(&joints, &memory, later, snapshot->joint_count, count));
    uint8_t *chosen = g_new0(uint8_t, count);
    for (uint32_t own = 0; own < count; own++) {
        uint32_t taken = 0;
        for (uint32_t i = joints.starts[own]; i < joints.starts[own + 1]; i++) {
            const rbl_stored_pair ends = snapshot->joints[joints.members[i]];
            const uint32_t other = MIN(labels[ends.a], labels[ends.b]);
            if (other < own) {
                taken |= 1U << chosen[other];
            }
        }
        uint32_t tried = 0;
        while (tried < COLOURS && (taken & 1U << (own + tried) % COLOURS)) {
            tried++;
        }
        chosen[own] = (uint8_t)((own + tried) % COLOURS);
    }
    rbl_grouping_release(&joints, &memory);
    return chosen;
}

static void draw_level(const cluster_panel *panel, uint32_t wanted) {
    const rbl_ancestors *ancestors = &panel->snapshot->ancestors;
    const uint32_t level = MIN(wanted, ancestors->depth);
    g_autofree uint8_t *chosen = colour_clusters(panel->snapshot, level);
    for (uint32_t v = 0; v < ancestors->chunks; v++) {
        panel->pieces[v] = rbl_ancestor_of(ancestors, level, v);
        panel->colours[v] = darken(CLUSTER_COLOURS[chosen[ancestors->labels[level][v]]], v, 7);
    }
    const bool has_clusters = level < ancestors->depth;
    rbl_append_count(panel->scene->note, ancestors->counts[level],
                     has_clusters ? "cluster" : "chunk", has_clusters ? "clusters" : "chunks");
    g_string_printf(panel->scene->caption,
                    "The clusters of level %u. Their shades only tell neighbours apart.",
                    wanted + 1);
}

// Finds the chunk's active piece, which is the highest that has not opened. Records it in `pieces`,
// and returns its level.
static uint32_t find_active(const cluster_panel *panel, uint32_t chunk) {
    const rbl_ancestors *ancestors = &panel->snapshot->ancestors;
    uint32_t level = 0;
    for (; level < ancestors->depth; level++) {
        const uint32_t opened_in =
            panel->snapshot
                ->opened_in[rbl_ancestor_of(ancestors, level, chunk) - ancestors->chunks];
        if (opened_in == 0 || opened_in > panel->moment->end) {
            break;
        }
    }
    panel->pieces[chunk] = rbl_ancestor_of(ancestors, level, chunk);
    return level;
}

static void draw_opened(const cluster_panel *panel) {
    static const uint32_t LEVEL_COLOURS[RBL_MAX_CLUSTER_LEVELS] = {
        RBL_PAINT(0xdfe5ea, 98, RBL_SOLID),           RBL_PAINT(RBL_SKY_BLUE, 62, RBL_SOLID),
        RBL_PAINT(RBL_BLUE, 75, RBL_HATCHED),         RBL_PAINT(RBL_GREEN, 75, RBL_DOTTED),
        RBL_PAINT(RBL_PURPLE, 50, RBL_CROSS_HATCHED), RBL_PAINT(0x999933, 30, RBL_DOTTED)};
    enum {
        SINGLE = RBL_PAINT(RBL_ORANGE, 26, RBL_SOLID),
        FALLING = RBL_PAINT(RBL_VERMILION, 8, RBL_HATCHED)
    };
    const rbl_cluster_snapshot *snapshot = panel->snapshot;
    const rbl_moment *moment = panel->moment;
    g_autofree bool *counted = g_new0(bool, rbl_ancestors_piece_count(&snapshot->ancestors));
    uint32_t active = 0;
    for (uint32_t v = 0; v < snapshot->chunks; v++) {
        const uint32_t level = find_active(panel, v);
        const uint32_t fell_in = snapshot->fell_in[v];
        const bool down = fell_in > 0 && fell_in <= moment->end;
        const uint32_t piece = panel->pieces[v];
        if (!down) {
            const bool is_cluster = level < snapshot->ancestors.depth;
            panel->colours[v] = darken(is_cluster ? LEVEL_COLOURS[level] : SINGLE, piece, 16);
        } else {
            const bool is_falling = moment->film && fell_in > moment->begin;
            panel->colours[v] = is_falling ? darken(FALLING, piece, 16) : RBL_HIDDEN;
        }
        if (!counted[piece]) {
            counted[piece] = true;
            active++;
        }
    }
    const double levels =
        fmin(rbl_record_number(moment->problem, "levels"), RBL_MAX_CLUSTER_LEVELS);
    for (uint32_t level = 0; level < levels; level++) {
        g_autofree char *label = g_strdup_printf("closed, level %u", level + 1);
        rbl_legend_add(panel->scene->legend, label, LEVEL_COLOURS[level]);
    }
    rbl_legend_add(panel->scene->legend, "single chunk", SINGLE);
    if (moment->film) {
        rbl_legend_add(panel->scene->legend, "falling", FALLING);
    }
    rbl_append_count(panel->scene->note, active, "active body", "active bodies");
    if (!moment->in_strip) {
        g_string_printf(panel->scene->caption, "The active bodies that stand after step %zu of %u.",
                        moment->end, snapshot->steps);
    }
}

static void draw_detached(const cluster_panel *panel) {
    enum { OWN_FELL = 1, FLAT_FELL = 2 }; // bits of an index into KINDS
    static const rbl_legend_entry KINDS[] = {RBL_LEGEND("stands in both", RBL_PLAIN_GREY),
                                             RBL_LEGEND("wrongly detached", RBL_WRONGLY_DOWN),
                                             RBL_LEGEND("wrongly kept", RBL_WRONGLY_STANDING),
                                             RBL_LEGEND("detached in both", RBL_DOWN_IN_BOTH)};
    const rbl_cluster_snapshot *snapshot = panel->snapshot;
    double masses[RBL_COUNT(KINDS)] = {0};
    for (uint32_t v = 0; v < snapshot->chunks; v++) {
        const size_t kind = (snapshot->fell_in[v] > 0 ? OWN_FELL : 0U) |
                            (snapshot->flat_fell_in[v] > 0 ? FLAT_FELL : 0U);
        find_active(panel, v);
        panel->colours[v] = KINDS[kind].colours[0];
        masses[kind] += snapshot->masses[v];
    }
    const double total = masses[0] + masses[1] + masses[2] + masses[3];
    panel->scene->says_nothing = masses[0] == total;
    g_array_append_vals(panel->scene->legend, KINDS, RBL_COUNT(KINDS));
    g_string_printf(panel->scene->note, "%.2f%% wrongly detached\n%.2f%% wrongly kept",
                    100 * masses[OWN_FELL] / total, 100 * masses[FLAT_FELL] / total);
    g_string_printf(panel->scene->caption,
                    "What each hierarchy lost against flat, after step %u, drawn where it stood. "
                    "Shares are of the whole mass.",
                    snapshot->steps);
}

bool rbl_cluster_draw(const rbl_moment *moment, rbl_scene *scene) {
    g_auto(rbl_cluster_snapshot) snapshot = {0};
    if (!rbl_cluster_snapshot_read(&snapshot, moment) || !snapshot.shapes.starts) {
        return false;
    }
    g_autofree uint32_t *colours = g_new0(uint32_t, snapshot.chunks);
    g_autofree uint32_t *pieces = g_new0(uint32_t, snapshot.chunks);
    const cluster_panel panel = {.snapshot = &snapshot,
                                 .moment = moment,
                                 .scene = scene,
                                 .colours = colours,
                                 .pieces = pieces};
    const size_t subject = moment->subject ? picture_index(moment->subject) : OPENED;
    if (!moment->outcome) {
        draw_given(&panel);
    } else if (!moment->subject && !moment->film) {
        draw_level(&panel, 0);
    } else if (subject >= SECOND_LEVEL) {
        draw_level(&panel, (uint32_t)(subject - SECOND_LEVEL + 1));
    } else if (subject == OPENED) {
        draw_opened(&panel);
    } else {
        draw_detached(&panel);
    }
    draw_chunks(&panel);
    return true;
}
