#include "label/categories.h"

#include "spawn/spawner.h"

trispawn_status ts_cpu_categories(trispawn_context *context, const ts_category_job *job) {
    (void)context;
    for (uint64_t at = 0; at < job->pictures * job->count; at++)
        ts_store_category(job, at);
    return TRISPAWN_OK;
}

typedef struct survey {
    ts_category_job jobs[TRISPAWN_MAX_LAYERS];
    trispawn_shape kinds[TRISPAWN_MAX_CATEGORIES];
    uint32_t kind_count;
    uint64_t count; /* of all the layers' particles */
} survey;

static int32_t category_of(survey *all, trispawn_shape shape) {
    uint32_t kind = 0;
    while (kind < all->kind_count &&
           (all->kinds[kind].sides != shape.sides || all->kinds[kind].inner != shape.inner))
        kind++;
    all->kinds[kind] = shape;
    all->kind_count = TS_MAX(all->kind_count, kind + 1);
    return (int32_t)kind + 1;
}

static trispawn_status read_layers(trispawn_context *context, const trispawn_layer *layers,
                                   uint32_t count, survey *all) {
    TS_TRY(ts_enter(context));
    TS_TRY(ts_check_layer_count(context, layers, count));
    all->kind_count = 0;
    all->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        trispawn_layer layer = TRISPAWN_LAYER_INIT;
        trispawn_spawn_desc scene;
        TS_TRY(ts_read_struct(context, &layer, ts_layer_at(layers, i), "layer"));
        TS_TRY(ts_read_spawn_desc(context, &scene, layer.scene));
        if (scene.count > TRISPAWN_MAX_IDS - all->count)
            return ts_invalid(context, "the count is past the %d shapes that an id map numbers",
                              TRISPAWN_MAX_IDS);
        all->count += scene.count;
        ts_category_job *job = &all->jobs[i];
        *job = (ts_category_job){scene.seed,
                                 scene.scene,
                                 scene.first,
                                 scene.count,
                                 {scene.cutoff[0], scene.cutoff[1]},
                                 .shape_count = TS_MAX(scene.shape_count, 1)};
        for (uint32_t k = 0; k < job->shape_count; k++)
            job->of_shape[k] =
                category_of(all, scene.shape_count ? scene.shapes[k] : (trispawn_shape){3, 0});
    }
    return TRISPAWN_OK;
}

trispawn_status trispawn_list_categories(trispawn_context *context, const trispawn_layer *layers,
                                         uint32_t layer_count, trispawn_shape *kinds,
                                         uint32_t *count) {
    survey all;
    TS_TRY(read_layers(context, layers, layer_count, &all));
    if (!kinds || !count)
        return ts_invalid(context, "%s is NULL", kinds ? "count" : "kinds");
    *count = all.kind_count;
    memcpy(kinds, all.kinds, all.kind_count * sizeof *kinds);
    return TRISPAWN_OK;
}

trispawn_status trispawn_categories(trispawn_context *context, const trispawn_layer *layers,
                                    uint32_t layer_count, uint32_t pictures, trispawn_memory memory,
                                    int32_t *categories) {
    survey all;
    TS_TRY(read_layers(context, layers, layer_count, &all));
    TS_TRY(ts_use_memory(context, memory, "memory"));
    if (pictures == 0 || all.count == 0)
        return TRISPAWN_OK;
    if (!categories)
        return ts_invalid(context, "categories is NULL");
    TS_TRY(ts_check_pointer(context, categories, sizeof *categories, memory, "categories"));
    for (ts_category_job *job = all.jobs; job < all.jobs + layer_count;
         categories += job++->count) {
        job->pictures = pictures;
        job->categories = categories;
        job->pitch = all.count;
        TS_TRY(job->count ? TS_BACKEND(memory, categories)(context, job) : TRISPAWN_OK);
    }
    return TRISPAWN_OK;
}
