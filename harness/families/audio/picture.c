// Draws spectrograms, the use of voices over time, and loudness curves.

#include "harness/families/audio/fidelity.h"
#include "harness/families/audio/snapshot.h"
#include "harness/families/drawing.h"

const char *const RBL_AUDIO_PICTURES[] = {"lanes", "loudness", NULL};

enum { WIDTH = 750, BAND_HEIGHT = 14 }; // pixels

static const double MAX_DIFFERENCE = 20; // dB
static const double MIN_ERROR_RANGE = 6; // LU

static const rbl_legend_entry LEVELS =
    RBL_LEGEND_AS(RBL_SYMBOL_RAMP, "level, −60 to 0 dB", RBL_PAINT(0xf6f6f6, 100, RBL_SOLID),
                  RBL_PAINT(0xfde9a9, 84, RBL_SOLID), RBL_PAINT(0xf5a35c, 66, RBL_SOLID),
                  RBL_PAINT(0xd1495b, 46, RBL_SOLID), RBL_PAINT(0x6d2280, 24, RBL_SOLID),
                  RBL_PAINT(0x120d32, 0, RBL_SOLID));

// In grey it runs one way, so that what is missing is lighter than no difference.
static const rbl_legend_entry DIFFERENCES =
    RBL_LEGEND_AS(RBL_SYMBOL_RAMP, "difference, −20 dB (missing) to +20 dB (added)",
                  RBL_PAINT(0x08306b, 100, RBL_SOLID), RBL_PAINT(RBL_SKY_BLUE, 86, RBL_SOLID),
                  RBL_PAINT(0xf6f6f6, 60, RBL_SOLID), RBL_PAINT(RBL_ORANGE, 26, RBL_SOLID),
                  RBL_PAINT(0x7f2704, 0, RBL_SOLID));
enum { REFERENCE_CURVE, LIMITER_CURVE };
static const rbl_legend_entry CURVES[] = {
    RBL_LEGEND_AS(RBL_SYMBOL_LINE, "a voice for every sound", 0xb0b0b0),
    RBL_LEGEND_AS(RBL_SYMBOL_LINE, "the limiter", RBL_PAINT(RBL_BLUE, 0, RBL_SOLID))};

// Returns a band's level, as the mean power of the windows whose centres are nearest to a column of
// pixels.
static double level_at(const rbl_audio_snapshot *snapshot, const rbl_band_powers *windows,
                       uint32_t x, size_t band, double floor) {
    const double hop = RBL_FFT_HOP_FRAMES * RBL_FRAME_SIZE;
    const double windows_per_pixel = snapshot->sample_count / hop / WIDTH;
    const double position = x * windows_per_pixel + RBL_FFT_SIZE / hop / 2 - 0.5;
    const size_t first = MIN((size_t)position, snapshot->window_count - 1);
    const size_t end =
        CLAMP((size_t)(position + windows_per_pixel), first + 1, snapshot->window_count);
    double power = 0;
    for (size_t i = first; i < end; i++) {
        power += windows[i].bands[band] / (double)(end - first);
    }
    return rbl_level_above(power, floor);
}

static rbl_plot spectrogram(const rbl_audio_snapshot *snapshot, bool difference, bool greyscale) {
    const double floor = rbl_power_floor(snapshot->reference.windows, snapshot->window_count);
    cairo_surface_t *image = rbl_image_new(WIDTH, RBL_BANDS * BAND_HEIGHT);
    for (uint32_t x = 0; x < WIDTH; x++) {
        for (int32_t band = 0; band < RBL_BANDS; band++) {
            const double level = level_at(snapshot, snapshot->mix.windows, x, (size_t)band, floor);
            const double excess =
                level - level_at(snapshot, snapshot->reference.windows, x, (size_t)band, floor);
            const uint32_t colour =
                difference
                    ? rbl_ramp_colour(&DIFFERENCES, 0.5 + excess / MAX_DIFFERENCE / 2, greyscale)
                    : rbl_ramp_colour(&LEVELS, level / RBL_DYNAMIC_RANGE_DB, greyscale);
            for (int32_t y = 0; y < BAND_HEIGHT; y++) {
                rbl_image_row(image, (RBL_BANDS - 1 - band) * BAND_HEIGHT + y)[x] = colour;
            }
        }
    }
    cairo_surface_mark_dirty(image);
    const double lowest = RBL_LOWEST_BAND * exp2(-1.0 / 6) / 1000;
    return (rbl_plot){.y = {.label = "frequency (kHz)",
                            .low = lowest,
                            .high = lowest * exp2(RBL_OCTAVES),
                            .logarithmic = true},
                      .image = image};
}

static void sketch_spectra(const rbl_audio_snapshot *snapshot, rbl_diagram *diagram) {
    diagram->plots[0] = spectrogram(snapshot, false, diagram->greyscale);
    diagram->plots[1] = spectrogram(snapshot, true, diagram->greyscale);
    g_array_append_val(diagram->legend, LEVELS);
    g_array_append_val(diagram->legend, DIFFERENCES);
    diagram->caption = "Above: the mix in third-octave bands. Below: its difference "
                       "from the mix with a voice for every sound. "
                       "The first panel shows how much comes of phase alone.";
}

// Each value measures the 400 ms before its time, so there is none at time 0.
static rbl_curve curve_of(const rbl_audio_snapshot *snapshot, const float *values, double offset,
                          size_t which) {
    const rbl_curve curve = {.values = g_new(float, snapshot->momentary_count + 1),
                             .count = snapshot->momentary_count + 1,
                             .colour = CURVES[which].colours[0],
                             .width = which == LIMITER_CURVE ? 0.9 : 2.5};
    curve.values[0] = NAN;
    for (uint32_t i = 0; i < snapshot->momentary_count; i++) {
        curve.values[i + 1] = (float)fmax(values[i] - offset, -2 * RBL_DYNAMIC_RANGE_DB);
    }
    return curve;
}

static void sketch_loudness(const rbl_audio_snapshot *snapshot, rbl_diagram *diagram) {
    double loudest = -2 * RBL_DYNAMIC_RANGE_DB;
    for (uint32_t i = 0; i < snapshot->momentary_count; i++) {
        loudest = fmax(loudest, snapshot->reference.momentary[i]);
    }
    const rbl_curve wanted =
        curve_of(snapshot, snapshot->reference.momentary, loudest, REFERENCE_CURVE);
    const rbl_curve found = curve_of(snapshot, snapshot->mix.momentary, loudest, LIMITER_CURVE);
    const rbl_curve error = curve_of(snapshot, snapshot->mix.momentary, loudest, LIMITER_CURVE);
    double widest = MIN_ERROR_RANGE;
    for (size_t i = 0; i < error.count; i++) {
        error.values[i] =
            wanted.values[i] > -RBL_DYNAMIC_RANGE_DB ? found.values[i] - wanted.values[i] : NAN;
        if (!isnan(error.values[i])) {
            widest = fmax(widest, fmin(1.05 * fabsf(error.values[i]), RBL_DYNAMIC_RANGE_DB));
        }
    }
    diagram->x.high = (double)snapshot->momentary_count * RBL_LOUDNESS_HOP_FRAMES * RBL_FRAME_SIZE /
                      RBL_SAMPLE_RATE;
    diagram->plots[0] =
        (rbl_plot){.y = {.label = "loudness (LU)", .low = -RBL_DYNAMIC_RANGE_DB, .high = 5},
                   .curves = {wanted, found}};
    diagram->plots[1] = (rbl_plot){
        .y = {.label = "difference (LU)", .low = -widest, .high = widest}, .curves = {error}};
    g_array_append_vals(diagram->legend, CURVES, RBL_COUNT(CURVES));
    diagram->caption = "Momentary loudness, over 400 ms. The differences have scales of their own. "
                       "0 is the loudest moment of the mix with a "
                       "voice for every sound.";
}

bool rbl_audio_sketch(const rbl_moment *moment, rbl_diagram *diagram) {
    rbl_audio_snapshot snapshot;
    if (!rbl_audio_snapshot_read(&snapshot, moment)) {
        return false;
    }
    diagram->x = (rbl_plot_axis){.label = "time (s)",
                                 .high = (double)snapshot.sample_count / RBL_SAMPLE_RATE};
    if (!moment->subject) {
        sketch_spectra(&snapshot, diagram);
    } else if (strcmp(moment->subject, "lanes") == 0) {
        rbl_audio_sketch_lanes(&snapshot, diagram);
    } else {
        sketch_loudness(&snapshot, diagram);
    }
    return true;
}
