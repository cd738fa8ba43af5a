#ifndef TS_API_SPAWNER_H
#define TS_API_SPAWNER_H

#include "api/spawn.h"

/* Works out a checked request. The spawner's tables are the context's, in `memory`, and last until
 * the next call. */
trispawn_status ts_make_spawner(trispawn_context *context, trispawn_memory memory,
                                const trispawn_spawn_desc *desc, trispawn_spawner *spawner);

#endif
