/* What a recipe asks to be drawn, as the library's requests. */
#ifndef TRISPAWN_CLI_PICTURE_H
#define TRISPAWN_CLI_PICTURE_H

#include "cli/cli.h"

typedef struct cli_picture {
    trispawn_draw_desc draw;
    trispawn_frame frame; /* with no pixels */
    uint32_t layers;
    trispawn_spawn_desc scenes[TRISPAWN_MAX_LAYERS]; /* empty, unless it spawns */
    trispawn_draw_desc looks[TRISPAWN_MAX_LAYERS];
} cli_picture;

/* `stages` are the trispawn_stage bits of the options that it needs. The picture points into the
 * recipe. */
trispawn_status cli_resolve(const cli_call *call, uint32_t stages, cli_picture *picture);

/* Points the layers at the picture's scenes and looks. */
void cli_layers_of(const cli_picture *picture, trispawn_layer layers[TRISPAWN_MAX_LAYERS]);

/* The particles of all the layers, or UINT64_MAX if there are more. */
uint64_t cli_count_of(const cli_picture *picture);

/* The time, less any whole loops. */
double cli_time_of(const cli_picture *picture);

/* Sets picture->frame.memory, for drawing it `frames` times. */
trispawn_status cli_choose_memory(trispawn_context *context, cli_picture *picture, uint64_t frames);

/* Sets the time of `recipe` to `frames` after the picture's. */
trispawn_status cli_set_time(trispawn_context *context, const cli_picture *picture, uint64_t frames,
                             trispawn_recipe *recipe);

#endif
