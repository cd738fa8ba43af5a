#ifndef TS_API_FRAME_H
#define TS_API_FRAME_H

#include "api/request.h"
#include "math/frame.h"

/* Checks all but the memory and the pixels, and fills in the pitches as math/frame.h needs them. */
trispawn_status ts_read_frame_shape(trispawn_context *context, trispawn_frame *frame,
                                    const trispawn_frame *given);

/* Checks everything, and for device memory makes the GPU ready. */
trispawn_status ts_read_frame(trispawn_context *context, trispawn_frame *frame,
                              const trispawn_frame *given);

/* Copies between checked frames of one shape, without waiting for the GPU. */
trispawn_status ts_copy_frame(trispawn_context *context, const trispawn_frame *to,
                              const trispawn_frame *from);

#endif
