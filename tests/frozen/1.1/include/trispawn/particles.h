/* Particles: a structure of arrays on the host or the GPU. Include <trispawn.h>. */
#ifndef TRISPAWN_PARTICLES_H
#define TRISPAWN_PARTICLES_H

#include "context.h"

/* The most corners of a polygon. A star has two for each point. */
#define TRISPAWN_MAX_CORNERS 64

/* In place of a number of sides: the shape's circle, and the square round that circle, with its
 * edges along and across `angle`. */
#define TRISPAWN_DISC 0
#define TRISPAWN_BOX 1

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

    /* For trispawn_move(). Drawing does not read them. */
    float *vx, *vy;      /* pixels a frame */
    float *birth, *life; /* frames; without them a particle always shows */
    float *phase;        /* of its sway, in degrees */

    /* Its shape. Without these it is an equilateral triangle. */
    float *stretch;   /* a factor on its length along `angle` */
    float *sides;     /* 3 to TRISPAWN_MAX_CORNERS, TRISPAWN_DISC or TRISPAWN_BOX */
    float *inner;     /* above 0, it is a star of `sides` points, with notches at this share of the
                         radius */
    float *irregular; /* 0..1: how far its corners stray */
    float *wobble;    /* a whole number below 2^24, which picks the way that they do */
    /* With all six it is the triangle of these corners, in radii: u along `angle`, and v across. */
    float *u0, *v0, *u1, *v1, *u2, *v2;
} trispawn_particles;

/* clang-format off */
#define TRISPAWN_PARTICLES_INIT                                                                    \
    {sizeof(trispawn_particles), 0, TRISPAWN_MEMORY_HOST, NULL, NULL, NULL, NULL, NULL, NULL,      \
     NULL, 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,  \
     NULL, NULL}
/* clang-format on */
TRISPAWN_API void trispawn_particles_init(trispawn_particles *particles, size_t size);

/* A row of the table of float arrays above. It belongs to the library, and may grow at its end. */
typedef struct trispawn_attribute {
    const char *name;
    size_t offset;  /* of its pointer in trispawn_particles; compare it with `size` */
    float absent;   /* its value where that pointer is NULL */
    uint32_t drawn; /* 1 if drawing reads it */
} trispawn_attribute;

/* Attribute `index`, or NULL past the last. */
TRISPAWN_API const trispawn_attribute *trispawn_attribute_at(size_t index);

static inline float **trispawn_array_of(const trispawn_particles *particles,
                                        const trispawn_attribute *attribute) {
    return (float **)(void *)((char *)particles + attribute->offset);
}

/* Allocates the first seven arrays for the count, memory and pitch in `particles`, and points it
 * at them. */
TRISPAWN_API trispawn_status trispawn_alloc_particles(trispawn_context *context,
                                                      trispawn_particles *particles,
                                                      trispawn_buffer **buffer);

/* Copies from->count particles into each array that `to` has, honouring both pitches. It waits as
 * trispawn_copy does. */
TRISPAWN_API trispawn_status trispawn_copy_particles(trispawn_context *context,
                                                     const trispawn_particles *to,
                                                     const trispawn_particles *from);

#endif
