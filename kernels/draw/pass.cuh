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

// A crowded bin of soft discs is cut in halves each way, or in quarters.
constexpr unsigned HALF_LINES = 0, QUARTER_LINES = 4, SOFT_LINES = 12; // columns, and then rows

// Bins of soft discs are graded by their work, the heaviest first. Other bins all have grade 0.
constexpr int GRADES = 14;

// Counters that set-up clears.
struct CrowdCounts {
    uint32_t bins[GRADES]; // that have been handed over
    uint32_t taken;        // of the regions that those make
};

// Null where the pass is too small to crowd.
struct Crowds {
    CrowdCounts *count;
    uint32_t *bins;    // [GRADES][rows][columns]
    uint32_t *entries; // [words]: how many bins the word's shapes meet in all
    uint32_t shares;   // a bin with more than one of these is crowded
    uint32_t lines;    // bitmaps for the parts of any bin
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

    // A bitmap for each column and row of bins, and those for crowds.
    __host__ __device__ uint32_t lines() const {
        return columns + rows + crowds.lines;
    }
};

trispawn_status ts_launch_setup(trispawn_context *context, const Several<GpuPass> &slices,
                                uint32_t count);
trispawn_status ts_launch_cimg(trispawn_context *context, const GpuPass &work);
trispawn_status ts_launch_paint(trispawn_context *context, const GpuPass &work);
trispawn_status ts_launch_figures(trispawn_context *context, const GpuPass &work);

trispawn_status ts_launch_soft_discs(trispawn_context *context, const GpuPass &work);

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
