// Corners for the caller, and their largest span. A thread owns one triangle.
#include "core/runtime.cuh"
#include "draw/pass.h"

constexpr unsigned THREADS = 256;

static __global__ void store_corners(ts_source source, uint64_t count, ts_corners_out corners) {
    uint64_t i = (uint64_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        ts_store_corners(&source, i, corners);
}

// Floats from 0 up are ordered like their bits.
static __global__ void measure(ts_source source, uint32_t count, ts_style style, int *most) {
    uint32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        atomicMax(most, __float_as_int(ts_frames_spanned(&source, i, style.width, style.height)));
}

trispawn_status ts_cuda_corners(trispawn_context *context, const ts_source *source, uint64_t count,
                                ts_corners_out corners) {
    store_corners<<<TS_CEIL_DIV(count, THREADS), THREADS, 0, ts_stream(context)>>>(*source, count,
                                                                                   corners);
    return ts_check_launch(context, "making corners");
}

trispawn_status ts_cuda_measure(trispawn_context *context, const ts_pass *pass, float *frames) {
    int *most;
    TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_DEVICE, sizeof *most, &most));
    TS_TRY(ts_gpu_copy(context, most, 0, frames, 0, sizeof *frames, 1));
    measure<<<TS_CEIL_DIV(pass->count, THREADS), THREADS, 0, ts_stream(context)>>>(
        pass->source, pass->count, pass->style, most);
    TS_TRY(ts_check_launch(context, "measuring triangles"));
    TS_TRY(ts_gpu_copy(context, frames, 0, most, 0, sizeof *frames, 1));
    return ts_gpu_wait(context);
}
