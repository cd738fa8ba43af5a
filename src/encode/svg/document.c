#include "encode/svg/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"

enum {
    PIECE_BYTES = 512, /* the most that is appended at once */
    /* Of one embedded PNG. libxml2 refuses an attribute of more than 10,000,000 bytes. */
    STRIP_PIXELS = 1500000
};

void svg_flush(svg_document *svg) {
    if (svg->status == TRISPAWN_OK && svg->write(svg->user, svg->text, svg->length) != 0)
        svg->status = ts_fail(svg->job.context, TRISPAWN_CANCELLED, "cancelled");
    svg->length = 0;
}

static void make_room(svg_document *svg) {
    if (svg->length + PIECE_BYTES > sizeof svg->text)
        svg_flush(svg);
}

void svg_put(svg_document *svg, const char *format, ...) {
    make_room(svg);
    va_list args;
    va_start(args, format);
    svg->length += (size_t)vsnprintf(svg->text + svg->length, PIECE_BYTES, format, args);
    va_end(args);
}

void svg_put_escaped(svg_document *svg, const char *text) {
    for (; *text; text++)
        if (strchr("<>&", *text)) {
            svg_put(svg, "&#%d;", *text);
        } else {
            make_room(svg);
            svg->text[svg->length++] = *text;
        }
}

/* In base64: six bits a letter, and "=" for each byte that the last three lack. */
static int put_png(void *user, uint32_t index, const void *file, size_t bytes) {
    static const char LETTERS[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    (void)index;
    svg_document *svg = user;
    for (size_t done = 0; done < bytes; done += 3) {
        uint8_t three[3] = {0};
        size_t count = TS_MIN(bytes - done, 3);
        memcpy(three, (const uint8_t *)file + done, count);
        uint32_t bits = (uint32_t)three[0] << 16 | three[1] << 8 | three[2];
        make_room(svg);
        for (size_t k = 0; k < 4; k++)
            svg->text[svg->length++] = LETTERS[k <= count ? bits >> (18 - 6 * k) & 63 : 64];
    }
    return 0;
}

void svg_put_numbers(svg_document *svg, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        make_room(svg);
        char *to = svg->text + svg->length;
        if (i > 0)
            *to++ = i % 2 ? ',' : ' ';
        svg->length =
            (size_t)(ts_format_float(to, (float)(rint(numbers[i] * 1000) / 1000)) - svg->text);
    }
}

/* Opaque strips overlap by a row, or a viewer that scales them would show the joins. */
trispawn_status svg_put_pixels(svg_document *svg, trispawn_frame frame) {
    const uint32_t height = frame.height, rows = STRIP_PIXELS / frame.width,
                   overlap = frame.channels == 3;
    for (uint32_t top = 0; top < height; top += rows) {
        trispawn_frame strip = frame;
        strip.pixels += (size_t)top * frame.width * frame.channels;
        strip.height = TS_MIN(rows + overlap, height - top);
        svg_put(svg,
                "<image y=\"%u\" width=\"%u\" height=\"%u\" xlink:href=\"data:image/png;base64,",
                top, strip.width, strip.height);
        TS_TRY(trispawn_encode(svg->job.context, NULL, &strip, put_png, svg));
        svg_put(svg, "\"/>\n");
        /* libxml2 lets go of what it has read only within text, and near the end of its buffer. */
        for (int i = 0; top + rows < height && i < 32; i++)
            svg_put(svg, "%255s\n", "");
    }
    return svg->status;
}
