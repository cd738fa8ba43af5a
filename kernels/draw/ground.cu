// Laying backgrounds. A warp owns one row of one picture.
#include "core/runtime.cuh"
#include "draw/ground.h"

constexpr unsigned ROWS = 8;

static __global__ void lay_grounds(const __grid_constant__ ts_grounds grounds) {
    uint32_t y = blockIdx.x * ROWS + threadIdx.y;
    if (y >= grounds.frame.height)
        return;
    const unsigned *row = ts_ground_row(&grounds, blockIdx.y, y);
    for (uint32_t x = threadIdx.x; x < grounds.frame.width; x += WARP)
        ts_lay_pixel(&grounds, row, blockIdx.y, x, y);
}

trispawn_status ts_cuda_lay_grounds(trispawn_context *context, const ts_grounds *grounds) {
    dim3 blocks(TS_CEIL_DIV(grounds->frame.height, ROWS), grounds->frame.count);
    lay_grounds<<<blocks, dim3(WARP, ROWS), 0, ts_stream(context)>>>(*grounds);
    return ts_check_launch(context, "laying backgrounds");
}
