/* A drawing request that has been checked, and the steps that carry it out. */
#ifndef TRISPAWN_DRAW_JOB_H
#define TRISPAWN_DRAW_JOB_H

#include "core/frame.h"
#include "draw/pass.h"
#include "move/move.h"

/* What a sample of the triangles says about all of them. */
typedef struct ts_survey {
    double depth;   /* shapes over the average pixel */
    double density; /* the same, weighted by how much each hides */
} ts_survey;

typedef struct ts_layer {
    uint64_t count; /* triangles in each picture */
    ts_style style;
    ts_source source; /* the caller's arrays, unless it spawns */
    const trispawn_picture *fill_picture;
    double largest_area; /* a bound for a scene's shapes, in pixels */
    bool spawns;
    trispawn_spawn_desc scene; /* spawned as it is needed */
} ts_layer;

typedef struct ts_draw_job {
    trispawn_context *context;
    trispawn_memory backend;
    trispawn_draw_desc desc;
    trispawn_frame frame;
    ts_moment moment;
    uint32_t first_picture; /* which of the call's the frame starts with */
    uint64_t count;         /* triangles in each picture */
    ts_layer *layers;       /* from the bottom up */
    uint32_t layer_count;
    bool surveyed;
    ts_survey survey;
} ts_draw_job;

/* A probe looks only for what hides the rest. */
static inline ts_style ts_style_in(const ts_layer *layer, ts_pass_kind kind) {
    ts_style style = layer->style;
    if (kind == TS_PASS_PROBE) {
        style.opaque_only = true;
        style.outline_width = 0;
        style.fill = TRISPAWN_FILL_FLAT;
    }
    return style;
}

/* Whether any layer has arrays of the caller's in `memory`. */
static inline bool ts_job_reads(const ts_draw_job *job, trispawn_memory memory) {
    bool any = false;
    for (uint32_t i = 0; i < job->layer_count; i++)
        any |= !job->layers[i].spawns && job->layers[i].source.particles.memory == memory;
    return any;
}

/* Whether any of the caller's memory is the GPU's. */
static inline bool ts_job_on_device(const ts_draw_job *job) {
    return job->frame.memory == TRISPAWN_MEMORY_DEVICE || ts_job_reads(job, TRISPAWN_MEMORY_DEVICE);
}

/* request.c */

trispawn_status ts_read_draw_desc(trispawn_context *context, trispawn_draw_desc *desc,
                                  const trispawn_draw_desc *given);

/* Reads the arrays that corners are made from. */
trispawn_status ts_read_drawn_particles(trispawn_context *context, ts_source *source,
                                        const trispawn_particles *given);
trispawn_status ts_read_triangles(trispawn_context *context, ts_source *source,
                                  const trispawn_triangles *triangles);

/* The job already has its context, its frame and room for its layers. */
trispawn_status ts_read_draw_job(ts_draw_job *job, const trispawn_draw_desc *desc,
                                 const trispawn_layer *layers, uint32_t count);

/* limits.c */

/* Refuses a scene that could pass a limit, before any of it is spawned, and sets its wraps. */
trispawn_status ts_bound_scene(const ts_draw_job *job, ts_layer *layer);

/* Sets the wraps of the caller's arrays, which have no bounds, by finding their largest triangle.
 */
trispawn_status ts_measure_wraps(const ts_draw_job *job, uint32_t layer);

/* source.c */

/* Makes `count` triangles of a layer, from its `first`, the pass's slice in hand: it spawns them
 * in `backend`, copies them there, or finds them in place. The pass's pictures start at `picture`.
 */
trispawn_status ts_fetch_slice(const ts_draw_job *job, trispawn_memory backend, uint32_t layer,
                               uint32_t picture, uint64_t first, uint32_t count, ts_pass *pass);

/* estimate.c */

/* Sets job->survey, once, from each layer's top few triangles. Arrays must be in host memory. */
trispawn_status ts_survey_job(ts_draw_job *job);

/* How many triangles from the top probably finish nearly every pixel. */
uint64_t ts_expected_triangles(const ts_draw_job *job);

/* Sets job->backend, for a job that is done `repeats` times, and perhaps encoded each time. */
trispawn_status ts_choose_draw_backend(ts_draw_job *job, uint64_t repeats, bool encoded);

/* background.c */

/* Sets the background of a pass that draws into `pass->frame`, from `picture` of the call on. */
trispawn_status ts_set_background(const ts_draw_job *job, uint32_t picture, ts_pass *pass);

/* schedule.c */

/* Draws into job->frame, which is in the back end's memory, band by band and slice by slice. The
 * call's progress goes from `done` on by `share`. */
trispawn_status ts_run_draw(ts_draw_job *job, double done, double share);

/* shutter.c */

/* The same for the whole call, with the shutter open if it asks for that. */
trispawn_status ts_expose(ts_draw_job *job);

#endif
