/* Pictures to fit, and fits to compare. */
#ifndef TESTS_FITTING_H
#define TESTS_FITTING_H

#include "canvas.h"

/* `count` packed RGB or RGBA pictures of random blots on a slope. Free its pixels. */
trispawn_frame blotted_pictures(uint32_t width, uint32_t height, uint32_t channels, uint32_t count,
                                uint64_t seed);

/* A packed RGBA picture of one 0xRRGGBBAA, and a rectangle of another. */
trispawn_frame flat_picture(uint32_t width, uint32_t height, uint32_t color);
void fill_rectangle(const trispawn_frame *frame, uint32_t x, uint32_t y, uint32_t width,
                    uint32_t height, uint32_t color);

enum { MOST_FITTED = 8 };

typedef struct fitted {
    trispawn_fit_desc desc;
    trispawn_particles particles; /* on the host */
    trispawn_buffer *buffer;
    uint32_t backgrounds[MOST_FITTED];
} fitted;

trispawn_fit_desc quick_fit(uint32_t count, uint32_t shapes);

/* Fits host pictures, with them and the arrays in `memory`. Destroy the buffer. */
fitted fit_in(trispawn_context *context, trispawn_memory memory, const trispawn_fit_desc *desc,
              const trispawn_frame *pictures);

/* Of everything that one picture's fit gave. */
uint64_t hash_of_fit(const fitted *fit, uint32_t picture);

/* The first picture's shapes over its background. Free its pixels. */
trispawn_frame draw_fit(trispawn_context *context, const fitted *fit, uint32_t width,
                        uint32_t height, uint32_t channels);

/* The root mean square difference of premultiplied channels, in columns from <= x < to. */
double error_between(const trispawn_frame *a, const trispawn_frame *b, uint32_t from, uint32_t to);

#endif
