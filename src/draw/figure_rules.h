/* Paints one figure on a canvas: a strip at a time, first its coverage and then its paint. */
#ifndef TRISPAWN_DRAW_FIGURE_RULES_H
#define TRISPAWN_DRAW_FIGURE_RULES_H

#include "draw/figure_coverage.h"
#include "draw/fill.h"
#include "draw/rules.h"

/* The sums of one strip. Between strips they are TS_SUM_START and 0. */
typedef struct ts_sums {
    ts_lanes crossed[TS_BIN_HEIGHT];   /* by the pieces that pass through a row */
    ts_lanes steps[TS_BIN_HEIGHT + 1]; /* the widths of those that end just above it */
    int top, bottom;                   /* the rows that are wanted */
    int first, end;                    /* and those that were touched */
} ts_sums;

/* An edge that lies over or in the bin. */
typedef struct ts_bin_edge {
    ts_shape ends;
    ts_slope slope;
    float top, bottom; /* from the top of the bin */
    uint32_t strips;
} ts_bin_edge;

/* The whole of a figure, or the inside of its outline. */
typedef struct ts_bin_contour {
    uint32_t corners, edge_count;
    ts_ellipse ellipse;
    ts_bin_edge edges[TRISPAWN_MAX_CORNERS];
} ts_bin_contour;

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

TS_INLINE void ts_sum_smooth_edge(ts_sums *sums, const ts_bin_edge *edge, int strip) {
    const ts_slope slope = edge->slope;
    float left = (float)(strip * TS_LANES) - TS_CELL_WIDTH / 2.0f;
    float a = slope.y + slope.rise * left, b = slope.y + slope.rise * (left + TS_LANES);
    ts_lanes column = ts_to_float(TS_LANE_INDEX) + left, above = ts_splat(0);
    ts_lanes width =
        ts_lanes_abs(ts_saturate(slope.bottom_x - column) - ts_saturate(slope.top_x - column));
    int first, end;
    ts_note_piece(sums, width * copysignf(1, slope.run),
                  TS_MIN(TS_MAX(TS_MIN(a, b), edge->top), edge->bottom),
                  TS_MAX(TS_MIN(TS_MAX(a, b), edge->bottom), edge->top), &first, &end);
    if (first < end) {
        ts_piece piece = ts_piece_of(slope, column, (float)first, &above);
        ts_cross_rows(sums, &piece, above, first, end);
    }
}

TS_INLINE void ts_sum_sharp_edge(ts_sums *sums, const ts_bin *bin, const ts_bin_edge *edge,
                                 int strip) {
    const int32_t *xs = edge->ends.x, x = bin->box.x0 + strip * TS_LANES;
    ts_int_lanes centres = (TS_LANE_INDEX + x) * TS_SUBPIXELS + TS_SUBPIXELS / 2;
    ts_lanes width = ts_to_float(((centres - xs[0]) >> 31) - ((centres - xs[1]) >> 31));
    int first, end;
    ts_note_piece(sums, width, edge->top, edge->bottom, &first, &end);
    ts_edge line = ts_sharp_edge(ts_edge_of(&edge->ends, 0, x, bin->box.y0 + first));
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

TS_INLINE void ts_sum_ellipse(ts_sums *sums, const ts_bin *bin, const ts_figure *figure,
                              ts_ellipse ellipse, int strip, bool sharp) {
    ts_lanes left =
        ts_to_float((TS_LANE_INDEX + (bin->box.x0 + strip * TS_LANES)) * TS_SUBPIXELS - figure->x) *
        (1.0f / TS_SUBPIXELS);
    float y = -ts_pixels_to(figure->y, bin->box.y0), top, bottom;
    for (int part = 0, parts = sharp ? 0 : ts_parts_of(ellipse); part < parts; part++) {
        ts_arcs arcs = ts_arcs_of(ellipse, left, y, part, parts);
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

TS_INLINE void ts_find_edges(ts_bin_contour *contour, const ts_bin *bin, const ts_point *points,
                             bool sharp) {
    const int32_t left = bin->box.x0 * TS_SUBPIXELS, last = TS_BIN_WIDTH * TS_SUBPIXELS - 1;
    const int32_t strip_width = TS_LANES * TS_SUBPIXELS;
    contour->edge_count = 0;
    for (uint32_t k = 0; contour->corners > TS_NOTHING && k < contour->corners; k++) {
        ts_point from = points[k ? k - 1 : contour->corners - 1], to = points[k];
        int32_t low = TS_MAX(TS_MIN(from.x, to.x) - left, 0),
                high = TS_MIN(TS_MAX(from.x, to.x) - 1 - left, last);
        if (low > high)
            continue;
        ts_bin_edge *edge = &contour->edges[contour->edge_count++];
        edge->ends = ts_edge_between(from, to);
        edge->top = -ts_pixels_to(TS_MIN(from.y, to.y), bin->box.y0);
        edge->bottom = -ts_pixels_to(TS_MAX(from.y, to.y), bin->box.y0);
        edge->strips = (2u << high / strip_width) - (1u << low / strip_width);
        if (!sharp)
            edge->slope = ts_slope_of(&edge->ends, 0, bin->box.x0, bin->box.y0);
    }
}

/* A bit for each edge, since a test of each in turn could not be predicted. */
TS_INLINE uint64_t ts_edges_over(const ts_bin_contour *contour, int strip) {
    _Static_assert(TRISPAWN_MAX_CORNERS <= 64, "a word must hold a contour's edges");
    uint64_t over = 0;
    for (uint32_t k = 0; k < contour->edge_count; k++)
        over |= (uint64_t)(contour->edges[k].strips >> strip & 1) << k;
    return over;
}

/* Sets the coverage of rows sums->first to sums->end - 1, and clears the sums. The inside of an
 * outline sets all the wanted rows. */
TS_INLINE void ts_cover_strip(ts_sums *sums, const ts_bin *bin, const ts_figure *figure,
                              const ts_bin_contour *contour, int strip, bool sharp, bool inside,
                              ts_lanes *coverage /* [TS_BIN_HEIGHT] */) {
    sums->first = inside ? sums->top : sums->bottom;
    sums->end = inside ? sums->bottom : sums->top;
    if (contour->corners < TS_NOTHING)
        ts_sum_ellipse(sums, bin, figure, contour->ellipse, strip,
                       sharp || contour->corners == TS_SHARP_ELLIPSE);
    for (uint64_t rest = ts_edges_over(contour, strip); rest; rest &= rest - 1) {
        const ts_bin_edge *edge = contour->edges + __builtin_ctzll(rest);
        if (sharp)
            ts_sum_sharp_edge(sums, bin, edge, strip);
        else
            ts_sum_smooth_edge(sums, edge, strip);
    }
    ts_lanes passed = ts_splat(-TS_SUM_START);
    for (int row = sums->first; row < sums->end; row++) {
        passed += sums->steps[row];
        coverage[row] = ts_coverage_of(sums->crossed[row] + passed, inside);
        sums->crossed[row] = ts_splat(TS_SUM_START);
        sums->steps[row] = ts_splat(0);
    }
    sums->steps[sums->end] = ts_splat(0);
}

/* What painting a strip needs besides its pixels. */
typedef struct ts_strip_paint {
    const ts_style *style;
    const ts_figure *figure;
    ts_ink ink;
    const ts_lanes *whole, *inside, *basis; /* by row; the last two may be NULL */
    ts_lanes dx;
    int32_t y; /* of row 0 */
} ts_strip_paint;

/* `fill` is a constant wherever this is inlined. */
TS_INLINE void ts_paint_rows(ts_pixel *pixels, int first, int end, const ts_strip_paint *paint,
                             trispawn_fill_kind fill) {
    const ts_ink ink = paint->ink, outline = ts_outline_ink(paint->style, ink);
    for (int row = first; row < end; row++) {
        ts_pixel *pixel = pixels + row;
        ts_lanes basis = paint->basis ? paint->basis[row] : pixel->through;
        ts_lanes weight = ts_weight_of(pixel, basis, &ink, paint->whole[row]);
        if (paint->inside) {
            ts_lanes whole = weight;
            weight = ts_lanes_min(basis * (ink.opacity * paint->inside[row]), whole);
            ts_blend_under(pixel, &outline, whole - weight);
        }
        if (fill == TRISPAWN_FILL_FLAT) {
            ts_blend_under(pixel, &ink, weight);
        } else {
            ts_pixel shares = ts_fill_at(fill, paint->style, paint->figure, paint->dx,
                                         ts_pixels_to(paint->figure->y, paint->y + row) + 0.5f);
            ts_blend_fill(pixel, &ink, &shares, weight);
        }
    }
}

/* `basis` is NULL, or in a mesh has the rows of each strip. */
TS_INLINE void ts_paint_figure(ts_canvas *canvas, ts_sums *sums, const ts_cpu_pass *work,
                               const ts_bin *bin, uint32_t slot, ts_box box, const ts_lanes *basis,
                               bool sharp) {
    const ts_style *style = &work->pass.style;
    const ts_shape *shape = bin->shapes + slot;
    size_t at = (size_t)(shape - work->shapes);
    const ts_figure *figure = work->figures.records + at;
    ts_footprint footprint = ts_footprint_of(canvas, bin, NULL, box, sharp);
    if (!footprint.strips)
        return;
    ts_touch_strips(canvas, bin, footprint.strips);

    bool outlined = style->outline_width > 0;
    ts_bin_contour contours[2];
    for (size_t i = 0; i <= outlined; i++) {
        contours[i].corners = figure->corners[i];
        contours[i].ellipse = figure->ellipses[i];
        ts_find_edges(&contours[i], bin,
                      work->figures.points + at * ts_points_per_figure(style) + i * style->corners,
                      sharp);
    }
    ts_lanes coverage[2][TS_BIN_HEIGHT];
    ts_strip_paint paint = {
        style,           figure, ts_figure_ink(shape), coverage[0], outlined ? coverage[1] : NULL,
        .y = bin->box.y0};
    trispawn_fill_kind fill = shape->ink & TS_INK_FILLED ? style->fill : TRISPAWN_FILL_FLAT;
    for (uint32_t rest = footprint.strips; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest);
        sums->first = footprint.top[strip];
        sums->end = footprint.bottom[strip];
        for (size_t i = 0; i <= outlined && sums->first < sums->end; i++) {
            sums->top = sums->first;
            sums->bottom = sums->end;
            ts_cover_strip(sums, bin, figure, &contours[i], strip, sharp, i, coverage[i]);
        }
        paint.basis = basis ? basis + (ptrdiff_t)strip * TS_BIN_HEIGHT : NULL;
        paint.dx = ts_to_float((TS_LANE_INDEX + (bin->box.x0 + strip * TS_LANES)) * TS_SUBPIXELS -
                               figure->x) *
                       (1.0f / TS_SUBPIXELS) +
                   0.5f;
        if (fill == TRISPAWN_FILL_FLAT)
            ts_paint_rows(canvas->pixels[strip], sums->first, sums->end, &paint,
                          TRISPAWN_FILL_FLAT);
        else if (fill == TRISPAWN_FILL_SOFT)
            ts_paint_rows(canvas->pixels[strip], sums->first, sums->end, &paint,
                          TRISPAWN_FILL_SOFT);
        else
            ts_paint_rows(canvas->pixels[strip], sums->first, sums->end, &paint,
                          TRISPAWN_FILL_IMAGE);
    }
}

#endif
