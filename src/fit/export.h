/* From fitted shapes to particles. */
#ifndef TS_FIT_EXPORT_H
#define TS_FIT_EXPORT_H

#include "fit/plan.h"

/* Sets row i of host arrays to a triangle, whose corners are in steps of the grid. */
void ts_export_triangle(const trispawn_particles *particles, size_t i, const float corners[6],
                        float step, uint32_t color, float opacity);

/* Makes rows first <= i < end draw nothing. */
void ts_export_nothing(const trispawn_particles *particles, size_t first, size_t end);

/* Sets `rows` rows from `first` on: the shapes that there are, in order, and then nothing. */
void ts_export_shapes(const ts_fit_plan *plan, const ts_fit_shape *shapes /* [plan->count] */,
                      const trispawn_particles *particles, size_t first, size_t rows);

#endif
