/* Where a particle lies, and where each corner of its shape does. */
#ifndef TS_DRAW_GEOMETRY_POSE_H
#define TS_DRAW_GEOMETRY_POSE_H

#include <trispawn.h>
#include <trispawn/math/distributions.h>
#include <trispawn/math/generators.h>

#include "core/trig.h"
#include "draw/geometry/sprites.h"

/* The arrays being drawn. With `corners`, only the particles' memory, opacity and colour count. */
typedef struct ts_source {
    const float *corners;         /* [count][sides][2], or NULL */
    trispawn_particles particles; /* has all of u0 to v2, or none */
    double time;
    float scale;
    uint32_t sides;
    float box[2]; /* the half sides of a box, in radii: those of its sprite, the longer being 1 */
    const ts_sprites *sprites; /* or NULL; in the back end's memory */
} ts_source;

TS_INLINE ts_texture ts_texture_at(const ts_source *source, size_t i) {
    return source->sprites->textures[ts_sprite_at(source->sprites, i)];
}

/* A point (u, v) in radii lies at the centre + u * along + v * across, before scaling. */
typedef struct ts_pose {
    float x, y;
    float along[2], across[2];
    bool finite; /* of the values that it was made from */
    bool empty;  /* the radius is not above 0 */
} ts_pose;

TS_INLINE float ts_value_at(const float *array, size_t i, float absent) {
    return array ? array[i] : absent;
}

/* Before it is stretched that way, the first corner lies (dx, dy) from the centre. */
TS_INLINE ts_pose ts_pose_of(float x, float y, float dx, float dy, float stretch) {
    ts_pose pose = {x, y, {stretch * dx, stretch * dy}, {-dy, dx}, true, false};
    return pose;
}

/* Gives the sine and cosine of a particle's angle, and returns whether its values are finite. */
TS_INLINE bool ts_heading_at(const ts_source *source, size_t i, float *sine, float *cosine) {
    const trispawn_particles *p = &source->particles;
    float angle = ts_value_at(p->angle, i, 0), velocity = ts_value_at(p->velocity, i, 0);
    /* Zero times a value is NaN exactly if that is NaN or infinite. */
    bool finite = 0 * p->x[i] + 0 * p->y[i] + 0 * p->radius[i] + 0 * angle + 0 * velocity +
                      0 * ts_value_at(p->stretch, i, 1) ==
                  0;
    *sine = *cosine = NAN;
    if (finite) {
        double degrees = ts_not_huge(ts_turned_angle(angle, velocity, source->time));
        trispawn_sincos_degrees(ts_without_turns(degrees), sine, cosine);
    }
    return finite;
}

TS_INLINE ts_pose ts_particle_pose(const ts_source *source, size_t i) {
    const trispawn_particles *p = &source->particles;
    float sine, cosine, radius = p->radius[i], reach = radius <= 0 ? 0 : radius;
    bool finite = ts_heading_at(source, i, &sine, &cosine);
    ts_pose pose =
        ts_pose_of(p->x[i], p->y[i], reach * cosine, reach * sine, ts_value_at(p->stretch, i, 1));
    pose.finite = finite;
    pose.empty = radius <= 0;
    return pose;
}

TS_INLINE void ts_locate(const ts_pose *pose, float u, float v, float *x, float *y) {
    *x = pose->x + (u * pose->along[0] + v * pose->across[0]);
    *y = pose->y + (u * pose->along[1] + v * pose->across[1]);
}

/* Corner k of the `count` that particle i has, in radii. A star's odd ones lie at `inner`. */
TS_INLINE void ts_corner_in_radii(const trispawn_particles *p, size_t i, uint32_t k, uint32_t count,
                                  float inner, float *u, float *v) {
    if (p->u0 && count == 3) {
        *u = (k == 0 ? p->u0 : k == 1 ? p->u1 : p->u2)[i];
        *v = (k == 0 ? p->v0 : k == 1 ? p->v1 : p->v2)[i];
        return;
    }
    float gaps = (float)k, reach = inner > 0 && k % 2 ? inner : 1;
    if (p->irregular) {
        unsigned words[4];
        float wobble = trispawn_clamp(ts_value_at(p->wobble, i, 0), 0, 0x1p24f);
        float irregular = trispawn_clamp(p->irregular[i], 0, 1);
        trispawn_philox((unsigned)wobble, 0, k, words);
        gaps += irregular * (trispawn_unit(words[0]) - 0.5f);
        reach *= 1 - irregular / 2 * trispawn_unit(words[1]);
    }
    trispawn_sincos_degrees(360 * gaps / (float)count, v, u);
    *u *= reach;
    *v *= reach;
}

#endif
