#include "fitting.h"

#include <math.h>
#include <stdlib.h>

trispawn_frame blotted_pictures(uint32_t width, uint32_t height, uint32_t channels, uint32_t count,
                                uint64_t seed) {
    trispawn_frame frame =
        new_frame(width, height * count, channels, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    for (uint32_t y = 0; y < frame.height; y++)
        for (uint32_t x = 0; x < width; x++)
            for (uint32_t c = 0; c < 3; c++)
                *channel_at(&frame, x, y, c) =
                    (uint8_t)(c % 2 ? 200 * x / width : 200 * y / frame.height);
    for (uint32_t blot = 0; blot < 14 * count; blot++) {
        const int cx = (int)random_below(&seed, width), cy = (int)random_below(&seed, frame.height);
        const int reach = 1 + (int)random_below(&seed, width / 5 + 1);
        const uint32_t color = next_random(&seed) | (blot % 2 ? 0xFF000000 : 0);
        for (int y = 0; y < (int)frame.height; y++)
            for (int x = 0; x < (int)width; x++)
                if ((x - cx) * (x - cx) + (y - cy) * (y - cy + x - cx) < reach * reach)
                    for (uint32_t c = 0; c < channels; c++)
                        *channel_at(&frame, x, y, c) = (uint8_t)(color >> 8 * c);
    }
    frame.height = height;
    frame.count = count;
    frame.frame_pitch = frame.row_pitch * height;
    return frame;
}

void fill_rectangle(const trispawn_frame *frame, uint32_t x, uint32_t y, uint32_t width,
                    uint32_t height, uint32_t color) {
    for (uint32_t i = 0; i < width * height; i++)
        for (uint32_t c = 0; c < frame->channels; c++)
            *channel_at(frame, x + i % width, y + i / width, c) = (uint8_t)(color >> (24 - 8 * c));
}

trispawn_frame flat_picture(uint32_t width, uint32_t height, uint32_t color) {
    trispawn_frame frame = new_frame(width, height, 4, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    fill_rectangle(&frame, 0, 0, width, height, color);
    return frame;
}

trispawn_fit_desc quick_fit(uint32_t count, uint32_t shapes) {
    trispawn_fit_desc desc = TRISPAWN_FIT_DESC_INIT;
    desc.count = count;
    desc.shapes = shapes;
    desc.effort = 1;
    return desc;
}

static trispawn_frame copy_to(trispawn_context *context, trispawn_memory memory,
                              const trispawn_frame *frame, trispawn_buffer **buffer) {
    trispawn_frame copy = *frame;
    copy.memory = memory;
    assert_ok(context, trispawn_alloc_frame(context, &copy, buffer));
    assert_ok(context, trispawn_copy_frame(context, &copy, frame));
    return copy;
}

fitted fit_in(trispawn_context *context, trispawn_memory memory, const trispawn_fit_desc *desc,
              const trispawn_frame *pictures) {
    fitted fit = {*desc, TRISPAWN_PARTICLES_INIT, NULL, {0}};
    trispawn_buffer *buffers[3] = {NULL};
    trispawn_fit_desc own = *desc;
    trispawn_frame there = copy_to(context, memory, pictures, &buffers[0]), weights;
    if (desc->weights) {
        weights = copy_to(context, memory, desc->weights, &buffers[1]);
        own.weights = &weights;
    }
    assert_true(pictures->count <= MOST_FITTED);
    fit.particles.count = (uint64_t)desc->count * pictures->count;
    trispawn_particles rows = fit.particles;
    rows.memory = memory;
    assert_ok(context, trispawn_alloc_for_fit(context, desc, &rows, &buffers[2]));
    assert_ok(context, trispawn_alloc_for_fit(context, desc, &fit.particles, &fit.buffer));
    assert_ok(context, trispawn_fit(context, &own, &there, &rows, fit.backgrounds));
    assert_ok(context, trispawn_copy_particles(context, &fit.particles, &rows));
    for (int i = 0; i < 3; i++)
        trispawn_buffer_destroy(buffers[i]);
    return fit;
}

uint64_t hash_of_fit(const fitted *fit, uint32_t picture) {
    const size_t rows = fit->desc.count, first = picture * rows;
    uint64_t hash =
        fit->backgrounds[picture] + hash_bytes(fit->particles.color + 3 * first, 3 * rows);
    for (size_t i = 0; trispawn_attribute_at(i); i++) {
        const float *array = *trispawn_array_of(&fit->particles, trispawn_attribute_at(i));
        if (array)
            hash = 31 * hash + hash_bytes(array + first, rows * sizeof *array);
    }
    return hash;
}

trispawn_frame draw_fit(trispawn_context *context, const fitted *fit, uint32_t width,
                        uint32_t height, uint32_t channels) {
    trispawn_frame frame = new_frame(width, height, channels, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    trispawn_particles first = fit->particles;
    first.count = fit->desc.count;
    desc.blend = fit->desc.low_poly ? TRISPAWN_BLEND_MESH : TRISPAWN_BLEND_OVER;
    if (fit->backgrounds[0] == TRISPAWN_FIT_TRANSPARENT)
        desc.background = TRISPAWN_BACKGROUND_TRANSPARENT;
    else
        desc.background_color = fit->backgrounds[0];
    assert_ok(context, trispawn_draw_particles(context, &desc, &first, &frame));
    return frame;
}

static double premultiplied(const trispawn_frame *frame, size_t x, size_t y, size_t c) {
    const double alpha = frame->channels == 4 && c < 3 ? *channel_at(frame, x, y, 3) / 255.0 : 1;
    return *channel_at(frame, x, y, c) * alpha;
}

double error_between(const trispawn_frame *a, const trispawn_frame *b, uint32_t from, uint32_t to) {
    double sum = 0;
    for (size_t y = 0; y < a->height; y++)
        for (size_t x = from; x < to; x++)
            for (size_t c = 0; c < a->channels; c++)
                sum += pow(premultiplied(a, x, y, c) - premultiplied(b, x, y, c), 2);
    return sqrt(sum / ((double)a->height * (to - from) * a->channels));
}
