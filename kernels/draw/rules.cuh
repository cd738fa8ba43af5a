// The rules. Each has a record, which one lane prepares from a shape for the whole tile, and which
// every lane that the shape meets then applies to its run of pixels. A rare record is applied by
// the whole warp at once, which keeps its cost out of the usual loop.
#pragma once

#include "draw/bin.cuh"
#include "draw/raster/blend.h"

using Run = ts_pixel[RUN];

// Where a warp's tile, and a lane's run within it, begin.
struct Place {
    int x, y;
    int column, row;
};

// The place of the warp's tile among those of the pass.
static __device__ __forceinline__ size_t own_tile(const GpuPass &work) {
    return (((size_t)blockIdx.z * work.rows + blockIdx.y) * work.columns + blockIdx.x) * TILES +
           threadIdx.x / WARP;
}

// For a mesh: what showed through a pixel of the run before its layer.
static __device__ __forceinline__ float &basis_at(const GpuPass &work, int row) {
    return work.basis[(own_tile(work) * RUN + row) * WARP + threadIdx.x % WARP];
}

struct Sharp {
    static constexpr bool CENTRES = true, FIGURES = false;
    static constexpr ts_pass_kind KIND = TS_PASS_BLEND;
    static constexpr bool HAS_RARE = true;
    static constexpr uint32_t SHORT = ~0u;

    int32_t a[3], b[3], c[3];
    ts_brush brush;
    uint32_t long_slot; // the shape's, if a long edge crosses the tile
    uint32_t padding;

    // Whether 32 bits hold ts_sharp_edge about any tile that the shape's box meets. Its c is twice
    // the area of a triangle within that box and the tile.
    static __device__ bool is_small(const ts_shape &shape) {
        constexpr uint32_t MOST = 1 << 15, SIDE = MOST + (TILE_SIDE + 2) * TS_SUBPIXELS;
        static_assert(uint64_t{SIDE} * SIDE < INT32_MAX);
        uint32_t sizes = 0;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            ts_edge edge = ts_edge_of(&shape, k, 0, 0);
            sizes |= uint32_t(edge.a + MOST) | uint32_t(edge.b + MOST);
        }
        return sizes < 2 * MOST;
    }

    static __device__ Sharp prepare(const GpuPass &, const ts_shape &shape, uint32_t slot,
                                    Place place) {
        Sharp record = {};
        record.brush = ts_brush_of(&shape);
        record.long_slot = SHORT;
        if (is_small(shape)) {
#pragma unroll
            for (int k = 0; k < 3; k++) {
                ts_edge edge = ts_edge_of(&shape, k, place.x, place.y);
                int32_t a = record.a[k] = int32_t(edge.a), b = record.b[k] = int32_t(edge.b);
                record.c[k] =
                    (int32_t(edge.c) + (a + b) * (TS_SUBPIXELS / 2) - !ts_is_top_left(a, b)) >>
                    TS_SUBPIXEL_BITS;
            }
            return record;
        }
#pragma unroll
        for (int k = 0; k < 3; k++) {
            ts_edge edge = ts_sharp_edge(ts_edge_of(&shape, k, place.x, place.y));
            record.c[k] = ts_narrow(edge.c);
            if (ts_edge_is_short(edge)) {
                record.a[k] = (int32_t)edge.a;
                record.b[k] = (int32_t)edge.b;
            } else if (!ts_edge_is_far(edge)) {
                record.long_slot = slot;
            }
        }
        return record;
    }

    __device__ bool is_rare() const {
        return long_slot != SHORT;
    }

    template <bool RARE, int ROWS>
    __device__ void apply(const GpuPass &work, ts_pixel (&run)[ROWS], Place place) const {
        int32_t edges[3], steps[3];
#pragma unroll
        for (int k = 0; k < 3; k++) {
            edges[k] = c[k] + a[k] * place.column + b[k] * place.row;
            steps[k] = b[k];
        }
        if (RARE) {
#pragma unroll
            for (int k = 0; k < 3; k++) {
                ts_shape shape = load_shape(work, long_slot);
                ts_edge edge = ts_sharp_edge(ts_edge_of(&shape, k, place.x, place.y + place.row));
                edges[k] = ts_long_start(edge, place.column);
                steps[k] = ts_long_step(edge);
            }
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            int32_t signs = (edges[0] + steps[0] * row) | (edges[1] + steps[1] * row) |
                            (edges[2] + steps[2] * row);
            if (signs >= 0 && run[row].transmittance >= TS_OPEN)
                ts_blend_under(&run[row], &brush, run[row].transmittance * brush.opacity);
        }
    }
};

struct Smooth {
    static constexpr bool CENTRES = false, FIGURES = false;
    static constexpr ts_pass_kind KIND = TS_PASS_BLEND;

    static constexpr bool HAS_RARE = false;

    ts_slope slopes[3];
    ts_brush brush;

    static __device__ Smooth prepare(const GpuPass &, const ts_shape &shape, uint32_t,
                                     Place place) {
        Smooth record;
        record.brush = ts_brush_of(&shape);
#pragma unroll
        for (int k = 0; k < 3; k++)
            record.slopes[k] =
                ts_slope_of(&shape, k, place.x & -TS_CELL_WIDTH, place.y & -TS_CELL_HEIGHT);
        return record;
    }

    __device__ bool is_rare() const {
        return false;
    }

    template <bool, int ROWS>
    __device__ void apply(const GpuPass &, ts_pixel (&run)[ROWS], Place place) const {
        int column = (place.x + place.column) % TS_CELL_WIDTH - TS_CELL_WIDTH / 2;
        float top = (place.y + place.row) % TS_CELL_HEIGHT;
        float above = 0, areas[ROWS + 1] = {};
#pragma unroll
        for (int k = 0; k < 3; k++) {
            ts_piece piece = ts_piece_of(slopes[k], (float)column, top, &above);
#pragma unroll
            for (int row = 0; row <= ROWS; row++)
                areas[row] = ts_add_area(areas[row], &piece, row);
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            float opacity = brush.opacity * ts_smooth_coverage(above, areas[row], areas[row + 1]);
            if (run[row].transmittance >= TS_OPEN)
                ts_blend_under(&run[row], &brush, run[row].transmittance * opacity);
        }
    }
};
