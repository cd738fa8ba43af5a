/* From a picture's file to a recipe that carries its shapes, and from that to a file. */
#include "cli/fit/fit.h"
#include "cli/render.h"
#include "cli/tables/table.h"

static trispawn_frame frame_of(const trispawn_picture *picture) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.channels = 4;
    frame.pixels = (uint8_t *)trispawn_picture_pixels(picture, &frame.width, &frame.height);
    return frame;
}

/* The size comes first, so that a scale that is too large is refused before the search. */
static trispawn_status fit_into(cli_call *call, const trispawn_fit_desc *desc,
                                const trispawn_frame *picture, const trispawn_particles *shapes) {
    trispawn_context *context = call->context;
    char text[2 * TS_NUMBER_BYTES];
    uint32_t background;
    (void)snprintf(text, sizeof text, "%ux%u", picture->width, picture->height);
    TS_TRY(desc->width ? TRISPAWN_OK : trispawn_recipe_set(context, call->recipe, "size", text));
    TS_TRY(trispawn_recipe_resolve(context, call->recipe, NULL, NULL,
                                   &(trispawn_frame)TRISPAWN_FRAME_INIT));
    trispawn_set_progress(context, call->progress, "fitting");
    TS_TRY(trispawn_fit(context, desc, picture, shapes, &background));
    (void)snprintf(text, sizeof text, "#%06x", background);
    TS_TRY(trispawn_recipe_set(context, call->recipe, "background",
                               background == TRISPAWN_FIT_TRANSPARENT ? "transparent" : text));
    return trispawn_recipe_set_particles(context, call->recipe, shapes);
}

trispawn_status cli_fit_picture(cli_call *call, const cli_fitting *fitting, const char *path) {
    trispawn_fit_desc desc = fitting->desc;
    trispawn_particles shapes = TRISPAWN_PARTICLES_INIT;
    trispawn_frame weights = frame_of(fitting->weights);
    trispawn_picture *picture;
    trispawn_buffer *arrays = NULL;
    desc.weights = fitting->weights ? &weights : NULL;
    shapes.count = desc.count;
    trispawn_set_progress(call->context, call->progress, "reading");
    TS_TRY(trispawn_picture_load(call->context, path, &picture));
    trispawn_frame frame = frame_of(picture);
    trispawn_status status = trispawn_alloc_for_fit(call->context, &desc, &shapes, &arrays);
    if (status == TRISPAWN_OK)
        status = fit_into(call, &desc, &frame, &shapes);
    trispawn_buffer_destroy(arrays);
    trispawn_picture_destroy(picture);
    return status;
}

trispawn_status cli_check_fitted(const cli_call *call, const char *path) {
    trispawn_encode_desc encode = TRISPAWN_ENCODE_DESC_INIT;
    return cli_is_picture_name(path) ? cli_picture_flags(call, path, &encode) : TRISPAWN_OK;
}

trispawn_status cli_write_fitted(cli_call *call, const char *path) {
    return cli_is_picture_name(path) ? cli_write_picture(call, path)
                                     : cli_write_table(call, path, cli_value(call, "time"));
}
