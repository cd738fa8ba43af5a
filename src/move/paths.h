/* From particles at birth to particles at a time. */
#ifndef TRISPAWN_MOVE_PATHS_H
#define TRISPAWN_MOVE_PATHS_H

#include "core/simd.h"
#include "move/flow.h"

/* One that does not show stays as it is at birth, but for its radius. */
TS_INLINE void ts_age_movers(const ts_move_job *job, ts_movers *tile) {
    const double time = job->time, loop = job->loop, inverse = loop > 0 ? 1 / loop : 0;
    const bool timed = job->timed;
    ts_floats birth;
    ts_load_movers(tile, job->from.birth, 0, birth);
    ts_load_movers(tile, job->from.life, INFINITY, tile->life);
    ts_load_movers(tile, job->from.radius, 0, tile->radius);
    TS_EACH_MOVER(i) tile->age[i] = time - birth[i];
    if (loop > 0)
        TS_EACH_MOVER(i) tile->age[i] = ts_modulo(tile->age[i], loop, inverse);
    const double unborn = timed ? 0 : -INFINITY;
    TS_EACH_MOVER(i) {
        double age = tile->age[i], life = tile->life[i];
        double least = (((double)birth[i] == 0) & (life == INFINITY)) ? unborn : 0;
        double shows = ((age >= least) & (age < life)) ? 1 : 0;
        tile->age[i] = shows > 0 ? age : 0;
        tile->radius[i] = (float)shows > 0 ? tile->radius[i] : 0;
    }
}

/* In float64, since a path may be thousands of pixels long. */
TS_INLINE void ts_pace_movers(const ts_move_job *job, ts_movers *tile) {
    const trispawn_curve *curve = &job->path_over_life;
    const int last = (int)curve->count - 1;
    ts_doubles along, share, rise;
    TS_EACH_MOVER(i) {
        tile->path_age[i] = tile->age[i];
        tile->pace[i] = 1;
    }
    if (last < 0)
        return;
    TS_EACH_MOVER(i) {
        along[i] = tile->age[i] > 0 ? tile->age[i] / tile->life[i] * last : 0;
        share[i] = curve->points[0];
        rise[i] = 0;
    }
    for (int k = 0; k < last; k++) {
        const double start = curve->points[k], change = curve->points[k + 1] - start;
        TS_EACH_MOVER(i) {
            share[i] = along[i] >= k ? start + (along[i] - k) * change : share[i];
            rise[i] = along[i] >= k ? change : rise[i];
        }
    }
    TS_EACH_MOVER(i) {
        double life = tile->life[i];
        tile->path_age[i] = life < INFINITY ? life * share[i] : tile->age[i];
        tile->pace[i] = (float)(life < INFINITY ? rise[i] * last : 1);
    }
}

/* `coast` is the distance travelled for each unit of speed at birth, and `fall` for each unit of
 * gravity. While K * age is small their formulas cancel, and a series for (age - coast) / K takes
 * over. */
TS_INLINE void ts_dragged_ways(double age, double drag, double inverse, double *coast,
                               double *fall) {
    const float terms[] = {1.0f / 39916800, 1.0f / 3628800, 1.0f / 362880, 1.0f / 40320,
                           1.0f / 5040,     1.0f / 720,     1.0f / 120,    1.0f / 24,
                           1.0f / 6,        1.0f / 2};
    float decay = (float)(-drag * age);
    double early = age * age * trispawn_polynomial(trispawn_clamp(decay, -1, 1), terms, 10);
    double late = (1 - (double)trispawn_exp2(decay * 1.44269504f)) * inverse;
    bool small = fabs(drag * age) < 1;
    *coast = small ? age - drag * early : late;
    *fall = small ? early : (age - late) * inverse;
}

TS_INLINE void ts_fly_movers(const ts_move_job *job, ts_movers *tile) {
    const double gx = job->gravity[0], gy = job->gravity[1], drag = job->drag;
    const double inverse = drag > 0 ? 1 / drag : 0;
    const double *age = tile->path_age;
    ts_doubles coast, fall;
    if (drag > 0) {
        TS_EACH_MOVER(i) ts_dragged_ways(age[i], drag, inverse, coast + i, fall + i);
    } else {
        TS_EACH_MOVER(i) {
            coast[i] = age[i];
            fall[i] = age[i] * age[i] / 2;
        }
    }
    TS_EACH_MOVER(i) {
        /* A trace of the speed at birth is left, so that a streak keeps its heading. */
        double vx = tile->vx[i], vy = tile->vy[i], kept = TS_MAX(1 - drag * coast[i], 0x1p-40);
        tile->x[i] += vx * coast[i] + gx * fall[i];
        tile->y[i] += vy * coast[i] + gy * fall[i];
        tile->vx[i] = ts_clamp_position(vx * kept + gx * coast[i]);
        tile->vy[i] = ts_clamp_position(vy * kept + gy * coast[i]);
    }
}

TS_INLINE void ts_sway_movers(const ts_move_job *job, ts_movers *tile) {
    const double rates[] = {job->sway_rate, job->looped_sway_rate};
    const float sway = job->sway;
    ts_floats phase;
    ts_load_movers(tile, job->from.phase, 0, phase);
    TS_EACH_MOVER(i) {
        double rate = (double)tile->life[i] == INFINITY ? rates[1] : rates[0];
        double turns = tile->path_age[i] * rate;
        float start, sine, cosine;
        trispawn_sincos_degrees(phase[i], &start, &cosine);
        trispawn_sincos_degrees(ts_without_turns(phase[i] + 360 * (turns - rint(turns))), &sine,
                                &cosine);
        tile->x[i] += (double)sway * ((double)sine - start);
        tile->sway_speed[i] = sway * 6.2831853f * (float)rate * cosine;
    }
}

TS_INLINE void ts_place_movers(const ts_move_job *job, ts_movers *tile) {
    ts_floats x, y;
    ts_load_movers(tile, job->from.x, 0, x);
    ts_load_movers(tile, job->from.y, 0, y);
    ts_load_movers(tile, job->from.vx, 0, tile->vx);
    ts_load_movers(tile, job->from.vy, 0, tile->vy);
    TS_EACH_MOVER(i) {
        tile->x[i] = x[i];
        tile->y[i] = y[i];
        tile->sway_speed[i] = 0;
    }
    if (job->travels)
        ts_fly_movers(job, tile);
    if (job->sway != 0)
        ts_sway_movers(job, tile);
    if (job->path_over_life.count)
        TS_EACH_MOVER(i) {
            tile->vx[i] = ts_clamp_position((double)tile->vx[i] * tile->pace[i]);
            tile->vy[i] = ts_clamp_position((double)tile->vy[i] * tile->pace[i]);
            tile->sway_speed[i] *= tile->pace[i];
        }
    if (job->flows)
        ts_flow_movers(job, tile);
    if (job->sides[0] > 0) {
        const double width = job->sides[0], height = job->sides[1];
        const double across = 1 / width, down = 1 / height;
        TS_EACH_MOVER(i) {
            tile->x[i] = ts_modulo(tile->x[i], width, across);
            tile->y[i] = ts_modulo(tile->y[i], height, down);
        }
    }
    if (job->travels || job->flows || job->sway != 0)
        TS_EACH_MOVER(i) {
            x[i] = ts_clamp_position(tile->x[i]);
            y[i] = ts_clamp_position(tile->y[i]);
        }
    ts_store_movers(tile, job->to.x, x);
    ts_store_movers(tile, job->to.y, y);
    ts_store_movers(tile, job->to.vx, tile->vx);
    ts_store_movers(tile, job->to.vy, tile->vy);
}

/* Multiplies each value by the curve at that share of its life. */
TS_INLINE void ts_follow_curve(const ts_movers *tile, const trispawn_curve *curve,
                               const float *spent, float *values) {
    const int last = (int)curve->count - 1;
    ts_floats factor;
    TS_EACH_MOVER(i) factor[i] = curve->points[0];
    /* A stretch at a time, since a vector has no quick way to look its points up. */
    for (int k = 0; k < last; k++) {
        const float start = curve->points[k], rise = curve->points[k + 1] - start;
        TS_EACH_MOVER(i) {
            float along = spent[i] * (float)last - (float)k;
            factor[i] = along >= 0 ? start + along * rise : factor[i];
        }
    }
    TS_EACH_MOVER(i) values[i] *= factor[i];
}

TS_INLINE void ts_fade_movers(const ts_move_job *job, ts_movers *tile) {
    ts_floats spent, opacity;
    TS_EACH_MOVER(i) {
        float share = (float)tile->age[i] / tile->life[i];
        spent[i] = share > 0 ? TS_MIN(share, 1) : 0;
    }
    if (job->radius_over_life.count)
        ts_follow_curve(tile, &job->radius_over_life, spent, tile->radius);
    ts_store_movers(tile, job->to.radius, tile->radius);
    if (job->to.opacity) {
        ts_load_movers(tile, job->from.opacity, 1, opacity);
        if (job->opacity_over_life.count) {
            TS_EACH_MOVER(i) opacity[i] = opacity[i] < 0 ? 0 : opacity[i] > 1 ? 1 : opacity[i];
            ts_follow_curve(tile, &job->opacity_over_life, spent, opacity);
        }
        ts_store_movers(tile, job->to.opacity, opacity);
    }
    if (job->to.color) {
        const trispawn_pixel_table colors = job->colors;
        const size_t pitch = job->to.color_pitch;
        uint8_t *to = job->to.color + tile->at * pitch;
        TS_EACH_MOVER(i) {
            unsigned step = (unsigned)(int)(spent[i] * (float)colors.width);
            unsigned color = colors.words[TS_MIN(step, colors.width - 1)];
            TS_UNROLL
            for (size_t c = 0; c < 3; c++)
                to[i * pitch + c] = (uint8_t)(color >> 8 * c);
        }
    }
}

/* A triangle is 1.5 radii long, and any other shape about 2. */
TS_INLINE void ts_streak_movers(const ts_move_job *job, const ts_movers *tile, float *angle,
                                float *stretch) {
    const float frames = job->streak;
    ts_floats sides;
    ts_load_movers(tile, job->from.sides, 3, sides);
    TS_EACH_MOVER(i) {
        float vx = tile->vx[i] + tile->sway_speed[i], vy = tile->vy[i];
        float way = sqrtf(vx * vx + vy * vy) * frames;
        bool drawn = (way > 0) & (tile->radius[i] > 0);
        float longer = way / ((sides[i] == 3 ? 1.5f : 2) * tile->radius[i]);
        angle[i] = drawn ? ts_angle_of(vx, vy) : angle[i];
        stretch[i] = drawn ? fabsf(stretch[i]) + TS_MIN(longer, (float)TS_FARTHEST) : stretch[i];
    }
}

TS_INLINE void ts_turn_movers(const ts_move_job *job, const ts_movers *tile) {
    const double loop = job->loop, period = loop > 0 ? 360 / loop : 1, inverse = loop / 360;
    ts_floats angle, velocity, stretch;
    ts_doubles degrees;
    ts_load_movers(tile, job->from.angle, 0, angle);
    ts_load_movers(tile, job->from.velocity, 0, velocity);
    ts_load_movers(tile, job->from.stretch, 1, stretch);
    const double endless = loop > 0 ? INFINITY : NAN; /* the life of one whose spin is rounded */
    int huge = 0;
    TS_EACH_MOVER(i) {
        double spin = velocity[i];
        spin = (double)tile->life[i] == endless ? rint(spin * inverse) * period : spin;
        degrees[i] = ts_turned_angle(angle[i], spin, tile->path_age[i]);
        huge |= fabsf((float)degrees[i]) > (float)TS_HUGE_ANGLE / 2;
    }
    if (huge)
        TS_EACH_MOVER(i) degrees[i] = ts_not_huge(degrees[i]);
    TS_EACH_MOVER(i) angle[i] = ts_without_turns(degrees[i]);
    if (job->streak > 0)
        ts_streak_movers(job, tile, angle, stretch);
    ts_store_movers(tile, job->to.angle, angle);
    ts_store_movers(tile, job->to.stretch, stretch);
}

/* Moves up to TS_MOVE_TILE particles, from element `at` on. */
TS_INLINE void ts_move_tile(const ts_move_job *job, size_t at, size_t count) {
    ts_movers tile;
    tile.at = at;
    tile.count = count;
    ts_age_movers(job, &tile);
    ts_pace_movers(job, &tile);
    ts_place_movers(job, &tile);
    ts_fade_movers(job, &tile);
    ts_turn_movers(job, &tile);
}

/* Moves elements `at` to `end` - 1 on the CPU. */
typedef void ts_move_run_fn(const ts_move_job *job, size_t at, size_t end);
TS_SIMD_DECLARE(ts_move_run_fn, ts_move_run);

#endif
