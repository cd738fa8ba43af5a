// The cimg rules. A record has the pixels of the tile that a triangle or a line covers.
#pragma once

#include "draw/raster/cimg.h"
#include "draw/rules.cuh"

// DRESSED is for a layer with outlines or a picture.
template <ts_pass_kind PASS, bool DRESSED> struct Cimg {
    static constexpr bool CENTRES = false, FIGURES = false, HAS_RARE = DRESSED;
    static constexpr ts_pass_kind KIND = PASS;
    static constexpr uint32_t FLAT = ~0u;

    uint32_t rows[RUN]; // a bit for each lane whose pixel in that row of its run is covered
    ts_brush brush;
    uint32_t textured_slot;
    uint32_t padding[2];

    template <class Span> __device__ void cover(const ts_shape &shape, Place place, Span span) {
        int32_t top = TS_MIN3(shape.y) >> TS_SUBPIXEL_BITS,
                last = TS_MAX3(shape.y) >> TS_SUBPIXEL_BITS;
#pragma unroll
        for (int row = 0; row < TILE_SIDE; row++) {
            int32_t y = place.y + row, left, right;
            if (y < top || y > last)
                continue;
            span(y, &left, &right);
            rows[row % RUN] |= bit_range(left - place.x, min(right - place.x, TILE_SIDE))
                               << row / RUN * TILE_SIDE;
        }
    }

    static __device__ Cimg prepare(const GpuPass &work, const ts_shape &shape, uint32_t slot,
                                   Place place) {
        Cimg record = {};
        record.brush = ts_brush_of(&shape);
        record.textured_slot = DRESSED && shape.color & TS_IS_FILLED ? slot : FLAT;
        if (DRESSED && shape.color & TS_IS_LINE) {
            ts_cimg_line line = ts_cimg_line_of(&shape, &work.pass.style);
            record.cover(shape, place, [&](int32_t y, int32_t *left, int32_t *right) {
                ts_cimg_line_span(&line, y, left, right);
            });
        } else {
            ts_cimg_shape sorted = ts_cimg_shape_of(&shape, work.pass.style.rule);
            record.cover(shape, place, [&](int32_t y, int32_t *left, int32_t *right) {
                ts_cimg_span(&sorted, y, left, right);
            });
        }
        return record;
    }

    __device__ bool is_rare() const {
        return textured_slot != FLAT;
    }

    // Each lane finds one row's way through the picture, and the others take it from there.
    __device__ void apply_textured(const GpuPass &work, Run &run, Place place) const {
        const ts_style &style = work.pass.style;
        ts_shape shape = load_shape(work, textured_slot);
        ts_cimg_mapping map = ts_cimg_mapping_of(&shape, &style);
        int32_t y = min(max(place.y + place.column, map.screen.y[0]), map.screen.y[2]);
        const ts_cimg_row own = ts_cimg_row_of(&map, y);
#pragma unroll
        for (int row = 0; row < RUN; row++) {
            auto take = [&](double value) {
                return __shfl_sync(WHOLE_WARP, value, place.row + row);
            };
            ts_cimg_row way = {{take(own.start[0]), take(own.start[1])},
                               {take(own.step[0]), take(own.step[1])}};
            uint32_t texel = ts_cimg_texel(&way, &style.texture, place.x + place.column);
            ts_pixel color = ts_unpack(__ldg(style.texture.texels + texel));
            if (covers(row))
                ts_blend_cimg(&run[row], &color, brush.opacity);
        }
    }

    __device__ bool covers(int row) const {
        return rows[row] & 1u << threadIdx.x % WARP;
    }

    template <bool RARE> __device__ void apply(const GpuPass &work, Run &run, Place place) const {
        if (RARE)
            return apply_textured(work, run, place);
        ts_pixel color = ts_cimg_color(&brush);
#pragma unroll
        for (int row = 0; row < RUN; row++) {
            if (!covers(row))
                continue;
            if (PASS == TS_PASS_PROBE)
                run[row].transmittance = 0;
            else
                ts_blend_cimg(&run[row], &color, brush.opacity);
        }
    }
};
