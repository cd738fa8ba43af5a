#include "core/backend.h"
#include "core/pass.h"

const ts_backend ts_cuda_backend = {
    .memory = TRISPAWN_MEMORY_DEVICE,

    /* spawn and fill */
    .spawn = ts_cuda_spawn,
    .seed = ts_cuda_seed,
    .fill = ts_cuda_fill,

    /* draw */
    .draw = ts_cuda_draw,
    .corners = ts_cuda_corners,
    .measure = ts_cuda_measure,

    /* encode */
    .code_bands = ts_cuda_code_bands,
    .gather_bands = ts_cuda_gather_bands,

};
