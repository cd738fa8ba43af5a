// Moving. A thread owns one particle.
#include "core/runtime.cuh"
#include "move/paths.h"

constexpr unsigned THREADS = 256;

static __global__ void __launch_bounds__(THREADS) move(const __grid_constant__ ts_move_job job) {
    uint64_t at = uint64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (at < job.from.count)
        ts_move_tile(&job, at, 1);
}

trispawn_status ts_cuda_move(trispawn_context *context, const ts_move_job *job) {
    move<<<TS_CEIL_DIV(job->from.count, THREADS), THREADS, 0, ts_stream(context)>>>(*job);
    return ts_check_launch(context, "moving particles");
}
