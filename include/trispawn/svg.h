/* Shapes as SVG. Include <trispawn.h>. */
#ifndef TRISPAWN_SVG_H
#define TRISPAWN_SVG_H

#include "draw.h"

/* Receives the next bytes of a file. Return 0 to go on; anything else gives TRISPAWN_CANCELLED. */
typedef int (*trispawn_write_fn)(void *user, const void *data, size_t bytes);

/* Writes SVG 1.1 that looks like what trispawn_draw_layers would draw into `frame`, whose pixels
 * are not used. Arrays are in host memory. `recipe` is NULL, or text to be stored in the file. It
 * refuses id maps, motion blur and additive blending, on which no two viewers agree. */
TRISPAWN_API trispawn_status trispawn_write_svg(trispawn_context *context,
                                                const trispawn_draw_desc *desc,
                                                const trispawn_layer *layers, uint32_t count,
                                                const trispawn_frame *frame, const char *recipe,
                                                trispawn_write_fn write, void *user);

#endif
