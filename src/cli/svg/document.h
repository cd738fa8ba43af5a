/* The text of an SVG as it is written, and the parts that write it. */
#ifndef TRISPAWN_CLI_SVG_DOCUMENT_H
#define TRISPAWN_CLI_SVG_DOCUMENT_H

#include "cli/picture.h"

typedef struct svg_document {
    cli_sink *sink;
    trispawn_status status; /* the first failure; nothing is written after it */
    const cli_picture *picture;
    uint32_t tag; /* begins each id, so that several pictures can be inlined in one page */
    uint64_t ids; /* given so far */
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
    const trispawn_draw_desc *look;
    const trispawn_contour *whole, *inner; /* the second is NULL without an outline */
    const trispawn_contour *fill; /* under half of an outline, so that no seam shows between them */
    uint32_t color, layer;
    float opacity;
    bool filled;
} svg_shape;

/* Writes each copy of the shape that meets the frame: one at most, unless the picture wraps. */
trispawn_status svg_put_shape(svg_document *svg, const svg_shape *shape);

#endif
