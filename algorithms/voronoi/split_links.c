// Links the fragments of cells that a concave solid has split into several pieces, and those of
// cells with ties.
//
// The faces on the bisector of two sites are gathered from both sides. Each face on the side with
// more fragments is then shared among the fragments opposite it: whole if only one is near, and by
// polygon overlap if several are.
//
// That shortcut assumes that something lies opposite every part of a face. At a tie it may not:
// where a bisector grazes the solid's surface, one cell can have a face on it while the other has
// dropped the sliver opposite. So after a tie, every face is measured by polygon overlap.
#include "algorithms/core/bvh.h"
#include "algorithms/core/face_overlap.h"
#include "algorithms/core/sort.h"
#include "algorithms/voronoi/links.h"

typedef struct {
    uint32_t early, late, part; // the lower and the higher site, and the solid's part
    uint32_t fragment, face;
} contact;

typedef struct {
    const rbl_collector *collector;
    rbl_fragments *out;
    RBL_ARRAY(contact) contacts;
    rbl_bvh tree;          // of the opposite faces, if they belong to several fragments
    rbl_box single_bounds; // their AABB, if they belong to one
    bool tied;             // either cell has a tie, so `tree` is always used
} linker;

// The faces on one side of a bisector, and the number of fragments that they belong to.
typedef struct {
    const contact *contacts;
    size_t count, fragments;
} side;

static int compare_planes(const contact *a, const contact *b) {
    return a->early != b->early ? RBL_COMPARE(a->early, b->early)
           : a->late != b->late ? RBL_COMPARE(a->late, b->late)
                                : RBL_COMPARE(a->part, b->part);
}

static int compare_contacts(const void *left, const void *right) {
    const contact *a = left;
    const contact *b = right;
    const int planes = compare_planes(a, b);
    return planes != 0                  ? planes
           : a->fragment != b->fragment ? RBL_COMPARE(a->fragment, b->fragment)
                                        : RBL_COMPARE(a->face, b->face);
}

// The area breaks ties, so that sums are made in one order whatever qsort does.
static int compare_links(const void *left, const void *right) {
    const rbl_link *a = left;
    const rbl_link *b = right;
    return a->a != b->a   ? RBL_COMPARE(a->a, b->a)
           : a->b != b->b ? RBL_COMPARE(a->b, b->b)
                          : RBL_COMPARE(a->area, b->area);
}

static bool gather_contacts(linker *self) {
    const rbl_site_tally *tallies = self->collector->tallies.items;
    for (uint32_t i = 0; i < self->out->fragments.count; i++) {
        const rbl_fragment *fragment = &self->out->fragments.items[i];
        const uint32_t site = fragment->site;
        for (uint32_t f = 0; f < fragment->mesh.face_count; f++) {
            const uint32_t other = (uint32_t)fragment->mesh.faces[f].across;
            if (fragment->mesh.faces[f].across < 0 ||
                (rbl_site_is_simple(&tallies[site]) && rbl_site_is_simple(&tallies[other]))) {
                continue;
            }
            const contact found = {.early = site < other ? site : other,
                                   .late = site < other ? other : site,
                                   .part = fragment->part,
                                   .fragment = i,
                                   .face = f};
            if (!RBL_PUSH(self->tree.memory, self->contacts, found)) {
                return false;
            }
        }
    }
    return true;
}

static const rbl_mesh *mesh_of(const linker *self, const contact *at) {
    return &self->out->fragments.items[at->fragment].mesh;
}

static double world_tolerance(const linker *self) {
    return self->collector->domain->tolerance * self->collector->domain->frame.stretch;
}

static rbl_box padded_bounds(const linker *self, const contact *at) {
    const rbl_mesh *mesh = mesh_of(self, at);
    return rbl_box_expand(rbl_face_bounds(mesh, mesh->faces[at->face]), 64 * world_tolerance(self));
}

static bool index_faces(linker *self, side faces) {
    if (faces.fragments == 1 && !self->tied) {
        self->single_bounds = RBL_EMPTY_BOX;
        for (size_t i = 0; i < faces.count; i++) {
            self->single_bounds =
                rbl_box_union(self->single_bounds, padded_bounds(self, &faces.contacts[i]));
        }
        return true;
    }
    if (!RBL_RESIZE(self->tree.memory, self->tree.items, faces.count)) {
        return false;
    }
    for (uint32_t i = 0; i < faces.count; i++) {
        self->tree.items.items[i] =
            (rbl_bvh_item){.box = padded_bounds(self, &faces.contacts[i]), .id = i};
    }
    return rbl_bvh_build(&self->tree);
}

// `normal` is that of the measured fragment's faces.
static bool add_link(linker *self, uint32_t measured, uint32_t facing, rbl_face_overlap shared,
                     rbl_vec3 normal) {
    const bool ascending = measured < facing;
    const rbl_link link = {.a = ascending ? measured : facing,
                           .b = ascending ? facing : measured,
                           .area = shared.area,
                           .centre = shared.centre,
                           .normal = rbl_vec3_scale(normal, ascending ? 1 : -1)};
    return fabs(shared.area) <= rbl_min_link_area(self->collector) ||
           RBL_PUSH(self->tree.memory, self->out->links, link);
}

// Links two faces by the area that they have in common, unless they only touch.
static bool link_overlap(linker *self, const contact *own, const contact *other, rbl_vec3 normal) {
    const rbl_mesh *mesh = mesh_of(self, own);
    const rbl_mesh *opposite = mesh_of(self, other);
    const rbl_face face = mesh->faces[own->face];
    const rbl_face_overlap shared =
        rbl_faces_overlap(mesh, face, opposite, opposite->faces[other->face], normal);
    return shared.area <=
               16 * world_tolerance(self) * rbl_box_diagonal(rbl_face_bounds(mesh, face)) ||
           add_link(self, own->fragment, other->fragment, shared, normal);
}

static bool link_face(linker *self, const contact *own, side other, rbl_vec3 normal) {
    const rbl_mesh *mesh = mesh_of(self, own);
    const rbl_face face = mesh->faces[own->face];
    const rbl_bvh_query start = {.tree = &self->tree, .box = rbl_face_bounds(mesh, face)};

    // Find whether no fragment, one or several lie opposite.
    const contact *only = NULL;
    if (!self->tied && other.fragments == 1 && rbl_boxes_overlap(start.box, self->single_bounds)) {
        only = other.contacts;
    }
    bool several = self->tied;
    rbl_bvh_query query = start;
    for (uint32_t i = 0; other.fragments > 1 && !several && rbl_bvh_query_next(&query, &i);) {
        several = only && only->fragment != other.contacts[i].fragment;
        only = &other.contacts[i];
    }
    if (!several) {
        rbl_contact_sum sum = {.normal = normal, .reference = rbl_mesh_corner(mesh, face, 0)};
        rbl_contact_sum_add(&sum, mesh, face);
        const rbl_face_overlap whole = {.area = sum.twice_area / 2,
                                        .centre = rbl_contact_centroid(&sum)};
        return !only || add_link(self, own->fragment, only->fragment, whole, normal);
    }
    bool ok = true;
    query = start;
    for (uint32_t i = 0; ok && rbl_bvh_query_next(&query, &i);) {
        ok = link_overlap(self, own, &other.contacts[i], normal);
    }
    return ok;
}

static bool link_sides(linker *self, side early, side late) {
    const bool from_early = early.fragments >= late.fragments;
    const side measured = from_early ? early : late;
    const side other = from_early ? late : early;
    const rbl_vec3 normal =
        rbl_link_normal(self->collector, early.contacts->early, early.contacts->late);
    const rbl_site_tally *tallies = self->collector->tallies.items;
    self->tied = tallies[early.contacts->early].tied || tallies[early.contacts->late].tied;
    bool ok = index_faces(self, other);
    for (size_t i = 0; ok && i < measured.count; i++) {
        ok = link_face(self, &measured.contacts[i], other,
                       rbl_vec3_scale(normal, from_early ? 1 : -1));
    }
    return ok;
}

// Takes the contacts from `*at` on that lie on the bisector of `plane` and belong to `site`.
static side take_side(const linker *self, const contact *plane, uint32_t site, size_t *at) {
    side taken = {.contacts = self->contacts.items + *at};
    for (; *at < self->contacts.count; ++*at, taken.count++) {
        const contact *next = &self->contacts.items[*at];
        if (compare_planes(plane, next) != 0 ||
            self->out->fragments.items[next->fragment].site != site) {
            break;
        }
        if (taken.count == 0 || next[-1].fragment != next->fragment) {
            taken.fragments++;
        }
    }
    return taken;
}

// Sorts the links, and sums those of each pair of fragments into one.
static void merge_links(rbl_fragments *out) {
    rbl_link *links = out->links.items;
    const size_t count = out->links.count;
    rbl_sort(links, count, sizeof *links, compare_links);
    out->links.count = 0;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        end = begin + 1;
        while (end < count && links[end].a == links[begin].a && links[end].b == links[begin].b) {
            end++;
        }
        rbl_link sum = links[end - 1];
        rbl_vec3 moment = {0};
        for (size_t i = begin; i + 1 < end; i++) {
            moment =
                rbl_vec3_mul_add(moment, rbl_vec3_sub(links[i].centre, sum.centre), links[i].area);
            sum.area += links[i].area;
        }
        if (sum.area > 1e-6 * fabs(links[end - 1].area)) {
            sum.centre = rbl_vec3_mul_add(sum.centre, moment, 1 / sum.area);
            links[out->links.count++] = sum;
        }
    }
}

bool rbl_link_split_cells(const rbl_collector *collector, rbl_fragments *out) {
    linker self = {
        .collector = collector, .out = out, .tree.memory = collector->domain->context.memory};
    bool ok = gather_contacts(&self);
    rbl_sort(self.contacts.items, self.contacts.count, sizeof(contact), compare_contacts);
    for (size_t at = 0; ok && at < self.contacts.count;) {
        const contact *plane = &self.contacts.items[at];
        const side early = take_side(&self, plane, plane->early, &at);
        const side late = take_side(&self, plane, plane->late, &at);
        ok = early.count == 0 || late.count == 0 || link_sides(&self, early, late);
    }
    if (ok) {
        merge_links(out);
    }
    rbl_free(self.tree.memory, self.contacts.items);
    rbl_bvh_release(&self.tree);
    return ok;
}
