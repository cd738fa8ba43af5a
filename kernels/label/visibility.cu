// The steps that judge visibility. A thread owns one shape, or one pixel.
#include "core/runtime.cuh"
#include "label/visibility.h"

constexpr unsigned THREADS = 256;

static __global__ void leave_out(const __grid_constant__ ts_leave_out_job job) {
    size_t i = size_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < job.source.particles.count)
        ts_leave_out(&job, i);
}

static __global__ void sight_pixels(const __grid_constant__ ts_sight_job job, unsigned blocks) {
    unsigned pixel = blockIdx.x % blocks * THREADS + threadIdx.x, x = pixel % job.ids.width;
    if (pixel / job.ids.width < job.ids.height)
        ts_sight_run(&job, blockIdx.x / blocks, x, x + 1, pixel / job.ids.width);
}

static __global__ void judge_shapes(const __grid_constant__ ts_sight_job job, size_t shapes) {
    size_t i = size_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < shapes)
        ts_judge_shape(&job, job.sightings + i);
}

trispawn_status ts_cuda_leave_out(trispawn_context *context, const ts_leave_out_job *job) {
    leave_out<<<TS_CEIL_DIV(job->source.particles.count, THREADS), THREADS, 0,
                ts_stream(context)>>>(*job);
    return ts_check_launch(context, "leaving shapes out");
}

trispawn_status ts_cuda_sight(trispawn_context *context, const ts_sight_job *job) {
    size_t shapes = size_t{job->ids.count} * job->count;
    unsigned blocks = TS_CEIL_DIV(size_t{job->ids.width} * job->ids.height, THREADS);
    if (job->step < TS_FIND_SUSPECTS)
        sight_pixels<<<blocks * job->ids.count, THREADS, 0, ts_stream(context)>>>(*job, blocks);
    else
        judge_shapes<<<TS_CEIL_DIV(shapes, THREADS), THREADS, 0, ts_stream(context)>>>(*job,
                                                                                       shapes);
    return ts_check_launch(context, "judging visibility");
}
