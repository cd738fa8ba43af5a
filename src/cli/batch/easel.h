/* Where a worker draws its lots. */
#ifndef CLI_BATCH_EASEL_H
#define CLI_BATCH_EASEL_H

#include "cli/batch/series.h"

typedef struct cli_easel {
    const cli_series *series;
    trispawn_context *context;
    cli_picture picture; /* of the scene or the time in hand */
    trispawn_buffer *pixels;
    trispawn_recipe *recipe;
    char *recipe_texts;
    const char **recipes;
    size_t recipe_bytes; /* the room for each text */
} cli_easel;

/* For lots of up to `most` pictures. After a failure, too, it must be closed. */
trispawn_status cli_open_easel(cli_easel *easel, const cli_series *series,
                               trispawn_context *context, uint32_t most);
void cli_close_easel(cli_easel *easel);

/* Makes easel->picture that of one scene or frame. It does not use the easel's context, which may
 * be in the middle of a call. */
trispawn_status cli_turn_easel(cli_easel *easel, trispawn_context *context, uint64_t number);

/* Draws the pictures or their id maps, in place of what it drew before. */
trispawn_status cli_draw_lot(cli_easel *easel, const cli_lot *lot, bool ids, trispawn_frame *frame);

/* Fills easel->recipes: for each picture, the one that renders it alone. */
trispawn_status cli_write_recipes(cli_easel *easel, const cli_lot *lot);

#endif
