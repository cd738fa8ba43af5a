/* The start of a visit: which shape it is for, and the window that it looks through. */
#ifndef TS_FIT_VISIT_H
#define TS_FIT_VISIT_H

#include <trispawn/math/distributions.h>
#include <trispawn/math/extra.h>
#include <trispawn/math/generators.h>

#include "fit/index.h"

enum { TS_FIT_STEPS = 14, TS_FIT_TRIAL_ROWS = 16, TS_FIT_TRIAL_STEPS = 8, TS_FIT_TRIAL_STARTS = 2 };

/* Point (x, y) of the window lies at origin + x * column + y * row. Its samples are at
 * (i + ts_fit_dither(j), j + 0.5). */
typedef struct ts_fit_window {
    float origin[2], column[2], row[2];
    float to_x[2], to_y[2]; /* the inverse, from the origin */
    float cell;             /* a sample's area */
    float filter;           /* the width over which edges are blurred, like the picture's */
    float filter_rows;      /* the rows that half of that may span */
    ts_fit_box box;
    uint32_t rows;
} ts_fit_window;

typedef struct ts_fit_visit {
    ts_fit_window window;
    ts_fit_shape shape; /* of a trial, only the look and the opacity */
    uint32_t slot;
    uint32_t starts, steps; /* the first `starts` of its steps try wholly new shapes */
    uint32_t runs;          /* picks the moves of each step */
    float reach, temperature;
    float rate;         /* the share of its change that the shape takes, which averages out noise */
    float grain;        /* it ends on multiples of this: 1, or in its last visit TS_FIT_GRAIN */
    ts_fit_level level; /* of the mipmaps */
    float to_texels[2];
} ts_fit_visit;

/* Rows are shifted by the golden ratio, so that an edge along them is placed to a small share of a
 * column. */
TS_INLINE float ts_fit_dither(uint32_t row) {
    return (float)((row * 633 + 160) % 1024 * 2 + 1) * (1.0f / 2048);
}

TS_INLINE float ts_fit_half_word(uint32_t word, int half) {
    return (float)(word >> 16 * half & 0xFFFF) * 0x1p-16f;
}

/* Where the moves of a step start. */
TS_INLINE uint32_t ts_fit_run(const ts_fit_visit *visit, uint32_t step) {
    return trispawn_one_of(TS_FIT_MOVES, visit->runs * (2 * step + 1));
}

/* From the origin and the window's whole sides, in `column` and `row`. */
TS_INLINE void ts_fit_open_window(ts_fit_window *window, uint32_t rows) {
    const float *o = window->origin;
    float *c = window->column, *r = window->row;
    const float x[] = {o[0], o[0] + c[0], o[0] + r[0], o[0] + c[0] + r[0]};
    const float y[] = {o[1], o[1] + c[1], o[1] + r[1], o[1] + c[1] + r[1]};
    const float per_row = 1 / (float)rows;
    window->box = ts_fit_box_round(x, y);
    window->rows = rows;
    c[0] *= 1.0f / TS_FIT_COLUMNS, c[1] *= 1.0f / TS_FIT_COLUMNS;
    r[0] *= per_row, r[1] *= per_row;
    window->cell = c[0] * r[1] - c[1] * r[0];
    const float inverse = 1 / window->cell;
    window->to_x[0] = r[1] * inverse, window->to_x[1] = -r[0] * inverse;
    window->to_y[0] = -c[1] * inverse, window->to_y[1] = c[0] * inverse;
}

/* The rows are stacked along the shape's longest side, and slant so that none lies along an end. */
TS_INLINE void ts_fit_window_round(const ts_fit_plan *plan, const ts_fit_round *round,
                                   const ts_fit_shape *shape, const uint32_t random[2],
                                   ts_fit_window *window) {
    float x[4], y[4], along[2] = {0, 0}, longest = 0, us[4], vs[4];
    ts_fit_hull(shape, x, y);
    TS_UNROLL
    for (int k = 0; k < 4; k++) {
        float dx = x[(k + 1) % 4] - x[k], dy = y[(k + 1) % 4] - y[k], squared = dx * dx + dy * dy;
        if (squared > longest)
            longest = squared, along[0] = dx, along[1] = dy;
    }
    const float length = sqrtf(longest), per_length = 1 / length;
    along[0] *= per_length, along[1] *= per_length;
    TS_UNROLL
    for (int k = 0; k < 4; k++)
        us[k] = (x[k] - x[0]) * along[1] - (y[k] - y[0]) * along[0];
    const float width = ts_most_of_4(us) - ts_least_of_4(us);
    const float slant = (random[0] & 1 ? 0.7f : -0.7f) * length / ((float)round->rows * width);
    TS_UNROLL
    for (int k = 0; k < 4; k++)
        vs[k] = (x[k] - x[0]) * along[0] + (y[k] - y[0]) * along[1] - slant * us[k];
    const float share = 0.14f * round->reach + 0.02f, least = 1.7f * plan->pixel;
    const float beside = share * width + least, beyond = share * length + least;
    const float u = ts_least_of_4(us) - beside * (0.7f + 0.6f * ts_fit_half_word(random[1], 0));
    const float v = ts_least_of_4(vs) - beyond * (0.7f + 0.6f * ts_fit_half_word(random[1], 1));
    const float across[] = {along[1] + slant * along[0], slant * along[1] - along[0]};
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        window->origin[axis] = (axis ? y[0] : x[0]) + u * across[axis] + v * along[axis];
        window->column[axis] = (width + 2 * beside) * across[axis];
        window->row[axis] = (ts_most_of_4(vs) - ts_least_of_4(vs) + 2 * beyond) * along[axis];
    }
    ts_fit_open_window(window, round->rows);
}

/* Anywhere, or beside a shape, since shapes gather where the detail is. */
TS_INLINE void ts_fit_trial_window(const ts_fit_plan *plan, const ts_fit_round *round,
                                   const ts_fit_picture *picture, const uint32_t random[4],
                                   ts_fit_window *window) {
    float centre[] = {ts_fit_half_word(random[0], 0), ts_fit_half_word(random[0], 1)}, along[2];
    const uint32_t other = trispawn_one_of(round->placed, random[1]);
    const float spacing = sqrtf(plan->width * plan->height / (float)(round->placed + 1));
    float size = 0.8f * spacing * trispawn_exp2(1.6f * ts_fit_half_word(random[2], 0));
    if (random[1] % 8 < 3 && picture->shapes[other].look) {
        const ts_fit_box box = picture->boxes[other];
        const float width = box.right - box.left, height = box.bottom - box.top;
        centre[0] = box.left + width * (1.5f * centre[0] - 0.25f);
        centre[1] = box.top + height * (1.5f * centre[1] - 0.25f);
        size = TS_MIN(size, 0.6f * (width + height));
    } else {
        centre[0] *= plan->width;
        centre[1] *= plan->height;
    }
    size = TS_MAX(size, 6 * plan->pixel);
    const float aspect = 1 + ts_fit_half_word(random[2], 1);
    trispawn_sincos_degrees(180 * ts_fit_half_word(random[3], 0), &along[1], &along[0]);
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        window->column[axis] = size / aspect * (axis ? -along[0] : along[1]);
        window->row[axis] = size * aspect * along[axis];
        float side = axis ? plan->height : plan->width;
        window->origin[axis] = TS_MIN(TS_MAX(centre[axis], 0.0f), side) -
                               0.5f * (window->column[axis] + window->row[axis]);
    }
    ts_fit_open_window(window, TS_FIT_TRIAL_ROWS);
}

/* The least useful of a birth's share of the shapes that the next round visits. */
TS_INLINE uint32_t ts_fit_rival(const ts_fit_round *round, const ts_fit_picture *picture,
                                uint32_t birth) {
    uint32_t rival = (round->number + 1) % TS_FIT_CLASSES + birth * TS_FIT_CLASSES;
    float least = INFINITY;
    for (uint32_t i = rival; i < round->placed; i += round->births * TS_FIT_CLASSES)
        if (picture->gains[i] <= least)
            least = picture->gains[i], rival = i;
    return rival;
}

/* About what one more shape would gain. */
TS_INLINE float ts_fit_small_gain(const ts_fit_round *round, const ts_fit_picture *picture,
                                  uint32_t random) {
    float least = INFINITY;
    TS_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        float gain = picture->gains[trispawn_one_of(round->placed, random + i * 0x9E3779B9u)];
        least = TS_MIN(least, gain);
    }
    return least;
}

/* One of the bits of `kinds`. */
TS_INLINE uint32_t ts_fit_any_kind(uint32_t kinds, uint32_t random) {
    for (uint32_t skip = random % ((kinds & 1) + (kinds >> 1 & 1) + (kinds >> 2)); skip; skip--)
        kinds &= kinds - 1;
    return kinds & (0 - kinds);
}

/* The coarsest level whose texels are well within a sample. */
TS_INLINE uint32_t ts_fit_choose_level(const ts_fit_plan *plan, ts_fit_visit *visit) {
    uint32_t level = 0;
    float texel = plan->pixel * plan->pixel * 16, scale = 1;
    for (; level + 1 < plan->levels && texel < visit->window.cell; level++)
        texel *= 4, scale *= 0.5f;
    const float *to_y = visit->window.to_y;
    visit->window.filter = 1.25f * plan->pixel / scale; /* a texel, and the filtering */
    visit->window.filter_rows =
        0.5f * visit->window.filter * sqrtf(to_y[0] * to_y[0] + to_y[1] * to_y[1]);
    visit->level = plan->mipmap[level];
    visit->to_texels[0] = scale * (float)plan->mipmap[0].width / plan->width;
    visit->to_texels[1] = scale * (float)plan->mipmap[0].height / plan->height;
    return level;
}

/* Sets up visit `number` of a round. Returns false if there is nothing to do; the slot is always
 * set. */
TS_INLINE bool ts_fit_begin_visit(const ts_fit_plan *plan, const ts_fit_round *round,
                                  const ts_fit_picture *picture, uint32_t number,
                                  ts_fit_visit *visit) {
    uint32_t random[4];
    trispawn_philox(plan->seed, round->number, number, random);
    visit->runs = random[3] * 0x9E3779B9u;
    if (number < round->refined) {
        visit->slot = round->number % TS_FIT_CLASSES + number * TS_FIT_CLASSES;
        visit->shape = picture->shapes[visit->slot];
        if (!visit->shape.look)
            return false;
        ts_fit_window_round(plan, round, &visit->shape, random, &visit->window);
        visit->starts = 0;
        visit->steps = TS_FIT_STEPS;
        visit->reach = round->reach;
        visit->temperature =
            round->heat * ts_fit_small_gain(round, picture, random[2]) / visit->window.cell;
    } else {
        const uint32_t birth = (number - round->refined) / round->trials;
        const uint32_t grey = 0x808080;
        const ts_fit_shape shape = {{0, 0, 0, 0, 0, 0},
                                    ts_fit_any_kind(plan->shapes, random[3] >> 16) << 24 | grey,
                                    plan->opacity > 0 ? plan->opacity : 0.65f};
        visit->slot = round->grows ? round->placed + birth : ts_fit_rival(round, picture, birth);
        visit->shape = shape;
        ts_fit_trial_window(plan, round, picture, random, &visit->window);
        visit->starts = TS_FIT_TRIAL_STARTS;
        visit->steps = TS_FIT_TRIAL_STEPS;
        visit->reach = 2;
        visit->temperature = 0;
    }
    /* A large shape is seen coarsely, so it comes to rest early, and small ones mend its edges. */
    const uint32_t level = ts_fit_choose_level(plan, visit);
    const float left = round->left - 0.04f * (float)TS_MIN(level, 3);
    const bool refines = number < round->refined;
    visit->rate = refines ? TS_MIN(0.25f + 1.7f * left, 1) : 1;
    visit->grain = left < 0.99f * round->sweep ? TS_FIT_GRAIN : 1;
    return left >= 0 || !refines;
}

#endif
