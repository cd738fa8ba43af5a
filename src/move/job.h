/* The job of moving, as the back ends get it. */
#ifndef TRISPAWN_MOVE_JOB_H
#define TRISPAWN_MOVE_JOB_H

#include "core/backend.h"

TS_BEGIN_C

typedef struct ts_move_job {
    trispawn_particles from, to; /* `to` has no array that moving does not set */
    double time;                 /* within the loop, if there is one */
    double loop;                 /* or 0 */
    double sides[2];             /* to wrap within, or 0 */
    double gravity[2], drag;
    double sway_rate, looped_sway_rate; /* turns a frame; the second for those with no life */
    float sway, streak;
    bool travels;
    bool timed; /* even a particle with no life is unborn before time 0 */
    trispawn_curve radius_over_life, opacity_over_life;
    trispawn_pixel_table colors; /* along the age, if `to` has colours */
} ts_move_job;

typedef trispawn_status ts_move_fn(trispawn_context *context, const ts_move_job *job);
TS_BACKEND_DECLARE(ts_move_fn, move);

TS_END_C

#endif
