/* Spawning: from a seed to particles. Include <trispawn.h>. */
#ifndef TRISPAWN_SPAWN_H
#define TRISPAWN_SPAWN_H

#include "particles.h"
#include "picture.h"
#include "spawner.h"

typedef struct trispawn_distribution {
    trispawn_distribution_kind kind;
    float args[7]; /* as listed with the kind; the rest are ignored */
} trispawn_distribution;

static inline trispawn_distribution trispawn_uniform(float lo, float hi) {
    trispawn_distribution distribution = {TRISPAWN_DISTRIBUTION_UNIFORM, {lo, hi}};
    return distribution;
}

/* The most columns, and the most rows, of a grid. */
#define TRISPAWN_MAX_GRID 65535

typedef struct trispawn_emitter {
    trispawn_emitter_kind kind;
    float args[7];                   /* as listed with the kind, in pixels; the rest are ignored */
    const trispawn_picture *picture; /* of TRISPAWN_EMITTER_IMAGE */
} trispawn_emitter;

#define TRISPAWN_MAX_STOPS 256

typedef struct trispawn_coloring {
    trispawn_coloring_kind kind;
    trispawn_along along;
    uint32_t stop_count;             /* 1..TRISPAWN_MAX_STOPS */
    const uint32_t *stops;           /* 0xRRGGBB, in host memory */
    const trispawn_picture *picture; /* of TRISPAWN_COLORING_IMAGE */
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

/* Fills the first desc->count elements of each array that `particles` has; on the GPU, in one
 * launch. It refuses a request that could give a value that is not finite. */
TRISPAWN_API trispawn_status trispawn_spawn(trispawn_context *context,
                                            const trispawn_spawn_desc *desc,
                                            const trispawn_particles *particles);

/* Prepares `desc` for trispawn_particle_at() of <trispawn/device.h>; its count and first are not
 * used. The spawner points into *buffer, in `memory`, which must outlive the kernels that use it.
 * `size` is sizeof *spawner. */
TRISPAWN_API trispawn_status trispawn_prepare_spawner(trispawn_context *context,
                                                      const trispawn_spawn_desc *desc,
                                                      trispawn_memory memory,
                                                      trispawn_spawner *spawner, size_t size,
                                                      trispawn_buffer **buffer);

#endif
