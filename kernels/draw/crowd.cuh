// Crowded bins. A block whose bin has far more than its share of the shapes would still be painting
// long after the others have ended, so it hands the bin over, and a later launch starts it again
// with a warp for each of its 128 cells.
//
// A cell's shapes are the AND of its bin's two bitmaps and of two more: for the columns and the
// rows of cells in any bin. Each pixel still takes its shapes in order, and so gets the same bits.
#pragma once

#include "draw/batch.cuh"

constexpr unsigned CROWD_WARPS = 4, CELLS = CELL_COLUMNS * CELL_ROWS;

// How many bins SAMPLED slots of the pass meet in all. Every warp reads the same ones.
constexpr uint32_t SAMPLED = WARP * WARP;
static __device__ __forceinline__ uint32_t sample_entries(const GpuPass &work) {
    return warp_sum(work.crowds.entries[threadIdx.x % WARP * work.words / WARP]);
}

// Whether a block that is unfinished after `listed` shapes in `slots` will have more than its
// share.
static __device__ __forceinline__ bool is_crowded(const GpuPass &work, uint32_t listed,
                                                  uint32_t slots) {
    constexpr uint32_t LEAST_LISTED = 512, LEAST_CROWD = 4096;
    if (listed < LEAST_LISTED || !work.crowds.count ||
        float(listed) * (work.words * WARP) < float(slots) * LEAST_CROWD)
        return false;
    return float(listed) * (SAMPLED * work.crowds.shares) > float(sample_entries(work)) * slots;
}

// Gives a warp its cell's slots in order. Each lane holds 128 of the slots in hand.
struct CellFeed {
    const uint4 *lines[4];
    uint32_t groups, next = 0; // the first group after those in hand
    uint4 bits, ahead[4];
    uint32_t sum = 0, total = 0, taken = 0;

    __device__ CellFeed(const GpuPass &work, uint32_t bin, uint32_t cell) : groups(work.words / 4) {
        auto line = [&](uint32_t index) {
            return reinterpret_cast<const uint4 *>(work.bitmaps) + size_t{index} * groups;
        };
        lines[0] = line(bin % work.columns);
        lines[1] = line(work.columns + bin / work.columns);
        lines[2] = line(work.columns + work.rows + cell / CELL_ROWS);
        lines[3] = line(work.columns + work.rows + CELL_COLUMNS + cell % CELL_ROWS);
        read_ahead();
    }

    __device__ void read_ahead() {
#pragma unroll
        for (int i = 0; i < 4; i++)
            ahead[i] = __ldg(lines[i] + min(next + threadIdx.x % WARP, groups - 1));
    }

    __device__ void advance() {
        uint32_t real = next + threadIdx.x % WARP < groups ? ~0u : 0;
        bits = {real, real, real, real};
#pragma unroll
        for (uint4 line : ahead)
            bits = {bits.x & line.x, bits.y & line.y, bits.z & line.z, bits.w & line.w};
        next += WARP;
        read_ahead();
        sum = warp_running_sum(count_bits(bits));
        total = __shfl_sync(WHOLE_WARP, sum, WARP - 1);
        taken = 0;
    }

    // Sets `slot` in the first lanes, and returns how many those are: all of them, until the end.
    __device__ uint32_t take(uint32_t &slot) {
        const uint32_t lane = threadIdx.x % WARP;
        uint32_t count = 0;
        while (count < WARP && (taken < total || next < groups)) {
            if (taken == total) {
                advance();
                continue;
            }
            uint32_t more = min(WARP - count, total - taken),
                     rank = taken + min(lane - count, more - 1);
            unsigned owner = find_lane<WARP>(sum, rank);
            uint4 four = {
                __shfl_sync(WHOLE_WARP, bits.x, owner), __shfl_sync(WHOLE_WARP, bits.y, owner),
                __shfl_sync(WHOLE_WARP, bits.z, owner), __shfl_sync(WHOLE_WARP, bits.w, owner)};
            if (lane >= count)
                slot = (next - WARP + owner) * GROUP + find_bit(four, rank);
            count += more;
            taken += more;
        }
        return count;
    }
};

// The next shapes are on their way from memory while these are painted.
template <class Rule>
static __device__ __forceinline__ void paint_cell(const GpuPass &work, Records<Rule> &records,
                                                  CellFeed feed, ts_pixel (&pixel)[1],
                                                  Place place) {
    uint32_t slot = 0, count = feed.take(slot);
    ts_shape shape = count ? load_shape(work, slot) : ts_shape{};
    while (count && __any_sync(WHOLE_WARP, is_open<Rule>(pixel))) {
        uint32_t next_slot = slot, next_count = feed.take(next_slot);
        ts_shape next_shape = load_shape(work, next_slot);
        paint_batch(work, records, pixel, place, threadIdx.x % WARP < count, slot, shape);
        slot = next_slot, count = next_count, shape = next_shape;
    }
}

// The warps of a block have cells in one column, and so share three of their bitmaps.
template <class Rule>
static __global__ void __launch_bounds__(CROWD_WARPS *WARP)
    paint_crowds(const __grid_constant__ GpuPass work) {
    __shared__ Records<Rule> records[CROWD_WARPS];
    const ts_pass &pass = work.pass;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP,
                   cells = work.crowds.count->bins[0] * CELLS;
    for (unsigned at = blockIdx.x * CROWD_WARPS + warp; at < cells; at += gridDim.x * CROWD_WARPS) {
        uint32_t bin = work.crowds.bins[at / CELLS], cell = at % CELLS;
        int x = cell / CELL_ROWS * CELL_WIDTH, y = cell % CELL_ROWS * CELL_HEIGHT;
        Place place = {int(bin % work.columns) * BIN_SIDE + x,
                       int(pass.top + bin / work.columns * BIN_SIDE) + y, int(lane % CELL_WIDTH),
                       int(lane / CELL_WIDTH)};
        size_t tile = size_t{bin} * TILES + y / TILE_SIDE * TILES_ACROSS + x / TILE_SIDE;
        bool tile_in_band = (place.x & -TILE_SIDE) < (int)pass.frame.width &&
                            (place.y & -TILE_SIDE) < (int)pass.bottom;
        if (!tile_in_band || (pass.resumes && work.finished_at[tile] != TS_UNFINISHED))
            continue;

        int column = x % TILE_SIDE + place.column, row = y % TILE_SIDE + place.row;
        size_t saved_at = saved_place(tile, column, row);
        float4 saved =
            pass.resumes ? work.saved[saved_at] : make_float4(0, 0, 0, in_band(pass, place, 0));
        ts_pixel pixel[] = {{saved.x, saved.y, saved.z, saved.w}};
        paint_cell(work, records[warp], CellFeed(work, bin, cell), pixel, place);
        if (!pass.last) {
            work.saved[saved_at] =
                make_float4(pixel->red, pixel->green, pixel->blue, pixel->transmittance);
            if (pass.waits)
                *work.unfinished = 1;
        } else if (in_band(pass, place, 0)) {
            finish_pixel(pass, 0, place.x + place.column, place.y + place.row, *pixel);
        }
    }
}
