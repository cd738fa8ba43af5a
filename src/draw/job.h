/* A drawing request that has been checked, and the steps that carry it out. */
#ifndef TRISPAWN_DRAW_JOB_H
#define TRISPAWN_DRAW_JOB_H

#include "core/frame.h"
#include "draw/geometry/convert.h"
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
    const trispawn_picture_set *fill_set;
    ts_sprites sprites;        /* of that set, for the call's first shape; with no textures */
    double largest_area;       /* a bound for a scene's shapes, in pixels */
    bool spawns, moves;        /* as slices are needed; the caller's arrays may move too */
    trispawn_spawn_desc scene; /* if it does either */
} ts_layer;

/* May change the slice in hand before it is set up. Its pictures start at `picture`. */
typedef trispawn_status ts_filter_fn(void *user, uint32_t picture, ts_pass *pass);

typedef struct ts_draw_job {
    trispawn_context *context;
    trispawn_memory backend;
    trispawn_draw_desc desc;
    trispawn_frame frame;
    double time;            /* of the shutter sample in hand */
    uint32_t first_picture; /* which of the call's the frame starts with */
    uint64_t count;         /* triangles in each picture */
    ts_layer *layers;       /* from the bottom up */
    uint32_t layer_count;
    bool surveyed;
    ts_survey survey;
    ts_filter_fn *filter; /* or NULL */
    void *filter_user;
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

/* No arrays yet, at the picture's time and scale, with the boxes of a layer's look. */
ts_source ts_empty_source(const trispawn_draw_desc *desc, const trispawn_draw_desc *look);
/* As a look picks them from its set. With no set, their count is 0. */
ts_sprites ts_sprites_of(const trispawn_draw_desc *look);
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

/* The caller's arrays have no bounds, so these find the largest measure of their shapes. */
trispawn_status ts_measure_layer(const ts_draw_job *job, uint32_t layer, ts_measure measure,
                                 float *most);
trispawn_status ts_measure_corners(const ts_draw_job *job, const ts_layer *layer, uint32_t *most);
trispawn_status ts_measure_wraps(const ts_draw_job *job, uint32_t layer);

/* source.c */

/* `count` triangles of a layer, from its `first`. */
typedef struct ts_slice {
    uint32_t layer, count;
    uint64_t first;
} ts_slice;

/* Makes each slice the one in hand of its own copy of a pass, whose pictures start at `picture`. It
 * spawns them in `backend`, copies them there, or finds them in place. Several must all be spawned,
 * and not filtered. */
trispawn_status ts_fetch_slices(const ts_draw_job *job, trispawn_memory backend, uint32_t picture,
                                const ts_slice *slices, uint32_t count, ts_pass *passes);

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

/* motion_blur.c */

/* The same for the whole call, with the shutter open if it asks for that. */
trispawn_status ts_draw_with_shutter(ts_draw_job *job);

#endif
