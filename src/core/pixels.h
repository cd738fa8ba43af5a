/* Addressing in a frame that has been checked, so that no pitch is 0. plane_pitch is then the step
 * from one channel to the next in either layout. */
#ifndef TS_CORE_PIXELS_H
#define TS_CORE_PIXELS_H

#include <trispawn.h>

#include "core/linkage.h"

TS_INLINE size_t ts_pixel_pitch(const trispawn_frame *frame) {
    return frame->layout == TRISPAWN_LAYOUT_PLANAR ? 1 : frame->channels;
}

/* The first channel of a pixel. */
TS_INLINE uint8_t *ts_pixel_at(const trispawn_frame *frame, size_t picture, size_t x, size_t y) {
    return frame->pixels + picture * frame->frame_pitch + y * frame->row_pitch +
           x * ts_pixel_pitch(frame);
}

/* The same pictures with no padding and no pixels yet; it takes count * frame_pitch bytes. */
TS_INLINE trispawn_frame ts_packed_frame(const trispawn_frame *frame, trispawn_memory memory) {
    trispawn_frame packed = *frame;
    packed.pixels = NULL;
    packed.memory = memory;
    packed.row_pitch = frame->width * ts_pixel_pitch(frame);
    packed.plane_pitch =
        frame->layout == TRISPAWN_LAYOUT_PLANAR ? packed.row_pitch * frame->height : 1;
    packed.frame_pitch = (size_t)frame->width * frame->height * frame->channels;
    return packed;
}

/* Packed, with alpha 255 where there are three channels. */
TS_INLINE int32_t ts_read_pixel(const trispawn_frame *frame, size_t picture, size_t x, size_t y) {
    const uint8_t *pixel = ts_pixel_at(frame, picture, x, y);
    size_t step = frame->plane_pitch;
    uint32_t alpha = frame->channels == 4 ? pixel[3 * step] : 255;
    return (int32_t)(pixel[0] | pixel[step] << 8 | pixel[2 * step] << 16 | alpha << 24);
}

TS_INLINE void ts_write_pixel(const trispawn_frame *frame, size_t picture, size_t x, size_t y,
                              int32_t packed) {
    uint8_t *pixel = ts_pixel_at(frame, picture, x, y);
    size_t step = frame->plane_pitch;
    pixel[0] = (uint8_t)packed;
    pixel[step] = (uint8_t)(packed >> 8);
    pixel[2 * step] = (uint8_t)(packed >> 16);
    if (frame->channels == 4)
        pixel[3 * step] = (uint8_t)(packed >> 24);
}

#endif
