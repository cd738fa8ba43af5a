// Painting. A block owns a bin of 64x64 pixels, a warp a tile of 16x16, and a lane a run of eight
// pixels down one column, which stay in its registers from the first shape to the last.
#pragma once

#include "draw/crowd.cuh"

// Paints the listed shapes that meet the warp's tile. If that finishes the tile, it returns false
// and sets `slot` to one past which nothing shows.
template <class Rule>
static __device__ __forceinline__ bool paint_list(const GpuPass &work, const BinList &list,
                                                  uint32_t count, Records<Rule> &records, Run &run,
                                                  Place place, uint32_t &slot) {
    unsigned lane = threadIdx.x % WARP;
    const uint32_t *meets = list.meets[own_warp()];
    uint32_t sum = warp_running_sum(lane * WARP < count ? __popc(meets[lane]) : 0);
    for (uint32_t first = 0, total; first < (total = __shfl_sync(WHOLE_WARP, sum, WARP - 1));
         first += WARP) {
        uint32_t rank = min(first + lane, total - 1);
        unsigned word = find_lane<WARP>(sum, rank);
        uint32_t mine = list.slots[word * WARP + find_bit(meets[word], rank)];
        paint_batch(work, records, run, place, first + lane < total, mine, load_shape(work, mine));
        if (!__any_sync(WHOLE_WARP, is_open<Rule>(run))) {
            if (Rule::KIND == TS_PASS_PROBE)
                slot = __shfl_sync(WHOLE_WARP, mine, WARP - 1);
            return false;
        }
    }
    return true;
}

// Fills in which tiles the listed shapes meet. A cimg pass leaves out those that a tile hides.
template <class Rule>
static __device__ __forceinline__ void mark_tiles(const GpuPass &work, BinList &list,
                                                  uint32_t count,
                                                  const uint32_t *first_visible /* [TILES] */) {
    for (uint32_t entry = threadIdx.x; entry / WARP * WARP < count; entry += PAINT_THREADS) {
        uint32_t tiles = 0;
        if (entry < count) {
            uint32_t slot = list.slots[entry];
            tiles = tiles_met<Rule>(load_shape(work, slot), blockIdx.x * BIN_SIDE,
                                    work.pass.top + blockIdx.y * BIN_SIDE);
            for (unsigned tile = 0; Rule::KIND == TS_PASS_CIMG && tile < TILES; tile++)
                tiles &= ~((slot < first_visible[tile]) << tile);
        }
        uint32_t entries = transpose_bits(tiles);
        if (entry % WARP < TILES)
            list.meets[entry % WARP][entry / WARP] = entries;
    }
    __syncthreads();
}

// A figure's sums need more registers than two blocks on a multiprocessor leave.
template <class Rule>
constexpr unsigned PAINT_BLOCKS = blocks_that_fit(
    Rule::FIGURES ? 1 : 2, sizeof(BinList) + TS_MAX(sizeof(BinRoom), sizeof(Records<Rule>[TILES])));

template <class Rule>
static __global__ void __launch_bounds__(PAINT_THREADS, PAINT_BLOCKS<Rule>)
    paint(const __grid_constant__ GpuPass work) {
    __shared__ BinList list;
    __shared__ union {
        BinRoom binning;
        Records<Rule> records[TILES];
    } room;
    __shared__ uint32_t first_visible[TILES];
    __shared__ BinCursor cursor;
    const ts_pass &pass = work.pass;
    int lane = threadIdx.x % WARP, warp = own_warp();
    int x = blockIdx.x * BIN_SIDE, y = pass.top + blockIdx.y * BIN_SIDE;
    Place place = {x + warp % TILES_ACROSS * TILE_SIDE, y + warp / TILES_ACROSS * TILE_SIDE,
                   lane % TILE_SIDE, lane / TILE_SIDE * RUN};
    size_t tile = own_tile(work);
    bool needed = place.x < (int)pass.frame.width && place.y < (int)pass.bottom;
    BinCursor start = {0, 1, 0};
    constexpr uint32_t SAMPLED_GROUPS = SAMPLED / GROUP;
    if (Rule::KIND == TS_PASS_BLEND && work.crowds.count)
        start.aim(LIST_SIZE, sample_entries(work), SAMPLED_GROUPS * work.columns * work.rows);
    if (Rule::KIND == TS_PASS_CIMG) {
        if (lane == 0)
            first_visible[warp] = !needed ? ts_slot_count(&pass)
                                  : pass.resumes
                                      ? ts_first_visible_slot(&pass, work.finished_at[tile])
                                      : 0;
        __syncthreads();
        start.slot = ts_slot_count(&pass);
        for (uint32_t first : first_visible)
            start.slot = min(start.slot, first);
    } else if (pass.resumes) {
        needed = needed && work.finished_at[tile] == TS_UNFINISHED;
    }
    Run run;
    start_run<Rule::KIND>(work, run, place, tile, needed);

    if (Rule::FIGURES && pass.style.blend == TRISPAWN_BLEND_MESH && pass.starts_layer) {
#pragma unroll
        for (int row = 0; row < RUN; row++)
            basis_at(work, row) = run[row].transmittance;
    }
    bool open = needed;
    uint32_t slot = 0;
    if (threadIdx.x == 0)
        cursor = start;
    for (bool more = start.slot < work.words * WARP; more && __syncthreads_or(open);
         more = cursor.slot < work.words * WARP) {
        if (Rule::KIND == TS_PASS_BLEND && is_crowded(work, cursor.listed, cursor.slot)) {
            if (threadIdx.x == 0)
                work.crowds.bins[atomicAdd(work.crowds.count->bins, 1)] =
                    blockIdx.y * work.columns + blockIdx.x;
            if (needed && !pass.last && lane == 0)
                work.finished_at[tile] = TS_UNFINISHED;
            return;
        }
        uint32_t count =
            list_shapes(Bitmaps<2>(work, blockIdx.z, {blockIdx.x, work.columns + blockIdx.y}),
                        cursor, room.binning, list.slots);
        mark_tiles<Rule>(work, list, count, first_visible);
        if (open)
            open = paint_list(work, list, count, room.records[warp], run, place, slot);
    }

    if (!needed)
        return;
    __syncwarp();
    if (Rule::KIND != TS_PASS_CIMG && work.finished_at && lane == 0)
        work.finished_at[tile] =
            open ? TS_UNFINISHED : pass.first + ts_triangle_in_slot(&pass, slot);
    if (open && !pass.last) {
        save_run(work, run, tile);
        if (pass.waits && lane == 0)
            *work.unfinished = 1;
    } else if (Rule::KIND != TS_PASS_PROBE) {
        finish_run<Rule::KIND>(pass, run, place);
    }
}

template <class Rule>
static trispawn_status launch_paint(trispawn_context *context, const GpuPass &work) {
    paint<Rule><<<dim3(work.columns, work.rows, work.pass.frame.count), PAINT_THREADS, 0,
                  ts_stream(context)>>>(work);
    if constexpr (Rule::KIND == TS_PASS_BLEND) {
        if (work.crowds.count) {
            paint_crowds<Rule>
                <<<8 * context->cuda.multiprocessors, CROWD_WARPS * WARP, 0, ts_stream(context)>>>(
                    work);
        }
    }
    return ts_check_launch(context, "painting shapes");
}
