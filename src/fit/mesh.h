/* The low-poly mesh, which is fitted on the CPU. */
#ifndef TS_FIT_MESH_H
#define TS_FIT_MESH_H

#include "core/context.h"

/* The copy of a picture that is searched. */
typedef struct ts_mesh_target {
    uint32_t width, height;
    const uint8_t *pixels;  /* [height][width][4]: premultiplied RGBA */
    const uint8_t *weights; /* [height][width], from 1 up; NULL if all count alike */
} ts_mesh_target;

typedef struct ts_mesh_triangle {
    float corners[6]; /* x0, y0, x1, y1, x2, y2, in the target's pixels */
    uint8_t color[4]; /* RGBA, not premultiplied */
} ts_mesh_triangle;

/* About how many pixels the target of a mesh of `count` triangles should have. */
uint32_t ts_mesh_pixels(uint32_t count);

/* Tiles the target with *made triangles, at most desc->count, and leaves out those that are
 * transparent. It calls `go_on` many times a second with the share that is done, and returns
 * TRISPAWN_CANCELLED if that gives false. It uses no context, so any thread may call. */
trispawn_status ts_fit_mesh(const trispawn_fit_desc *desc, const ts_mesh_target *target,
                            bool (*go_on)(void *user, double done), void *user,
                            ts_mesh_triangle *triangles /* [desc->count] */, uint32_t *made);

#endif
