// Painting soft discs. A disc costs so little at a pixel that a warp paints one at a time, on all
// of a cell of 8x8 pixels. A block takes a region: a bin, or a quarter or a sixteenth of a crowded
// one. It lists the region's discs, works out the terms and the cells of each, and then paints the
// cells.
#include "draw/crowd.cuh"
#include "draw/raster/soft.h"

namespace {

constexpr int SIDE = 8, ROWS = SIDE * SIDE / WARP; // of a cell, and of it in one lane
constexpr unsigned BIN_CELLS = BIN_SIDE / SIDE * (BIN_SIDE / SIDE), WARPS = PAINT_THREADS / WARP;
constexpr unsigned LISTED = PAINT_THREADS, AT_ONCE = 4;

constexpr int FINE = 3, WHOLE = 9; // the first grades that are not cut in sixteen, and not at all

struct Room {
    uint32_t slots[LISTED];
    // The last disc is a blank, which pads a cell's list.
    float4 geometry[LISTED + 1], paint[LISTED + 1];
    float hides[LISTED + 1];
    uint32_t meets[BIN_CELLS][WARPS + 1]; // a bit for each listed disc
    union {
        BinRoom binning;
        alignas(8) uint16_t discs[WARPS][LISTED + AT_ONCE]; // of a warp's cell
    };
    BinCursor cursor;
    uint32_t open_tiles, region;
};

struct Region {
    uint32_t picture, column, row; // of its bin
    int left, top, side;           // within that

    // Its first pixel.
    __device__ int x() const {
        return column * BIN_SIDE + left;
    }
    __device__ int y(const GpuPass &work) const {
        return work.pass.top + row * BIN_SIDE + top;
    }
};

// Each bin's share of the pass's work says how finely it is cut. A warp samples one bin's bitmaps.
__global__ void __launch_bounds__(PAINT_THREADS)
    grade_bins(const __grid_constant__ GpuPass work, uint32_t blocks) {
    constexpr uint32_t EACH = 4, SAMPLES = EACH * WARP;
    const uint32_t bin = blockIdx.x * WARPS + own_warp(), bins = work.columns * work.rows,
                   lane = threadIdx.x % WARP;
    if (bin >= bins)
        return;
    Bitmaps<2> bitmaps(work, 0, {bin % work.columns, work.columns + bin / work.columns});
    uint32_t span = max(bitmaps.groups, SAMPLES), own = 0, all = 0;
#pragma unroll
    for (uint32_t i = 0; i < EACH; i++) {
        uint32_t group = (i * WARP + lane) * span / SAMPLES;
        own += count_bits(bitmaps[group]);
        for (uint32_t word = 0; word < 4 && group < bitmaps.groups; word++)
            all += work.crowds.entries[4 * group + word];
    }
    float discs = float(warp_sum(own)) * span / SAMPLES;
    float shares = discs * blocks / (float(warp_sum(all)) * span / SAMPLES + 1);
    // Three grades to a factor of 2.6: those above 5 shares are cut in sixteen, and those above
    // 0.75 in four.
    int grade =
        __float2int_rd(fminf(FINE + 2.19f * __log2f(5 / fmaxf(shares, 0x1p-9f)), GRADES - 1));
    grade = max(grade, discs > 512 ? 0 : discs > 128 ? FINE : WHOLE);
    if (lane == 0)
        work.crowds.bins[grade * bins + atomicAdd(work.crowds.count->bins + grade, 1)] = bin;
}

// The most crowded come first. Its side is 0 past the last.
__device__ Region region_at(const GpuPass &work, uint32_t index) {
    const uint32_t bins = work.columns * work.rows;
    if (!work.crowds.count)
        return {index / bins,
                index % work.columns,
                index % bins / work.columns,
                0,
                0,
                index < bins * work.pass.frame.count ? BIN_SIDE : 0};
#pragma unroll 1
    for (int grade = 0; grade < GRADES; grade++) {
        int bits = (grade < FINE) + (grade < WHOLE), side = BIN_SIDE >> bits,
            last = (1 << bits) - 1;
        uint32_t regions = work.crowds.count->bins[grade] << 2 * bits;
        if (index < regions) {
            uint32_t bin = work.crowds.bins[grade * bins + (index >> 2 * bits)];
            return {0,
                    bin % work.columns,
                    bin / work.columns,
                    int(index & last) * side,
                    int(index >> bits & last) * side,
                    side};
        }
        index -= regions;
    }
    return {};
}

// Keeps a listed disc's terms, and gives a bit for each cell that it meets, down each column in
// turn.
template <bool OCCLUDED>
__device__ __forceinline__ uint64_t prepare(const GpuPass &work, Room &room, Region region,
                                            const ts_shape *shape) {
    auto halves = reinterpret_cast<const int4 *>(shape);
    int4 a = __ldg(halves), b = __ldg(halves + 1);
    const ts_soft_disc disc = {a.x,
                               a.y,
                               a.z,
                               a.w,
                               __int_as_float(b.x),
                               __int_as_float(b.y),
                               uint32_t(b.z),
                               __int_as_float(b.w)};
    const int x = region.x(), y = region.y(work), cells = region.side / SIDE;
    const ts_soft_terms t = ts_soft_terms_of(&disc, x & -TS_SOFT_CELL, y & -TS_SOFT_CELL);
    room.geometry[threadIdx.x] = {t.u, t.u_by_column, t.v, t.v_by_column};
    room.paint[threadIdx.x] = {t.u_by_row, t.red, t.green, t.blue};
    if (OCCLUDED)
        room.hides[threadIdx.x] = t.hides;

    const ts_soft_bounds bounds = ts_soft_bounds_of(t.v, t.v_by_column, -ts_pixels_to(disc.y, y),
                                                    disc.lean, disc.half_height);
    uint64_t met = 0;
    int last = min(((disc.right >> TS_SUBPIXEL_BITS) - x) >> 3, cells - 1);
    for (int column = max(((disc.left >> TS_SUBPIXEL_BITS) - x) >> 3, 0); column <= last;
         column++) {
        float first = region.left + column * SIDE, top, bottom;
        ts_soft_rows(&bounds, first, first + (SIDE - 1), &top, &bottom);
        int from = __float2int_ru(top) >> 3, to = min(__float2int_rd(bottom) >> 3, cells - 1);
        met |= uint64_t{bit_range(from, to + 1)} << column * cells;
    }
    return met;
}

template <bool OCCLUDED, int UNROLLED>
__device__ __forceinline__ void paint_cell(Room &room, unsigned cell, ts_pixel (&pixels)[ROWS],
                                           float column, float row) {
    const unsigned lane = threadIdx.x % WARP;
    uint16_t *discs = room.discs[own_warp()];
    uint32_t bits = lane < WARPS ? room.meets[cell][lane] : 0;
    uint32_t end = warp_running_sum(__popc(bits)), count = __shfl_sync(WHOLE_WARP, end, WARP - 1);
    // Two lanes share a word.
    uint32_t word = lane % WARPS;
    bits = __shfl_sync(WHOLE_WARP, bits, word);
    end = __shfl_sync(WHOLE_WARP, end, word) - (lane < WARPS ? __popc(bits >> 16) : 0);
    bits &= lane < WARPS ? 0xFFFF : 0xFFFF0000;
    for (; bits; bits ^= 1u << (31 - __clz(bits)))
        discs[--end] = (word * WARP + 31 - __clz(bits)) * sizeof(float4);
    if (lane < AT_ONCE)
        discs[count + lane] = LISTED * sizeof(float4);
    __syncwarp();
#pragma unroll 1
    for (uint32_t done = 0; done < count; done += UNROLLED) {
        struct alignas(2 * UNROLLED) Several {
            uint16_t offsets[UNROLLED];
        };
        const Several several = *reinterpret_cast<const Several *>(discs + done);
#pragma unroll
        for (uint32_t offset : several.offsets) {
            auto at = [&](const void *array, uint32_t bytes) {
                return static_cast<const char *>(array) + bytes;
            };
            float4 a = *reinterpret_cast<const float4 *>(at(room.geometry, offset));
            float4 b = *reinterpret_cast<const float4 *>(at(room.paint, offset));
            const ts_soft_terms terms = {
                a.x,
                a.y,
                b.x,
                a.z,
                a.w,
                b.y,
                b.z,
                b.w,
                OCCLUDED ? *reinterpret_cast<const float *>(at(room.hides, offset / 4)) : 0};
            const ts_soft_column own = ts_soft_column_of(&terms, column);
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                ts_blend_soft(&pixels[i], &terms, &own, row + i, OCCLUDED);
        }
    }
    __syncwarp();
}

// A lane's pixels in one cell of a region.
struct Spot {
    int column, row; // in the bin
    bool real;

    __device__ Spot(Region region, unsigned cell) {
        const int bits = __ffs(region.side / SIDE) - 1, lane = threadIdx.x % WARP;
        column = region.left + (cell >> bits) * SIDE + lane % SIDE;
        row = region.top + (cell & ((1 << bits) - 1)) * SIDE + lane / SIDE * ROWS;
        real = cell < 1u << 2 * bits;
    }
    __device__ int tile() const {
        return row / TILE_SIDE * TILES_ACROSS + column / TILE_SIDE;
    }
};

// Each warp has EACH cells, which are a column apart.
template <bool OCCLUDED, int EACH, int LINES>
__device__ __forceinline__ void paint_region(const GpuPass &work, Room &room, Region region,
                                             const Bitmaps<LINES> &bitmaps) {
    const ts_pass &pass = work.pass;
    const unsigned lane = threadIdx.x % WARP, warp = own_warp();
    const int x = region.x() - region.left, y = region.y(work) - region.top;
    const size_t first_tile =
        ((size_t{region.picture} * work.rows + region.row) * work.columns + region.column) * TILES;
    auto in_band = [&](Spot spot, int i) {
        return x + spot.column < int(pass.frame.width) && y + spot.row + i < int(pass.bottom);
    };
    auto saved = [&](Spot spot, int i) {
        return work.saved + saved_place(first_tile + spot.tile(), spot.column % TILE_SIDE,
                                        spot.row % TILE_SIDE + i);
    };

    ts_pixel pixels[EACH][ROWS];
    uint32_t needed = 0, open = 0; // a bit for each of the warp's cells
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        Spot spot(region, warp + k * WARPS);
        bool needs = spot.real && x + (spot.column & -TILE_SIDE) < int(pass.frame.width) &&
                     y + (spot.row & -TILE_SIDE) < int(pass.bottom) &&
                     (!pass.resumes || work.finished_at[first_tile + spot.tile()] == TS_UNFINISHED);
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            float4 start =
                pass.resumes && needs ? *saved(spot, i) : float4{0, 0, 0, float(in_band(spot, i))};
            pixels[k][i] = {start.x, start.y, start.z, OCCLUDED ? start.w : 1};
        }
        needed |= needs << k;
    }
    open = needed;

    if (threadIdx.x == 0) {
        room.cursor = {0, 1, 0};
        room.open_tiles = 0;
    }
    for (bool more = work.words > 0; more && __syncthreads_or(open);
         more = room.cursor.slot < work.words * WARP) {
        uint32_t count = list_shapes(bitmaps, room.cursor, room.binning, room.slots);
        uint64_t met =
            threadIdx.x < count
                ? prepare<OCCLUDED>(work, room, region, bitmaps.shapes + room.slots[threadIdx.x])
                : 0;
        room.meets[lane][warp] = transpose_bits(uint32_t(met));
        if (EACH > 1)
            room.meets[WARP + lane][warp] = transpose_bits(uint32_t(met >> 32));
        __syncthreads();
#pragma unroll
        for (int k = 0; k < EACH; k++) {
            if (!(open >> k & 1) || count == 0)
                continue;
            Spot spot(region, warp + k * WARPS);
            paint_cell<OCCLUDED, EACH == 1 ? AT_ONCE : 2>(room, warp + k * WARPS, pixels[k],
                                                          spot.column, spot.row);
            if (OCCLUDED && !__any_sync(WHOLE_WARP, fmaxf(pixels[k][0].transmittance,
                                                          pixels[k][1].transmittance) >= TS_OPEN))
                open ^= 1u << k;
        }
    }

    // A tile is saved for the next pass if any of its cells is open.
    if (!pass.last) {
        __syncthreads();
#pragma unroll
        for (int k = 0; k < EACH; k++)
            if (open >> k & 1 && lane == 0)
                atomicOr(&room.open_tiles, 1u << Spot(region, warp + k * WARPS).tile());
        __syncthreads();
    }
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        if (!(needed >> k & 1))
            continue;
        Spot spot(region, warp + k * WARPS);
        bool saves = !pass.last && room.open_tiles >> spot.tile() & 1;
        if (!pass.last && (spot.column | spot.row) % TILE_SIDE == 0) {
            work.finished_at[first_tile + spot.tile()] = saves ? TS_UNFINISHED : pass.first;
            if (saves && pass.waits)
                *work.unfinished = 1;
        }
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            const ts_pixel &pixel = pixels[k][i];
            if (saves) {
                *saved(spot, i) = {pixel.red, pixel.green, pixel.blue,
                                   in_band(spot, i) ? pixel.transmittance : 0};
            } else if (in_band(spot, i)) {
                finish_pixel(pass, region.picture, x + spot.column, y + spot.row + i, pixel);
            }
        }
    }
}

constexpr unsigned BLOCKS = blocks_that_fit(2, sizeof(Room));

template <bool OCCLUDED>
__global__ void __launch_bounds__(PAINT_THREADS, BLOCKS)
    paint_soft_discs(const __grid_constant__ GpuPass work) {
    __shared__ Room room;
    if (threadIdx.x == 0) {
        room.geometry[LISTED] = room.paint[LISTED] = {};
        room.hides[LISTED] = 0;
    }
    for (uint32_t index = blockIdx.x;; index = room.region) {
        const Region region = region_at(work, index);
        if (region.side == 0)
            return;
        // nvcc 12.0 overlooks their use within braces.
        [[maybe_unused]] const uint32_t column = region.column, row = work.columns + region.row;
        if (region.side == BIN_SIDE) {
            paint_region<OCCLUDED, BIN_CELLS / WARPS>(
                work, room, region, Bitmaps<2>(work, region.picture, {column, row}));
        } else {
            uint32_t parts = BIN_SIDE / region.side,
                     first = work.columns + work.rows + (parts == 2 ? HALF_LINES : QUARTER_LINES);
            paint_region<OCCLUDED, 1>(work, room, region,
                                      Bitmaps<4>(work, 0,
                                                 {column, row, first + region.left / region.side,
                                                  first + parts + region.top / region.side}));
        }
        if (!work.crowds.count)
            return;
        __syncthreads();
        if (threadIdx.x == 0)
            room.region = gridDim.x + atomicAdd(&work.crowds.count->taken, 1);
        __syncthreads();
    }
}

} // namespace

trispawn_status ts_launch_soft_discs(trispawn_context *context, const GpuPass &work) {
    uint32_t bins = work.columns * work.rows, blocks = bins * work.pass.frame.count;
    if (work.crowds.count) {
        blocks = 2 * context->cuda.multiprocessors;
        grade_bins<<<TS_CEIL_DIV(bins, WARPS), PAINT_THREADS, 0, ts_stream(context)>>>(work,
                                                                                       blocks);
    }
    auto kernel = work.pass.occluded ? paint_soft_discs<true> : paint_soft_discs<false>;
    kernel<<<blocks, PAINT_THREADS, 0, ts_stream(context)>>>(work);
    return ts_check_launch(context, "painting soft discs");
}
