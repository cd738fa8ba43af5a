/* Host frames and scenes for the drawing tests. */
#ifndef TESTS_CANVAS_H
#define TESTS_CANVAS_H

#include "support.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A zeroed host frame with every pitch filled in and `padding` bytes after each row. Free its
 * pixels. */
trispawn_frame new_frame(uint32_t width, uint32_t height, uint32_t channels, trispawn_layout layout,
                         size_t padding);
uint8_t *channel_at(const trispawn_frame *frame, size_t x, size_t y, size_t channel);

enum { MOST_RANDOM_TRIANGLES = 700 };

typedef struct random_triangles {
    trispawn_triangles triangles;
    float corners[MOST_RANDOM_TRIANGLES][6], opacity[MOST_RANDOM_TRIANGLES];
    uint8_t color[MOST_RANDOM_TRIANGLES][5];
} random_triangles;

/* Triangles of every awkward kind around a frame: specks, slivers, flat ones, ones with corners on
 * pixel centres, and ones that reach out as far as `reach`. */
void make_random_triangles(random_triangles *made, uint64_t *random, size_t count,
                           const trispawn_frame *frame, double reach);

/* Skips a test that is too large to run under compute-sanitizer. */
void skip_if_small(void);

/* `all`, or a tenth of it under compute-sanitizer. */
int rounds_of(int all);

#ifdef __cplusplus
}
#endif

#endif
