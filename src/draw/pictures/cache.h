/* The decoded pictures of a set, which all contexts share. A pass leases those that it reads, and
 * any other may be evicted. */
#ifndef TS_DRAW_PICTURES_CACHE_H
#define TS_DRAW_PICTURES_CACHE_H

#include "core/picture_set.h"
#include "draw/geometry/sprites.h"

/* Straight pixels, as a background has them, or a sprite's premultiplied mipmap. */
typedef enum ts_texture_form { TS_PIXELS, TS_MIPMAP } ts_texture_form;

trispawn_status ts_create_caches(trispawn_context *context, trispawn_picture_set *set);
void ts_destroy_caches(trispawn_picture_set *set);

/* How many pictures a lease may take so that memory stays bounded, or UINT32_MAX if all fit. */
uint32_t ts_most_leased(const trispawn_picture_set *set);

/* A context has one lease at a time. One that is all zeros holds nothing. */
typedef struct ts_lease {
    trispawn_context *context;
    const trispawn_picture_set *set;
    struct ts_picture_cache *cache;
    const ts_texture *textures; /* [set->count] on the host; only the wanted ones may be read */
    uint32_t *wanted, *marks;   /* the pictures' places; a bit for each picture of the set */
    uint32_t count, pinned;     /* of the wanted */
    double progress;            /* to report while it decodes, so that it can be cancelled */
} ts_lease;

trispawn_status ts_begin_lease(trispawn_context *context, const trispawn_picture_set *set,
                               ts_texture_form form, trispawn_memory memory, ts_lease *lease);

static inline void ts_want_picture(ts_lease *lease, uint32_t index) {
    if (!(lease->marks[index / 32] >> index % 32 & 1))
        lease->wanted[lease->count++] = index;
    lease->marks[index / 32] |= 1u << index % 32;
}

/* Decodes and uploads those of the wanted that are missing. End the lease after a failure too. */
trispawn_status ts_fill_lease(ts_lease *lease);

/* GPU work that reads the pictures need only have been queued. */
void ts_end_lease(ts_lease *lease);

/* All three steps for one picture's pixels on the host, which are lease->textures[index]. */
trispawn_status ts_lease_pixels(trispawn_context *context, const trispawn_picture_set *set,
                                uint32_t index, ts_lease *lease);

/* Makes sure that ts_upright_sizes has this picture's. */
trispawn_status ts_learn_size(trispawn_context *context, const trispawn_picture_set *set,
                              uint32_t index);
/* [set->count], with no texels. */
const ts_texture *ts_upright_sizes(const trispawn_picture_set *set);

#endif
