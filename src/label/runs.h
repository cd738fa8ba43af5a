/* Reading an id map on the CPU, a run of equal pixels at a time. */
#ifndef TS_LABEL_RUNS_H
#define TS_LABEL_RUNS_H

#include <string.h>

#include "label/job.h"

enum { TS_GROUP = 16 }; /* pixels that are compared at once */

TS_INLINE bool ts_is_rgb(const trispawn_frame *frame) {
    return frame->layout == TRISPAWN_LAYOUT_INTERLEAVED && frame->channels == 3;
}

/* A bit for each of eight bytes that differ. */
TS_INLINE uint64_t ts_differing_bytes(const uint8_t *a, const uint8_t *b) {
    const uint64_t low = 0x7F7F7F7F7F7F7F7F;
    uint64_t one, other;
    memcpy(&one, a, sizeof one);
    memcpy(&other, b, sizeof other);
    one ^= other;
    return ((((one & low) + low) | one) & ~low) * 0x0002040810204081 >> 56;
}

/* Sets bit 3i if pixel x + i of a group has another id than the one above it, or else on its left.
 */
TS_INLINE uint64_t ts_find_changes(const trispawn_frame *ids, size_t picture, uint32_t x,
                                   uint32_t y, bool above) {
    uint64_t bits = 0;
    if (ts_is_rgb(ids) && x + TS_GROUP <= ids->width) {
        const uint8_t *here = ts_pixel_at(ids, picture, x, y),
                      *before = here - (above ? ids->row_pitch : 3);
        TS_UNROLL
        for (int at = 0; at < 3 * TS_GROUP; at += 8)
            bits |= ts_differing_bytes(here + at, before + at) << at;
        return (bits | bits >> 1 | bits >> 2) & 0x249249249249;
    }
    if (ts_pixel_pitch(ids) == 4 && x + TS_GROUP <= ids->width) {
        const uint8_t *here = ts_pixel_at(ids, picture, x, y);
        if (memcmp(here, here - (above ? ids->row_pitch : 4), 4 * (size_t)TS_GROUP) == 0)
            return 0;
    }
    for (uint32_t i = 0; i < TS_MIN(ids->width - x, TS_GROUP); i++)
        bits |= (uint64_t)(ts_id_at(ids, picture, x + i, y) !=
                           ts_id_at(ids, picture, x + i - !above, y - above))
                << 3 * i;
    return bits;
}

/* Takes the first of those pixels out of the bits. */
TS_INLINE uint32_t ts_take_change(uint64_t *bits) {
    uint32_t pixel = (uint32_t)__builtin_ctzll(*bits) / 3;
    *bits &= *bits - 1;
    return pixel;
}

/* A walk along one row. Start it as zeros. */
typedef struct ts_runs {
    uint32_t read; /* the last pixel of the group in hand */
    uint64_t changes;
} ts_runs;

TS_INLINE uint32_t ts_next_run_end(ts_runs *runs, const trispawn_frame *ids, size_t picture,
                                   uint32_t y) {
    for (; !runs->changes; runs->read += TS_GROUP) {
        if (runs->read + 1 >= ids->width)
            return ids->width;
        runs->changes = ts_find_changes(ids, picture, runs->read + 1, y, false);
    }
    return runs->read + 1 - TS_GROUP + ts_take_change(&runs->changes);
}

#endif
