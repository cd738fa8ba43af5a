// Masks. A warp owns one shape, and goes down the columns of its box 32 pixels at a time. Every
// lane follows the code, and the first one writes it.
#include "core/runtime.cuh"
#include "label/masks.h"

constexpr unsigned WARPS = 4;

static __global__ void __launch_bounds__(WARPS *WARP)
    code_masks(const __grid_constant__ ts_label_job job, size_t shapes) {
    const trispawn_frame &ids = job.ids;
    size_t shape = size_t{blockIdx.x} * WARPS + threadIdx.x / WARP;
    unsigned lane = threadIdx.x % WARP;
    if (shape >= shapes)
        return;
    ts_mask_coder coder = {};
    if (uint32_t(job.areas[shape]) >= job.min_area) {
        const int32_t *box = job.boxes + 4 * shape;
        const uint32_t picture = shape / job.count, id = shape % job.count + 1, top = box[1],
                       bottom = box[3];
        char *text = job.text && lane == 0 ? job.text + job.starts[shape] : nullptr;
        bool whole_columns = bottom - top == ids.height; // then a run may go on into the next
        uint32_t inside = 0;
        for (uint32_t x = box[0], end = box[2]; x < end; x++) {
            for (uint32_t y = top; y < bottom; y += WARP) {
                uint32_t rows = min(bottom - y, WARP);
                uint32_t mine = __ballot_sync(
                    WHOLE_WARP, lane < rows && ts_id_at(&ids, picture, x, y + lane) == id);
                for (uint32_t edges = (mine ^ (mine << 1 | inside)) & WHOLE_WARP >> (WARP - rows);
                     edges; edges &= edges - 1)
                    ts_end_run(&coder, x * ids.height + y + __ffs(edges) - 1, text);
                inside = mine >> (rows - 1);
            }
            if (inside && (!whole_columns || x + 1 == end)) {
                ts_end_run(&coder, x * ids.height + bottom, text);
                inside = 0;
            }
        }
        ts_end_mask(&coder, &ids, text);
    }
    if (lane == 0)
        job.bytes[shape] = coder.bytes;
}

trispawn_status ts_cuda_code_masks(trispawn_context *context, const ts_label_job *job) {
    size_t shapes = size_t{job->ids.count} * job->count;
    code_masks<<<TS_CEIL_DIV(shapes, WARPS), WARPS * WARP, 0, ts_stream(context)>>>(*job, shapes);
    return ts_check_launch(context, "coding masks");
}
