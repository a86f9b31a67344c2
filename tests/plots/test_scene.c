#include "plots/scene.h"
#include "tests/testing.h"

enum { RED = 0xff0000, BLUE = 0x0000ff, GREY = 0xc0c0c0 };

static const rbl_view FROM_ABOVE = {.azimuth = -90, .elevation = 90};

static void add_square(rbl_scene *scene, rbl_vec3 low, double side, uint32_t paint) {
    const rbl_vec3 corners[] = {low,
                                {low.x + side, low.y, low.z},
                                {low.x + side, low.y + side, low.z},
                                {low.x, low.y + side, low.z}};
    rbl_scene_add_face(scene, corners, 4, paint);
}

// Looks straight down on a box of 10 × 10 × 10.
static rbl_scene *scene_from_above(void) {
    g_autoptr(rbl_scene) survey = rbl_scene_new_survey(FROM_ABOVE);
    add_square(survey, (rbl_vec3){0, 0, 0}, 10, GREY);
    add_square(survey, (rbl_vec3){0, 0, 10}, 10, GREY);
    const rbl_framing framing = rbl_scene_framing(survey);
    const rbl_scene_image image = {.width = 200, .height = 200, .pixels_per_point = 4};
    return rbl_scene_new(FROM_ABOVE, &framing, image);
}

static uint32_t pixel_over(const rbl_scene *scene, double x, double y) {
    cairo_surface_t *image = rbl_scene_shade(scene);
    const rbl_vec3 at = rbl_project(&scene->camera, (rbl_vec3){x, y, 0});
    const uint32_t *row =
        (const void *)(cairo_image_surface_get_data(image) +
                       (ptrdiff_t)(at.y / 2) * cairo_image_surface_get_stride(image));
    const uint32_t pixel = row[(int)(at.x / 2)];
    cairo_surface_destroy(image);
    return pixel;
}

// The painter's algorithm fails on two faces that pass through each other, in either order.
static void crossing_faces_hide_each_other_in_either_order(void **state) {
    (void)state;
    const rbl_vec3 rising[] = {{0, 0, 0}, {10, 0, 10}, {10, 10, 10}, {0, 10, 0}};
    const rbl_vec3 falling[] = {{0, 0, 10}, {0, 10, 10}, {10, 10, 0}, {10, 0, 0}};
    for (int order = 0; order < 2; order++) {
        g_autoptr(rbl_scene) scene = scene_from_above();
        rbl_scene_add_face(scene, order ? rising : falling, 4, order ? RED : BLUE);
        rbl_scene_add_face(scene, order ? falling : rising, 4, order ? BLUE : RED);
        const uint32_t right = pixel_over(scene, 5.2, 5);
        const uint32_t left = pixel_over(scene, 4.8, 5);
        assert_true(right & RED && !(right & BLUE));
        assert_true(left & BLUE && !(left & RED));
    }
}

static void a_fan_of_triangles_leaves_no_crack(void **state) {
    (void)state;
    g_autoptr(rbl_scene) scene = scene_from_above();
    rbl_vec3 rim[97];
    for (int i = 0; i < 97; i++) {
        rim[i] = (rbl_vec3){5 + 20 * cos(i * 2 * G_PI / 97), 5 + 20 * sin(i * 2 * G_PI / 97), 1};
    }
    for (int i = 0; i < 97; i++) {
        rbl_scene_add_face(scene, (rbl_vec3[]){{5, 5, 1}, rim[i], rim[(i + 1) % 97]}, 3, GREY);
    }
    for (int i = 0; i < scene->camera.width * scene->camera.height; i++) {
        assert_true(isfinite(scene->camera.depths[i]));
    }
}

static void a_face_casts_a_shadow_away_from_the_sun(void **state) {
    (void)state;
    g_autoptr(rbl_scene) scene = scene_from_above();
    rbl_scene_add_face(scene, (rbl_vec3[]){{0, 0, 0}, {10, 0, 0}, {10, 10, 0}, {0, 10, 0}}, 4,
                       GREY);
    rbl_scene_add_face(scene, (rbl_vec3[]){{4, 4, 4}, {6, 4, 4}, {6, 6, 4}, {4, 6, 4}}, 4, GREY);
    const rbl_vec3 ray = rbl_vec3_scale(scene->sun.forward, -4 / scene->sun.forward.z);
    const uint32_t shadow = pixel_over(scene, 5 + ray.x, 5 + ray.y) & 0xff;
    const uint32_t lit = pixel_over(scene, 5 - ray.x, 5 - ray.y) & 0xff;
    assert_true(shadow + 30 < lit);
}

// Returns the width of the frame round a subject of 10 × 10, with a square at x = `at`.
static double width_with(rbl_face_role role, double at, double side) {
    g_autoptr(rbl_scene) survey = rbl_scene_new_survey(FROM_ABOVE);
    add_square(survey, (rbl_vec3){0}, 10, GREY);
    survey->role = role;
    add_square(survey, (rbl_vec3){at, 0, 0}, side, RED);
    const rbl_framing framing = rbl_scene_framing(survey);
    return rbl_box_size(rbl_framing_windows(&framing).camera).x;
}

static void only_what_is_small_and_far_is_left_out_of_the_frame(void **state) {
    (void)state;
    const double margins = 1.04;
    assert_near(width_with(RBL_FACE_OF_DEBRIS, 100, 0.5), 10 * margins, 1e-9);
    assert_near(width_with(RBL_FACE_OF_DEBRIS, -1e6, 0.5), 10 * margins, 1e-9);
    assert_near(width_with(RBL_FACE_OF_DEBRIS, 10.5, 0.5), 11 * margins, 1e-9);
    assert_near(width_with(RBL_FACE_OF_DEBRIS, 100, 3), 103 * margins, 1e-9);
    assert_near(width_with(RBL_FACE_OF_SUBJECT, 100, 0.5), 100.5 * margins, 1e-9);
    assert_near(width_with(RBL_FACE_OF_SCENERY, 11, 10), 10 * margins, 1e-9);
}

static void scenery_is_framed_if_there_is_nothing_else(void **state) {
    (void)state;
    g_autoptr(rbl_scene) survey = rbl_scene_new_survey(FROM_ABOVE);
    survey->role = RBL_FACE_OF_SCENERY;
    add_square(survey, (rbl_vec3){50, 0, 0}, 10, GREY);
    const rbl_framing framing = rbl_scene_framing(survey);
    assert_near(rbl_box_centre(rbl_framing_windows(&framing).camera).x, 55, 1e-9);
}

static void the_ground_hides_only_what_is_under_it(void **state) {
    (void)state;
    g_autoptr(rbl_scene) scene = scene_from_above();
    rbl_scene_add_ground(scene, 3, BLUE);
    add_square(scene, (rbl_vec3){1, 1, 2.9}, 2, RED);
    add_square(scene, (rbl_vec3){7, 7, 3.1}, 2, RED);
    assert_int_equal(pixel_over(scene, 2, 2) & RED, 0);
    assert_int_equal(pixel_over(scene, 8, 8) & BLUE, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_faces_hide_each_other_in_either_order),
        cmocka_unit_test(a_fan_of_triangles_leaves_no_crack),
        cmocka_unit_test(a_face_casts_a_shadow_away_from_the_sun),
        cmocka_unit_test(only_what_is_small_and_far_is_left_out_of_the_frame),
        cmocka_unit_test(scenery_is_framed_if_there_is_nothing_else),
        cmocka_unit_test(the_ground_hides_only_what_is_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
