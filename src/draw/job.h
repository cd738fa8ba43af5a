/* A drawing request that has been checked, and the steps that carry it out. */
#ifndef TS_DRAW_JOB_H
#define TS_DRAW_JOB_H

#include "core/frame.h"
#include "draw/pass.h"

/* What a sample of the triangles says about all of them. */
typedef struct ts_survey {
    double depth;   /* layers over the average pixel */
    double density; /* the same, weighted by how much each hides */
} ts_survey;

typedef struct ts_draw_job {
    trispawn_context *context;
    trispawn_memory backend;
    trispawn_draw_desc desc;
    trispawn_frame frame;
    ts_style style;
    uint64_t count;                   /* triangles in each picture */
    const trispawn_spawn_desc *scene; /* spawned as it is needed; NULL for the caller's arrays */
    ts_source source;                 /* the caller's arrays; time and scale in either case */
    bool surveyed;
    ts_survey survey;
} ts_draw_job;

/* Whether any of the caller's memory is the GPU's. */
static inline bool ts_job_on_device(const ts_draw_job *job) {
    return job->frame.memory == TRISPAWN_MEMORY_DEVICE ||
           job->source.particles.memory == TRISPAWN_MEMORY_DEVICE;
}

/* Points `slice` at `count` triangles from `first` of each of `pictures` pictures, in the back
 * end's memory: it spawns them, copies them, or finds them in place. */
trispawn_status ts_fetch_slice(const ts_draw_job *job, trispawn_memory backend, uint32_t picture,
                               uint32_t pictures, uint64_t first, uint32_t count, ts_source *slice);

/* Sets job->survey, once, from the top few triangles. The caller's arrays must be host memory. */
trispawn_status ts_survey_job(ts_draw_job *job);

/* How many triangles from the top probably finish nearly every pixel. */
uint64_t ts_expected_triangles(const ts_draw_job *job);

/* Sets job->backend, for a job that is done `repeats` times, and perhaps encoded each time. */
trispawn_status ts_choose_draw_backend(ts_draw_job *job, uint64_t repeats, bool encoded);

/* Sets the background of a pass that draws into `pass->frame`. */
trispawn_status ts_set_background(const ts_draw_job *job, ts_pass *pass);

/* Draws into job->frame, which is in the back end's memory, band by band and slice by slice. */
trispawn_status ts_run_draw(ts_draw_job *job);

#endif
