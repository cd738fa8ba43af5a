// Motion blur. A thread owns one pixel, and a block a stretch of one row.
#include "core/runtime.cuh"
#include "draw/motion_blur.h"

constexpr unsigned THREADS = 128;

static __global__ void add_shutter_sample(const __grid_constant__ ts_blur blur) {
    unsigned x = blockIdx.y * THREADS + threadIdx.x;
    if (x < blur.frame.width)
        ts_add_sample_to_pixel(&blur, x, blockIdx.x);
}

trispawn_status ts_cuda_add_shutter_sample(trispawn_context *context, const ts_blur *blur) {
    dim3 blocks(blur->frame.height, TS_CEIL_DIV(blur->frame.width, THREADS));
    add_shutter_sample<<<blocks, THREADS, 0, ts_stream(context)>>>(*blur);
    return ts_check_launch(context, "adding a moment");
}
