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
    const trispawn_picture *picture; /* of TRISPAWN_EMITTER_IMAGE, _ALPHA and _DARK */
} trispawn_emitter;

#define TRISPAWN_MAX_STOPS 256

typedef struct trispawn_coloring {
    trispawn_coloring_kind kind;
    trispawn_along along;
    uint32_t stop_count;             /* 1..TRISPAWN_MAX_STOPS */
    const uint32_t *stops;           /* 0xRRGGBB, in host memory */
    const trispawn_picture *picture; /* of TRISPAWN_COLORING_IMAGE and TRISPAWN_COLORING_SAMPLE */
} trispawn_coloring;

/* Both ends are included. */
typedef struct trispawn_channel_range {
    uint8_t lo, hi;
} trispawn_channel_range;

#define TRISPAWN_MAX_CURVE_POINTS 32

/* Evenly spaced factors from birth to death, joined by straight lines. With none it is 1. */
typedef struct trispawn_curve {
    uint32_t count;
    float points[TRISPAWN_MAX_CURVE_POINTS]; /* 0 or more */
} trispawn_curve;

/* A seeded field of eddies with no sources or sinks, which carries a particle by about speed * age.
 */
typedef struct trispawn_turbulence {
    float speed;  /* pixels a frame; 0 is none */
    float size;   /* of an eddy, in pixels */
    float period; /* frames in which it rises by six eddies and repeats; 0 keeps it still */
} trispawn_turbulence;

/* No number of a scene's motion may be larger, nor a direction larger than a thousandth of it. */
#define TRISPAWN_MAX_MOTION 1e9f

/* The most cells of a mesh, unless the scene has more pixels than this. */
#define TRISPAWN_MAX_MESH_CELLS 16777216

/* Two triangles a cell, which tile the frame: particles 0 to 2 * columns * rows - 1, row by row. */
typedef struct trispawn_mesh {
    uint32_t columns, rows; /* up to TRISPAWN_MAX_GRID */
    float jitter;           /* 0..1: a corner moves by up to this share of half a cell */
} trispawn_mesh;

typedef enum trispawn_placement {
    TRISPAWN_PLACEMENT_RANDOM = 0,
    TRISPAWN_PLACEMENT_EVEN = 1 /* a scrambled Sobol sequence: no clumps or holes */
} trispawn_placement;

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

    /* NULL, the default, or a name that gives the particles a stream of their own. */
    const char *layer;

    /* Motion, which <trispawn/move.h> describes. Time is in frames. */
    trispawn_distribution speed;     /* pixels a frame, at birth; default 0 */
    trispawn_distribution direction; /* degrees clockwise from the right; default 0..360 */
    uint32_t outward; /* 1: `direction` counts from the way out of the emitter's centre */
    uint32_t burst;   /* this many in a row share one place, birth and colour; default 1 */
    trispawn_distribution birth, life; /* default: none */
    float gravity[2];                  /* pixels a frame squared; default 0, 0 */
    float drag;                        /* 0, the default, or more */
    float sway, sway_period;           /* pixels across, and frames; default 0: none */
    float streak; /* adds the distance travelled in this many frames; default 0 */
    trispawn_curve radius_over_life, opacity_over_life;
    uint32_t loop; /* time t + loop is time t; default 0: none */
    uint32_t wrap; /* 1: what travels out of the frame enters its other side; a mesh tiles */

    trispawn_distribution stretch; /* default 1 */
    float irregular;               /* 0, the default, to 1 */
    uint32_t shape_count;          /* each particle takes one at random; default 0: triangles */
    trispawn_shape shapes[TRISPAWN_MAX_SHAPES];
    trispawn_mesh mesh;           /* replaces the place, radius and shape; default 0 x 0: none */
    trispawn_placement placement; /* default: random */

    /* Each scene draws an index from this range, ends included, and the particles from it on get a
     * radius of 0. So scenes differ in count, but not in their arrays. Default 0, 0: none. */
    uint64_t cutoff[2];
    uint64_t sample_side;     /* of the window of TRISPAWN_COLORING_SAMPLE, in pixels; default 0 */
    trispawn_scaling scaling; /* of the pictures of the emitter and the colouring; default: keep */
    /* These act in this order, after the path of <trispawn/move.h>. Default: none. */
    trispawn_turbulence turbulence;
    /* Degrees a frame, clockwise about the emitter's centre or else the frame's; and the radius at
     * which that has halved, or 0. */
    float orbit, orbit_falloff;
    trispawn_curve path_over_life; /* the path and the spin are read at life * this, not the age */
} trispawn_spawn_desc;

/* clang-format off */
#define TRISPAWN_SPAWN_DESC_INIT                                                                   \
    {sizeof(trispawn_spawn_desc), 100, 0, 0, 0, TRISPAWN_GENERATOR_PHILOX, 640, 480,               \
     {TRISPAWN_DISTRIBUTION_FRAME, {0}}, {TRISPAWN_DISTRIBUTION_FRAME, {0}},                       \
     {TRISPAWN_DISTRIBUTION_UNIFORM, {10, 60}}, {TRISPAWN_DISTRIBUTION_UNIFORM, {0, 360}},         \
     {TRISPAWN_DISTRIBUTION_UNIFORM, {-10, 10}}, {TRISPAWN_DISTRIBUTION_UNIFORM, {0.3f, 1.8f}},    \
     {0, 255}, {0, 255}, {0, 255}, {TRISPAWN_EMITTER_NONE, {0}, NULL},                             \
     {TRISPAWN_COLORING_CHANNELS, TRISPAWN_ALONG_CHANCE, 0, NULL, NULL}, NULL,                     \
     {TRISPAWN_DISTRIBUTION_UNIFORM, {0, 0}}, {TRISPAWN_DISTRIBUTION_UNIFORM, {0, 360}}, 0, 1,     \
     {TRISPAWN_DISTRIBUTION_NONE, {0}}, {TRISPAWN_DISTRIBUTION_NONE, {0}}, {0, 0}, 0, 0, 0, 0,     \
     {0, {0}}, {0, {0}}, 0, 0, {TRISPAWN_DISTRIBUTION_UNIFORM, {1, 1}}, 0, 0, {{0, 0}}, {0, 0, 0}, \
     TRISPAWN_PLACEMENT_RANDOM, {0, 0}, 0, TRISPAWN_SCALING_KEEP, {0, 0, 0}, 0, 0, {0, {0}}}
/* clang-format on */
TRISPAWN_API void trispawn_spawn_desc_init(trispawn_spawn_desc *desc, size_t size);

/* Fills the first desc->count elements of each array that `particles` has, as they are at birth; on
 * the GPU, in one launch. It refuses a request that could give a value that is not finite, but for
 * the life of a particle that has none, which is infinite. */
TRISPAWN_API trispawn_status trispawn_spawn(trispawn_context *context,
                                            const trispawn_spawn_desc *desc,
                                            const trispawn_particles *particles);

/* The same for scenes desc->scene to desc->scene + scenes - 1, one after another, in arrays of
 * scenes * desc->count elements. */
TRISPAWN_API trispawn_status trispawn_spawn_batch(trispawn_context *context,
                                                  const trispawn_spawn_desc *desc, uint32_t scenes,
                                                  const trispawn_particles *particles);

/* How many of desc->count particles come before the scene's cutoff. */
TRISPAWN_API uint64_t trispawn_scene_count(const trispawn_spawn_desc *desc);

/* Whether the scene's particles need an array of `attribute` to be moved and drawn. */
TRISPAWN_API int trispawn_scene_has(const trispawn_spawn_desc *desc,
                                    const trispawn_attribute *attribute);

/* As trispawn_alloc_particles, with every array that the scene needs. */
TRISPAWN_API trispawn_status trispawn_alloc_for_scene(trispawn_context *context,
                                                      const trispawn_spawn_desc *desc,
                                                      trispawn_particles *particles,
                                                      trispawn_buffer **buffer);

/* Prepares `desc` for trispawn_particle_at() of <trispawn/device.h>; its count and first are not
 * used. The spawner points into *buffer, in `memory`, which must outlive the kernels that use it.
 * `size` is sizeof *spawner. It refuses a mesh, whose triangles share their corners. */
TRISPAWN_API trispawn_status trispawn_prepare_spawner(trispawn_context *context,
                                                      const trispawn_spawn_desc *desc,
                                                      trispawn_memory memory,
                                                      trispawn_spawner *spawner, size_t size,
                                                      trispawn_buffer **buffer);

#endif
