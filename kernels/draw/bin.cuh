// Binning, inside the paint kernel: the tiles and the lanes that a listed shape meets.
#pragma once

#include "draw/list.cuh"
#include "draw/raster/coverage.h"

constexpr int RUN = TILE_SIDE * TILE_SIDE / WARP; // a lane owns this many pixels of one column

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

// The lanes that the shape may touch, among the `open` ones of the tile at (x, y). The low half
// of a warp has the upper runs, and the high half the lower ones.
template <class Rule>
static __device__ __forceinline__ uint32_t runs_met(const ts_shape &shape, int x, int y,
                                                    uint32_t open) {
    ts_box box = ts_shape_box(&shape, Rule::CENTRES, {x, y, x + TILE_SIDE, y + TILE_SIDE});
    uint32_t rows = bit_range(box.y0 - y, box.y1 - y);
    uint32_t halves = (rows % (1 << RUN) ? 1 : 0) | (rows >> RUN ? 1 << TILE_SIDE : 0);
    uint32_t lanes = open & bit_range(box.x0 - x, box.x1 - x) * halves;
    if (!Rule::FIGURES && lanes && (box.x1 - box.x0 > RUN || box.y1 - box.y0 > RUN))
        lanes &= blocks_met<TILE_SIDE, TILE_SIDE / RUN, 1, RUN>(shape, Rule::CENTRES, x, y);
    return lanes;
}

// The same for a cell, whose lanes are its pixels row by row.
template <class Rule>
static __device__ __forceinline__ uint32_t pixels_met(const ts_shape &shape, int x, int y,
                                                      uint32_t open) {
    constexpr uint32_t IN_EACH_ROW = 0x01010101;
    ts_box box = ts_shape_box(&shape, Rule::CENTRES, {x, y, x + CELL_WIDTH, y + CELL_HEIGHT});
    uint32_t lanes = open & bit_range(box.x0 - x, box.x1 - x) * IN_EACH_ROW &
                     bit_range((box.y0 - y) * CELL_WIDTH, (box.y1 - y) * CELL_WIDTH);
    return Rule::FIGURES
               ? lanes
               : lanes & blocks_met<CELL_WIDTH, CELL_HEIGHT, 1, 1>(shape, Rule::CENTRES, x, y);
}
