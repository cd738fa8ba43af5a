/* Finding the shapes near a window, in their order, and committing a round's results.
 *
 * The frame is cut into strips each way. For each side of a box and each strip, the index has the
 * set of shapes whose box starts in that strip or before, counting from that side. The shapes that
 * may meet a window are then what four sets share. */
#ifndef TS_FIT_INDEX_H
#define TS_FIT_INDEX_H

#include <math.h>

#include "fit/plan.h"

TS_INLINE uint32_t ts_fit_kind(const ts_fit_shape *shape) {
    return shape->look >> 24;
}

/* In hundredths, which are short in text. */
TS_INLINE float ts_fit_short_opacity(float opacity) {
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    return (float)(int32_t)(opacity * 100 + 0.5f) / 100;
}

/* Four points that hold the shape between them. */
TS_INLINE void ts_fit_hull(const ts_fit_shape *shape, float x[4], float y[4]) {
    const float *p = shape->p;
    if (ts_fit_kind(shape) == TRISPAWN_FIT_TRIANGLE) {
        x[0] = p[0], x[1] = p[2], x[2] = x[3] = p[4];
        y[0] = p[1], y[1] = p[3], y[2] = y[3] = p[5];
        return;
    }
    float dx = p[2] - p[0], dy = p[3] - p[1], share = 0.5f * p[4] / sqrtf(dx * dx + dy * dy);
    x[0] = p[0] - dy * share, x[1] = p[0] + dy * share;
    x[2] = p[2] + dy * share, x[3] = p[2] - dy * share;
    y[0] = p[1] + dx * share, y[1] = p[1] - dx * share;
    y[2] = p[3] - dx * share, y[3] = p[3] + dx * share;
}

TS_INLINE float ts_least_of_4(const float v[4]) {
    float a = TS_MIN(v[0], v[1]), b = TS_MIN(v[2], v[3]);
    return TS_MIN(a, b);
}

TS_INLINE float ts_most_of_4(const float v[4]) {
    float a = TS_MAX(v[0], v[1]), b = TS_MAX(v[2], v[3]);
    return TS_MAX(a, b);
}

TS_INLINE ts_fit_box ts_fit_box_round(const float x[4], const float y[4]) {
    ts_fit_box box = {ts_least_of_4(x), ts_least_of_4(y), ts_most_of_4(x), ts_most_of_4(y)};
    return box;
}

/* The strip that each side of a box lies in, counting from that side of the frame. */
TS_INLINE void ts_fit_strips(const ts_fit_plan *plan, ts_fit_box box, uint32_t strips[4]) {
    const float across = TS_FIT_STRIPS / plan->width, down = TS_FIT_STRIPS / plan->height;
    const float places[] = {box.left * across, box.top * down, box.right * across,
                            box.bottom * down};
    TS_UNROLL
    for (int side = 0; side < 4; side++) {
        float place = TS_MAX(places[side], 0.0f);
        uint32_t strip = (uint32_t)TS_MIN(place, TS_FIT_STRIPS - 1.0f);
        strips[side] = side < 2 ? strip : TS_FIT_STRIPS - 1 - strip;
    }
}

/* The four sets, of plan->words each, that all hold every shape that meets `box`. */
TS_INLINE void ts_fit_sets_near(const ts_fit_plan *plan, const ts_fit_picture *picture,
                                ts_fit_box box, const uint32_t *sets[4]) {
    uint32_t strips[4];
    ts_fit_strips(plan, box, strips);
    TS_UNROLL
    for (uint32_t side = 0; side < 4; side++)
        sets[side] = picture->index +
                     (side * TS_FIT_STRIPS + TS_FIT_STRIPS - 1 - strips[side ^ 2]) * plan->words;
}

TS_INLINE void ts_fit_flip(uint32_t *word, uint32_t bit) {
#ifdef __CUDA_ARCH__
    atomicXor(word, bit);
#else
    *word ^= bit;
#endif
}

TS_INLINE void ts_fit_store(const ts_fit_plan *plan, const ts_fit_picture *picture,
                            const ts_fit_result *result) {
    const uint32_t slot = result->slot;
    uint32_t from[4] = {TS_FIT_STRIPS, TS_FIT_STRIPS, TS_FIT_STRIPS, TS_FIT_STRIPS};
    uint32_t to[4] = {TS_FIT_STRIPS, TS_FIT_STRIPS, TS_FIT_STRIPS, TS_FIT_STRIPS};
    if (picture->shapes[slot].look)
        ts_fit_strips(plan, picture->boxes[slot], from);
    if (result->shape.look) {
        float x[4], y[4];
        ts_fit_hull(&result->shape, x, y);
        ts_fit_box box = ts_fit_box_round(x, y);
        picture->boxes[slot] = box;
        ts_fit_strips(plan, box, to);
    }
    picture->shapes[slot] = result->shape;
    picture->gains[slot] = result->gain;
    TS_UNROLL
    for (uint32_t side = 0; side < 4; side++) {
        uint32_t *words = picture->index + side * TS_FIT_STRIPS * plan->words + slot / 32;
        for (uint32_t s = TS_MIN(from[side], to[side]); s < TS_MAX(from[side], to[side]); s++)
            ts_fit_flip(words + s * plan->words, 1u << slot % 32);
    }
}

/* Change `change` of the round's `refined + births`. No two of them touch one slot. */
TS_INLINE void ts_fit_commit(const ts_fit_plan *plan, const ts_fit_round *round,
                             const ts_fit_picture *picture, uint32_t change) {
    const ts_fit_result *best = picture->results + change;
    float least = 0;
    if (change >= round->refined) {
        const ts_fit_result *trials = best =
            picture->results + round->refined + (change - round->refined) * round->trials;
        for (uint32_t i = 1; i < round->trials; i++)
            best = trials[i].gain > best->gain ? trials + i : best;
        /* A newcomer has yet to be refined, and the others have yet to make up for its rival. */
        least = (1 - 0.3f * round->left) * picture->gains[best->slot];
    }
    if (best->gain >= least)
        ts_fit_store(plan, picture, best);
}

#endif
