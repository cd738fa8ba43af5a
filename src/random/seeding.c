/* cuRAND's Philox and XORWOW states on the CPU. */
#include "random/generators.h"
#include "random/states.h"
#include "random/xorwow.h"

enum { TASK_STATES = 1 << 13 };

ts_philox_state ts_philox_state_at(uint64_t seed, uint64_t subsequence, uint64_t offset) {
    ts_philox_state state = {
        .block = offset / 4, .subsequence = subsequence, .seed = seed, .next = offset % 4};
    trispawn_philox(seed, subsequence, state.block, state.words);
    return state;
}

uint32_t ts_philox_next(ts_philox_state *state) {
    uint32_t word = state->words[state->next % 4];
    if (++state->next == 4) {
        state->next = 0;
        state->subsequence += ++state->block == 0;
        trispawn_philox(state->seed, state->subsequence, state->block, state->words);
    }
    return word;
}

static void seed_philox(const ts_seed_job *job, size_t at, size_t end) {
    for (; at < end; at++)
        ((ts_philox_state *)job->states)[at] =
            ts_philox_state_at(job->seed, job->first + at, job->offset);
}

static void seed_xorwow(const ts_seed_job *job, size_t at, size_t end) {
    trispawn_xorwow stream = ts_xorwow_at(job->tables, job->seed, job->first + at, job->offset);
    for (; at < end; at++) {
        ((ts_xorwow_state *)job->states)[at] = (ts_xorwow_state){.stream = stream};
        ts_xorwow_skip(ts_later_jumps(job->tables, TS_XORWOW_SPACING), 1, stream.v);
    }
}

static void seed_task(void *user, size_t task, uint32_t worker) {
    static void (*const SEED[])(const ts_seed_job *, size_t,
                                size_t) = {TS_SPAWNING_GENERATORS(TS_NAMED, seed_)};
    (void)worker;
    const ts_seed_job *job = user;
    SEED[job->generator](job, task * TASK_STATES, TS_MIN((task + 1) * TASK_STATES, job->count));
}

trispawn_status ts_cpu_seed(trispawn_context *context, const ts_seed_job *job) {
    ts_seed_job own = *job;
    ts_parallel_for(context, TS_CEIL_DIV(job->count, TASK_STATES), seed_task, &own);
    return TRISPAWN_OK;
}
