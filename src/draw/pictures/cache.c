/* Eviction is by the clock algorithm. No thread waits for another's decoding: if two make one
 * picture, the second copy is dropped. Freeing GPU memory waits for the kernels that read it. */
#include "draw/pictures/cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/gpu.h"
#include "core/tasks.h"
#include "core/text.h"
#include "draw/raster/mipmap.h"

#define BUDGET_VARIABLE "TRISPAWN_PICTURE_CACHE_MB"
enum { DEFAULT_BUDGET_MB = 1024, LEASES_IN_BUDGET = 4 };

typedef struct usage {
    uint32_t pins;
    bool recent;
} usage;

/* One form of the pictures, on the host or in one CUDA context. */
typedef struct ts_picture_cache {
    struct ts_picture_cache *next;
    ts_texture_form form;
    trispawn_memory memory;
    unsigned long long owner;
    bool borrows; /* the set's own pixels */
    uint64_t bytes;
    uint32_t hand;
    usage *usages;
    ts_texture textures[];
} ts_picture_cache;

typedef struct ts_picture_caches {
    pthread_mutex_t lock; /* guards the caches, and the writing of a size */
    ts_picture_cache *first;
    uint64_t budget; /* bytes, for each cache */
    uint32_t most_leased;
    ts_texture sizes[];
} ts_picture_caches;

static trispawn_status out_of_memory(trispawn_context *context) {
    return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for a set's pictures");
}

static size_t bytes_of(ts_texture_form form, uint32_t width, uint32_t height) {
    return (form == TS_MIPMAP ? ts_mipmap_texels(width, height) : (size_t)width * height) *
           sizeof(uint32_t);
}

/* ---- a set's caches ---- */

static trispawn_status read_budget(trispawn_context *context, uint64_t *bytes) {
    const char *text = getenv(BUDGET_VARIABLE), *at = text;
    uint64_t megabytes = DEFAULT_BUDGET_MB;
    if (text && *text &&
        !(ts_scan_integer(&at, false, &megabytes) && ts_scan_end(&at) && megabytes <= UINT32_MAX))
        return ts_invalid(context, BUDGET_VARIABLE " is '%.40s', but must be a whole number of MiB",
                          text);
    *bytes = megabytes << 20;
    return TRISPAWN_OK;
}

static int larger_first(const void *a, const void *b) {
    return (*(const size_t *)a < *(const size_t *)b) - (*(const size_t *)a > *(const size_t *)b);
}

/* Even the largest pictures of that number take only a part of the budget. */
static trispawn_status bound_leases(trispawn_context *context, const trispawn_picture_set *set) {
    ts_picture_caches *all = set->caches;
    size_t *bytes = calloc(set->count, sizeof *bytes);
    if (!bytes)
        return out_of_memory(context);
    for (uint32_t i = 0; i < set->count; i++)
        bytes[i] =
            bytes_of(TS_MIPMAP, set->members[i].picture.width, set->members[i].picture.height);
    qsort(bytes, set->count, sizeof *bytes, larger_first);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        sum += bytes[i];
        all->most_leased += i == 0 || sum <= all->budget / LEASES_IN_BUDGET;
    }
    if (sum <= all->budget)
        all->most_leased = UINT32_MAX;
    free(bytes);
    return TRISPAWN_OK;
}

trispawn_status ts_create_caches(trispawn_context *context, trispawn_picture_set *set) {
    ts_picture_caches *all = set->caches = calloc(1, sizeof *all + set->count * sizeof *all->sizes);
    if (!all)
        return out_of_memory(context);
    pthread_mutex_init(&all->lock, NULL);
    TS_TRY(read_budget(context, &all->budget));
    return bound_leases(context, set);
}

static void free_texels(trispawn_memory memory, const uint32_t *texels) {
    if (memory == TRISPAWN_MEMORY_HOST)
        free((void *)texels);
    else
        ts_release(TS_SPACE_DEVICE, (void *)texels);
}

void ts_destroy_caches(trispawn_picture_set *set) {
    if (!set->caches)
        return;
    for (ts_picture_cache *cache = set->caches->first, *next; cache; cache = next) {
        for (uint32_t i = 0; i < set->count && !cache->borrows; i++)
            free_texels(cache->memory, cache->textures[i].texels);
        next = cache->next;
        free(cache);
    }
    pthread_mutex_destroy(&set->caches->lock);
    free(set->caches);
}

uint32_t ts_most_leased(const trispawn_picture_set *set) {
    return set->caches->most_leased;
}

const ts_texture *ts_upright_sizes(const trispawn_picture_set *set) {
    return set->caches->sizes;
}

/* NULL if memory runs out. The lock is held. */
static ts_picture_cache *find_cache(const trispawn_picture_set *set, ts_texture_form form,
                                    trispawn_memory memory, unsigned long long owner) {
    ts_picture_cache *cache = set->caches->first;
    for (; cache; cache = cache->next)
        if (cache->form == form && cache->memory == memory && cache->owner == owner)
            return cache;
    cache = calloc(1, sizeof *cache + set->count * (sizeof(ts_texture) + sizeof(usage)));
    if (!cache)
        return NULL;
    *cache = (ts_picture_cache){set->caches->first,
                                form,
                                memory,
                                owner,
                                !set->decode && form == TS_PIXELS && memory == TRISPAWN_MEMORY_HOST,
                                .usages = (usage *)(cache->textures + set->count)};
    return set->caches->first = cache;
}

/* Evicts until `bytes` more fit, or all that is left is leased. The lock is held. */
static void make_room(const trispawn_picture_set *set, ts_picture_cache *cache, size_t bytes) {
    for (uint32_t left = 2 * set->count; left && cache->bytes + bytes > set->caches->budget;
         left--) {
        cache->hand = (cache->hand + 1) % set->count;
        ts_texture *texture = &cache->textures[cache->hand];
        usage *use = &cache->usages[cache->hand];
        if (texture->texels && !use->pins && !use->recent) {
            cache->bytes -= bytes_of(cache->form, texture->width, texture->height);
            free_texels(cache->memory, texture->texels);
            texture->texels = NULL;
        }
        use->recent = false;
    }
}

/* ---- pictures that are missing ---- */

typedef struct fetch {
    const ts_lease *lease;
    const uint32_t *indices;
    ts_texture *made; /* on the host */
    bool lent;        /* they are the set's own pixels */
} fetch;

static trispawn_status make_texture(trispawn_context *context, void *user, size_t at) {
    const fetch *self = user;
    const trispawn_picture_set *set = self->lease->set;
    trispawn_picture picture = set->members[self->indices[at]].picture;
    trispawn_status status =
        set->decode ? set->decode(context, set, self->indices[at], &picture) : TRISPAWN_OK;
    void *texels = status == TRISPAWN_OK ? picture.pixels : NULL;
    if (texels && self->lease->cache->form == TS_MIPMAP) {
        texels = malloc(bytes_of(TS_MIPMAP, picture.width, picture.height));
        if (texels)
            ts_make_mipmap(&picture, texels);
        else
            status = out_of_memory(context);
    }
    if (set->decode && texels != picture.pixels)
        free(picture.pixels);
    self->made[at] = (ts_texture){texels, picture.width, picture.height};
    return status;
}

/* Puts copies on the GPU in the place of what was made, or NULL. Other streams may read them. */
static trispawn_status upload(const fetch *self, uint32_t count, trispawn_status status) {
    trispawn_context *context = self->lease->context;
    for (ts_texture *made = self->made; made < self->made + count; made++) {
        size_t bytes = bytes_of(self->lease->cache->form, made->width, made->height);
        void *copy = NULL;
        if (status == TRISPAWN_OK)
            status = ts_allocate(context, TS_SPACE_DEVICE, bytes, &copy);
        if (status == TRISPAWN_OK)
            status = ts_gpu_copy(context, copy, bytes, made->texels, bytes, bytes, 1);
        if (!self->lent)
            free((void *)made->texels);
        made->texels = copy;
    }
    return status == TRISPAWN_OK ? ts_gpu_wait(context) : status;
}

/* Gives the cache what was made, and clears what it takes. */
static void publish(const fetch *self, uint32_t count) {
    const trispawn_picture_set *set = self->lease->set;
    ts_picture_cache *cache = self->lease->cache;
    pthread_mutex_lock(&set->caches->lock);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = self->indices[i];
        const ts_texture made = self->made[i];
        if (cache->textures[index].texels)
            continue;
        size_t bytes = cache->borrows ? 0 : bytes_of(cache->form, made.width, made.height);
        make_room(set, cache, bytes);
        cache->bytes += bytes;
        cache->textures[index] = made;
        self->made[i].texels = NULL;
        if (!set->caches->sizes[index].width)
            set->caches->sizes[index] = (ts_texture){NULL, made.width, made.height};
    }
    pthread_mutex_unlock(&set->caches->lock);
}

static trispawn_status fetch_round(const ts_lease *lease, const uint32_t *indices, uint32_t count) {
    const ts_picture_cache *cache = lease->cache;
    fetch self = {lease, indices, calloc(count, sizeof *self.made),
                  !lease->set->decode && cache->form == TS_PIXELS};
    if (!self.made)
        return out_of_memory(lease->context);
    trispawn_status status = ts_try_each(lease->context, 0, count, make_texture, &self);
    if (cache->memory == TRISPAWN_MEMORY_DEVICE)
        status = upload(&self, count, status);
    if (status == TRISPAWN_OK)
        publish(&self, count);
    for (uint32_t i = 0; i < count && !cache->borrows; i++)
        free_texels(cache->memory, self.made[i].texels);
    free(self.made);
    return status;
}

/* ---- leases ---- */

trispawn_status ts_begin_lease(trispawn_context *context, const trispawn_picture_set *set,
                               ts_texture_form form, trispawn_memory memory, ts_lease *lease) {
    const bool on_gpu = memory == TRISPAWN_MEMORY_DEVICE;
    const size_t words = TS_CEIL_DIV(set->count, 32);
    *lease = (ts_lease){.context = context, .set = set};
    if (on_gpu)
        TS_TRY(ts_gpu_outside_capture(context, "draws from a set of pictures"));
    TS_TRY(ts_reserve(context, TS_USE_DRAW_LEASE, TS_SPACE_HOST,
                      (set->count + words) * sizeof(uint32_t), &lease->wanted));
    lease->marks = memset(lease->wanted + set->count, 0, words * sizeof(uint32_t));
    pthread_mutex_lock(&set->caches->lock);
    lease->cache = find_cache(set, form, memory, on_gpu ? context->cuda.owner : 0);
    pthread_mutex_unlock(&set->caches->lock);
    if (!lease->cache)
        return out_of_memory(context);
    lease->textures = lease->cache->textures;
    return TRISPAWN_OK;
}

/* Moves the missing among wanted[first] to wanted[end - 1] to the front of those, and counts them.
 * It pins any that is not pinned yet. */
static uint32_t find_missing(ts_lease *lease, uint32_t first, uint32_t end) {
    ts_picture_cache *cache = lease->cache;
    uint32_t *wanted = lease->wanted, next = first;
    pthread_mutex_lock(&lease->set->caches->lock);
    for (; lease->pinned < lease->count; lease->pinned++) {
        cache->usages[wanted[lease->pinned]].pins++;
        cache->usages[wanted[lease->pinned]].recent = true;
    }
    for (uint32_t i = first; i < end; i++) {
        const uint32_t index = wanted[i];
        if (!cache->textures[index].texels) {
            wanted[i] = wanted[next];
            wanted[next++] = index;
        }
    }
    pthread_mutex_unlock(&lease->set->caches->lock);
    return next - first;
}

/* It works in rounds, and leaves out what other threads have made meanwhile. */
trispawn_status ts_fill_lease(ts_lease *lease) {
    const uint32_t round = 8 * lease->context->threads,
                   missing = find_missing(lease, 0, lease->count);
    for (uint32_t first = 0; first < missing; first += round) {
        uint32_t count = find_missing(lease, first, TS_MIN(first + round, missing));
        if (first > 0)
            TS_TRY(ts_progress(lease->context, lease->progress));
        TS_TRY(count ? fetch_round(lease, lease->wanted + first, count) : TRISPAWN_OK);
    }
    return TRISPAWN_OK;
}

void ts_end_lease(ts_lease *lease) {
    if (!lease->pinned)
        return;
    pthread_mutex_lock(&lease->set->caches->lock);
    while (lease->pinned > 0)
        lease->cache->usages[lease->wanted[--lease->pinned]].pins--;
    pthread_mutex_unlock(&lease->set->caches->lock);
}

trispawn_status ts_lease_pixels(trispawn_context *context, const trispawn_picture_set *set,
                                uint32_t index, ts_lease *lease) {
    TS_TRY(ts_begin_lease(context, set, TS_PIXELS, TRISPAWN_MEMORY_HOST, lease));
    ts_want_picture(lease, index);
    return ts_fill_lease(lease);
}

trispawn_status ts_learn_size(trispawn_context *context, const trispawn_picture_set *set,
                              uint32_t index) {
    pthread_mutex_lock(&set->caches->lock);
    bool known = set->caches->sizes[index].width;
    pthread_mutex_unlock(&set->caches->lock);
    if (known)
        return TRISPAWN_OK;
    ts_lease lease;
    trispawn_status status = ts_lease_pixels(context, set, index, &lease);
    ts_end_lease(&lease);
    return status;
}
