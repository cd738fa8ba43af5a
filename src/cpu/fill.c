/* Filling on the CPU: how a job is cut into tasks. */
#include "cpu/fill.h"

#include "math/mtgp32.h"

trispawn_status ts_cpu_fill(trispawn_context *context, const ts_fill_job *job) {
    ts_fill_job own = *job;
    size_t tasks = TS_CEIL_DIV(job->count, TS_FILL_RUN);
    ts_task_fn task = TS_SIMD_PICK(context, ts_fill_philox);
    if (job->generator == TRISPAWN_GENERATOR_MINSTD) {
        task = TS_SIMD_PICK(context, ts_fill_minstd);
    } else if (job->generator == TRISPAWN_GENERATOR_XORWOW) {
        size_t steps = TS_CEIL_DIV(job->offset % TS_XORWOW_LANES + job->count, TS_XORWOW_LANES);
        tasks = TS_CEIL_DIV(steps, TS_XORWOW_RUN) * TS_XORWOW_TILES;
        task = TS_SIMD_PICK(context, ts_fill_xorwow);
    } else if (job->generator == TRISPAWN_GENERATOR_MTGP32) {
        tasks = TS_MIN(TS_CEIL_DIV(job->count, TS_MTGP32_BATCH), TS_MTGP32_STREAMS);
        task = TS_SIMD_PICK(context, ts_fill_mtgp32);
    }
    ts_parallel_for(context, tasks, task, &own);
    return TRISPAWN_OK;
}
