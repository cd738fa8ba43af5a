/* Corners for the caller, and their largest span. */
#include "draw/pass.h"

enum { TASK_TRIANGLES = 1 << 14 };

typedef struct corners_job {
    const ts_source *source;
    uint64_t count;
    ts_corners_out corners;
} corners_job;

static void corners_task(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const corners_job *job = user;
    for (size_t i = task * TASK_TRIANGLES; i < TS_MIN((task + 1) * TASK_TRIANGLES, job->count); i++)
        ts_store_corners(job->source, i, job->corners);
}

trispawn_status ts_cpu_corners(trispawn_context *context, const ts_source *source, uint64_t count,
                               ts_corners_out corners) {
    corners_job job = {source, count, corners};
    ts_parallel_for(context, TS_CEIL_DIV(count, TASK_TRIANGLES), corners_task, &job);
    return TRISPAWN_OK;
}

trispawn_status ts_cpu_measure(trispawn_context *context, const ts_pass *pass, float *frames) {
    (void)context;
    for (size_t i = 0; i < pass->count; i++) {
        float spanned = ts_frames_spanned(&pass->source, i, pass->style.width, pass->style.height);
        *frames = TS_MAX(*frames, spanned);
    }
    return TRISPAWN_OK;
}
