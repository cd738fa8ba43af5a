/* The edge of any shape, and the inner edge of its outline. */
#ifndef TS_DRAW_GEOMETRY_CONTOUR_H
#define TS_DRAW_GEOMETRY_CONTOUR_H

#include "draw/geometry/corners.h"

/* The number of corners that `sides` and `inner` stand for, or -1 if they are no shape. */
TS_INLINE int ts_corner_count(float sides, float inner) {
    if (sides == TRISPAWN_DISC || sides == TRISPAWN_BOX)
        return sides == TRISPAWN_DISC ? 0 : 4;
    float count = inner > 0 ? 2 * sides : sides;
    bool good = sides >= 3 && count <= TRISPAWN_MAX_CORNERS && sides == truncf(sides) &&
                inner >= 0 && inner <= 1;
    return good ? (int)count : -1;
}

/* Its circle is about the mean of the corners, and reaches the farthest. */
TS_INLINE ts_pose ts_given_polygon(const float *given, uint32_t count, trispawn_contour *contour) {
    float x = 0, y = 0, square = 0;
    contour->corners = count;
    for (uint32_t k = 0; k < count; k++) {
        x += (contour->points[k][0] = *given++) / (float)count;
        y += (contour->points[k][1] = *given++) / (float)count;
    }
    for (uint32_t k = 0; k < count; k++) {
        float dx = contour->points[k][0] - x, dy = contour->points[k][1] - y;
        square = TS_MAX(square, dx * dx + dy * dy);
    }
    ts_pose pose = ts_pose_of(x, y, sqrtf(square), 0, 1);
    pose.finite = 0 * x + 0 * y == 0;
    pose.empty = square == 0;
    return pose;
}

/* Returns false for a particle that is no shape. */
TS_INLINE bool ts_particle_polygon(const ts_source *source, size_t i, const float box[2],
                                   ts_pose *pose, trispawn_contour *contour) {
    const trispawn_particles *p = &source->particles;
    float sides = ts_value_at(p->sides, i, 3), inner = ts_value_at(p->inner, i, 0);
    int count = ts_corner_count(sides, inner);
    contour->corners = pose->empty ? 0 : (uint32_t)TS_MAX(count, 0);
    for (int axis = 0; axis < 2 && sides == TRISPAWN_BOX; axis++) {
        pose->along[axis] *= box[0];
        pose->across[axis] *= box[1];
        contour->sprite[axis] = 1;
    }
    for (uint32_t k = 0; k < contour->corners; k++) {
        float u, v;
        ts_corner_in_radii(p, i, k, (uint32_t)count, sides == TRISPAWN_BOX ? 0 : inner, &u, &v);
        if (sides == TRISPAWN_BOX) { /* a square, turned by 45 degrees and grown by the root of 2 */
            float turned = u - v;
            v += u;
            u = turned;
        }
        ts_locate(pose, u, v, &contour->points[k][0], &contour->points[k][1]);
        pose->finite &= 0 * u + 0 * v == 0;
    }
    return count >= 0;
}

/* Sets the scaled contour of element i, and gives its box as the corners of a flat triangle. */
TS_INLINE ts_corners ts_contour_at(const ts_source *source, size_t i, trispawn_contour *contour,
                                   bool *is_shape) {
    const float scale = source->scale;
    ts_pose pose = source->corners ? ts_given_polygon(source->corners + 2 * i * source->sides,
                                                      source->sides, contour)
                                   : ts_particle_pose(source, i);
    float sprite[] = {source->box[0], source->box[1]};
    if (source->sprites && source->sprites->fits) {
        const ts_texture texture = ts_texture_at(source, i);
        ts_fit_box(texture.width, texture.height, sprite);
    }
    contour->sprite[0] = 1 / sprite[1];
    contour->sprite[1] = 1 / sprite[0];
    *is_shape = source->corners || ts_particle_polygon(source, i, sprite, &pose, contour);
    contour->shows = !pose.empty;
    contour->x = pose.x * scale;
    contour->y = pose.y * scale;
    ts_corners box;
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        float along = contour->along[axis] = pose.along[axis] * scale;
        float across = contour->across[axis] = pose.across[axis] * scale;
        float centre = axis ? contour->y : contour->x, *ends = axis ? box.y : box.x;
        float half = contour->corners ? -INFINITY : sqrtf(along * along + across * across);
        ends[0] = centre - half;
        ends[1] = centre + half;
        for (uint32_t k = 0; k < contour->corners; k++) {
            float place = contour->points[k][axis] *= scale;
            ends[0] = TS_MIN(ends[0], place);
            ends[1] = TS_MAX(ends[1], place);
        }
        ends[2] = ends[0];
    }
    box.finite = pose.finite;
    box.empty = pose.empty;
    return box;
}

/* ---- moving an edge in ---- */

/* The line of an edge: the dot product of `unit` and a point is `distance`, from the contour's
 * centre, with `unit` inwards. */
typedef struct ts_line {
    double unit[2], distance;
} ts_line;

TS_INLINE double ts_twice_area_within(const trispawn_contour *contour) {
    double sum = 0;
    for (uint32_t k = 0; k < contour->corners; k++) {
        const float *a = contour->points[k], *b = contour->points[(k + 1) % contour->corners];
        sum += ((double)a[0] - b[0]) * ((double)a[1] + b[1] - 2.0 * contour->y);
    }
    return sum;
}

/* `turn` is 1 for a clockwise contour, and else -1. An edge of no length gives no unit. */
TS_INLINE ts_line ts_line_of(const trispawn_contour *contour, uint32_t k, double turn) {
    const float *a = contour->points[k], *b = contour->points[(k + 1) % contour->corners];
    double dx = (double)b[0] - a[0], dy = (double)b[1] - a[1], length = sqrt(dx * dx + dy * dy);
    double inverse = length > 0 ? turn / length : 0;
    ts_line line = {{-dy * inverse, dx * inverse}, 0};
    line.distance =
        line.unit[0] * ((double)a[0] - contour->x) + line.unit[1] * ((double)a[1] - contour->y);
    return line;
}

/* The next of the edges in `kept` after edge k, going round. */
TS_INLINE uint32_t ts_next_edge(uint64_t kept, uint32_t k) {
    do
        k = (k + 1) % TRISPAWN_MAX_CORNERS;
    while (!(kept >> k & 1));
    return k;
}

/* The corner between edge k and the next kept one is at[0..1] + depth * at[2..3]. Edges in one line
 * meet where the second starts. Returns false if they face each other. */
TS_INLINE bool ts_mitre(const trispawn_contour *contour, uint64_t kept, uint32_t k, double turn,
                        double at[4]) {
    uint32_t next = ts_next_edge(kept, k);
    ts_line a = ts_line_of(contour, k, turn), b = ts_line_of(contour, next, turn);
    double sine = a.unit[0] * b.unit[1] - a.unit[1] * b.unit[0];
    double opening = 1 + a.unit[0] * b.unit[0] + a.unit[1] * b.unit[1];
    bool parallel = fabs(sine) < 1e-9;
    at[0] = parallel ? (double)contour->points[next][0] - contour->x
                     : (a.distance * b.unit[1] - b.distance * a.unit[1]) / sine;
    at[1] = parallel ? (double)contour->points[next][1] - contour->y
                     : (b.distance * a.unit[0] - a.distance * b.unit[0]) / sine;
    at[2] = (a.unit[0] + b.unit[0]) / TS_MAX(opening, 1e-12);
    at[3] = (a.unit[1] + b.unit[1]) / TS_MAX(opening, 1e-12);
    return opening > 1e-12;
}

/* The kept edge that shrinks to nothing first, if one does within `depth`; else -1. */
TS_INLINE int ts_first_to_vanish(const trispawn_contour *contour, uint64_t kept, double turn,
                                 double depth) {
    uint32_t first = ts_next_edge(kept, TRISPAWN_MAX_CORNERS - 1), k = first;
    double from[4], to[4];
    int found = -1;
    (void)ts_mitre(contour, kept, k, turn, from);
    do {
        k = ts_next_edge(kept, k);
        ts_line line = ts_line_of(contour, k, turn);
        if (!ts_mitre(contour, kept, k, turn, to))
            return (int)k;
        double length =
            turn * ((to[0] - from[0]) * line.unit[1] - (to[1] - from[1]) * line.unit[0]);
        double growth =
            turn * ((to[2] - from[2]) * line.unit[1] - (to[3] - from[3]) * line.unit[0]);
        if (growth < 0 && length + depth * growth <= 0) {
            depth = length / -growth;
            found = (int)k;
        }
        for (int i = 0; i < 4; i++)
            from[i] = to[i];
    } while (k != first);
    return found;
}

/* Moves every edge of a polygon in by `depth`, with sharp corners, and drops those that vanish on
 * the way. The result runs clockwise. An ellipse's axes are each shortened by as much. */
TS_INLINE void ts_inset(const trispawn_contour *contour, float depth, trispawn_contour *inner) {
    float lengths[] = {
        sqrtf(contour->along[0] * contour->along[0] + contour->along[1] * contour->along[1]),
        sqrtf(contour->across[0] * contour->across[0] + contour->across[1] * contour->across[1])};
    inner->shows = contour->shows && (contour->corners || TS_MIN(lengths[0], lengths[1]) > depth);
    inner->corners = 0;
    inner->x = contour->x;
    inner->y = contour->y;
    for (int axis = 0; axis < 2; axis++) {
        bool shrinks = inner->shows && !contour->corners;
        inner->sprite[axis] = contour->sprite[axis];
        inner->along[axis] = contour->along[axis] * (shrinks ? 1 - depth / lengths[0] : 1);
        inner->across[axis] = contour->across[axis] * (shrinks ? 1 - depth / lengths[1] : 1);
    }
    if (!contour->corners)
        return;

    double area = ts_twice_area_within(contour), turn = area > 0 ? 1 : -1;
    uint64_t kept = 0;
    uint32_t count = 0;
    for (uint32_t k = 0; k < contour->corners; k++) {
        ts_line line = ts_line_of(contour, k, turn);
        bool real = line.unit[0] != 0 || line.unit[1] != 0;
        kept |= (uint64_t)real << k;
        count += real;
    }
    for (int gone; count >= 3 && (gone = ts_first_to_vanish(contour, kept, turn, depth)) >= 0;
         count--)
        kept ^= (uint64_t)1 << gone;
    inner->shows &= count >= 3 && area != 0;
    inner->corners = count >= 3 ? count : 0;
    for (uint32_t i = 0, k = TRISPAWN_MAX_CORNERS - 1; i < inner->corners; i++) {
        double at[4];
        float *point = inner->points[turn > 0 ? i : count - 1 - i];
        (void)ts_mitre(contour, kept, k = ts_next_edge(kept, k), turn, at);
        point[0] = (float)(contour->x + at[0] + depth * at[2]);
        point[1] = (float)(contour->y + at[1] + depth * at[3]);
    }
}

#endif
