/* A logo or a drawing has so few edges that a mesh has triangles to spare for tracing their pixels,
 * as steps and fringes. So it is searched in an enlarged copy, whose edges are smooth and sharp. */
#ifndef TS_FIT_MESH_ENLARGE_H
#define TS_FIT_MESH_ENLARGE_H

#include "fit/mesh.h"

/* How many times to enlarge the target: 1 unless most of it is flat, and the copy is not too big.
 */
uint32_t ts_mesh_zoom(const ts_mesh_target *target);

/* Returns the block that `large` points into, for the caller to free; NULL for want of memory. */
void *ts_mesh_enlarge(const ts_mesh_target *target, uint32_t zoom, ts_mesh_target *large);

#endif
