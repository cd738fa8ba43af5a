#include "core/backend.h"

const ts_backend ts_cuda_backend = {
    .memory = TRISPAWN_MEMORY_DEVICE,

    /* spawn and fill */

    /* draw */

    /* encode */

};
