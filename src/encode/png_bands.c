/* The run coder on the CPU: one task a band. */
#include "encode/png_bands.h"

#include <string.h>

typedef struct round_tasks {
    const ts_runs_plan *plan;
    const ts_runs_round *round;
    ts_code_band_fn *code_band;
    uint8_t *memory; /* every worker's rows, or the gathered files */
    uint32_t rows_ahead;
} round_tasks;

static void code_task(void *user, size_t index, uint32_t worker) {
    const round_tasks *tasks = user;
    const ts_runs_plan *plan = tasks->plan;
    tasks->code_band(plan, ts_band_at(plan, tasks->round->first + index), tasks->rows_ahead,
                     tasks->memory + ts_runs_work_bytes(plan) * worker,
                     tasks->round->chunks + index * plan->chunk_bytes, &tasks->round->bands[index]);
}

trispawn_status ts_cpu_code_bands(trispawn_context *context, const ts_runs_plan *plan,
                                  const ts_runs_round *round) {
    /* Only a thread that works alone knows that the next band will be its own. */
    round_tasks tasks = {plan, round, TS_SIMD_PICK(context, ts_code_band), NULL,
                         context->threads == 1 ? plan->band_rows : 1};
    TS_TRY(ts_reserve(context, TS_USE_ENCODE_WORK, TS_SPACE_HOST,
                      ts_runs_work_bytes(plan) * context->threads, &tasks.memory));
    ts_parallel_for(context, round->count, code_task, &tasks);
    return TRISPAWN_OK;
}

static void gather_task(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const round_tasks *tasks = user;
    const ts_coded_band *band = &tasks->round->bands[index];
    memcpy(tasks->memory + band->offset, tasks->round->chunks + index * tasks->plan->chunk_bytes,
           band->bytes);
}

trispawn_status ts_cpu_gather_bands(trispawn_context *context, const ts_runs_plan *plan,
                                    const ts_runs_round *round, uint8_t *to) {
    round_tasks tasks = {plan, round, NULL, to, 0};
    ts_parallel_for(context, round->count, gather_task, &tasks);
    return TRISPAWN_OK;
}
