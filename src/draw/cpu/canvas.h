/* A bin's pixels while it is painted, and their way from and to the frame. */
#ifndef TS_DRAW_CPU_CANVAS_H
#define TS_DRAW_CPU_CANVAS_H

#include "draw/cpu/frame_lanes.h"
#include "draw/cpu/strips.h"
#include "draw/raster/blend.h"

typedef struct ts_canvas {
    /* The spare row keeps the strips out of each other's cache sets. */
    ts_pixel pixels[TS_STRIPS][TS_BIN_HEIGHT + 1];
    ts_int_lanes top, bottom; /* for each strip, the rows outside which it is finished */
    uint32_t blank;           /* a bit for each strip that holds nothing yet, not even zeros */
    uint32_t written;         /* and for each that is in the frame already */
} ts_canvas;

TS_INLINE int ts_lanes_in(const ts_bin *bin, int32_t x) {
    return TS_MIN(bin->box.x1 - x, TS_LANES);
}

/* A bit for each strip that meets the frame. */
TS_INLINE uint32_t ts_strips_in(const ts_bin *bin) {
    return (1u << TS_CEIL_DIV(bin->box.x1 - bin->box.x0, TS_LANES)) - 1;
}

/* Opens the rows of the strips that lie in the frame. */
TS_INLINE void ts_open_rows(ts_canvas *canvas, const ts_bin *bin) {
    canvas->blank = canvas->written = 0;
    canvas->top = (ts_int_lanes){0};
    canvas->bottom =
        (TS_LANE_INDEX * TS_LANES < bin->box.x1 - bin->box.x0) & (bin->box.y1 - bin->box.y0);
}

/* Clears those of the strips that are blank. Pixels past the frame start out finished. */
TS_INLINE void ts_touch_strips(ts_canvas *canvas, const ts_bin *bin, uint32_t strips) {
    for (uint32_t rest = strips & canvas->blank; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest);
        ts_int_lanes inside = TS_LANE_INDEX + strip * TS_LANES < bin->box.x1 - bin->box.x0;
        ts_pixel clear = {.transmittance = ts_to_float(inside & 1)};
        TS_UNROLL
        for (int row = 0; row < TS_BIN_HEIGHT; row++)
            canvas->pixels[strip][row] = clear;
    }
    canvas->blank &= ~strips;
}

/* For the cimg rules, which paint over the background itself. */
TS_INLINE void ts_load_canvas(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin) {
    const trispawn_frame under = pass->under;
    ts_int_lanes color = (ts_int_lanes){0} + (int32_t)pass->under_color;
    for (int32_t y = bin->box.y0; y < bin->box.y1; y++)
        for (int32_t x = bin->box.x0, strip = 0; x < bin->box.x1; x += TS_LANES, strip++)
            canvas->pixels[strip][y - bin->box.y0] =
                ts_unpack(under.pixels ? ts_read_lanes(&under, bin->picture, (size_t)x, (size_t)y,
                                                       ts_lanes_in(bin, x))
                                       : color);
}

/* The commonest case: whole strips of interleaved RGB, over a colour. */
TS_INLINE bool ts_is_plain(const ts_pass *pass, const ts_bin *bin) {
    return pass->kind == TS_PASS_BLEND && !pass->under.pixels && pass->frame.channels == 3 &&
           pass->frame.layout == TRISPAWN_LAYOUT_INTERLEAVED && bin->box.x1 % TS_LANES == 0;
}

/* A plain bin as a frame of its own, whose layout the compiler can see. */
TS_INLINE trispawn_frame ts_plain_frame(const ts_pass *pass, const ts_bin *bin) {
    return (trispawn_frame){
        .pixels = ts_pixel_at(&pass->frame, bin->picture, (size_t)bin->box.x0, (size_t)bin->box.y0),
        .width = (uint32_t)(bin->box.x1 - bin->box.x0),
        .height = (uint32_t)(bin->box.y1 - bin->box.y0),
        .channels = 3,
        .row_pitch = pass->frame.row_pitch,
        .plane_pitch = 1,
    };
}

/* Only rows top to bottom - 1 of the strip are read. The others are bare background. */
TS_INLINE void ts_store_plain_strip(const ts_pixel *pixels, const ts_pass *pass, const ts_bin *bin,
                                    int strip, size_t top, size_t bottom) {
    const trispawn_frame frame = ts_plain_frame(pass, bin);
    const ts_int_lanes color = (ts_int_lanes){0} + (int32_t)pass->under_color;
    const ts_pixel under = ts_unpack(color);
    const size_t x = (size_t)strip * TS_LANES;
    for (size_t row = 0; row < top; row++)
        ts_write_lanes(&frame, 0, x, row, TS_LANES, color);
    for (size_t row = top; row < bottom; row++)
        ts_write_lanes(&frame, 0, x, row, TS_LANES, ts_over_solid(pixels + row, &under));
    for (size_t row = bottom; row < frame.height; row++)
        ts_write_lanes(&frame, 0, x, row, TS_LANES, color);
}

TS_INLINE void ts_store_plain(const ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin) {
    for (int strip = 0; strip < (bin->box.x1 - bin->box.x0) / TS_LANES; strip++)
        if (!(canvas->written >> strip & 1))
            ts_store_plain_strip(canvas->pixels[strip], pass, bin, strip, 0,
                                 canvas->blank >> strip & 1 ? 0
                                                            : (size_t)(bin->box.y1 - bin->box.y0));
}

/* Stores the strips that are not blank. */
TS_INLINE void ts_store_any(const ts_canvas *canvas, const ts_pass pass, const ts_bin bin) {
    ts_pixel under = ts_unpack((ts_int_lanes){0} + (int32_t)pass.under_color);
    const uint32_t strips = ~canvas->blank & ts_strips_in(&bin);
    for (int32_t y = bin.box.y0; y < bin.box.y1; y++)
        for (uint32_t rest = strips; rest; rest &= rest - 1) {
            const int32_t strip = __builtin_ctz(rest), x = bin.box.x0 + strip * TS_LANES;
            const ts_pixel *pixel = &canvas->pixels[strip][y - bin.box.y0];
            int count = ts_lanes_in(&bin, x);
            if (pass.kind == TS_PASS_BLEND && pass.under.pixels)
                under =
                    ts_unpack(ts_read_lanes(&pass.under, bin.picture, (size_t)x, (size_t)y, count));
            ts_int_lanes packed = pass.kind == TS_PASS_CIMG
                                      ? ts_pack_cimg(pixel)
                                      : ts_over(pixel, &under, pass.translucent, pass.additive);
            ts_write_lanes(&pass.frame, bin.picture, (size_t)x, (size_t)y, count, packed);
        }
}

TS_INLINE void ts_store_color(const trispawn_frame frame, const ts_bin bin, uint32_t strips,
                              uint32_t color) {
    for (uint32_t rest = strips & ts_strips_in(&bin); rest; rest &= rest - 1) {
        const int32_t x = bin.box.x0 + __builtin_ctz(rest) * TS_LANES;
        for (int32_t y = bin.box.y0; y < bin.box.y1; y++)
            ts_write_lanes(&frame, bin.picture, (size_t)x, (size_t)y, ts_lanes_in(&bin, x),
                           (ts_int_lanes){0} + (int32_t)color);
    }
}

TS_INLINE void ts_store_canvas(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin) {
    /* Or millions of bright shapes would overflow the rounding to whole levels. */
    for (uint32_t rest = pass->additive ? ~canvas->blank & TS_ALL_STRIPS : 0; rest;
         rest &= rest - 1)
        for (int row = 0; row < TS_BIN_HEIGHT; row++)
            ts_clip_light(&canvas->pixels[__builtin_ctz(rest)][row]);
    if (ts_is_plain(pass, bin)) {
        ts_store_plain(canvas, pass, bin);
    } else {
        /* Blank strips take a colour as it is, and leave a solid frame as it is. */
        if (!pass->under.pixels)
            ts_store_color(pass->frame, *bin, canvas->blank, pass->under_color);
        else if (pass->translucent || pass->under.pixels != pass->frame.pixels)
            ts_touch_strips(canvas, bin, TS_ALL_STRIPS);
        ts_store_any(canvas, *pass, *bin);
    }
}

#endif
