/* The attributes beyond the nine words. Extra word j of particle i is at offset 2^62 + j of Philox
 * subsequence i, whatever the generator, so none of them changes another or a saved state. */
#ifndef TRISPAWN_MATH_EXTRA_H
#define TRISPAWN_MATH_EXTRA_H

#include "generators.h"
#include "particle.h"

/* These numbers never change. */
enum {
    TRISPAWN_EXTRA_SPEED,
    TRISPAWN_EXTRA_DIRECTION,
    TRISPAWN_EXTRA_BIRTH,
    TRISPAWN_EXTRA_LIFE,
    TRISPAWN_EXTRA_PHASE,
    TRISPAWN_EXTRA_STRETCH,
    TRISPAWN_EXTRA_SHAPE,
    TRISPAWN_EXTRA_WOBBLE,
    TRISPAWN_EXTRA_OWN_WORDS = 8,
    /* Those of burst b are in subsequence b. */
    TRISPAWN_EXTRA_BURST_PLACE = 8,  /* x, y and birth */
    TRISPAWN_EXTRA_BURST_COLOR = 12, /* red, green and blue */
    TRISPAWN_EXTRA_MESH_CORNER = 16, /* x and y of corner c, in subsequence c */
    TRISPAWN_EXTRA_SCRAMBLE =
        20, /* x and y of the even points from s * 2^32 on, in subsequence s */
    /* What a scene draws once is in subsequence 0. */
    TRISPAWN_EXTRA_SCENE = 24, /* the halves of its cutoff, and x and y of its window of colours */
    /* x and y of its window of the background, or its colour; then its picture of a set */
    TRISPAWN_EXTRA_BACKGROUND = 28,
    TRISPAWN_EXTRA_SPRITE = 31 /* particle i's picture of a set, in subsequence i */
};

TRISPAWN_INLINE unsigned long long trispawn_extra_block(unsigned word) {
    return (1ull << 60) + word / 4;
}

/* One of 0 to count - 1. */
TRISPAWN_INLINE unsigned trispawn_one_of(unsigned count, unsigned word) {
    return (unsigned)((unsigned long long)word * count >> 32);
}

/* ---- what a scene draws once ---- */

typedef struct trispawn_scene_choices {
    unsigned long long cutoff;
    unsigned window[2];
} trispawn_scene_choices;

TRISPAWN_INLINE int trispawn_scenes_differ(const trispawn_extra *extra) {
    return extra->cutoff[1] || extra->sample_side;
}

TRISPAWN_INLINE unsigned long long trispawn_cutoff_of(unsigned long long lo, unsigned long long hi,
                                                      const unsigned words[2]) {
    unsigned long long number = (unsigned long long)words[1] << 32 | words[0], count = hi - lo + 1;
    return !hi ? ~0ull : lo + (count ? number % count : number);
}

TRISPAWN_INLINE trispawn_scene_choices trispawn_choices_of(const trispawn_spawner *spawner,
                                                           unsigned long long seed) {
    const trispawn_extra *extra = &spawner->extra;
    unsigned words[4];
    trispawn_philox(seed, 0, trispawn_extra_block(TRISPAWN_EXTRA_SCENE), words);
    trispawn_scene_choices choices = {
        trispawn_cutoff_of(extra->cutoff[0], extra->cutoff[1], words),
        {trispawn_one_of(spawner->colors.width - extra->sample_side + 1, words[2]),
         trispawn_one_of(spawner->colors.height - extra->sample_side + 1, words[3])}};
    return choices;
}

TRISPAWN_INLINE unsigned trispawn_sampled_color(const trispawn_spawner *spawner,
                                                const trispawn_scene_choices *choices,
                                                unsigned red_word, unsigned green_word) {
    unsigned side = spawner->extra.sample_side;
    unsigned long long row = choices->window[1] + trispawn_one_of(side, green_word);
    return spawner->colors
        .words[row * spawner->colors.width + choices->window[0] + trispawn_one_of(side, red_word)];
}

/* ---- words that take the place of a particle's own, which lie `step` apart ---- */

typedef struct trispawn_burst {
    unsigned place[4], color[4];
} trispawn_burst;

TRISPAWN_INLINE trispawn_burst trispawn_burst_at(unsigned long long seed,
                                                 unsigned long long burst) {
    trispawn_burst shared;
    trispawn_philox(seed, burst, trispawn_extra_block(TRISPAWN_EXTRA_BURST_PLACE), shared.place);
    trispawn_philox(seed, burst, trispawn_extra_block(TRISPAWN_EXTRA_BURST_COLOR), shared.color);
    return shared;
}

TRISPAWN_INLINE void trispawn_join_burst(const trispawn_burst *shared, unsigned *words,
                                         unsigned *extra_words, unsigned step) {
    words[TRISPAWN_WORD_X * step] = shared->place[0];
    words[TRISPAWN_WORD_Y * step] = shared->place[1];
    extra_words[TRISPAWN_EXTRA_BIRTH * step] = shared->place[2];
    TRISPAWN_UNROLL
    for (unsigned c = 0; c < 3; c++)
        words[(TRISPAWN_WORD_RED + c) * step] = shared->color[c];
}

/* Takes binary digits with the first in bit 0, and gives them as a word, each flipped by a hash of
 * those before it: Owen's scrambling, done as in Burley, "Practical hash-based Owen scrambling",
 * 2020. Every step carries only towards the higher bits. */
TRISPAWN_INLINE unsigned trispawn_scramble(unsigned digits, unsigned key) {
    digits ^= digits * 0x9E3779B8u;
    digits = (digits + key) * (key >> 15 | 1);
    digits ^= digits * 0x7F4A7C16u;
    digits += key * 0x85EBCA6Bu >> 7;
    digits ^= digits * 0x2545F492u;
    TRISPAWN_UNROLL
    for (unsigned half = 16, low = 0xFFFF; half > 0; half /= 2, low ^= low << half)
        digits = (digits >> half & low) | (digits & low) << half;
    return digits;
}

/* Sobol's first two dimensions: the index's own digits, and those times Pascal's triangle. */
TRISPAWN_INLINE void trispawn_place_evenly(unsigned long long seed, unsigned long long index,
                                           unsigned *words, unsigned step) {
    unsigned keys[4], second = (unsigned)index;
    trispawn_philox(seed, index >> 32, trispawn_extra_block(TRISPAWN_EXTRA_SCRAMBLE), keys);
    TRISPAWN_UNROLL
    for (unsigned half = 16, low = 0xFFFF; half > 0; half /= 2, low ^= low << half)
        second ^= second >> half & low;
    words[TRISPAWN_WORD_X * step] = trispawn_scramble((unsigned)index, keys[0]);
    words[TRISPAWN_WORD_Y * step] = trispawn_scramble(second, keys[1]);
}

/* ---- velocity; adding 0 leaves no -0 ---- */

TRISPAWN_INLINE trispawn_point trispawn_launch(float speed, float degrees) {
    float sine, cosine;
    trispawn_sincos_degrees(degrees, &sine, &cosine);
    trispawn_point velocity = {trispawn_add(trispawn_mul(speed, cosine), 0),
                               trispawn_add(trispawn_mul(speed, sine), 0)};
    return velocity;
}

TRISPAWN_INLINE float trispawn_dot(float ax, float ay, float bx, float by) {
    return trispawn_add(trispawn_mul(ax, bx), trispawn_mul(ay, by));
}

/* Turns a velocity from the right to the way out of `centre`. At the centre itself, that way is
 * the one that a ring would take from the y word. */
TRISPAWN_INLINE trispawn_point trispawn_turn_outward(trispawn_point velocity, trispawn_point point,
                                                     trispawn_point centre, unsigned y_word) {
    float dx = trispawn_add(point.x, -centre.x), dy = trispawn_add(point.y, -centre.y), sine,
          cosine;
    /* Dividing by the longer keeps the squares finite. */
    float longer = trispawn_at_least(dx < 0 ? -dx : dx, dy < 0 ? -dy : dy);
    trispawn_sincos_degrees(trispawn_mul(360, trispawn_unit(y_word)), &sine, &cosine);
    dx = longer > 0 ? trispawn_div(dx, longer) : cosine;
    dy = longer > 0 ? trispawn_div(dy, longer) : sine;
    float inverse = trispawn_div(1, trispawn_sqrt(trispawn_dot(dx, dy, dx, dy)));
    trispawn_point turned = {
        trispawn_add(trispawn_mul(trispawn_dot(velocity.x, velocity.y, dx, -dy), inverse), 0),
        trispawn_add(trispawn_mul(trispawn_dot(velocity.x, velocity.y, dy, dx), inverse), 0)};
    return turned;
}

/* ---- a whole particle: its words, trispawn_place_particle, and then the rest ---- */

/* Reads the extra words, and replaces those of the nine that a burst or even placement decides.
 * Returns the cell for trispawn_place_particle. */
TRISPAWN_INLINE unsigned long long trispawn_gather_words(const trispawn_extra *extra,
                                                         unsigned long long seed,
                                                         unsigned long long index, unsigned *words,
                                                         unsigned *extra_words) {
    trispawn_philox(seed, index, trispawn_extra_block(0), extra_words);
    trispawn_philox(seed, index, trispawn_extra_block(4), extra_words + 4);
    if (extra->burst > 1) {
        index /= extra->burst;
        trispawn_burst shared = trispawn_burst_at(seed, index);
        trispawn_join_burst(&shared, words, extra_words, 1);
    }
    if (extra->even)
        trispawn_place_evenly(seed, index, words, 1);
    return index;
}

TRISPAWN_INLINE void trispawn_shape_particle(const trispawn_extra *extra, unsigned shape_word,
                                             unsigned wobble_word, trispawn_particle *particle) {
    trispawn_shape shape = extra->shapes[trispawn_one_of(extra->shape_count, shape_word)];
    particle->sides = (float)shape.sides;
    particle->inner = shape.inner;
    particle->irregular = extra->irregular;
    particle->wobble = (float)(wobble_word >> 8);
}

/* `sample` is trispawn_sample, or a copy of it that is not inlined six times. */
TRISPAWN_INLINE void trispawn_finish_particle(const trispawn_spawner *spawner,
                                              unsigned long long seed, unsigned long long index,
                                              const unsigned *words, const unsigned *extra_words,
                                              float (*sample)(const trispawn_sampler *, unsigned),
                                              trispawn_particle *particle) {
    const trispawn_extra *extra = &spawner->extra;
    trispawn_color_particle(spawner, words, particle);
    if (trispawn_scenes_differ(extra)) {
        trispawn_scene_choices choices = trispawn_choices_of(spawner, seed);
        particle->radius = index < choices.cutoff ? particle->radius : 0;
        if (extra->sample_side)
            trispawn_set_color(particle,
                               trispawn_sampled_color(spawner, &choices, words[TRISPAWN_WORD_RED],
                                                      words[TRISPAWN_WORD_GREEN]));
    }
    float values[TRISPAWN_EXTRA_SHAPE];
    TRISPAWN_UNROLL
    for (int i = 0; i < TRISPAWN_EXTRA_SHAPE; i++)
        values[i] = sample(&extra->samplers[i], extra_words[i]);
    trispawn_point point = {particle->x, particle->y},
                   velocity = trispawn_launch(values[TRISPAWN_EXTRA_SPEED],
                                              values[TRISPAWN_EXTRA_DIRECTION]);
    if (extra->outward)
        velocity = trispawn_turn_outward(velocity, point, extra->centre, words[TRISPAWN_WORD_Y]);
    particle->vx = velocity.x;
    particle->vy = velocity.y;
    particle->birth = values[TRISPAWN_EXTRA_BIRTH];
    particle->life = values[TRISPAWN_EXTRA_LIFE];
    particle->phase = values[TRISPAWN_EXTRA_PHASE];
    particle->stretch = values[TRISPAWN_EXTRA_STRETCH];
    trispawn_shape_particle(extra, extra_words[TRISPAWN_EXTRA_SHAPE],
                            extra_words[TRISPAWN_EXTRA_WOBBLE], particle);
}

#endif
