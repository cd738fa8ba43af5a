// Masks. A warp owns one shape. The columns of its box are cut into pieces, and each lane finds
// where the runs end in one piece. Every lane then follows the code, and the first one writes it.
#include "core/runtime.cuh"
#include "label/masks.h"

constexpr unsigned WARPS = 4, PIECE = 31; // rows, which leaves a bit for the end of the column

static __device__ __forceinline__ void code_box(const trispawn_frame &ids, uint32_t picture,
                                                uint32_t id, const int32_t *box,
                                                ts_mask_coder &coder, char *text) {
    const uint32_t lane = threadIdx.x % WARP, left = box[0], top = box[1], right = box[2],
                   bottom = box[3], down = TS_CEIL_DIV(bottom - top, PIECE),
                   pieces = (right - left) * down;
    bool whole_columns = bottom - top == ids.height; // then a run may go on into the next
    uint32_t carried = 0;
    for (uint32_t piece = lane; piece - lane < pieces; piece += WARP) {
        uint32_t x = left + piece / down, y = top + piece % down * PIECE,
                 rows = piece < pieces ? min(bottom - y, PIECE) : 0, mine = 0;
#pragma unroll 4
        for (uint32_t row = 0; row < rows; row++)
            mine |= uint32_t{ts_id_at(&ids, picture, x, y + row) == id} << row;
        bool closes = y + rows == bottom && (!whole_columns || x + 1 == right);
        uint32_t goes_on = closes ? 0 : mine << 1 >> rows,
                 inside = __shfl_up_sync(WHOLE_WARP, goes_on, 1);
        uint32_t ends = (mine ^ (mine << 1 | (lane ? inside : carried))) &
                        uint32_t((uint64_t{1} << (rows + closes)) - 1);
        carried = __shfl_sync(WHOLE_WARP, goes_on, WARP - 1);
        for (uint32_t busy = __ballot_sync(WHOLE_WARP, ends); busy; busy &= busy - 1) {
            unsigned owner = __ffs(busy) - 1;
            uint32_t start = __shfl_sync(WHOLE_WARP, x * ids.height + y, owner);
            for (uint32_t bits = __shfl_sync(WHOLE_WARP, ends, owner); bits; bits &= bits - 1)
                ts_end_run(&coder, start + __ffs(bits) - 1, text);
        }
    }
}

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
        char *text = job.text && lane == 0 ? job.text + job.starts[shape] : nullptr;
        code_box(ids, shape / job.count, shape % job.count + 1, box, coder, text);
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
