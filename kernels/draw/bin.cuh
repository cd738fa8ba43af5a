// Binning, inside the paint kernel: from the bitmaps to a block's list of shapes, and from that to
// the tiles and the lanes that each one meets.
#pragma once

#include "draw/coverage.h"
#include "draw/pass.cuh"
#include "draw/ranks.cuh"

constexpr unsigned PAINT_THREADS = TILES * WARP, LIST_SIZE = 768;
constexpr unsigned GROUP = 128;    // slots, which are one load from a bitmap
constexpr unsigned THICK_SPAN = 4; // where a span this short fills the list, shapes lie thick
constexpr int RUN = TILE_SIDE * TILE_SIDE / WARP; // a lane owns this many pixels of one column

struct BinList {
    uint32_t slots[LIST_SIZE];
    uint32_t meets[TILES][LIST_SIZE / WARP + 1]; // a bit for each entry that may touch the tile
};

struct BinRoom {
    BlockRanks<TILES> ranks;
    uint32_t groups[PAINT_THREADS];
};

// How far a block has read its two bitmaps, and how many groups a thread will read next.
struct BinCursor {
    uint32_t slot, span;
};

struct BinBitmaps {
    const uint4 *column, *row;
    uint32_t groups;

    __device__ explicit BinBitmaps(const GpuPass &work) : groups(work.words / 4) {
        auto lines = reinterpret_cast<const uint4 *>(work.bitmaps) +
                     (size_t)blockIdx.z * (work.columns + work.rows) * groups;
        column = lines + (size_t)blockIdx.x * groups;
        row = lines + (size_t)(work.columns + blockIdx.y) * groups;
    }

    __device__ uint4 operator[](uint32_t group) const {
        // With no branch, so that several loads can be in flight.
        uint32_t at = min(group, groups - 1), real = group < groups ? ~0u : 0;
        uint4 a = __ldg(column + at), b = __ldg(row + at);
        return {a.x & b.x & real, a.y & b.y & real, a.z & b.z & real, a.w & b.w & real};
    }
};

// Where shapes are sparse, most groups are empty. This skims `span` groups a thread from `start`,
// and returns this thread's among those that are not. If some are left over it sets `crowded`.
static __device__ __forceinline__ uint32_t skim_groups(const BinBitmaps &bitmaps, uint32_t start,
                                                       uint32_t span, BinRoom &room,
                                                       bool &crowded) {
    unsigned lane = threadIdx.x % WARP;
    uint32_t first = start + threadIdx.x / WARP * span * WARP + lane, occupied = 0;
#pragma unroll 2
    for (unsigned step = 0; step < span; step++) {
        uint4 bits = bitmaps[first + step * WARP];
        uint32_t votes = __ballot_sync(WHOLE_WARP, bits.x | bits.y | bits.z | bits.w);
        occupied = step == lane ? votes : occupied;
    }
    uint32_t offered = room.ranks.offer({occupied, 0, 0, 0}), group = bitmaps.groups;
    uint32_t total = __shfl_sync(WHOLE_WARP, offered, WARP - 1);
    if (threadIdx.x - lane < total) {
        uint32_t found = room.ranks.find(offered, min(threadIdx.x, total - 1)),
                 thread = found / 128;
        if (threadIdx.x < total)
            group = start + (thread / WARP * span + thread % WARP) * WARP + found % 128;
    }
    crowded = total > PAINT_THREADS;
    __syncthreads();
    return group;
}

// Appends the block's next shapes to `count` listed ones, and returns the new count.
static __device__ __forceinline__ uint32_t list_more(const BinBitmaps &bitmaps, BinCursor &cursor,
                                                     BinRoom &room, BinList &list, uint32_t count) {
    uint32_t start = cursor.slot / GROUP, group = start + threadIdx.x;
    uint32_t span = min(cursor.span, TS_CEIL_DIV(bitmaps.groups - start, PAINT_THREADS));
    bool crowded = false;
    if (span > 1)
        group = skim_groups(bitmaps, start, span, room, crowded);
    uint4 bits = bitmaps[group];
    if (group == start) {
        int done = cursor.slot % GROUP;
        bits = {bits.x & bit_range(done, 32), bits.y & bit_range(done - 32, 32),
                bits.z & bit_range(done - 64, 32), bits.w & bit_range(done - 96, 32)};
    }
    room.groups[threadIdx.x] = group;
    uint32_t offered = room.ranks.offer(bits);
    uint32_t total = __shfl_sync(WHOLE_WARP, offered, WARP - 1),
             taken = min(total, LIST_SIZE - count);
    for (uint32_t rank = threadIdx.x; rank / WARP * WARP < taken; rank += PAINT_THREADS) {
        uint32_t found = room.ranks.find(offered, min(rank, taken - 1));
        if (rank < taken)
            list.slots[count + rank] = room.groups[found / GROUP] * GROUP + found % GROUP;
    }
    cursor.slot =
        GROUP * (crowded ? room.groups[PAINT_THREADS - 1] + 1 : start + span * PAINT_THREADS);
    __syncthreads();
    if (taken < total)
        cursor.slot = list.slots[LIST_SIZE - 1] + 1;
    // The next span should hold a little under one shape a thread.
    cursor.span = min(max(span * (PAINT_THREADS * 7 / 8) / max(total, 1u), 1u), WARP);
    if (start == 0 && cursor.span <= THICK_SPAN)
        cursor.span = 1;
    return count + taken;
}

// Lists the block's next shapes, in order. Where they lie thick it lists few, since the bin may
// well be finished before it needs more.
static __device__ __forceinline__ uint32_t list_shapes(const GpuPass &work, BinCursor &cursor,
                                                       BinRoom &room, BinList &list) {
    BinBitmaps bitmaps(work);
    uint32_t count = 0;
    do
        count = list_more(bitmaps, cursor, room, list, count);
    while (cursor.slot / GROUP < bitmaps.groups && cursor.span > THICK_SPAN &&
           count < PAINT_THREADS);
    return count;
}

static __device__ __forceinline__ ts_shape load_shape(const GpuPass &work, uint32_t slot) {
    auto halves =
        reinterpret_cast<const int4 *>(work.shapes + (size_t)blockIdx.z * work.words * WARP + slot);
    int4 a = __ldg(halves), b = __ldg(halves + 1);
    return {{a.x, a.y, a.z}, {a.w, b.x, b.y}, (uint32_t)b.z, __int_as_float(b.w)};
}

// A bit for each block of a grid at (x, y) that is on the shape's side of all three edges.
template <int COLUMNS, int ROWS, int WIDTH, int HEIGHT>
static __device__ __forceinline__ uint32_t blocks_met(const ts_shape &shape, bool centres, int x,
                                                      int y) {
    ts_block_test tests[3];
#pragma unroll
    for (int k = 0; k < 3; k++)
        tests[k] = ts_block_test_of(ts_edge_of(&shape, k, x, y), centres, WIDTH, HEIGHT);
    uint32_t outside = 0;
#pragma unroll
    for (int block = COLUMNS * ROWS - 1; block >= 0; block--) {
        int x_in = block % COLUMNS * WIDTH, y_in = block / COLUMNS * HEIGHT;
        uint32_t signs = 0;
#pragma unroll
        for (const ts_block_test &test : tests) {
            // Adding +0 keeps a value of -0 from counting as negative.
            float row = fmaf(test.b, (float)y_in, test.c + 0.0f);
            signs |= __float_as_uint(fmaf(test.a, (float)x_in, row));
        }
        outside = __funnelshift_l(signs, outside, 1);
    }
    return ~outside;
}

// The bin's first pixel is (x, y). A figure's shape is only its box.
template <class Rule>
static __device__ __forceinline__ uint32_t tiles_met(const ts_shape &shape, int x, int y) {
    ts_box box = ts_shape_box(&shape, Rule::CENTRES, {x, y, x + BIN_SIDE, y + BIN_SIDE});
    uint32_t columns = bit_range((box.x0 - x) / TILE_SIDE, TS_CEIL_DIV(box.x1 - x, TILE_SIDE));
    uint32_t rows = bit_range((box.y0 - y) / TILE_SIDE * TILES_ACROSS,
                              TS_CEIL_DIV(box.y1 - y, TILE_SIDE) * TILES_ACROSS);
    uint32_t tiles = columns * 0x1111 & rows;
    if (!Rule::FIGURES && (box.x1 - box.x0 > TILE_SIDE / 2 || box.y1 - box.y0 > TILE_SIDE / 2))
        tiles &= blocks_met<TILES_ACROSS, TILES_ACROSS, TILE_SIDE, TILE_SIDE>(shape, Rule::CENTRES,
                                                                              x, y);
    return tiles;
}

// The low half of a warp has a tile's upper runs, and the high half its lower ones.
constexpr uint32_t IN_BOTH_HALVES = 1 | 1 << TILE_SIDE;

// From a bit for each row of a tile to the lanes whose `row` of their run is among them.
static __device__ __forceinline__ uint32_t lanes_with_row(uint32_t rows, int row) {
    uint32_t by_half = (rows & 0xFF) | (rows >> RUN) << TILE_SIDE;
    return (by_half >> row & IN_BOTH_HALVES) * 0xFFFF;
}

// The lanes of the tile at (x, y) that the shape may touch. open[row] has the lanes whose pixel in
// that row of their run is open.
template <class Rule>
static __device__ __forceinline__ uint32_t lanes_met(const ts_shape &shape, int x, int y,
                                                     const uint32_t (&open)[RUN]) {
    ts_box box = ts_shape_box(&shape, Rule::CENTRES, {x, y, x + TILE_SIDE, y + TILE_SIDE});
    uint32_t rows = bit_range(box.y0 - y, box.y1 - y), lanes = 0;
#pragma unroll
    for (int row = 0; row < RUN; row++)
        lanes |= open[row] & lanes_with_row(rows, row);
    lanes &= bit_range(box.x0 - x, box.x1 - x) * IN_BOTH_HALVES;
    if (!Rule::FIGURES && lanes && (box.x1 - box.x0 > RUN || box.y1 - box.y0 > RUN))
        lanes &= blocks_met<TILE_SIDE, TILE_SIDE / RUN, 1, RUN>(shape, Rule::CENTRES, x, y);
    return lanes;
}

// The same for a cell, whose lanes are its pixels row by row.
template <class Rule>
static __device__ __forceinline__ uint32_t lanes_met(const ts_shape &shape, int x, int y,
                                                     const uint32_t (&open)[1]) {
    constexpr uint32_t IN_EACH_ROW = 0x01010101;
    ts_box box = ts_shape_box(&shape, Rule::CENTRES, {x, y, x + CELL_WIDTH, y + CELL_HEIGHT});
    uint32_t lanes = open[0] & bit_range(box.x0 - x, box.x1 - x) * IN_EACH_ROW &
                     bit_range((box.y0 - y) * CELL_WIDTH, (box.y1 - y) * CELL_WIDTH);
    return Rule::FIGURES
               ? lanes
               : lanes & blocks_met<CELL_WIDTH, CELL_HEIGHT, 1, 1>(shape, Rule::CENTRES, x, y);
}
