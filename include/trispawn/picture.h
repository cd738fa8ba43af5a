/* Pictures as input: backgrounds, masks and colour sources. Include <trispawn.h>. */
#ifndef TRISPAWN_PICTURE_H
#define TRISPAWN_PICTURE_H

#include "frame.h"

#define TRISPAWN_MAX_PICTURE_PIXELS 250000000

/* Immutable RGBA pixels on the host, which any number of contexts and threads may share. */
typedef struct trispawn_picture trispawn_picture;

/* Reads a PNG, JPEG, WebP, GIF, TIFF, HEIC, AVIF, BMP or TGA file, whatever its name, turns it
 * upright and converts it to sRGB. An animation gives its first frame. A large file reports its
 * progress. It fails with TRISPAWN_ERROR_FILE if the file is damaged or lacks pixels,
 * TRISPAWN_ERROR_INVALID if it is past a limit, and TRISPAWN_ERROR_UNAVAILABLE if the build or the
 * system lacks its decoder. */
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

#define TRISPAWN_MAX_SET_PICTURES 2000000

/* Pictures of which each sprite, or each scene's background, takes one at random. Any number of
 * contexts and threads may share a set. It decodes a picture when that is first drawn, and caches
 * up to 1 GiB of them on the host and on each GPU, or TRISPAWN_PICTURE_CACHE_MB of the environment.
 * A CUDA graph cannot hold a call that draws from a set. */
typedef struct trispawn_picture_set trispawn_picture_set;

/* Lists the files under `folder` that have a picture's extension and are not hidden, by the bytes
 * of their names, and reads each for its checksum and size. A picture's category is its subfolder,
 * or else its name without the extension. The files must stay as they are while the set lives. */
TRISPAWN_API trispawn_status trispawn_picture_set_load(trispawn_context *context,
                                                       const char *folder,
                                                       trispawn_picture_set **set);

/* Copies `count` frames of one picture each. `categories` has a name for each, or is NULL. */
TRISPAWN_API trispawn_status trispawn_picture_set_create(trispawn_context *context,
                                                         const trispawn_frame *frames,
                                                         const char *const *categories,
                                                         uint32_t count,
                                                         trispawn_picture_set **set);

/* 0 for NULL. */
TRISPAWN_API uint32_t trispawn_picture_set_count(const trispawn_picture_set *set);

/* Decodes every picture, so that a damaged one is named now and not in the middle of a long job.
 * Loading does so itself for a set of up to 16 million pixels. */
TRISPAWN_API trispawn_status trispawn_picture_set_check(trispawn_context *context,
                                                        const trispawn_picture_set *set);

/* NULL is allowed. It waits for queued GPU work that reads the set. */
TRISPAWN_API void trispawn_picture_set_destroy(trispawn_picture_set *set);

#endif
