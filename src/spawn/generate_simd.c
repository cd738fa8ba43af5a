/* Turns a tile of words into particles. Each choice is made outside its loop. */
#include <string.h>

#include "spawn/generate.h"

typedef struct tile {
    const trispawn_spawner *spawner;
    ts_word_tile *words;
    uint64_t first;
    size_t count;
    float *x, *y, *radius; /* the caller's, or stand-ins if a colour needs what was left out */
} tile;

TS_INLINE void emit_as(trispawn_emitter_kind kind, tile t, float *restrict x, float *restrict y) {
    const trispawn_spawner spawner = *t.spawner;
    for (size_t i = 0; i < t.count; i++) {
        trispawn_point point = trispawn_emit(
            kind, &spawner, t.first + i, t.words[TRISPAWN_WORD_X][i], t.words[TRISPAWN_WORD_Y][i]);
        x[i] = point.x;
        y[i] = point.y;
    }
}

static void place(const tile *t) {
    if (t->spawner->emitter == TRISPAWN_EMITTER_NONE) {
        TS_SIMD(ts_sample_tile)(&t->spawner->x, t->words[TRISPAWN_WORD_X], t->count, t->x);
        TS_SIMD(ts_sample_tile)(&t->spawner->y, t->words[TRISPAWN_WORD_Y], t->count, t->y);
    } else if (t->spawner->emitter == TRISPAWN_EMITTER_RING) {
        emit_as(TRISPAWN_EMITTER_RING, *t, t->x, t->y);
    } else {
        emit_as(t->spawner->emitter, *t, t->x, t->y);
    }
}

static void make_colors(tile t, uint32_t *restrict colors) {
    const trispawn_spawner *spawner = t.spawner;
    const uint32_t *red = t.words[TRISPAWN_WORD_RED];
    if (spawner->coloring == TRISPAWN_COLORING_CHANNELS)
        for (size_t i = 0; i < t.count; i++)
            colors[i] = trispawn_color_of_channels(spawner, red[i], t.words[TRISPAWN_WORD_GREEN][i],
                                                   t.words[TRISPAWN_WORD_BLUE][i]);
    else if (spawner->coloring == TRISPAWN_COLORING_PALETTE)
        for (size_t i = 0; i < t.count; i++)
            colors[i] = trispawn_color_of_palette(spawner, (trispawn_point){t.x[i], t.y[i]},
                                                  t.radius[i], red[i]);
    else
        for (size_t i = 0; i < t.count; i++)
            colors[i] = trispawn_color_of_picture(spawner, (trispawn_point){t.x[i], t.y[i]});
}

static void store_colors(const uint32_t *colors, size_t count, uint8_t *to, size_t pitch) {
    size_t i = 0;
    /* Without padding, the fourth byte of one store is overwritten by the next. */
    if (pitch == 3)
        for (; i + 1 < count; i++)
            memcpy(to + 3 * i, &colors[i], 4);
    for (; i < count; i++)
        memcpy(to + pitch * i, &colors[i], 3);
}

void TS_SIMD(ts_particle_tile)(const ts_spawn_job *job, ts_word_tile words[TRISPAWN_PARTICLE_WORDS],
                               uint64_t first, size_t count, size_t at) {
    const trispawn_spawner *spawner = &job->spawner;
    const trispawn_particles *out = &job->particles;
    float spare[3][TS_TILE];
    tile t = {spawner,
              words,
              first,
              count,
              out->x ? out->x + at : spare[0],
              out->y ? out->y + at : spare[1],
              out->radius ? out->radius + at : spare[2]};
    place(&t);
    TS_SIMD(ts_sample_tile)(&spawner->radius, words[TRISPAWN_WORD_RADIUS], count, t.radius);
    if (out->angle)
        TS_SIMD(ts_sample_tile)
    (&spawner->angle, words[TRISPAWN_WORD_ANGLE], count, out->angle + at);
    if (out->velocity)
        TS_SIMD(ts_sample_tile)
    (&spawner->velocity, words[TRISPAWN_WORD_VELOCITY], count, out->velocity + at);
    if (out->opacity)
        TS_SIMD(ts_sample_tile)
    (&spawner->opacity, words[TRISPAWN_WORD_OPACITY], count, out->opacity + at);
    if (out->color) {
        uint32_t colors[TS_TILE];
        make_colors(t, colors);
        store_colors(colors, count, out->color + at * out->color_pitch, out->color_pitch);
    }
}
