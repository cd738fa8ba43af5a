/* Moving on the CPU. A task is a run of particles. */
#include "move/paths.h"

enum { TASK_PARTICLES = 1 << 14 };

typedef struct moving {
    const ts_move_job *job;
    ts_move_run_fn *run;
} moving;

static void move_task(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const moving *work = user;
    size_t at = task * TASK_PARTICLES;
    work->run(work->job, at, TS_MIN(at + TASK_PARTICLES, work->job->from.count));
}

trispawn_status ts_cpu_move(trispawn_context *context, const ts_move_job *job) {
    moving work = {job, TS_SIMD_PICK(context, ts_move_run)};
    ts_parallel_for(context, TS_CEIL_DIV(job->from.count, TASK_PARTICLES), move_task, &work);
    return TRISPAWN_OK;
}
