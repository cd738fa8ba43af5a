/* Which shapes of an id map can be seen in its picture. Most are proved so by their edges: they
 * differ from what lies below them nearly all the way round. The rest are suspects. The picture is
 * drawn again without them, and one whose pixels do not change is dropped. */
#ifndef TS_LABEL_VISIBILITY_H
#define TS_LABEL_VISIBILITY_H

#include <math.h>
#include <stdlib.h>

#include "draw/geometry/shape.h"
#include "label/job.h"

TS_BEGIN_C

enum {
    TS_UNSEEN_LEVELS = 2, /* a change of no more than this is none */
    TS_EDGE_LEVELS = 4,   /* and an edge counts from above this */
    TS_LEAST_EDGES = 6    /* fewer might all lie in another shape's antialiasing */
};
/* Below this opacity a shape's edges say more about what lies under it. */
#define TS_SOLID_OPACITY 0.25f

typedef enum ts_verdict { TS_OCCLUDED, TS_ON_TOP, TS_SUSPECT, TS_SEEN, TS_DROPPED } ts_verdict;

typedef struct ts_sighting {
    uint32_t verdict;
    uint32_t edges, contrasts; /* pixels beside a lower id, and those that differ from it */
    uint32_t color;            /* packed */
    /* Alone, it changes a pixel by at most gain * the pixel's distance from `color` + fixed. That
     * keeps a suspect from taking the credit for those under it. */
    float gain, fixed;
    float opacity, x, y;
} ts_sighting;

/* Sets the opacities that a slice is drawn with. */
typedef struct ts_leave_out_job {
    ts_source source;
    ts_style style;
    ts_sighting *sightings; /* of the slice's first shape in its first picture */
    uint32_t count, pitch;  /* shapes of the slice, and of a whole picture */
    uint32_t left_out;      /* a bit for each verdict */
    float *opacities;
} ts_leave_out_job;

TS_INLINE void ts_describe_shape(const ts_leave_out_job *job, size_t i, float opacity,
                                 ts_sighting *shape) {
    const trispawn_particles *p = &job->source.particles;
    bool one_color = job->style.outline_width == 0 && job->style.fill != TRISPAWN_FILL_IMAGE;
    uint32_t brightest = one_color ? 0 : 255;
    shape->color = 255u << 24;
    for (size_t c = 0; c < 3; c++) {
        uint32_t level = p->color ? p->color[i * p->color_pitch + c] : 255;
        shape->color |= level << 8 * c;
        brightest = TS_MAX(brightest, level);
    }
    bool adds = job->style.blend == TRISPAWN_BLEND_ADD, exact = one_color && !adds && opacity < 1;
    shape->gain = exact ? opacity / (1 - opacity) : 0;
    shape->fixed = exact ? 0 : opacity * (float)(adds ? brightest : 255);
    shape->opacity = opacity;
    shape->x = ts_value_at(p->x, i, 0) * job->source.scale;
    shape->y = ts_value_at(p->y, i, 0) * job->source.scale;
}

/* `style` is that of the picture. Its shapes are described while its id map is drawn. */
TS_INLINE void ts_leave_out(const ts_leave_out_job *job, size_t i) {
    ts_sighting *shape = job->sightings + i / job->count * job->pitch + i % job->count;
    float opacity = ts_value_at(job->source.particles.opacity, i, 1);
    bool out = job->left_out >> shape->verdict & 1;
    if (job->left_out >> TS_DROPPED & 1) {
        ts_describe_shape(job, i, TS_MIN(opacity, 1), shape);
        out |= shape->gain * 255 + shape->fixed < TS_UNSEEN_LEVELS + 0.5f;
    }
    job->opacities[i] = out ? 0 : opacity;
}

typedef enum ts_sight_step {
    /* These go over the pixels. */
    TS_COUNT_EDGES,
    TS_COMPARE,
    TS_NUMBER_PIECES,
    /* These go over the shapes, and say whether any has become a suspect, or has been dropped. */
    TS_FIND_SUSPECTS,
    TS_DROP_SUSPECTS
} ts_sight_step;

typedef struct ts_sight_job {
    ts_sight_step step;
    trispawn_frame ids, pictures;
    trispawn_frame other; /* the pictures without the suspects, or the pieces */
    uint32_t count;
    ts_sighting *sightings; /* [pictures][count] */
    uint32_t *any;
} ts_sight_job;

/* The largest difference in a channel, premultiplied. On Hopper, CUDA 13.0 gives a wrong
 * max(a, max(b, -b)), so it must be spelled with abs. */
TS_INLINE int32_t ts_distance(uint32_t a, uint32_t b) {
    int32_t alphas[] = {(int32_t)(a >> 24), (int32_t)(b >> 24)};
    int32_t most = 255 * abs(alphas[0] - alphas[1]);
    TS_UNROLL
    for (int c = 0; c < 3; c++) {
        int32_t step =
            (int32_t)(a >> 8 * c & 255) * alphas[0] - (int32_t)(b >> 8 * c & 255) * alphas[1];
        most = TS_MAX(most, abs(step));
    }
    return most / 255;
}

TS_INLINE void ts_count_up(uint32_t *counter) {
#ifdef __CUDA_ARCH__
    atomicAdd(counter, 1);
#else
    ++*counter;
#endif
}

/* The edge between pixels x - 1 and x belongs to the higher of their shapes. */
TS_INLINE void ts_count_edge(const ts_sight_job *job, size_t picture, uint32_t id, uint32_t x,
                             uint32_t y) {
    ts_sighting *shapes = job->sightings + picture * job->count;
    if (id && shapes[id - 1].verdict == TS_OCCLUDED)
        shapes[id - 1].verdict = TS_ON_TOP;
    uint32_t before = x ? ts_id_at(&job->ids, picture, x - 1, y) : id;
    if (before == id)
        return;
    ts_sighting *upper = &shapes[TS_MAX(before, id) - 1];
    ts_count_up(&upper->edges);
    if (ts_distance((uint32_t)ts_read_pixel(&job->pictures, picture, x - 1, y),
                    (uint32_t)ts_read_pixel(&job->pictures, picture, x, y)) > TS_EDGE_LEVELS)
        ts_count_up(&upper->contrasts);
}

TS_INLINE bool ts_changes_pixel(const ts_sight_job *job, const ts_sighting *shape, size_t picture,
                                uint32_t x, uint32_t y) {
    uint32_t pixel = (uint32_t)ts_read_pixel(&job->pictures, picture, x, y);
    return ts_distance(pixel, (uint32_t)ts_read_pixel(&job->other, picture, x, y)) >
               TS_UNSEEN_LEVELS &&
           shape->gain * (float)ts_distance(pixel, shape->color) + shape->fixed >=
               TS_UNSEEN_LEVELS + 1;
}

/* Whether a pixel is nearer to another copy of the centre than to the one inside the frame. */
TS_INLINE uint32_t ts_is_past_edge(float centre, uint32_t place, uint32_t side) {
    float inside = centre - (float)side * floorf(centre / (float)side);
    return fabsf((float)place + 0.5f - inside) > (float)side / 2;
}

/* Takes pixels x to end - 1 of a row, which have one id. */
TS_INLINE void ts_sight_run(const ts_sight_job *job, size_t picture, uint32_t x, uint32_t end,
                            uint32_t y) {
    uint32_t id = ts_id_at(&job->ids, picture, x, y);
    ts_sighting *shape = job->sightings + picture * job->count + TS_MAX(id, 1) - 1;
    if (job->step == TS_COUNT_EDGES)
        ts_count_edge(job, picture, id, x, y);
    for (; job->step == TS_COMPARE && id && shape->verdict == TS_SUSPECT && x < end; x++)
        if (ts_changes_pixel(job, shape, picture, x, y))
            shape->verdict = TS_SEEN;
    for (; job->step == TS_NUMBER_PIECES && x < end; x++) {
        uint32_t piece = !id ? 0
                             : ts_is_past_edge(shape->x, x, job->ids.width) +
                                   2 * ts_is_past_edge(shape->y, y, job->ids.height);
        ts_write_pixel(&job->other, picture, x, y, (int32_t)(id + piece * job->count));
    }
}

TS_INLINE void ts_judge_shape(const ts_sight_job *job, ts_sighting *shape) {
    if (shape->verdict != (job->step == TS_FIND_SUSPECTS ? TS_ON_TOP : TS_SUSPECT))
        return;
    bool proved = job->step == TS_FIND_SUSPECTS && shape->opacity >= TS_SOLID_OPACITY &&
                  shape->gain * 255 + shape->fixed > 4 * TS_EDGE_LEVELS &&
                  shape->edges >= TS_LEAST_EDGES && 2 * shape->contrasts > shape->edges;
    shape->verdict = proved ? TS_SEEN : job->step == TS_FIND_SUSPECTS ? TS_SUSPECT : TS_DROPPED;
    if (!proved)
        *job->any = 1;
}

typedef trispawn_status ts_leave_out_fn(trispawn_context *context, const ts_leave_out_job *job);
TS_BACKEND_DECLARE(ts_leave_out_fn, leave_out);

typedef trispawn_status ts_sight_fn(trispawn_context *context, const ts_sight_job *job);
TS_BACKEND_DECLARE(ts_sight_fn, sight);

TS_END_C

#endif
