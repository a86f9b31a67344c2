#include "plots/picture_file.h"
#include "tests/testing.h"

static void free_image(gpointer image) { cairo_surface_destroy(image); }

// Writes a film, and returns the centiseconds before its last frame, read from the GIF's own
// blocks.
static int length_of(size_t count, double frame_seconds) {
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(free_image);
    for (size_t i = 0; i < count; i++) {
        cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
        *cairo_image_surface_get_data(image) = (unsigned char)(4 * i);
        g_ptr_array_add(frames, image);
    }
    g_autoptr(GBytes) film = rbl_film_encode(frames, frame_seconds);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(film, &size);
    int sum = 0;
    int delay = 0;
    for (gsize i = 0; i + 6 < size; i++) {
        if (memcmp(bytes + i, "\x21\xf9\x04", 3) == 0) {
            sum += delay;
            delay = (uint8_t)bytes[i + 4] + 256 * (uint8_t)bytes[i + 5];
            assert_true(delay >= 2); // viewers slow anything shorter to a tenth of a second
        }
    }
    return sum;
}

static void a_film_keeps_its_pace_however_few_or_many_its_frames(void **state) {
    (void)state;
    assert_int_equal(length_of(11, 2.5), 2500);
    assert_int_equal(length_of(31, 1.0 / 30), 100);
    assert_in_range(length_of(61, 1.0 / 60), 99, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_film_keeps_its_pace_however_few_or_many_its_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
