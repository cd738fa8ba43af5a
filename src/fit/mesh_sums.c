#include "fit/mesh_sums.h"

#include <stdlib.h>

/* A level of alpha counts as this many levels of a colour, so that outlines come first. */
static const float ALPHA_SCALE = 1.5f;
static const float OPAQUE_ALPHA = 240; /* a part with more is taken to be opaque */
/* An edge that moves sideways by more pixels than this in a row is sampled at every grid step. */
static const float SHALLOW = 3;

static bool is_opaque(const ts_mesh_target *target) {
    for (size_t i = 0; i < (size_t)target->width * target->height; i++)
        if (target->pixels[4 * i + 3] != 255)
            return false;
    return true;
}

/* Centred on grey, which puts black and white equally far from transparent. */
static ts_mesh_color color_of(const uint8_t pixel[4], bool opaque) {
    float alpha = pixel[3], grey = alpha / 2;
    return (ts_mesh_color){pixel[0] - grey, pixel[1] - grey, pixel[2] - grey,
                           opaque ? 0 : alpha * ALPHA_SCALE};
}

/* On a soft outline, this is the alpha of what it surrounds. */
static uint8_t alpha_near(const ts_mesh_target *target, size_t x, size_t y, size_t reach) {
    uint8_t most = 0;
    for (size_t v = y - TS_MIN(y, reach); v <= y + reach && v < target->height; v += reach)
        for (size_t u = x - TS_MIN(x, reach); u <= x + reach && u < target->width; u += reach)
            most = TS_MAX(most, target->pixels[4 * (v * target->width + u) + 3]);
    return TS_MAX(most, target->pixels[4 * (y * target->width + x) + 3]);
}

static void sum_row(const ts_mesh_sums *sums, const ts_mesh_target *target, uint32_t y) {
    double color[4] = {0}, squares = 0, weights = 0, opacities = 0;
    for (size_t x = 0; x < sums->stride; x++) {
        size_t at = y * sums->stride + x, pixel = (size_t)y * target->width + x;
        sums->colors[at] =
            (ts_mesh_color){(float)color[0], (float)color[1], (float)color[2], (float)color[3]};
        sums->squares[at] = (float)squares;
        if (sums->weights)
            sums->weights[at] = (float)weights;
        if (sums->opacities)
            sums->opacities[at] = (float)opacities;
        if (x >= target->width)
            continue;
        ts_mesh_color own = color_of(target->pixels + 4 * pixel, !sums->opacities);
        double weight = target->weights ? target->weights[pixel] / 256.0 : 1;
        for (int c = 0; c < 4; c++)
            color[c] += weight * own[c];
        squares += weight * ts_mesh_square(own);
        weights += weight;
        if (own[3] > 0)
            opacities += weight * own[3] * alpha_near(target, x, y, (size_t)2 * sums->zoom);
    }
}

bool ts_mesh_sums_build(ts_mesh_sums *sums, const ts_mesh_target *target, uint32_t zoom) {
    /* A sample on the right border reads one entry past the row's total. */
    *sums = (ts_mesh_sums){.stride = (size_t)target->width + 2, .zoom = (int32_t)zoom};
    size_t entries = sums->stride * target->height;
    if (!(sums->colors = malloc(entries * sizeof *sums->colors)) ||
        !(sums->squares = malloc(entries * sizeof(float))) ||
        (target->weights && !(sums->weights = malloc(entries * sizeof(float)))) ||
        (!is_opaque(target) && !(sums->opacities = malloc(entries * sizeof(float)))))
        return false;
    for (uint32_t y = 0; y < target->height; y++)
        sum_row(sums, target, y);
    double alpha = 0, opacity = 0;
    for (size_t last = sums->stride - 1; sums->opacities && last < entries; last += sums->stride) {
        alpha += sums->colors[last][3];
        opacity += sums->opacities[last];
    }
    sums->is_hard = opacity > alpha * OPAQUE_ALPHA;
    return true;
}

void ts_mesh_sums_release(ts_mesh_sums *sums) {
    free(sums->colors);
    free(sums->squares);
    free(sums->weights);
    free(sums->opacities);
    *sums = (ts_mesh_sums){0};
}

/* The tables to integrate. Inlining drops the work for one that is a constant false. */
typedef struct integrand {
    const ts_mesh_color *colors;
    const float *values;
    bool has_colors, has_values;
} integrand;

/* Adds the prefix sums at `x`, in pixels with 32 bits of fraction, for `height` rows. */
TS_INLINE void sample(integrand of, size_t row, int64_t x, float height, ts_mesh_sum *sum) {
    size_t at = row + (size_t)(x >> 32);
    float share = (float)(int32_t)((uint32_t)x >> 8) * 0x1p-24f;
    if (of.has_colors)
        sum->color += (of.colors[at] + (of.colors[at + 1] - of.colors[at]) * share) * height;
    if (of.has_values)
        sum->weight += (of.values[at] + (of.values[at + 1] - of.values[at]) * share) * height;
}

/* By the midpoint rule, always downwards, so that both sides of an edge get the same bits. */
TS_INLINE ts_mesh_sum integrate(integrand of, size_t stride, ts_mesh_point from, ts_mesh_point to) {
    ts_mesh_sum sum = {{0}, 0};
    if (from.y == to.y)
        return sum;
    bool down = from.y < to.y;
    int32_t top = down ? from.y : to.y, bottom = down ? to.y : from.y;
    int32_t top_x = down ? from.x : to.x, across = (down ? to.x : from.x) - top_x;
    const int64_t step = (int64_t)1 << (32 - TS_MESH_GRID_BITS);
    /* Over half a grid step. It is rounded towards zero, so no sample leaves the row. */
    int64_t slope = (int64_t)((double)across / (bottom - top) * ((double)step / 2));
    int64_t x = top_x * step;
    size_t row = (size_t)(top >> TS_MESH_GRID_BITS) * stride;

    if ((float)abs(across) > SHALLOW * (float)(bottom - top)) {
        x += slope;
        for (int32_t y = top; y < bottom; y++, x += 2 * slope)
            sample(of, (size_t)(y >> TS_MESH_GRID_BITS) * stride, x, 1.0f / TS_MESH_GRID, &sum);
    } else {
        int32_t first = TS_MIN(TS_MESH_GRID - (top & (TS_MESH_GRID - 1)), bottom - top);
        int32_t left = bottom - top - first;
        sample(of, row, x + first * slope, (float)first / TS_MESH_GRID, &sum);
        x += (2 * first + TS_MESH_GRID) * slope;
        for (; left > TS_MESH_GRID; left -= TS_MESH_GRID, x += slope * 2 * TS_MESH_GRID)
            sample(of, row += stride, x, 1, &sum);
        if (left)
            sample(of, row + stride, x + (left - TS_MESH_GRID) * slope, (float)left / TS_MESH_GRID,
                   &sum);
    }
    float sign = down ? 1 : -1;
    return (ts_mesh_sum){sum.color * sign, sum.weight * sign};
}

static ts_mesh_point zoomed(const ts_mesh_sums *sums, ts_mesh_point point) {
    return (ts_mesh_point){point.x * sums->zoom, point.y * sums->zoom};
}

ts_mesh_sum ts_mesh_edge_sum(const ts_mesh_sums *sums, ts_mesh_point from, ts_mesh_point to) {
    from = zoomed(sums, from);
    to = zoomed(sums, to);
    if (sums->weights)
        return integrate((integrand){sums->colors, sums->weights, true, true}, sums->stride, from,
                         to);
    ts_mesh_sum sum =
        integrate((integrand){sums->colors, NULL, true, false}, sums->stride, from, to);
    sum.weight =
        (float)(from.x + to.x) * (float)(to.y - from.y) * (0.5f / (TS_MESH_GRID * TS_MESH_GRID));
    return sum;
}

static float sum_over(const ts_mesh_sums *sums, const float *table,
                      const ts_mesh_point corners[3]) {
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += integrate((integrand){NULL, table, false, true}, sums->stride,
                         zoomed(sums, corners[i]), zoomed(sums, corners[(i + 1) % 3]))
                   .weight;
    return sum;
}

/* The colour changes with the alpha, which adds about a quarter. */
float ts_mesh_rounding_loss(ts_mesh_sum sum) {
    float weight = ts_mesh_weight(sum), alpha = sum.color[3];
    float change = TS_MIN(alpha, weight * (255 * ALPHA_SCALE) - alpha);
    return 1.25f * change * change / weight;
}

float ts_mesh_error(const ts_mesh_sums *sums, const ts_mesh_point corners[3], ts_mesh_sum sum) {
    float error = sum_over(sums, sums->squares, corners) - ts_mesh_gain(sums, sum);
    return TS_MAX(error, 0);
}

uint8_t ts_mesh_alpha(const ts_mesh_sums *sums, const ts_mesh_point corners[3], ts_mesh_sum sum) {
    if (!sums->opacities)
        return 255;
    float mean = sum.color[3] / ts_mesh_weight(sum) / ALPHA_SCALE;
    if (mean < 2)
        return 0;
    float part = sum_over(sums, sums->opacities, corners) / sum.color[3];
    if (mean < part / 2)
        return 0;
    return part > OPAQUE_ALPHA ? 255 : ts_mesh_level(TS_MIN(mean, 255));
}
