/* From a particle, or a caller's triangle, to the float32 corners that every rule starts from. */
#ifndef TS_DRAW_CORNERS_H
#define TS_DRAW_CORNERS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <trispawn.h>

#include "core/linkage.h"
#include "core/trig.h"

/* The arrays being drawn. With `corners`, only the particles' memory, opacity and colour count. */
typedef struct ts_source {
    const float *corners; /* [count][6], or NULL */
    trispawn_particles particles;
    double time;
    float scale;
} ts_source;

typedef struct ts_corners {
    float x[3], y[3];
    bool finite; /* of the values that they were made from */
    bool empty;  /* the radius is not above 0 */
} ts_corners;

/* Before it is stretched that way, the first corner lies (dx, dy) from the centre. */
TS_INLINE void ts_place_corners(ts_corners *corners, float x, float y, float dx, float dy,
                                float stretch) {
    const float sin_120 = 0.8660254f, along_x = stretch * dx, along_y = stretch * dy;
    corners->x[0] = x + along_x;
    corners->y[0] = y + along_y;
    corners->x[1] = x + (-0.5f * along_x - sin_120 * dy);
    corners->y[1] = y + (-0.5f * along_y + sin_120 * dx);
    corners->x[2] = x + (-0.5f * along_x + sin_120 * dy);
    corners->y[2] = y + (-0.5f * along_y - sin_120 * dx);
}

TS_INLINE ts_corners ts_particle_corners(const ts_source *source, size_t i) {
    float x = source->particles.x[i], y = source->particles.y[i],
          radius = source->particles.radius[i];
    float angle = source->particles.angle ? source->particles.angle[i] : 0;
    float velocity = source->particles.velocity ? source->particles.velocity[i] : 0;
    float stretch = source->particles.stretch ? source->particles.stretch[i] : 1;
    ts_corners corners;
    /* Zero times a value is NaN exactly if that is NaN or infinite. */
    corners.finite = 0 * x + 0 * y + 0 * radius + 0 * angle + 0 * velocity + 0 * stretch == 0;
    corners.empty = radius <= 0;
    radius = corners.empty ? 0 : radius;
    float sine = NAN, cosine = NAN;
    if (corners.finite) {
        double degrees = ts_not_huge(ts_turned_angle(angle, velocity, source->time));
        ts_sincos_reduced(ts_without_turns(degrees), &sine, &cosine);
    }
    ts_place_corners(&corners, x, y, radius * cosine, radius * sine, stretch);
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

/* Where corners go to the caller: one of the two is set. */
typedef struct ts_corners_out {
    float *corners;            /* [count][6] */
    trispawn_vertex *vertices; /* [count][3] */
} ts_corners_out;

TS_INLINE trispawn_vertex ts_vertex_color(const trispawn_particles *particles, size_t i) {
    const uint8_t *color = particles->color ? particles->color + i * particles->color_pitch : NULL;
    float opacity = particles->opacity ? trispawn_clamp(particles->opacity[i], 0, 1) : 1;
    trispawn_vertex vertex = {0, 0, 255, 255, 255, (uint8_t)(opacity * 255 + 0.5f)};
    if (color) {
        vertex.red = color[0];
        vertex.green = color[1];
        vertex.blue = color[2];
    }
    return vertex;
}

TS_INLINE void ts_store_corners(const ts_source *source, size_t i, ts_corners_out out) {
    ts_corners corners = ts_corners_at(source, i);
    trispawn_vertex vertex = ts_vertex_color(&source->particles, i);
    TS_UNROLL
    for (size_t k = 0; k < 3; k++) {
        vertex.x = corners.x[k];
        vertex.y = corners.y[k];
        if (out.vertices) {
            out.vertices[3 * i + k] = vertex;
        } else {
            out.corners[6 * i + 2 * k] = vertex.x;
            out.corners[6 * i + 2 * k + 1] = vertex.y;
        }
    }
}

#define TS_MIN3(v) TS_MIN(TS_MIN((v)[0], (v)[1]), (v)[2])
#define TS_MAX3(v) TS_MAX(TS_MAX((v)[0], (v)[1]), (v)[2])

/* The longer side of triangle i's box, in frames; 0 if it is bad or empty. */
TS_INLINE float ts_frames_spanned(const ts_source *source, size_t i, uint32_t width,
                                  uint32_t height) {
    ts_corners corners = ts_corners_at(source, i);
    float across = (TS_MAX3(corners.x) - TS_MIN3(corners.x)) / (float)width;
    float down = (TS_MAX3(corners.y) - TS_MIN3(corners.y)) / (float)height;
    return across >= 0 && down >= 0 ? TS_MAX(across, down) : 0;
}

#endif
