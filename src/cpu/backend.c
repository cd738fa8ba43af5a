#include "core/backend.h"

const ts_backend ts_cpu_backend = {
    .memory = TRISPAWN_MEMORY_HOST,

    /* spawn and fill */
    .spawn = ts_cpu_spawn,
    .seed = ts_cpu_seed,
    .fill = ts_cpu_fill,

    /* draw */

    /* encode */
    .code_bands = ts_cpu_code_bands,
    .gather_bands = ts_cpu_gather_bands,

};
