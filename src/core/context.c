#include <stdlib.h>

#include "core/gpu.h"
#include "core/graphs.h"
#include "core/os/os.h"
#include "core/request.h"

TS_DEFINE_INIT(trispawn_context_desc, desc, TRISPAWN_CONTEXT_DESC_INIT)
TS_DEFINE_INIT(trispawn_gpu_info, info, TRISPAWN_GPU_INFO_INIT)

static trispawn_status configure(trispawn_context *context, const trispawn_context_desc *given) {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    if (given)
        TS_TRY(ts_read_struct(context, &desc, given, "context_desc"));
    if ((unsigned)desc.device > TRISPAWN_DEVICE_CUDA)
        return ts_invalid(context, "device is %d, which is no trispawn_device", (int)desc.device);
    if (desc.cuda_device < -1)
        return ts_invalid(context, "cuda_device is %d, but must be -1 or more", desc.cuda_device);
    if (desc.threads > TRISPAWN_MAX_THREADS)
        return ts_invalid(context, "threads is %u, past the limit of %d", desc.threads,
                          TRISPAWN_MAX_THREADS);
    if ((unsigned)desc.simd > TRISPAWN_SIMD_AVX512)
        return ts_invalid(context, "simd is %d, which is no trispawn_simd", (int)desc.simd);
    if (desc.simd > ts_widest_simd())
        return ts_fail(context, TRISPAWN_ERROR_UNAVAILABLE, "this processor lacks %s",
                       desc.simd == TRISPAWN_SIMD_AVX2 ? "AVX2" : "AVX-512 with VBMI2");
    context->device = desc.device;
    context->simd = desc.simd == TRISPAWN_SIMD_AUTO ? ts_widest_simd() : desc.simd;
    context->threads = desc.threads ? desc.threads : ts_usable_cores();
    context->cuda.requested = desc.cuda_device;
    return desc.device == TRISPAWN_DEVICE_CUDA ? ts_gpu_enter(context) : TRISPAWN_OK;
}

trispawn_status trispawn_context_create(const trispawn_context_desc *desc,
                                        trispawn_context **context) {
    if (!context)
        return TRISPAWN_ERROR_INVALID;
    *context = calloc(1, sizeof **context);
    if (!*context)
        return TRISPAWN_ERROR_MEMORY;
    (*context)->broken = configure(*context, desc);
    return (*context)->broken;
}

void trispawn_context_destroy(trispawn_context *context) {
    if (!context)
        return;
    ts_pool_destroy(context->pool);
    for (int use = 0; use < TS_USE_COUNT; use++)
        for (int space = 0; space < TS_SPACE_COUNT; space++)
            ts_release_block((ts_space)space, &context->scratch[use].in[space]);
    ts_graphs_stop(context);
    ts_gpu_stop(context);
    free(context);
}

const char *trispawn_last_error(const trispawn_context *context) {
    return context ? context->error : "there is no context: out of memory, or NULL was passed";
}

trispawn_status trispawn_set_stream(trispawn_context *context, void *stream) {
    TS_TRY(ts_enter(context));
    if (context->cuda.started && stream != context->cuda.stream) {
        TS_TRY(ts_gpu_enter(context));
        TS_TRY(ts_gpu_chain(context, stream));
    }
    context->cuda.stream = stream;
    return TRISPAWN_OK;
}

trispawn_status trispawn_wait(trispawn_context *context) {
    TS_TRY(ts_enter(context));
    if (!context->cuda.started)
        return TRISPAWN_OK;
    TS_TRY(ts_gpu_enter(context));
    return ts_gpu_wait(context);
}

void trispawn_set_progress(trispawn_context *context, trispawn_progress_fn progress, void *user) {
    if (!context)
        return;
    context->progress = progress;
    context->progress_user = user;
}

const char *trispawn_version(void) {
    return TRISPAWN_VERSION;
}

uint32_t trispawn_thread_count(const trispawn_context *context) {
    return ts_enter(context) == TRISPAWN_OK ? context->threads : 0;
}

trispawn_simd trispawn_simd_in_use(const trispawn_context *context) {
    return ts_enter(context) == TRISPAWN_OK ? context->simd : TRISPAWN_SIMD_PORTABLE;
}

trispawn_status trispawn_gpu_count(trispawn_context *context, int32_t *count) {
    TS_TRY(ts_enter(context));
    return count ? ts_gpu_count(context, count) : ts_invalid(context, "count is NULL");
}

trispawn_status trispawn_describe_gpu(trispawn_context *context, int32_t index,
                                      trispawn_gpu_info *info) {
    trispawn_gpu_info own = TRISPAWN_GPU_INFO_INIT;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_struct(context, &own, info, "info"));
    TS_TRY(ts_gpu_describe(context, index, &own));
    *info = own;
    return TRISPAWN_OK;
}
