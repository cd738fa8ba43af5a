/* A scene as SVG 1.1: one polygon a triangle, in the picture's own pixels. */
#include "cli/svg.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/slices.h"

enum { PIECE_BYTES = 512 }; /* the most that is appended at once */

typedef struct document {
    cli_sink *sink;
    trispawn_status status; /* the first failure; nothing is written after it */
    const cli_picture *picture;
    trispawn_draw_desc look; /* of the layer in hand */
    float corners[CLI_SLICE_PARTICLES][6];
    size_t length;
    char text[1 << 16];
} document;

static void flush(document *svg) {
    if (svg->status == TRISPAWN_OK)
        svg->status = cli_sink_write(svg->sink, svg->text, svg->length);
    svg->length = 0;
}

static void make_room(document *svg) {
    if (svg->length + PIECE_BYTES > sizeof svg->text)
        flush(svg);
}

__attribute__((format(printf, 2, 3))) static void put(document *svg, const char *format, ...) {
    make_room(svg);
    va_list args;
    va_start(args, format);
    svg->length += (size_t)vsnprintf(svg->text + svg->length, PIECE_BYTES, format, args);
    va_end(args);
}

static void put_escaped(document *svg, const char *text) {
    for (; *text; text++)
        put(svg, strchr("<>&", *text) ? "&#%d;" : "%c", *text);
}

/* In base64: six bits a letter, and "=" for each byte that the last three lack. */
static int put_png(void *user, uint32_t index, const void *file, size_t bytes) {
    static const char LETTERS[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    (void)index;
    document *svg = user;
    for (size_t done = 0; done < bytes; done += 3) {
        uint8_t three[3] = {0};
        size_t count = CLI_MIN(bytes - done, 3);
        memcpy(three, (const uint8_t *)file + done, count);
        uint32_t bits = (uint32_t)three[0] << 16 | three[1] << 8 | three[2];
        make_room(svg);
        for (size_t k = 0; k < 4; k++)
            svg->text[svg->length++] = LETTERS[k <= count ? bits >> (18 - 6 * k) & 63 : 64];
    }
    return 0;
}

/* A background that is no plain colour is embedded as the picture of an empty scene. */
static trispawn_status put_background(document *svg) {
    trispawn_context *context = svg->sink->context;
    trispawn_frame frame = svg->picture->frame;
    if (svg->picture->draw.background == TRISPAWN_BACKGROUND_COLOR)
        put(svg, "<rect width=\"%u\" height=\"%u\" fill=\"#%06x\"/>\n", frame.width, frame.height,
            svg->picture->draw.background_color);
    if (svg->picture->draw.background == TRISPAWN_BACKGROUND_COLOR ||
        svg->picture->draw.background == TRISPAWN_BACKGROUND_TRANSPARENT)
        return TRISPAWN_OK;
    trispawn_spawn_desc empty = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_buffer *pixels;
    empty.count = 0;
    frame.memory = TRISPAWN_MEMORY_HOST;
    CLI_TRY(trispawn_alloc_frame(context, &frame, &pixels));
    put(svg, "<image width=\"%u\" height=\"%u\" xlink:href=\"data:image/png;base64,", frame.width,
        frame.height);
    trispawn_status status = trispawn_render(context, &empty, &svg->picture->draw, &frame);
    if (status == TRISPAWN_OK)
        status = trispawn_encode(context, NULL, &frame, put_png, svg);
    put(svg, "\"/>\n");
    trispawn_buffer_destroy(pixels);
    return status;
}

static void put_polygon(document *svg, const double *corners, uint32_t color, const char *more) {
    char points[6 * TRISPAWN_NUMBER_BYTES], *end = points;
    for (int k = 0; k < 6; k++) {
        end = trispawn_format_float(end, (float)(rint(corners[k] * 1000) / 1000));
        *end++ = k % 2 ? ' ' : ',';
    }
    end[-1] = '\0';
    put(svg, "<polygon points=\"%s\" fill=\"#%06x\"%s/>\n", points, color, more);
}

/* Moves each edge in by `width`, which shrinks the triangle about its incentre. False if nothing
 * is left. */
static bool inset(const double *corners, double width, double *inner) {
    double perimeter = 0, centre[2] = {0, 0};
    for (size_t k = 0; k < 6; k += 2) {
        const double *a = corners + (k + 2) % 6, *b = corners + (k + 4) % 6;
        double opposite = hypot(a[0] - b[0], a[1] - b[1]);
        perimeter += opposite;
        centre[0] += opposite * corners[k];
        centre[1] += opposite * corners[k + 1];
    }
    double twice_area = fabs((corners[2] - corners[0]) * (corners[5] - corners[1]) -
                             (corners[4] - corners[0]) * (corners[3] - corners[1]));
    if (twice_area <= width * perimeter)
        return false;
    double kept = 1 - width * perimeter / twice_area;
    for (int k = 0; k < 6; k++)
        inner[k] = centre[k % 2] / perimeter * (1 - kept) + corners[k] * kept;
    return true;
}

static void put_triangle(document *svg, const double *corners, uint32_t color, float opacity) {
    double outline_width = svg->look.outline_width * svg->look.scale, inner[6];
    /* A viewer that lacks the exact mode takes the nearest. */
    static const char LIGHT[] = " style=\"mix-blend-mode:screen;mix-blend-mode:plus-lighter\"";
    char fading[sizeof LIGHT + 48],
        *end = stpcpy(fading, svg->look.blend == TRISPAWN_BLEND_ADD ? LIGHT : "");
    if (opacity < 1)
        (void)sprintf(end, " %s=\"%.4g\"", outline_width > 0 ? "opacity" : "fill-opacity", opacity);
    if (outline_width <= 0) {
        put_polygon(svg, corners, color, fading);
        return;
    }
    put(svg, "<g%s>\n", fading);
    put_polygon(svg, corners, svg->look.outline_color, "");
    if (inset(corners, outline_width, inner))
        put_polygon(svg, inner, color, "");
    put(svg, "</g>\n");
}

/* Writes each copy of the triangle that meets the frame: one at most, unless the picture wraps. */
static trispawn_status put_copies(document *svg, const float *corners, uint32_t color,
                                  float opacity) {
    const double sides[2] = {svg->picture->frame.width, svg->picture->frame.height};
    double first[2] = {0, 0};
    int copies[2] = {1, 1};
    for (int axis = 0; axis < 2; axis++) {
        double lo = fminf(corners[axis], fminf(corners[axis + 2], corners[axis + 4]));
        double hi = fmaxf(corners[axis], fmaxf(corners[axis + 2], corners[axis + 4]));
        if (!isfinite(hi - lo) || (svg->look.wrap && hi - lo > TRISPAWN_MAX_WRAPS * sides[axis]))
            return cli_invalid("a triangle is too large to %s", svg->look.wrap ? "wrap" : "draw");
        if (lo == hi || (!svg->look.wrap && (hi <= 0 || lo >= sides[axis])))
            return TRISPAWN_OK;
        if (svg->look.wrap) {
            first[axis] = floor(lo / sides[axis]);
            copies[axis] = (int)(ceil(hi / sides[axis]) - first[axis]);
        }
    }
    for (int row = 0; row < copies[1]; row++)
        for (int column = 0; column < copies[0]; column++) {
            double moved[6];
            for (int k = 0; k < 6; k++)
                moved[k] = corners[k] - (first[k % 2] + (k % 2 ? row : column)) * sides[k % 2];
            put_triangle(svg, moved, color, opacity);
        }
    return svg->status;
}

/* The corners are in svg->corners. Either array may be NULL. */
static trispawn_status put_slice(document *svg, size_t count, const uint8_t *colors,
                                 const float *opacities) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *rgb = colors ? colors + i * 3 : (const uint8_t *)"\xFF\xFF\xFF";
        float opacity = opacities ? opacities[i] : 1;
        if (opacity > 0)
            CLI_TRY(put_copies(svg, svg->corners[i], rgb[0] << 16 | rgb[1] << 8 | rgb[2], opacity));
    }
    return TRISPAWN_OK;
}

static trispawn_status put_particles(document *svg, const trispawn_particles *slice) {
    CLI_TRY(trispawn_corners(svg->sink->context, &svg->look, slice, svg->corners[0]));
    return put_slice(svg, slice->count, slice->color, slice->opacity);
}

static trispawn_status put_moved(void *user, uint32_t layer, const trispawn_particles *slice) {
    document *svg = user;
    svg->look = svg->picture->looks[layer];
    svg->look.epoch = svg->look.time = 0;
    return put_particles(svg, slice);
}

static trispawn_status put_scenes(document *svg) {
    cli_slicer slicer = {.context = svg->sink->context, .moves = true, .shows_progress = true};
    trispawn_set_progress(slicer.context, NULL, NULL);
    CLI_TRY(cli_open_slicer(&slicer, svg->picture, CLI_SLICE_PARTICLES));
    trispawn_status status = cli_for_each_slice(&slicer, svg->picture, put_moved, svg);
    trispawn_buffer_destroy(slicer.buffer);
    return status;
}

static trispawn_status put_rows(document *svg, const cli_rows *rows, bool has_corners) {
    uint64_t count = rows->particles.count;
    for (size_t done = 0; done < count; done += CLI_SLICE_PARTICLES) {
        if (cli_progress("writing", (double)done / (double)count))
            return TRISPAWN_CANCELLED;
        trispawn_particles slice =
            cli_slice_of(&rows->particles, done, CLI_MIN(count - done, CLI_SLICE_PARTICLES));
        for (size_t i = 0; has_corners && i < slice.count * 6; i++)
            svg->corners[i / 6][i % 6] = rows->triangles.corners[done * 6 + i] * svg->look.scale;
        CLI_TRY(has_corners ? put_slice(svg, slice.count, slice.color, slice.opacity)
                            : put_particles(svg, &slice));
    }
    return TRISPAWN_OK;
}

static trispawn_status put_table(document *svg, const cli_table *table) {
    for (uint32_t layer = 0; layer < svg->picture->layers; layer++) {
        svg->look = svg->picture->looks[layer];
        CLI_TRY(put_rows(svg, &table->layers[layer], table->has_corners));
    }
    return TRISPAWN_OK;
}

static trispawn_status put_document(document *svg, const cli_table *table, const char *recipe) {
    uint32_t width = svg->picture->frame.width, height = svg->picture->frame.height;
    put(svg,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%u\" height=\"%u\" "
        "viewBox=\"0 0 %u %u\"%s>\n<metadata>",
        width, height, width, height,
        svg->picture->draw.rule == TRISPAWN_RULE_SMOOTH ? "" : " shape-rendering=\"crispEdges\"");
    put_escaped(svg, recipe);
    put(svg, "</metadata>\n");
    /* A viewer with a window of another shape would show what lies outside the view box. */
    put(svg,
        "<clipPath id=\"frame\"><rect width=\"%u\" height=\"%u\"/></clipPath>\n"
        "<g clip-path=\"url(#frame)\">\n",
        width, height);
    CLI_TRY(put_background(svg)); /* within the group, for light to be added to */
    CLI_TRY(table ? put_table(svg, table) : put_scenes(svg));
    put(svg, "</g>\n</svg>\n");
    flush(svg);
    return svg->status;
}

trispawn_status cli_write_svg(cli_sink *sink, const cli_picture *picture, const cli_table *table,
                              const char *recipe) {
    document *svg = calloc(1, sizeof *svg);
    if (!svg)
        return cli_no_memory();
    svg->sink = sink;
    svg->picture = picture;
    trispawn_status status = put_document(svg, table, recipe);
    free(svg);
    return status;
}
