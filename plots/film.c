// Encodes an animated GIF with cgif. All frames share one palette, so still parts never flicker.
#include "plots/picture_file.h"

#include "plots/scene.h"

#include <cgif.h>

enum {
    COLOURS = 256,
    BINS = 1 << 18,
    FRAME_CENTISECONDS = 35,
    LAST_CENTISECONDS = 250,
    MIN_CENTISECONDS = 2, // viewers stretch a shorter delay to 10
    WHITE = 0xffffff
};

// A bin of the colour histogram, for the pixels that agree in the top six bits of each channel.
typedef struct {
    rbl_vec3 sum;
    double count;
    double distance; // squared, to the nearest palette entry so far
    uint8_t entry;
} bin;

static size_t bin_of(uint32_t pixel) {
    return (pixel >> 6 & 0x3f000) | (pixel >> 4 & 0xfc0) | (pixel >> 2 & 0x3f);
}

// Quantises the colours by farthest-point sampling. The palette starts with white. Each further
// entry is the mean of the bin with the largest d² √n, where d is the distance to the nearest entry
// so far and n is the bin's number of pixels.
static void choose_palette(bin *bins, uint8_t palette[COLOURS][3]) {
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    for (bin *at = bins; at < bins + BINS; at++) {
        if (at->count > 0) {
            g_ptr_array_add(used, at);
        }
    }
    rbl_vec3 chosen = {255, 255, 255};
    for (size_t entry = 0; entry < COLOURS; entry++) {
        palette[entry][0] = (uint8_t)(chosen.x + 0.5);
        palette[entry][1] = (uint8_t)(chosen.y + 0.5);
        palette[entry][2] = (uint8_t)(chosen.z + 0.5);
        const rbl_vec3 added = chosen;
        double worst = 0;
        for (guint i = 0; i < used->len; i++) {
            bin *at = used->pdata[i];
            const rbl_vec3 mean = rbl_vec3_scale(at->sum, 1 / at->count);
            const double distance = rbl_vec3_distance_squared(mean, added);
            if (entry == 0 || distance < at->distance) {
                at->distance = distance;
                at->entry = (uint8_t)entry;
            }
            if (at->distance * sqrt(at->count) > worst && at != bins + bin_of(WHITE)) {
                worst = at->distance * sqrt(at->count);
                chosen = mean;
            }
        }
    }
}

static int append_bytes(void *buffer, const uint8_t *data, const size_t length) {
    g_byte_array_append(buffer, data, (guint)length);
    return 0;
}

static bool encode(const GPtrArray *frames, const bin *bins, CGIF_Config config,
                   double centiseconds) {
    CGIF *gif = cgif_newgif(&config);
    g_autofree uint8_t *indices = g_new(uint8_t, (size_t)config.width * config.height);
    bool ok = gif != NULL;
    double shown = 0; // the sum of the delays so far, so that rounding errors do not add up
    for (guint i = 0; ok && i < frames->len; i++) {
        const bool last = i + 1 == frames->len;
        const double delay =
            last ? LAST_CENTISECONDS : fmin(round((i + 1) * centiseconds) - shown, UINT16_MAX);
        if (delay < MIN_CENTISECONDS) {
            continue;
        }
        shown += delay;
        for (int32_t y = 0; y < config.height; y++) {
            const uint32_t *row = rbl_image_row(frames->pdata[i], y);
            for (int32_t x = 0; x < config.width; x++) {
                indices[y * config.width + x] = bins[bin_of(row[x])].entry;
            }
        }
        CGIF_FrameConfig frame = {
            .pImageData = indices,
            .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
            .delay = (uint16_t)delay,
        };
        ok = cgif_addframe(gif, &frame) == 0;
    }
    return gif && cgif_close(gif) == 0 && ok;
}

GBytes *rbl_film_encode(const GPtrArray *frames, double frame_seconds) {
    const int32_t width = cairo_image_surface_get_width(frames->pdata[0]);
    const int32_t height = cairo_image_surface_get_height(frames->pdata[0]);

    // Make one palette from the histogram of all frames.
    g_autofree bin *bins = g_new0(bin, BINS);
    for (guint i = 0; i < frames->len; i++) {
        for (int32_t y = 0; y < height; y++) {
            const uint32_t *row = rbl_image_row(frames->pdata[i], y);
            for (int32_t x = 0; x < width; x++) {
                bin *into = &bins[bin_of(row[x])];
                into->sum = rbl_vec3_add(into->sum, rbl_colour_channels(row[x]));
                into->count++;
            }
        }
    }
    uint8_t palette[COLOURS][3];
    choose_palette(bins, palette);

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const CGIF_Config config = {
        .pGlobalPalette = &palette[0][0],
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)width,
        .height = (uint16_t)height,
        .numGlobalPaletteEntries = COLOURS,
        .pWriteFn = append_bytes,
        .pContext = bytes,
    };
    const bool encoded =
        encode(frames, bins, config, frame_seconds > 0 ? 100 * frame_seconds : FRAME_CENTISECONDS);
    return encoded ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}
