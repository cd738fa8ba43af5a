// Laying backgrounds. A warp owns one row of one picture.
#include "core/runtime.cuh"
#include "draw/background/per_scene.h"

constexpr unsigned ROWS = 8;

static __global__ void lay_scene_backgrounds(const __grid_constant__ ts_scene_backgrounds job) {
    uint32_t y = blockIdx.x * ROWS + threadIdx.y;
    if (y >= job.frame.height)
        return;
    ts_window window = ts_window_of(&job, blockIdx.y);
    for (uint32_t x = threadIdx.x; x < job.frame.width; x += WARP)
        ts_lay_pixel(&job, window, blockIdx.y, x, y);
}

trispawn_status ts_cuda_lay_scene_backgrounds(trispawn_context *context,
                                              const ts_scene_backgrounds *job) {
    dim3 blocks(TS_CEIL_DIV(job->frame.height, ROWS), job->frame.count);
    lay_scene_backgrounds<<<blocks, dim3(WARP, ROWS), 0, ts_stream(context)>>>(*job);
    return ts_check_launch(context, "laying backgrounds");
}
