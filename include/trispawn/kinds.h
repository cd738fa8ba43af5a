/* The kinds of generator, distribution, emitter and colouring. It includes nothing, so that it
 * serves <trispawn.h> and, under NVRTC, <trispawn/device.h>. */
#ifndef TRISPAWN_KINDS_H
#define TRISPAWN_KINDS_H

typedef enum trispawn_generator {
    TRISPAWN_GENERATOR_PHILOX = 0, /* Philox4x32-10 */
    TRISPAWN_GENERATOR_XORWOW = 1, /* cuRAND's default */
    TRISPAWN_GENERATOR_MTGP32 = 2, /* plain arrays and states only */
    TRISPAWN_GENERATOR_MINSTD = 3  /* thrust::default_random_engine; plain arrays only */
} trispawn_generator;

typedef enum trispawn_distribution_kind {
    TRISPAWN_DISTRIBUTION_UNIFORM = 0,          /* lo, hi: half open; lo == hi is a constant */
    TRISPAWN_DISTRIBUTION_FRAME = 1,            /* x and y only: uniform over width or height */
    TRISPAWN_DISTRIBUTION_NORMAL = 2,           /* mean, sd */
    TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL = 3, /* mean, sd, lo, hi */
    TRISPAWN_DISTRIBUTION_LOGNORMAL = 4,        /* mu, sigma */
    TRISPAWN_DISTRIBUTION_EXPONENTIAL = 5,      /* mean */
    TRISPAWN_DISTRIBUTION_POWER = 6,            /* lo, hi, exponent: density r^-exponent */
    TRISPAWN_DISTRIBUTION_NONE = 7              /* birth and life only: there is none */
} trispawn_distribution_kind;

typedef enum trispawn_emitter_kind {
    TRISPAWN_EMITTER_NONE = 0,  /* positions follow the x and y distributions */
    TRISPAWN_EMITTER_DISC = 1,  /* x, y, radius */
    TRISPAWN_EMITTER_RING = 2,  /* x, y, inner radius, outer radius */
    TRISPAWN_EMITTER_LINE = 3,  /* x0, y0, x1, y1 */
    TRISPAWN_EMITTER_GRID = 4,  /* columns, rows, jitter 0..1: particle i takes cell i */
    TRISPAWN_EMITTER_IMAGE = 5, /* density follows the picture's brightness times its alpha */
    TRISPAWN_EMITTER_ALPHA = 6, /* its alpha alone */
    TRISPAWN_EMITTER_DARK = 7   /* its darkness times its alpha */
} trispawn_emitter_kind;

typedef enum trispawn_coloring_kind {
    TRISPAWN_COLORING_CHANNELS = 0, /* each channel from its own range */
    TRISPAWN_COLORING_PALETTE = 1,  /* one of the stops */
    TRISPAWN_COLORING_RAMP = 2,     /* a blend of neighbouring stops, in Oklab */
    TRISPAWN_COLORING_IMAGE = 3,    /* the picture's colour under the particle */
    TRISPAWN_COLORING_SAMPLE = 4 /* any pixel of a window that each scene takes from the picture */
} trispawn_coloring_kind;

/* How a picture meets a frame or a shape of other proportions. */
typedef enum trispawn_scaling {
    /* A background or a colouring covers the frame, centred. A mask fits inside it, and a colouring
     * beside a mask lies as that does. A sprite fits inside a box, and covers any other shape. */
    TRISPAWN_SCALING_KEEP = 0,
    TRISPAWN_SCALING_STRETCH = 1
} trispawn_scaling;

/* The most kinds of shape that one scene mixes. */
#define TRISPAWN_MAX_SHAPES 16

/* A kind of shape, with `sides` and `inner` as in trispawn_particles. */
typedef struct trispawn_shape {
    unsigned sides;
    float inner;
} trispawn_shape;

/* What picks the place in a palette or ramp. */
typedef enum trispawn_along {
    TRISPAWN_ALONG_CHANCE = 0,
    TRISPAWN_ALONG_X = 1,
    TRISPAWN_ALONG_Y = 2,
    TRISPAWN_ALONG_RADIUS = 3,
    TRISPAWN_ALONG_AGE = 4 /* from birth to death */
} trispawn_along;

#endif
