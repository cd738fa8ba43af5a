#include "core/frame.h"
#include "core/gpu.h"

TS_DEFINE_INIT(trispawn_frame, frame, TRISPAWN_FRAME_INIT)

/* Settles the pitch of `count` items of *bytes each, and leaves their whole size in *bytes. */
static trispawn_status settle_pitch(trispawn_context *context, const char *name, size_t *pitch,
                                    size_t count, size_t *bytes) {
    if (*pitch == 0)
        *pitch = *bytes;
    if (*pitch < *bytes)
        return ts_invalid(context, "frame.%s is %zu, but must be at least %zu", name, *pitch,
                          *bytes);
    if (__builtin_mul_overflow(*pitch, count, bytes) || *bytes > TS_MAX_ARRAY_BYTES)
        return ts_invalid(context, "frame.%s is %zu: %zu of those are more than memory can hold",
                          name, *pitch, count);
    return TRISPAWN_OK;
}

trispawn_status ts_read_frame_layout(trispawn_context *context, trispawn_frame *frame,
                                     const trispawn_frame *given) {
    *frame = (trispawn_frame)TRISPAWN_FRAME_INIT;
    TS_TRY(ts_read_struct(context, frame, given, "frame"));
    if (frame->width - 1 >= TRISPAWN_MAX_SIDE || frame->height - 1 >= TRISPAWN_MAX_SIDE)
        return ts_invalid(context, "the frame's size is %ux%u, but a side must be 1 to %d px",
                          frame->width, frame->height, TRISPAWN_MAX_SIDE);
    if (frame->channels != 3 && frame->channels != 4)
        return ts_invalid(context, "frame.channels is %u, but must be 3 or 4", frame->channels);
    if ((unsigned)frame->layout > TRISPAWN_LAYOUT_PLANAR)
        return ts_invalid(context, "frame.layout is %d, which is no trispawn_layout",
                          (int)frame->layout);
    if (frame->count == 0)
        return ts_invalid(context, "frame.count is 0, but must be 1 or more");
    size_t bytes = frame->width * ts_pixel_pitch(frame);
    TS_TRY(settle_pitch(context, "row_pitch", &frame->row_pitch, frame->height, &bytes));
    if (frame->layout == TRISPAWN_LAYOUT_PLANAR)
        TS_TRY(settle_pitch(context, "plane_pitch", &frame->plane_pitch, frame->channels, &bytes));
    else
        frame->plane_pitch = 1;
    return settle_pitch(context, "frame_pitch", &frame->frame_pitch, frame->count, &bytes);
}

trispawn_status ts_read_frame(trispawn_context *context, trispawn_frame *frame,
                              const trispawn_frame *given) {
    TS_TRY(ts_read_frame_layout(context, frame, given));
    TS_TRY(ts_use_memory(context, frame->memory, "frame.memory"));
    if (!frame->pixels)
        return ts_invalid(context, "frame.pixels is NULL");
    return ts_check_pointer(context, frame->pixels, 1, frame->memory, "frame.pixels");
}

trispawn_status trispawn_alloc_frame(trispawn_context *context, trispawn_frame *frame,
                                     trispawn_buffer **buffer) {
    trispawn_frame own;
    if (buffer)
        *buffer = NULL;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_frame_layout(context, &own, frame));
    TS_TRY(trispawn_alloc(context, own.memory, own.frame_pitch * own.count, buffer));
    frame->pixels = trispawn_buffer_data(*buffer);
    return TRISPAWN_OK;
}

static bool is_packed(const trispawn_frame *frame) {
    return frame->frame_pitch == ts_packed_frame(frame, frame->memory).frame_pitch;
}

trispawn_status ts_copy_frame(trispawn_context *context, const trispawn_frame *to,
                              const trispawn_frame *from) {
    bool on_gpu = to->memory == TRISPAWN_MEMORY_DEVICE || from->memory == TRISPAWN_MEMORY_DEVICE;
    if (is_packed(to) && is_packed(from))
        return ts_copy_rows(context, on_gpu, to->pixels, to->frame_pitch, from->pixels,
                            from->frame_pitch, to->frame_pitch, to->count);
    size_t planes = to->layout == TRISPAWN_LAYOUT_PLANAR ? to->channels : 1;
    for (size_t picture = 0; picture < to->count; picture++)
        for (size_t plane = 0; plane < planes; plane++)
            TS_TRY(ts_copy_rows(
                context, on_gpu, ts_pixel_at(to, picture, 0, 0) + plane * to->plane_pitch,
                to->row_pitch, ts_pixel_at(from, picture, 0, 0) + plane * from->plane_pitch,
                from->row_pitch, to->width * ts_pixel_pitch(to), to->height));
    return TRISPAWN_OK;
}

trispawn_status ts_frame_to_host(trispawn_context *context, trispawn_frame *frame) {
    if (frame->memory == TRISPAWN_MEMORY_HOST)
        return TRISPAWN_OK;
    trispawn_frame host = ts_packed_frame(frame, TRISPAWN_MEMORY_HOST);
    TS_TRY(ts_reserve(context, TS_USE_HOST_FRAME, TS_SPACE_HOST, host.count * host.frame_pitch,
                      &host.pixels));
    TS_TRY(ts_copy_frame(context, &host, frame));
    *frame = host;
    return ts_gpu_wait(context);
}

trispawn_status trispawn_copy_frame(trispawn_context *context, const trispawn_frame *to,
                                    const trispawn_frame *from) {
    trispawn_frame target, source;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_frame(context, &target, to));
    TS_TRY(ts_read_frame(context, &source, from));
    if (target.width != source.width || target.height != source.height ||
        target.channels != source.channels || target.count != source.count)
        return ts_invalid(context, "cannot copy %u pictures of %ux%ux%u into %u of %ux%ux%u",
                          source.count, source.width, source.height, source.channels, target.count,
                          target.width, target.height, target.channels);
    if (target.layout != source.layout)
        return ts_invalid(context, "cannot copy between a planar and an interleaved frame");
    TS_TRY(ts_copy_frame(context, &target, &source));
    return ts_finish_copy(context, target.memory, source.memory);
}
