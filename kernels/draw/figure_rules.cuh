// Figures. A lane sums the pieces of the edge that lie over or in its own run of pixels.
#pragma once

#include "draw/figure_coverage.h"
#include "draw/fill.h"
#include "draw/rules.cuh"

// A lane's sums, for the pixels from (x, y) down.
template <int ROWS> struct Sums {
    int x, y;
    float crossed[ROWS];
    float passed; // the widths of the pieces above them

    __device__ float origin() const {
        return y % TS_CELL_HEIGHT;
    }

    __device__ void cross(const ts_piece &piece, float above) {
        float area = ts_add_area(0, &piece, 0);
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            crossed[row] += ts_share_of(&piece, above, row + 1, &area);
    }

    // How much of the column lies left of a point, in 1/256 px.
    template <bool SHARP> __device__ int left_of(ts_point point) const {
        int inside = point.x - x * TS_SUBPIXELS;
        return SHARP ? (inside > TS_SUBPIXELS / 2) * TS_SUBPIXELS
                     : min(max(inside, 0), TS_SUBPIXELS);
    }

    template <bool SHARP> __device__ void add_edge(ts_point from, ts_point to) {
        ts_shape ends = ts_edge_between(from, to);
        if (!SHARP) {
            int column = x % TS_CELL_WIDTH - TS_CELL_WIDTH / 2;
            float above = 0;
            ts_slope slope = ts_slope_of(&ends, 0, x & -TS_CELL_WIDTH, y & -TS_CELL_HEIGHT);
            ts_piece piece = ts_piece_of(slope, (float)column, origin(), &above);
            return cross(piece, above);
        }
        ts_edge line = ts_sharp_edge(ts_edge_of(&ends, 0, x, y));
        bool is_short = ts_edge_is_short(line);
        int32_t value = is_short ? ts_narrow(line.c) : ts_long_start(line, 0);
        int32_t step = is_short ? (int32_t)line.b : ts_long_step(line);
        float width = to.x > from.x ? 1 : -1;
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            crossed[row] += (value + step * row >= 0) == (line.b > 0) ? width : 0;
    }

    // The edges that cross the run are listed first, so that lanes work on different ones at once.
    template <bool SHARP> __device__ void add_polygon(const ts_point *points, uint32_t corners) {
        auto point = [&](uint32_t k) {
            int2 pair = __ldg(reinterpret_cast<const int2 *>(points + k));
            return ts_point{pair.x, pair.y};
        };
        for (uint32_t first = 0; first < corners; first += 32) {
            uint32_t crossing = 0, count = min(corners - first, 32u);
            ts_point from = point((first ? first : corners) - 1);
            int before = left_of<SHARP>(from), widths = 0;
#pragma unroll 2
            for (uint32_t k = 0; k < count; k++) {
                ts_point to = point(first + k);
                int after = left_of<SHARP>(to);
                bool above = max(from.y, to.y) <= y * TS_SUBPIXELS,
                     below = min(from.y, to.y) >= (y + ROWS) * TS_SUBPIXELS;
                widths += above ? after - before : 0;
                crossing |= uint32_t(!above & !below & (after != before)) << k;
                from = to, before = after;
            }
            passed += widths * (1.0f / TS_SUBPIXELS);
            for (; crossing; crossing &= crossing - 1) {
                uint32_t k = first + __ffs(crossing) - 1;
                add_edge<SHARP>(point((k ? k : corners) - 1), point(k));
            }
        }
    }

    __device__ void add_arcs(const ts_arcs &arcs) {
        uint32_t crossing = 0;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            ts_chord chord = ts_chord_of(&arcs, i < 2 ? 1 : -1, i % 2);
            if (chord.bottom <= origin())
                passed += chord.sign * chord.width;
            else if (chord.width > 0 && chord.top < origin() + ROWS)
                crossing |= 1u << i;
        }
        for (; crossing; crossing &= crossing - 1) {
            int i = __ffs(crossing) - 1;
            float sign = i < 2 ? 1 : -1, above = 0;
            ts_chord chord = i % 2 ? ts_chord_of(&arcs, sign, 1) : ts_chord_of(&arcs, sign, 0);
            ts_piece piece = ts_chord_piece(&chord, origin(), &above);
            cross(piece, above);
        }
    }

    __device__ void add_ellipse(ts_ellipse ellipse, ts_point centre, bool sharp) {
        float left = ts_pixels_to(centre.x, x),
              middle = -ts_pixels_to(centre.y, y & -TS_CELL_HEIGHT);
        if (sharp) {
            ts_chord chord = ts_sharp_chord(ellipse, left, middle);
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                crossed[row] += ts_sharp_chord_covers(&chord, origin() + row);
            return;
        }
#pragma unroll 1
        for (int part = 0, parts = ts_parts_of(ellipse); part < parts; part++)
            add_arcs(ts_arcs_of(ellipse, left, middle, part, parts));
    }
};

// DRESSED is for a layer with outlines, or a mesh.
template <bool SHARP, bool DRESSED> struct Figure {
    static constexpr bool CENTRES = SHARP, FIGURES = true, HAS_RARE = false;
    static constexpr ts_pass_kind KIND = TS_PASS_BLEND;

    ts_ink ink;
    uint32_t at;
    uint16_t corners, fill;
    ts_ellipse ellipse;
    ts_point centre;

    static __device__ Figure prepare(const GpuPass &work, const ts_shape &shape, uint32_t slot,
                                     Place) {
        uint32_t at = blockIdx.z * work.words * WARP + slot;
        const ts_figure &figure = work.figures.records[at];
        uint16_t fill = shape.ink & TS_INK_FILLED ? work.pass.style.fill : TRISPAWN_FILL_FLAT;
        return {ts_figure_ink(&shape), at, (uint16_t)figure.corners[0], fill, figure.ellipses[0],
                {figure.x, figure.y}};
    }

    __device__ bool is_rare() const {
        return false;
    }

    template <int ROWS>
    __device__ void cover(const GpuPass &work, Place place, bool inside,
                          float (&coverage)[ROWS]) const {
        const ts_style &style = work.pass.style;
        const ts_figure &figure = work.figures.records[at];
        Sums<ROWS> sums = {place.x + place.column, place.y + place.row, {}, -TS_SUM_START};
#pragma unroll
        for (float &sum : sums.crossed)
            sum = TS_SUM_START;
        uint32_t count = inside ? figure.corners[1] : corners;
        if (count < TS_NOTHING)
            sums.add_ellipse(inside ? figure.ellipses[1] : ellipse, centre,
                             SHARP || count == TS_SHARP_ELLIPSE);
        else if (count > TS_NOTHING)
            sums.template add_polygon<SHARP>(work.figures.points +
                                                 (size_t)at * ts_points_per_figure(&style) +
                                                 (inside ? style.corners : 0),
                                             count);
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            coverage[row] = ts_coverage_of(sums.crossed[row] + sums.passed, inside);
    }

    template <trispawn_fill_kind FILL, int ROWS>
    __device__ void blend(const GpuPass &work, ts_pixel (&run)[ROWS], Place place,
                          const float (&weights)[ROWS]) const {
        const ts_figure figure = work.figures.records[at];
        float dx = ts_pixels_to(centre.x, place.x + place.column) + 0.5f;
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (FILL == TRISPAWN_FILL_FLAT) {
                ts_blend_under(&run[row], &ink, weights[row]);
            } else if (FILL == TRISPAWN_FILL_SOFT || weights[row] > 0) {
                float dy = ts_pixels_to(centre.y, place.y + place.row + row) + 0.5f;
                ts_pixel shares = ts_fill_at(FILL, &work.pass.style, &figure, dx, dy);
                ts_blend_fill(&run[row], &ink, &shares, weights[row]);
            }
        }
    }

    template <bool, int ROWS>
    __device__ void apply(const GpuPass &work, ts_pixel (&run)[ROWS], Place place) const {
        const ts_style &style = work.pass.style;
        bool outlined = DRESSED && style.outline_width > 0;
        float weights[ROWS] = {}, inside[ROWS];
#pragma unroll 1
        for (int part = outlined; part >= 0; part--) {
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                inside[row] = weights[row];
            cover(work, place, part, weights);
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            float basis = DRESSED && style.blend == TRISPAWN_BLEND_MESH ? basis_at(work, row)
                                                                        : run[row].through;
            float whole = weights[row] = ts_weight_of(&run[row], basis, &ink, weights[row]);
            if (outlined) {
                ts_ink outline = ts_outline_ink(&style, ink);
                weights[row] = fminf(basis * (ink.opacity * inside[row]), whole);
                ts_blend_under(&run[row], &outline, whole - weights[row]);
            }
        }
        if (fill == TRISPAWN_FILL_FLAT)
            blend<TRISPAWN_FILL_FLAT>(work, run, place, weights);
        else if (fill == TRISPAWN_FILL_SOFT)
            blend<TRISPAWN_FILL_SOFT>(work, run, place, weights);
        else
            blend<TRISPAWN_FILL_IMAGE>(work, run, place, weights);
    }
};
