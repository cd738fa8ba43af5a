#include "core/encode.h"

#include <string.h>

void ts_gather_row(const trispawn_frame *frame, size_t picture, size_t y, uint8_t *to) {
    const uint8_t *from = ts_pixel_at(frame, picture, 0, y);
    size_t width = frame->width, channels = frame->channels;
    if (frame->layout == TRISPAWN_LAYOUT_INTERLEAVED) {
        memcpy(to, from, width * channels);
        return;
    }
    for (size_t channel = 0; channel < channels; channel++, from += frame->plane_pitch)
        for (size_t x = 0; x < width; x++)
            to[x * channels + channel] = from[x];
}
