/* The attributes that came after the nine words. Word j of particle i is at offset 2^62 + j of
 * Philox subsequence i, whatever the generator, so none of them changes another or a saved state.
 */
#ifndef TRISPAWN_SPAWN_LATER_H
#define TRISPAWN_SPAWN_LATER_H

#include <trispawn/math/generators.h>
#include <trispawn/math/particle.h>

#include "core/trig.h"
#include "spawn/attributes.h"

/* These numbers never change. */
enum {
    TS_LATER_SPEED,
    TS_LATER_DIRECTION,
    TS_LATER_BIRTH,
    TS_LATER_LIFE,
    TS_LATER_PHASE,
    TS_LATER_STRETCH,
    TS_LATER_SHAPE,
    TS_LATER_WOBBLE,
    TS_LATER_OWN_WORDS = 8,
    /* Those of burst b are in subsequence b. */
    TS_LATER_BURST_PLACE = 8,  /* x, y and birth */
    TS_LATER_BURST_COLOR = 12, /* red, green and blue */
    TS_LATER_MESH_CORNER = 16, /* x and y of corner c, in subsequence c */
    TS_LATER_SCRAMBLE = 20,    /* x and y of the even points from s * 2^32 on, in subsequence s */
    /* What a scene draws once is in subsequence 0. */
    TS_LATER_SCENE = 24, /* the two halves of its cutoff, and x and y of its window of colours */
    TS_LATER_BACKGROUND = 28 /* x and y of its window of the background, or its colour */
};

/* The attributes that read the first four words, and the next four. */
#define TS_FIRST_BLOCK_ATTRIBUTES (TS_HAS(vx) | TS_HAS(vy) | TS_HAS(birth) | TS_HAS(life))
#define TS_SECOND_BLOCK_ATTRIBUTES (~(TS_BASIC_ATTRIBUTES | TS_FIRST_BLOCK_ATTRIBUTES))

/* What a trispawn_spawner has no room for. */
typedef struct ts_later {
    trispawn_sampler speed, direction, birth, life, phase, stretch;
    trispawn_point centre; /* of the emitter */
    bool outward;
    uint32_t burst;

    bool even, wraps;
    float irregular;
    uint32_t shape_count; /* 1 or more */
    trispawn_shape shapes[TRISPAWN_MAX_SHAPES];
    trispawn_mesh mesh;

    uint64_t cutoff[2];
    uint32_t sample_side; /* 0 unless colours are sampled */
} ts_later;

TS_INLINE uint64_t ts_later_block(unsigned word) {
    return ((uint64_t)1 << 60) + word / 4;
}

/* One of 0 to count - 1. */
TS_INLINE uint32_t ts_one_of(uint32_t count, unsigned word) {
    return (uint32_t)((uint64_t)word * count >> 32);
}

typedef struct ts_scene_choices {
    uint64_t cutoff;
    uint32_t window[2];
} ts_scene_choices;

TS_INLINE bool ts_scenes_differ(const ts_later *later) {
    return later->cutoff[1] || later->sample_side;
}

TS_INLINE uint64_t ts_cutoff_of(const uint64_t range[2], const unsigned words[2]) {
    uint64_t chance = (uint64_t)words[1] << 32 | words[0], choices = range[1] - range[0] + 1;
    return !range[1] ? UINT64_MAX : range[0] + (choices ? chance % choices : chance);
}

TS_INLINE ts_scene_choices ts_choices_of(const ts_later *later, const trispawn_pixel_table *colors,
                                         uint64_t seed) {
    unsigned words[4];
    trispawn_philox(seed, 0, ts_later_block(TS_LATER_SCENE), words);
    ts_scene_choices choices = {ts_cutoff_of(later->cutoff, words),
                                {ts_one_of(colors->width - later->sample_side + 1, words[2]),
                                 ts_one_of(colors->height - later->sample_side + 1, words[3])}};
    return choices;
}

TS_INLINE unsigned ts_sampled_color(const ts_later *later, const trispawn_pixel_table *colors,
                                    const ts_scene_choices *choices, unsigned red_word,
                                    unsigned green_word) {
    size_t row = choices->window[1] + ts_one_of(later->sample_side, green_word);
    return colors
        ->words[row * colors->width + choices->window[0] + ts_one_of(later->sample_side, red_word)];
}

/* The words that the particles of one burst have in place of their own. */
typedef struct ts_burst {
    unsigned place[4], color[4];
} ts_burst;

TS_INLINE ts_burst ts_burst_at(uint64_t seed, uint64_t burst) {
    ts_burst shared;
    trispawn_philox(seed, burst, ts_later_block(TS_LATER_BURST_PLACE), shared.place);
    trispawn_philox(seed, burst, ts_later_block(TS_LATER_BURST_COLOR), shared.color);
    return shared;
}

/* A particle's words lie `step` apart. */
TS_INLINE void ts_join_burst(const ts_burst *shared, unsigned *words, unsigned *later,
                             size_t step) {
    words[TRISPAWN_WORD_X * step] = shared->place[0];
    words[TRISPAWN_WORD_Y * step] = shared->place[1];
    later[TS_LATER_BIRTH * step] = shared->place[2];
    TS_UNROLL
    for (size_t c = 0; c < 3; c++)
        words[(TRISPAWN_WORD_RED + c) * step] = shared->color[c];
}

TS_INLINE trispawn_point ts_launch(float speed, float degrees) {
    float sine, cosine;
    ts_sincos_reduced(degrees, &sine, &cosine);
    trispawn_point velocity = {speed * cosine + 0, speed * sine + 0};
    return velocity;
}

/* Turns a velocity from the right to the way out of `centre`. At the centre itself, that way is
 * the one that a ring would take from the y word. */
TS_INLINE trispawn_point ts_turn_outward(trispawn_point velocity, trispawn_point point,
                                         trispawn_point centre, unsigned y_word) {
    float dx = point.x - centre.x, dy = point.y - centre.y, sine, cosine;
    float longer = TS_MAX(fabsf(dx), fabsf(dy)); /* dividing by it keeps the squares finite */
    ts_sincos_reduced(360 * trispawn_unit(y_word), &sine, &cosine);
    dx = longer > 0 ? dx / longer : cosine;
    dy = longer > 0 ? dy / longer : sine;
    float inverse = 1 / sqrtf(dx * dx + dy * dy);
    trispawn_point turned = {(velocity.x * dx - velocity.y * dy) * inverse + 0,
                             (velocity.x * dy + velocity.y * dx) * inverse + 0};
    return turned;
}

#endif
