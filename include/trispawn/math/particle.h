/* From a particle's words to its place and its colour. */
#ifndef TRISPAWN_MATH_PARTICLE_H
#define TRISPAWN_MATH_PARTICLE_H

#include "distributions.h"

/* A particle's words, in the order of its stream. */
enum {
    TRISPAWN_WORD_X,
    TRISPAWN_WORD_Y,
    TRISPAWN_WORD_RADIUS,
    TRISPAWN_WORD_ANGLE,
    TRISPAWN_WORD_VELOCITY,
    TRISPAWN_WORD_RED,
    TRISPAWN_WORD_GREEN,
    TRISPAWN_WORD_BLUE,
    TRISPAWN_WORD_OPACITY,
    TRISPAWN_PARTICLE_WORDS
};

/* As in trispawn_particles. */
typedef struct trispawn_particle {
    float x, y, radius, angle, velocity, opacity;
    unsigned char red, green, blue;
    float vx, vy, birth, life, phase, stretch, sides, inner, irregular, wobble;
} trispawn_particle;

TRISPAWN_INLINE trispawn_point trispawn_emit_ring(const trispawn_spawner *spawner, unsigned x_word,
                                                  unsigned y_word) {
    float area =
        trispawn_fma(trispawn_unit(x_word), spawner->shape.ring.band, spawner->shape.ring.hole);
    float reach = trispawn_mul(spawner->shape.ring.radius, trispawn_sqrt(area)), sine, cosine;
    /* The nearest quarter turn, and the rest in steps of 2^-34 of a turn. */
    float degrees = trispawn_mul((float)(int)(y_word << 2 | 2), 90 * TRISPAWN_WORD_STEP);
    trispawn_sincos((y_word + 0x20000000) >> 30, degrees, &sine, &cosine);
    trispawn_point point = {trispawn_fma(reach, cosine, spawner->shape.ring.x),
                            trispawn_fma(reach, sine, spawner->shape.ring.y)};
    return point;
}

TRISPAWN_INLINE trispawn_point trispawn_emit_line(const trispawn_spawner *spawner,
                                                  unsigned x_word) {
    float u = trispawn_unit(x_word);
    trispawn_point point = {trispawn_fma(u, spawner->shape.line.dx, spawner->shape.line.x),
                            trispawn_fma(u, spawner->shape.line.dy, spawner->shape.line.y)};
    return point;
}

TRISPAWN_INLINE float trispawn_in_grid_cell(unsigned cell, float size, float jitter, float most,
                                            unsigned word) {
    float within = trispawn_fma(trispawn_add(trispawn_unit(word), -0.5f), jitter, 0.5f);
    return trispawn_at_most(trispawn_mul(trispawn_add((float)cell, within), size), most);
}

TRISPAWN_INLINE trispawn_point trispawn_emit_grid(const trispawn_spawner *spawner,
                                                  unsigned long long index, unsigned x_word,
                                                  unsigned y_word) {
    unsigned columns = spawner->shape.grid.columns;
    unsigned cell = (unsigned)(index % ((unsigned long long)columns * spawner->shape.grid.rows));
    float jitter = spawner->shape.grid.jitter;
    trispawn_point point = {trispawn_in_grid_cell(cell % columns, spawner->shape.grid.cell_width,
                                                  jitter, spawner->x.most, x_word),
                            trispawn_in_grid_cell(cell / columns, spawner->shape.grid.cell_height,
                                                  jitter, spawner->y.most, y_word)};
    return point;
}

/* Picks one of `count` pixels by their running sums; what is left of the word gives the place in
 * it. The products in double are exact, so the place is in that pixel for trispawn_pixel_under. */
TRISPAWN_INLINE float trispawn_pick_pixel(const unsigned *sums, unsigned count, trispawn_span span,
                                          unsigned word, unsigned *pixel) {
    unsigned target = word >> 1, at = 0;
    for (unsigned left = count; left > 1; left -= left / 2)
        at += sums[at + left / 2 - 1] <= target ? left / 2 : 0;
    unsigned before = at ? sums[at - 1] : 0;
    double within = (2.0 * (target - before) + 1) / (2.0 * (sums[at] - before));
    float place = (float)(span.start + (at + within) * span.length / count);
    double scaled = (place - span.start) * count;
    int nudge = (scaled < at * span.length) - (scaled >= (at + 1) * span.length);
    *pixel = at;
    return trispawn_float_of(trispawn_bits_of(place) + (unsigned)nudge);
}

TRISPAWN_INLINE trispawn_point trispawn_emit_mask(const trispawn_spawner *spawner, unsigned x_word,
                                                  unsigned y_word) {
    const trispawn_pixel_table *mask = &spawner->shape.mask;
    unsigned row, column;
    trispawn_point point;
    point.y = trispawn_pick_pixel(mask->words, mask->height, mask->down, y_word, &row);
    point.x =
        trispawn_pick_pixel(mask->words + mask->height + (unsigned long long)row * mask->width,
                            mask->width, mask->across, x_word, &column);
    return point;
}

/* For a spawner that has an emitter. `kind` is its own, apart so that it can be a constant. */
TRISPAWN_INLINE trispawn_point trispawn_emit(trispawn_emitter_kind kind,
                                             const trispawn_spawner *spawner,
                                             unsigned long long index, unsigned x_word,
                                             unsigned y_word) {
    if (kind == TRISPAWN_EMITTER_RING)
        return trispawn_emit_ring(spawner, x_word, y_word);
    if (kind == TRISPAWN_EMITTER_LINE)
        return trispawn_emit_line(spawner, x_word);
    if (kind == TRISPAWN_EMITTER_GRID)
        return trispawn_emit_grid(spawner, index, x_word, y_word);
    return trispawn_emit_mask(spawner, x_word, y_word);
}

TRISPAWN_INLINE unsigned trispawn_channel(const trispawn_spawner *spawner, int channel,
                                          unsigned word) {
    return spawner->channel_lo[channel] + trispawn_sample_index(spawner->channel_count[channel],
                                                                spawner->channel_last[channel],
                                                                word);
}

/* Colours are packed with red in the low byte. */
TRISPAWN_INLINE unsigned trispawn_color_of_channels(const trispawn_spawner *spawner,
                                                    unsigned red_word, unsigned green_word,
                                                    unsigned blue_word) {
    return trispawn_channel(spawner, 0, red_word) | trispawn_channel(spawner, 1, green_word) << 8 |
           trispawn_channel(spawner, 2, blue_word) << 16;
}

TRISPAWN_INLINE unsigned trispawn_color_of_palette(const trispawn_spawner *spawner,
                                                   trispawn_point point, float radius,
                                                   unsigned red_word) {
    unsigned count = spawner->colors.width;
    if (spawner->along == TRISPAWN_ALONG_CHANCE)
        return spawner->colors.words[trispawn_sample_index((float)count, count - 1, red_word)];
    float value = spawner->along == TRISPAWN_ALONG_X   ? point.x
                  : spawner->along == TRISPAWN_ALONG_Y ? point.y
                                                       : radius;
    float place = trispawn_mul(trispawn_add(value, -spawner->along_start), spawner->along_scale);
    return spawner->colors.words[(int)trispawn_clamp(place, 0, (float)(count - 1))];
}

/* Outside the picture it is the pixel at the edge. */
TRISPAWN_INLINE unsigned trispawn_pixel_under(float place, unsigned count, trispawn_span span) {
    double pixel = (place - span.start) * count / span.length;
    return pixel > 0 ? (pixel < count ? (unsigned)pixel : count - 1) : 0;
}

TRISPAWN_INLINE unsigned trispawn_color_of_picture(const trispawn_spawner *spawner,
                                                   trispawn_point point) {
    const trispawn_pixel_table *colors = &spawner->colors;
    unsigned long long row = trispawn_pixel_under(point.y, colors->height, colors->down);
    return colors
        ->words[row * colors->width + trispawn_pixel_under(point.x, colors->width, colors->across)];
}

TRISPAWN_INLINE void trispawn_set_color(trispawn_particle *particle, unsigned color) {
    particle->red = (unsigned char)color;
    particle->green = (unsigned char)(color >> 8);
    particle->blue = (unsigned char)(color >> 16);
}

/* Sets what the nine words give, in two steps, since the colour may follow the place. `cell` is the
 * particle's index, or that of its burst. */
TRISPAWN_INLINE void trispawn_place_particle(const trispawn_spawner *spawner,
                                             unsigned long long cell, const unsigned *words,
                                             trispawn_particle *particle) {
    trispawn_point point;
    if (spawner->emitter == TRISPAWN_EMITTER_NONE) {
        point.x = trispawn_sample(&spawner->x, words[TRISPAWN_WORD_X]);
        point.y = trispawn_sample(&spawner->y, words[TRISPAWN_WORD_Y]);
    } else {
        point = trispawn_emit(spawner->emitter, spawner, cell, words[TRISPAWN_WORD_X],
                              words[TRISPAWN_WORD_Y]);
    }
    particle->x = point.x;
    particle->y = point.y;
    particle->radius = trispawn_sample(&spawner->radius, words[TRISPAWN_WORD_RADIUS]);
    particle->angle = trispawn_sample(&spawner->angle, words[TRISPAWN_WORD_ANGLE]);
    particle->velocity = trispawn_sample(&spawner->velocity, words[TRISPAWN_WORD_VELOCITY]);
    particle->opacity = trispawn_sample(&spawner->opacity, words[TRISPAWN_WORD_OPACITY]);
}

TRISPAWN_INLINE void trispawn_color_particle(const trispawn_spawner *spawner, const unsigned *words,
                                             trispawn_particle *particle) {
    trispawn_point point = {particle->x, particle->y};
    unsigned color;
    if (spawner->coloring == TRISPAWN_COLORING_CHANNELS)
        color = trispawn_color_of_channels(spawner, words[TRISPAWN_WORD_RED],
                                           words[TRISPAWN_WORD_GREEN], words[TRISPAWN_WORD_BLUE]);
    else if (spawner->coloring == TRISPAWN_COLORING_PALETTE)
        color =
            trispawn_color_of_palette(spawner, point, particle->radius, words[TRISPAWN_WORD_RED]);
    else
        color = trispawn_color_of_picture(spawner, point);
    trispawn_set_color(particle, color);
}

#endif
