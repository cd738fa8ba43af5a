/* Paints one figure on a canvas: a strip at a time, first its coverage and then its paint. */
#ifndef TS_DRAW_CPU_FIGURE_RULES_H
#define TS_DRAW_CPU_FIGURE_RULES_H

#include "draw/cpu/rules.h"
#include "draw/cpu/smooth_figures.h"
#include "draw/cpu/sums.h"
#include "draw/raster/fill.h"

/* The whole of a figure in a bin, or the inside of its outline. */
typedef struct ts_bin_contour {
    uint32_t corners;
    bool is_circle;
    ts_ellipse ellipse;
    const ts_point *points;
    union {
        ts_bin_polygon polygon;
        ts_bin_circle circle;
    };
} ts_bin_contour;

TS_INLINE void ts_find_contour(ts_bin_contour *contour, const ts_bin *bin, const ts_figure *figure,
                               int which, const ts_point *points, const ts_footprint *footprint,
                               bool sharp) {
    contour->corners = figure->corners[which];
    contour->ellipse = figure->ellipses[which];
    contour->points = points;
    contour->is_circle = !sharp && contour->corners == TS_ELLIPSE && ts_is_circle(contour->ellipse);
    if (contour->is_circle)
        ts_find_circle(&contour->circle, bin, figure, contour->ellipse.half_width);
    else if (!sharp && contour->corners > TS_NOTHING)
        ts_find_edges(&contour->polygon, bin, points, contour->corners, ts_to_float(footprint->top),
                      ts_to_float(footprint->bottom));
}

/* Narrows the rows to those that it may cover, and sets their coverage. */
TS_INLINE void ts_cover_strip(ts_sums *sums, const ts_bin *bin, const ts_figure *figure,
                              const ts_bin_contour *contour, int strip, bool sharp, ts_rows *rows) {
    if (contour->is_circle) {
        ts_cover_circle(&contour->circle, strip, rows, false);
    } else if (!sharp && contour->corners > TS_NOTHING) {
        ts_cover_polygon(&contour->polygon, strip, rows, false);
    } else {
        sums->top = sums->end = rows->first;
        sums->bottom = sums->first = rows->end;
        if (contour->corners == TS_ELLIPSE)
            ts_sum_ellipse(sums, bin, figure, contour->ellipse, strip, sharp);
        for (uint32_t k = 0; contour->corners > TS_NOTHING && k < contour->corners; k++)
            ts_sum_sharp_edge(sums, bin, contour->points[(k ? k : contour->corners) - 1],
                              contour->points[k], strip);
        ts_take_sums(sums, rows->inside, rows->coverage);
        rows->first = sums->first;
        rows->end = sums->end;
    }
}

/* What painting a strip needs besides its pixels. */
typedef struct ts_strip_paint {
    const ts_style *style;
    const ts_figure *figure;
    ts_brush brush;
    const ts_lanes *whole, *inside, *basis; /* by row; the last two may be NULL */
    ts_lanes dx;
    int32_t y; /* of row 0 */
} ts_strip_paint;

/* `fill` is a constant wherever this is inlined. */
TS_INLINE void ts_paint_rows(ts_pixel *pixels, int first, int end, const ts_strip_paint *paint,
                             trispawn_fill_kind fill) {
    const ts_brush brush = paint->brush, outline = ts_outline_brush(paint->style, brush);
    const ts_fill_column column = ts_fill_column_of(fill, paint->figure, paint->dx);
    const bool ids = fill == TRISPAWN_FILL_IMAGE && paint->style->rule == TRISPAWN_RULE_IDS;
    const int32_t centre = paint->figure->y;
    for (int row = first; row < end; row++) {
        ts_pixel *pixel = pixels + row;
        ts_lanes basis = paint->basis ? paint->basis[row] : pixel->transmittance;
        ts_lanes weight = ts_weight_of(pixel, basis, &brush, paint->whole[row]);
        if (paint->inside) {
            ts_lanes whole = weight;
            weight = ts_lanes_min(basis * (brush.opacity * paint->inside[row]), whole);
            ts_blend_under(pixel, &outline, whole - weight);
        }
        if (fill != TRISPAWN_FILL_IMAGE || ts_any_negative(ts_sign_of(0 - weight)))
            ts_blend_fill(pixel, &brush, fill, ids, &column,
                          ts_splat(ts_pixels_to(centre, paint->y + row) + 0.5f), weight);
    }
}

/* The sprites of a set are too many to stay in the cache, and a gather waits for each miss. This
 * asks for the texels under a box of pixels. */
TS_INLINE void ts_prefetch_texels(const ts_figure *figure, ts_box box) {
    enum { LINE = TS_CACHE_LINE / sizeof(uint32_t) };
    const int32_t sides[] = {(int32_t)(figure->texture_sides & 0xFFFF),
                             (int32_t)(figure->texture_sides >> 16)};
    const float half[] = {(float)(box.x1 - box.x0) / 2, (float)(box.y1 - box.y0) / 2};
    const float dx = ts_pixels_to(figure->x, box.x0) + half[0],
                dy = ts_pixels_to(figure->y, box.y0) + half[1];
    int32_t ends[2][2];
    for (int axis = 0; axis < 2; axis++) {
        const float *map = figure->map[axis], middle = 0.5f + dx * map[0] + dy * map[1],
                    reach = fabsf(half[0] * map[0]) + fabsf(half[1] * map[1]);
        ends[axis][0] = (int32_t)(trispawn_clamp(middle - reach, 0, 1) * (float)(sides[axis] - 1));
        ends[axis][1] = (int32_t)(trispawn_clamp(middle + reach, 0, 1) * (float)(sides[axis] - 1));
    }
    for (int32_t y = ends[1][0]; y <= ends[1][1]; y++)
        for (int32_t x = ends[0][0]; x < ends[0][1] + LINE; x += LINE)
            __builtin_prefetch(figure->texels + (ptrdiff_t)y * sides[0] + TS_MIN(x, ends[0][1]));
}

/* `basis` is NULL, or in a mesh has the rows of each strip. */
__attribute__((noinline)) static void
ts_paint_any_figure(ts_canvas *canvas, ts_sums *sums, const ts_style *style, const ts_bin *bin,
                    const ts_shape *shape, const ts_figure *figure, const ts_point *points,
                    const ts_footprint *footprint, const ts_lanes *basis) {
    bool outlined = style->outline_width > 0, sharp = ts_samples_centres(style->rule);
    ts_bin_contour contours[2];
    for (int i = 0; i <= outlined; i++)
        ts_find_contour(&contours[i], bin, figure, i, points + (size_t)i * style->corners,
                        footprint, sharp);
    ts_lanes coverage[2][TS_BIN_HEIGHT];
    ts_strip_paint paint = {
        style,           figure, ts_figure_brush(shape), coverage[0], outlined ? coverage[1] : NULL,
        .y = bin->box.y0};
    trispawn_fill_kind fill = shape->color & TS_IS_FILLED ? style->fill : TRISPAWN_FILL_FLAT;
    for (uint32_t rest = footprint->strips; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest), first = footprint->top[strip],
            end = footprint->bottom[strip];
        for (int i = 0; i <= outlined && first < end; i++) {
            ts_rows rows = {first, end, .coverage = coverage[i], .inside = i};
            if (i)
                memset(coverage[i] + first, 0, (size_t)(end - first) * sizeof(ts_lanes));
            ts_cover_strip(sums, bin, figure, &contours[i], strip, sharp, &rows);
            first = i ? first : rows.first;
            end = i ? end : rows.end;
        }
        paint.basis = basis ? basis + (ptrdiff_t)strip * TS_BIN_HEIGHT : NULL;
        paint.dx = ts_sides_from(figure, bin, strip) + 0.5f;
        if (fill == TRISPAWN_FILL_FLAT)
            ts_paint_rows(canvas->pixels[strip], first, end, &paint, TRISPAWN_FILL_FLAT);
        else if (fill == TRISPAWN_FILL_SOFT)
            ts_paint_rows(canvas->pixels[strip], first, end, &paint, TRISPAWN_FILL_SOFT);
        else
            ts_paint_rows(canvas->pixels[strip], first, end, &paint, TRISPAWN_FILL_IMAGE);
    }
}

/* The usual cases paint as they cover. `circle` is a constant wherever this is inlined. */
TS_INLINE void ts_paint_plain_figure(ts_canvas *canvas, const ts_bin *bin, const ts_shape *shape,
                                     const ts_figure *figure, const ts_point *points,
                                     const ts_footprint *footprint, bool circle) {
    ts_bin_polygon polygon;
    ts_bin_circle round;
    if (circle)
        ts_find_circle(&round, bin, figure, figure->ellipses[0].half_width);
    else
        ts_find_edges(&polygon, bin, points, figure->corners[0], ts_to_float(footprint->top),
                      ts_to_float(footprint->bottom));
    const ts_brush brush = ts_brush_of(shape);
    for (uint32_t rest = footprint->strips; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest);
        ts_rows rows = {footprint->top[strip], footprint->bottom[strip], canvas->pixels[strip],
                        .brush = brush};
        if (circle)
            ts_cover_circle(&round, strip, &rows, true);
        else
            ts_cover_polygon(&polygon, strip, &rows, true);
    }
}

TS_INLINE void ts_paint_soft_figure(ts_canvas *canvas, const ts_bin *bin, const ts_shape *shape,
                                    const ts_figure *figure, const ts_footprint *footprint) {
    ts_soft_disc disc =
        ts_soft_disc_of(figure->x, figure->y, figure->ellipses[0], shape->color, shape->opacity);
    const ts_soft_terms terms = ts_soft_terms_of(&disc, bin->box.x0, bin->box.y0 & -TS_SOFT_CELL);
    for (uint32_t rest = footprint->strips; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest);
        ts_soft_strip(canvas->pixels[strip], footprint->top[strip], footprint->bottom[strip],
                      &terms, bin->box, strip, true);
    }
}

TS_INLINE void ts_prefetch_figure(const ts_cpu_pass *work, const ts_shape *shape) {
    size_t at = (size_t)(shape - work->shapes), each = ts_points_per_figure(&work->pass.style);
    __builtin_prefetch(work->figures.records + at);
    __builtin_prefetch(work->figures.points + at * each);
    __builtin_prefetch(work->figures.points + at * each + each - 1);
}

TS_INLINE void ts_paint_figure(ts_canvas *canvas, ts_sums *sums, const ts_cpu_pass *work,
                               const ts_bin *bin, uint32_t slot, ts_box box,
                               const ts_lanes *basis) {
    const ts_style *style = &work->pass.style;
    const ts_shape *shape = bin->shapes + slot;
    size_t at = (size_t)(shape - work->shapes);
    const ts_figure *figure = work->figures.records + at;
    const ts_point *points = work->figures.points + at * ts_points_per_figure(style);
    const ts_footprint footprint = ts_footprint_of(canvas, bin, NULL, box, false);
    if (!footprint.strips)
        return;
    if (work->pass.source.sprites && shape->color & TS_IS_FILLED)
        ts_prefetch_texels(figure, box);
    ts_touch_strips(canvas, bin, footprint.strips);
    bool plain = style->rule == TRISPAWN_RULE_SMOOTH && style->outline_width == 0 && !basis &&
                 !(shape->color & TS_IS_FILLED);
    if (figure->corners[0] == TS_SOFT_DISC)
        ts_paint_soft_figure(canvas, bin, shape, figure, &footprint);
    else if (plain && figure->corners[0] > TS_NOTHING)
        ts_paint_plain_figure(canvas, bin, shape, figure, points, &footprint, false);
    else if (plain && ts_is_circle(figure->ellipses[0]))
        ts_paint_plain_figure(canvas, bin, shape, figure, points, &footprint, true);
    else
        ts_paint_any_figure(canvas, sums, style, bin, shape, figure, points, &footprint, basis);
}

#endif
