/* The steps that judge visibility, on the CPU. A task is one picture. */
#include "label/visibility.h"

#include "label/runs.h"

trispawn_status ts_cpu_leave_out(trispawn_context *context, const ts_leave_out_job *job) {
    (void)context;
    for (size_t i = 0; i < job->source.particles.count; i++)
        ts_leave_out(job, i);
    return TRISPAWN_OK;
}

/* The step is a constant here, so that each gets a loop of its own. */
TS_INLINE void sight_runs(ts_sight_job job, ts_sight_step step, size_t picture) {
    job.step = step;
    for (uint32_t y = 0; y < job.ids.height; y++) {
        ts_runs runs = {0};
        for (uint32_t x = 0, end; x < job.ids.width; x = end)
            ts_sight_run(&job, picture, x, end = ts_next_run_end(&runs, &job.ids, picture, y), y);
    }
}

/* So is the usual layout. */
static void count_rgb_edges(ts_sight_job job, size_t picture) {
    job.ids.layout = job.pictures.layout = TRISPAWN_LAYOUT_INTERLEAVED;
    job.ids.channels = job.pictures.channels = 3;
    job.ids.plane_pitch = job.pictures.plane_pitch = 1;
    sight_runs(job, TS_COUNT_EDGES, picture);
}

static void sight_picture(void *user, size_t picture, uint32_t worker) {
    (void)worker;
    const ts_sight_job *job = user;
    bool has_suspect = false;
    for (size_t i = 0; i < job->count; i++)
        has_suspect |= job->sightings[picture * job->count + i].verdict == TS_SUSPECT;
    if (job->step == TS_COUNT_EDGES && ts_is_rgb(&job->ids) && ts_is_rgb(&job->pictures))
        count_rgb_edges(*job, picture);
    else if (job->step == TS_COUNT_EDGES)
        sight_runs(*job, TS_COUNT_EDGES, picture);
    else if (job->step == TS_NUMBER_PIECES)
        sight_runs(*job, TS_NUMBER_PIECES, picture);
    else if (has_suspect)
        sight_runs(*job, TS_COMPARE, picture);
}

trispawn_status ts_cpu_sight(trispawn_context *context, const ts_sight_job *job) {
    if (job->step < TS_FIND_SUSPECTS)
        ts_parallel_for(context, job->ids.count, sight_picture, (void *)job);
    else
        for (size_t i = 0; i < (size_t)job->ids.count * job->count; i++)
            ts_judge_shape(job, job->sightings + i);
    return TRISPAWN_OK;
}
