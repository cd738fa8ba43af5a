/* The text of an SVG as it is written, and the parts that write it. */
#ifndef TS_ENCODE_SVG_DOCUMENT_H
#define TS_ENCODE_SVG_DOCUMENT_H

#include "draw/job.h"

typedef struct svg_document {
    trispawn_write_fn write;
    void *user;
    trispawn_status status; /* the first failure; nothing is written after it */
    ts_draw_job job;
    ts_layer layers[TRISPAWN_MAX_LAYERS];
    uint32_t tag;  /* begins each id, so that several pictures can be inlined in one page */
    uint64_t ids;  /* given so far */
    bool *defined; /* for each picture of the layer's set, whether it is in the document */
    size_t length;
    char text[1 << 16];
} svg_document;

/* Appends up to 512 bytes. */
__attribute__((format(printf, 2, 3))) void svg_put(svg_document *svg, const char *format, ...);
void svg_put_escaped(svg_document *svg, const char *text);

/* Numbers to a thousandth, with commas and spaces between by turns. */
void svg_put_numbers(svg_document *svg, const double *numbers, size_t count);

/* A host frame of interleaved pixels, one to a unit. */
trispawn_status svg_put_pixels(svg_document *svg, trispawn_frame frame);
void svg_flush(svg_document *svg);

/* One shape of a layer. */
typedef struct svg_shape {
    const ts_style *style;
    const trispawn_contour *whole, *inner; /* the second is NULL without an outline */
    const trispawn_contour *fill; /* under half of an outline, so that no seam shows between them */
    uint32_t color;
    uint32_t fill_id; /* of its picture's definition */
    float opacity;
    bool filled;
} svg_shape;

/* Writes each copy of the shape that meets the frame: one at most, unless the picture wraps. */
trispawn_status svg_put_shape(svg_document *svg, const svg_shape *shape);

#endif
