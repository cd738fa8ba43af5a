#include "label/categories.h"

#include <stdlib.h>

#include "core/picture_set.h"
#include "spawn/shapes.h"
#include "spawn/spawner.h"

enum { MOST_SOURCES = TRISPAWN_MAX_LAYERS * (TRISPAWN_MAX_SHAPES + 1), SHAPE_NAME_BYTES = 32 };

trispawn_status ts_cpu_categories(trispawn_context *context, const ts_category_job *job) {
    (void)context;
    for (uint64_t at = 0; at < job->pictures * job->count; at++)
        ts_store_category(job, at);
    return TRISPAWN_OK;
}

/* Where names come from: a shape, a sprite, or a set of them. */
typedef struct source {
    const char *name; /* or NULL for a set */
    const trispawn_picture_set *set;
    int32_t *category; /* the job's, for a name */
    ts_category_job *job;
    size_t start; /* of its part of the table */
} source;

/* The table has the category of each name of each source, and then of each picture of a set. */
typedef struct survey {
    ts_category_job jobs[TRISPAWN_MAX_LAYERS];
    source sources[MOST_SOURCES];
    char shape_names[TRISPAWN_MAX_LAYERS][TRISPAWN_MAX_SHAPES][SHAPE_NAME_BYTES];
    uint32_t source_count;
    size_t words;          /* of the table */
    uint64_t key;          /* of the table */
    uint64_t count;        /* of all the layers' particles */
    const uint32_t *table; /* on the host */
} survey;

/* They are sorted. */
static const char *const *names_of(const source *from, uint32_t *count) {
    *count = from->set ? from->set->category_count : 1;
    return from->set ? (const char *const *)from->set->categories : &from->name;
}

static void add_source(survey *all, source added) {
    const uint64_t prime = 0x100000001B3; /* FNV's */
    added.start = all->words;
    all->sources[all->source_count++] = added;
    all->words += added.set ? (size_t)added.set->category_count + added.set->count : 1;
    all->key = (all->key ^ (added.set ? added.set->category_hash : 0)) * prime + all->words;
    for (const char *at = added.name; at && *at; at++)
        all->key = (all->key ^ (unsigned char)*at) * prime;
}

static void name_layer(survey *all, uint32_t layer, const trispawn_spawn_desc *scene,
                       const trispawn_draw_desc *look) {
    ts_category_job *job = &all->jobs[layer];
    if (look && look->fill == TRISPAWN_FILL_IMAGE) {
        const char *name = look->fill_name ? look->fill_name : "sprite";
        job->fill_every = look->fill_every;
        add_source(all, look->fill_set && look->fill_set->category_count
                            ? (source){.set = look->fill_set, .job = job}
                            : (source){.name = name, .category = &job->of_sprite});
    }
    for (uint32_t k = 0; k < job->shape_count && job->fill_every != 1; k++) {
        ts_text name = {all->shape_names[layer][k], SHAPE_NAME_BYTES, 0};
        ts_put_shape(&name, scene->shape_count ? scene->shapes[k] : (trispawn_shape){3, 0});
        add_source(all, (source){.name = name.data, .category = &job->of_shape[k]});
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The category that a source before `end` has given the name, or 0. */
static uint32_t find_category(const survey *all, const source *end, const uint32_t *table,
                              const char *name) {
    for (const source *from = all->sources; from < end; from++) {
        uint32_t count;
        const char *const *names = names_of(from, &count);
        const char *const *found = bsearch(&name, names, count, sizeof *names, by_name);
        if (found)
            return table[from->start + (size_t)(found - names)];
    }
    return 0;
}

static void make_table(const void *user, uint32_t *table) {
    const survey *all = user;
    uint32_t last = 0, count;
    for (const source *from = all->sources; from < all->sources + all->source_count; from++) {
        const char *const *names = names_of(from, &count);
        uint32_t *own = table + from->start;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t known = find_category(all, from, table, names[i]);
            own[i] = known ? known : ++last;
        }
        for (uint32_t i = 0; from->set && i < from->set->count; i++)
            own[count + i] = own[from->set->members[i].category];
    }
}

static trispawn_status find_table(trispawn_context *context, const survey *all,
                                  trispawn_memory memory, const uint32_t **table) {
    return ts_cached_table(context, TS_USE_LABEL_CATEGORIES, memory, all->key | 1, all->words,
                           make_table, all, table);
}

static trispawn_status read_layers(trispawn_context *context, const trispawn_layer *layers,
                                   uint32_t count, survey *all) {
    TS_TRY(ts_enter(context));
    TS_TRY(ts_check_layer_count(context, layers, count));
    all->source_count = 0;
    all->words = all->key = all->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        trispawn_layer layer = TRISPAWN_LAYER_INIT;
        trispawn_spawn_desc scene;
        TS_TRY(ts_read_struct(context, &layer, layers + i, "layer"));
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
        name_layer(all, i, &scene, layer.look);
    }
    return find_table(context, all, TRISPAWN_MEMORY_HOST, &all->table);
}

trispawn_status trispawn_list_categories(trispawn_context *context, const trispawn_layer *layers,
                                         uint32_t layer_count, trispawn_name_fn receive,
                                         void *user) {
    survey all;
    TS_TRY(read_layers(context, layers, layer_count, &all));
    if (!receive)
        return ts_invalid(context, "receive is NULL");
    uint32_t last = 0, count;
    for (const source *from = all.sources; from < all.sources + all.source_count; from++) {
        const char *const *names = names_of(from, &count);
        for (uint32_t i = 0; i < count; i++) {
            bool is_new = all.table[from->start + i] > last;
            last += is_new;
            if (is_new && receive(user, names[i]) != 0)
                return ts_fail(context, TRISPAWN_CANCELLED, "cancelled");
        }
    }
    return TRISPAWN_OK;
}

/* Only a set needs the table in `memory`. */
static trispawn_status complete_jobs(trispawn_context *context, survey *all,
                                     trispawn_memory memory) {
    for (const source *from = all->sources; from < all->sources + all->source_count; from++) {
        if (!from->set) {
            *from->category = (int32_t)all->table[from->start];
            continue;
        }
        TS_TRY(find_table(context, all, memory, &from->job->of_picture));
        from->job->of_picture += from->start + from->set->category_count;
        from->job->picture_count = from->set->count;
    }
    return TRISPAWN_OK;
}

trispawn_status trispawn_categories(trispawn_context *context, const trispawn_layer *layers,
                                    uint32_t layer_count, uint32_t pictures, uint32_t pieces,
                                    trispawn_memory memory, int32_t *categories) {
    survey all;
    TS_TRY(read_layers(context, layers, layer_count, &all));
    TS_TRY(ts_use_memory(context, memory, "memory"));
    if (pictures == 0 || all.count == 0)
        return TRISPAWN_OK;
    if (!categories)
        return ts_invalid(context, "categories is NULL");
    TS_TRY(ts_check_pointer(context, categories, sizeof *categories, memory, "categories"));
    TS_TRY(complete_jobs(context, &all, memory));
    for (ts_category_job *job = all.jobs; job < all.jobs + layer_count;
         categories += job++->count) {
        job->pictures = pictures;
        job->categories = categories;
        job->pieces = pieces;
        job->pitch = all.count;
        TS_TRY(job->count ? TS_BACKEND(memory, categories)(context, job) : TRISPAWN_OK);
    }
    return TRISPAWN_OK;
}
