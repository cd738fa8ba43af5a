/* Spawning: from a seed to particles. Include <trispawn.h>. */
#ifndef TRISPAWN_SPAWN_H
#define TRISPAWN_SPAWN_H

#include "particles.h"
#include "picture.h"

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
    TRISPAWN_DISTRIBUTION_POWER = 6             /* lo, hi, exponent: density r^-exponent */
} trispawn_distribution_kind;

typedef struct trispawn_distribution {
    trispawn_distribution_kind kind;
    float args[7]; /* as listed with the kind; the rest are ignored */
} trispawn_distribution;

static inline trispawn_distribution trispawn_uniform(float lo, float hi) {
    trispawn_distribution distribution = {TRISPAWN_DISTRIBUTION_UNIFORM, {lo, hi}};
    return distribution;
}

typedef enum trispawn_emitter_kind {
    TRISPAWN_EMITTER_NONE = 0, /* positions follow the x and y distributions */
    TRISPAWN_EMITTER_DISC = 1, /* x, y, radius */
    TRISPAWN_EMITTER_RING = 2, /* x, y, inner radius, outer radius */
    TRISPAWN_EMITTER_LINE = 3, /* x0, y0, x1, y1 */
    TRISPAWN_EMITTER_GRID =
        4, /* columns, rows, jitter 0..1: particle i takes cell i of the frame */
    TRISPAWN_EMITTER_IMAGE = 5 /* density follows the picture's brightness times its alpha */
} trispawn_emitter_kind;

typedef struct trispawn_emitter {
    trispawn_emitter_kind kind;
    float args[7];
    const trispawn_picture *picture;
} trispawn_emitter;

typedef enum trispawn_coloring_kind {
    TRISPAWN_COLORING_CHANNELS = 0, /* each channel from its own range */
    TRISPAWN_COLORING_PALETTE = 1,  /* one of the stops */
    TRISPAWN_COLORING_RAMP = 2,     /* a blend of neighbouring stops, in Oklab */
    TRISPAWN_COLORING_IMAGE = 3     /* the picture's colour under the particle */
} trispawn_coloring_kind;

/* What picks the place in a palette or ramp. */
typedef enum trispawn_along {
    TRISPAWN_ALONG_CHANCE = 0,
    TRISPAWN_ALONG_X = 1,
    TRISPAWN_ALONG_Y = 2,
    TRISPAWN_ALONG_RADIUS = 3
} trispawn_along;

#define TRISPAWN_MAX_STOPS 256

typedef struct trispawn_coloring {
    trispawn_coloring_kind kind;
    trispawn_along along;
    uint32_t stop_count;   /* 1..TRISPAWN_MAX_STOPS */
    const uint32_t *stops; /* 0xRRGGBB, in host memory */
    const trispawn_picture *picture;
} trispawn_coloring;

/* Both ends are included. */
typedef struct trispawn_channel_range {
    uint8_t lo, hi;
} trispawn_channel_range;

/* Particle i is a pure function of this request and first + i, on any device. */
typedef struct trispawn_spawn_desc {
    size_t size;
    uint64_t count;                 /* default 100 */
    uint64_t first;                 /* the index of the first particle; default 0 */
    uint64_t seed;                  /* default 0 */
    uint64_t scene;                 /* an independent scene of the same seed; default 0 */
    trispawn_generator generator;   /* Philox, the default, or XORWOW */
    uint32_t width, height;         /* the scene's frame, before any scaling; default 640 x 480 */
    trispawn_distribution x, y;     /* default: the frame */
    trispawn_distribution radius;   /* default 10..60 */
    trispawn_distribution angle;    /* default 0..360 */
    trispawn_distribution velocity; /* default -10..10 */
    trispawn_distribution opacity;  /* default 0.3..1.8 */
    trispawn_channel_range red, green, blue; /* default 0..255 */
    trispawn_emitter emitter;                /* replaces x and y; default: none */
    trispawn_coloring coloring;              /* default: the channel ranges */
} trispawn_spawn_desc;

/* clang-format off */
#define TRISPAWN_SPAWN_DESC_INIT                                                                   \
    {sizeof(trispawn_spawn_desc), 100, 0, 0, 0, TRISPAWN_GENERATOR_PHILOX, 640, 480,               \
     {TRISPAWN_DISTRIBUTION_FRAME, {0}}, {TRISPAWN_DISTRIBUTION_FRAME, {0}},                       \
     {TRISPAWN_DISTRIBUTION_UNIFORM, {10, 60}}, {TRISPAWN_DISTRIBUTION_UNIFORM, {0, 360}},         \
     {TRISPAWN_DISTRIBUTION_UNIFORM, {-10, 10}}, {TRISPAWN_DISTRIBUTION_UNIFORM, {0.3f, 1.8f}},    \
     {0, 255}, {0, 255}, {0, 255}, {TRISPAWN_EMITTER_NONE, {0}, NULL},                             \
     {TRISPAWN_COLORING_CHANNELS, TRISPAWN_ALONG_CHANCE, 0, NULL, NULL}}
/* clang-format on */
TRISPAWN_API void trispawn_spawn_desc_init(trispawn_spawn_desc *desc, size_t size);

/* Fills the first desc->count elements of each array that `particles` has. */
TRISPAWN_API trispawn_status trispawn_spawn(trispawn_context *context,
                                            const trispawn_spawn_desc *desc,
                                            const trispawn_particles *particles);

#endif
