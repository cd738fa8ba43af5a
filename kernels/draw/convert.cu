// Geometry for the caller, and its measures. A thread owns one shape.
#include "core/runtime.cuh"
#include "draw/geometry/convert.h"

constexpr unsigned THREADS = 256;

static __global__ void convert(const __grid_constant__ ts_convert_job job) {
    uint64_t i = uint64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < job.source.particles.count)
        ts_convert(&job, i);
}

// Floats from 0 up are ordered like their bits.
static __global__ void measure(const __grid_constant__ ts_measure_job job, int *most) {
    uint64_t i = uint64_t{blockIdx.x} * THREADS + threadIdx.x;
    int bits = i < job.source.particles.count ? __float_as_int(ts_measure_at(&job, i)) : 0;
    if (bits > *static_cast<volatile int *>(most))
        atomicMax(most, bits);
}

trispawn_status ts_cuda_convert(trispawn_context *context, const ts_convert_job *job) {
    convert<<<TS_CEIL_DIV(job->source.particles.count, THREADS), THREADS, 0, ts_stream(context)>>>(
        *job);
    return ts_check_launch(context, "converting shapes");
}

trispawn_status ts_cuda_measure(trispawn_context *context, const ts_measure_job *job, float *most) {
    int *found;
    TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_DEVICE, sizeof *found, &found));
    TS_TRY(ts_gpu_copy(context, found, 0, most, 0, sizeof *most, 1));
    measure<<<TS_CEIL_DIV(job->source.particles.count, THREADS), THREADS, 0, ts_stream(context)>>>(
        *job, found);
    TS_TRY(ts_check_launch(context, "measuring shapes"));
    TS_TRY(ts_gpu_copy(context, most, 0, found, 0, sizeof *most, 1));
    return ts_gpu_wait(context);
}
