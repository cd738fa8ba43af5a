#ifndef TS_API_DOWNLOAD_H
#define TS_API_DOWNLOAD_H

#include "api/frame.h"
#include "core/gpu.h"

/* If a checked frame is on the GPU, points it at a copy on the host, which lasts until the next. */
static inline trispawn_status ts_frame_to_host(trispawn_context *context, trispawn_frame *frame) {
    if (frame->memory == TRISPAWN_MEMORY_HOST)
        return TRISPAWN_OK;
    trispawn_frame host = ts_packed_frame(frame, TRISPAWN_MEMORY_HOST);
    TS_TRY(ts_reserve(context, TS_SLOT_ENCODE_FRAME, TS_SPACE_HOST, host.count * host.frame_pitch,
                      &host.pixels));
    TS_TRY(ts_copy_frame(context, &host, frame));
    *frame = host;
    return ts_gpu_wait(context);
}

#endif
