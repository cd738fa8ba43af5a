#include "cli/batch/easel.h"

#include <stdlib.h>

trispawn_status cli_open_easel(cli_easel *easel, const cli_series *series,
                               trispawn_context *context, uint32_t most) {
    *easel = (cli_easel){.series = series, .context = context, .picture = series->picture};
    const trispawn_frame *frame = &series->picture.frame;
    CLI_TRY(
        trispawn_alloc(context, frame->memory, cli_picture_bytes(frame) * most, &easel->pixels));
    CLI_TRY(trispawn_recipe_clone(context, series->call->recipe, &easel->recipe));
    easel->recipe_bytes =
        trispawn_recipe_write(easel->recipe, NULL, 0) + 3 * (size_t)TRISPAWN_NUMBER_BYTES;
    easel->recipe_texts = calloc(most, easel->recipe_bytes);
    easel->recipes = calloc(most, sizeof *easel->recipes);
    return easel->recipe_texts && easel->recipes ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_easel(cli_easel *easel) {
    free(easel->recipes);
    free(easel->recipe_texts);
    trispawn_recipe_destroy(easel->recipe);
    trispawn_buffer_destroy(easel->pixels);
}

static trispawn_status turn_recipe(cli_easel *easel, trispawn_context *context, uint64_t number) {
    char value[TRISPAWN_NUMBER_BYTES];
    if (easel->series->animated)
        return cli_set_time(context, &easel->series->picture, number, easel->recipe);
    (void)trispawn_format_integer(value, number);
    return trispawn_recipe_set(context, easel->recipe, "scene", value);
}

trispawn_status cli_turn_easel(cli_easel *easel, trispawn_context *context, uint64_t number) {
    if (easel->series->animated) {
        CLI_TRY(turn_recipe(easel, context, number));
        return trispawn_recipe_resolve(context, easel->recipe, NULL, &easel->picture.draw, NULL);
    }
    for (uint32_t i = 0; i < easel->picture.layers; i++)
        easel->picture.scenes[i].scene = number;
    return TRISPAWN_OK;
}

static trispawn_status draw_from(cli_easel *easel, uint64_t number, bool ids,
                                 const trispawn_frame *frame) {
    CLI_TRY(cli_turn_easel(easel, easel->context, number));
    const cli_picture *picture = &easel->picture;
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    trispawn_draw_desc draw = picture->draw;
    draw.rule = ids ? TRISPAWN_RULE_IDS : draw.rule;
    cli_layers_of(picture, layers);
    return trispawn_draw_layers(easel->context, &draw, layers, picture->layers, frame);
}

trispawn_status cli_draw_lot(cli_easel *easel, const cli_lot *lot, bool ids,
                             trispawn_frame *frame) {
    *frame = easel->picture.frame;
    frame->pixels = trispawn_buffer_data(easel->pixels);
    frame->channels = ids ? 3 : frame->channels;
    trispawn_frame one = *frame;
    frame->count = lot->count;
    if (!easel->series->animated)
        return draw_from(easel, lot->first, ids, frame);
    for (uint32_t i = 0; i < frame->count; i++, one.pixels += cli_picture_bytes(frame))
        CLI_TRY(draw_from(easel, lot->first + i, ids, &one));
    return TRISPAWN_OK;
}

trispawn_status cli_write_recipes(cli_easel *easel, const cli_lot *lot) {
    for (uint32_t i = 0; i < lot->count; i++) {
        char *text = easel->recipe_texts + i * easel->recipe_bytes;
        CLI_TRY(turn_recipe(easel, easel->context, lot->first + i));
        (void)trispawn_recipe_write(easel->recipe, text, easel->recipe_bytes);
        easel->recipes[i] = text;
    }
    return TRISPAWN_OK;
}
