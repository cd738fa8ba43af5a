/* Checks a colouring, and turns a palette, a ramp or a picture into a table of colours. */
#include <float.h>
#include <inttypes.h>
#include <trispawn/math/distributions.h>
#include <trispawn/math/generators.h>

#include "core/picture.h"
#include "spawn/oklab.h"
#include "spawn/parts.h"

/* A ramp is a palette of about this many steps, with every stop among them. */
enum { RAMP_STEPS = 4096 };

trispawn_status ts_check_stops(trispawn_context *context, const trispawn_coloring *coloring) {
    if ((unsigned)coloring->along > TRISPAWN_ALONG_AGE)
        return ts_invalid(context, "coloring.along is %d, which is no trispawn_along",
                          (int)coloring->along);
    if (coloring->stop_count - 1 >= TRISPAWN_MAX_STOPS)
        return ts_invalid(context, "color has %u stops, but must have 1 to %d",
                          coloring->stop_count, TRISPAWN_MAX_STOPS);
    if (!coloring->stops)
        return ts_invalid(context, "coloring.stops is NULL");
    TS_TRY(ts_check_pointer(context, coloring->stops, sizeof(uint32_t), TRISPAWN_MEMORY_HOST,
                            "coloring.stops"));
    for (uint32_t i = 0; i < coloring->stop_count; i++)
        if (coloring->stops[i] > 0xFFFFFF)
            return ts_invalid(context, "coloring.stops[%u] is 0x%X, but must be 0xRRGGBB", i,
                              coloring->stops[i]);
    return TRISPAWN_OK;
}

static trispawn_status check_sample(trispawn_context *context, const trispawn_spawn_desc *desc) {
    const trispawn_picture *picture = desc->coloring.picture;
    if (!picture)
        return ts_invalid(context, "color is a sample, but coloring.picture is NULL");
    if (desc->sample_side - 1 >= TS_MIN(picture->width, picture->height))
        return ts_invalid(context,
                          "color samples a window of %" PRIu64
                          " px, but its side must be from 1 to that of the %ux%u picture",
                          desc->sample_side, picture->width, picture->height);
    return TRISPAWN_OK;
}

trispawn_status ts_check_coloring(trispawn_context *context, const trispawn_spawn_desc *desc) {
    const trispawn_channel_range ranges[] = {desc->red, desc->green, desc->blue};
    static const char *const names[] = {"red", "green", "blue"};
    for (int c = 0; c < 3; c++)
        if (ranges[c].lo > ranges[c].hi)
            return ts_invalid(
                context,
                "%s is %d..%d, but in LO..HI the range is reversed: LO must not be above HI",
                names[c], ranges[c].lo, ranges[c].hi);
    switch (desc->coloring.kind) {
    case TRISPAWN_COLORING_CHANNELS:
        return TRISPAWN_OK;
    case TRISPAWN_COLORING_PALETTE:
    case TRISPAWN_COLORING_RAMP:
        return ts_check_stops(context, &desc->coloring);
    case TRISPAWN_COLORING_IMAGE:
        return desc->coloring.picture
                   ? TRISPAWN_OK
                   : ts_invalid(context, "color is an image, but coloring.picture is NULL");
    case TRISPAWN_COLORING_SAMPLE:
        return check_sample(context, desc);
    default:
        return ts_invalid(context, "coloring.kind is %d, which is no trispawn_coloring_kind",
                          (int)desc->coloring.kind);
    }
}

static uint32_t steps_between_stops(const trispawn_coloring *coloring) {
    bool blends = coloring->kind == TRISPAWN_COLORING_RAMP && coloring->stop_count > 1;
    return blends ? RAMP_STEPS / (coloring->stop_count - 1) : 1;
}

static ts_cones cones_of_stop(uint32_t stop) {
    return ts_cones_of((uint8_t[]){(uint8_t)(stop >> 16), (uint8_t)(stop >> 8), (uint8_t)stop});
}

/* Writes the colours after stop `from`, up to but without stop `to`. */
static void blend_stops(uint32_t from, uint32_t to, uint32_t steps, const double *midpoints,
                        uint32_t *words) {
    ts_cones a = cones_of_stop(from), b = cones_of_stop(to);
    for (uint32_t step = 1; step < steps; step++) {
        double light[3];
        ts_blend_cones(&a, &b, (double)step / steps, light);
        words[step] = 0;
        for (int c = 0; c < 3; c++) {
            uint32_t level = 0;
            for (uint32_t bit = 128; bit; bit /= 2)
                level += light[c] >= midpoints[level + bit] ? bit : 0;
            words[step] |= level << 8 * c;
        }
    }
}

static void list_stops(const void *source, uint32_t *words) {
    const trispawn_coloring *coloring = source;
    size_t steps = steps_between_stops(coloring);
    for (size_t i = 0; i < coloring->stop_count; i++)
        words[i * steps] = __builtin_bswap32(coloring->stops[i]) >> 8;
    if (steps == 1)
        return;
    double midpoints[256]; /* the light from which each level is the nearest */
    for (int level = 0; level < 256; level++)
        midpoints[level] = ts_light_of(level - 0.5);
    for (size_t i = 0; i + 1 < coloring->stop_count; i++)
        blend_stops(coloring->stops[i], coloring->stops[i + 1], (uint32_t)steps, midpoints,
                    words + i * steps);
}

static void list_pixels(const void *source, uint32_t *words) {
    const trispawn_picture *picture = source;
    const uint8_t *pixel = picture->pixels;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++, pixel += 4)
        words[i] = pixel[0] | (uint32_t)pixel[1] << 8 | (uint32_t)pixel[2] << 16;
}

static uint64_t key_of_stops(const trispawn_coloring *coloring) {
    uint64_t key = trispawn_scene_seed(0, (uint64_t)coloring->kind << 32 | coloring->stop_count);
    for (uint32_t i = 0; i < coloring->stop_count; i++)
        key = trispawn_scene_seed(0, key + coloring->stops[i]);
    return key | 1;
}

/* The colours span the attribute's range, or the middle 98% of one that has no ends. Along the
 * age, every particle is born with the first. */
static void set_along(trispawn_spawner *spawner, trispawn_along along) {
    const trispawn_sampler *sampler = along == TRISPAWN_ALONG_X   ? &spawner->x
                                      : along == TRISPAWN_ALONG_Y ? &spawner->y
                                                                  : &spawner->radius;
    const uint32_t percent = UINT32_MAX / 100;
    float lo = ts_has_ends(sampler) ? sampler->least : trispawn_sample(sampler, percent);
    float hi = ts_has_ends(sampler) ? sampler->most : trispawn_sample(sampler, ~percent);
    spawner->along = along;
    spawner->along_start = lo;
    spawner->along_scale = lo < hi && along != TRISPAWN_ALONG_AGE
                               ? (float)TS_MIN(spawner->colors.width / ((double)hi - lo), FLT_MAX)
                               : 0;
}

trispawn_status ts_list_colors(trispawn_context *context, ts_use use, trispawn_memory memory,
                               const trispawn_coloring *coloring, trispawn_pixel_table *colors) {
    if (coloring->kind >= TRISPAWN_COLORING_IMAGE) {
        colors->width = coloring->picture->width;
        colors->height = coloring->picture->height;
        return ts_cached_table(context, use, memory, coloring->picture->hash,
                               (size_t)colors->width * colors->height, list_pixels,
                               coloring->picture, &colors->words);
    }
    colors->width = (coloring->stop_count - 1) * steps_between_stops(coloring) + 1;
    colors->height = 1;
    return ts_cached_table(context, use, memory, key_of_stops(coloring), colors->width, list_stops,
                           coloring, &colors->words);
}

static void place_picture(trispawn_spawner *spawner, trispawn_scaling scaling) {
    trispawn_pixel_table *colors = &spawner->colors;
    bool masked = spawner->emitter == TRISPAWN_EMITTER_IMAGE;
    const trispawn_pixel_table *mask = &spawner->shape.mask;
    colors->across = masked ? mask->across : (trispawn_span){0, spawner->width};
    colors->down = masked ? mask->down : (trispawn_span){0, spawner->height};
    /* The mask's place is rounded to whole pixels, and one of its proportions must round alike. */
    bool like_mask =
        masked && (uint64_t)mask->width * colors->height == (uint64_t)mask->height * colors->width;
    if (scaling == TRISPAWN_SCALING_KEEP && !like_mask)
        ts_keep_proportions(colors, true);
}

trispawn_status ts_set_coloring(trispawn_context *context, trispawn_memory memory, uint32_t layer,
                                trispawn_spawner *spawner, const trispawn_spawn_desc *desc) {
    const trispawn_channel_range ranges[] = {desc->red, desc->green, desc->blue};
    const trispawn_coloring *coloring = &desc->coloring;
    trispawn_pixel_table *colors = &spawner->colors;
    for (int c = 0; c < 3; c++) {
        spawner->channel_lo[c] = ranges[c].lo;
        spawner->channel_last[c] = ranges[c].hi - ranges[c].lo;
        spawner->channel_count[c] = (float)(spawner->channel_last[c] + 1);
    }
    spawner->coloring = coloring->kind;
    if (coloring->kind == TRISPAWN_COLORING_CHANNELS)
        return TRISPAWN_OK;
    spawner->coloring = coloring->kind >= TRISPAWN_COLORING_IMAGE ? TRISPAWN_COLORING_IMAGE
                                                                  : TRISPAWN_COLORING_PALETTE;
    TS_TRY(ts_list_colors(context, TS_USE_SPAWN_COLORS + layer, memory, coloring, colors));
    if (spawner->coloring == TRISPAWN_COLORING_PALETTE)
        set_along(spawner, coloring->along);
    else
        place_picture(spawner, desc->scaling);
    if (coloring->kind == TRISPAWN_COLORING_SAMPLE)
        spawner->extra.sample_side = (uint32_t)desc->sample_side;
    return TRISPAWN_OK;
}
