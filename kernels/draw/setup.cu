// Set-up. A thread owns one slot, and a block one 32-byte sector of every bitmap.
#include "core/warp.cuh"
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
    if (work.crowds.count) {
        uint32_t entries = warp_sum((bins.x1 - bins.x0) * (bins.y1 - bins.y0));
        if (threadIdx.x % WARP == 0)
            work.crowds.entries[(work.pass.first_slot + slot) / WARP] = entries;
        if (slot == 0)
            *work.crowds.count = 0;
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

// The lines that pixels first <= i < end meet, counted round a bin as often as need be.
template <int SIDE> static __device__ uint32_t cell_lines(int first, int end) {
    constexpr int LINES = BIN_SIDE / SIDE;
    int start = first / SIDE % LINES;
    uint32_t lines = bit_range(start, start + min((end - 1) / SIDE - first / SIDE + 1, LINES));
    return (lines | lines >> LINES) & ((1u << LINES) - 1);
}

// A warp takes a word of slots at a time. Only the shapes of crowded bins are read.
static __global__ void __launch_bounds__(SETUP_THREADS)
    mark_cells(const __grid_constant__ GpuPass work) {
    const uint32_t crowded = *work.crowds.count, lane = threadIdx.x % WARP;
    for (uint32_t word = blockIdx.x * SETUP_WARPS + threadIdx.x / WARP;
         crowded && word < work.words; word += gridDim.x * SETUP_WARPS) {
        uint32_t slots = 0, lines = 0;
        for (uint32_t i = lane; i < crowded; i += WARP) {
            uint32_t bin = work.crowds.bins[i];
            slots |= work.bitmaps[size_t{bin % work.columns} * work.words + word] &
                     work.bitmaps[size_t{work.columns + bin / work.columns} * work.words + word];
        }
        if (transpose_bits(slots)) {
            ts_box box =
                ts_shape_box(&work.shapes[word * WARP + lane],
                             ts_samples_centres(work.pass.style.rule), ts_band_of(&work.pass));
            lines = cell_lines<CELL_WIDTH>(box.x0, box.x1) | cell_lines<CELL_HEIGHT>(box.y0, box.y1)
                                                                 << CELL_COLUMNS;
        }
        slots = transpose_bits(lines);
        if (lane < CELL_COLUMNS + CELL_ROWS)
            work.crowds.bitmaps[size_t{lane} * work.words + word] = slots;
    }
}

trispawn_status ts_launch_cells(trispawn_context *context, const GpuPass &work) {
    mark_cells<<<4 * work.crowds.blocks_at_once, SETUP_THREADS, 0, ts_stream(context)>>>(work);
    return ts_check_launch(context, "marking cells");
}
