// Exports a wreck as a mesh for each part, a crash as an animation, or its sound events as CSV for
// the audio family.

#include "harness/export/export.h"
#include "harness/export/animation.h"
#include "harness/export/csv.h"
#include "harness/families/crumple/snapshot.h"
#include "harness/families/keyframes.h"

const char *const RBL_CRUMPLE_EXPORT_FORMATS[] = {"obj", "gltf", "glb", "csv", NULL};

static const char *const MATERIALS[] = {"sheet-metal", "steel", "glass", "wood"};

// Writes each part in its shape at the rest step.
static GBytes *encode_obj(const rbl_animation *animation) {
    const GArray *steps = animation->shape_steps;
    const size_t shape =
        rbl_keyframe_at((const void *)steps->data, steps->len, animation->rest_step);
    rbl_obj_writer obj = rbl_obj_begin("Metres, z up.");
    for (guint i = 0; i < animation->parts->len; i++) {
        const rbl_animated_part *part = animation->parts->pdata[i];
        const uint32_t count = rbl_part_vertex_count(animation, part);
        g_autofree rbl_face *faces = g_new(rbl_face, part->faces->len);
        for (guint f = 0; f < part->faces->len; f++) {
            faces[f] = (rbl_face){.first = 3 * f, .count = 3, .across = RBL_OUTSIDE};
        }
        const rbl_mesh mesh = {.vertices = &g_array_index(part->vertices, rbl_vec3, shape * count),
                               .faces = faces,
                               .corners = (const void *)part->corners->data,
                               .vertex_count = count,
                               .face_count = part->faces->len,
                               .corner_count = part->corners->len};
        rbl_obj_add_object(&obj, part->name, &mesh);
    }
    return rbl_obj_end(&obj);
}

// What the bodies hit is the same for every algorithm, so it goes with the problem.
static void export_meshes(const rbl_moment *moment, const rbl_crumple_snapshot *snapshot,
                          const char *format, GArray *files) {
    g_autoptr(rbl_animation) bodies = rbl_animation_new();
    if (!rbl_crumple_animate_bodies(moment, snapshot, bodies)) {
        rbl_warn("a wreck that is not finite has no mesh, and is left out");
    } else if (g_str_equal(format, "obj")) {
        rbl_export_add(files, ".obj", encode_obj(bodies));
    } else {
        rbl_export_animation(files, format, "", bodies);
    }
    if (!moment->outcome && !g_str_equal(format, "obj")) {
        g_autoptr(rbl_animation) obstacles = rbl_animation_new();
        rbl_crumple_animate_obstacles(moment->problem, snapshot, obstacles);
        rbl_export_animation(files, format, "-obstacles", obstacles);
    }
}

static GBytes *encode_events(const rbl_crumple_snapshot *snapshot) {
    GString *csv = g_string_new("time,behaviour,material,size,energy,x,y,z\n");
    for (uint32_t i = 0; i < snapshot->event_count; i++) {
        const rbl_crumple_event cue = snapshot->cues[i];
        const rbl_crumple_source source = snapshot->sources[i];
        rbl_csv_rounded(csv, "%.6f", (cue.step - 1.0) * RBL_CRUMPLE_FRAME);
        rbl_csv_text(csv, cue.is_fracture ? "fracture" : "bend");
        rbl_csv_text(csv, MATERIALS[cue.sound]);
        rbl_csv_rounded(csv, "%.3g", source.size);
        rbl_csv_rounded(csv, "%.7g", source.energy);
        rbl_csv_rounded(csv, "%.3f", source.x);
        rbl_csv_rounded(csv, "%.3f", source.y);
        rbl_csv_rounded(csv, "%.3f", source.z);
        rbl_csv_end_row(csv);
    }
    return g_string_free_to_bytes(csv);
}

bool rbl_crumple_export(const rbl_moment *moment, const char *format, GArray *files) {
    if (!rbl_crumple_has_snapshot(moment->problem, NULL)) {
        rbl_warn("a crash with film.frames at 0 was not stored, and is left out");
        return true;
    }
    rbl_crumple_snapshot snapshot;
    if (!rbl_crumple_snapshot_read(&snapshot, moment)) {
        return false;
    }
    if (g_str_equal(format, "csv")) {
        if (moment->outcome) {
            rbl_export_add(files, "-events.csv", encode_events(&snapshot));
        }
        return true;
    }
    export_meshes(moment, &snapshot, format, files);
    return true;
}
