/* Moving: from particles at birth to particles at a time. Include <trispawn.h>.
 *
 * Motion is in closed form, so every time costs the same. With age = time - birth, drag K and
 * gravity g,
 *
 *     f = (1 - exp(-K * age)) / K        position = p0 + v0 * f + g * (age - f) / K
 *
 * and the angle is angle + velocity * age. A particle shows while 0 <= age < life. Sway, turbulence
 * and the orbit then carry it on from there. */
#ifndef TRISPAWN_MOVE_H
#define TRISPAWN_MOVE_H

#include "spawn.h"

/* How far from 0 the time of a scene that moves may be. */
#define TRISPAWN_MAX_TIME 1e15

/* Sets each array that `to` has to from->count particles as they are at `time`, with a radius of 0
 * where they do not show. Draw the result at time 0. `to` is in the same memory as `from`, and may
 * be the same arrays.
 *
 * `from` is as trispawn_spawn() left it, or the caller's own. Of `scene` only the forces, sway,
 * turbulence, orbit, streak, curves, loop, wrap and a colouring along the age count. If the scene
 * has a speed, a birth or a life, `from` must have their arrays, as trispawn_alloc_for_scene gives
 * them. */
TRISPAWN_API trispawn_status trispawn_move(trispawn_context *context,
                                           const trispawn_spawn_desc *scene, double time,
                                           const trispawn_particles *from,
                                           const trispawn_particles *to);

#endif
