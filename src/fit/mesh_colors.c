/* A pixel on an edge is a mix of both sides, so a triangle's mean takes a tint from its neighbours,
 * which would show as facets in a flat logo. A few sweeps of damped Gauss-Seidel towards the least
 * squares solution take it out. */
#include "fit/mesh_colors.h"

#include <stdlib.h>

#include "fit/mesh_sums.h"

enum { SWEEPS = 3 }; /* the first of them finds the means */

/* One pixel that a triangle covers some of. */
typedef struct fragment {
    uint32_t pixel;
    float coverage;
} fragment;

typedef struct solver {
    const ts_mesh_target *target;
    float zoom;
    ts_mesh_color *residuals; /* [pixels]: the straight colour less what is drawn */
    ts_mesh_color *colors;    /* [triangles] */
    fragment *fragments;      /* [pixels], of one triangle */
} solver;

/* Where the line at `y`, which meets no corner, enters and leaves a triangle. */
static bool span_at(const float corners[6], float y, float *left, float *right) {
    bool inside = false;
    for (size_t i = 0; i < 6; i += 2) {
        const float *a = corners + i, *b = corners + (i + 2) % 6;
        if ((a[1] < y) == (b[1] < y))
            continue;
        float x = a[0] + (b[0] - a[0]) * ((y - a[1]) / (b[1] - a[1]));
        *(a[1] < y ? right : left) = x;
        inside = true;
    }
    return inside;
}

/* Coverage is exact across a row, and sampled once for each grid step down it. */
static uint32_t rasterize(const solver *s, const float corners[6]) {
    uint32_t count = 0, width = s->target->width;
    float top = TS_MIN(corners[1], TS_MIN(corners[3], corners[5]));
    float bottom = TS_MAX(corners[1], TS_MAX(corners[3], corners[5]));
    for (uint32_t y = (uint32_t)top; (float)y < bottom; y++) {
        float left[TS_MESH_GRID] = {0}, right[TS_MESH_GRID] = {0}, first = (float)width, last = 0;
        for (int i = 0; i < TS_MESH_GRID; i++)
            if (span_at(corners, (float)y + ((float)i + 0.5f) / TS_MESH_GRID, left + i,
                        right + i)) {
                first = TS_MIN(first, left[i]);
                last = TS_MAX(last, right[i]);
            }
        for (uint32_t x = (uint32_t)first; (float)x < last && x < width; x++) {
            float covered = 0;
            for (int i = 0; i < TS_MESH_GRID; i++) {
                float length = TS_MIN(right[i], (float)x + 1) - TS_MAX(left[i], (float)x);
                covered += TS_MAX(length, 0);
            }
            s->fragments[count++] = (fragment){y * width + x, covered / TS_MESH_GRID};
        }
    }
    return count;
}

/* Moves a triangle's colour by the mean of the residual under it, or with `first` sets it to the
 * mean of the picture. */
static void update(const solver *s, const ts_mesh_triangle *triangle, ts_mesh_color *color,
                   bool first) {
    float corners[6];
    for (int i = 0; i < 6; i++)
        corners[i] = triangle->corners[i] * s->zoom;
    uint32_t count = rasterize(s, corners);
    double sum[3] = {0}, weight = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t pixel = s->fragments[i].pixel;
        const uint8_t *rgba = s->target->pixels + 4 * pixel;
        float share =
            s->fragments[i].coverage * (s->target->weights ? s->target->weights[pixel] : 1);
        for (int c = 0; c < 3; c++)
            sum[c] +=
                share * (first ? (float)rgba[c] * 255 : s->residuals[pixel][c] * (float)rgba[3]);
        weight += share * (float)rgba[3];
    }
    if (weight == 0)
        return;
    ts_mesh_color change = {0};
    for (int c = 0; c < 3; c++) {
        float level = (*color)[c] + (float)(sum[c] / weight);
        change[c] = TS_MIN(TS_MAX(level, 0), 255) - (*color)[c];
    }
    *color += change;
    for (uint32_t i = 0; i < count; i++)
        s->residuals[s->fragments[i].pixel] -= change * s->fragments[i].coverage;
}

bool ts_mesh_solve_colors(const ts_mesh_target *target, uint32_t zoom, ts_mesh_triangle *triangles,
                          uint32_t count, bool (*proceed)(void *user), void *user) {
    size_t pixels = (size_t)target->width * target->height;
    solver s = {target, (float)zoom, malloc(pixels * sizeof *s.residuals),
                calloc(count, sizeof *s.colors), malloc(pixels * sizeof *s.fragments)};
    bool ready = s.residuals && s.colors && s.fragments;
    for (size_t i = 0; ready && i < pixels; i++) {
        const uint8_t *rgba = target->pixels + 4 * i;
        s.residuals[i] =
            (ts_mesh_color){rgba[0], rgba[1], rgba[2], 0} * (255.0f / (float)TS_MAX(rgba[3], 1));
    }
    for (int sweep = 0; ready && sweep < SWEEPS; sweep++)
        for (uint32_t t = 0; t < count && proceed(user); t++)
            update(&s, triangles + t, s.colors + t, sweep == 0);
    for (uint32_t t = 0; ready && t < count; t++)
        for (int c = 0; c < 3; c++)
            triangles[t].color[c] = ts_mesh_level(s.colors[t][c]);
    free(s.residuals);
    free(s.colors);
    free(s.fragments);
    return ready;
}
