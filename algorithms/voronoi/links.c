// The usual case: two sites with one fragment each. The earlier site measures their link, and
// knows its place in the list beforehand, so threads write straight into it.
#include "algorithms/voronoi/links.h"

typedef struct {
    uint32_t fragment, link; // a site's first of each
    uint32_t lone_part;      // 1 + the part of its fragment if it has just one, or else 0
} start;

static void fetch(const rbl_draft *draft) {
    enum { LINE = 64, LINES = 20 };
    for (size_t i = 0; draft && i < LINES; i++) {
        __builtin_prefetch((const uint8_t *)draft + i * LINE);
    }
}

// A cell that only grazes the solid has no fragment, so what faces it is the solid's surface.
static void unmark_grazed(const rbl_collector *collector, rbl_draft *draft) {
    for (uint32_t f = 0; f < draft->fragment.mesh.face_count; f++) {
        int32_t *across = &draft->faces[f].across;
        if (*across >= 0 && collector->claims.items[*across].count == 0) {
            *across = RBL_OUTSIDE;
        }
    }
}

// Returns the number of links.
static uint32_t link_onward(const rbl_collector *collector, const start *starts,
                            const rbl_fragment *fragment, rbl_link *links) {
    const rbl_mesh *mesh = &fragment->mesh;
    const uint32_t site = fragment->site;
    uint32_t count = 0;
    for (uint32_t f = 0; f < mesh->face_count;) {
        const int32_t across = mesh->faces[f].across;
        if (across <= (int32_t)site || starts[across].lone_part != fragment->part + 1) {
            f++;
            continue;
        }
        rbl_patch patch = {rbl_link_normal(collector, site, (uint32_t)across),
                           rbl_mesh_corner(mesh, mesh->faces[f], 0)};
        for (; f < mesh->face_count && mesh->faces[f].across == across; f++) {
            rbl_patch_add(&patch, mesh, mesh->faces[f]);
        }
        if (patch.twice_area > 0) {
            links[count++] =
                (rbl_link){starts[site].fragment, starts[across].fragment, patch.twice_area / 2,
                           rbl_patch_centre(&patch), patch.normal};
        }
    }
    return count;
}

// Returns the number of places that it left empty, with no area.
static uint32_t list_site(const rbl_collector *collector, const start *starts, uint32_t site,
                          bool some_empty, rbl_fragments *out) {
    const rbl_claim *claim = &collector->claims.items[site];
    uint32_t place = starts[site + 1].fragment;
    for (rbl_draft *draft = claim->drafts; draft; draft = draft->next) {
        if (some_empty) {
            unmark_grazed(collector, draft);
        }
        out->fragments.items[--place] = draft->fragment;
    }
    if (claim->count != 1 || claim->links == 0) {
        return 0;
    }
    rbl_link *links = out->links.items + starts[site].link;
    const uint32_t made = link_onward(collector, starts, &claim->drafts->fragment, links);
    for (uint32_t i = made; i < claim->links; i++) {
        links[i] = (rbl_link){0};
    }
    return claim->links - made;
}

static void close_gaps(rbl_fragments *out) {
    size_t kept = 0;
    for (size_t i = 0; i < out->links.count; i++) {
        if (out->links.items[i].area > 0) {
            out->links.items[kept++] = out->links.items[i];
        }
    }
    out->links.count = kept;
}

bool rbl_list_and_link(const rbl_collector *collector, rbl_fragments *out) {
    rbl_memory *memory = collector->domain->context.memory;
    const rbl_claim *claims = collector->claims.items;
    const uint32_t sites = (uint32_t)collector->claims.count;
    start *starts = RBL_NEW(memory, start, (size_t)sites + 1);
    if (!starts) {
        return false;
    }
    bool some_empty = false;
    bool some_split = false;
    for (uint32_t i = 0; i < sites; i++) {
        starts[i + 1] = (start){starts[i].fragment + claims[i].count,
                                starts[i].link + (claims[i].count == 1 ? claims[i].links : 0)};
        starts[i].lone_part = claims[i].count == 1 ? claims[i].part + 1 : 0;
        some_empty |= claims[i].count == 0;
        some_split |= claims[i].count > 1;
    }
    const bool fine = RBL_RESIZE(memory, out->fragments, starts[sites].fragment) &&
                      RBL_RESIZE(memory, out->links, starts[sites].link);
    size_t gaps = 0;
    if (fine) {
#pragma omp parallel for schedule(guided, 16) reduction(+ : gaps) \
    num_threads(rbl_threads_for(collector->domain, sites))
        for (uint32_t i = 0; i < sites; i++) {
            fetch(i + 2 < sites ? claims[i + 2].drafts : NULL);
            gaps += list_site(collector, starts, i, some_empty, out);
        }
    }
    rbl_free(memory, starts);
    if (gaps > 0) {
        close_gaps(out);
    }
    return fine && (!some_split || rbl_link_split_cells(collector, out));
}
