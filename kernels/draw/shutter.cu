// Motion blur. A thread owns one pixel, and a block a stretch of one row.
#include "core/runtime.cuh"
#include "draw/shutter.h"

constexpr unsigned THREADS = 128;

static __global__ void add_moment(const __grid_constant__ ts_exposure exposure) {
    unsigned x = blockIdx.y * THREADS + threadIdx.x;
    if (x < exposure.frame.width)
        ts_expose_pixel(&exposure, x, blockIdx.x);
}

trispawn_status ts_cuda_add_moment(trispawn_context *context, const ts_exposure *exposure) {
    dim3 blocks(exposure->frame.height, TS_CEIL_DIV(exposure->frame.width, THREADS));
    add_moment<<<blocks, THREADS, 0, ts_stream(context)>>>(*exposure);
    return ts_check_launch(context, "adding a moment");
}
