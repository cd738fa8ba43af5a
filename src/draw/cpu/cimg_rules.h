/* Paints one triangle or line on a canvas as CImg does, or finds what it hides. */
#ifndef TS_DRAW_CPU_CIMG_RULES_H
#define TS_DRAW_CPU_CIMG_RULES_H

#include "draw/cpu/rules.h"
#include "draw/raster/cimg.h"

/* For each row of a bin, the pixels that a shape covers. */
typedef struct ts_spans {
    int32_t left[TS_BIN_HEIGHT], right[TS_BIN_HEIGHT];
} ts_spans;

TS_INLINE ts_lanes ts_opacity_in(const ts_spans *spans, int row, ts_int_lanes x, float opacity) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the row is in the box */
    return ts_pick(~(x - spans->left[row]) & (x - spans->right[row]), ts_splat(opacity),
                   ts_splat(0));
}

/* A row at a time, since each has its own way through the picture. */
static void ts_paint_textured(ts_canvas *canvas, const ts_bin *bin, const ts_shape *shape,
                              const ts_spans *spans, ts_box box, const ts_style *style) {
    const ts_cimg_mapping map = ts_cimg_mapping_of(shape, style);
    const ts_texture texture = style->texture;
    for (int row = box.y0 - bin->box.y0; row < box.y1 - bin->box.y0; row++) {
        int32_t left = TS_MAX(spans->left[row], box.x0), right = TS_MIN(spans->right[row], box.x1);
        if (left >= right)
            continue;
        const ts_cimg_row way = ts_cimg_row_of(&map, bin->box.y0 + row);
        for (int32_t x = left & -TS_LANES; x < right; x += TS_LANES) {
            ts_int_lanes places = {0};
            for (int lane = 0; lane < TS_LANES; lane++)
                places[lane] = (int32_t)ts_cimg_texel(&way, &texture, x + lane);
            ts_pixel color = ts_unpack((ts_int_lanes)ts_gather(texture.texels, places));
            ts_blend_cimg(&canvas->pixels[(x - bin->box.x0) / TS_LANES][row], &color,
                          ts_opacity_in(spans, row, TS_LANE_INDEX + x, shape->opacity));
        }
    }
}

TS_INLINE void ts_paint_cimg(ts_canvas *canvas, const ts_bin *bin, const ts_shape *shape,
                             ts_box box, const ts_style *style) {
    ts_footprint footprint = ts_footprint_of(canvas, bin, shape, box, false);
    ts_spans spans;
    if (!footprint.strips)
        return;
    if (shape->color & TS_IS_LINE) {
        ts_cimg_line line = ts_cimg_line_of(shape, style);
        for (int32_t y = box.y0; y < box.y1; y++)
            ts_cimg_line_span(&line, y, &spans.left[y - bin->box.y0],
                              &spans.right[y - bin->box.y0]);
    } else {
        ts_cimg_shape sorted = ts_cimg_shape_of(shape, style->rule);
        for (int32_t y = box.y0; y < box.y1; y++)
            ts_cimg_span(&sorted, y, &spans.left[y - bin->box.y0], &spans.right[y - bin->box.y0]);
    }
    if (shape->color & TS_IS_FILLED) {
        ts_paint_textured(canvas, bin, shape, &spans, box, style);
        return;
    }
    ts_brush brush = ts_brush_of(shape);
    ts_pixel color = ts_cimg_color(&brush);
    for (uint32_t rest = footprint.strips; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest);
        ts_int_lanes x = TS_LANE_INDEX + (bin->box.x0 + strip * TS_LANES);
        for (int row = footprint.top[strip]; row < footprint.bottom[strip]; row++)
            ts_blend_cimg(&canvas->pixels[strip][row], &color,
                          ts_opacity_in(&spans, row, x, brush.opacity));
    }
}

/* Clears the bit of each pixel that an opaque shape covers. Returns whether any is left. */
TS_INLINE bool ts_probe_cimg(uint64_t *open /* [TS_BIN_HEIGHT] */, const ts_bin *bin,
                             const ts_shape *shape, ts_box box, trispawn_rule rule) {
    ts_cimg_shape sorted = ts_cimg_shape_of(shape, rule);
    for (int32_t y = box.y0; y < box.y1; y++) {
        uint64_t *row = open + (y - bin->box.y0);
        if (!*row)
            continue;
        int32_t left, right;
        ts_cimg_span(&sorted, y, &left, &right);
        left = TS_MAX(left, box.x0);
        right = TS_MIN(right, box.x1);
        if (left < right)
            *row &= ~(UINT64_MAX >> (64 - (right - left)) << (left - bin->box.x0));
    }
    uint64_t any = 0;
    for (int row = 0; row < TS_BIN_HEIGHT; row++)
        any |= open[row];
    return any != 0;
}

#endif
