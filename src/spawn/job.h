/* The job of spawning, as the back ends get it. */
#ifndef TS_SPAWN_JOB_H
#define TS_SPAWN_JOB_H

#include <trispawn/math/extra.h>

#include "core/backend.h"
#include "spawn/attributes.h"

/* The attributes that read the first four extra words, and the next four. */
#define TS_FIRST_BLOCK_ATTRIBUTES (TS_HAS(vx) | TS_HAS(vy) | TS_HAS(birth) | TS_HAS(life))
#define TS_SECOND_BLOCK_ATTRIBUTES (~(TS_BASIC_ATTRIBUTES | TS_FIRST_BLOCK_ATTRIBUTES))

TS_BEGIN_C

typedef enum ts_states_use { TS_STATES_NONE, TS_STATES_SAVE, TS_STATES_RESUME } ts_states_use;

typedef struct ts_spawn_job {
    trispawn_spawner spawner;
    trispawn_mesh mesh;
    bool wraps;
    const float *given[3]; /* each NULL, or a table's own x, y and radius: [scenes][count] */
    uint64_t seed, scene;  /* of the first scene, not yet mixed */
    uint64_t first, count;
    uint32_t scenes;
    uint32_t layer; /* whose tables the context keeps */
    ts_states_use states_use;
    void *states;                 /* [count] */
    trispawn_particles particles; /* [scenes][count] */
} ts_spawn_job;

TS_INLINE void ts_store_if(float *array, uint64_t at, float value) {
    if (array)
        array[at] = value;
}

TS_INLINE void ts_store_shape(const trispawn_particles *out, uint64_t at,
                              const trispawn_particle *particle) {
    ts_store_if(out->sides, at, particle->sides);
    ts_store_if(out->inner, at, particle->inner);
    ts_store_if(out->irregular, at, particle->irregular);
    ts_store_if(out->wobble, at, particle->wobble);
}

/* Several jobs are the small layers of one picture, with no states. */
typedef trispawn_status ts_spawn_fn(trispawn_context *context, const ts_spawn_job *jobs,
                                    uint32_t count);
TS_BACKEND_DECLARE(ts_spawn_fn, spawn);

TS_END_C

#endif
