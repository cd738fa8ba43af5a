#include "encode/job.h"

#include <string.h>

void ts_interleave(uint8_t *to, const uint8_t *from, const trispawn_frame *frame, size_t pixels) {
    size_t channels = frame->channels, plane = frame->plane_pitch;
    if (frame->layout == TRISPAWN_LAYOUT_INTERLEAVED) {
        memcpy(to, from, pixels * channels);
        return;
    }
    for (size_t x = 0; x < pixels; x++, to += channels) {
        to[0] = from[x];
        to[1] = from[x + plane];
        to[2] = from[x + 2 * plane];
        if (channels == 4)
            to[3] = from[x + 3 * plane];
    }
}
