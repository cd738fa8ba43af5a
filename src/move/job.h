/* The job of moving, as the back ends get it. */
#ifndef TRISPAWN_MOVE_JOB_H
#define TRISPAWN_MOVE_JOB_H

#include "core/backend.h"

TS_BEGIN_C

enum { TS_WAVES = 8, TS_RISE = 6 /* eddies a period */ };

/* A flow may speed up a particle's own motion by this factor. */
#define TS_FLOW_GAIN 4.0f

/* Its velocity is (vx, vy) * cos(2 pi (kx * x + ky * y + phase + cycles * time / period)). */
typedef struct ts_wave {
    double kx, ky, phase, cycles;
    float vx, vy;
} ts_wave;

typedef struct ts_eddies {
    double turnover; /* size / speed, in frames; 0 for no turbulence */
    double rate;     /* periods a frame */
    ts_wave waves[TS_WAVES];
} ts_eddies;

typedef struct ts_move_job {
    trispawn_particles from, to; /* `to` has no array that moving does not set */
    double time;                 /* within the loop, if there is one */
    double loop;                 /* or 0 */
    double sides[2];             /* to wrap within, or 0 */
    double gravity[2], drag;
    double sway_rate, looped_sway_rate;   /* turns a frame; the second for those with no life */
    double orbit_rate, looped_orbit_rate; /* the same */
    double orbit_slowing, centre[2];      /* 1 / falloff, or 0; in pixels */
    ts_eddies eddies;
    float sway, streak;
    float flow_speed; /* a bound on the pixels a frame that turbulence and the orbit add */
    bool travels, flows;
    bool timed; /* even a particle with no life is unborn before time 0 */
    trispawn_curve radius_over_life, opacity_over_life, path_over_life;
    trispawn_pixel_table colors; /* along the age, if `to` has colours */
} ts_move_job;

typedef trispawn_status ts_move_fn(trispawn_context *context, const ts_move_job *job);
TS_BACKEND_DECLARE(ts_move_fn, move);

TS_END_C

#endif
