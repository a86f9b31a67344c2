// The lighting pass. For a sample with the unit normal n, the brightness is
//
//     min(1, SKY + SKY_FROM_ABOVE n.z + HEADLAMP n·v + SUN s max(0, n·l)) (1 - OCCLUSION a)
//
// where v points to the camera, l points to the sun, s is the fraction of the sample that is not in
// shadow, and a is its screen-space ambient occlusion. As in multisampling, the samples of a pixel
// that lie on one surface are lit only once.
#include "plots/scene.h"

// Fractions of full brightness.
#define SKY 0.50
#define SKY_FROM_ABOVE 0.10
#define HEADLAMP 0.14
#define SUN 0.42
#define OCCLUSION 0.55

// In greyscale, lightness must say which paint a face has, so the light varies only this much.
#define GREY_CONTRAST 0.52

enum { SAMPLES = 4 };

// What all the samples with one normal share. Neighbours mostly have the same.
typedef struct {
    int8_t packed[3];
    bool known;
    rbl_vec3 facing; // the normal in the camera's axes
    double sky, sun;
    rbl_vec3 shadow_origin; // where the camera's origin falls in the shadow map
} surface;

typedef struct {
    const rbl_scene *scene;
    rbl_mat3 to_sun; // from the camera's pixels to the shadow map's
    int32_t stride;  // of the ambient occlusion's samples
    surface latest;
} lighting;

static rbl_vec3 in_axes_of(const rbl_projection *view, rbl_vec3 vector) {
    return (rbl_vec3){rbl_vec3_dot(vector, view->right), rbl_vec3_dot(vector, view->down),
                      rbl_vec3_dot(vector, view->forward)};
}

static inline bool is_same_normal(const int8_t a[3], const int8_t b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static const surface *surface_of(lighting *self, const int8_t packed[3]) {
    if (self->latest.known && is_same_normal(self->latest.packed, packed)) {
        return &self->latest;
    }
    const rbl_projection *camera = &self->scene->camera;
    const rbl_projection *sun = &self->scene->sun;
    const rbl_vec3 normal = rbl_vec3_unit((rbl_vec3){packed[0], packed[1], packed[2]});

    // Points are offset along their normal, so that a surface does not shadow itself.
    self->latest = (surface){
        .packed = {packed[0], packed[1], packed[2]},
        .known = true,
        .facing = in_axes_of(camera, normal),
        .sky = SKY + SKY_FROM_ABOVE * normal.z - HEADLAMP * rbl_vec3_dot(normal, camera->forward),
        .sun = SUN * rbl_max(-rbl_vec3_dot(normal, sun->forward), 0),
        .shadow_origin =
            rbl_project(sun, rbl_vec3_mul_add(camera->origin, normal, 2.5 / sun->scale))};
    return &self->latest;
}

static inline float depth_at(const rbl_projection *view, int32_t x, int32_t y) {
    const bool inside = (uint32_t)x < (uint32_t)view->width && (uint32_t)y < (uint32_t)view->height;
    return inside ? view->depths[(size_t)y * (size_t)view->width + (size_t)x] : INFINITY;
}

// Returns the lit fraction of 3 × 3 samples of the shadow map (percentage-closer filtering).
static double lit_fraction(const rbl_projection *sun, rbl_vec3 at) {
    if (!(at.x > 0 && at.y > 0 && at.x < sun->width && at.y < sun->height)) {
        return 1;
    }
    int32_t lit = 0;
    for (int32_t dy = -1; dy <= 1; dy++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            if (depth_at(sun, (int32_t)at.x + dx, (int32_t)at.y + dy) > (float)at.z) {
                lit++;
            }
        }
    }
    return lit / 9.0;
}

// Returns how far the sample's surroundings rise above its tangent plane, from 0 to 1. The near
// samples outline edges in front of it, and the far ones darken creases.
static double ambient_occlusion(const lighting *self, int32_t x, int32_t y, rbl_vec3 facing) {
    static const int8_t AROUND[][2] = {{2, 0}, {0, 2},  {-2, 0},  {0, -2},
                                       {4, 5}, {-5, 4}, {-4, -5}, {5, -4}};
    const rbl_projection *camera = &self->scene->camera;
    const double depth = depth_at(camera, x, y);
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(AROUND); i++) {
        const int32_t dx = AROUND[i][0] * self->stride;
        const int32_t dy = AROUND[i][1] * self->stride;
        const rbl_vec3 toward = {dx, dy, depth_at(camera, x + dx, y + dy) - depth};
        const double rise = rbl_vec3_dot(toward, facing);
        if (rise > 0.15 * self->stride && isfinite(rise)) {
            sum += rise / rbl_vec3_length(toward);
        }
    }
    const size_t samples = G_N_ELEMENTS(AROUND);
    return rbl_min(1, 2 * sum / (double)samples);
}

static double brightness_at(lighting *self, int32_t x, int32_t y, const int8_t normal[3]) {
    const rbl_scene *scene = self->scene;
    const surface *own = surface_of(self, normal);
    double light = own->sky;
    if (own->sun > 0) {
        const rbl_vec3 seen = {x + 0.5, y + 0.5, depth_at(&scene->camera, x, y)};
        const rbl_vec3 at = rbl_vec3_add(own->shadow_origin, rbl_vec3_mul_mat3(seen, self->to_sun));
        light = rbl_min(1, light + own->sun * lit_fraction(&scene->sun, at));
    }
    if (scene->image.greyscale) {
        light = 1 - GREY_CONTRAST * (1 - light);
    }
    return light * (1 - OCCLUSION * ambient_occlusion(self, x, y, own->facing));
}

static uint32_t shade_pixel(lighting *self, int32_t left, int32_t top, int32_t period) {
    enum { SAME_SURFACE = 6 }; // the greatest difference in depth, in samples
    const rbl_scene *scene = self->scene;
    const int8_t *lit_normal = NULL;
    float lit_depth = 0;
    uint32_t light = 0; // out of 256
    uint32_t sums[3] = {0};
    for (int32_t k = 0; k < SAMPLES; k++) {
        const int32_t x = left + k % 2;
        const int32_t y = top + k / 2;
        const size_t index = (size_t)y * (size_t)scene->camera.width + (size_t)x;
        const rbl_gbuffer_texel *texel = &scene->gbuffer[index];
        const float depth = scene->camera.depths[index];
        uint32_t colour = 0xffffff;
        if (isinf(depth)) {
            light = 256;
            lit_normal = NULL;
        } else {
            if (!lit_normal || !is_same_normal(lit_normal, texel->normal) ||
                fabsf(depth - lit_depth) > SAME_SURFACE) {
                light = (uint32_t)(256 * brightness_at(self, x, y, texel->normal));
                lit_normal = texel->normal;
                lit_depth = depth;
            }
            colour = scene->image.greyscale ? rbl_paint_grey_at(texel->paint, x, y, period)
                                            : texel->paint;
        }
        sums[0] += light * (colour >> 16 & 0xff);
        sums[1] += light * (colour >> 8 & 0xff);
        sums[2] += light * (colour & 0xff);
    }
    return sums[0] / (256 * SAMPLES) << 16 | sums[1] / (256 * SAMPLES) << 8 |
           sums[2] / (256 * SAMPLES);
}

cairo_surface_t *rbl_scene_shade(const rbl_scene *scene) {
    const rbl_projection *camera = &scene->camera;
    const double ratio = scene->sun.scale / camera->scale;
    lighting self = {.scene = scene,
                     .to_sun = rbl_mat3_scale((rbl_mat3){in_axes_of(&scene->sun, camera->right),
                                                         in_axes_of(&scene->sun, camera->down),
                                                         in_axes_of(&scene->sun, camera->forward)},
                                              ratio),
                     .stride = MAX(1, MAX(camera->width, camera->height) / 1200)};
    const int32_t period =
        MAX((int32_t)lround(2 * RBL_PATTERN_PERIOD * scene->image.pixels_per_point), 6);
    cairo_surface_t *image = rbl_image_new(scene->image.width, scene->image.height);
    for (int32_t y = 0; y < scene->image.height; y++) {
        uint32_t *row = rbl_image_row(image, y);
        for (int32_t x = 0; x < scene->image.width; x++) {
            row[x] = shade_pixel(&self, 2 * x, 2 * y, period);
        }
    }
    cairo_surface_mark_dirty(image);
    return image;
}
