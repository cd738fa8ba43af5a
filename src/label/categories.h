/* A particle's category follows from its words, so nothing need be spawned to find it. */
#ifndef TRISPAWN_LABEL_CATEGORIES_H
#define TRISPAWN_LABEL_CATEGORIES_H

#include "core/backend.h"
#include "draw/geometry/sprites.h"

TS_BEGIN_C

/* One layer of a batch. */
typedef struct ts_category_job {
    uint64_t seed, scene, first, count, cutoff[2];
    uint32_t pictures, pieces, shape_count;
    int32_t of_shape[TRISPAWN_MAX_SHAPES], of_sprite;
    uint32_t fill_every; /* 0 if the layer has no sprites */
    uint32_t picture_count;
    const uint32_t *of_picture; /* [picture_count], in place of of_sprite; or NULL */
    int32_t *categories;        /* the layer's first */
    uint64_t pitch;             /* from one piece's to the next's */
} ts_category_job;

/* `at` is below pictures * count. */
TS_INLINE void ts_store_category(const ts_category_job *job, uint64_t at) {
    uint64_t picture = at / job->count, i = at % job->count,
             seed = trispawn_scene_seed(job->seed, job->scene + picture);
    unsigned own[4] = {0}, scene[4] = {0};
    if (job->shape_count > 1)
        trispawn_philox(seed, job->first + i, trispawn_extra_block(TRISPAWN_EXTRA_SHAPE), own);
    if (job->cutoff[1])
        trispawn_philox(seed, 0, trispawn_extra_block(TRISPAWN_EXTRA_SCENE), scene);
    bool is_sprite = job->fill_every && i % job->fill_every == 0;
    int32_t category =
        !is_sprite ? job->of_shape[trispawn_one_of(job->shape_count, own[TRISPAWN_EXTRA_SHAPE % 4])]
        : job->of_picture
            ? (int32_t)job->of_picture[ts_choose_sprite(seed, job->first + i, job->picture_count)]
            : job->of_sprite;
    bool exists = job->first + i < trispawn_cutoff_of(job->cutoff[0], job->cutoff[1], scene);
    for (uint32_t piece = 0; piece < job->pieces; piece++)
        job->categories[(picture * job->pieces + piece) * job->pitch + i] = exists ? category : 0;
}

typedef trispawn_status ts_categories_fn(trispawn_context *context, const ts_category_job *job);
TS_BACKEND_DECLARE(ts_categories_fn, categories);

TS_END_C

#endif
