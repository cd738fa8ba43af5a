/* The search for overlapping shapes, as both back ends see it.
 *
 * It is simulated annealing in rounds, whose only state is the list of shapes. A round makes many
 * visits, which all read the list as the last round left it, and then commits their results. So
 * visits run in any order and on any device. A visit improves one shape at its own depth, or tries
 * out a new one. It looks through a window of a fixed number of samples that is laid along the
 * shape, and so costs the same at every size and resolution. */
#ifndef TS_FIT_PLAN_H
#define TS_FIT_PLAN_H

#include "core/backend.h"

TS_BEGIN_C

enum {
    TS_FIT_COLUMNS = 16,      /* of a window */
    TS_FIT_MOST_ROWS = 64,    /* likewise; there are a multiple of 8 */
    TS_FIT_CANDIDATES = 16,   /* in each step of a visit */
    TS_FIT_CLASSES = 8,       /* a round visits every eighth shape; those seldom overlap */
    TS_FIT_NEIGHBOURS = 1024, /* a shape whose window meets more than this is left as it is */

    TS_FIT_GRAIN = 4,       /* steps of the search's grid to one of the result's */
    TS_FIT_STRIPS = 128,    /* of the index, each way */
    TS_FIT_MOST_LEVELS = 18 /* of a mipmap */
};

/* Places are whole numbers of grid steps, from the frame's top left. */
typedef struct __attribute__((aligned(16))) ts_fit_shape {
    /* A triangle's corners, clockwise on the screen. An ellipse or a rectangle has the two ends of
     * one axis, and then its width across that. */
    float p[6];
    uint32_t look; /* red, green, blue and a trispawn_fit_shape, low byte first; 0 for no shape */
    float opacity;
} ts_fit_shape;

typedef struct __attribute__((aligned(16))) ts_fit_box {
    float left, top, right, bottom;
} ts_fit_box;

typedef struct ts_fit_result {
    ts_fit_shape shape;
    float gain; /* the squared error that it removes; negative if the visit was not made */
    uint32_t slot;
} ts_fit_result;

/* Random moves, which every visit draws runs from. Row k < 6 has number k of each move. */
enum { TS_FIT_MOVES = 1024, TS_FIT_MOVE_ROW = TS_FIT_MOVES + TS_FIT_CANDIDATES };
typedef struct ts_fit_moves {
    /* The first index is 0 for triangles, and 1 for ellipses and rectangles. */
    float nudges[2][6][TS_FIT_MOVE_ROW];
    float starts[2][6][TS_FIT_MOVE_ROW]; /* new shapes, in shares of the window */
    float noise[TS_FIT_MOVE_ROW];        /* Gumbel, which makes the best of a step a heat bath's */
} ts_fit_moves;

/* Packed pixels: premultiplied RGBA, or one weight of 1 to 255. */
typedef struct ts_fit_level {
    uint32_t first, width, height;
} ts_fit_level;

/* What is the same for all the pictures of a call. Each has a block of `bytes`. */
typedef struct ts_fit_plan {
    uint64_t seed;
    uint32_t count, shapes, effort, background; /* as in the request */
    float opacity;
    float step;          /* of the grid, in the frame's pixels; a power of two */
    float width, height; /* of the frame, in grid steps */
    float pixel;         /* of the mipmap's first level, likewise */
    uint32_t levels;
    ts_fit_level mipmap[TS_FIT_MOST_LEVELS];
    uint32_t words; /* of a set with a bit for each shape */
    size_t bytes;
    struct {
        size_t ground, shapes, gains, index, boxes, results, texels, weights /* 0 for none */;
    } at;
    uint8_t *blocks; /* [pictures][bytes] */
    uint32_t pictures;
    const ts_fit_moves *moves;
} ts_fit_plan;

/* One picture's block. */
typedef struct ts_fit_picture {
    uint32_t *ground;     /* 0xRRGGBB or TRISPAWN_FIT_TRANSPARENT */
    ts_fit_shape *shapes; /* [count], the lowest first */
    float *gains;         /* [count] */
    uint32_t *index;      /* [4][TS_FIT_STRIPS][words]: see index.h */
    ts_fit_box *boxes;    /* [count] */
    ts_fit_result *results;
    uint32_t *texels, *weights;
} ts_fit_picture;

TS_INLINE ts_fit_picture ts_fit_picture_at(const ts_fit_plan *plan, size_t picture) {
    uint8_t *block = plan->blocks + picture * plan->bytes;
    ts_fit_picture parts = {(uint32_t *)(block + plan->at.ground),
                            (ts_fit_shape *)(block + plan->at.shapes),
                            (float *)(block + plan->at.gains),
                            (uint32_t *)(block + plan->at.index),
                            (ts_fit_box *)(block + plan->at.boxes),
                            (ts_fit_result *)(block + plan->at.results),
                            (uint32_t *)(block + plan->at.texels),
                            plan->at.weights ? (uint32_t *)(block + plan->at.weights) : NULL};
    return parts;
}

/* A round's visits are first `refined` to shapes that are there, and then `trials` for each of
 * `births`, of which the best is kept. */
typedef struct ts_fit_round {
    uint32_t number;
    uint32_t annealed; /* rounds so far with every slot in use */
    uint32_t placed;   /* slots that were in use before it */
    uint32_t refined, births, trials;
    uint32_t grows; /* 1: births take the next slots; 0: they challenge the least useful shapes */
    uint32_t rows;  /* of a window round a shape */
    float left, sweep; /* shares of the annealing: what is left, and a visit to every shape */
    float heat;        /* the temperature, over a small shape's gain */
    float reach;       /* scales the moves */
} ts_fit_round;

TS_INLINE uint32_t ts_fit_visits(const ts_fit_round *round) {
    return round->refined + round->births * round->trials;
}

/* Moves on to the next round, from one that is all zeros. Returns false after the last. */
bool ts_fit_next_round(const ts_fit_plan *plan, ts_fit_round *round);

void ts_make_fit_moves(uint64_t seed, ts_fit_moves *moves);

/* From the first level of the mipmaps: makes the others, and sets the ground. */
typedef trispawn_status ts_fit_prepare_fn(trispawn_context *context, const ts_fit_plan *plan);
TS_BACKEND_DECLARE(ts_fit_prepare_fn, prepare_fit);

/* Runs `count` rounds after `round`. The GPU only queues them. Within a long round the CPU reports
 * `done` again, so that it can be cancelled. */
typedef trispawn_status ts_fit_rounds_fn(trispawn_context *context, const ts_fit_plan *plan,
                                         ts_fit_round round, uint32_t count, double done);
TS_BACKEND_DECLARE(ts_fit_rounds_fn, run_fit_rounds);

TS_END_C

#endif
