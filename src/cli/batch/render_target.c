#include "cli/batch/render_target.h"

#include <stdlib.h>

static trispawn_status find_pixels(cli_render_target *target, uint32_t most) {
    const cli_series *series = target->series;
    target->pictures = target->ids = series->requests.frame;
    target->ids.channels = 3;
    size_t maps = !cli_has_boxes(series) ? series->writes[CLI_IDS] : 1 + series->requests.draw.wrap;
    size_t bytes = TS_ROUND_UP(cli_picture_bytes(&target->pictures) * most, 256),
           map_bytes = TS_ROUND_UP(cli_picture_bytes(&target->ids) * most, 256);
    TS_TRY(trispawn_alloc(target->context, target->pictures.memory, bytes + maps * map_bytes,
                          &target->pixels));
    target->pictures.pixels = trispawn_buffer_data(target->pixels);
    target->ids.pixels = maps ? target->pictures.pixels + bytes : NULL;
    target->instances = target->ids;
    if (maps > 1)
        target->instances.pixels += map_bytes;
    return TRISPAWN_OK;
}

trispawn_status cli_open_target(cli_render_target *target, const cli_series *series,
                                trispawn_context *context, uint32_t most) {
    char path[TS_PATH_BYTES];
    target->series = series;
    target->context = context;
    TS_TRY(find_pixels(target, most));
    TS_TRY(trispawn_recipe_clone(context, series->call->recipe, &target->recipe));
    if (!cli_is_streamed(series)) { /* all the pictures lie equally deep */
        path[ts_folder_length(cli_file_path(path, series, 0, CLI_PICTURE))] = '\0';
        TS_TRY(trispawn_recipe_set_output(context, target->recipe, path));
    }
    TS_TRY(cli_resolve_copy(series->call, context, target->recipe, &target->requests));
    target->recipe_bytes = trispawn_recipe_write(target->recipe, NULL, 0) + TS_NUMBER_BYTES;
    target->recipe_texts = calloc(most, target->recipe_bytes);
    target->recipes = calloc(most, sizeof *target->recipes);
    return target->recipe_texts && target->recipes ? TRISPAWN_OK : cli_no_memory();
}

void cli_close_target(cli_render_target *target) {
    free(target->recipes);
    free(target->recipe_texts);
    trispawn_recipe_destroy(target->recipe);
    trispawn_buffer_destroy(target->pixels);
}

static trispawn_status aim_recipe(cli_render_target *target, trispawn_context *context,
                                  uint64_t number) {
    const cli_series *series = target->series;
    char value[TS_NUMBER_BYTES];
    if (series->step)
        ts_put_double(&(ts_text){value, sizeof value, 0},
                      series->start + (double)number * series->step);
    else
        (void)ts_format_integer(value, number);
    return trispawn_recipe_set(context, target->recipe, series->step ? "time" : "scene", value);
}

trispawn_status cli_aim_target(cli_render_target *target, trispawn_context *context,
                               uint64_t number) {
    if (target->series->step) {
        TS_TRY(aim_recipe(target, context, number));
        return cli_resolve_copy(target->series->call, context, target->recipe, &target->requests);
    }
    for (uint32_t i = 0; i < target->requests.layer_count; i++)
        target->requests.scenes[i].scene = number;
    return TRISPAWN_OK;
}

/* Draws `count` of the item's pictures, from its `first` on. */
static trispawn_status draw_some(cli_render_target *target, const cli_work_item *item,
                                 uint32_t first, uint32_t count, bool annotated) {
    const trispawn_requests *all = &target->requests;
    trispawn_frame frames[] = {target->pictures, target->ids, target->instances};
    for (size_t i = 0; i < (annotated ? TS_COUNT_OF(frames) : 1); i++) {
        frames[i].pixels += first * cli_picture_bytes(&frames[i]);
        frames[i].count = count;
    }
    TS_TRY(cli_aim_target(target, target->context, item->first + first));
    if (!annotated)
        return cli_draw_requests(target->context, all, frames);
    return trispawn_annotate(target->context, &all->draw, all->layers, all->layer_count, frames,
                             frames + 1, frames[2].pixels != frames[1].pixels ? frames + 2 : NULL);
}

trispawn_status cli_draw_item(cli_render_target *target, const cli_work_item *item,
                              bool annotated) {
    uint32_t at_once = target->series->step ? 1 : item->count;
    target->pictures.count = target->ids.count = target->instances.count = item->count;
    for (uint32_t i = 0; i < item->count; i += at_once)
        TS_TRY(draw_some(target, item, i, at_once, annotated));
    return TRISPAWN_OK;
}

/* Scenes differ only in their number, so the first one's text serves for the rest. */
trispawn_status cli_write_recipes(cli_render_target *target, const cli_work_item *item) {
    static const char SCENE[] = "\nscene = ";
    const char *first = target->recipe_texts, *number = NULL;
    for (uint32_t i = 0; i < item->count; i++) {
        char *text = target->recipe_texts + i * target->recipe_bytes;
        target->recipes[i] = text;
        if (number) {
            text = mempcpy(text, first, (size_t)(number - first) + strlen(SCENE));
            (void)stpcpy(ts_format_integer(text, item->first + i), strchr(number + 1, '\n'));
            continue;
        }
        TS_TRY(aim_recipe(target, target->context, item->first + i));
        (void)trispawn_recipe_write(target->recipe, text, target->recipe_bytes);
        number = target->series->step ? NULL : strstr(first, SCENE);
    }
    return TRISPAWN_OK;
}
