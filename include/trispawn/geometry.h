/* Geometry: shapes as vertices and edges, for other renderers. Include <trispawn.h>. */
#ifndef TRISPAWN_GEOMETRY_H
#define TRISPAWN_GEOMETRY_H

#include "draw.h"

/* As OpenGL and SDL take it, in 12 bytes. Alpha is the clamped opacity, not multiplied in. */
typedef struct trispawn_vertex {
    float x, y;
    uint8_t red, green, blue, alpha;
} trispawn_vertex;

/* As trispawn_corners, with the colours. `vertices` is [particles->count][3]. */
TRISPAWN_API trispawn_status trispawn_vertices(trispawn_context *context,
                                               const trispawn_draw_desc *desc,
                                               const trispawn_particles *particles,
                                               trispawn_vertex *vertices);

/* The edge of any shape, in pixels. */
typedef struct trispawn_contour {
    uint32_t shows;            /* 0 if it has no radius, or nothing is left of it */
    uint32_t corners;          /* 0 for an ellipse */
    float x, y;                /* the centre */
    float along[2], across[2]; /* the radius each way, which are an ellipse's axes */
    float sprite[2]; /* half the width and height of a picture that fills it, in those radii */
    float points[TRISPAWN_MAX_CORNERS][2];
} trispawn_contour;

/* Gives the edges of a layer of particles or triangles, in host memory, with desc's time and scale
 * applied, and then moved in by `inset` px as an outline's inner edge is. */
TRISPAWN_API trispawn_status trispawn_contours(trispawn_context *context,
                                               const trispawn_draw_desc *desc,
                                               const trispawn_layer *layer, float inset,
                                               trispawn_contour *contours);

#endif
