/* Fitting: from a picture to particles that look like it. Include <trispawn.h>. */
#ifndef TRISPAWN_FIT_H
#define TRISPAWN_FIT_H

#include "frame.h"
#include "particles.h"

#define TRISPAWN_MAX_FIT_COUNT 100000
#define TRISPAWN_MAX_EFFORT 9

/* Bits: with several, each particle takes the kind that suits it best. */
typedef enum trispawn_fit_shape {
    TRISPAWN_FIT_TRIANGLE = 1, /* any triangle */
    TRISPAWN_FIT_DISC = 2,     /* any ellipse */
    TRISPAWN_FIT_BOX = 4       /* any rectangle */
} trispawn_fit_shape;

/* In place of a background's colour. */
#define TRISPAWN_FIT_AUTO 0x1000000u        /* the mean colour; transparent under a cut-out */
#define TRISPAWN_FIT_TRANSPARENT 0x2000000u /* nothing */

typedef struct trispawn_fit_desc {
    size_t size;
    uint32_t count;  /* shapes a picture, 1 to TRISPAWN_MAX_FIT_COUNT; default 500 */
    uint32_t shapes; /* trispawn_fit_shape bits; default: triangles */
    /* 1: one mesh of at most `count` triangles, to be drawn with TRISPAWN_BLEND_MESH; default 0 */
    uint32_t low_poly;
    uint32_t effort;     /* 1 to TRISPAWN_MAX_EFFORT; a step doubles the time; default 5 */
    float opacity;       /* of every shape, 0.01 to 1; default 0: each shape's best */
    uint32_t background; /* 0xRRGGBB, or one of the two above; default: TRISPAWN_FIT_AUTO */
    /* The frame that the shapes are for. The picture covers it, centred. Default 0, 0: its own. */
    uint32_t width, height;
    uint64_t seed; /* default 0 */
    /* Errors count more where this is bright: white 32 times as much as black. It is stretched over
     * the picture, and is one for all of a batch or one for each. Default NULL. */
    const trispawn_frame *weights;
} trispawn_fit_desc;

#define TRISPAWN_FIT_DESC_INIT                                                                     \
    {                                                                                              \
        sizeof(trispawn_fit_desc), 500, TRISPAWN_FIT_TRIANGLE, 0, 5, 0, TRISPAWN_FIT_AUTO, 0, 0,   \
            0, NULL                                                                                \
    }
TRISPAWN_API void trispawn_fit_desc_init(trispawn_fit_desc *desc, size_t size);

/* Allocates the arrays that trispawn_fit fills, for the count, memory and pitch in `particles`, and
 * points it at them: x, y, radius, angle, opacity and color; sides, except for a mesh; stretch, for
 * discs and boxes; u0 to v2, for triangles. */
TRISPAWN_API trispawn_status trispawn_alloc_for_fit(trispawn_context *context,
                                                    const trispawn_fit_desc *desc,
                                                    trispawn_particles *particles,
                                                    trispawn_buffer **buffer);

/* Finds shapes that look like each of `pictures`, when drawn in order over its background.
 * `particles` has desc->count rows for each picture, and rows that are not needed get a radius of
 * 0. `backgrounds` is NULL, or [pictures->count] on the host, and gets 0xRRGGBB or
 * TRISPAWN_FIT_TRANSPARENT. `desc` may be NULL for the defaults.
 *
 * A picture's shapes depend on nothing but it and `desc`: not on the device, the threads or the
 * rest of the batch. The call is complete when it returns. It reports its progress, and during a
 * report on one picture the CPU's host arrays hold the shapes of a moment before. */
TRISPAWN_API trispawn_status trispawn_fit(trispawn_context *context, const trispawn_fit_desc *desc,
                                          const trispawn_frame *pictures,
                                          const trispawn_particles *particles,
                                          uint32_t *backgrounds);

#endif
