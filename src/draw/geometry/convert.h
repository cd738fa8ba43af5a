/* The jobs that turn one form of geometry into another for the caller, or measure it. */
#ifndef TS_DRAW_GEOMETRY_CONVERT_H
#define TS_DRAW_GEOMETRY_CONVERT_H

#include "core/backend.h"
#include "core/simd.h"
#include "draw/geometry/contour.h"

TS_BEGIN_C

/* One of the three targets is set. */
typedef struct ts_convert_job {
    ts_source source;
    float *corners;               /* [count][6] */
    trispawn_vertex *vertices;    /* [count][3] */
    trispawn_particles particles; /* of the source's corners */
} ts_convert_job;

TS_INLINE trispawn_vertex ts_vertex_color(const trispawn_particles *particles, size_t i) {
    const uint8_t *color = particles->color ? particles->color + i * particles->color_pitch : NULL;
    float opacity = particles->opacity ? trispawn_clamp(particles->opacity[i], 0, 1) : 1;
    trispawn_vertex vertex = {0, 0, 255, 255, 255, (uint8_t)floorf(opacity * 255 + 0.5f)};
    if (color) {
        vertex.red = color[0];
        vertex.green = color[1];
        vertex.blue = color[2];
    }
    return vertex;
}

TS_INLINE void ts_store_as_particle(const ts_source *source, size_t i,
                                    const trispawn_particles *out) {
    trispawn_contour contour;
    ts_pose pose =
        ts_given_polygon(source->corners + 2 * i * source->sides, source->sides, &contour);
    float radius = pose.along[0], *const offsets[][2] = {
                                      {out->u0, out->v0}, {out->u1, out->v1}, {out->u2, out->v2}};
    out->x[i] = pose.x;
    out->y[i] = pose.y;
    out->radius[i] = radius;
    for (int k = 0; k < 3 && out->u0; k++) {
        offsets[k][0][i] = pose.empty ? 0 : (contour.points[k][0] - pose.x) / radius;
        offsets[k][1][i] = pose.empty ? 0 : (contour.points[k][1] - pose.y) / radius;
    }
}

TS_INLINE void ts_convert(const ts_convert_job *job, size_t i) {
    if (job->source.corners) {
        ts_store_as_particle(&job->source, i, &job->particles);
        return;
    }
    ts_corners corners = ts_corners_at(&job->source, i);
    trispawn_vertex vertex = ts_vertex_color(&job->source.particles, i);
    TS_UNROLL
    for (size_t k = 0; k < 3; k++) {
        vertex.x = corners.x[k];
        vertex.y = corners.y[k];
        if (job->vertices) {
            job->vertices[3 * i + k] = vertex;
        } else {
            job->corners[6 * i + 2 * k] = vertex.x;
            job->corners[6 * i + 2 * k + 1] = vertex.y;
        }
    }
}

typedef enum ts_measure {
    TS_MEASURE_SPAN,    /* the longer side of a shape's box, in frames */
    TS_MEASURE_CORNERS, /* their number, or the most that there can be if it is no shape */
    TS_MEASURE_SPEED    /* that of its fastest point at birth, in pixels a frame before scaling */
} ts_measure;

typedef struct ts_measure_job {
    ts_source source;
    ts_measure measure;
    uint32_t width, height;
} ts_measure_job;

/* It is 0 for a bad or an empty shape. */
TS_INLINE float ts_measure_at(const ts_measure_job *job, size_t i) {
    const trispawn_particles *p = &job->source.particles;
    if (job->measure == TS_MEASURE_CORNERS) {
        int count = ts_corner_count(ts_value_at(p->sides, i, 3), ts_value_at(p->inner, i, 0));
        return (float)(count < 0 ? TRISPAWN_MAX_CORNERS : count);
    }
    if (job->measure == TS_MEASURE_SPEED) {
        float vx = ts_value_at(p->vx, i, 0), vy = ts_value_at(p->vy, i, 0);
        float reach = p->radius[i] * TS_MAX(fabsf(ts_value_at(p->stretch, i, 1)), 1);
        float speed =
            sqrtf(vx * vx + vy * vy) + fabsf(ts_value_at(p->velocity, i, 0)) * TS_RADIAN * reach;
        return reach > 0 && speed > 0 ? speed : 0;
    }
    trispawn_contour contour;
    bool is_shape;
    ts_corners box = ts_contour_at(&job->source, i, &contour, &is_shape);
    float across = (box.x[1] - box.x[0]) / (float)job->width,
          down = (box.y[1] - box.y[0]) / (float)job->height;
    return across >= 0 && down >= 0 ? TS_MAX(across, down) : 0;
}

typedef trispawn_status ts_convert_fn(trispawn_context *context, const ts_convert_job *job);
TS_BACKEND_DECLARE(ts_convert_fn, convert);

/* Raises *most to the largest measure. It waits for the GPU. */
typedef trispawn_status ts_measure_fn(trispawn_context *context, const ts_measure_job *job,
                                      float *most);
TS_BACKEND_DECLARE(ts_measure_fn, measure);

/* Returns a fault, or 0. */
typedef uint64_t ts_find_contours_fn(const ts_source *source, float inset,
                                     trispawn_contour *contours);
TS_SIMD_DECLARE(ts_find_contours_fn, ts_find_contours);

TS_END_C

#endif
