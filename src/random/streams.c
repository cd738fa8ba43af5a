/* Filling on the CPU: how a job is cut into tasks. */
#include "random/streams.h"

#include "random/generators.h"
#include "random/mtgp32.h"

static void run_philox(trispawn_context *context, ts_fill_job *job) {
    ts_parallel_for(context, TS_CEIL_DIV(job->count, TS_FILL_RUN),
                    TS_SIMD_PICK(context, ts_fill_philox), job);
}

static void run_xorwow(trispawn_context *context, ts_fill_job *job) {
    size_t steps = TS_CEIL_DIV(job->offset % TS_XORWOW_LANES + job->count, TS_XORWOW_LANES);
    ts_parallel_for(context, TS_CEIL_DIV(steps, TS_XORWOW_RUN) * TS_XORWOW_TILES,
                    TS_SIMD_PICK(context, ts_fill_xorwow), job);
}

static void run_mtgp32(trispawn_context *context, ts_fill_job *job) {
    ts_parallel_for(context, TS_MIN(TS_CEIL_DIV(job->count, TS_MTGP32_BATCH), TS_MTGP32_STREAMS),
                    TS_SIMD_PICK(context, ts_fill_mtgp32), job);
}

static void run_minstd(trispawn_context *context, ts_fill_job *job) {
    ts_parallel_for(context, TS_CEIL_DIV(job->count, TS_FILL_RUN),
                    TS_SIMD_PICK(context, ts_fill_minstd), job);
}

trispawn_status ts_cpu_fill(trispawn_context *context, const ts_fill_job *job) {
    static void (*const RUN[])(trispawn_context *, ts_fill_job *) = {TS_GENERATORS(TS_NAMED, run_)};
    ts_fill_job own = *job;
    RUN[job->generator](context, &own);
    return TRISPAWN_OK;
}
