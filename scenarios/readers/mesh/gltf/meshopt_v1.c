// Decodes version 1 of meshopt's attribute streams, which KHR_meshopt_compression allows and Debian
// 12's meshoptimizer does not know. The format is that of meshoptimizer's reference decoder.
//
// Elements come in blocks. A block has one plane for each byte of an element, which holds that byte
// of every element's delta from the one before. The stream ends with the element that comes before
// the first, and with the kind of delta for each four bytes, which are called a channel.
#include "scenarios/readers/mesh/gltf/document.h"

#include <string.h>

enum { GROUP = 16, MAX_BLOCK = 256, BLOCK_BYTES = 8192, MIN_TAIL = 24, CHANNEL = 4 };
enum { NARROW_GROUPS, WIDE_GROUPS, ALL_ZERO, LITERAL }; // how a plane is stored
enum { BYTE_DELTAS, SHORT_DELTAS, XOR_DELTAS };

typedef struct {
    const uint8_t *at, *end;
    bool damaged;
} stream;

// Past the end of the stream, these are zeros. `count` is at most MAX_BLOCK.
static const uint8_t *take(stream *in, size_t count) {
    static const uint8_t ZEROS[MAX_BLOCK] = {0};
    if (count > (size_t)(in->end - in->at)) {
        in->damaged = true;
        return ZEROS;
    }
    in->at += count;
    return in->at - count;
}

static unsigned two_bits(const uint8_t *bytes, size_t index) {
    return (unsigned)bytes[index / 4] >> index % 4 * 2 & 3;
}

// A value of all ones stands for a whole byte, which follows the packed ones. Single bits are
// packed from the low end of a byte, and wider values from the high end.
static void read_group(stream *in, unsigned bits, uint8_t *out) {
    const uint8_t *packed = take(in, GROUP * bits / 8);
    const unsigned ones = (1U << bits) - 1;
    for (unsigned i = 0; bits > 0 && i < GROUP; i++) {
        const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const unsigned value = (unsigned)packed[i * bits / 8] >> shift & ones;
        out[i] = bits < 8 && value == ones ? *take(in, 1) : (uint8_t)value;
    }
}

// `plane` starts as zeros.
static void read_plane(stream *in, unsigned storage, size_t count, uint8_t *plane) {
    static const unsigned BITS[][4] = {
        [NARROW_GROUPS] = {0, 1, 2, 4}, [WIDE_GROUPS] = {1, 2, 4, 8}};
    if (storage == LITERAL) {
        memcpy(plane, take(in, count), count);
    } else if (storage != ALL_ZERO) {
        const size_t groups = (count + GROUP - 1) / GROUP;
        const uint8_t *widths = take(in, (groups + 3) / 4);
        for (size_t i = 0; i < groups; i++) {
            read_group(in, BITS[storage][two_bits(widths, i)], plane + i * GROUP);
        }
    }
}

// Differences are zigzag-coded, and wrap within their byte or pair of bytes. XOR deltas are rotated
// by the high four bits of `kind`.
static uint32_t apply_delta(uint32_t previous, uint32_t delta, unsigned kind) {
    if (kind % 4 == XOR_DELTAS) {
        const unsigned rotation = kind >> 4;
        return previous ^ (delta >> rotation | delta << (32 - rotation) % 32);
    }
    const unsigned bits = kind % 4 == BYTE_DELTAS ? 8 : 16;
    const uint32_t mask = (1U << bits) - 1;
    uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const uint32_t zigzag = delta >> shift & mask;
        const uint32_t difference = zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2);
        sum |= (((previous >> shift) + difference) & mask) << shift;
    }
    return sum;
}

bool rbl_meshopt_decode_v1(uint8_t *out, size_t count, size_t stride, const uint8_t *data,
                           size_t size) {
    const size_t channels = stride / CHANNEL;
    const size_t tail = MAX(stride + channels, MIN_TAIL);
    if (size <= tail) {
        return false;
    }
    const uint8_t *kinds = data + size - channels;
    stream in = {.at = data + 1, .end = data + size - tail};
    const size_t block = MIN(BLOCK_BYTES / stride / GROUP * GROUP, MAX_BLOCK);
    for (size_t first = 0; first < count && !in.damaged; first += block) {
        const size_t length = MIN(block, count - first);
        const uint8_t *storage = take(&in, channels);
        const uint8_t *before = first == 0 ? kinds - stride : out + (first - 1) * stride;
        for (size_t channel = 0; channel < channels; channel++) {
            uint8_t planes[CHANNEL][MAX_BLOCK] = {{0}};
            for (size_t k = 0; k < CHANNEL; k++) {
                read_plane(&in, two_bits(storage + channel, k), length, planes[k]);
            }
            in.damaged |= kinds[channel] % 4 > XOR_DELTAS;
            uint32_t stored = 0;
            memcpy(&stored, before + channel * CHANNEL, CHANNEL);
            for (size_t i = 0; i < length; i++) {
                uint32_t delta = 0;
                for (size_t k = 0; k < CHANNEL; k++) {
                    delta |= (uint32_t)planes[k][i] << 8 * k;
                }
                const uint32_t value = apply_delta(GUINT32_FROM_LE(stored), delta, kinds[channel]);
                stored = GUINT32_TO_LE(value);
                memcpy(out + (first + i) * stride + channel * CHANNEL, &stored, CHANNEL);
            }
        }
    }
    return !in.damaged && in.at == in.end;
}
