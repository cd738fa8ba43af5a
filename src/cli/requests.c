/* From the call's recipe, and the table that it may name, to the library's requests. */
#include <math.h>

#include "cli/tables/table.h"

/* One a frame, and where they are too many for that, ever faster: the first change the most. */
static uint64_t revealed(uint64_t count, double time, double frames) {
    double share = fmin(fmax(time + 1, 0) / frames, 1), singly = fmin((double)count, frames);
    return (uint64_t)(singly * share + ((double)count - singly) * share * share * share + 1e-6);
}

trispawn_status cli_resolve_copy(const cli_call *call, trispawn_context *context,
                                 const trispawn_recipe *recipe, trispawn_requests *requests) {
    TS_TRY(trispawn_recipe_requests(context, recipe, call->command->stages, 0, requests,
                                    sizeof *requests));
    if (call->table)
        cli_use_table(call->table, requests);
    if (call->reveal > 0)
        requests->particles.count =
            revealed(requests->particles.count, requests->draw.time, call->reveal);
    return TRISPAWN_OK;
}

/* Spawning wrote a table's own columns of motion, at birth or at some time. So beside them the
 * scene's options move nothing until a time is given, and then even 0 moves rows at birth. */
static const char *time_for_table(const cli_call *call, const trispawn_requests *requests) {
    const char *time = cli_value(call, "time");
    if (time)
        return cli_is_at_birth(call->table, requests) ? time : NULL;
    bool timeless = strcmp(call->command->name, "draw") == 0 && !cli_value(call, "recipe") &&
                    !cli_value(call, "shutter");
    return timeless && cli_has_motion_columns(call->table) ? "none" : NULL;
}

trispawn_status cli_resolve(cli_call *call, trispawn_requests *requests) {
    TS_TRY(cli_resolve_copy(call, call->context, call->recipe, requests));
    if (call->table || requests->layers->particles || !cli_draws_table(call))
        return TRISPAWN_OK;
    const char *path = call->file ? call->file : trispawn_recipe_get(call->recipe, "csv");
    if (!call->file && strcmp(path, "-") == 0)
        return cli_fail(TRISPAWN_ERROR_FILE, "the recipe's CSV came from a pipe; give it again, as "
                                             "in 'trispawn draw FILE.csv --recipe ...'");
    TS_TRY(cli_load_table(path, &call->table));
    cli_note_overridden(call);
    const char *time = time_for_table(call, requests);
    if (time) {
        TS_TRY(trispawn_recipe_set(call->context, call->recipe, "time", time));
        TS_TRY(trispawn_recipe_requests(call->context, call->recipe, call->command->stages, 0,
                                        requests, sizeof *requests));
    }
    TS_TRY(cli_complete_table(call->context, call->table, requests));
    cli_use_table(call->table, requests);
    return TRISPAWN_OK;
}

uint64_t cli_count_of(const trispawn_requests *requests) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < requests->layer_count; i++)
        count += TS_MIN(requests->scenes[i].count, UINT64_MAX - count);
    return count;
}

/* The GPU takes the picture if any one layer repays it. A table counts as the default scene. */
trispawn_status cli_choose_memory(trispawn_context *context, trispawn_requests *requests,
                                  uint64_t frames) {
    trispawn_memory chosen = TRISPAWN_MEMORY_HOST, own;
    for (uint32_t i = 0; i < requests->layer_count; i++) {
        const trispawn_layer *layer = &requests->layers[i];
        trispawn_spawn_desc rows = TRISPAWN_SPAWN_DESC_INIT;
        rows.count = requests->scenes[i].count;
        if (layer->look->wrap) /* which refuses shapes that are too large for the frame */
            rows.radius = trispawn_uniform(0, 0);
        TS_TRY(trispawn_choose_memory(context,
                                      layer->particles || layer->triangles ? &rows : layer->scene,
                                      layer->look, &requests->frame, frames, &own));
        chosen = TS_MAX(chosen, own);
    }
    requests->frame.memory = chosen;
    return TRISPAWN_OK;
}
