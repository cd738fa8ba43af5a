/* Each generator makes tiles of words in the order that suits it, and hands them to put_tile. */
#include <string.h>

#include "random/half.h"
#include "random/minstd.h"
#include "random/mtgp32.h"
#include "random/streams.h"
#include "random/xorwow.h"

/* One doubtful word has the whole piece made again, which keeps both loops in vectors. */
static void make_integers(const ts_fill_job *job, uint64_t position, const uint32_t *restrict words,
                          size_t count, uint32_t *restrict to) {
    uint32_t doubtful = 0;
    for (size_t i = 0; i < count; i++) {
        to[i] = ts_rough_integer(job, words[i]);
        doubtful += ts_is_doubtful(job, words[i]);
    }
    if (!doubtful)
        return;
    _Alignas(32) uint32_t seconds[TS_TILE + 4 * TS_PHILOX_STEP];
    size_t skip = position % 4;
    TS_SIMD(ts_philox_run)
    (job->seed, ts_second_block(position), TS_CEIL_DIV(skip + count, 4), seconds);
    for (size_t i = 0; i < count; i++)
        to[i] = ts_exact_integer(job, words[i], seconds[skip + i]);
}

/* `position` is that of the first word in the stream. */
static void convert(const ts_fill_job *job, uint64_t position, const uint32_t *restrict words,
                    size_t count, void *restrict to) {
    if (job->element == TRISPAWN_ELEMENT_FLOAT32) {
        TS_SIMD(ts_sample_tile)(&job->sampler, words, count, to);
        return;
    }
    if (!ts_is_16_bit(job->element)) {
        make_integers(job, position, words, count, to);
        return;
    }
    float values[TS_TILE];
    TS_SIMD(ts_sample_tile)(&job->sampler, words, count, values);
    if (job->element == TRISPAWN_ELEMENT_FLOAT16)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = ts_to_float16(trispawn_clamp(values[i], job->least, job->most));
    else
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = ts_to_bfloat16(trispawn_clamp(values[i], job->least, job->most));
}

/* Makes the elements from `start` on. The tile may hang over either end of the array. */
static void put_tile(const ts_fill_job *job, int64_t start, const uint32_t words[TS_TILE]) {
    int64_t at = TS_MAX(start, 0), end = TS_MIN(start + TS_TILE, (int64_t)job->count);
    size_t row = (size_t)at / job->columns, column = (size_t)at % job->columns;
    for (; at < end; row++, column = 0) {
        size_t count = TS_MIN((size_t)(end - at), job->columns - column);
        convert(job, job->offset + (uint64_t)at, words + (at - start), count,
                job->data + row * job->row_pitch + column * ts_element_bytes(job->element));
        at += (int64_t)count;
    }
}

static int64_t end_of_run(const ts_fill_job *job, size_t task) {
    return (int64_t)TS_MIN((task + 1) * TS_FILL_RUN, job->count);
}

void TS_SIMD(ts_fill_philox)(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const ts_fill_job *job = user;
    _Alignas(32) uint32_t words[TS_TILE + 4 * TS_PHILOX_STEP];
    size_t skip = job->offset % 4;
    for (int64_t at = (int64_t)task * TS_FILL_RUN; at < end_of_run(job, task); at += TS_TILE) {
        TS_SIMD(ts_philox_run)
        (job->seed, (job->offset + (uint64_t)at) / 4, TS_TILE / 4 + (skip > 0), words);
        put_tile(job, at, words + skip);
    }
}

void TS_SIMD(ts_fill_minstd)(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const ts_fill_job *job = user;
    const uint32_t stride = ts_minstd_skip(1, TS_TILE);
    const trispawn_element element = job->element;
    ts_word_tile values, words;
    values[0] = ts_minstd_at(job->seed, job->offset + task * TS_FILL_RUN);
    for (size_t i = 1; i < TS_TILE; i++)
        values[i] = ts_minstd_skip(values[i - 1], 1);
    for (int64_t at = (int64_t)task * TS_FILL_RUN; at < end_of_run(job, task); at += TS_TILE) {
        for (size_t i = 0; i < TS_TILE; i++) {
            words[i] = ts_minstd_word(values[i], element);
            values[i] = ts_minstd_times(values[i], stride);
        }
        put_tile(job, at, words);
    }
}

void TS_SIMD(ts_fill_xorwow)(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const ts_fill_job *job = user;
    size_t lane = task % TS_XORWOW_TILES * TS_TILE, step = task / TS_XORWOW_TILES * TS_XORWOW_RUN;
    int64_t at =
        (int64_t)(step * TS_XORWOW_LANES + lane) - (int64_t)(job->offset % TS_XORWOW_LANES);
    int64_t end = TS_MIN(at + (int64_t)TS_XORWOW_RUN * TS_XORWOW_LANES, (int64_t)job->count);
    if (at >= end)
        return;
    ts_word_tile v[5], words;
    trispawn_xorwow first =
        ts_xorwow_at(job->tables, job->seed, lane, job->offset / TS_XORWOW_LANES + step);
    for (size_t i = 0; i < TS_TILE; i++) {
        for (int k = 0; k < 5; k++)
            v[k][i] = first.v[k];
        ts_xorwow_skip(ts_later_jumps(job->tables, TS_XORWOW_SPACING), 1, first.v);
    }
    for (uint32_t weyl = first.weyl; at < end;
         at += TS_XORWOW_LANES, weyl += TRISPAWN_XORWOW_WEYL_STEP) {
        for (size_t i = 0; i < TS_TILE; i++) {
            trispawn_xorwow state = {weyl, {v[0][i], v[1][i], v[2][i], v[3][i], v[4][i]}};
            words[i] = trispawn_xorwow_next(&state);
            for (int k = 0; k < 5; k++)
                v[k][i] = state.v[k];
        }
        put_tile(job, at, words);
    }
}

_Static_assert((int)TS_MTGP32_BATCH == (int)TS_TILE, "a batch is put as one tile");

void TS_SIMD(ts_fill_mtgp32)(void *user, size_t set, uint32_t worker) {
    (void)worker;
    const ts_fill_job *job = user;
    const ts_mtgp32_parameters *p = (const void *)job->tables;
    uint32_t state[TS_MTGP32_LAG], fresh[TS_TILE], words[TS_TILE];
    const uint32_t *picked = state + p->pick[set], *before_picked = picked - 1;
    ts_mtgp32_seed(p->recursion[set], (uint32_t)job->seed, (uint32_t)set, state);
    for (size_t at = set * TS_TILE; at < job->count; at += (size_t)TS_MTGP32_STREAMS * TS_TILE) {
        for (size_t i = 0; i < TS_TILE; i++) {
            uint32_t mixed = ts_mtgp32_mix(state[i] & p->mask, state[i + 1], picked[i],
                                           p->left_shift[set], p->right_shift[set]);
            fresh[i] = mixed ^ p->recursion[set][mixed & 15];
            words[i] = fresh[i] ^ p->tempering[set][ts_mtgp32_temper_index(before_picked[i])];
        }
        memcpy(state, state + TS_TILE, sizeof state - sizeof fresh);
        memcpy(state + TS_MTGP32_LAG - TS_TILE, fresh, sizeof fresh);
        put_tile(job, (int64_t)at, words);
    }
}
