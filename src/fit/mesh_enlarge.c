#include "fit/mesh_enlarge.h"

#include <stdlib.h>
#include <string.h>

#include "core/linkage.h"

enum { MAX_ZOOM = 3, MAX_PIXELS = 4 << 20, SHARPNESS = 3 };

uint32_t ts_mesh_zoom(const ts_mesh_target *target) {
    size_t pixels = (size_t)target->width * target->height, flat = 0;
    for (size_t i = target->width + 1; i < pixels; i++) {
        const uint8_t *pixel = target->pixels + 4 * i;
        flat += memcmp(pixel, pixel - 4, 4) == 0 &&
                memcmp(pixel, pixel - (size_t)4 * target->width, 4) == 0;
    }
    uint32_t zoom = 2 * flat > pixels ? MAX_ZOOM : 1;
    while (zoom > 1 && pixels * zoom * zoom > MAX_PIXELS)
        zoom--;
    return zoom;
}

/* One channel of a pixel and of those round it. */
typedef struct patch {
    int at[3][3], least, most;
} patch;

static patch patch_at(const ts_mesh_target *target, uint32_t x, uint32_t y, int channel) {
    const size_t columns[] = {x - (x > 0), x, x + (x + 1 < target->width)};
    const size_t rows[] = {y - (y > 0), y, y + (y + 1 < target->height)};
    patch made = {.least = 255};
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            made.at[j][i] = target->pixels[4 * (rows[j] * target->width + columns[i]) + channel];
            made.least = TS_MIN(made.least, made.at[j][i]);
            made.most = TS_MAX(made.most, made.at[j][i]);
        }
    return made;
}

/* Bilinear, and then steeper between the patch's least and most, which leaves an edge in place. */
static uint8_t enlarged(const patch *of, int zoom, int i, int j) {
    if (of->least == of->most)
        return (uint8_t)of->least;
    int whole = 2 * zoom, across = 2 * i + 1 - zoom, down = 2 * j + 1 - zoom, lines[2];
    for (int k = 0; k < 2; k++) {
        const int *row = of->at[k == 0 ? 1 : down < 0 ? 0 : 2];
        lines[k] = row[1] * whole + (row[across < 0 ? 0 : 2] - row[1]) * abs(across);
    }
    int unit = whole * whole, level = lines[0] * whole + (lines[1] - lines[0]) * abs(down);
    int middle = (of->least + of->most) * unit / 2;
    level = (middle + SHARPNESS * (level - middle) + unit / 2) / unit;
    return (uint8_t)TS_MIN(TS_MAX(level, of->least), of->most);
}

void *ts_mesh_enlarge(const ts_mesh_target *target, uint32_t zoom, ts_mesh_target *large) {
    size_t width = (size_t)target->width * zoom, count = width * target->height * zoom;
    uint8_t *pixels = malloc(count * (target->weights ? 5 : 4));
    if (!pixels)
        return NULL;
    uint8_t *weights = target->weights ? pixels + 4 * count : NULL;
    *large = (ts_mesh_target){(uint32_t)width, target->height * zoom, pixels, weights};
    for (size_t from = 0; from < (size_t)target->width * target->height; from++) {
        uint32_t x = (uint32_t)(from % target->width), y = (uint32_t)(from / target->width);
        patch patches[4];
        for (int c = 0; c < 4; c++)
            patches[c] = patch_at(target, x, y, c);
        for (uint32_t j = 0; j < zoom; j++)
            for (uint32_t i = 0; i < zoom; i++) {
                size_t to = (y * zoom + j) * width + (x * zoom + i);
                uint8_t most = 255; /* no colour may pass its alpha */
                for (int c = 3; c >= 0; c--) {
                    uint8_t level = enlarged(patches + c, (int)zoom, (int)i, (int)j);
                    pixels[4 * to + c] = TS_MIN(level, most);
                    most = pixels[4 * to + 3];
                }
                if (weights)
                    weights[to] = target->weights[from];
            }
    }
    return pixels;
}
