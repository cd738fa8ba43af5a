/* Spawning on the CPU. A task is a run of particles, which may cross from one scene to the next. */
#include "cpu/spawn.h"

enum { TASK_PARTICLES = 1 << 14 };

typedef struct spawning {
    const ts_spawn_job *job;
    ts_philox_tile_fn *philox;
    ts_shape_tile_fn *shape;
} spawning;

/* Where a tile's particles are: `at` in the arrays, and `index` in their scene. */
typedef struct cursor {
    uint64_t seed, index;
    size_t at, count;
    trispawn_xorwow xorwow; /* at the start of subsequence `index` */
} cursor;

static void read_philox(const spawning *work, const cursor *tile, ts_word_tile *words) {
    ts_philox_state *states = work->job->states;
    work->philox(tile->seed, tile->index, tile->count, words);
    for (size_t i = 0; states && i < tile->count; i++)
        states[tile->at + i] =
            ts_philox_state_at(tile->seed, tile->index + i, TRISPAWN_PARTICLE_WORDS);
}

static void read_xorwow(const ts_spawn_job *job, cursor *tile, ts_word_tile *words) {
    ts_xorwow_state *states = job->states;
    for (size_t i = 0; i < tile->count; i++) {
        trispawn_xorwow stream = tile->xorwow;
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
            words[word][i] = trispawn_xorwow_next(&stream);
        if (states)
            states[tile->at + i] = (ts_xorwow_state){.stream = stream};
        trispawn_xorwow_jump(job->spawner.jumps, tile->xorwow.v);
    }
}

static void read_states(const ts_spawn_job *job, const cursor *tile, ts_word_tile *words) {
    for (size_t i = 0, at = tile->at; i < tile->count; i++, at++)
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
            words[word][i] =
                job->spawner.generator == TRISPAWN_GENERATOR_PHILOX
                    ? ts_philox_next((ts_philox_state *)job->states + at)
                    : trispawn_xorwow_next(&((ts_xorwow_state *)job->states)[at].stream);
}

/* Fills elements `at` to `end` - 1, which belong to one scene. */
static void spawn_run(const spawning *work, size_t at, size_t end) {
    const ts_spawn_job *job = work->job;
    bool xorwow = job->spawner.generator == TRISPAWN_GENERATOR_XORWOW;
    _Alignas(32) ts_word_tile words[TRISPAWN_PARTICLE_WORDS];
    cursor tile = {.seed = trispawn_scene_seed(job->seed, job->scene + at / job->count),
                   .index = job->first + at % job->count,
                   .at = at};
    if (xorwow) {
        tile.xorwow = trispawn_xorwow_seeded(tile.seed);
        trispawn_xorwow_skip(job->spawner.jumps, tile.index, tile.xorwow.v);
    }
    for (; tile.at < end; tile.at += tile.count, tile.index += tile.count) {
        tile.count = TS_MIN(end - tile.at, TS_TILE);
        if (job->states_use == TS_STATES_RESUME)
            read_states(job, &tile, words);
        else if (xorwow)
            read_xorwow(job, &tile, words);
        else
            read_philox(work, &tile, words);
        work->shape(job, words, tile.index, tile.count, tile.at);
    }
}

static void spawn_task(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const spawning *work = user;
    size_t count = work->job->count, at = task * TASK_PARTICLES;
    size_t end = TS_MIN(at + TASK_PARTICLES, count * work->job->scenes);
    while (at < end) {
        size_t stop = TS_MIN(end, (at / count + 1) * count);
        spawn_run(work, at, stop);
        at = stop;
    }
}

trispawn_status ts_cpu_spawn(trispawn_context *context, const ts_spawn_job *job) {
    spawning work = {job, TS_SIMD_PICK(context, ts_philox_tile),
                     TS_SIMD_PICK(context, ts_shape_tile)};
    ts_parallel_for(context, TS_CEIL_DIV(job->count * job->scenes, TASK_PARTICLES), spawn_task,
                    &work);
    return TRISPAWN_OK;
}
