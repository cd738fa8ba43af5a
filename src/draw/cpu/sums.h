/* The coverage of an ellipse, or of a polygon's pixel centres, in one strip. Each piece of the edge
 * adds to the rows that it crosses, and its width to a running sum below them. */
#ifndef TS_DRAW_CPU_SUMS_H
#define TS_DRAW_CPU_SUMS_H

#include "draw/cpu/strips.h"
#include "draw/raster/figure_coverage.h"

/* The sums of one strip. Between strips they are TS_SUM_START and 0. */
typedef struct ts_sums {
    ts_lanes crossed[TS_BIN_HEIGHT];   /* by the pieces that pass through a row */
    ts_lanes steps[TS_BIN_HEIGHT + 1]; /* the widths of those that end just above it */
    int top, bottom;                   /* the rows that are wanted */
    int first, end;                    /* and those that were touched */
} ts_sums;

TS_INLINE void ts_clear_sums(ts_sums *sums) {
    for (int row = 0; row < TS_BIN_HEIGHT; row++) {
        sums->crossed[row] = ts_splat(TS_SUM_START);
        sums->steps[row] = ts_splat(0);
    }
    sums->steps[TS_BIN_HEIGHT] = ts_splat(0);
}

TS_INLINE int ts_row_at(const ts_sums *sums, float y) {
    return (int)trispawn_clamp(y, (float)sums->top, (float)sums->bottom);
}

/* Notes a piece of signed `width` between two heights, and gives the rows that it crosses. */
TS_INLINE void ts_note_piece(ts_sums *sums, ts_lanes width, float top, float bottom, int *first,
                             int *end) {
    *first = ts_row_at(sums, top);
    *end = ts_row_at(sums, bottom + 1);
    sums->steps[*end] += width;
    sums->first = TS_MIN(sums->first, *first);
    sums->end = TS_MAX(sums->end, *end);
}

TS_INLINE void ts_cross_rows(ts_sums *sums, const ts_piece *piece, ts_lanes above, int first,
                             int end) {
    ts_lanes y = ts_splat(0), area = ts_add_area(ts_splat(0), piece, y);
    for (int row = first; row < end; row++)
        sums->crossed[row] += ts_share_of(piece, above, y += 1, &area);
}

TS_INLINE void ts_sum_sharp_edge(ts_sums *sums, const ts_bin *bin, ts_point from, ts_point to,
                                 int strip) {
    const ts_shape ends = ts_edge_between(from, to);
    const int32_t *xs = ends.x, x = bin->box.x0 + strip * TS_LANES;
    if (TS_MAX(from.x, to.x) <= x * TS_SUBPIXELS ||
        TS_MIN(from.x, to.x) >= (x + TS_LANES) * TS_SUBPIXELS)
        return;
    ts_int_lanes centres = (TS_LANE_INDEX + x) * TS_SUBPIXELS + TS_SUBPIXELS / 2;
    ts_lanes width = ts_to_float(((centres - xs[0]) >> 31) - ((centres - xs[1]) >> 31));
    int first, end;
    ts_note_piece(sums, width, -ts_pixels_to(TS_MIN(from.y, to.y), bin->box.y0),
                  -ts_pixels_to(TS_MAX(from.y, to.y), bin->box.y0), &first, &end);
    ts_edge line = ts_sharp_edge(ts_edge_of(&ends, 0, x, bin->box.y0 + first));
    bool is_short = ts_edge_is_short(line);
    int32_t step = is_short ? (int32_t)line.b : ts_long_step(line), flip = line.b > 0 ? -1 : 0;
    ts_int_lanes values = TS_LANE_INDEX * (is_short ? (int32_t)line.a : 0) + ts_narrow(line.c);
    for (int lane = 0; !is_short && lane < TS_LANES; lane++)
        values[lane] = ts_long_start(line, lane);
    for (int row = first; row < end; row++, values += step)
        sums->crossed[row] += ts_pick(values ^ flip, width, ts_splat(0));
}

/* The least and the greatest height of the lanes that have any width. */
TS_INLINE void ts_heights_of(ts_lanes top, ts_lanes bottom, ts_lanes width, float *least,
                             float *most) {
    ts_int_lanes real = ts_sign_of(0 - width);
    *least = ts_least_lane(ts_pick(real, top, ts_splat(0x1p30f)));
    *most = -ts_least_lane(ts_pick(real, -bottom, ts_splat(0x1p30f)));
}

TS_INLINE void ts_sum_arcs(ts_sums *sums, const ts_arcs *arcs, float sign) {
    ts_chord chords[] = {ts_chord_of(arcs, sign, 0), ts_chord_of(arcs, sign, 1)};
    ts_lanes width = arcs->x[2] - arcs->x[0];
    float top, bottom;
    int first, end;
    ts_heights_of(ts_lanes_min(chords[0].top, chords[1].top),
                  ts_lanes_max(chords[0].bottom, chords[1].bottom), width, &top, &bottom);
    if (top > bottom)
        return;
    ts_note_piece(sums, width * sign, top, bottom, &first, &end);
    for (int k = 0; k < 2 && first < end; k++) {
        ts_lanes above = ts_splat(0);
        ts_piece piece = ts_chord_piece(&chords[k], (float)first, &above);
        ts_cross_rows(sums, &piece, above, first, end);
    }
}

/* From a figure's centre to the left sides of a strip's pixels. */
TS_INLINE ts_lanes ts_sides_from(const ts_figure *figure, const ts_bin *bin, int strip) {
    return ts_to_float((TS_LANE_INDEX + (bin->box.x0 + strip * TS_LANES)) * TS_SUBPIXELS -
                       figure->x) *
           (1.0f / TS_SUBPIXELS);
}

TS_INLINE void ts_sum_ellipse(ts_sums *sums, const ts_bin *bin, const ts_figure *figure,
                              ts_ellipse ellipse, int strip, bool sharp) {
    ts_lanes left = ts_sides_from(figure, bin, strip);
    float y = -ts_pixels_to(figure->y, bin->box.y0), top, bottom;
    for (int part = 0, parts = sharp ? 0 : ts_parts_of(ellipse); part < parts; part++) {
        if (!ts_any_negative(ts_sign_of(ts_cut_of(ellipse, left, part) - 1)))
            break;
        ts_arcs arcs = ts_arcs_of(ellipse, left, y, part);
        ts_sum_arcs(sums, &arcs, 1);
        ts_sum_arcs(sums, &arcs, -1);
    }
    if (!sharp)
        return;
    ts_chord chord = ts_sharp_chord(ellipse, left, y);
    int first, end;
    ts_heights_of(chord.top, chord.bottom, chord.bottom - chord.top, &top, &bottom);
    if (top > bottom)
        return;
    ts_note_piece(sums, ts_splat(0), top, bottom, &first, &end);
    for (int row = first; row < end; row++)
        sums->crossed[row] += ts_sharp_chord_covers(&chord, (float)row);
}

/* Sets the coverage of the rows that were touched, and clears the sums. */
TS_INLINE void ts_take_sums(ts_sums *sums, bool inside, ts_lanes *coverage /* [TS_BIN_HEIGHT] */) {
    ts_lanes passed = ts_splat(-TS_SUM_START);
    for (int row = sums->first; row < sums->end; row++) {
        passed += sums->steps[row];
        coverage[row] = ts_coverage_of(sums->crossed[row] + passed, inside);
        sums->crossed[row] = ts_splat(TS_SUM_START);
        sums->steps[row] = ts_splat(0);
    }
    sums->steps[sums->end] = ts_splat(0);
}

#endif
