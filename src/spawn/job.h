/* The job of spawning, as the back ends get it. */
#ifndef TS_SPAWN_JOB_H
#define TS_SPAWN_JOB_H

#include <trispawn/math/generators.h>

#include "core/backend.h"
#include "spawn/later.h"

TS_BEGIN_C

typedef enum ts_states_use { TS_STATES_NONE, TS_STATES_SAVE, TS_STATES_RESUME } ts_states_use;

typedef struct ts_spawn_job {
    trispawn_spawner spawner;
    ts_later later;
    uint64_t seed, scene; /* of the first scene, not yet mixed */
    uint64_t first, count;
    uint32_t scenes;
    uint32_t layer; /* whose tables the context keeps */
    ts_states_use states_use;
    void *states;                 /* [count] */
    trispawn_particles particles; /* [scenes][count] */
} ts_spawn_job;

typedef trispawn_status ts_spawn_fn(trispawn_context *context, const ts_spawn_job *job);
TS_BACKEND_DECLARE(ts_spawn_fn, spawn);

TS_END_C

#endif
