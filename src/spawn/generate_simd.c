/* Turns a tile of words into particles. Each choice is made outside its loop. */
#include <string.h>

#include "spawn/generate.h"
#include "spawn/shapes.h"

typedef struct tile {
    const trispawn_spawner *spawner;
    ts_word_tile *words;
    uint64_t first, burst;
    size_t count;
    float *x, *y, *radius; /* the caller's, or stand-ins if a colour needs what was left out */
} tile;

TS_INLINE void emit_as(trispawn_emitter_kind kind, tile t, float *restrict x, float *restrict y) {
    const trispawn_spawner spawner = *t.spawner;
    for (size_t i = 0; i < t.count; i++) {
        uint64_t cell = kind == TRISPAWN_EMITTER_GRID ? (t.first + i) / t.burst : 0;
        trispawn_point point = trispawn_emit(kind, &spawner, cell, t.words[TRISPAWN_WORD_X][i],
                                             t.words[TRISPAWN_WORD_Y][i]);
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

/* Does nothing without the array. */
static void sample(const tile *t, const trispawn_sampler *sampler, int word, float *array,
                   size_t at) {
    if (array)
        TS_SIMD(ts_sample_tile)(sampler, t->words[word], t->count, array + at);
}

static void launch(const ts_later *later, tile t, float *restrict vx, float *restrict vy) {
    const trispawn_point centre = later->centre;
    sample(&t, &later->speed, TS_LATER_TILES + TS_LATER_SPEED, vx, 0);
    sample(&t, &later->direction, TS_LATER_TILES + TS_LATER_DIRECTION, vy, 0);
    for (size_t i = 0; i < t.count; i++) {
        trispawn_point velocity = ts_launch(vx[i], vy[i]);
        vx[i] = velocity.x;
        vy[i] = velocity.y;
    }
    for (size_t i = 0, count = later->outward ? t.count : 0; i < count; i++) {
        trispawn_point velocity =
            ts_turn_outward((trispawn_point){vx[i], vy[i]}, (trispawn_point){t.x[i], t.y[i]},
                            centre, t.words[TRISPAWN_WORD_Y][i]);
        vx[i] = velocity.x;
        vy[i] = velocity.y;
    }
}

static void make_later(const ts_spawn_job *job, const tile *t, size_t at) {
    const trispawn_particles *out = &job->particles;
    const ts_later *later = &job->later;
    float spare[TS_TILE];
    if (out->vx || out->vy)
        launch(later, *t, out->vx ? out->vx + at : spare, out->vy ? out->vy + at : spare);
    sample(t, &later->birth, TS_LATER_TILES + TS_LATER_BIRTH, out->birth, at);
    sample(t, &later->life, TS_LATER_TILES + TS_LATER_LIFE, out->life, at);
    sample(t, &later->phase, TS_LATER_TILES + TS_LATER_PHASE, out->phase, at);
    sample(t, &later->stretch, TS_LATER_TILES + TS_LATER_STRETCH, out->stretch, at);
    if (out->sides || out->inner || out->irregular || out->wobble)
        for (size_t i = 0; i < t->count; i++)
            ts_store_shape(later, out, at + i, t->words[TS_LATER_TILES + TS_LATER_SHAPE][i],
                           t->words[TS_LATER_TILES + TS_LATER_WOBBLE][i]);
}

void TS_SIMD(ts_particle_tile)(const ts_spawn_job *job, ts_word_tile words[TS_WORD_TILES],
                               uint64_t seed, uint64_t first, size_t count, size_t at) {
    const trispawn_spawner *spawner = &job->spawner;
    const trispawn_particles *out = &job->particles;
    float spare[3][TS_TILE];
    tile t = {spawner,
              words,
              first,
              job->later.burst,
              count,
              out->x ? out->x + at : spare[0],
              out->y ? out->y + at : spare[1],
              out->radius ? out->radius + at : spare[2]};
    if (!job->later.mesh.columns)
        place(&t);
    for (size_t i = 0; job->later.mesh.columns && i < count; i++) {
        trispawn_point centroid =
            ts_mesh_triangle(&job->later, spawner, seed, first + i, out, at + i);
        t.x[i] = centroid.x;
        t.y[i] = centroid.y;
    }
    sample(&t, &spawner->radius, TRISPAWN_WORD_RADIUS, t.radius, 0);
    sample(&t, &spawner->angle, TRISPAWN_WORD_ANGLE, out->angle, at);
    sample(&t, &spawner->velocity, TRISPAWN_WORD_VELOCITY, out->velocity, at);
    sample(&t, &spawner->opacity, TRISPAWN_WORD_OPACITY, out->opacity, at);
    ts_scene_choices choices = {UINT64_MAX, {0, 0}};
    if (ts_scenes_differ(&job->later))
        choices = ts_choices_of(&job->later, &spawner->colors, seed);
    if (out->color) {
        uint32_t colors[TS_TILE];
        if (!job->later.sample_side)
            make_colors(t, colors);
        for (size_t i = 0; job->later.sample_side && i < count; i++)
            colors[i] =
                ts_sampled_color(&job->later, &spawner->colors, &choices,
                                 words[TRISPAWN_WORD_RED][i], words[TRISPAWN_WORD_GREEN][i]);
        store_colors(colors, count, out->color + at * out->color_pitch, out->color_pitch);
    }
    for (uint64_t i = choices.cutoff - TS_MIN(choices.cutoff, first); i < count; i++)
        t.radius[i] = 0;
    make_later(job, &t, at);
}
