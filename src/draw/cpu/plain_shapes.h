/* A short cut through set-up for a word of slots, in loops that the compiler vectorises. It gives
 * the shapes of ts_fill_slot, and leaves to that whatever needs a branch: outlines, wrapping, and
 * any word with a triangle that is bad, far away or turned by a huge angle. */
#ifndef TS_DRAW_CPU_PLAIN_SHAPES_H
#define TS_DRAW_CPU_PLAIN_SHAPES_H

#include <float.h>

#include "draw/pass.h"

enum { TS_WORD = TS_CPU_SLOT_UNIT };

/* Both are in the order of the source. */
typedef struct ts_word_corners {
    float x[3][TS_WORD], y[3][TS_WORD];
} ts_word_corners;

typedef struct ts_word_shapes {
    int32_t x[3][TS_WORD], y[3][TS_WORD];
    uint32_t flags[TS_WORD];
    int32_t top[TS_WORD], bottom[TS_WORD]; /* of the box; equal if there is nothing to paint */
} ts_word_shapes;

typedef struct ts_word_arrays {
    const float *x, *y, *radius, *angle, *velocity, *stretch, *opacity;
} ts_word_arrays;

TS_INLINE ts_word_arrays ts_word_at(const ts_source *source, size_t first) {
    __extension__ static const float zeros[TS_WORD], ones[TS_WORD] = {[0 ... TS_WORD - 1] = 1};
    const trispawn_particles *p = &source->particles;
    return (ts_word_arrays){p->x + first,
                            p->y + first,
                            p->radius + first,
                            p->angle ? p->angle + first : zeros,
                            p->velocity ? p->velocity + first : zeros,
                            p->stretch ? p->stretch + first : ones,
                            p->opacity ? p->opacity + first : ones};
}

/* A radius of 0 leaves no area. The cimg rules would draw that, so they take `least` above it. */
TS_INLINE bool ts_turn_word(const ts_source *source, size_t first, float least,
                            ts_word_corners *restrict to) {
    const ts_word_arrays in = ts_word_at(source, first);
    int32_t plain = 1;
    for (int i = 0; i < TS_WORD; i++) {
        double degrees = ts_turned_angle(in.angle[i], in.velocity[i], source->time);
        float sine, cosine;
        plain &= (fabsf((float)degrees) < (float)TS_HUGE_ANGLE / 2) & (in.radius[i] >= least);
        trispawn_sincos_degrees(ts_without_turns(degrees), &sine, &cosine);
        ts_corners corners;
        ts_pose pose =
            ts_pose_of(in.x[i], in.y[i], in.radius[i] * cosine, in.radius[i] * sine, in.stretch[i]);
        ts_place_corners(&corners, &pose);
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            to->x[k][i] = corners.x[k];
            to->y[k][i] = corners.y[k];
        }
    }
    return plain;
}

/* Returns whether all are within reach, which none is that is not finite. */
TS_INLINE bool ts_place_word(const ts_source *source, size_t first, bool cimg,
                             ts_word_corners *restrict to) {
    if (source->corners) {
        const float *given = source->corners + 6 * first;
        for (int i = 0; i < TS_WORD; i++) {
            TS_UNROLL
            for (int k = 0; k < 3; k++) {
                to->x[k][i] = *given++;
                to->y[k][i] = *given++;
            }
        }
    } else if (!ts_turn_word(source, first, cimg ? FLT_MIN : 0, to)) {
        return false;
    }
    int32_t near = 1;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < TS_WORD; i++) {
            to->x[k][i] *= source->scale;
            to->y[k][i] *= source->scale;
            near &= (fabsf(to->x[k][i]) <= TRISPAWN_MAX_REACH) &
                    (fabsf(to->y[k][i]) <= TRISPAWN_MAX_REACH);
        }
    return near;
}

/* `cimg` and `centres` are constants wherever this is inlined. */
TS_INLINE void ts_snap_word(const ts_pass *pass, const ts_word_corners *corners, bool cimg,
                            bool centres, ts_word_shapes *restrict to) {
    const ts_box band = ts_band_of(pass);
    for (int i = 0; i < TS_WORD; i++) {
        ts_shape shape = {0};
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            shape.x[k] = ts_snap(corners->x[k][i], cimg);
            shape.y[k] = ts_snap(corners->y[k][i], cimg);
        }
        ts_box box = ts_shape_box(&shape, centres, band);
        bool shows = (ts_orient(&shape) | cimg) & (box.x0 < box.x1) & (box.y0 < box.y1);
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            to->x[k][i] = shape.x[k];
            to->y[k][i] = shape.y[k];
        }
        to->flags[i] = shape.color;
        to->top[i] = box.y0;
        to->bottom[i] = shows ? box.y1 : box.y0;
    }
}

typedef struct ts_word_discs {
    int32_t left[TS_WORD], right[TS_WORD], x[TS_WORD], y[TS_WORD], top[TS_WORD], bottom[TS_WORD];
    float lean[TS_WORD], half_height[TS_WORD], opacity[TS_WORD];
} ts_word_discs;

/* The same for soft discs, and ts_fill_soft_slot. */
TS_INLINE bool ts_make_plain_discs(const ts_pass *pass, size_t first, ts_word_discs *restrict to) {
    const ts_word_arrays in = ts_word_at(&pass->source, first);
    const ts_box band = ts_band_of(pass);
    const float scale = pass->source.scale, far = TRISPAWN_MAX_REACH / 2.0f;
    const float width = (float)pass->style.width, height = (float)pass->style.height;
    const double time = pass->source.time;
    int32_t plain = 1;
    for (int i = 0; i < TS_WORD; i++) {
        double degrees = ts_turned_angle(in.angle[i], in.velocity[i], time);
        float sine, cosine;
        trispawn_sincos_degrees(ts_without_turns(degrees), &sine, &cosine);
        ts_soft_extent e =
            ts_soft_extent_of(in.x[i], in.y[i], in.radius[i], in.stretch[i], sine, cosine, scale);
        bool near = (fabsf(e.x) + fabsf(e.y) + e.half_width + e.reach < far) &
                    (fabsf((float)degrees) < (float)TS_HUGE_ANGLE / 2);
        plain &= near & (0 * in.opacity[i] + 0 * in.radius[i] == 0);
        bool shows = (in.radius[i] > 0) & (in.opacity[i] > 0) & (e.x + e.half_width > 0) &
                     (e.y + e.reach > 0) & (e.x - e.half_width < width) & (e.y - e.reach < height);
        e = (ts_soft_extent){
            near ? e.x : 0,    near ? e.y : 0, near ? e.half_width : 1, 0, near ? e.skew : 0,
            near ? e.area : 1, e.dimming};
        ts_soft_disc disc = ts_snap_soft_disc(&e);
        ts_shape bounds = ts_bounds_of_soft_disc(&disc);
        ts_box box = ts_shape_box(&bounds, false, band);
        to->left[i] = disc.left, to->right[i] = disc.right, to->x[i] = disc.x, to->y[i] = disc.y;
        to->lean[i] = disc.lean, to->half_height[i] = disc.half_height;
        to->opacity[i] = TS_MIN(in.opacity[i], 1) * e.dimming;
        to->top[i] = box.y0;
        to->bottom[i] = (shows & (box.x0 < box.x1) & (box.y0 < box.y1)) ? box.y1 : box.y0;
    }
    return plain;
}

/* For elements first to first + TS_WORD - 1. Returns false if they must go the long way. */
TS_INLINE bool ts_make_plain_shapes(const ts_pass *pass, size_t first, ts_word_shapes *to) {
    const ts_style *style = &pass->style;
    ts_word_corners corners;
    if (!ts_place_word(&pass->source, first, ts_is_cimg(style->rule), &corners))
        return false;
    int32_t finite = 1;
    for (int i = 0; pass->source.particles.opacity && i < TS_WORD; i++)
        finite &= 0 * pass->source.particles.opacity[first + i] == 0;
    if (ts_is_cimg(style->rule))
        ts_snap_word(pass, &corners, true, false, to);
    else if (ts_samples_centres(style->rule))
        ts_snap_word(pass, &corners, false, true, to);
    else
        ts_snap_word(pass, &corners, false, false, to);
    return finite;
}

#endif
