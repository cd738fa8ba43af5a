/* The calls of the page that need the library's structs. library.js makes the others directly. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trispawn.h>

#define EXPORT __attribute__((used, visibility("default")))
#define TRY(call)                                                                                  \
    do {                                                                                           \
        trispawn_status failure = (call);                                                          \
        if (failure != TRISPAWN_OK)                                                                \
            return failure;                                                                        \
    } while (0)

enum { BOTH_STAGES = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW };

static trispawn_requests requests;
static trispawn_frame frame; /* the last one drawn */
static trispawn_buffer *pixels;
static size_t capacity;

/* The page gives the RGBA pixels that the browser decoded from a file, or NULL. */
typedef uint8_t *decoded_fn(const char *path, uint32_t size[2]);
static decoded_fn *decoded;

EXPORT void web_set_decoder(decoded_fn *decoder) {
    decoded = decoder;
}

trispawn_status __real_trispawn_picture_load(trispawn_context *, const char *, trispawn_picture **);

/* The file itself is there too, so a recipe records the checksum that the command expects. */
trispawn_status __wrap_trispawn_picture_load(trispawn_context *context, const char *path,
                                             trispawn_picture **picture) {
    trispawn_frame given = TRISPAWN_FRAME_INIT;
    uint32_t size[2];
    given.pixels = decoded(path, size);
    if (!given.pixels)
        return __real_trispawn_picture_load(context, path, picture); /* which says why not */
    given.width = size[0];
    given.height = size[1];
    given.channels = 4;
    trispawn_status status = trispawn_picture_create(context, &given, picture);
    free(given.pixels);
    return status;
}

static trispawn_status resolve(trispawn_context *context, const trispawn_recipe *recipe,
                               uint32_t stages) {
    return trispawn_recipe_requests(context, recipe, stages, 0, &requests, sizeof requests);
}

/* NULL past the last, and for a recipe that names no layer. */
EXPORT const char *web_layer_name(trispawn_context *context, const trispawn_recipe *recipe,
                                  uint32_t layer) {
    bool exists = resolve(context, recipe, 0) == TRISPAWN_OK && layer < requests.layer_count;
    return exists ? requests.scenes[layer].layer : NULL;
}

/* Checks the options together. Gives the picture's width, height, scale and duration in frames. */
EXPORT trispawn_status web_measure(trispawn_context *context, const trispawn_recipe *recipe,
                                   double measures[4]) {
    TRY(resolve(context, recipe, BOTH_STAGES));
    measures[0] = requests.frame.width;
    measures[1] = requests.frame.height;
    measures[2] = requests.draw.scale;
    measures[3] = requests.duration;
    return TRISPAWN_OK;
}

/* There is always room for four channels. */
static trispawn_status draw(trispawn_context *context, const trispawn_recipe *recipe) {
    TRY(resolve(context, recipe, BOTH_STAGES));
    frame = requests.frame;
    if ((uint64_t)frame.width * frame.height > capacity) {
        trispawn_frame room = frame;
        room.channels = 4;
        trispawn_buffer_destroy(pixels);
        capacity = 0;
        TRY(trispawn_alloc_frame(context, &room, &pixels));
        capacity = (size_t)frame.width * frame.height;
    }
    frame.pixels = trispawn_buffer_data(pixels);
    return trispawn_render_recipe(context, recipe, 0, &frame);
}

/* In place, from the end. Drawing RGB and widening it is faster than drawing RGBA. */
static void add_alpha(void) {
    typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
    const bytes opaque = {255};
    uint8_t *all = frame.pixels;
    size_t left = (size_t)frame.width * frame.height;
    for (; left >= 4; left -= 4) {
        bytes rgb = *(bytes *)(all + 3 * (left - 4));
        *(bytes *)(all + 4 * (left - 4)) = __builtin_shufflevector(
            rgb, opaque, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16);
    }
    while (left-- > 0) {
        memmove(all + 4 * left, all + 3 * left, 3);
        all[4 * left + 3] = 255;
    }
}

/* Gives the width, the height and the address of RGBA pixels, which last until the next call. */
EXPORT trispawn_status web_draw(trispawn_context *context, const trispawn_recipe *recipe,
                                uintptr_t picture[3]) {
    TRY(draw(context, recipe));
    if (frame.channels == 3)
        add_alpha();
    picture[0] = frame.width;
    picture[1] = frame.height;
    picture[2] = (uintptr_t)frame.pixels;
    return TRISPAWN_OK;
}

typedef struct sink {
    trispawn_write_fn write;
} sink;

static int write_file(void *user, uint32_t index, const void *file, size_t bytes) {
    (void)index;
    return ((sink *)user)->write(NULL, file, bytes);
}

/* `text` is the recipe that the file carries. */
EXPORT trispawn_status web_write_png(trispawn_context *context, const trispawn_recipe *recipe,
                                     const char *text, trispawn_write_fn write) {
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.recipes = &text;
    TRY(draw(context, recipe));
    return trispawn_encode(context, &desc, &frame, write_file, &(sink){write});
}

EXPORT trispawn_status web_write_svg(trispawn_context *context, const trispawn_recipe *recipe,
                                     const char *text, trispawn_write_fn write) {
    TRY(resolve(context, recipe, BOTH_STAGES));
    return trispawn_write_svg(context, &requests.draw, requests.layers, requests.layer_count,
                              &requests.frame, text, write, NULL);
}

static struct {
    trispawn_frame picture;
    trispawn_particles shapes;
    trispawn_buffer *arrays;
    uint32_t background;
} fitted;

/* Fits RGBA pixels. The other arguments are fields of a trispawn_fit_desc. */
EXPORT trispawn_status web_fit(trispawn_context *context, uint8_t *rgba, uint32_t width,
                               uint32_t height, uint32_t count, uint32_t shapes, uint32_t low_poly,
                               uint32_t effort) {
    trispawn_fit_desc desc = TRISPAWN_FIT_DESC_INIT;
    desc.count = count;
    desc.shapes = shapes;
    desc.low_poly = low_poly;
    desc.effort = effort;
    fitted.picture = (trispawn_frame)TRISPAWN_FRAME_INIT;
    fitted.picture.pixels = rgba;
    fitted.picture.width = width;
    fitted.picture.height = height;
    fitted.picture.channels = 4;
    fitted.shapes = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    fitted.shapes.count = count;
    trispawn_buffer_destroy(fitted.arrays);
    TRY(trispawn_alloc_for_fit(context, &desc, &fitted.shapes, &fitted.arrays));
    return trispawn_fit(context, &desc, &fitted.picture, &fitted.shapes, &fitted.background);
}

/* Gives a recipe the shapes so far. During a report of progress, it needs a context of its own. */
EXPORT trispawn_status web_carry_fitted(trispawn_context *context, trispawn_recipe *recipe) {
    char size[32], background[32] = "transparent";
    (void)snprintf(size, sizeof size, "%ux%u", fitted.picture.width, fitted.picture.height);
    if (fitted.background != TRISPAWN_FIT_TRANSPARENT)
        (void)snprintf(background, sizeof background, "#%06x", fitted.background);
    TRY(trispawn_recipe_set(context, recipe, "size", size));
    TRY(trispawn_recipe_set(context, recipe, "background", background));
    return trispawn_recipe_set_particles(context, recipe, &fitted.shapes);
}
