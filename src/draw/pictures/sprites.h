/* Gives a slice of a layer the sprites that it takes from a set. */
#ifndef TS_DRAW_PICTURES_SPRITES_H
#define TS_DRAW_PICTURES_SPRITES_H

#include "draw/job.h"
#include "draw/pictures/cache.h"

/* For the slice in hand, whose pictures start at `picture`. The lease must be ended once the pass
 * has been painted, or has failed. */
trispawn_status ts_lease_sprites(const ts_draw_job *job, const ts_layer *layer, uint32_t picture,
                                 ts_pass *pass, ts_lease *lease);

/* For the contours of one picture's arrays on the host: points `source` at `sprites`, which gets
 * the sizes of their pictures, and no texels. */
trispawn_status ts_size_sprites(trispawn_context *context, const trispawn_picture_set *set,
                                ts_sprites *sprites, ts_source *source);

#endif
