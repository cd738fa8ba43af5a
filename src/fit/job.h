/* A checked request to fit, and the steps that overlapping shapes and meshes share. */
#ifndef TS_FIT_JOB_H
#define TS_FIT_JOB_H

#include "fit/plan.h"

typedef struct ts_fit_job {
    trispawn_fit_desc desc; /* with the frame's size filled in */
    trispawn_frame pictures, weights;
    trispawn_particles particles; /* on the host */
    bool is_previewed;            /* those are the caller's, and for one picture */
    uint32_t *backgrounds;
} ts_fit_job;

/* Sets the plan's grid and mipmap, for a copy of about `pixels` or the picture's own if that has up
 * to `leeway` times as many. Its blocks hold only the grounds and the mipmaps, from plan->bytes on.
 */
void ts_plan_copies(const ts_fit_job *job, double pixels, double leeway, ts_fit_plan *plan);

/* Returns the offset of a new part of each picture's block. */
size_t ts_add_to_blocks(ts_fit_plan *plan, size_t bytes);

/* Fills in those parts of the plan's blocks, which are in `memory`, from picture `first` on. */
trispawn_status ts_make_copies(trispawn_context *context, const ts_fit_job *job,
                               const ts_fit_plan *plan, trispawn_memory memory, uint32_t first);

trispawn_status ts_fit_overlapping(trispawn_context *context, const ts_fit_job *job,
                                   trispawn_memory memory);
trispawn_status ts_fit_low_poly(trispawn_context *context, const ts_fit_job *job);

#endif
