#include "core/backend.h"

const ts_backend ts_cpu_backend = {
    .memory = TRISPAWN_MEMORY_HOST,

    /* spawn and fill */

    /* draw */

    /* encode */

};
