/* From a particle, or a caller's triangle, to the float32 corners that every rule starts from. */
#ifndef TS_DRAW_GEOMETRY_CORNERS_H
#define TS_DRAW_GEOMETRY_CORNERS_H

#include "draw/geometry/pose.h"

typedef struct ts_corners {
    float x[3], y[3];
    bool finite; /* of the values that they were made from */
    bool empty;  /* the radius is not above 0 */
} ts_corners;

TS_INLINE void ts_place_corners(ts_corners *corners, const ts_pose *pose) {
    const float sin_120 = 0.8660254f;
    corners->x[0] = pose->x + pose->along[0];
    corners->y[0] = pose->y + pose->along[1];
    ts_locate(pose, -0.5f, sin_120, &corners->x[1], &corners->y[1]);
    ts_locate(pose, -0.5f, -sin_120, &corners->x[2], &corners->y[2]);
}

TS_INLINE bool ts_are_regular(const trispawn_particles *particles) {
    return !particles->irregular && !particles->u0;
}

TS_INLINE ts_corners ts_particle_corners(const ts_source *source, size_t i) {
    ts_pose pose = ts_particle_pose(source, i);
    ts_corners corners;
    corners.finite = pose.finite;
    corners.empty = pose.empty;
    if (ts_are_regular(&source->particles)) {
        ts_place_corners(&corners, &pose);
        return corners;
    }
    TS_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        float u, v;
        ts_corner_in_radii(&source->particles, i, k, 3, 0, &u, &v);
        ts_locate(&pose, u, v, &corners.x[k], &corners.y[k]);
        corners.finite &= 0 * u + 0 * v == 0;
    }
    return corners;
}

TS_INLINE ts_corners ts_given_corners(const float *given) {
    ts_corners corners = {{given[0], given[2], given[4]}, {given[1], given[3], given[5]}, 0, 0};
    corners.finite =
        0 * given[0] + 0 * given[1] + 0 * given[2] + 0 * given[3] + 0 * given[4] + 0 * given[5] ==
        0;
    return corners;
}

TS_INLINE ts_corners ts_corners_at(const ts_source *source, size_t i) {
    ts_corners corners = source->corners ? ts_given_corners(source->corners + 6 * i)
                                         : ts_particle_corners(source, i);
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        corners.x[k] *= source->scale;
        corners.y[k] *= source->scale;
    }
    return corners;
}

#define TS_MIN3(v) TS_MIN(TS_MIN((v)[0], (v)[1]), (v)[2])
#define TS_MAX3(v) TS_MAX(TS_MAX((v)[0], (v)[1]), (v)[2])

#endif
