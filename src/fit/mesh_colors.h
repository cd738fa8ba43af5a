/* The colours of a finished mesh. */
#ifndef TS_FIT_MESH_COLORS_H
#define TS_FIT_MESH_COLORS_H

#include "fit/mesh.h"

/* Sets the red, green and blue of triangles that tile the target when enlarged `zoom` times, those
 * with no alpha included. It asks `proceed` before each step whether to go on. Returns false for
 * want of memory. */
bool ts_mesh_solve_colors(const ts_mesh_target *target, uint32_t zoom, ts_mesh_triangle *triangles,
                          uint32_t count, bool (*proceed)(void *user), void *user);

#endif
