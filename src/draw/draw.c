/* The public drawing calls, and the way to and from the back end's memory. */
#include "core/gpu.h"
#include "draw/job.h"

/* Draws a host frame on the GPU. */
static trispawn_status draw_staged(ts_draw_job job) {
    trispawn_frame target = job.frame;
    job.frame = ts_packed_frame(&target, TRISPAWN_MEMORY_DEVICE);
    TS_TRY(ts_reserve(job.context, TS_USE_DRAW_FRAME, TS_SPACE_DEVICE,
                      job.frame.frame_pitch * job.frame.count, &job.frame.pixels));
    if (job.desc.background == TRISPAWN_BACKGROUND_FRAME)
        TS_TRY(ts_copy_frame(job.context, &job.frame, &target));
    TS_TRY(ts_draw_with_shutter(&job));
    TS_TRY(ts_copy_frame(job.context, &target, &job.frame));
    return ts_gpu_wait(job.context);
}

static trispawn_status draw_on_backend(ts_draw_job *job) {
    if (job->frame.memory != job->backend)
        return draw_staged(*job);
    TS_TRY(ts_draw_with_shutter(job));
    bool copied = job->backend == TRISPAWN_MEMORY_DEVICE && ts_job_reads(job, TRISPAWN_MEMORY_HOST);
    return copied ? ts_gpu_wait(job->context) : TRISPAWN_OK;
}

trispawn_status trispawn_draw_layers(trispawn_context *context, const trispawn_draw_desc *desc,
                                     const trispawn_layer *layers, uint32_t count,
                                     const trispawn_frame *frame) {
    ts_layer own[TRISPAWN_MAX_LAYERS];
    ts_draw_job job = {.context = context, .layers = own};
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_frame(context, &job.frame, frame));
    TS_TRY(ts_read_draw_job(&job, desc, layers, count));
    TS_TRY(ts_choose_draw_backend(&job, 1, false));
    trispawn_status status = draw_on_backend(&job);
    if (!ts_job_on_device(&job) && ts_falls_back(context, status, &job.backend))
        return draw_on_backend(&job);
    return status;
}

/* `name` is that of the layer's one pointer. */
static trispawn_status draw_one(trispawn_context *context, const trispawn_draw_desc *desc,
                                trispawn_layer layer, const char *name,
                                const trispawn_frame *frame) {
    TS_TRY(ts_enter(context));
    if (!layer.scene && !layer.particles && !layer.triangles)
        return ts_invalid(context, "%s is NULL", name);
    layer.size = sizeof layer;
    return trispawn_draw_layers(context, desc, &layer, 1, frame);
}

trispawn_status trispawn_draw_particles(trispawn_context *context, const trispawn_draw_desc *desc,
                                        const trispawn_particles *particles,
                                        const trispawn_frame *frame) {
    return draw_one(context, desc, (trispawn_layer){.particles = particles}, "particles", frame);
}

trispawn_status trispawn_draw_triangles(trispawn_context *context, const trispawn_draw_desc *desc,
                                        const trispawn_triangles *triangles,
                                        const trispawn_frame *frame) {
    return draw_one(context, desc, (trispawn_layer){.triangles = triangles}, "triangles", frame);
}

trispawn_status trispawn_render(trispawn_context *context, const trispawn_spawn_desc *scene,
                                const trispawn_draw_desc *desc, const trispawn_frame *frame) {
    return draw_one(context, desc, (trispawn_layer){.scene = scene}, "spawn_desc", frame);
}

/* Whether the GPU has room for the frame, and for drawing and encoding a usual scene. */
static trispawn_status try_for_room(trispawn_context *context, const trispawn_frame *frame) {
    const size_t scratch_bytes = 256 << 20;
    void *room;
    TS_TRY(ts_allocate(context, TS_SPACE_DEVICE, frame->frame_pitch + scratch_bytes, &room));
    ts_release(TS_SPACE_DEVICE, room);
    return TRISPAWN_OK;
}

trispawn_status trispawn_choose_memory(trispawn_context *context, const trispawn_spawn_desc *scene,
                                       const trispawn_draw_desc *desc, const trispawn_frame *frame,
                                       uint64_t frames, trispawn_memory *memory) {
    ts_layer own;
    ts_draw_job job = {.context = context, .layers = &own};
    TS_TRY(ts_enter(context));
    if (!scene || !memory)
        return ts_invalid(context, "%s is NULL", scene ? "memory" : "spawn_desc");
    TS_TRY(ts_read_frame_layout(context, &job.frame, frame));
    job.frame.memory = TRISPAWN_MEMORY_HOST;
    job.frame.count = 1;
    TS_TRY(
        ts_read_draw_job(&job, desc, &(trispawn_layer){sizeof(trispawn_layer), .scene = scene}, 1));
    TS_TRY(ts_choose_draw_backend(&job, frames, true));
    if (job.backend == TRISPAWN_MEMORY_DEVICE && context->device == TRISPAWN_DEVICE_AUTO)
        (void)ts_falls_back(context, try_for_room(context, &job.frame), &job.backend);
    *memory = job.backend;
    return TRISPAWN_OK;
}
