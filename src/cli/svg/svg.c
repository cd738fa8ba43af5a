/* A picture as SVG 1.1. */
#include "cli/svg/svg.h"

#include <stdlib.h>

#include "cli/slices.h"
#include "cli/svg/document.h"

enum { SLICE = 1024 };

typedef struct writer {
    svg_document svg;
    uint32_t layer;
    uint64_t done; /* of that layer's shapes */
    trispawn_contour whole[SLICE], inner[SLICE], halfway[SLICE];
} writer;

/* A background that is no plain colour is embedded as the picture of an empty scene. */
static trispawn_status put_background(svg_document *svg) {
    const trispawn_draw_desc *draw = &svg->picture->draw;
    trispawn_context *context = svg->sink->context;
    trispawn_frame frame = svg->picture->frame;
    if (draw->background == TRISPAWN_BACKGROUND_COLOR)
        svg_put(svg, "<rect width=\"%u\" height=\"%u\" fill=\"#%06x\"/>\n", frame.width,
                frame.height, draw->background_color);
    if (draw->background == TRISPAWN_BACKGROUND_COLOR ||
        draw->background == TRISPAWN_BACKGROUND_TRANSPARENT)
        return TRISPAWN_OK;

    trispawn_spawn_desc empty = svg->picture->scenes[0];
    trispawn_buffer *pixels;
    empty.count = 0;
    empty.seed = draw->seed;
    empty.scene = draw->scene;
    frame.memory = TRISPAWN_MEMORY_HOST;
    CLI_TRY(trispawn_alloc_frame(context, &frame, &pixels));
    trispawn_status status = trispawn_render(context, &empty, draw, &frame);
    if (status == TRISPAWN_OK)
        status = svg_put_pixels(svg, frame);
    trispawn_buffer_destroy(pixels);
    return status;
}

/* A layer's picture, over the square from -1 to 1. */
static trispawn_status define_fill(svg_document *svg, uint32_t layer) {
    const trispawn_draw_desc *look = &svg->picture->looks[layer];
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    if (look->fill != TRISPAWN_FILL_IMAGE)
        return TRISPAWN_OK;
    frame.channels = 4;
    frame.pixels =
        (uint8_t *)trispawn_picture_pixels(look->fill_picture, &frame.width, &frame.height);
    svg_put(svg, "<defs><g id=\"t%x-fill%u\" transform=\"matrix(%.9g 0 0 %.9g -1 -1)\">\n",
            svg->tag, layer, 2.0 / frame.width, 2.0 / frame.height);
    CLI_TRY(svg_put_pixels(svg, frame));
    svg_put(svg, "</g></defs>\n");
    return TRISPAWN_OK;
}

/* `slice` has the colours and opacities of `shapes`. */
static trispawn_status put_slice(writer *to, uint32_t layer, const trispawn_draw_desc *look,
                                 const trispawn_layer *shapes, const trispawn_particles *slice) {
    trispawn_context *context = to->svg.sink->context;
    float inset = look->outline_width * look->scale;
    to->done = layer == to->layer ? to->done : 0;
    to->layer = layer;
    CLI_TRY(trispawn_contours(context, look, shapes, 0, to->whole));
    if (inset > 0)
        CLI_TRY(trispawn_contours(context, look, shapes, inset, to->inner));
    if (inset > 0 && look->fill != TRISPAWN_FILL_FLAT)
        CLI_TRY(trispawn_contours(context, look, shapes, inset / 2, to->halfway));
    for (size_t i = 0; i < slice->count; i++, to->done++) {
        const uint8_t *rgb = slice->color ? slice->color + i * 3 : (const uint8_t *)"\xFF\xFF\xFF";
        svg_shape shape = {look,
                           &to->whole[i],
                           inset > 0 ? &to->inner[i] : NULL,
                           inset > 0 ? &to->halfway[i] : &to->whole[i],
                           (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]),
                           layer,
                           slice->opacity ? slice->opacity[i] : 1,
                           look->fill != TRISPAWN_FILL_FLAT && to->done % look->fill_every == 0};
        if (shape.opacity > 0 && shape.whole->shows)
            CLI_TRY(svg_put_shape(&to->svg, &shape));
    }
    return TRISPAWN_OK;
}

static trispawn_status put_moved(void *user, uint32_t layer, const trispawn_particles *slice) {
    writer *to = user;
    trispawn_draw_desc look = to->svg.picture->looks[layer];
    look.epoch = look.time = 0;
    return put_slice(to, layer, &look,
                     &(trispawn_layer){sizeof(trispawn_layer), .particles = slice}, slice);
}

static trispawn_status put_scenes(writer *to) {
    cli_slicer slicer = {.context = to->svg.sink->context, .moves = true, .shows_progress = true};
    trispawn_set_progress(slicer.context, NULL, NULL);
    CLI_TRY(cli_open_slicer(&slicer, to->svg.picture, SLICE));
    trispawn_status status = cli_for_each_slice(&slicer, to->svg.picture, put_moved, to);
    trispawn_buffer_destroy(slicer.buffer);
    return status;
}

static trispawn_status put_rows(writer *to, const cli_table *table, uint32_t layer) {
    const cli_rows *rows = &table->layers[layer];
    uint64_t count = rows->particles.count;
    for (size_t done = 0; done < count; done += SLICE) {
        if (cli_progress("writing", (double)done / (double)count))
            return TRISPAWN_CANCELLED;
        trispawn_particles slice =
            cli_slice_of(&rows->particles, done, CLI_MIN(count - done, SLICE));
        trispawn_triangles triangles = rows->triangles;
        trispawn_layer shapes = {sizeof shapes, .particles = &slice};
        if (table->has_corners) {
            triangles.corners += 6 * done;
            triangles.count = slice.count;
            shapes = (trispawn_layer){sizeof shapes, .triangles = &triangles};
        }
        CLI_TRY(put_slice(to, layer, &to->svg.picture->looks[layer], &shapes, &slice));
    }
    return TRISPAWN_OK;
}

static trispawn_status put_document(writer *to, const cli_table *table, const char *recipe) {
    svg_document *svg = &to->svg;
    const cli_picture *picture = svg->picture;
    uint32_t width = picture->frame.width, height = picture->frame.height;
    svg_put(svg,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
            "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%u\" height=\"%u\" "
            "viewBox=\"0 0 %u %u\"%s>\n<metadata>",
            width, height, width, height,
            picture->draw.rule == TRISPAWN_RULE_SMOOTH ? "" : " shape-rendering=\"crispEdges\"");
    svg_put_escaped(svg, recipe);
    svg_put(svg, "</metadata>\n");
    for (uint32_t layer = 0; layer < picture->layers; layer++)
        CLI_TRY(define_fill(svg, layer));
    /* A viewer with a window of another shape would show what lies outside the view box. */
    svg_put(svg,
            "<clipPath id=\"t%x-frame\"><rect width=\"%u\" height=\"%u\"/></clipPath>\n"
            "<g clip-path=\"url(#t%x-frame)\">\n",
            svg->tag, width, height, svg->tag);
    CLI_TRY(put_background(svg)); /* within the group, for light to be added to */
    for (uint32_t layer = 0; table && layer < picture->layers; layer++)
        CLI_TRY(put_rows(to, table, layer));
    if (!table)
        CLI_TRY(put_scenes(to));
    svg_put(svg, "</g>\n</svg>\n");
    svg_flush(svg);
    return svg->status;
}

trispawn_status cli_write_svg(cli_sink *sink, const cli_picture *picture, const cli_table *table,
                              const char *recipe) {
    writer *to = calloc(1, sizeof *to);
    if (!to)
        return cli_no_memory();
    to->svg.sink = sink;
    to->svg.picture = picture;
    for (const char *at = recipe; *at; at++) /* FNV-1a */
        to->svg.tag = (to->svg.tag ^ (unsigned char)*at) * 16777619;
    trispawn_status status = put_document(to, table, recipe);
    free(to);
    return status;
}
