/* A spawn request, checked and worked out into what a kernel needs. trispawn_prepare_spawner()
 * fills it and <trispawn/device.h> reads it; a program only passes it from one to the other. */
#ifndef TRISPAWN_SPAWNER_H
#define TRISPAWN_SPAWNER_H

#include "kinds.h"

/* A distribution. With t a variate of the kind, a value is base + scale * t. */
typedef struct trispawn_sampler {
    trispawn_distribution_kind kind; /* never the frame */
    float base, scale;
    float least, most; /* every value lies within them */
    float mass;        /* of the part that a truncated normal or a power law keeps */
    union {
        struct {
            float below, above; /* twice the mass cut from each tail; `mass` is doubled too */
            float centred;      /* below - 1 */
        } truncated;
        struct {
            float rest;    /* 1 - mass */
            float root;    /* 1 / (1 - exponent) */
            unsigned flip; /* all ones if `scale` is the upper end */
        } power;
    } as;
} trispawn_sampler;

typedef struct trispawn_point {
    float x, y;
} trispawn_point;

/* Where a picture lies along one axis of the frame, in whole pixels. */
typedef struct trispawn_span {
    double start, length;
} trispawn_span;

/* A table with one word for each pixel of a picture. */
typedef struct trispawn_pixel_table {
    const unsigned *words;
    unsigned width, height;
    trispawn_span across, down;
} trispawn_pixel_table;

/* All that goes beyond a particle's nine words: motion, shapes, and what a scene draws once. */
typedef struct trispawn_extra {
    trispawn_sampler samplers[6]; /* in the order of their words, in math/extra.h */
    trispawn_point centre;        /* of the emitter */
    unsigned outward, burst, even;
    float irregular;
    unsigned shape_count; /* 1 or more */
    trispawn_shape shapes[TRISPAWN_MAX_SHAPES];
    unsigned long long cutoff[2];
    unsigned sample_side; /* 0 unless colours are sampled */
} trispawn_extra;

typedef struct trispawn_spawner {
    unsigned long long seed; /* of the scene */
    const unsigned *jumps;   /* XORWOW's tables, the first for one subsequence */
    trispawn_generator generator;
    unsigned width, height;
    trispawn_sampler x, y, radius, angle, velocity, opacity;

    trispawn_emitter_kind emitter; /* never a disc, which is a ring */
    union {
        struct {
            float x, y, radius, hole, band; /* the last two are shares of the disc's area */
        } ring;
        struct {
            float x, y, dx, dy;
        } line;
        struct {
            unsigned columns, rows;
            float cell_width, cell_height, jitter;
        } grid;
        /* Running sums of the density, scaled to 2^31: of the rows, then along each row. */
        trispawn_pixel_table mask;
    } shape;

    trispawn_coloring_kind coloring; /* never a ramp, which is a long palette */
    trispawn_along along;
    float along_start, along_scale;
    unsigned channel_lo[3], channel_last[3]; /* lo, and hi - lo */
    float channel_count[3];
    trispawn_pixel_table colors; /* red in the low byte; a palette is one row */
    trispawn_extra extra;
} trispawn_spawner;

#endif
