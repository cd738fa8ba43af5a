// Set-up. A thread owns one slot, and a block one 32-byte sector of every bitmap.
#include "draw/pass.cuh"

constexpr unsigned SETUP_WARPS = SETUP_THREADS / WARP;

// Sets this thread's bit in lines first <= i < end, 32 lines at a time.
static __device__ void write_lines(uint32_t *sector, uint32_t lines, size_t pitch, int first,
                                   int end) {
    __shared__ uint32_t words[WARP][SETUP_WARPS + 1];
    for (uint32_t base = 0; base < lines; base += WARP) {
        words[threadIdx.x % WARP][threadIdx.x / WARP] =
            transpose_bits(bit_range(first - base, end - base));
        __syncthreads();
        unsigned line = threadIdx.x / SETUP_WARPS, word = threadIdx.x % SETUP_WARPS;
        if (base + line < lines)
            sector[(base + line) * pitch + word] = words[line][word];
        __syncthreads();
    }
}

template <bool FIGURES>
static __global__ void __launch_bounds__(SETUP_THREADS)
    set_up(const __grid_constant__ GpuPass work) {
    uint32_t slot = blockIdx.x * SETUP_THREADS + threadIdx.x, picture = blockIdx.y;
    ts_box bins = {0, 0, 0, 0};
    if (slot < ts_slot_count(&work.pass)) {
        ts_shape shape;
        uint64_t fault = 0;
        size_t at = (size_t)picture * work.words * WARP + work.pass.first_slot + slot;
        ts_box box =
            FIGURES
                ? ts_fill_figure_slot(&work.pass, picture, slot, work.figures, at, &shape, &fault)
                : ts_fill_slot(&work.pass, picture, slot,
                               ts_slot_corners(&work.pass, picture, slot), &shape, &fault);
        if (fault)
            *work.fault = fault;
        if (!ts_box_is_empty(box)) {
            work.shapes[at] = shape;
            int top = work.pass.top;
            bins = {box.x0 / BIN_SIDE, (box.y0 - top) / BIN_SIDE, TS_CEIL_DIV(box.x1, BIN_SIDE),
                    TS_CEIL_DIV(box.y1 - top, BIN_SIDE)};
        }
    }
    size_t pitch = work.words;
    uint32_t *sector = work.bitmaps + picture * pitch * (work.columns + work.rows) +
                       work.pass.first_slot / WARP + blockIdx.x * SETUP_WARPS;
    write_lines(sector, work.columns, pitch, bins.x0, bins.x1);
    write_lines(sector + work.columns * pitch, work.rows, pitch, bins.y0, bins.y1);
}

trispawn_status ts_launch_setup(trispawn_context *context, const GpuPass &work) {
    if (work.pass.count == 0)
        return TRISPAWN_OK;
    dim3 blocks(TS_CEIL_DIV(ts_slot_count(&work.pass), SETUP_THREADS), work.pass.frame.count);
    auto kernel = work.pass.style.corners ? set_up<true> : set_up<false>;
    kernel<<<blocks, SETUP_THREADS, 0, ts_stream(context)>>>(work);
    return ts_check_launch(context, "setting up triangles");
}
