/* Pictures as input: backgrounds, masks and colour sources. Include <trispawn.h>. */
#ifndef TRISPAWN_PICTURE_H
#define TRISPAWN_PICTURE_H

#include "frame.h"

/* Immutable RGBA pixels on the host, which any number of contexts and threads may share. Wherever
 * a picture is used, it is stretched over the whole frame. */
typedef struct trispawn_picture trispawn_picture;

/* Reads a PNG, JPEG, BMP or TGA file. */
TRISPAWN_API trispawn_status trispawn_picture_load(trispawn_context *context, const char *path,
                                                   trispawn_picture **picture);

/* Copies the pixels of one frame. */
TRISPAWN_API trispawn_status trispawn_picture_create(trispawn_context *context,
                                                     const trispawn_frame *frame,
                                                     trispawn_picture **picture);

/* NULL is allowed. Queued GPU work has its own copy, and need not be waited for. */
TRISPAWN_API void trispawn_picture_destroy(trispawn_picture *picture);

#endif
