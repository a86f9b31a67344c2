// Each side of the frame is placed by itself, where it minimises
//
//     ln(the frame's extent) + CROPPING_COST × (the fraction of the faces' area that is beyond it)
//
// So 1% of the scene is cropped only if the rest is then drawn 16% larger. A panel is often a small
// part of the frame that it shares with others, and then has less to gain. So its outskirts are
// found too, with a higher cost, and the shared frame takes them in if that widens it only a
// little.
#include "plots/framing.h"

static const double CROPPING_COST = 15, OUTSKIRTS_COST = 100, MOST_CROPPED = 0.04;

// Fractions of the frame's longer side. Debris within the first of it is taken in after all.
static const double REACH = 0.04, OUTSKIRTS_REACH = 0.15, MARGIN = 0.02;

// Scenery casts shadows if it is within this fraction of the subject's size from it.
static const double SHADOW_REACH = 0.6;

// The frame's sides are numbered: left, right, top and bottom.
enum { SIDES = 4 };

// Returns how far a box reaches in the direction of a side.
static double reach_of(rbl_box box, uint32_t side) {
    return side % 2 == 0 ? -rbl_vec3_component(box.low, side / 2)
                         : rbl_vec3_component(box.high, side / 2);
}

typedef struct {
    double reach, area;
} outlier;

static gint farthest_first(gconstpointer a, gconstpointer b) {
    const double first = ((const outlier *)a)->reach;
    const double second = ((const outlier *)b)->reach;
    return (first < second) - (first > second);
}

// Returns the places where a side could be, from the outermost in. The `area` of each is the
// fraction of `total_area` that it would crop.
static GArray *list_places(rbl_box subject, double total_area, const GArray *debris,
                           uint32_t side) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(outlier));
    const outlier subject_edge = {.reach = reach_of(subject, side)};
    for (guint i = 0; i < debris->len; i++) {
        const rbl_debris_face *face = &g_array_index(debris, rbl_debris_face, i);
        const outlier place = {.reach = reach_of(face->bounds.camera, side), .area = face->area};
        if (place.reach > subject_edge.reach) {
            g_array_append_val(places, place);
        }
    }
    g_array_sort(places, farthest_first);
    g_array_append_val(places, subject_edge);
    guint count = 0;
    for (double cropped = 0; count < places->len && cropped <= MOST_CROPPED; count++) {
        outlier *place = &g_array_index(places, outlier, count);
        const double own = place->area / total_area;
        place->area = cropped;
        cropped += own;
    }
    return g_array_set_size(places, count);
}

static double best_place(const GArray *places, const GArray *opposite, double cropping_cost) {
    const double other = g_array_index(opposite, outlier, opposite->len - 1).reach;
    double best = g_array_index(places, outlier, 0).reach;
    double least = INFINITY;
    for (guint i = 0; i < places->len; i++) {
        const outlier place = g_array_index(places, outlier, i);
        const double cost = log(place.reach + other) + cropping_cost * place.area;
        if (place.reach + other > 0 && cost < least) {
            least = cost;
            best = place.reach;
        }
    }
    return best;
}

rbl_framing rbl_framing_add_debris(rbl_framing framing, double subject_area, const GArray *debris) {
    if (debris->len == 0) {
        return framing;
    }
    double total_area = subject_area;
    for (guint i = 0; i < debris->len; i++) {
        total_area += g_array_index(debris, rbl_debris_face, i).area;
    }
    GArray *places[SIDES];
    double limits[SIDES];
    double wider[SIDES];
    for (uint32_t side = 0; side < SIDES; side++) {
        places[side] = list_places(framing.subject.camera, total_area, debris, side);
    }
    for (uint32_t side = 0; side < SIDES; side++) {
        limits[side] = best_place(places[side], places[side ^ 1], CROPPING_COST);
        wider[side] = best_place(places[side], places[side ^ 1], OUTSKIRTS_COST);
    }
    framing.outskirts =
        (rbl_box){.low = {-wider[0], -wider[2], 0}, .high = {wider[1], wider[3], 0}};
    for (uint32_t side = 0; side < SIDES; side++) {
        g_array_unref(places[side]);
    }

    const double reach = REACH * fmax(limits[0] + limits[1], limits[2] + limits[3]);
    for (guint i = 0; i < debris->len; i++) {
        const rbl_view_bounds bounds = g_array_index(debris, rbl_debris_face, i).bounds;
        bool inside = true;
        for (uint32_t side = 0; side < SIDES; side++) {
            inside = inside && reach_of(bounds.camera, side) <= limits[side] + reach;
        }
        if (inside) {
            framing.subject = rbl_view_bounds_union(framing.subject, bounds);
        } else {
            framing.cropped = true;
        }
    }
    return framing;
}

// Grows a box by a fraction of its longer side. One with no size gives a unit cube.
static rbl_box with_margin(rbl_box box, double fraction) {
    const rbl_vec3 size = rbl_box_size(box);
    const double margin = fraction * fmax(size.x, size.y);
    return isnormal(margin) && margin > 0 ? rbl_box_expand(box, margin)
                                          : (rbl_box){.high = {1, 1, 1}};
}

// Each side goes all the way out to the outskirts, or stays.
static rbl_box with_outskirts(rbl_box frame, rbl_box outskirts) {
    const rbl_vec3 size = rbl_box_size(frame);
    double limits[SIDES];
    for (uint32_t side = 0; side < SIDES; side++) {
        const double further = reach_of(outskirts, side) - reach_of(frame, side);
        const bool is_near = further > 0 && further <= OUTSKIRTS_REACH * fmax(size.x, size.y);
        limits[side] = reach_of(is_near ? outskirts : frame, side);
    }
    return (rbl_box){.low = {-limits[0], -limits[2], frame.low.z},
                     .high = {limits[1], limits[3], frame.high.z}};
}

rbl_view_bounds rbl_framing_windows(const rbl_framing *framing) {
    const bool has_subject = framing->subject.camera.low.x <= framing->subject.camera.high.x;
    const rbl_view_bounds shown = has_subject ? framing->subject : framing->everything;
    const rbl_box near = with_margin(shown.sun, SHADOW_REACH);
    const rbl_box lit = {.low = rbl_box_closest_point(near, framing->everything.sun.low),
                         .high = rbl_box_closest_point(near, framing->everything.sun.high)};
    return (rbl_view_bounds){
        .camera = with_margin(with_outskirts(shown.camera, framing->outskirts), MARGIN),
        .sun = with_margin(lit, MARGIN)};
}
