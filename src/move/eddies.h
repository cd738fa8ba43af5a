#ifndef TRISPAWN_MOVE_EDDIES_H
#define TRISPAWN_MOVE_EDDIES_H

#include "move/job.h"

/* Of a checked scene. */
ts_eddies ts_eddies_of(const trispawn_spawn_desc *scene);

/* The nearest rate, in cycles a frame, that makes one or more whole cycles in the loop, if any. */
double ts_rate_in_loop(double rate, uint32_t loop);

#endif
