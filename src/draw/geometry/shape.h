/* Set-up: from corners to shapes, the checked fixed-point triangles that are binned and painted.
 *
 * Wrapping and outlines exist only here. A wrapped triangle becomes one shape for each of its
 * copies. An outlined one becomes two: first its inside, which adds the fill less the outline's
 * colour and hides nothing, then the whole triangle in the outline's colour. Together they blend as
 * one layer. Under the cimg rules it becomes four: the triangle, and then its three lines. */
#ifndef TS_DRAW_GEOMETRY_SHAPE_H
#define TS_DRAW_GEOMETRY_SHAPE_H

#include <trispawn.h>

#include "core/fault.h"
#include "draw/geometry/corners.h"

enum { TS_SUBPIXEL_BITS = 8, TS_SUBPIXELS = 1 << TS_SUBPIXEL_BITS };

/* Snapping could push the inside of a thinner outline out of its triangle. */
#define TS_THINNEST_OUTLINE (1.0f / 128)

/* Corners are within about 2^30 of zero, so a difference needs 33 bits and a cross product 63. */
typedef struct __attribute__((aligned(16))) ts_shape {
    int32_t x[3], y[3]; /* 1/256 px, clockwise on the screen */
    uint32_t color;     /* red, green and blue as signed 10-bit fields, and the flags below */
    float opacity;      /* above 0, at most 1 */
} ts_shape;

#define TS_ADDITIVE (1u << 30)   /* it hides nothing: light, or the inside of an outline */
#define TS_IS_SWAPPED (1u << 31) /* corners 1 and 2 were exchanged to make it clockwise */

/* Colours are never negative in a figure or under the cimg rules, which frees some bits. */
#define TS_IS_FILLED (1u << 8) /* the layer's fill applies to it */
#define TS_IS_LINE TS_ADDITIVE /* cimg: an edge of an outline, from corner 0 to corner 1 */

/* A figure is any shape, with any look. The other two are the usual cases, which are faster. */
typedef enum ts_primitive { TS_TRIANGLES, TS_SOFT_DISCS, TS_FIGURES } ts_primitive;

typedef struct ts_style {
    trispawn_rule rule;
    uint32_t width, height;
    uint32_t wraps;      /* copies each way, enough for the largest triangle; 0 does not wrap */
    float outline_width; /* scaled; 0 for none */
    uint32_t outline_color;
    trispawn_blend blend;
    trispawn_fill_kind fill;
    uint32_t fill_every;
    uint64_t below; /* the index of the layer's first shape */
    ts_texture texture;
    ts_primitive primitive;
    uint32_t corners; /* the most that a figure has; 0 for the other primitives */
    bool opaque_only;
} ts_style;

/* Whether the layer's filled discs are soft discs. */
TS_INLINE bool ts_softens_discs(const ts_style *style) {
    return style->fill == TRISPAWN_FILL_SOFT && style->rule == TRISPAWN_RULE_SMOOTH &&
           style->outline_width == 0 && style->blend != TRISPAWN_BLEND_MESH;
}

/* Pixels x0 <= x < x1 and y0 <= y < y1. */
typedef struct ts_box {
    int32_t x0, y0, x1, y1;
} ts_box;

TS_INLINE bool ts_is_cimg(trispawn_rule rule) {
    return rule == TRISPAWN_RULE_CIMG || rule == TRISPAWN_RULE_CIMG_3_5;
}

/* Whether only a pixel's centre counts, or any of its square. */
TS_INLINE bool ts_samples_centres(trispawn_rule rule) {
    return rule == TRISPAWN_RULE_SHARP || rule == TRISPAWN_RULE_IDS;
}

TS_INLINE uint32_t ts_shapes_per_triangle(const ts_style *style) {
    uint32_t parts = style->outline_width == 0 || style->corners ? 1
                     : ts_is_cimg(style->rule)                   ? 4
                                                                 : 2;
    return TS_MAX(style->wraps * style->wraps, 1) * parts;
}

TS_INLINE float ts_color_channel(uint32_t color, int channel) {
    return (float)((int32_t)(color << (22 - 10 * channel)) >> 22);
}

/* The distance from a place in 1/256 px to the start of pixel `to`. */
TS_INLINE float ts_pixels_to(int32_t from, int32_t to) {
    return (float)(to * TS_SUBPIXELS - from) * (1.0f / TS_SUBPIXELS);
}

TS_INLINE ts_box ts_frame_box(const ts_style *style) {
    ts_box box = {0, 0, (int32_t)style->width, (int32_t)style->height};
    return box;
}

TS_INLINE bool ts_box_is_empty(ts_box box) {
    return box.x0 >= box.x1 || box.y0 >= box.y1;
}

/* The pixels of `within` that the shape may touch. */
TS_INLINE ts_box ts_shape_box(const ts_shape *shape, bool centres, ts_box within) {
    int32_t inset = centres ? TS_SUBPIXELS / 2 - 1 : 0, outset = TS_SUBPIXELS - 1 - inset;
    int32_t x0 = (TS_MIN3(shape->x) + inset) >> TS_SUBPIXEL_BITS;
    int32_t y0 = (TS_MIN3(shape->y) + inset) >> TS_SUBPIXEL_BITS;
    int32_t x1 = (TS_MAX3(shape->x) + outset) >> TS_SUBPIXEL_BITS;
    int32_t y1 = (TS_MAX3(shape->y) + outset) >> TS_SUBPIXEL_BITS;
    ts_box box = {TS_MAX(x0, within.x0), TS_MAX(y0, within.y0), TS_MIN(x1, within.x1),
                  TS_MIN(y1, within.y1)};
    return box;
}

TS_INLINE int64_t ts_twice_area(const ts_shape *shape) {
    int64_t x = shape->x[0], y = shape->y[0];
    return (shape->x[1] - x) * (shape->y[2] - y) - (shape->y[1] - y) * (shape->x[2] - x);
}

/* Returns false if the shape has no area. */
TS_INLINE bool ts_orient(ts_shape *shape) {
    int64_t area = ts_twice_area(shape);
    if (area < 0) {
        int32_t x = shape->x[1], y = shape->y[1];
        shape->x[1] = shape->x[2];
        shape->y[1] = shape->y[2];
        shape->x[2] = x;
        shape->y[2] = y;
        shape->color ^= TS_IS_SWAPPED;
    }
    return area != 0;
}

/* CImg's integer corners are kept as the centres of their pixels. */
TS_INLINE int32_t ts_snap(float position, bool cimg) {
    return cimg ? (int32_t)position * TS_SUBPIXELS + TS_SUBPIXELS / 2
                : (int32_t)rintf(position * TS_SUBPIXELS);
}

/* A move by whole frames: copy 0 starts inside the frame, and each later one a frame before it. */
TS_INLINE int32_t ts_wrap_move(int32_t start, uint32_t side, uint32_t copy) {
    int32_t period = (int32_t)side * TS_SUBPIXELS, rest = start % period;
    return rest + (rest < 0 ? period : 0) - (int32_t)copy * period - start;
}

/* Moves every edge in by `width` px, which is a scaling about the incentre. Returns false if
 * nothing is left. */
TS_INLINE bool ts_shrink(ts_shape *shape, float width) {
    double perimeter = 0, x = 0, y = 0;
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        double dx = (double)shape->x[(k + 1) % 3] - shape->x[(k + 2) % 3];
        double dy = (double)shape->y[(k + 1) % 3] - shape->y[(k + 2) % 3];
        double opposite = sqrt(dx * dx + dy * dy);
        perimeter += opposite;
        x += opposite * shape->x[k];
        y += opposite * shape->y[k];
    }
    double share = (double)width * TS_SUBPIXELS * perimeter / (double)ts_twice_area(shape);
    if (share >= 1)
        return false;
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        shape->x[k] = (int32_t)rint(shape->x[k] + share * (x / perimeter - shape->x[k]));
        shape->y[k] = (int32_t)rint(shape->y[k] + share * (y / perimeter - shape->y[k]));
    }
    return ts_orient(shape);
}

TS_INLINE uint32_t ts_pack_color(const ts_source *source, const ts_style *style, size_t i,
                                 uint64_t index, bool outlined, bool inside) {
    uint32_t color = inside || style->blend == TRISPAWN_BLEND_ADD ? TS_ADDITIVE : 0;
    TS_UNROLL
    for (int c = 0; c < 3; c++) {
        uint32_t level = source->particles.color
                             ? source->particles.color[i * source->particles.color_pitch + c]
                             : 255;
        if (style->rule == TRISPAWN_RULE_IDS)
            level = (uint32_t)(index + 1) >> 8 * c & 255;
        uint32_t outline = style->outline_color >> (16 - 8 * c) & 255;
        if (outlined)
            level = inside ? (level - outline) & 1023 : outline;
        color |= level << 10 * c;
    }
    return color;
}

TS_INLINE bool ts_opacity_shows(float opacity, const ts_style *style) {
    return style->opaque_only ? opacity >= 1 : opacity > 0;
}

TS_INLINE float ts_shape_opacity(float opacity, const ts_style *style) {
    return style->rule == TRISPAWN_RULE_IDS ? 1 : TS_MIN(opacity, 1);
}

/* Returns false for a triangle that draws nothing, and says in `fault` if that is an error. */
TS_INLINE bool ts_admit(const ts_corners *corners, float opacity, const ts_style *style,
                        ts_fault_kind *fault) {
    float left = TS_MIN3(corners->x), right = TS_MAX3(corners->x);
    float top = TS_MIN3(corners->y), bottom = TS_MAX3(corners->y);
    float width = (float)style->width, height = (float)style->height;
    float before = ts_is_cimg(style->rule) ? -1.0f : 0.0f; /* truncation pulls -0.9 to 0 */
    bool misses = right <= before || bottom <= before || left >= width || top >= height;
    const float reach = TRISPAWN_MAX_REACH;
    if (!corners->finite || 0 * opacity != 0)
        *fault = TS_FAULT_NOT_FINITE;
    else if (corners->empty || (misses && !style->wraps))
        return false;
    else if (left < -reach || top < -reach || right > reach || bottom > reach)
        *fault = TS_FAULT_TOO_FAR;
    else if (style->wraps && (right - left > TRISPAWN_MAX_WRAPS * width ||
                              bottom - top > TRISPAWN_MAX_WRAPS * height))
        *fault = TS_FAULT_TOO_MANY_WRAPS;
    else
        return ts_opacity_shows(opacity, style);
    return false;
}

TS_INLINE bool ts_is_filled(const ts_style *style, uint64_t index) {
    return style->fill != TRISPAWN_FILL_FLAT &&
           (style->fill_every == 1 || (index - style->below) % style->fill_every == 0);
}

/* Makes a triangle one of CImg's three lines. Since 3.6 those of no length are left out, unless
 * all are, which leaves one point. */
TS_INLINE bool ts_keep_edge(ts_shape *shape, uint32_t edge, trispawn_rule rule) {
    int32_t *x = shape->x, *y = shape->y;
    bool is_point = x[0] == x[1] && x[0] == x[2] && y[0] == y[1] && y[0] == y[2];
    int32_t from_x = edge == 0   ? x[0]
                     : edge == 1 ? x[1]
                                 : x[2],
            to_x = edge == 0   ? x[1]
                   : edge == 1 ? x[2]
                               : x[0];
    int32_t from_y = edge == 0   ? y[0]
                     : edge == 1 ? y[1]
                                 : y[2],
            to_y = edge == 0   ? y[1]
                   : edge == 1 ? y[2]
                               : y[0];
    x[0] = from_x, x[1] = x[2] = to_x;
    y[0] = from_y, y[1] = y[2] = to_y;
    shape->color |= TS_IS_LINE;
    return rule != TRISPAWN_RULE_CIMG || from_x != to_x || from_y != to_y ||
           (is_point && edge == 0);
}

/* Makes shape `part` of the triangle at element i, whose place in the whole call is `index`.
 * Returns false if there is none. */
TS_INLINE bool ts_make_shape(const ts_source *source, const ts_style *style,
                             const ts_corners *corners, size_t i, uint64_t index, uint32_t part,
                             ts_shape *shape, ts_fault_kind *fault) {
    float opacity = source->particles.opacity ? source->particles.opacity[i] : 1;
    if (!ts_admit(corners, opacity, style, fault))
        return false;
    bool cimg = ts_is_cimg(style->rule), outlined = style->outline_width > 0 && (!cimg || part > 0);
    bool inside = outlined && !cimg && part % 2 == 0;
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        shape->x[k] = ts_snap(corners->x[k], cimg);
        shape->y[k] = ts_snap(corners->y[k], cimg);
    }
    shape->opacity = ts_shape_opacity(opacity, style);
    shape->color = ts_pack_color(source, style, i, index, outlined, inside);
    if (cimg && outlined)
        return ts_keep_edge(shape, part - 1, style->rule);
    if (cimg && ts_is_filled(style, index))
        shape->color |= TS_IS_FILLED;
    if (!ts_orient(shape) && !cimg)
        return false;
    int32_t left = TS_MIN3(shape->x), top = TS_MIN3(shape->y);
    /* Shrinking comes first, so that every copy's inside is rounded alike. */
    if (inside && !ts_shrink(shape, style->outline_width))
        return false;
    if (style->wraps) {
        uint32_t copy = outlined ? part / 2 : part;
        int32_t across = ts_wrap_move(left, style->width, copy % style->wraps);
        int32_t down = ts_wrap_move(top, style->height, copy / style->wraps);
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            shape->x[k] += across;
            shape->y[k] += down;
        }
    }
    return true;
}

#endif
