/* One shape as SVG, in the picture's own pixels. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "encode/svg/document.h"

/* A shape, and how far this copy of it is moved. */
typedef struct copy {
    const svg_shape *shape;
    double by[2];
} copy;

/* A large figure needs a digit fewer. Triangles keep theirs, which a mesh must share. */
static double shortened(const trispawn_contour *edge, double length) {
    bool large = fminf(hypotf(edge->along[0], edge->along[1]),
                       hypotf(edge->across[0], edge->across[1])) >= 4;
    return large && edge->corners != 3 ? rint(length * 100) / 100 : length;
}

static void put_points(svg_document *svg, const copy *one, const trispawn_contour *edge) {
    double points[2 * TRISPAWN_MAX_CORNERS];
    for (uint32_t i = 0; i < 2 * edge->corners; i++)
        points[i] = shortened(edge, edge->points[i / 2][i % 2] + one->by[i % 2]);
    svg_put_numbers(svg, points, 2 * (size_t)edge->corners);
}

/* An ellipse is two arcs, between the ends of its first axis. */
static void put_path(svg_document *svg, const copy *one, const trispawn_contour *edge) {
    svg_put(svg, "M");
    put_points(svg, one, edge);
    double x = edge->x + one->by[0], y = edge->y + one->by[1];
    const double radii[] = {hypotf(edge->along[0], edge->along[1]),
                            hypotf(edge->across[0], edge->across[1])};
    for (int i = 0, side = 1; !edge->corners && i < 3; i++, side = -side) {
        if (i > 0) { /* radii that fall short grow to fit, where those a hair too long would flatten
                        it */
            svg_put(svg, "A%g,%g %g 0 1 ", radii[0] * 0.99, radii[1] * 0.99,
                    atan2f(edge->along[1], edge->along[0]) * (180 / M_PI));
        }
        svg_put_numbers(
            svg, (double[]){x + (float)side * edge->along[0], y + (float)side * edge->along[1]}, 2);
    }
    svg_put(svg, "Z");
}

/* Leaves the element open for more attributes. */
static void open_element(svg_document *svg, const copy *one, const trispawn_contour *edge) {
    svg_put(svg, edge->corners ? "<polygon points=\"" : "<path d=\"");
    (edge->corners ? put_points : put_path)(svg, one, edge);
    svg_put(svg, "\"");
}

/* The same for a flat ellipse, whose paint does not mind a transform. */
static void open_ellipse(svg_document *svg, const copy *one, const trispawn_contour *edge) {
    double x = shortened(edge, edge->x + one->by[0]), y = shortened(edge, edge->y + one->by[1]);
    double along = shortened(edge, hypotf(edge->along[0], edge->along[1]));
    double across = shortened(edge, hypotf(edge->across[0], edge->across[1]));
    if (fabs(along - across) < 0.001) {
        svg_put(svg, "<circle r=\"%.6g\" cx=\"%.7g\" cy=\"%.7g\"", along, x, y);
        return;
    }
    svg_put(svg, "<ellipse rx=\"%.6g\" ry=\"%.6g\" transform=\"translate(", along, across);
    svg_put_numbers(svg, (double[]){x, y}, 2);
    svg_put(svg, ") rotate(%.5g)\"", atan2f(edge->along[1], edge->along[0]) * (180 / M_PI));
}

/* From the shape's own radii to pixels. */
static void put_matrix(svg_document *svg, const copy *one, const char *name) {
    const trispawn_contour *edge = one->shape->whole;
    double m[] = {0, 0, 0, 0, edge->x, edge->y};
    for (int axis = 0; axis < 2; axis++) {
        m[axis] = edge->along[axis] * edge->sprite[0];
        m[2 + axis] = edge->across[axis] * edge->sprite[1];
    }
    /* CImg puts the picture's top left, top right and bottom left on the corners. */
    for (int axis = 0; one->shape->style->rule >= TRISPAWN_RULE_CIMG && axis < 2; axis++) {
        m[axis] = (edge->points[1][axis] - edge->points[0][axis]) / 2;
        m[2 + axis] = (edge->points[2][axis] - edge->points[0][axis]) / 2;
        m[4 + axis] = edge->points[0][axis] + m[axis] + m[2 + axis];
    }
    m[4] += one->by[0];
    m[5] += one->by[1];
    svg_put(svg, " %s=\"matrix(", name);
    svg_put_numbers(svg, m, 6);
    svg_put(svg, ")\"");
}

static void put_soft(svg_document *svg, const copy *one, const trispawn_contour *edge) {
    enum { STEPS = 10 };
    uint64_t id = svg->ids++;
    svg_put(svg,
            "<radialGradient id=\"t%x-%" PRIu64
            "\" gradientUnits=\"userSpaceOnUse\" cx=\"0\" cy=\"0\" r=\"1\" color=\"#%06x\"",
            svg->tag, id, one->shape->color);
    put_matrix(svg, one, "gradientTransform");
    svg_put(svg, ">");
    for (int step = 0; step <= STEPS; step++) {
        double d = (double)step / STEPS;
        svg_put(svg, "<stop offset=\"%g\" stop-color=\"currentColor\" stop-opacity=\"%.3g\"/>", d,
                (1 - d * d) * (1 - d * d));
    }
    svg_put(svg, "</radialGradient>\n");
    open_element(svg, one, edge);
    svg_put(svg, " fill=\"url(#t%x-%" PRIu64 ")\"/>\n", svg->tag, id);
}

static void put_sprite(svg_document *svg, const copy *one, const trispawn_contour *edge) {
    uint64_t id = svg->ids++;
    uint32_t color = one->shape->style->rule >= TRISPAWN_RULE_CIMG ? 0xFFFFFF : one->shape->color;
    svg_put(svg, "<clipPath id=\"t%x-%" PRIu64 "\">", svg->tag, id);
    open_element(svg, one, edge);
    svg_put(svg, "/></clipPath>\n");
    if (color != 0xFFFFFF)
        svg_put(
            svg,
            "<filter id=\"t%x-%" PRIu64 "c\" color-interpolation-filters=\"sRGB\"><feColorMatrix "
            "values=\"%.4g 0 0 0 0 0 %.4g 0 0 0 0 0 %.4g 0 0 0 0 0 1 0\"/></filter>\n",
            svg->tag, id, (color >> 16) / 255.0, (color >> 8 & 255) / 255.0, (color & 255) / 255.0);
    svg_put(svg, "<g clip-path=\"url(#t%x-%" PRIu64 ")\"", svg->tag, id);
    if (color != 0xFFFFFF)
        svg_put(svg, " filter=\"url(#t%x-%" PRIu64 "c)\"", svg->tag, id);
    svg_put(svg, "><use xlink:href=\"#t%x-fill%u\"", svg->tag, one->shape->fill_id);
    put_matrix(svg, one, "transform");
    svg_put(svg, "/></g>\n");
}

static void put_opacity(svg_document *svg, const svg_shape *shape, const char *opacity) {
    if (shape->opacity < 1)
        svg_put(svg, " %s=\"%.4g\"", opacity, shape->opacity);
}

/* A viewer blends each shape's edge on its own, so a mesh needs help against seams. */
static void put_flat(svg_document *svg, const copy *one, const trispawn_contour *edge,
                     uint32_t color) {
    (edge->corners ? open_element : open_ellipse)(svg, one, edge);
    svg_put(svg, " fill=\"#%06x\"", color);
    if (one->shape->style->blend != TRISPAWN_BLEND_MESH || edge != one->shape->whole)
        return;
    if (one->shape->opacity < 1)
        svg_put(svg, " shape-rendering=\"crispEdges\"");
    else
        svg_put(svg, " stroke=\"#%06x\" stroke-linejoin=\"round\"", color);
}

static void put_copy(svg_document *svg, const copy *one) {
    const svg_shape *shape = one->shape;
    const trispawn_contour *inside = shape->inner ? shape->inner : shape->whole;
    if (!shape->inner && !shape->filled) {
        put_flat(svg, one, inside, shape->color);
        put_opacity(svg, shape, "fill-opacity");
        svg_put(svg, "/>\n");
        return;
    }
    svg_put(svg, "<g");
    put_opacity(svg, shape, "opacity");
    svg_put(svg, ">\n");
    if (inside->shows && shape->filled)
        (shape->style->fill == TRISPAWN_FILL_SOFT ? put_soft : put_sprite)(svg, one, shape->fill);
    if (shape->inner && shape->filled && inside->shows) { /* a ring, since the fill may be clear */
        svg_put(svg, "<path d=\"");
        put_path(svg, one, shape->whole);
        put_path(svg, one, inside);
        svg_put(svg, "\" fill-rule=\"evenodd\" fill=\"#%06x\"/>\n", shape->style->outline_color);
    } else if (shape->inner) {
        put_flat(svg, one, shape->whole, shape->style->outline_color);
        svg_put(svg, "/>\n");
    }
    if (inside->shows && !shape->filled) {
        put_flat(svg, one, inside, shape->color);
        svg_put(svg, "/>\n");
    }
    svg_put(svg, "</g>\n");
}

static void measure(const trispawn_contour *edge, int axis, double *lo, double *hi) {
    double half = edge->corners ? -INFINITY : hypotf(edge->along[axis], edge->across[axis]);
    *lo = (axis ? edge->y : edge->x) - half;
    *hi = (axis ? edge->y : edge->x) + half;
    for (uint32_t k = 0; k < edge->corners; k++) {
        *lo = fmin(*lo, edge->points[k][axis]);
        *hi = fmax(*hi, edge->points[k][axis]);
    }
}

/* As in a PNG, the copy that starts inside the frame lies on top. */
trispawn_status svg_put_shape(svg_document *svg, const svg_shape *shape) {
    const double sides[2] = {svg->job.frame.width, svg->job.frame.height};
    const bool wraps = svg->job.desc.wrap;
    double first[2] = {0, 0};
    int copies[2] = {1, 1};
    for (int axis = 0; axis < 2; axis++) {
        double lo, hi;
        measure(shape->whole, axis, &lo, &hi);
        if (!isfinite(hi - lo) || (wraps && hi - lo > TRISPAWN_MAX_WRAPS * sides[axis]))
            return ts_invalid(svg->job.context, "a shape is too large to %s",
                              wraps ? "wrap" : "draw");
        if (lo == hi || (!wraps && (hi <= 0 || lo >= sides[axis])))
            return TRISPAWN_OK;
        if (wraps) {
            first[axis] = floor(lo / sides[axis]);
            copies[axis] = (int)(ceil(hi / sides[axis]) - first[axis]);
        }
    }
    for (int row = copies[1]; row-- > 0;)
        for (int column = copies[0]; column-- > 0;)
            put_copy(svg, &(copy){shape,
                                  {-(first[0] + column) * sides[0], -(first[1] + row) * sides[1]}});
    return svg->status;
}
