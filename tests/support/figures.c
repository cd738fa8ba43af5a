#include "figures.h"

#include <math.h>
#include <stdlib.h>

trispawn_particles particle_of(placing *one) {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    particles.count = 1;
    particles.x = &one->x;
    particles.y = &one->y;
    particles.radius = &one->radius;
    particles.angle = &one->angle;
    particles.stretch = &one->stretch;
    particles.sides = &one->sides;
    particles.inner = &one->inner;
    particles.opacity = &one->opacity;
    return particles;
}

polygon polygon_of(placing one) {
    bool box = one.sides == TRISPAWN_BOX, star = one.inner > 0;
    polygon made = {box ? 4 : (int)one.sides * (1 + star), {{0}}};
    double angle = one.angle * M_PI / 180;
    for (int k = 0; k < made.count; k++) {
        double round = 2 * M_PI * (k + 0.5 * box) / made.count;
        double reach = one.radius * (box ? M_SQRT2 : star && k % 2 ? one.inner : 1);
        double u = reach * cos(round) * one.stretch, v = reach * sin(round);
        made.at[k][0] = one.x + u * cos(angle) - v * sin(angle);
        made.at[k][1] = one.y + u * sin(angle) + v * cos(angle);
    }
    return made;
}

polygon snapped(polygon shape) {
    for (int i = 0; i < 2 * shape.count; i++)
        shape.at[i / 2][i % 2] = rint(256 * shape.at[i / 2][i % 2]) / 256;
    return shape;
}

double signed_area(const polygon *shape) {
    double twice = 0;
    for (int k = 2; k < shape->count; k++) {
        const double *o = shape->at[0], *a = shape->at[k - 1], *b = shape->at[k];
        twice += (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);
    }
    return twice / 2;
}

static void cut_into(polygon *kept, const polygon *shape, double a, double b, double c) {
    kept->count = 0;
    for (int k = 0; k < shape->count; k++) {
        const double *p = shape->at[k], *q = shape->at[(k + 1) % shape->count];
        double at_p = a * p[0] + b * p[1] - c, at_q = a * q[0] + b * q[1] - c;
        for (int axis = 0; axis < 2; axis++) {
            kept->at[kept->count][axis] = p[axis];
            if (at_p * at_q < 0)
                kept->at[kept->count + (at_p >= 0)][axis] =
                    p[axis] + at_p / (at_p - at_q) * (q[axis] - p[axis]);
        }
        kept->count += (at_p >= 0) + (at_p * at_q < 0);
    }
}

polygon cut_polygon(const polygon *shape, double a, double b, double c) {
    polygon kept = {0, {{0}}};
    cut_into(&kept, shape, a, b, c);
    return kept;
}

double polygon_share(const polygon *shape, int x, int y) {
    static polygon one, other;
    cut_into(&one, shape, 1, 0, x);
    cut_into(&other, &one, -1, 0, -x - 1);
    cut_into(&one, &other, 0, 1, y);
    cut_into(&other, &one, 0, -1, -y - 1);
    return fmin(fabs(signed_area(&other)), 1);
}

bool polygon_holds(const polygon *shape, int x, int y) {
    int winding = 0;
    for (int k = 0; k < shape->count; k++) {
        const double *p = shape->at[k], *q = shape->at[(k + 1) % shape->count];
        const double *upper = p[1] < q[1] ? p : q, *lower = p[1] < q[1] ? q : p;
        if (upper[1] <= y + 0.5 && y + 0.5 < lower[1] &&
            (long double)(x + 0.5 - upper[0]) * (lower[1] - upper[1]) >=
                (long double)(y + 0.5 - upper[1]) * (lower[0] - upper[0]))
            winding += upper == p ? 1 : -1;
    }
    return winding != 0;
}

void to_radii(placing one, double x, double y, double *u, double *v) {
    double cosine = cos(one.angle * M_PI / 180), sine = sin(one.angle * M_PI / 180);
    *u = ((x - one.x) * cosine + (y - one.y) * sine) / one.radius / one.stretch;
    *v = ((y - one.y) * cosine - (x - one.x) * sine) / one.radius;
}

/* Each level slice of the pixel meets the ellipse between the roots of a quadratic. */
double ellipse_share(placing one, int x, int y) {
    enum { SLICES = 512 };
    double u, v, du, dv, bottom_u, bottom_v, sum = 0;
    to_radii(one, x, y, &u, &v);
    to_radii(one, x + 1, y, &du, &dv);
    to_radii(one, x, y + 1, &bottom_u, &bottom_v);
    du -= u;
    dv -= v;
    double a = du * du + dv * dv, pixel = sqrt(a) + hypot(bottom_u - u, bottom_v - v);
    if (fabs(hypot(u, v) - 1) > pixel)
        return hypot(u, v) < 1;
    for (int slice = 0; slice < SLICES; slice++) {
        double down = (slice + 0.5) / SLICES;
        double s = u + down * (bottom_u - u), t = v + down * (bottom_v - v), b = s * du + t * dv;
        double root = sqrt(fmax(b * b - a * (s * s + t * t - 1), 0));
        sum += fmax(fmin((root - b) / a, 1) - fmax((-root - b) / a, 0), 0);
    }
    return sum / SLICES;
}

trispawn_picture *picture_of(trispawn_context *context, const void *rgba, uint32_t width,
                             uint32_t height) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    trispawn_picture *picture;
    frame.pixels = (uint8_t *)rgba;
    frame.width = width;
    frame.height = height;
    frame.channels = 4;
    assert_ok(context, trispawn_picture_create(context, &frame, &picture));
    return picture;
}

trispawn_picture *noise_picture(trispawn_context *context, uint64_t *random, uint32_t width,
                                uint32_t height) {
    trispawn_frame frame = new_frame(width, height, 4, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    for (size_t i = 0; i < frame.frame_pitch; i++)
        frame.pixels[i] = (uint8_t)next_random(random);
    trispawn_picture *picture = picture_of(context, frame.pixels, width, height);
    free(frame.pixels);
    return picture;
}
