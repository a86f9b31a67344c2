#include "harness/results/report/viewer_scenes.h"

#include "harness/export/animation.h"
#include "harness/results/snapshots.h"

// Most faces are merged or dropped, so a scene within the limit may start with this many.
enum { MAX_DRAWN_FACES = 3 * RBL_VIEWER_MAX_TRIANGLES };

static void clear_scene(gpointer data) {
    const rbl_viewer_scene *scene = data;
    g_free(scene->heading);
    g_ptr_array_unref(scene->algorithms);
    g_bytes_unref(scene->glb);
}

static bool is_three_dimensional(const rbl_case_snapshots *stored) {
    const rbl_family *family = stored->family;
    if (!stored->problem || (family->has_picture && !family->has_picture(stored->problem, NULL))) {
        return false;
    }
    return family->animate || (family->draw && !family->sketch);
}

// It is thread-safe.
static rbl_capture_result pack_outcome(const rbl_case_snapshots *stored, size_t index,
                                       rbl_packed_scene *packed) {
    const rbl_family *family = stored->family;
    const rbl_moment end = {.problem = stored->problem,
                            .outcome = rbl_outcome_at(stored, index)->record,
                            .end = stored->steps,
                            .progress = 1};
    g_autoptr(rbl_animation) animation = rbl_animation_new();
    rbl_capture_result result = RBL_CAPTURE_DAMAGED;
    if (!family->animate) {
        result = rbl_animation_capture(animation, family, &end, MAX_DRAWN_FACES);
    } else if (family->animate(&end, animation)) {
        result = RBL_CAPTURED;
    }
    if (result != RBL_CAPTURED) {
        return result;
    }
    *packed = rbl_gltf_pack_animation(animation);
    return packed->triangles > RBL_VIEWER_MAX_TRIANGLES ? RBL_CAPTURE_TOO_LARGE : RBL_CAPTURED;
}

// Makes one scene of an outcome and all the later ones that look the same, and clears their files.
static rbl_viewer_scene gather_scene(const rbl_case_snapshots *stored, rbl_packed_scene *packed,
                                     size_t first) {
    rbl_viewer_scene scene = {.algorithms = rbl_names_new(), .glb = g_bytes_ref(packed[first].glb)};
    g_autoptr(GPtrArray) labels = rbl_names_new();
    for (size_t i = first; i < stored->outcomes->len; i++) {
        const rbl_shared_outcome *outcome = rbl_outcome_at(stored, i);
        if (packed[i].fingerprint != packed[first].fingerprint) {
            continue;
        }
        g_clear_pointer(&packed[i].glb, g_bytes_unref);
        for (guint k = 0; k < outcome->labels->len; k++) {
            rbl_names_add_once(labels, outcome->labels->pdata[k]);
        }
        for (guint k = 0; k < stored->group->rows->len; k++) {
            const rbl_row *row = rbl_group_row(stored->group, k);
            if (g_str_equal(rbl_record_text(row->record, "outcome"), outcome->id)) {
                rbl_names_add_once(scene.algorithms, row->label);
            }
        }
    }
    scene.heading = rbl_names_join(labels, ", ");
    return scene;
}

GArray *rbl_viewer_scenes(const rbl_results *results, const rbl_group *group, GError **error) {
    g_autoptr(GArray) scenes = rbl_owning_list_new(sizeof(rbl_viewer_scene), clear_scene);
    g_auto(rbl_case_snapshots) stored = {0};
    if (!group->rules || !group->rules->draw) {
        return g_steal_pointer(&scenes);
    }
    if (!rbl_case_snapshots_load(&stored, results->store, group, error)) {
        return NULL;
    }
    const size_t count = is_three_dimensional(&stored) ? stored.outcomes->len : 0;
    g_autofree rbl_packed_scene *packed = g_new0(rbl_packed_scene, count);
    rbl_capture_result worst = RBL_CAPTURED;
    uint32_t most_triangles = 0;
#pragma omp parallel for schedule(dynamic) reduction(max : worst, most_triangles) num_threads(2)
    for (size_t i = 0; i < count; i++) {
        if (worst == RBL_CAPTURED) {
            worst = pack_outcome(&stored, i, &packed[i]);
            most_triangles = MAX(most_triangles, packed[i].triangles);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (worst == RBL_CAPTURED && most_triangles > 0 && packed[i].glb) {
            const rbl_viewer_scene scene = gather_scene(&stored, packed, i);
            g_array_append_val(scenes, scene);
        }
        g_clear_pointer(&packed[i].glb, g_bytes_unref);
    }
    if (worst == RBL_CAPTURE_DAMAGED) {
        rbl_refuse_snapshot(&stored, error);
        return NULL;
    }
    return g_steal_pointer(&scenes);
}
