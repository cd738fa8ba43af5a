/* A fill's picture, as a chain of premultiplied levels that each halve the last. */
#ifndef TS_DRAW_RASTER_MIPMAP_H
#define TS_DRAW_RASTER_MIPMAP_H

#include "core/context.h"
#include "draw/geometry/shape.h"

size_t ts_mipmap_texels(uint32_t width, uint32_t height);

/* A ts_table_fn for a trispawn_picture. */
void ts_make_mipmap(const void *source, uint32_t *texels);

/* Sets the texture of a layer's style. The context keeps the last one of each layer. */
trispawn_status ts_find_texture(trispawn_context *context, trispawn_memory backend, uint32_t layer,
                                const trispawn_picture *picture, ts_style *style);

#endif
