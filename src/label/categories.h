/* A particle's category follows from its words, so nothing need be spawned to find it. */
#ifndef TRISPAWN_LABEL_CATEGORIES_H
#define TRISPAWN_LABEL_CATEGORIES_H

#include "core/backend.h"
#include "spawn/later.h"

TS_BEGIN_C

/* One layer of a batch. */
typedef struct ts_category_job {
    uint64_t seed, scene, first, count, cutoff[2];
    uint32_t pictures, shape_count;
    int32_t of_shape[TRISPAWN_MAX_SHAPES];
    int32_t *categories; /* the layer's first */
    uint64_t pitch;      /* from one picture's to the next's */
} ts_category_job;

/* `at` is below pictures * count. */
TS_INLINE void ts_store_category(const ts_category_job *job, uint64_t at) {
    uint64_t picture = at / job->count, i = at % job->count,
             seed = trispawn_scene_seed(job->seed, job->scene + picture);
    unsigned own[4] = {0}, scene[4] = {0};
    if (job->shape_count > 1)
        trispawn_philox(seed, job->first + i, ts_later_block(TS_LATER_SHAPE), own);
    if (job->cutoff[1])
        trispawn_philox(seed, 0, ts_later_block(TS_LATER_SCENE), scene);
    job->categories[picture * job->pitch + i] =
        job->first + i < ts_cutoff_of(job->cutoff, scene)
            ? job->of_shape[ts_one_of(job->shape_count, own[TS_LATER_SHAPE % 4])]
            : 0;
}

typedef trispawn_status ts_categories_fn(trispawn_context *context, const ts_category_job *job);
TS_BACKEND_DECLARE(ts_categories_fn, categories);

TS_END_C

#endif
