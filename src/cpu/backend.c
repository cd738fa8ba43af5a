#include "core/backend.h"
#include "core/pass.h"

const ts_backend ts_cpu_backend = {
    .memory = TRISPAWN_MEMORY_HOST,

    /* spawn and fill */
    .spawn = ts_cpu_spawn,
    .seed = ts_cpu_seed,
    .fill = ts_cpu_fill,

    /* draw */
    .draw = ts_cpu_draw,
    .corners = ts_cpu_corners,
    .measure = ts_cpu_measure,

    /* encode */
    .code_bands = ts_cpu_code_bands,
    .gather_bands = ts_cpu_gather_bands,

};
