/* A pass is what a back end paints in one go, into one band of rows. It is a slice of one layer, or
 * of several: each slice is set up in turn, in slots of its own, and then all are painted. */
#ifndef TS_DRAW_PASS_H
#define TS_DRAW_PASS_H

#include "core/backend.h"
#include "core/pixels.h"
#include "draw/geometry/figure.h"

enum { TS_BAND_ALIGNMENT = 64, TS_SAVED_PIXEL_BYTES = 16 };

/* A slice takes a whole number of these. */
enum { TS_CPU_SLOT_UNIT = 64, TS_GPU_SLOT_UNIT = 256 };

/* In place of the index at which a tile was finished. */
#define TS_UNFINISHED UINT64_MAX

typedef enum ts_pass_kind {
    /* Front to back. A tile is written once it is finished, and is saved for the next pass if not.
     */
    TS_PASS_BLEND,
    /* The same with the cimg rules' opaque triangles. It writes no pixel, but notes for each tile
     * the index below which everything is hidden. */
    TS_PASS_PROBE,
    /* The cimg rules, back to front. It writes every pixel. */
    TS_PASS_CIMG
} ts_pass_kind;

typedef struct ts_pass {
    /* The slice in hand. */
    ts_source source; /* `count` triangles for each picture, one picture after another */
    uint64_t first;   /* the index of the slice's lowest triangle */
    uint32_t count;
    uint32_t first_slot;
    ts_style style;

    ts_pass_kind kind;
    uint32_t slots;       /* of all the slices, for each picture */
    bool additive;        /* some layer of the picture adds light */
    bool occluded;        /* a layer of this pass, or above it, is not light */
    trispawn_frame frame; /* several pictures only if one slice holds all of each */
    trispawn_frame under; /* the background, which may be the frame; no pixels for a colour */
    uint32_t under_color; /* packed */
    bool translucent;     /* the background's alpha takes part in blending */
    uint32_t top, bottom; /* the band; `top` is a multiple of TS_BAND_ALIGNMENT */
    bool resumes;         /* earlier passes left their tiles, to be carried on or started from */
    bool last;            /* no later pass of this kind follows */
    bool waits;           /* the next pass depends on whether any pixel is left open */
    bool starts_layer;    /* no slice of the layer in hand came before */
    double progress[2];   /* the share of the call that is done before and after */
} ts_pass;

/* Shapes take slots in the order in which they are painted. Here and below, slots count from the
 * first of the slice in hand. */
TS_INLINE uint32_t ts_slot_count(const ts_pass *pass) {
    return pass->count * ts_shapes_per_triangle(&pass->style);
}

/* For a cimg pass: the first slot that matters to a tile which was finished at `index`. */
TS_INLINE uint32_t ts_first_visible_slot(const ts_pass *pass, uint64_t index) {
    if (index == TS_UNFINISHED || index < pass->first)
        return 0;
    return (uint32_t)TS_MIN(index - pass->first, pass->count) *
           ts_shapes_per_triangle(&pass->style);
}

TS_INLINE ts_box ts_band_of(const ts_pass *pass) {
    ts_box band = {0, (int32_t)pass->top, (int32_t)pass->frame.width, (int32_t)pass->bottom};
    return band;
}

/* Which triangle of the slice a slot belongs to. */
TS_INLINE uint32_t ts_triangle_in_slot(const ts_pass *pass, uint32_t slot) {
    uint32_t parts = ts_shapes_per_triangle(&pass->style), place = parts == 1 ? slot : slot / parts;
    return pass->kind == TS_PASS_CIMG ? place : pass->count - 1 - place;
}

TS_INLINE ts_corners ts_slot_corners(const ts_pass *pass, uint32_t picture, uint32_t slot) {
    return ts_corners_at(&pass->source,
                         (size_t)picture * pass->count + ts_triangle_in_slot(pass, slot));
}

/* Makes the shape for a slot from its corners, and returns its box in the band, which is empty if
 * there is nothing to paint. A bad triangle sets `fault`. */
TS_INLINE ts_box ts_fill_slot(const ts_pass *pass, uint32_t picture, uint32_t slot,
                              ts_corners corners, ts_shape *shape, uint64_t *fault) {
    uint32_t parts = ts_shapes_per_triangle(&pass->style), i = ts_triangle_in_slot(pass, slot);
    ts_fault_kind kind = TS_FAULT_NONE;
    if (ts_make_shape(&pass->source, &pass->style, &corners, (size_t)picture * pass->count + i,
                      pass->first + i, parts == 1 ? 0 : slot % parts, shape, &kind))
        return ts_shape_box(shape, ts_samples_centres(pass->style.rule), ts_band_of(pass));
    if (kind != TS_FAULT_NONE)
        *fault = ts_fault(kind, pass->first + i);
    ts_box none = {0, 0, 0, 0};
    return none;
}

/* The same for a soft disc. */
TS_INLINE ts_box ts_fill_soft_slot(const ts_pass *pass, uint32_t picture, uint32_t slot,
                                   ts_shape *shape, uint64_t *fault) {
    uint32_t i = ts_triangle_in_slot(pass, slot);
    ts_fault_kind kind = TS_FAULT_NONE;
    ts_soft_disc disc;
    ts_box box = {0, 0, 0, 0};
    if (ts_make_soft_disc(&pass->source, &pass->style, (size_t)picture * pass->count + i,
                          pass->style.wraps ? slot % ts_shapes_per_triangle(&pass->style) : 0,
                          &disc, &kind)) {
        ts_shape bounds = ts_bounds_of_soft_disc(&disc);
        box = ts_shape_box(&bounds, false, ts_band_of(pass));
        memcpy(shape, &disc, sizeof disc);
    }
    if (kind != TS_FAULT_NONE)
        *fault = ts_fault(kind, pass->first + i);
    return box;
}

/* The same for a figure, which goes to place `at` of `figures`. */
TS_INLINE ts_box ts_fill_figure_slot(const ts_pass *pass, uint32_t picture, uint32_t slot,
                                     ts_figures figures, size_t at, ts_shape *shape,
                                     uint64_t *fault) {
    uint32_t i = ts_triangle_in_slot(pass, slot);
    ts_fault_kind kind = TS_FAULT_NONE;
    ts_figure figure = {{{0, 0}, {0, 0}}, 0, 0, NULL, 0, {0, TS_NOTHING}, {{0, 0, 0}, {0, 0, 0}}};
    ts_box box = {0, 0, 0, 0};
    if (ts_make_figure(&pass->source, &pass->style, (size_t)picture * pass->count + i,
                       pass->first + i, slot % ts_shapes_per_triangle(&pass->style), shape, &figure,
                       figures.points + at * ts_points_per_figure(&pass->style), &kind)) {
        figures.records[at] = figure;
        box = ts_shape_box(shape, ts_samples_centres(pass->style.rule), ts_band_of(pass));
    }
    if (kind != TS_FAULT_NONE)
        *fault = ts_fault(kind, pass->first + i);
    return box;
}

/* Finds the pass room for its figures, if it has any. */
static inline trispawn_status ts_reserve_figures(trispawn_context *context, ts_space space,
                                                 const ts_pass *pass, ts_figures *figures) {
    size_t slots = (size_t)pass->frame.count * pass->slots;
    if (!pass->style.corners)
        return TRISPAWN_OK;
    TS_TRY(ts_reserve(context, TS_USE_DRAW_FIGURES, space, slots * ts_figure_bytes(&pass->style),
                      &figures->records));
    figures->points = (ts_point *)(figures->records + slots);
    return TRISPAWN_OK;
}

TS_BEGIN_C

/* For copies of one pass, each with another slice in hand. */
typedef trispawn_status ts_set_up_slice_fn(trispawn_context *context, const ts_pass *slices,
                                           uint32_t count);
TS_BACKEND_DECLARE(ts_set_up_slice_fn, set_up);

/* Sets *finished if no pixel is left open. It waits for the GPU only if the pass says so. */
typedef trispawn_status ts_paint_fn(trispawn_context *context, const ts_pass *pass, bool *finished);
TS_BACKEND_DECLARE(ts_paint_fn, paint);

TS_END_C

#endif
