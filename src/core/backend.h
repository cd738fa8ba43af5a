/* The table that hides which device does a stage. A job has been checked by the API, and all of
 * its arrays are in the back end's own memory. */
#ifndef TS_CORE_BACKEND_H
#define TS_CORE_BACKEND_H

#include "core/context.h"
#include "core/fill.h"
#include "core/runs.h"
#include "core/spawn.h"

TS_BEGIN_C

struct ts_pass;
struct ts_source;

typedef struct ts_backend {
    trispawn_memory memory;

    /* spawn and fill */
    trispawn_status (*spawn)(trispawn_context *context, const ts_spawn_job *job);
    trispawn_status (*seed)(trispawn_context *context, const ts_seed_job *job);
    trispawn_status (*fill)(trispawn_context *context, const ts_fill_job *job);

    /* draw */
    /* Sets *finished if no pixel is left open. It waits for the GPU unless the pass is the last. */
    trispawn_status (*draw)(trispawn_context *context, const struct ts_pass *pass, bool *finished);
    trispawn_status (*corners)(trispawn_context *context, const struct ts_source *source,
                               uint64_t count, float *corners);
    /* Raises *frames to the most that one of the pass's triangles spans. It waits for the GPU. */
    trispawn_status (*measure)(trispawn_context *context, const struct ts_pass *pass,
                               float *frames);

    /* encode */
    ts_code_bands_fn *code_bands;
    ts_gather_bands_fn *gather_bands;

} ts_backend;

extern const ts_backend ts_cpu_backend, ts_cuda_backend;

TS_END_C

#endif
