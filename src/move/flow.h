/* Turbulence and orbits, which carry a particle on from the end of its path.
 *
 * Turbulence is a sum of transverse plane waves, as in Kraichnan's "Diffusion by a random velocity
 * field" (1970). Following one such wave is an exact shear, so following them in turn keeps areas,
 * however long the step. */
#ifndef TRISPAWN_MOVE_FLOW_H
#define TRISPAWN_MOVE_FLOW_H

#include "move/movers.h"

enum { TS_FLOW_STEPS = 4 };

/* cos(2 pi turns), for under 2^22 turns, by a minimax fit. */
TS_INLINE float ts_cos_turns(float turns) {
    const float terms[] = {
        6.52866268f, -25.9676304f, 60.1676483f, -85.4501419f, 64.9391174f, -19.7392044f, 1};
    float rest = turns - ((turns + TRISPAWN_ROUNDER) - TRISPAWN_ROUNDER);
    return trispawn_polynomial(rest * rest, terms, 7);
}

/* Of a wave at a place, when the field is this many periods old. */
TS_INLINE float ts_wave_phase(const ts_wave *wave, double x, double y, double periods) {
    double turns = wave->kx * x + wave->ky * y + (wave->phase + wave->cycles * periods);
    return (float)(turns - rint(turns));
}

/* A few steps cannot follow eddies for long: the particle would jitter. So the time spent in them
 * levels off, smoothly, at twice their turnover time. */
TS_INLINE double ts_curling_age(double age, double turnover) {
    double size = fabs(age), levelled = turnover * (2 - turnover / TS_MAX(size, turnover));
    return size <= turnover ? age : age < 0 ? -levelled : levelled;
}

/* For the rest of its age a particle drifts with the field as it was at its birth. */
TS_INLINE void ts_drift_movers(const ts_move_job *job, const ts_movers *tile, const double *rest,
                               double *x, double *y) {
    const ts_eddies *eddies = &job->eddies;
    ts_floats x0, y0, birth, vx, vy;
    ts_load_movers(tile, job->from.x, 0, x0);
    ts_load_movers(tile, job->from.y, 0, y0);
    ts_load_movers(tile, job->from.birth, 0, birth);
    TS_EACH_MOVER(i) vx[i] = vy[i] = 0;
    for (int k = 0; k < TS_WAVES; k++) {
        const ts_wave wave = eddies->waves[k];
        const double rate = eddies->rate;
        TS_EACH_MOVER(i) {
            float swing = ts_cos_turns(ts_wave_phase(&wave, x0[i], y0[i], birth[i] * rate));
            vx[i] = trispawn_fma(swing, wave.vx, vx[i]);
            vy[i] = trispawn_fma(swing, wave.vy, vy[i]);
        }
    }
    TS_EACH_MOVER(i) {
        x[i] = rest[i] != 0 ? x[i] + rest[i] * vx[i] : x[i];
        y[i] = rest[i] != 0 ? y[i] + rest[i] * vy[i] : y[i];
    }
}

/* The steps add up a float displacement, which stays small however far off the particle is. */
TS_INLINE void ts_stir_movers(const ts_move_job *job, const ts_movers *tile, double time,
                              const double *age, double *x, double *y) {
    const ts_eddies *eddies = &job->eddies;
    const double turnover = eddies->turnover,
                 periods = time * eddies->rate - rint(time * eddies->rate);
    ts_floats phases[TS_WAVES], step, dx, dy;
    ts_doubles rest;
    int drifts = 0;
    TS_EACH_MOVER(i) {
        double curling = ts_curling_age(age[i], turnover);
        rest[i] = age[i] - curling;
        drifts |= (float)rest[i] != 0;
        step[i] = (float)(curling / TS_FLOW_STEPS);
        dx[i] = dy[i] = 0;
    }
    TS_UNROLL
    for (int k = 0; k < TS_WAVES; k++) {
        const ts_wave wave = eddies->waves[k];
        TS_EACH_MOVER(i) phases[k][i] = ts_wave_phase(&wave, x[i], y[i], periods);
    }
    for (int taken = 0; taken < TS_FLOW_STEPS; taken++) {
        TS_UNROLL
        for (int k = 0; k < TS_WAVES; k++) {
            const ts_wave wave = eddies->waves[k];
            const float kx = (float)wave.kx, ky = (float)wave.ky;
            TS_EACH_MOVER(i) {
                float turns = trispawn_fma(kx, dx[i], trispawn_fma(ky, dy[i], phases[k][i]));
                float way = ts_cos_turns(turns) * step[i];
                dx[i] = trispawn_fma(way, wave.vx, dx[i]);
                dy[i] = trispawn_fma(way, wave.vy, dy[i]);
            }
        }
    }
    TS_EACH_MOVER(i) {
        x[i] += dx[i];
        y[i] += dy[i];
    }
    if (drifts)
        ts_drift_movers(job, tile, rest, x, y);
}

/* It adds the chord, so that a particle that has not turned keeps its bits. */
TS_INLINE void ts_orbit_movers(const ts_move_job *job, const ts_movers *tile, const double *age,
                               double *x, double *y) {
    const double rates[] = {job->orbit_rate, job->looped_orbit_rate};
    const double cx = job->centre[0], cy = job->centre[1], slowing = job->orbit_slowing;
    ts_doubles turns;
    TS_EACH_MOVER(i) turns[i] = age[i] * ((double)tile->life[i] == INFINITY ? rates[1] : rates[0]);
    if (slowing > 0)
        TS_EACH_MOVER(i)
    turns[i] /= 1 + sqrt((x[i] - cx) * (x[i] - cx) + (y[i] - cy) * (y[i] - cy)) * slowing;
    TS_EACH_MOVER(i) {
        float sine, cosine;
        trispawn_sincos_degrees((float)(180 * (turns[i] - rint(turns[i]))), &sine, &cosine);
        double along = -2 * sine * sine, across = 2 * sine * cosine;
        double u = x[i] - cx, v = y[i] - cy;
        x[i] += u * along - v * across;
        y[i] += u * across + v * along;
    }
}

TS_INLINE void ts_carry_movers(const ts_move_job *job, const ts_movers *tile, double time,
                               const double *age, double *x, double *y) {
    if (job->eddies.turnover > 0)
        ts_stir_movers(job, tile, time, age, x, y);
    if (job->orbit_rate != 0)
        ts_orbit_movers(job, tile, age, x, y);
}

/* Where it is wanted, the velocity comes from carrying the particle again a moment later. It is
 * held to a bound that ts_fastest shares, which only an eddy's far side reaches. */
TS_INLINE void ts_flow_movers(const ts_move_job *job, ts_movers *tile) {
    const double moment = 1.0 / 32;
    ts_doubles age, x, y;
    TS_EACH_MOVER(i) {
        age[i] = tile->path_age[i] + moment * tile->pace[i];
        x[i] = tile->x[i] + moment * (tile->vx[i] + tile->sway_speed[i]);
        y[i] = tile->y[i] + moment * tile->vy[i];
    }
    ts_carry_movers(job, tile, job->time, tile->path_age, tile->x, tile->y);
    if (!job->to.vx && !job->to.vy && job->streak == 0)
        return;
    ts_carry_movers(job, tile, job->time + moment, age, x, y);
    const float flow_speed = job->flow_speed;
    TS_EACH_MOVER(i) {
        float own = fabsf(tile->vx[i] + tile->sway_speed[i]) + fabsf(tile->vy[i]);
        float most = TS_FLOW_GAIN * own + flow_speed * TS_MAX(fabsf(tile->pace[i]), 1);
        float vx = ts_clamp_position((x[i] - tile->x[i]) / moment);
        float vy = ts_clamp_position((y[i] - tile->y[i]) / moment);
        float speed = sqrtf(vx * vx + vy * vy), kept = speed > most ? most / speed : 1;
        tile->vx[i] = vx * kept;
        tile->vy[i] = vy * kept;
        tile->sway_speed[i] = 0;
    }
}

#endif
