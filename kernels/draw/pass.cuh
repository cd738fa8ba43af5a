// Drawing on the GPU, in two launches a pass, and one more where shapes may crowd (crowd.cuh).
//
// Set-up makes the shapes, and a bitmap with a bit a slot for each column and each row of bins. A
// bin's shapes are then the AND of two bitmaps, already in order: nothing is sorted or counted, and
// the memory needed does not depend on the triangles' size. Painting reads those bitmaps only as
// far as it has open pixels.
#pragma once

#include "core/runtime.cuh"
#include "draw/pass.h"

constexpr int BIN_SIDE = 64, TILE_SIDE = 16, TILES_ACROSS = BIN_SIDE / TILE_SIDE;
constexpr unsigned TILES = TILES_ACROSS * TILES_ACROSS;
constexpr unsigned SETUP_THREADS = TS_GPU_SLOT_UNIT;

// A cell of a crowded bin has one pixel for each lane of a warp.
constexpr int CELL_WIDTH = 8, CELL_HEIGHT = 4;
constexpr unsigned CELL_COLUMNS = BIN_SIDE / CELL_WIDTH, CELL_ROWS = BIN_SIDE / CELL_HEIGHT;

// Null where the pass is too small to crowd.
struct Crowds {
    uint32_t *count, *bins; // that painting has handed over
    uint32_t *entries;      // [words]: how many bins the word's shapes meet in all
    uint32_t shares;        // a bin with more than one of these is crowded
};

// A pass, and the memory that its kernels share.
struct GpuPass {
    ts_pass pass;
    uint32_t columns, rows; // of bins
    uint32_t words;         // in a bitmap; whole set-up blocks
    ts_shape *shapes;       // [picture][32 * words]
    Crowds crowds;
    ts_figures figures;
    float *basis;          // as `saved`, for a mesh
    uint32_t *bitmaps;     // [picture][lines()][words]
    uint64_t *finished_at; // [picture][rows][columns][TILES], if a later pass needs it
    float4 *saved;         // [rows][columns][TILES][pixels of a tile], unless the pass is the last
    uint32_t *unfinished;  // pinned, if the pass waits
    uint64_t *fault;       // pinned

    // A bitmap for each column and row of bins and, in case of crowds, of the cells in any bin.
    __host__ __device__ uint32_t lines() const {
        return columns + rows + (crowds.count ? CELL_COLUMNS + CELL_ROWS : 0);
    }
};

trispawn_status ts_launch_setup(trispawn_context *context, const GpuPass &work);
trispawn_status ts_launch_paint(trispawn_context *context, const GpuPass &work);
trispawn_status ts_launch_figures(trispawn_context *context, const GpuPass &work);

static __device__ __forceinline__ void prefetch(const void *global) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(global)));
}

// Bits first <= i < end, either of which may lie outside 0..32.
static __device__ __forceinline__ uint32_t bit_range(int first, int end) {
    return __funnelshift_lc(0, ~0u, max(first, 0)) & __funnelshift_lc(~0u, 0, max(end, 0));
}

// Bit j of lane i becomes bit i of lane j, by exchanging ever smaller blocks.
static __device__ __forceinline__ uint32_t transpose_bits(uint32_t bits) {
    uint32_t low = 0x0000FFFF;
#pragma unroll
    for (unsigned half = 16; half > 0; half /= 2, low ^= low << half) {
        bool upper = threadIdx.x & half;
        uint32_t other = __shfl_xor_sync(WHOLE_WARP, bits, half), kept = upper ? ~low : low;
        other = __funnelshift_l(other, other, upper ? 32 - half : half);
        bits = (bits & kept) | (other & ~kept);
    }
    return bits;
}
