#include "reference.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* In 1/256 px. Long doubles hold the products of such whole numbers exactly. */
typedef struct point {
    long double x, y;
} point;

static long double turn(point a, point b, point p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/* A point on an edge belongs to the triangle that lies to its right, or failing that below it. */
static bool holds(const point *t, point p) {
    for (int k = 0; k < 3; k++) {
        point a = t[k], b = t[(k + 1) % 3];
        long double side = turn(a, b, p);
        if (side < 0 || (side == 0 && !(b.y < a.y || (b.y == a.y && b.x > a.x))))
            return false;
    }
    return true;
}

/* Sutherland and Hodgman's clipping of the pixel by each edge. */
static double clipped_area(const point *t, point corner) {
    point polygon[8] = {corner,
                        {corner.x + 256, corner.y},
                        {corner.x + 256, corner.y + 256},
                        {corner.x, corner.y + 256}};
    int count = 4;
    for (int k = 0; k < 3; k++) {
        point kept[8] = {{0, 0}};
        int left = 0;
        for (int i = 0; i < count; i++) {
            point p = polygon[i], q = polygon[(i + 1) % count];
            long double at_p = turn(t[k], t[(k + 1) % 3], p), at_q = turn(t[k], t[(k + 1) % 3], q);
            if (at_p >= 0)
                kept[left++] = p;
            if (at_p * at_q < 0) {
                long double along = at_p / (at_p - at_q);
                kept[left++] = (point){p.x + along * (q.x - p.x), p.y + along * (q.y - p.y)};
            }
        }
        memcpy(polygon, kept, sizeof polygon);
        count = left;
    }
    long double twice = 0;
    for (int i = 2; i < count; i++)
        twice += turn(polygon[0], polygon[i - 1], polygon[i]);
    return (double)(twice / (2 * 256 * 256));
}

static double coverage_of(const point *t, reference_coverage coverage, int x, int y) {
    point corner = {256.0L * x, 256.0L * y};
    if (turn(t[0], t[1], t[2]) <= 0)
        return 0;
    if (coverage == REFERENCE_CENTRE)
        return holds(t, (point){corner.x + 128, corner.y + 128});
    double area = clipped_area(t, corner);
    if (coverage == REFERENCE_AREA || area == 0 || area == 1)
        return area;
    int hits = 0;
    for (int down = 8; down < 256; down += 16)
        for (int across = 8; across < 256; across += 16)
            hits += holds(t, (point){corner.x + across, corner.y + down});
    return hits / 256.0;
}

static void make_clockwise(point *t) {
    if (turn(t[0], t[1], t[2]) < 0) {
        point first = t[0];
        t[0] = t[1];
        t[1] = first;
    }
}

/* Each corner moves along its bisector until both of its edges have moved in by `width`. */
static void inset(const point *t, long double width, point *inner) {
    long double lengths[3];
    for (int k = 0; k < 3; k++)
        lengths[k] = hypotl(t[(k + 1) % 3].x - t[k].x, t[(k + 1) % 3].y - t[k].y);
    long double twice_area = turn(t[0], t[1], t[2]);
    memset(inner, 0, 3 * sizeof *inner);
    if (width * (lengths[0] + lengths[1] + lengths[2]) >= twice_area)
        return;
    for (int k = 0; k < 3; k++) {
        point next = t[(k + 1) % 3], before = t[(k + 2) % 3];
        long double on = width * lengths[(k + 2) % 3] / twice_area,
                    back = width * lengths[k] / twice_area;
        inner[k].x = rintl(t[k].x + on * (next.x - t[k].x) + back * (before.x - t[k].x));
        inner[k].y = rintl(t[k].y + on * (next.y - t[k].y) + back * (before.y - t[k].y));
    }
    make_clockwise(inner);
}

/* `color` is premultiplied by `alpha`. */
static void blend(double *pixel, const double *color, double alpha) {
    double kept = pixel[3] / 255 * (1 - alpha), total = alpha + kept;
    for (int c = 0; c < 3 && total > 0; c++)
        pixel[c] = (color[c] + pixel[c] * kept) / total;
    pixel[3] = 255 * total;
}

/* The pixels from `lo` to `hi` that need a look; only wrapping goes outside the frame. */
static void pixel_range(long double lo, long double hi, int side, bool wrap, int *first,
                        int *last) {
    *first = (int)floorl(wrap ? lo / 256 : fminl(fmaxl(lo / 256, 0), side));
    *last = (int)floorl(wrap ? hi / 256 : fmaxl(fminl(hi / 256, side - 1), -1));
}

void reference_draw(const trispawn_triangles *triangles, const trispawn_draw_desc *desc,
                    reference_coverage coverage, int width, int height, double *rgba) {
    for (size_t i = 0; i < triangles->count; i++) {
        point t[3], inner[3];
        for (size_t k = 0; k < 3; k++)
            t[k] = (point){rintl(256.0L * triangles->corners[6 * i + 2 * k]),
                           rintl(256.0L * triangles->corners[6 * i + 2 * k + 1])};
        make_clockwise(t);
        inset(t, 256.0L * desc->outline_width, inner);
        double opacity = fmin(fmax(triangles->opacity[i], 0), 1);
        int x0, x1, y0, y1;
        pixel_range(fminl(fminl(t[0].x, t[1].x), t[2].x), fmaxl(fmaxl(t[0].x, t[1].x), t[2].x),
                    width, desc->wrap, &x0, &x1);
        pixel_range(fminl(fminl(t[0].y, t[1].y), t[2].y), fmaxl(fmaxl(t[0].y, t[1].y), t[2].y),
                    height, desc->wrap, &y0, &y1);
        for (int y = y1; y >= y0; y--)
            for (int x = x1; x >= x0; x--) {
                double whole = coverage_of(t, coverage, x, y), color[3];
                if (whole == 0)
                    continue;
                double fill = desc->outline_width > 0 ? coverage_of(inner, coverage, x, y) : whole;
                for (int c = 0; c < 3; c++)
                    color[c] =
                        opacity * (fill * triangles->color[i * triangles->color_pitch + c] +
                                   (whole - fill) * (desc->outline_color >> (16 - 8 * c) & 255));
                size_t at =
                    (size_t)((y % height + height) % height) * width + (x % width + width) % width;
                blend(rgba + 4 * at, color, opacity * whole);
            }
    }
}
