/* A picture as SVG 1.1. */
#include <stdlib.h>

#include "core/c_locale.h"
#include "draw/pictures/sprites.h"
#include "encode/svg/document.h"

enum { SLICE = 1 << 14 };

/* A background that is no plain colour is embedded as the picture of an empty scene. */
static trispawn_status put_background(svg_document *svg) {
    const trispawn_draw_desc *desc = &svg->job.desc;
    trispawn_context *context = svg->job.context;
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.width = svg->job.frame.width;
    frame.height = svg->job.frame.height;
    frame.channels = svg->job.frame.channels;
    if (desc->background == TRISPAWN_BACKGROUND_COLOR)
        svg_put(svg, "<rect width=\"%u\" height=\"%u\" fill=\"#%06x\"/>\n", frame.width,
                frame.height, desc->background_color);
    if (desc->background == TRISPAWN_BACKGROUND_COLOR ||
        desc->background == TRISPAWN_BACKGROUND_TRANSPARENT)
        return TRISPAWN_OK;
    trispawn_particles none = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *pixels;
    TS_TRY(trispawn_alloc_frame(context, &frame, &pixels));
    trispawn_status status = trispawn_draw_particles(context, desc, &none, &frame);
    if (status == TRISPAWN_OK)
        status = svg_put_pixels(svg, frame);
    trispawn_buffer_destroy(pixels);
    return status;
}

/* A picture over the square from -1 to 1. */
static trispawn_status define_fill(svg_document *svg, uint32_t id, const void *pixels,
                                   uint32_t width, uint32_t height) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.channels = 4;
    frame.pixels = (uint8_t *)pixels;
    frame.width = width;
    frame.height = height;
    svg_put(svg, "<defs><g id=\"t%x-fill%u\" transform=\"matrix(%.9g 0 0 %.9g -1 -1)\">\n",
            svg->tag, id, 2.0 / frame.width, 2.0 / frame.height);
    TS_TRY(svg_put_pixels(svg, frame));
    svg_put(svg, "</g></defs>\n");
    return TRISPAWN_OK;
}

/* A picture of a set is defined before the first shape that takes it. */
static trispawn_status use_sprite(svg_document *svg, uint32_t layer, uint32_t index, uint32_t *id) {
    *id = index * TRISPAWN_MAX_LAYERS + layer;
    if (svg->defined[index])
        return TRISPAWN_OK;
    svg->defined[index] = true;
    ts_lease lease;
    trispawn_status status =
        ts_lease_pixels(svg->job.context, svg->layers[layer].fill_set, index, &lease);
    if (status == TRISPAWN_OK)
        status = define_fill(svg, *id, lease.textures[index].texels, lease.textures[index].width,
                             lease.textures[index].height);
    ts_end_lease(&lease);
    return status;
}

static trispawn_status put_element(svg_document *svg, uint32_t layer, const ts_pass *slice,
                                   size_t i) {
    const ts_style *style = &slice->style;
    trispawn_contour whole, inner, halfway;
    bool is_shape, outlined = style->outline_width > 0;
    if (!ts_contour_at(&slice->source, i, &whole, &is_shape).finite || !is_shape)
        return ts_report_fault(
            svg->job.context,
            ts_fault(is_shape ? TS_FAULT_NOT_FINITE : TS_FAULT_NO_SHAPE, slice->first + i));
    trispawn_vertex color = ts_vertex_color(&slice->source.particles, i);
    svg_shape shape = {style,
                       &whole,
                       outlined ? &inner : NULL,
                       outlined ? &halfway : &whole,
                       (uint32_t)(color.red << 16 | color.green << 8 | color.blue),
                       layer,
                       ts_value_at(slice->source.particles.opacity, i, 1),
                       ts_is_filled(style, slice->first + i)};
    if (!(shape.opacity > 0) || !whole.shows)
        return TRISPAWN_OK;
    if (shape.filled && slice->source.sprites)
        TS_TRY(use_sprite(svg, layer, ts_sprite_at(slice->source.sprites, i), &shape.fill_id));
    if (outlined)
        ts_inset(&whole, style->outline_width, &inner);
    if (outlined && shape.filled)
        ts_inset(&whole, style->outline_width / 2, &halfway);
    return svg_put_shape(svg, &shape);
}

static trispawn_status put_layer(svg_document *svg, uint32_t layer) {
    const ts_draw_job *job = &svg->job;
    const ts_layer *own = &svg->layers[layer];
    ts_pass slice = {.frame = job->frame};
    ts_sprites sprites = own->sprites;
    free(svg->defined);
    svg->defined = calloc(sprites.count + 1, sizeof *svg->defined);
    if (!svg->defined)
        return ts_fail(job->context, TRISPAWN_ERROR_MEMORY, "out of memory for an SVG");
    for (uint64_t done = 0; done < own->count; done += SLICE) {
        TS_TRY(ts_progress(job->context, (double)(own->style.below + done) / (double)job->count));
        ts_slice part = {layer, (uint32_t)TS_MIN(own->count - done, SLICE), done};
        TS_TRY(ts_fetch_slices(job, TRISPAWN_MEMORY_HOST, 0, &part, 1, &slice));
        sprites.first = own->sprites.first + done;
        if (own->fill_set)
            TS_TRY(ts_size_sprites(job->context, own->fill_set, &sprites, &slice.source));
        for (size_t i = 0; i < slice.count; i++)
            TS_TRY(put_element(svg, layer, &slice, i));
    }
    return TRISPAWN_OK;
}

static trispawn_status put_document(svg_document *svg, const char *recipe) {
    const ts_draw_job *job = &svg->job;
    uint32_t width = job->frame.width, height = job->frame.height;
    for (const char *at = recipe; at && *at; at++) /* FNV-1a */
        svg->tag = (svg->tag ^ (unsigned char)*at) * 16777619;
    svg_put(svg,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
            "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%u\" height=\"%u\" "
            "viewBox=\"0 0 %u %u\"%s>\n",
            width, height, width, height,
            job->desc.rule == TRISPAWN_RULE_SMOOTH ? "" : " shape-rendering=\"crispEdges\"");
    if (recipe) {
        svg_put(svg, "<metadata>");
        svg_put_escaped(svg, recipe);
        svg_put(svg, "</metadata>\n");
    }
    for (uint32_t layer = 0; layer < job->layer_count; layer++) {
        const trispawn_picture *picture = svg->layers[layer].fill_picture;
        if (picture)
            TS_TRY(define_fill(svg, layer, picture->pixels, picture->width, picture->height));
    }
    /* A viewer with a window of another shape would show what lies outside the view box. */
    svg_put(svg,
            "<clipPath id=\"t%x-frame\"><rect width=\"%u\" height=\"%u\"/></clipPath>\n"
            "<g clip-path=\"url(#t%x-frame)\">\n",
            svg->tag, width, height, svg->tag);
    TS_TRY(put_background(svg));
    for (uint32_t layer = 0; layer < job->layer_count; layer++)
        TS_TRY(put_layer(svg, layer));
    svg_put(svg, "</g>\n</svg>\n");
    svg_flush(svg);
    return svg->status;
}

static trispawn_status read_job(ts_draw_job *job, const trispawn_draw_desc *desc,
                                const trispawn_layer *layers, uint32_t count,
                                const trispawn_frame *frame) {
    trispawn_context *context = job->context;
    TS_TRY(ts_read_frame_layout(context, &job->frame, frame));
    TS_TRY(ts_read_draw_job(job, desc, layers, count));
    if (job->frame.count != 1 || ts_job_reads(job, TRISPAWN_MEMORY_DEVICE) ||
        job->desc.background == TRISPAWN_BACKGROUND_FRAME)
        return ts_invalid(context, "an SVG is one picture, of arrays in host memory, with a "
                                   "background of its own");
    if (job->desc.rule == TRISPAWN_RULE_IDS)
        return ts_invalid(context, "an SVG cannot hold an id map: use a PNG");
    if (job->desc.shutter > 0)
        return ts_invalid(context,
                          "an SVG cannot hold the blur of --shutter: use a PNG, or --streak");
    for (uint32_t i = 0; i < count; i++)
        if (job->layers[i].style.blend == TRISPAWN_BLEND_ADD)
            return ts_invalid(context, "an SVG cannot hold --blend add, which each viewer shows "
                                       "differently: use a PNG, or --blend over");
    return TRISPAWN_OK;
}

trispawn_status trispawn_write_svg(trispawn_context *context, const trispawn_draw_desc *desc,
                                   const trispawn_layer *layers, uint32_t count,
                                   const trispawn_frame *frame, const char *recipe,
                                   trispawn_write_fn write, void *user) {
    TS_TRY(ts_enter(context));
    if (!write)
        return ts_invalid(context, "write is NULL");
    svg_document *svg = calloc(1, sizeof *svg);
    if (!svg)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for an SVG");
    svg->write = write;
    svg->user = user;
    svg->job = (ts_draw_job){.context = context, .layers = svg->layers};
    locale_t previous = ts_enter_c_locale();
    trispawn_status status = read_job(&svg->job, desc, layers, count, frame);
    if (status == TRISPAWN_OK)
        status = put_document(svg, recipe);
    ts_leave_c_locale(previous);
    free(svg->defined);
    free(svg);
    return status;
}
