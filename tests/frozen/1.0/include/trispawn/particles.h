/* Particles: a structure of arrays on the host or the GPU. Include <trispawn.h>. */
#ifndef TRISPAWN_PARTICLES_H
#define TRISPAWN_PARTICLES_H

#include "context.h"

/* It only points at the arrays. Any of them may be NULL: spawning leaves that one out. */
typedef struct trispawn_particles {
    size_t size;
    uint64_t count;         /* elements in each array */
    trispawn_memory memory; /* of every array; default: host */
    float *x, *y;           /* the centre, in pixels; y points down */
    float *radius;          /* centre to corner, in pixels */
    float *angle;           /* degrees */
    float *velocity;        /* degrees a frame */
    float *opacity;         /* clamped to 0..1 when drawn */
    uint8_t *color;         /* channel c of particle i is color[i * color_pitch + c] */
    size_t color_pitch;     /* 3 or more; default 3. Padding is never written. */
} trispawn_particles;

#define TRISPAWN_PARTICLES_INIT                                                                    \
    {                                                                                              \
        sizeof(trispawn_particles), 0, TRISPAWN_MEMORY_HOST, NULL, NULL, NULL, NULL, NULL, NULL,   \
            NULL, 3                                                                                \
    }
TRISPAWN_API void trispawn_particles_init(trispawn_particles *particles, size_t size);

/* Allocates all seven arrays for the count, memory and pitch in `particles`, and points it at
 * them. */
TRISPAWN_API trispawn_status trispawn_alloc_particles(trispawn_context *context,
                                                      trispawn_particles *particles,
                                                      trispawn_buffer **buffer);

/* Copies from->count particles into each array that `to` has, honouring both pitches. It waits as
 * trispawn_copy does. */
TRISPAWN_API trispawn_status trispawn_copy_particles(trispawn_context *context,
                                                     const trispawn_particles *to,
                                                     const trispawn_particles *from);

#endif
