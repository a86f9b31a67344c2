// Each side of the frame is placed by itself, where it minimises
//
//     ln(the frame's extent) + CROPPING_COST × (the fraction of the faces' area that is beyond it)
//
// So 1% of the scene is cropped only if the rest is then drawn 16% larger.
#include "plots/framing.h"

static const double CROPPING_COST = 15, MOST_CROPPED = 0.04;

// Fractions of the frame's longer side. Debris within REACH of it is taken in after all.
static const double REACH = 0.04, MARGIN = 0.015;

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

static double best_place(const GArray *places, const GArray *opposite) {
    const double other = g_array_index(opposite, outlier, opposite->len - 1).reach;
    double best = g_array_index(places, outlier, 0).reach;
    double least = INFINITY;
    for (guint i = 0; i < places->len; i++) {
        const outlier place = g_array_index(places, outlier, i);
        const double cost = log(place.reach + other) + CROPPING_COST * place.area;
        if (place.reach + other > 0 && cost < least) {
            least = cost;
            best = place.reach;
        }
    }
    return best;
}

rbl_framing rbl_framing_add_debris(rbl_framing subject, double subject_area, const GArray *debris) {
    if (debris->len == 0) {
        return subject;
    }
    double total_area = subject_area;
    for (guint i = 0; i < debris->len; i++) {
        total_area += g_array_index(debris, rbl_debris_face, i).area;
    }
    GArray *places[SIDES];
    double limits[SIDES];
    for (uint32_t side = 0; side < SIDES; side++) {
        places[side] = list_places(subject.camera, total_area, debris, side);
    }
    for (uint32_t side = 0; side < SIDES; side++) {
        limits[side] = best_place(places[side], places[side ^ 1]);
    }
    for (uint32_t side = 0; side < SIDES; side++) {
        g_array_unref(places[side]);
    }

    const double reach = REACH * fmax(limits[0] + limits[1], limits[2] + limits[3]);
    for (guint i = 0; i < debris->len; i++) {
        const rbl_framing bounds = g_array_index(debris, rbl_debris_face, i).bounds;
        bool inside = true;
        for (uint32_t side = 0; side < SIDES; side++) {
            inside = inside && reach_of(bounds.camera, side) <= limits[side] + reach;
        }
        if (inside) {
            subject = rbl_framing_union(subject, bounds);
        } else {
            subject.cropped = true;
        }
    }
    return subject;
}

rbl_vec3 rbl_framing_size(const rbl_framing *framing) {
    const rbl_vec3 size = rbl_box_size(framing->camera);
    const double margins = 2 * MARGIN * fmax(size.x, size.y);
    return isnormal(margins) && margins > 0 ? (rbl_vec3){size.x + margins, size.y + margins, 0}
                                            : (rbl_vec3){1, 1, 0};
}

double rbl_framing_aspect(const rbl_framing *framing) {
    const rbl_vec3 size = rbl_framing_size(framing);
    return size.y / size.x;
}
