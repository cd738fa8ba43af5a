// Categories. A thread owns one particle.
#include "core/runtime.cuh"
#include "label/categories.h"

constexpr unsigned THREADS = 256;

static __global__ void store_categories(const __grid_constant__ ts_category_job job) {
    uint64_t at = uint64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (at < job.pictures * job.count)
        ts_store_category(&job, at);
}

trispawn_status ts_cuda_categories(trispawn_context *context, const ts_category_job *job) {
    store_categories<<<TS_CEIL_DIV(job->pictures * job->count, THREADS), THREADS, 0,
                       ts_stream(context)>>>(*job);
    return ts_check_launch(context, "finding categories");
}
