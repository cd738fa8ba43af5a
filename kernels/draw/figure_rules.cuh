// Figures. A lane sums the pieces of the edge that lie over or in its own run of pixels.
#pragma once

#include "draw/raster/figure_coverage.h"
#include "draw/raster/fill.h"
#include "draw/raster/soft.h"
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

    __device__ void add_slope(ts_slope slope) {
        int column = x % TS_CELL_WIDTH - TS_CELL_WIDTH / 2;
        float above = 0;
        ts_piece piece = ts_piece_of(slope, (float)column, origin(), &above);
        cross(piece, above);
    }

    __device__ explicit Sums(Place place)
        : x(place.x + place.column), y(place.y + place.row), passed(-TS_SUM_START) {
#pragma unroll
        for (float &sum : crossed)
            sum = TS_SUM_START;
    }

    template <bool SHARP> __device__ void add_edge(ts_point from, ts_point to) {
        ts_shape ends = ts_edge_between(from, to);
        if (!SHARP)
            return add_slope(ts_slope_of(&ends, 0, x & -TS_CELL_WIDTH, y & -TS_CELL_HEIGHT));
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
        for (int part = 0; ts_cut_of(ellipse, left, part) < 1; part++)
            add_arcs(ts_arcs_of(ellipse, left, middle, part));
    }
};

// One edge of a polygon, which a lane works out for the whole of a tile.
struct TileEdge {
    ts_slope slope;
    float rises, falls;         // the columns at which its width starts and stops counting
    uint32_t passing, crossing; // of the warp: the edges above the tile, and those in it

    __device__ TileEdge(const ts_point *points, uint32_t k, uint32_t corners, Place tile) {
        const float left = tile.x % TS_CELL_WIDTH - TS_CELL_WIDTH / 2.0f,
                    top = tile.y % TS_CELL_HEIGHT;
        int2 from = {}, to = {};
        if (k < corners) {
            from = __ldg(reinterpret_cast<const int2 *>(points + (k ? k : corners) - 1));
            to = __ldg(reinterpret_cast<const int2 *>(points + k));
        }
        ts_shape ends = ts_edge_between({from.x, from.y}, {to.x, to.y});
        slope = ts_slope_of(&ends, 0, tile.x & -TS_CELL_WIDTH, tile.y & -TS_CELL_HEIGHT);
        float start = fminf(fmaxf(slope.top_x, left), left + TILE_SIDE),
              end = fminf(fmaxf(slope.bottom_x, left), left + TILE_SIDE);
        bool above =
            fmaf(slope.rise, end, slope.y)<top - 0x1p-6f, below = fmaf(slope.rise, start, slope.y)>
                top + TILE_SIDE + 0x1p-6f;
        passing = __ballot_sync(WHOLE_WARP, start != end && above);
        crossing = __ballot_sync(WHOLE_WARP, start != end && !above && !below);
        bool forwards = (slope.run > 0) == (end > start);
        rises = forwards ? end : start;
        falls = forwards ? start : end;
    }

    // Adds the edges of some lanes. Returns false if they cover nothing of the tile.
    __device__ bool add(uint32_t lanes, Sums<RUN> &sums) const {
        const float column = sums.x % TS_CELL_WIDTH - TS_CELL_WIDTH / 2.0f;
        auto of_first = [](uint32_t edges, float value) {
            return __shfl_sync(WHOLE_WARP, value, __ffs(edges) - 1);
        };
        for (uint32_t rest = passing & lanes; rest; rest &= rest - 1)
            sums.passed += ts_saturate(of_first(rest, rises) - column) -
                           ts_saturate(of_first(rest, falls) - column);
        for (uint32_t rest = crossing & lanes; rest; rest &= rest - 1)
            sums.add_slope({of_first(rest, slope.top_x), of_first(rest, slope.bottom_x),
                            of_first(rest, slope.y), of_first(rest, slope.rise),
                            of_first(rest, slope.run)});
        return crossing & lanes || __any_sync(WHOLE_WARP, sums.passed != -TS_SUM_START);
    }
};

// DRESSED is for a layer with outlines, or a mesh.
template <bool SHARP, bool DRESSED> struct Figure {
    static constexpr bool CENTRES = SHARP, FIGURES = true, HAS_RARE = false,
                          CAN_SHARE = !SHARP && !DRESSED;
    static constexpr ts_pass_kind KIND = TS_PASS_BLEND;

    ts_brush brush;
    uint32_t at;
    uint16_t corners, fill;
    ts_ellipse ellipse;
    ts_point centre;

    static __device__ Figure prepare(const GpuPass &work, const ts_shape &shape, uint32_t slot,
                                     Place) {
        uint32_t at = blockIdx.z * work.words * WARP + slot;
        const ts_figure &figure = work.figures.records[at];
        uint16_t fill = shape.color & TS_IS_FILLED ? work.pass.style.fill : TRISPAWN_FILL_FLAT;
        return {ts_figure_brush(&shape), at, figure.corners[0], fill, figure.ellipses[0],
                {figure.x, figure.y}};
    }

    __device__ bool is_rare() const {
        return false;
    }

    __device__ const ts_point *points(const GpuPass &work) const {
        return work.figures.points + size_t{at} * ts_points_per_figure(&work.pass.style);
    }

    // Without `polygons`, it is known to be none.
    template <int ROWS>
    __device__ __forceinline__ void cover(const GpuPass &work, Place place, bool inside,
                                          bool polygons, float (&coverage)[ROWS]) const {
        const ts_figure &figure = work.figures.records[at];
        const ts_ellipse own = inside ? figure.ellipses[1] : ellipse;
        Sums<ROWS> sums(place);
        uint32_t count = inside ? figure.corners[1] : corners;
        if (polygons && count > TS_NOTHING) {
            sums.template add_polygon<SHARP>(points(work) + (inside ? work.pass.style.corners : 0),
                                             count);
        } else if (count == TS_ELLIPSE && !SHARP && ts_is_circle(own)) {
            float dx = ts_pixels_to(centre.x, sums.x) + 0.5f,
                  dy = ts_pixels_to(centre.y, sums.y) + 0.5f, inverse = 1 / own.half_width;
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                coverage[row] = ts_circle_coverage(own.half_width, inverse, dx, dy + row);
            return;
        } else if (count == TS_ELLIPSE) {
            sums.add_ellipse(own, centre, SHARP);
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            coverage[row] = ts_coverage_of(sums.crossed[row] + sums.passed, inside);
    }

    template <int ROWS>
    __device__ void blend_soft_disc(const GpuPass &work, ts_pixel (&run)[ROWS], Place place) const {
        const ts_shape &shape = work.shapes[at];
        const ts_soft_disc disc =
            ts_soft_disc_of(centre.x, centre.y, ellipse, shape.color, shape.opacity);
        const ts_soft_terms terms =
            ts_soft_terms_of(&disc, place.x & -TS_SOFT_CELL, place.y & -TS_SOFT_CELL);
        const ts_soft_column column =
            ts_soft_column_of(&terms, place.x % TS_SOFT_CELL + place.column);
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            ts_blend_soft(&run[row], &terms, &column, place.y % TS_SOFT_CELL + place.row + row,
                          true);
    }

    template <trispawn_fill_kind FILL, int ROWS>
    __device__ __forceinline__ void blend(const GpuPass &work, ts_pixel (&run)[ROWS], Place place,
                                          const float (&weights)[ROWS]) const {
        const ts_style &style = work.pass.style;
        const ts_fill_column column = ts_fill_column_of(
            FILL, work.figures.records + at, ts_pixels_to(centre.x, place.x + place.column) + 0.5f);
        const bool ids = SHARP && FILL == TRISPAWN_FILL_IMAGE && style.rule == TRISPAWN_RULE_IDS;
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            ts_blend_fill(&run[row], &brush, FILL, ids, &column,
                          ts_pixels_to(centre.y, place.y + place.row + row) + 0.5f, weights[row]);
    }

    template <int ROWS>
    __device__ __forceinline__ void paint(const GpuPass &work, ts_pixel (&run)[ROWS], Place place,
                                          const float (&coverage)[ROWS],
                                          const float (&inside)[ROWS]) const {
        const ts_style &style = work.pass.style;
        float weights[ROWS], most = 0;
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            float through = run[row].transmittance,
                  basis =
                      DRESSED && style.blend == TRISPAWN_BLEND_MESH ? basis_at(work, row) : through;
            float whole = weights[row] =
                DRESSED
                    ? ts_weight_of(&run[row], basis, &brush, coverage[row])
                    : ts_if_at_least(through, TS_OPEN, through * (brush.opacity * coverage[row]));
            if (DRESSED && style.outline_width > 0) {
                ts_brush outline = ts_outline_brush(&style, brush);
                weights[row] = fminf(basis * (brush.opacity * inside[row]), whole);
                ts_blend_under(&run[row], &outline, whole - weights[row]);
            }
        }
        if (fill == TRISPAWN_FILL_FLAT)
            return blend<TRISPAWN_FILL_FLAT>(work, run, place, weights);
        if (fill == TRISPAWN_FILL_SOFT)
            return blend<TRISPAWN_FILL_SOFT>(work, run, place, weights);
        for (float weight : weights)
            most += weight;
        if (most > 0)
            blend<TRISPAWN_FILL_IMAGE>(work, run, place, weights);
    }

    template <bool, int ROWS>
    __device__ void apply(const GpuPass &work, ts_pixel (&run)[ROWS], Place place) const {
        if (CAN_SHARE && corners == TS_SOFT_DISC)
            return blend_soft_disc(work, run, place);
        float coverage[ROWS] = {}, inside[ROWS];
#pragma unroll 1
        for (int part = DRESSED && work.pass.style.outline_width > 0; part >= 0; part--) {
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                inside[row] = coverage[row];
            cover(work, place, part, true, coverage);
        }
        paint(work, run, place, coverage, inside);
    }

    // The whole warp paints each of the first `count` records in turn. Its lanes first work out the
    // edges of as many polygons as they can hold, which have no more corners than there are lanes.
    template <class Records>
    static __device__ void apply_together(const GpuPass &work, const Records &records,
                                          uint32_t count, Run &run, Place place) {
        const uint32_t each = work.pass.style.corners, at_once = WARP / each,
                       own = threadIdx.x % WARP / each;
        for (uint32_t first = 0; first < count; first += at_once) {
            const uint32_t end = min(first + at_once, count);
            const Figure mine = records.load(min(first + own, end - 1));
            const TileEdge edge(mine.points(work), threadIdx.x % WARP - own * each,
                                first + own < end && mine.corners > TS_NOTHING ? mine.corners : 0,
                                place);
            uint32_t lanes = bit_range(0, each);
#pragma unroll 1
            for (uint32_t index = first; index < end; index++, lanes <<= each % WARP) {
                const Figure figure = records.load(index);
                float coverage[RUN];
                if (figure.corners == TS_SOFT_DISC) {
                    figure.blend_soft_disc(work, run, place);
                    continue;
                }
                if (figure.corners == TS_ELLIPSE) {
                    figure.cover(work, place, false, false, coverage);
                } else {
                    Sums<RUN> sums(place);
                    if (!edge.add(lanes, sums))
                        continue;
#pragma unroll
                    for (int row = 0; row < RUN; row++)
                        coverage[row] = ts_coverage_of(sums.crossed[row] + sums.passed, false);
                }
                figure.paint(work, run, place, coverage, coverage);
            }
        }
    }
};
