/* Where a worker draws its work items. */
#ifndef TS_CLI_BATCH_RENDER_TARGET_H
#define TS_CLI_BATCH_RENDER_TARGET_H

#include "cli/batch/series.h"

typedef struct cli_render_target {
    const cli_series *series;
    trispawn_context *context;
    trispawn_requests requests; /* of the scene or the time in hand */
    /* Of the work item in hand. Without annotations the last two have no pixels, and without
     * wrapping they are the same. */
    trispawn_frame pictures, ids, instances;
    trispawn_buffer *pixels;
    trispawn_recipe *recipe;
    char *recipe_texts;
    const char **recipes;
    size_t recipe_bytes; /* the room for each text */
} cli_render_target;

/* For work items of up to `most` pictures. After a failure, too, it must be closed. */
trispawn_status cli_open_target(cli_render_target *target, const cli_series *series,
                                trispawn_context *context, uint32_t most);
void cli_close_target(cli_render_target *target);

/* Makes the requests those of one scene or frame. It does not use the target's context, which may
 * be in the middle of a call. */
trispawn_status cli_aim_target(cli_render_target *target, trispawn_context *context,
                               uint64_t number);

/* Draws the pictures, and if asked their id maps, in place of what it drew before. */
trispawn_status cli_draw_item(cli_render_target *target, const cli_work_item *item, bool annotated);

/* Fills target->recipes: for each picture, the one that renders it alone. */
trispawn_status cli_write_recipes(cli_render_target *target, const cli_work_item *item);

#endif
