// The copies that are searched, and their mipmaps, on the GPU. A thread makes one texel.
#include "core/warp.cuh"
#include "fit/reduce.h"

namespace {

constexpr unsigned THREADS = 256, GROUND_THREADS = 1024;

__global__ void reduce(const ts_reduction job) {
    const uint32_t i = blockIdx.x * THREADS + threadIdx.x, x = i % job.side[0], y = i / job.side[0];
    if (y >= job.side[1])
        return;
    const uint32_t left = ts_reduce_edge(&job, 0, x),
                   right = ts_reduce_end(left, ts_reduce_edge(&job, 0, x + 1));
    const uint32_t top = ts_reduce_edge(&job, 1, y),
                   bottom = ts_reduce_end(top, ts_reduce_edge(&job, 1, y + 1));
    const size_t picture = job.from.count > 1 ? blockIdx.y : 0;
    uint64_t totals[4] = {};
    for (uint32_t row = top >> TS_REDUCE_BITS; row << TS_REDUCE_BITS < bottom; row++)
        for (uint32_t column = left >> TS_REDUCE_BITS; column << TS_REDUCE_BITS < right; column++) {
            const uint32_t pixel = (uint32_t)ts_read_pixel(&job.from, picture, column, row);
            const uint32_t share =
                ts_reduce_share(top, bottom, row) * ts_reduce_share(left, right, column);
#pragma unroll
            for (int c = 0; c < 4; c++)
                totals[c] +=
                    share * ts_premultiplied(c < 3 ? pixel >> 8 * c & 255 : 255, pixel >> 24);
        }
    reinterpret_cast<uint32_t *>(job.to + blockIdx.y * job.pitch)[i] =
        ts_reduced_texel(&job, totals, (uint64_t)(right - left) * (bottom - top));
}

__global__ void halve(const __grid_constant__ ts_fit_plan plan, ts_fit_level from,
                      ts_fit_level to) {
    const ts_fit_picture picture = ts_fit_picture_at(&plan, blockIdx.y);
    const uint32_t i = blockIdx.x * THREADS + threadIdx.x;
    uint32_t *texels = blockIdx.z ? picture.weights : picture.texels;
    if (i < to.width * to.height)
        texels[to.first + i] = ts_halved_texel(texels, from, i % to.width, i / to.width);
}

// A block for each picture. A warp's sums fit a word, since a copy has at most 2^24 texels or so.
__global__ void __launch_bounds__(GROUND_THREADS)
    find_ground(const __grid_constant__ ts_fit_plan plan) {
    __shared__ uint32_t parts[4][GROUND_THREADS / WARP];
    const ts_fit_picture picture = ts_fit_picture_at(&plan, blockIdx.x);
    const uint32_t count = plan.mipmap[0].width * plan.mipmap[0].height;
    uint32_t own[4] = {};
#pragma unroll 8
    for (uint32_t i = threadIdx.x; i < count; i += GROUND_THREADS)
        for (int c = 0; c < 4; c++)
            own[c] += picture.texels[i] >> 8 * c & 255;
    for (int c = 0; c < 4; c++) {
        const uint32_t sum = warp_sum(own[c]);
        if (threadIdx.x % WARP == 0)
            parts[c][threadIdx.x / WARP] = sum;
    }
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    uint64_t sums[4] = {};
    for (int c = 0; c < 4; c++)
        for (uint32_t part : parts[c])
            sums[c] += part;
    *picture.ground = ts_ground_of(plan.background, sums, count);
}

} // namespace

trispawn_status ts_cuda_reduce(trispawn_context *context, const ts_reduction *job) {
    const dim3 blocks(TS_CEIL_DIV(job->side[0] * job->side[1], THREADS), job->pictures);
    reduce<<<blocks, THREADS, 0, ts_stream(context)>>>(*job);
    return ts_check_launch(context, "reducing a picture");
}

trispawn_status ts_cuda_prepare_fit(trispawn_context *context, const ts_fit_plan *plan) {
    find_ground<<<plan->pictures, GROUND_THREADS, 0, ts_stream(context)>>>(*plan);
    for (uint32_t level = 1; level < plan->levels; level++) {
        const ts_fit_level to = plan->mipmap[level];
        const dim3 blocks(TS_CEIL_DIV(to.width * to.height, THREADS), plan->pictures,
                          plan->at.weights ? 2 : 1);
        halve<<<blocks, THREADS, 0, ts_stream(context)>>>(*plan, plan->mipmap[level - 1], to);
    }
    return ts_check_launch(context, "making mipmaps");
}
