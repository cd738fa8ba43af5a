// Binning, inside the paint kernel: from the bitmaps to a block's list of shapes, and from that to
// the tiles and the lanes that each one meets.
#pragma once

#include "draw.cuh"
#include "math/coverage.h"

constexpr unsigned PAINT_THREADS = TILES * WARP, LIST_SIZE = PAINT_THREADS;
constexpr int RUN = TILE_SIDE * TILE_SIDE / WARP; // a lane owns this many pixels of one column

struct BinList {
    uint32_t slots[LIST_SIZE];
    uint16_t tiles[LIST_SIZE];    // a bit for each tile that the shape may touch
    uint32_t warp_sums[2][TILES]; // by turns, which saves a barrier
};

// How far a block has read its two bitmaps. A round is 128 slots a thread.
struct BinCursor {
    uint32_t round_start; // in units of 128 slots
    uint32_t taken;       // of this round's shapes
};

static __device__ __forceinline__ uint32_t warp_running_sum(uint32_t value, unsigned lanes) {
#pragma unroll
    for (unsigned step = 1; step < lanes; step *= 2) {
        uint32_t before = __shfl_up_sync(WHOLE_WARP, value, step);
        if (threadIdx.x % WARP >= step)
            value += before;
    }
    return value;
}

static __device__ __forceinline__ uint4 load_bits(const uint4 *line, uint32_t at, uint32_t end) {
    return at < end ? __ldg(line + at) : make_uint4(0, 0, 0, 0);
}

// Lists the block's next shapes, in order, and returns their number: 0 once there are no more.
static __device__ __forceinline__ uint32_t list_shapes(const GpuPass &work, BinCursor &cursor,
                                                       BinList &list) {
    uint32_t end = work.words / 4, count = 0, lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    auto lines = reinterpret_cast<const uint4 *>(work.bitmaps) +
                 (size_t)blockIdx.z * (work.columns + work.rows) * end;
    const uint4 *column = lines + blockIdx.x * end,
                *row = lines + (work.columns + blockIdx.y) * end;
    uint32_t at = cursor.round_start + threadIdx.x;
    uint4 a = load_bits(column, at, end), b = load_bits(row, at, end);
    for (unsigned turn = 0; cursor.round_start < end && count < LIST_SIZE / 2 + LIST_SIZE / 4;
         turn ^= 1) {
        uint32_t bits[4] = {a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w};
        a = load_bits(column, at + PAINT_THREADS, end);
        b = load_bits(row, at + PAINT_THREADS, end);
        uint32_t mine = __popc(bits[0]) + __popc(bits[1]) + __popc(bits[2]) + __popc(bits[3]);
        uint32_t through_me = warp_running_sum(mine, WARP);
        if (lane == WARP - 1)
            list.warp_sums[turn][warp] = through_me;
        __syncthreads();
        uint32_t sum = list.warp_sums[turn][lane % TILES], sums = warp_running_sum(sum, TILES);
        uint32_t left = __shfl_sync(WHOLE_WARP, sums, TILES - 1) - cursor.taken;
        int rank = __shfl_sync(WHOLE_WARP, sums - sum, warp) + through_me - mine - cursor.taken;
        int room = LIST_SIZE - count;
        if (mine > 0 && rank + (int)mine > 0 && rank < room) {
#pragma unroll
            for (unsigned word = 0; word < 4; word++)
                for (uint32_t rest = bits[word]; rest; rest &= rest - 1, rank++)
                    if (rank >= 0 && rank < room)
                        list.slots[count + rank] = at * 128 + word * WARP + __ffs(rest) - 1;
        }
        if (left > room) {
            cursor.taken += room;
            count = LIST_SIZE;
            break;
        }
        count += left;
        cursor = {cursor.round_start + PAINT_THREADS, 0};
        at += PAINT_THREADS;
        // With this many from one round, the bin may well be finished before it needs another.
        if (left >= LIST_SIZE / 4)
            break;
    }
    __syncthreads();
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
        uint32_t signs = 0;
#pragma unroll
        for (const ts_block_test &test : tests) {
            // Adding +0 keeps a value of -0 from counting as negative.
            float row = fmaf(test.b, block / COLUMNS * HEIGHT, test.c + 0.0f);
            signs |= __float_as_uint(fmaf(test.a, block % COLUMNS * WIDTH, row));
        }
        outside = __funnelshift_l(signs, outside, 1);
    }
    return ~outside;
}

// The bin's first pixel is (x, y).
static __device__ __forceinline__ uint32_t tiles_met(const ts_shape &shape, bool centres, int x,
                                                     int y) {
    ts_box box = ts_shape_box(&shape, centres, {x, y, x + BIN_SIDE, y + BIN_SIDE});
    uint32_t columns = bit_range((box.x0 - x) / TILE_SIDE, TS_CEIL_DIV(box.x1 - x, TILE_SIDE));
    uint32_t rows = bit_range((box.y0 - y) / TILE_SIDE * TILES_ACROSS,
                              TS_CEIL_DIV(box.y1 - y, TILE_SIDE) * TILES_ACROSS);
    uint32_t tiles = columns * 0x1111 & rows;
    if (box.x1 - box.x0 > TILE_SIDE / 2 || box.y1 - box.y0 > TILE_SIDE / 2)
        tiles &= blocks_met<TILES_ACROSS, TILES_ACROSS, TILE_SIDE, TILE_SIDE>(shape, centres, x, y);
    return tiles;
}

// The lanes of the tile at (x, y) that the shape may touch. open[row] has the lanes whose pixel in
// that row of their run is open.
static __device__ __forceinline__ uint32_t lanes_met(const ts_shape &shape, bool centres, int x,
                                                     int y, const uint32_t (&open)[RUN]) {
    ts_box box = ts_shape_box(&shape, centres, {x, y, x + TILE_SIDE, y + TILE_SIDE});
    uint32_t rows = bit_range(box.y0 - y, box.y1 - y), lanes = 0;
    rows = (rows & 0xFF) | (rows >> RUN) << TILE_SIDE;
#pragma unroll
    for (int row = 0; row < RUN; row++)
        lanes |= open[row] & (rows >> row & 0x10001) * 0xFFFF;
    lanes &= bit_range(box.x0 - x, box.x1 - x) * 0x10001;
    if (lanes && (box.x1 - box.x0 > RUN || box.y1 - box.y0 > RUN))
        lanes &= blocks_met<TILE_SIDE, TILE_SIDE / RUN, 1, RUN>(shape, centres, x, y);
    return lanes;
}
