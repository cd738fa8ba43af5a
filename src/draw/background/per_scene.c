#include "draw/background/per_scene.h"

enum { TASK_ROWS = 32 };

typedef struct work {
    const ts_scene_backgrounds *job;
    ts_lay_rows_fn *lay_rows;
    uint32_t bands; /* of a picture */
} work;

static void lay_band(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const work *self = user;
    uint32_t top = (uint32_t)(task % self->bands) * TASK_ROWS;
    self->lay_rows(self->job, (uint32_t)(task / self->bands), top,
                   TS_MIN(top + TASK_ROWS, self->job->frame.height));
}

trispawn_status ts_cpu_lay_scene_backgrounds(trispawn_context *context,
                                             const ts_scene_backgrounds *job) {
    work self = {job, TS_SIMD_PICK(context, ts_lay_rows),
                 TS_CEIL_DIV(job->frame.height, TASK_ROWS)};
    ts_parallel_for(context, (size_t)job->frame.count * self.bands, lay_band, &self);
    return TRISPAWN_OK;
}
