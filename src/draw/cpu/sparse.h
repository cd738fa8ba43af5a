/* Short cuts for a bin of few shapes, where clearing and storing a canvas would take as long as
 * painting it. Each strip goes straight to the frame.
 *
 * Under the sharp rule, a strip that n shapes touch has at most 2^n colours, one for each subset of
 * them. Those are blended once, as the lanes of one vector, and each pixel looks up its own. Under
 * the smooth rule, only the rows that are touched are cleared and blended. */
#ifndef TS_DRAW_CPU_SPARSE_H
#define TS_DRAW_CPU_SPARSE_H

#include "draw/cpu/rules.h"

enum { TS_SPARSE_BIN = 8, TS_SPARSE_STRIP = TS_LANE_BITS }; /* the most shapes in each */

typedef struct ts_sparse_shape {
    ts_short_edge edges[3];
    ts_brush brush;
} ts_sparse_shape;

/* `count` is a constant wherever this is inlined. */
TS_INLINE void ts_sparse_strip(const trispawn_frame *frame, int strip, const ts_pixel *under,
                               const ts_sparse_shape *const *shapes, int count) {
    /* Bit k of a lane's number says that shape k misses the pixel. */
    ts_pixel subsets = {.transmittance = ts_splat(1)};
    ts_int_lanes values[TS_SPARSE_STRIP][3], steps[TS_SPARSE_STRIP][3];
    TS_UNROLL
    for (int k = 0; k < count; k++) {
        ts_int_lanes skipped = -(TS_LANE_INDEX >> k & 1) | ts_closed(&subsets);
        ts_blend_under(
            &subsets, &shapes[k]->brush,
            ts_pick(skipped, ts_splat(0), subsets.transmittance * shapes[k]->brush.opacity));
        TS_UNROLL
        for (int edge = 0; edge < 3; edge++) {
            const ts_short_edge *own = &shapes[k]->edges[edge];
            values[k][edge] = (TS_LANE_INDEX + strip * TS_LANES) * own->a + own->c;
            steps[k][edge] = (ts_int_lanes){0} + own->b;
        }
    }
    ts_int_lanes colors = ts_over_solid(&subsets, under);
    for (size_t row = 0; row < frame->height; row++) {
        ts_int_lanes subset = {0};
        TS_UNROLL
        for (int k = 0; k < count; k++) {
            subset |= (values[k][0] | values[k][1] | values[k][2]) >> 31 & 1 << k;
            TS_UNROLL
            for (int edge = 0; edge < 3; edge++)
                values[k][edge] += steps[k][edge];
        }
        ts_write_lanes(frame, 0, (size_t)strip * TS_LANES, row, TS_LANES,
                       ts_look_up(colors, subset));
    }
}

/* Writes the sparse strips of a plain bin, given all of its shapes, and closes them. */
TS_INLINE void ts_paint_sparse_sharp(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin,
                                     const uint32_t *slots, uint32_t count) {
    ts_sparse_shape shapes[TS_SPARSE_BIN];
    const ts_sparse_shape *in_strip[TS_STRIPS][TS_SPARSE_BIN + 1];
    int counts[TS_STRIPS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const ts_shape *shape = bin->shapes + slots[i];
        shapes[i].brush = ts_brush_of(shape);
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            shapes[i].edges[k] = ts_short_edge_of(ts_edge_of(shape, k, bin->box.x0, bin->box.y0));
            if (!shapes[i].edges[k].fits)
                return;
        }
        uint32_t strips =
            ts_footprint_of(canvas, bin, shape, ts_shape_box(shape, true, bin->box), true).strips;
        TS_UNROLL
        for (int strip = 0; strip < TS_STRIPS; strip++) {
            in_strip[strip][counts[strip]] = shapes + i;
            counts[strip] += (int)(strips >> strip & 1);
        }
    }
    const trispawn_frame frame = ts_plain_frame(pass, bin);
    const ts_pixel under = ts_unpack((ts_int_lanes){0} + (int32_t)pass->under_color);
    for (int strip = 0; strip < (int)frame.width / TS_LANES; strip++) {
        if (counts[strip] > TS_SPARSE_STRIP)
            continue;
        if (counts[strip] == 0)
            ts_sparse_strip(&frame, strip, &under, in_strip[strip], 0);
        else if (counts[strip] == 1)
            ts_sparse_strip(&frame, strip, &under, in_strip[strip], 1);
        else if (counts[strip] == 2)
            ts_sparse_strip(&frame, strip, &under, in_strip[strip], 2);
        else if (counts[strip] < TS_SPARSE_STRIP)
            ts_sparse_strip(&frame, strip, &under, in_strip[strip], TS_SPARSE_STRIP - 1);
        else
            ts_sparse_strip(&frame, strip, &under, in_strip[strip], TS_SPARSE_STRIP);
        canvas->written |= 1u << strip;
    }
    canvas->bottom &= ((int32_t)canvas->written >> TS_LANE_INDEX & 1) - 1;
}

/* Writes all of a plain bin, given all of its shapes. */
static void ts_paint_sparse_smooth(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin,
                                   const uint32_t *slots, uint32_t count) {
    ts_batch batch;
    ts_pixel pixels[TS_BIN_HEIGHT];
    const ts_pixel clear = {ts_splat(0), ts_splat(0), ts_splat(0), ts_splat(1)};
    TS_SIMD(ts_prepare_batch)(bin, slots, count, false, &batch);
    for (int strip = 0; strip < (bin->box.x1 - bin->box.x0) / TS_LANES; strip++) {
        const int32_t *tops = batch.top[strip], *bottoms = batch.bottom[strip];
        int32_t top = bin->box.y1 - bin->box.y0, bottom = 0;
        for (uint64_t rest = batch.touches[strip][0]; rest; rest &= rest - 1) {
            top = TS_MIN(top, tops[__builtin_ctzll(rest)]);
            bottom = TS_MAX(bottom, bottoms[__builtin_ctzll(rest)]);
        }
        for (int32_t row = top; row < bottom; row++)
            pixels[row] = clear;
        for (uint64_t rest = batch.touches[strip][0]; rest;)
            rest = ts_paint_smooth(pixels, bin, strip, top, bottom, &batch, 0, rest);
        ts_store_plain_strip(pixels, pass, bin, strip, (size_t)TS_MIN(top, bottom), (size_t)bottom);
    }
    canvas->written = TS_ALL_STRIPS;
}

#endif
