/* Polygons and ellipses in float64, by clipping and by slicing, and small helpers for the tests of
 * figures. It shares no code with the library. */
#ifndef TESTS_FIGURES_H
#define TESTS_FIGURES_H

#include "canvas.h"

typedef struct polygon {
    int count;
    double at[4 * TRISPAWN_MAX_CORNERS][2];
} polygon;

/* A shape's place, as in trispawn_particles. */
typedef struct placing {
    float x, y, radius, angle, stretch, sides, inner, opacity;
} placing;

/* Points at one particle. */
trispawn_particles particle_of(placing *one);

polygon polygon_of(placing one);

/* With its corners rounded to 1/256 px, as drawing takes them. */
polygon snapped(polygon shape);

/* Above 0 if it runs clockwise on the screen. */
double signed_area(const polygon *shape);

/* The part where a * x + b * y >= c. */
polygon cut_polygon(const polygon *shape, double a, double b, double c);

/* The share of pixel (x, y) that it covers. */
double polygon_share(const polygon *shape, int x, int y);
double ellipse_share(placing one, int x, int y);

/* Whether it winds round the pixel's centre. A centre on an edge goes to the side that is to its
 * right, or failing that below it. */
bool polygon_holds(const polygon *shape, int x, int y);

/* A point in the shape's own radii: along its angle, and across. */
void to_radii(placing one, double x, double y, double *u, double *v);

/* `rgba` is [height][width][4]. */
trispawn_picture *picture_of(trispawn_context *context, const void *rgba, uint32_t width,
                             uint32_t height);
trispawn_picture *noise_picture(trispawn_context *context, uint64_t *random, uint32_t width,
                                uint32_t height);

#endif
