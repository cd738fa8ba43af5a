#include "cli/picture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

trispawn_status cli_resolve(const cli_call *call, uint32_t stages, cli_picture *picture) {
    bool spawns = stages & TRISPAWN_STAGE_SPAWN, draws = stages & TRISPAWN_STAGE_DRAW;
    picture->frame = (trispawn_frame)TRISPAWN_FRAME_INIT;
    picture->layers = trispawn_recipe_layer_count(call->recipe);
    for (uint32_t i = 0; i < picture->layers; i++) {
        picture->scenes[i] = (trispawn_spawn_desc)TRISPAWN_SPAWN_DESC_INIT;
        picture->scenes[i].count = 0;
        picture->looks[i] = (trispawn_draw_desc)TRISPAWN_DRAW_DESC_INIT;
        CLI_TRY(trispawn_recipe_resolve_layer(call->context, call->recipe, i,
                                              spawns ? &picture->scenes[i] : NULL,
                                              draws ? &picture->looks[i] : NULL));
    }
    picture->draw = picture->looks[0];
    return draws ? trispawn_recipe_resolve(call->context, call->recipe, NULL, NULL, &picture->frame)
                 : TRISPAWN_OK;
}

void cli_layers_of(const cli_picture *picture, trispawn_layer layers[TRISPAWN_MAX_LAYERS]) {
    for (uint32_t i = 0; i < picture->layers; i++)
        layers[i] = (trispawn_layer){
            .size = sizeof *layers, .scene = &picture->scenes[i], .look = &picture->looks[i]};
}

uint64_t cli_count_of(const cli_picture *picture) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < picture->layers; i++)
        count += CLI_MIN(picture->scenes[i].count, UINT64_MAX - count);
    return count;
}

double cli_time_of(const cli_picture *picture) {
    double loop = picture->scenes[0].loop, epoch = picture->draw.epoch;
    return (loop > 0 ? fmod(epoch, loop) : epoch) + picture->draw.time;
}

trispawn_status cli_choose_memory(trispawn_context *context, cli_picture *picture,
                                  uint64_t frames) {
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    cli_layers_of(picture, layers);
    return trispawn_choose_memory_for_layers(context, &picture->draw, layers, picture->layers,
                                             &picture->frame, frames, &picture->frame.memory);
}

/* The whole part and the fraction are spelled apart, so that neither takes the other's digits. */
static void spell_time(char *text, size_t capacity, double whole, float fraction) {
    char digits[TRISPAWN_NUMBER_BYTES];
    bool negative = whole < 0 && fraction > 0;
    (void)trispawn_format_float(digits, fraction);
    if (negative || strchr(digits, 'e'))
        (void)snprintf(digits, sizeof digits, "%.14f", negative ? 1.0 - fraction : fraction);
    (void)snprintf(text, capacity, "%s%.0f%s", whole < 0 ? "-" : "", fabs(whole + negative),
                   digits + 1);
}

trispawn_status cli_set_time(trispawn_context *context, const cli_picture *picture, uint64_t frames,
                             trispawn_recipe *recipe) {
    const trispawn_draw_desc *start = &picture->draw;
    double whole = start->epoch + floorf(start->time) + (double)frames;
    double time = start->epoch + start->time + (double)frames;
    char text[2 * TRISPAWN_NUMBER_BYTES];
    if (fabs(time) > TRISPAWN_MAX_TIME ||
        (trispawn_recipe_version(recipe) == 1 && fabs(time) < 0x1p24))
        (void)trispawn_format_float(text, (float)time);
    else
        spell_time(text, sizeof text, whole, start->time - floorf(start->time));
    return trispawn_recipe_set(context, recipe, "time", text);
}
