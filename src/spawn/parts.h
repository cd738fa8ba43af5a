/* The emitter and the colouring of a request: their checks, and their part of a spawner. */
#ifndef TS_SPAWN_PARTS_H
#define TS_SPAWN_PARTS_H

#include "random/sampler.h"

trispawn_status ts_check_emitter(trispawn_context *context, const trispawn_emitter *emitter);

/* Shrinks the place of a picture's table, or if it `covers` grows it, about its centre, until it
 * has the picture's proportions. */
void ts_keep_proportions(trispawn_pixel_table *table, bool covers);
/* Sets the spawner's emitter, but for a mask's table. With an emitter, the x and y
 * samplers keep only its bounds. */
void ts_set_emitter(trispawn_spawner *spawner, const trispawn_emitter *emitter,
                    trispawn_scaling scaling);
trispawn_status ts_set_mask(trispawn_context *context, trispawn_memory memory, uint32_t layer,
                            trispawn_spawner *spawner, const trispawn_emitter *emitter);

trispawn_status ts_check_coloring(trispawn_context *context, const trispawn_spawn_desc *desc);

trispawn_status ts_check_stops(trispawn_context *context, const trispawn_coloring *coloring);

/* The table of a checked palette, ramp or picture, which the context keeps for `use`. */
trispawn_status ts_list_colors(trispawn_context *context, ts_use use, trispawn_memory memory,
                               const trispawn_coloring *coloring, trispawn_pixel_table *colors);

/* After the spawner's samplers and emitter. */
trispawn_status ts_set_coloring(trispawn_context *context, trispawn_memory memory, uint32_t layer,
                                trispawn_spawner *spawner, const trispawn_spawn_desc *desc);

#endif
