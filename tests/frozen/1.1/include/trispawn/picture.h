/* Pictures as input: backgrounds, masks and colour sources. Include <trispawn.h>. */
#ifndef TRISPAWN_PICTURE_H
#define TRISPAWN_PICTURE_H

#include "frame.h"

#define TRISPAWN_MAX_PICTURE_PIXELS 250000000

/* Immutable RGBA pixels on the host, which any number of contexts and threads may share. Wherever
 * a picture is used, it is stretched over the whole frame. */
typedef struct trispawn_picture trispawn_picture;

/* Reads a PNG, JPEG, WebP, BMP or TGA file, whatever its name, and turns it as its Exif tag says.
 * A file that is damaged or lacks pixels is an error. A large one reports its progress. */
TRISPAWN_API trispawn_status trispawn_picture_load(trispawn_context *context, const char *path,
                                                   trispawn_picture **picture);

/* Copies the pixels of one frame. */
TRISPAWN_API trispawn_status trispawn_picture_create(trispawn_context *context,
                                                     const trispawn_frame *frame,
                                                     trispawn_picture **picture);

/* The picture's own pixels, [height][width][4]. `width` and `height` may be NULL. */
TRISPAWN_API const uint8_t *trispawn_picture_pixels(const trispawn_picture *picture,
                                                    uint32_t *width, uint32_t *height);

/* NULL is allowed. Queued GPU work has its own copy, and need not be waited for. */
TRISPAWN_API void trispawn_picture_destroy(trispawn_picture *picture);

#endif
