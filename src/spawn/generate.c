/* Spawning on the CPU. A task is a run of particles, which may cross from one scene to the next. */
#include "spawn/generate.h"

#include "random/generators.h"
#include "random/states.h"
#include "random/xorwow.h"

enum { TASK_PARTICLES = 1 << 14 };

typedef struct spawning {
    const ts_spawn_job *job;
    ts_philox_opening_fn *opening;
    ts_philox_tile_fn *philox;
    ts_particle_tile_fn *make;
} spawning;

/* Where a tile's particles are: `at` in the arrays, and `index` in their scene. */
typedef struct cursor {
    uint64_t seed, index;
    size_t at, count;
    bool started; /* an earlier tile has left `xorwow` at the start of subsequence `index` */
    trispawn_xorwow xorwow;
} cursor;

typedef void read_fn(const spawning *work, cursor *tile, ts_word_tile *words);

static void read_philox(const spawning *work, cursor *tile, ts_word_tile *words) {
    ts_philox_state *states = work->job->states;
    work->opening(tile->seed, tile->index, tile->count, words);
    for (size_t i = 0; states && i < tile->count; i++)
        states[tile->at + i] =
            ts_philox_state_at(tile->seed, tile->index + i, TRISPAWN_PARTICLE_WORDS);
}

static void read_xorwow(const spawning *work, cursor *tile, ts_word_tile *words) {
    ts_xorwow_state *states = work->job->states;
    const uint32_t *jumps = work->job->spawner.jumps;
    if (!tile->started) {
        tile->xorwow = trispawn_xorwow_seeded(tile->seed);
        ts_xorwow_skip(jumps, tile->index, tile->xorwow.v);
        tile->started = true;
    }
    for (size_t i = 0; i < tile->count; i++) {
        trispawn_xorwow stream = tile->xorwow;
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
            words[word][i] = trispawn_xorwow_next(&stream);
        if (states)
            states[tile->at + i] = (ts_xorwow_state){.stream = stream};
        ts_xorwow_skip(jumps, 1, tile->xorwow.v);
    }
}

static void resume_philox(const spawning *work, cursor *tile, ts_word_tile *words) {
    ts_philox_state *states = (ts_philox_state *)work->job->states + tile->at;
    for (size_t i = 0; i < tile->count; i++)
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
            words[word][i] = ts_philox_next(states + i);
}

static void resume_xorwow(const spawning *work, cursor *tile, ts_word_tile *words) {
    ts_xorwow_state *states = (ts_xorwow_state *)work->job->states + tile->at;
    for (size_t i = 0; i < tile->count; i++)
        for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word++)
            words[word][i] = trispawn_xorwow_next(&states[i].stream);
}

static void read_extra(const spawning *work, const cursor *tile, ts_word_tile *words) {
    ts_attribute_set wanted = ts_attributes_in(&work->job->particles);
    ts_word_tile *extra = words + TS_EXTRA_TILES;
    if (wanted & TS_FIRST_BLOCK_ATTRIBUTES)
        work->philox(tile->seed, tile->index, trispawn_extra_block(0), tile->count, extra);
    if (wanted & TS_SECOND_BLOCK_ATTRIBUTES)
        work->philox(tile->seed, tile->index, trispawn_extra_block(4), tile->count, extra + 4);

    uint64_t burst = work->job->spawner.extra.burst;
    for (size_t i = 0; burst > 1 && i < tile->count;) {
        trispawn_burst shared = trispawn_burst_at(tile->seed, (tile->index + i) / burst);
        for (size_t end = TS_MIN(i + burst - (tile->index + i) % burst, tile->count); i < end; i++)
            trispawn_join_burst(&shared, (uint32_t *)words + i, (uint32_t *)extra + i, TS_TILE);
    }
    for (size_t i = 0; work->job->spawner.extra.even && i < tile->count; i++)
        trispawn_place_evenly(tile->seed, (tile->index + i) / burst, (uint32_t *)words + i,
                              TS_TILE);
}

/* Fills elements `at` to `end` - 1, which belong to one scene. */
static void spawn_run(const spawning *work, size_t at, size_t end) {
    static read_fn *const READ[] = {TS_SPAWNING_GENERATORS(TS_NAMED, read_)};
    static read_fn *const RESUME[] = {TS_SPAWNING_GENERATORS(TS_NAMED, resume_)};
    const ts_spawn_job *job = work->job;
    read_fn *read = (job->states_use == TS_STATES_RESUME ? RESUME : READ)[job->spawner.generator];
    _Alignas(32) ts_word_tile words[TS_WORD_TILES];
    cursor tile = {.seed = trispawn_scene_seed(job->seed, job->scene + at / job->count),
                   .index = job->first + at % job->count,
                   .at = at};
    for (; tile.at < end; tile.at += tile.count, tile.index += tile.count) {
        tile.count = TS_MIN(end - tile.at, TS_TILE);
        read(work, &tile, words);
        read_extra(work, &tile, words);
        work->make(job, words, tile.seed, tile.index, tile.count, tile.at);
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

static trispawn_status spawn(trispawn_context *context, const ts_spawn_job *job) {
    spawning work = {job, TS_SIMD_PICK(context, ts_philox_opening),
                     TS_SIMD_PICK(context, ts_philox_tile),
                     TS_SIMD_PICK(context, ts_particle_tile)};
    ts_parallel_for(context, TS_CEIL_DIV(job->count * job->scenes, TASK_PARTICLES), spawn_task,
                    &work);
    return TRISPAWN_OK;
}

trispawn_status ts_cpu_spawn(trispawn_context *context, const ts_spawn_job *jobs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        TS_TRY(spawn(context, jobs + i));
    return TRISPAWN_OK;
}
