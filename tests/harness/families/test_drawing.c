#include "harness/families/drawing.h"
#include "harness/families/keyframes.h"
#include "tests/testing.h"

// A scene that is seen from straight above.
static rbl_scene *scene_from_above(void) {
    const rbl_box box = {{-2, -2, -2}, {2, 2, 2}};
    const rbl_framing framing = {.subject = {box, box}, .outskirts = box, .everything = {box, box}};
    rbl_scene *scene = rbl_scene_new((rbl_view){.azimuth = -90, .elevation = 90}, &framing,
                                     (rbl_scene_image){.width = 200, .height = 200});
    scene->closed = true;
    return scene;
}

static double area_drawn(const rbl_scene *scene) {
    double pixels = 0;
    for (int32_t i = 0; i < scene->camera.width * scene->camera.height; i++) {
        if (isfinite(scene->camera.depths[i])) {
            pixels++;
        }
    }
    return pixels / (scene->camera.scale * scene->camera.scale);
}

static void test_a_face_of_any_size_is_covered_and_shrunk(void **state) {
    (void)state;
    enum { MOST = 2 * RBL_MAX_CORNERS };
    for (uint32_t count = 3; count <= MOST; count++) {
        rbl_vec3 vertices[MOST];
        uint32_t corners[MOST];
        for (uint32_t k = 0; k < count; k++) {
            vertices[k] =
                (rbl_vec3){2 * cos(2 * G_PI * k / count), 2 * sin(2 * G_PI * k / count), 0};
            corners[k] = k;
        }
        g_autoptr(rbl_scene) scene = scene_from_above();
        rbl_draw_face(scene, &(rbl_mesh){.vertices = vertices, .corners = corners},
                      (rbl_face){.count = count},
                      (rbl_face_style){.shrink = 0.5, .shift = {1, 0, 0}});
        assert_near(area_drawn(scene), count * sin(2 * G_PI / count) / 2, 0.03);
    }
}

static void test_the_sides_of_a_box_face_outward(void **state) {
    (void)state;
    g_autoptr(rbl_scene) scene = scene_from_above();
    rbl_draw_box(scene, (rbl_vec3){0}, (rbl_vec3[]){{1, 0, 0}, {0, 0.5, 0}, {0, 0, 1}}, 0);
    assert_near(area_drawn(scene), 2, 0.05);
    const rbl_vec3 top = rbl_project(&scene->camera, (rbl_vec3){0, 0, 1});
    assert_near(scene->camera.depths[(int32_t)top.y * scene->camera.width + (int32_t)top.x], top.z,
                0.01);
}

static void test_keyframes_are_evenly_spaced_and_found(void **state) {
    (void)state;
    for (size_t step = 1; step <= 10; step++) {
        assert_int_equal(rbl_is_film_step(step, 10, 3), step == 4 || step == 7 || step == 10);
    }
    static const uint32_t STEPS[] = {4, 7, 10};
    assert_int_equal(rbl_keyframe_at(STEPS, 3, 0), 0);
    assert_int_equal(rbl_keyframe_at(STEPS, 3, 6), 0);
    assert_int_equal(rbl_keyframe_at(STEPS, 3, 7), 1);
    assert_int_equal(rbl_keyframe_at(STEPS, 3, 99), 2);
}

static void test_counts_have_commas_and_the_right_word(void **state) {
    (void)state;
    g_autoptr(GString) text = g_string_new(NULL);
    static const uint64_t COUNTS[] = {0, 1, 999, 1000, 1234567};
    for (size_t i = 0; i < RBL_COUNT(COUNTS); i++) {
        rbl_append_count(text, COUNTS[i], "body; ", "bodies; ");
    }
    assert_string_equal(text->str,
                        "0 bodies; 1 body; 999 bodies; 1,000 bodies; 1,234,567 bodies; ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_counts_have_commas_and_the_right_word),
        cmocka_unit_test(test_a_face_of_any_size_is_covered_and_shrunk),
        cmocka_unit_test(test_the_sides_of_a_box_face_outward),
        cmocka_unit_test(test_keyframes_are_evenly_spaced_and_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
