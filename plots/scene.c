#include "plots/scene.h"

// The sun stands to the camera's left, so the three sides of a box differ and shadows show.
#define SUN_AZIMUTH_OFFSET (-52.0)
#define SUN_ELEVATION 50.0
#define MARGIN 0.01

rbl_scene *rbl_scene_new(rbl_view view, int32_t pixels) {
    rbl_scene *scene = g_new0(rbl_scene, 1);
    scene->note = g_string_new(NULL);
    scene->caption = g_string_new(NULL);
    scene->legend = g_array_new(FALSE, FALSE, sizeof(rbl_legend_entry));
    scene->view = view;
    scene->pixels = pixels;
    return scene;
}

void rbl_scene_free(rbl_scene *scene) {
    g_string_free(scene->note, TRUE);
    g_string_free(scene->caption, TRUE);
    g_array_unref(scene->legend);
    g_free(scene->camera.depths);
    g_free(scene->sun.depths);
    g_free(scene->gbuffer);
    g_free(scene);
}

static rbl_projection fit_projection(rbl_view view, rbl_vec3 low, rbl_vec3 high, int32_t pixels) {
    const double azimuth = view.azimuth * G_PI / 180;
    const double elevation = view.elevation * G_PI / 180;
    rbl_projection out = {
        .right = {-sin(azimuth), cos(azimuth), 0},
        .forward = {-cos(azimuth) * cos(elevation), -sin(azimuth) * cos(elevation),
                    -sin(elevation)},
    };
    out.down = rbl_vec3_cross(out.forward, out.right);

    const rbl_vec3 size = rbl_vec3_sub(high, low);
    const double across = fabs(size.x * out.right.x) + fabs(size.y * out.right.y);
    const double tall =
        fabs(size.x * out.down.x) + fabs(size.y * out.down.y) + fabs(size.z * out.down.z);
    const double longer = fmax(across, tall) > 0 ? fmax(across, tall) : 1;
    out.scale = pixels * (1 - 2 * MARGIN) / longer;

    // The sizes are even, so that the image can be halved exactly.
    out.width = 2 * (int32_t)ceil((across * out.scale) / 2 + pixels * MARGIN);
    out.height = 2 * (int32_t)ceil((tall * out.scale) / 2 + pixels * MARGIN);
    const rbl_vec3 to_corner =
        rbl_vec3_add(rbl_vec3_scale(out.right, out.width), rbl_vec3_scale(out.down, out.height));
    out.origin = rbl_vec3_sub(rbl_vec3_add(low, rbl_vec3_scale(size, 0.5)),
                              rbl_vec3_scale(to_corner, 0.5 / out.scale));
    return out;
}

static void add_depth_buffer(rbl_projection *projection) {
    const size_t count = (size_t)projection->width * (size_t)projection->height;
    projection->depths = g_new(float, count);
    for (size_t i = 0; i < count; i++) {
        projection->depths[i] = INFINITY;
    }
}

void rbl_scene_frame(rbl_scene *scene, rbl_vec3 low, rbl_vec3 high) {
    g_assert(!scene->gbuffer);
    const rbl_view sun = {.azimuth = scene->view.azimuth + SUN_AZIMUTH_OFFSET,
                          .elevation = SUN_ELEVATION};
    scene->camera = fit_projection(scene->view, low, high, scene->pixels);
    scene->sun = fit_projection(sun, low, high, scene->pixels);
    scene->frame = (rbl_box){low, high};
    if (scene->captured) {
        return;
    }
    add_depth_buffer(&scene->camera);
    add_depth_buffer(&scene->sun);
    scene->gbuffer =
        g_new0(rbl_gbuffer_texel, (size_t)scene->camera.width * (size_t)scene->camera.height);
}

// Returns the first pixel whose centre is at or past `edge`, clamped to [0, limit]. NaN gives 0.
// The last line is ceil(), without the call.
static int32_t first_pixel(double edge, int32_t limit) {
    const double start = edge - 0.5;
    if (!(start > 0) || start >= limit) {
        return start > 0 ? limit : 0;
    }
    return (int32_t)start + ((int32_t)start < start);
}

typedef struct {
    double left, right;
} scanline_span;

// Intersects a convex polygon with the scanline at `y`. Each edge is evaluated from its upper end,
// so two faces that share it agree and leave no crack.
static scanline_span span_at(const rbl_vec3 *points, size_t count, double y) {
    scanline_span found = {INFINITY, -INFINITY};
    for (size_t i = 0, previous = count - 1; i < count; previous = i++) {
        const bool falling = points[previous].y < points[i].y;
        const rbl_vec3 top = points[falling ? previous : i];
        const rbl_vec3 bottom = points[falling ? i : previous];
        if (top.y <= y && y < bottom.y) {
            const double x = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
            found = (scanline_span){MIN(found.left, x), MAX(found.right, x)};
        }
    }
    return found;
}

// Draws a convex polygon scanline by scanline, with a depth test. `gbuffer` may be NULL, to write
// only depth.
static void rasterise(const rbl_projection *view, const rbl_vec3 *corners, size_t count,
                      rbl_vec3 normal, rbl_gbuffer_texel *gbuffer, rbl_gbuffer_texel texel) {
    rbl_vec3 points[RBL_MAX_CORNERS] = {0};
    double top = INFINITY;
    double bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        points[i] = rbl_project(view, corners[i]);
        top = MIN(top, points[i].y);
        bottom = MAX(bottom, points[i].y);
    }
    const double facing = rbl_vec3_dot(normal, view->forward);
    const double dz_dx = -rbl_vec3_dot(normal, view->right) / facing;
    const double dz_dy = -rbl_vec3_dot(normal, view->down) / facing;
    const int32_t y_end = first_pixel(bottom, view->height);
    for (int32_t y = first_pixel(top, view->height); y < y_end; y++) {
        const scanline_span span = span_at(points, count, y + 0.5);
        const double row_depth = points[0].z + dz_dy * (y + 0.5 - points[0].y);
        const int32_t x_end = first_pixel(span.right, view->width);
        for (int32_t x = first_pixel(span.left, view->width); x < x_end; x++) {
            const size_t pixel = (size_t)y * (size_t)view->width + (size_t)x;
            const float depth = (float)(row_depth + dz_dx * (x + 0.5 - points[0].x));
            if (depth < view->depths[pixel]) {
                view->depths[pixel] = depth;
                if (gbuffer) {
                    gbuffer[pixel] = texel;
                }
            }
        }
    }
}

void rbl_scene_add_face(rbl_scene *scene, const rbl_vec3 *corners, size_t count, uint32_t colour) {
    g_assert((scene->gbuffer || scene->captured) && count >= 3 && count <= RBL_MAX_CORNERS);
    if (scene->captured) {
        rbl_scene_face face = {.count = (uint32_t)count, .colour = colour};
        memcpy(face.corners, corners, count * sizeof *corners);
        g_array_append_val(scene->captured, face);
        return;
    }
    rbl_vec3 area = {0};
    for (size_t i = 2; i < count; i++) {
        area = rbl_vec3_add(area, rbl_vec3_cross(rbl_vec3_sub(corners[i - 1], corners[0]),
                                                 rbl_vec3_sub(corners[i], corners[0])));
    }
    const rbl_vec3 normal = rbl_vec3_unit(area);
    const double edge_on = 1e-9;
    const double to_camera = -rbl_vec3_dot(normal, scene->camera.forward);
    const double to_sun = -rbl_vec3_dot(normal, scene->sun.forward);
    if ((scene->closed ? to_camera : fabs(to_camera)) > edge_on) {
        const rbl_vec3 seen = rbl_vec3_scale(normal, to_camera > 0 ? 127 : -127);
        const rbl_gbuffer_texel texel = {
            .colour = colour, .normal = {(int8_t)seen.x, (int8_t)seen.y, (int8_t)seen.z}};
        rasterise(&scene->camera, corners, count, normal, scene->gbuffer, texel);
    }
    if ((scene->closed ? to_sun : fabs(to_sun)) > edge_on) {
        rasterise(&scene->sun, corners, count, normal, NULL, (rbl_gbuffer_texel){0});
    }
}
