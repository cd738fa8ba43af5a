/* A drawing request that has been checked, and the steps that carry it out. */
#ifndef TS_API_DRAW_JOB_H
#define TS_API_DRAW_JOB_H

#include "api/frame.h"
#include "core/pass.h"

typedef struct ts_draw_job {
    trispawn_context *context;
    const ts_backend *backend;
    trispawn_draw_desc desc;
    trispawn_frame frame;
    ts_style style;
    uint64_t count;                   /* triangles in each picture */
    const trispawn_spawn_desc *scene; /* spawned as it is needed; NULL for the caller's arrays */
    ts_source source;                 /* the caller's arrays; time and scale in either case */
    trispawn_memory source_memory;
} ts_draw_job;

/* What a sample of the triangles says about all of them. */
typedef struct ts_survey {
    double depth;   /* layers over the average pixel */
    double density; /* the same, weighted by how much each hides */
} ts_survey;

/* Points `chunk` at `count` triangles from `first` of each of `pictures` pictures, in the back
 * end's memory: it spawns them, copies them, or finds them in place. */
trispawn_status ts_fetch_chunk(const ts_draw_job *job, const ts_backend *backend, uint32_t picture,
                               uint32_t pictures, uint64_t first, uint32_t count, ts_source *chunk);

/* Looks at the top few triangles, on the CPU. The caller's arrays must be host memory. */
trispawn_status ts_survey_job(const ts_draw_job *job, ts_survey *survey);

/* How many triangles from the top probably finish nearly every pixel. */
uint64_t ts_expected_triangles(const ts_draw_job *job, ts_survey survey);

/* Sets job->backend, for a job that is done `repeats` times, and perhaps encoded each time. */
trispawn_status ts_choose_draw_backend(ts_draw_job *job, uint64_t repeats, bool encoded);

/* Sets the background of a pass that draws into `pass->frame`. */
trispawn_status ts_set_background(const ts_draw_job *job, ts_pass *pass);

/* Draws into job->frame, which is in the back end's memory, band by band and chunk by chunk. */
trispawn_status ts_run_draw(const ts_draw_job *job);

#endif
