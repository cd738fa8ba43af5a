// Areas and boxes. A warp owns 32 columns of a few rows, and the lane at the start of each run
// reports it. Until the end, a box holds its first corner's distance from the far sides, so that
// zeros are an empty box and every corner only grows.
#include "core/runtime.cuh"
#include "label/job.h"

constexpr unsigned WARPS = 8, ROWS = 8, THREADS = WARPS * WARP;

static __global__ void __launch_bounds__(THREADS)
    survey(const __grid_constant__ ts_label_job job, unsigned across, unsigned patches) {
    const trispawn_frame &ids = job.ids;
    uint64_t warp = uint64_t{blockIdx.x} * WARPS + threadIdx.x / WARP;
    unsigned picture = warp / patches, patch = warp % patches, lane = threadIdx.x % WARP;
    unsigned x = patch % across * WARP + lane, top = patch / across * ROWS;
    if (picture >= ids.count)
        return;
    uint32_t column[ROWS];
#pragma unroll
    for (unsigned row = 0; row < ROWS; row++)
        column[row] =
            x < ids.width && top + row < ids.height ? ts_id_at(&ids, picture, x, top + row) : 0;
#pragma unroll
    for (unsigned row = 0; row < ROWS; row++) {
        uint32_t id = column[row];
        bool starts = __shfl_up_sync(WHOLE_WARP, id, 1) != id || lane == 0;
        uint32_t later = __ballot_sync(WHOLE_WARP, starts) >> lane >> 1;
        if (!starts || id - 1 >= job.count)
            continue;
        int length = later ? __ffs(later) : WARP - lane;
        size_t shape = size_t{picture} * job.count + id - 1;
        int32_t *box = job.boxes + 4 * shape;
        atomicAdd(job.areas + shape, length);
        atomicMax(box + 2, x + length);
        // The shape's pixel above or below has a run that reports as much.
        bool above = row > 0 && column[row - 1] == id,
             below = row + 1 < ROWS && column[row + 1] == id;
        if (!above) {
            atomicMax(box, ids.width - x);
            atomicMax(box + 1, ids.height - (top + row));
        }
        if (!below)
            atomicMax(box + 3, top + row + 1);
    }
}

static __global__ void turn_boxes(const __grid_constant__ ts_label_job job, size_t shapes) {
    size_t shape = size_t{blockIdx.x} * THREADS + threadIdx.x;
    if (shape >= shapes || job.areas[shape] == 0)
        return;
    job.boxes[4 * shape] = job.ids.width - job.boxes[4 * shape];
    job.boxes[4 * shape + 1] = job.ids.height - job.boxes[4 * shape + 1];
}

trispawn_status ts_cuda_find_boxes(trispawn_context *context, const ts_label_job *job) {
    const char *doing = "finding boxes";
    cudaStream_t stream = ts_stream(context);
    size_t shapes = size_t{job->ids.count} * job->count;
    unsigned across = TS_CEIL_DIV(job->ids.width, WARP),
             patches = across * TS_CEIL_DIV(job->ids.height, ROWS);
    TS_TRY(ts_gpu_clear(context, job->areas, shapes * sizeof(int32_t)));
    TS_TRY(ts_gpu_clear(context, job->boxes, shapes * sizeof(int32_t[4])));
    survey<<<TS_CEIL_DIV(uint64_t{job->ids.count} * patches, WARPS), THREADS, 0, stream>>>(
        *job, across, patches);
    turn_boxes<<<TS_CEIL_DIV(shapes, THREADS), THREADS, 0, stream>>>(*job, shapes);
    return ts_check_launch(context, doing);
}
