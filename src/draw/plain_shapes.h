/* A short cut through set-up for a word of slots, in loops that the compiler vectorises. It gives
 * the shapes of ts_fill_slot, and leaves to that whatever needs a branch: outlines, wrapping, and
 * any word with a triangle that is bad, far away or turned by a huge angle. */
#ifndef TS_DRAW_PLAIN_SHAPES_H
#define TS_DRAW_PLAIN_SHAPES_H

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

TS_INLINE const float *ts_word_of(const float *array, size_t first, const float *absent) {
    return array ? array + first : absent;
}

/* A radius of 0 leaves no area. The cimg rules would draw that, so they take `least` above it. */
TS_INLINE bool ts_turn_word(const ts_source *source, size_t first, float least,
                            ts_word_corners *restrict to) {
    __extension__ static const float zeros[TS_WORD], ones[TS_WORD] = {[0 ... TS_WORD - 1] = 1};
    const float *x = source->particles.x + first, *y = source->particles.y + first,
                *radius = source->particles.radius + first;
    const float *angle = ts_word_of(source->particles.angle, first, zeros);
    const float *velocity = ts_word_of(source->particles.velocity, first, zeros);
    const float *stretch = ts_word_of(source->particles.stretch, first, ones);
    int32_t plain = 1;
    for (int i = 0; i < TS_WORD; i++) {
        double degrees = ts_turned_angle(angle[i], velocity[i], source->time);
        float sine, cosine;
        plain &= (fabsf((float)degrees) < (float)TS_HUGE_ANGLE / 2) & (radius[i] >= least);
        ts_sincos_reduced(ts_without_turns(degrees), &sine, &cosine);
        ts_corners corners;
        ts_pose pose = ts_pose_of(x[i], y[i], radius[i] * cosine, radius[i] * sine, stretch[i]);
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
        to->flags[i] = shape.ink;
        to->top[i] = box.y0;
        to->bottom[i] = shows ? box.y1 : box.y0;
    }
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
