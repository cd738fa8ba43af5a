/* Frames: 8-bit pixels on the host or the GPU. Include <trispawn.h>. */
#ifndef TRISPAWN_FRAME_H
#define TRISPAWN_FRAME_H

#include "context.h"

#define TRISPAWN_MAX_SIDE 65536 /* pixels */

typedef enum trispawn_layout {
    TRISPAWN_LAYOUT_INTERLEAVED = 0, /* H x W x C */
    TRISPAWN_LAYOUT_PLANAR = 1       /* C x H x W, as in CImg and PyTorch */
} trispawn_layout;

/* One picture, or several of one size. It only points at the pixels. Pitches are in bytes, 0 means
 * no padding, and padding is never written. Alpha is straight, not premultiplied. */
typedef struct trispawn_frame {
    size_t size;
    uint8_t *pixels;
    trispawn_memory memory; /* default: host */
    uint32_t width, height; /* 1..TRISPAWN_MAX_SIDE; default 640 x 480 */
    uint32_t channels;      /* 3 for RGB, the default, or 4 for RGBA */
    trispawn_layout layout; /* default: interleaved */
    uint32_t count;         /* pictures in a batch; default 1 */
    size_t row_pitch;
    size_t plane_pitch; /* from one channel to the next; planar frames only */
    size_t frame_pitch; /* from one picture of a batch to the next */
} trispawn_frame;

#define TRISPAWN_FRAME_INIT                                                                        \
    {                                                                                              \
        sizeof(trispawn_frame), NULL, TRISPAWN_MEMORY_HOST, 640, 480, 3,                           \
            TRISPAWN_LAYOUT_INTERLEAVED, 1, 0, 0, 0                                                \
    }
TRISPAWN_API void trispawn_frame_init(trispawn_frame *frame, size_t size);

/* Allocates the pixels that `frame` describes, uninitialised, and points it at them. */
TRISPAWN_API trispawn_status trispawn_alloc_frame(trispawn_context *context, trispawn_frame *frame,
                                                  trispawn_buffer **buffer);

/* Copies between frames that differ only in memory and pitches. It waits as trispawn_copy does. */
TRISPAWN_API trispawn_status trispawn_copy_frame(trispawn_context *context,
                                                 const trispawn_frame *to,
                                                 const trispawn_frame *from);

#endif
