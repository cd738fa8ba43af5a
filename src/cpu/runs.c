/* The run coder on the CPU: one task a band. What is done once a band is here, and what is done
 * for every pixel is in runs_simd.c. */
#include "cpu/runs.h"

#include <string.h>

static uint32_t tally_cost(const ts_tally *tally) {
    uint32_t total = 0, cost = tally->other_bits * 256;
    for (int symbol = 0; symbol < TS_SYMBOLS; symbol++)
        total += tally->counts[symbol];
    for (int symbol = 0; symbol < TS_SYMBOLS; symbol++)
        cost += ts_symbol_cost(tally->counts[symbol], total);
    return cost;
}

bool ts_prefers_filter(const ts_tally *plain, const ts_tally *filtered) {
    return tally_cost(filtered) < tally_cost(plain);
}

/* A radix sort. The keys start in order of symbol, and their weights fit in 18 bits. */
static void sort_keys(uint32_t *keys) {
    enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };
    for (int shift = TS_SYMBOL_BITS; shift < TS_SYMBOL_BITS + 18; shift += DIGIT_BITS) {
        uint32_t sorted[TS_SYMBOLS], place[DIGITS + 1] = {0};
        for (int i = 0; i < TS_SYMBOLS; i++)
            place[(keys[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            place[digit] += place[digit - 1];
        for (int i = 0; i < TS_SYMBOLS; i++)
            sorted[place[(keys[i] >> shift) % DIGITS]++] = keys[i];
        memcpy(keys, sorted, sizeof sorted);
    }
}

void ts_build_codes(const ts_runs_plan *plan, const ts_tally *tally, ts_codes *codes) {
    ts_huffman tree;
    for (uint32_t symbol = 0; symbol < TS_SYMBOLS; symbol++)
        tree.keys[symbol] = ts_symbol_key(symbol, tally->counts[symbol]);
    sort_keys(tree.keys);
    ts_shape_code(&tree);
    for (uint32_t rank = 0; rank < TS_SYMBOLS; rank++)
        codes->symbol[tree.keys[rank] % (1 << TS_SYMBOL_BITS)] = ts_length_at_rank(&tree, rank);
    for (uint32_t symbol = 0; symbol < TS_SYMBOLS; symbol++) {
        uint32_t length = codes->symbol[symbol];
        codes->symbol[symbol] = ts_code_bits(tree.first_code[length]++, length);
    }
    for (uint32_t index = 0; index < TS_COUNT_OF(codes->match); index++)
        codes->match[index] = ts_match_bits(plan, codes, index);
}

typedef struct round_tasks {
    const ts_runs_plan *plan;
    const ts_runs_round *round;
    ts_code_band_fn *code_band;
    uint8_t *memory; /* every worker's rows, or the gathered files */
} round_tasks;

static void code_task(void *user, size_t index, uint32_t worker) {
    const round_tasks *tasks = user;
    const ts_runs_plan *plan = tasks->plan;
    tasks->code_band(plan, ts_band_at(plan, tasks->round->first + index),
                     tasks->memory + ts_runs_row_bytes(plan) * TS_RUNS_ROWS * worker,
                     tasks->round->slots + index * plan->slot_bytes, &tasks->round->bands[index]);
}

trispawn_status ts_cpu_code_bands(trispawn_context *context, const ts_runs_plan *plan,
                                  const ts_runs_round *round) {
    round_tasks tasks = {plan, round, TS_SIMD_PICK(context, ts_code_band), NULL};
    TS_TRY(ts_reserve(context, TS_SLOT_ENCODE_WORK, TS_SPACE_HOST,
                      ts_runs_row_bytes(plan) * TS_RUNS_ROWS * context->threads, &tasks.memory));
    ts_parallel_for(context, round->count, code_task, &tasks);
    return TRISPAWN_OK;
}

static void gather_task(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const round_tasks *tasks = user;
    const ts_coded_band *band = &tasks->round->bands[index];
    memcpy(tasks->memory + band->offset, tasks->round->slots + index * tasks->plan->slot_bytes,
           band->bytes);
}

trispawn_status ts_cpu_gather_bands(trispawn_context *context, const ts_runs_plan *plan,
                                    const ts_runs_round *round, uint8_t *to) {
    round_tasks tasks = {plan, round, NULL, to};
    ts_parallel_for(context, round->count, gather_task, &tasks);
    return TRISPAWN_OK;
}
