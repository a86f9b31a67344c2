#include "harness/export/grid_mesh.h"
#include "harness/families/drawing.h"
#include "tests/testing.h"

enum { RED = 0xff0000, GREY = 0x808080 };

static rbl_pose_key key_at(uint32_t step, rbl_vec3 position) {
    return (rbl_pose_key){.step = step, .pose = {.position = position, .rotation = RBL_NO_TURN}};
}

// It rests until step 3, goes straight until step 7, turns a corner, and goes straight on.
static void test_thinning_keeps_the_corners_of_a_path(void **state) {
    (void)state;
    rbl_pose_key keys[12];
    bool needed[12] = {false};
    for (uint32_t step = 0; step < 12; step++) {
        keys[step] = key_at(step, (rbl_vec3){CLAMP(step, 3, 7), MAX(step, 7), 0});
    }
    rbl_pose_keys_choose(keys, 12, (rbl_box){.high = {1, 1, 1}}, 0.01, needed);
    for (uint32_t step = 0; step < 12; step++) {
        assert_int_equal(needed[step], step == 0 || step == 3 || step == 7 || step == 11);
    }
}

static void draw_cube(rbl_scene *scene, double x, uint32_t colour) {
    static const rbl_vec3 HALF_AXES[] = {{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}};
    rbl_draw_box(scene, (rbl_vec3){x + 0.5, 0.5, 0.5}, HALF_AXES, colour);
}

// A row of three cubes, of which the last turns red in step 1 and is gone in step 2. The outcome
// may ask for them in the reverse order, or for a shift along x. A negative one stands for an
// outcome that was not stored.
static bool draw_row(const rbl_moment *moment, rbl_scene *scene) {
    const bool reversed = rbl_record_number(moment->outcome, "reversed") != 0;
    scene->closed = true;
    scene->says_nothing = rbl_record_number(moment->outcome, "shift") < 0;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t x = reversed ? 2 - i : i;
        if (x < 2 || moment->end < 2) {
            draw_cube(scene, x + rbl_record_number(moment->outcome, "shift"),
                      x == 2 && moment->end == 1 ? RED : GREY);
        }
    }
    g_string_printf(scene->note, "a \"note\"\nfor %zu", moment->end);
    return true;
}

static rbl_capture_result capture_row(rbl_animation *animation, bool reversed, double shift,
                                      uint32_t most_faces) {
    static const rbl_family FAMILY = {.draw = draw_row};
    g_autoptr(rbl_record) record = rbl_record_new();
    rbl_record_set_number(record, "reversed", reversed ? 1 : 0);
    rbl_record_set_number(record, "shift", shift);
    const rbl_moment end = {.problem = record, .outcome = record, .end = 2, .progress = 1};
    return rbl_animation_capture(animation, &FAMILY, &end, most_faces);
}

static uint32_t colour_at(const rbl_animation *animation, uint32_t face, uint32_t step) {
    const rbl_animated_part *part = animation->parts->pdata[0];
    const rbl_paint *paints = (const void *)animation->paints->data;
    rbl_paint paint = paints[g_array_index(part->faces, rbl_painted_face, face).paint];
    while (paint.step > step) {
        paint = paints[paint.earlier];
    }
    return paint.colour;
}

static void test_a_capture_keeps_each_face_once_with_its_colours(void **state) {
    (void)state;
    g_autoptr(rbl_animation) animation = rbl_animation_new();
    assert_int_equal(capture_row(animation, false, 0, 18), RBL_CAPTURED);
    assert_int_equal(((rbl_animated_part *)animation->parts->pdata[0])->faces->len, 18);
    assert_int_equal(animation->last_step, 2);
    assert_int_equal(animation->rest_step, 3);
    static const uint32_t LAST_CUBE[] = {GREY, RED, RBL_UNSEEN, RBL_UNSEEN};
    for (uint32_t step = 0; step < 4; step++) {
        assert_int_equal(colour_at(animation, 0, step), GREY);
        assert_int_equal(colour_at(animation, 17, step), LAST_CUBE[step]);
    }
    g_autoptr(rbl_animation) limited = rbl_animation_new();
    assert_int_equal(capture_row(limited, false, 0, 17), RBL_CAPTURE_TOO_LARGE);
    g_autoptr(rbl_animation) unstored = rbl_animation_new();
    assert_int_equal(capture_row(unstored, false, -1, 18), RBL_CAPTURE_TOO_LARGE);
}

static rbl_packed_scene pack_row(bool reversed, double shift) {
    g_autoptr(rbl_animation) animation = rbl_animation_new();
    assert_int_equal(capture_row(animation, reversed, shift, 100), RBL_CAPTURED);
    return rbl_gltf_pack_animation(animation);
}

// The first two cubes become one box. The face that the third hides is kept, since it is seen
// later.
static void test_packing_merges_only_what_always_stays_together(void **state) {
    (void)state;
    const rbl_packed_scene scene = pack_row(false, 0);
    g_autoptr(GBytes) glb = scene.glb;
    assert_int_equal(scene.triangles, 24);
    assert_contains((const char *)g_bytes_get_data(glb, NULL) + 20,
                    "\"a \\u0022note\\u0022\\u000afor 1\"");
}

static void test_fingerprints_ignore_order_and_rounding(void **state) {
    (void)state;
    const rbl_packed_scene scenes[] = {pack_row(false, 0), pack_row(true, 1e-12),
                                       pack_row(false, 0.002)};
    assert_int_equal(scenes[0].fingerprint, scenes[1].fingerprint);
    assert_int_not_equal(scenes[0].fingerprint, scenes[2].fingerprint);
    for (size_t i = 0; i < RBL_COUNT(scenes); i++) {
        g_bytes_unref(scenes[i].glb);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_thinning_keeps_the_corners_of_a_path),
        cmocka_unit_test(test_a_capture_keeps_each_face_once_with_its_colours),
        cmocka_unit_test(test_packing_merges_only_what_always_stays_together),
        cmocka_unit_test(test_fingerprints_ignore_order_and_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
