#ifndef TS_CORE_FRAME_H
#define TS_CORE_FRAME_H

#include "core/pixels.h"
#include "core/request.h"

/* Checks all but the memory and the pixels, and fills in the pitches as pixels.h needs them. */
trispawn_status ts_read_frame_layout(trispawn_context *context, trispawn_frame *frame,
                                     const trispawn_frame *given);

/* Checks everything, and for device memory makes the GPU ready. */
trispawn_status ts_read_frame(trispawn_context *context, trispawn_frame *frame,
                              const trispawn_frame *given);

/* Copies between checked frames of one size and layout, without waiting for the GPU. */
trispawn_status ts_copy_frame(trispawn_context *context, const trispawn_frame *to,
                              const trispawn_frame *from);

/* If a checked frame is on the GPU, points it at a copy on the host, which lasts until the next. */
trispawn_status ts_frame_to_host(trispawn_context *context, trispawn_frame *frame);

#endif
