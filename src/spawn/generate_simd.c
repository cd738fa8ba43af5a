/* Turns a tile of words into particles. Each choice is made outside its loop. */
#include <string.h>

#include "spawn/generate.h"
#include "spawn/mesh.h"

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

static void sample_extra(const tile *t, int word, float *array, size_t at) {
    sample(t, &t->spawner->extra.samplers[word], TS_EXTRA_TILES + word, array, at);
}

static void launch(tile t, float *restrict vx, float *restrict vy) {
    const trispawn_extra *extra = &t.spawner->extra;
    const trispawn_point centre = extra->centre;
    sample_extra(&t, TRISPAWN_EXTRA_SPEED, vx, 0);
    sample_extra(&t, TRISPAWN_EXTRA_DIRECTION, vy, 0);
    for (size_t i = 0; i < t.count; i++) {
        trispawn_point velocity = trispawn_launch(vx[i], vy[i]);
        vx[i] = velocity.x;
        vy[i] = velocity.y;
    }
    for (size_t i = 0, count = extra->outward ? t.count : 0; i < count; i++) {
        trispawn_point velocity =
            trispawn_turn_outward((trispawn_point){vx[i], vy[i]}, (trispawn_point){t.x[i], t.y[i]},
                                  centre, t.words[TRISPAWN_WORD_Y][i]);
        vx[i] = velocity.x;
        vy[i] = velocity.y;
    }
}

static void make_extra(const ts_spawn_job *job, const tile *t, size_t at) {
    const trispawn_particles *out = &job->particles;
    float spare[TS_TILE];
    if (out->vx || out->vy)
        launch(*t, out->vx ? out->vx + at : spare, out->vy ? out->vy + at : spare);
    sample_extra(t, TRISPAWN_EXTRA_BIRTH, out->birth, at);
    sample_extra(t, TRISPAWN_EXTRA_LIFE, out->life, at);
    sample_extra(t, TRISPAWN_EXTRA_PHASE, out->phase, at);
    sample_extra(t, TRISPAWN_EXTRA_STRETCH, out->stretch, at);
    bool shaped = out->sides || out->inner || out->irregular || out->wobble;
    for (size_t i = 0; shaped && i < t->count; i++) {
        trispawn_particle particle;
        trispawn_shape_particle(&job->spawner.extra,
                                t->words[TS_EXTRA_TILES + TRISPAWN_EXTRA_SHAPE][i],
                                t->words[TS_EXTRA_TILES + TRISPAWN_EXTRA_WOBBLE][i], &particle);
        ts_store_shape(out, at + i, &particle);
    }
}

void TS_SIMD(ts_particle_tile)(const ts_spawn_job *job, ts_word_tile words[TS_WORD_TILES],
                               uint64_t seed, uint64_t first, size_t count, size_t at) {
    const trispawn_spawner *spawner = &job->spawner;
    const trispawn_particles *out = &job->particles;
    float spare[3][TS_TILE];
    tile t = {spawner,
              words,
              first,
              job->spawner.extra.burst,
              count,
              out->x ? out->x + at : spare[0],
              out->y ? out->y + at : spare[1],
              out->radius ? out->radius + at : spare[2]};
    if (!job->mesh.columns)
        place(&t);
    for (size_t i = 0; job->mesh.columns && i < count; i++) {
        trispawn_point centroid = ts_mesh_triangle(job, seed, first + i, at + i);
        t.x[i] = centroid.x;
        t.y[i] = centroid.y;
    }
    sample(&t, &spawner->radius, TRISPAWN_WORD_RADIUS, t.radius, 0);
    float *const places[] = {t.x, t.y, t.radius};
    for (size_t k = 0; k < TS_COUNT_OF(places); k++)
        if (job->given[k])
            memcpy(places[k], job->given[k] + at, count * sizeof(float));
    sample(&t, &spawner->angle, TRISPAWN_WORD_ANGLE, out->angle, at);
    sample(&t, &spawner->velocity, TRISPAWN_WORD_VELOCITY, out->velocity, at);
    sample(&t, &spawner->opacity, TRISPAWN_WORD_OPACITY, out->opacity, at);
    trispawn_scene_choices choices = {UINT64_MAX, {0, 0}};
    if (trispawn_scenes_differ(&job->spawner.extra))
        choices = trispawn_choices_of(spawner, seed);
    if (out->color) {
        uint32_t colors[TS_TILE];
        if (!job->spawner.extra.sample_side)
            make_colors(t, colors);
        for (size_t i = 0; job->spawner.extra.sample_side && i < count; i++)
            colors[i] = trispawn_sampled_color(spawner, &choices, words[TRISPAWN_WORD_RED][i],
                                               words[TRISPAWN_WORD_GREEN][i]);
        store_colors(colors, count, out->color + at * out->color_pitch, out->color_pitch);
    }
    for (uint64_t i = choices.cutoff - TS_MIN(choices.cutoff, first); i < count; i++)
        t.radius[i] = 0;
    make_extra(job, &t, at);
}
