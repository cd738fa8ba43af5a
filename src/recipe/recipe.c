#include "recipe/recipe.h"

#include <math.h>
#include <stdlib.h>

#include "core/picture.h"
#include "spawn/spawn.h"

static trispawn_status enter(trispawn_context *context, const void *recipe, const void *argument,
                             const char *argument_name) {
    TS_TRY(ts_enter(context));
    if (!recipe || !argument)
        return ts_invalid(context, "%s is NULL", recipe ? argument_name : "recipe");
    return TRISPAWN_OK;
}

trispawn_status trispawn_recipe_clone(trispawn_context *context, const trispawn_recipe *recipe,
                                      trispawn_recipe **clone) {
    TS_TRY(enter(context, recipe, (const void *)clone, "the place for the recipe"));
    *clone = malloc(sizeof **clone);
    if (!*clone)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for a recipe");
    **clone = ts_recipe_share(recipe);
    return TRISPAWN_OK;
}

trispawn_status trispawn_recipe_create(trispawn_context *context, trispawn_recipe **recipe) {
    return trispawn_recipe_clone(context, &(trispawn_recipe){0}, recipe);
}

void trispawn_recipe_destroy(trispawn_recipe *recipe) {
    if (recipe)
        ts_recipe_release(recipe);
    free(recipe);
}

trispawn_status trispawn_recipe_set(trispawn_context *context, trispawn_recipe *recipe,
                                    const char *name, const char *value) {
    TS_TRY(enter(context, recipe, name, "name"));
    TS_TRY(enter(context, recipe, value, "value"));
    ts_option_id id = ts_find_option(name);
    if (id == TS_OPTIONS)
        return ts_unknown_option(context, name);
    return ts_recipe_set(context, recipe, id, value, NULL);
}

const char *trispawn_recipe_get(const trispawn_recipe *recipe, const char *name) {
    ts_option_id id = recipe && name ? ts_find_option(name) : TS_OPTIONS;
    if (id == TS_OPTIONS)
        return NULL;
    return recipe->settings[id] ? recipe->settings[id]->text : ts_options[id].row.default_value;
}

/* Keeps the draft on success, and the old recipe otherwise. */
static trispawn_status settle(trispawn_recipe *recipe, trispawn_recipe *draft,
                              trispawn_status status) {
    ts_recipe_release(status == TRISPAWN_OK ? recipe : draft);
    if (status == TRISPAWN_OK)
        *recipe = *draft;
    return status;
}

trispawn_status trispawn_recipe_preset(trispawn_context *context, trispawn_recipe *recipe,
                                       const char *name) {
    TS_TRY(enter(context, recipe, name, "name"));
    trispawn_recipe draft = ts_recipe_share(recipe);
    return settle(recipe, &draft, ts_read_preset(context, &draft, name));
}

trispawn_status trispawn_recipe_read(trispawn_context *context, trispawn_recipe *recipe,
                                     const char *text, size_t bytes) {
    TS_TRY(enter(context, recipe, text, "text"));
    trispawn_recipe draft = ts_recipe_share(recipe);
    return settle(recipe, &draft, ts_read_ini(context, &draft, text, bytes, ""));
}

trispawn_status trispawn_recipe_load(trispawn_context *context, trispawn_recipe *recipe,
                                     const char *path) {
    TS_TRY(enter(context, recipe, path, "path"));
    char *text;
    size_t bytes;
    TS_TRY(ts_read_recipe_file(context, path, &text, &bytes));
    trispawn_recipe draft = ts_recipe_share(recipe);
    trispawn_status status = ts_read_ini(context, &draft, text, bytes, path);
    free(text);
    return settle(recipe, &draft, status);
}

size_t trispawn_recipe_write(const trispawn_recipe *recipe, char *text, size_t capacity) {
    ts_text written = {text, text ? capacity : 0, 0};
    ts_put(&written, "");
    if (recipe)
        ts_write_ini(&written, recipe);
    return written.length;
}

static ts_requests requests_of(const trispawn_recipe *recipe) {
    ts_requests requests = {TRISPAWN_SPAWN_DESC_INIT, TRISPAWN_DRAW_DESC_INIT};
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        if (recipe->settings[id] && ts_options[id].apply)
            ts_options[id].apply((char *)&requests + ts_options[id].field, recipe->settings[id],
                                 &requests);
    return requests;
}

/* Reports a file that a loaded recipe names in vain, if one of `stages` needs it. */
static trispawn_status check_files(trispawn_context *context, const trispawn_recipe *recipe,
                                   uint32_t stages) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const ts_setting *setting = recipe->settings[id];
        if (setting && setting->problem &&
            (id == TS_OPTION_CSV || ts_options[id].row.stages & stages))
            return ts_fail(context, TRISPAWN_ERROR_FILE, "%s", setting->problem);
    }
    return TRISPAWN_OK;
}

static trispawn_status size_frame(trispawn_context *context, const ts_requests *requests,
                                  trispawn_frame *frame) {
    const trispawn_draw_desc *draw = &requests->draw;
    double width = round(requests->scene.width * (double)draw->scale);
    double height = round(requests->scene.height * (double)draw->scale);
    if (TS_MIN(width, height) < 1 || TS_MAX(width, height) > TRISPAWN_MAX_SIDE)
        return ts_invalid(context,
                          "scale makes the picture %.0fx%.0f, but a side must be from 1 to the "
                          "limit of %d px",
                          width, height, TRISPAWN_MAX_SIDE);
    bool see_through = draw->background == TRISPAWN_BACKGROUND_TRANSPARENT ||
                       (draw->background_picture && !draw->background_picture->opaque);
    frame->width = (uint32_t)width;
    frame->height = (uint32_t)height;
    frame->channels = see_through ? 4 : 3;
    return TRISPAWN_OK;
}

trispawn_status trispawn_recipe_resolve(trispawn_context *context, const trispawn_recipe *recipe,
                                        trispawn_spawn_desc *scene, trispawn_draw_desc *draw,
                                        trispawn_frame *frame) {
    TS_TRY(enter(context, recipe, recipe, "recipe"));
    if (scene && recipe->settings[TS_OPTION_CSV])
        return ts_invalid(context, "the recipe spawns nothing: 'trispawn draw' made it from '%s'",
                          recipe->settings[TS_OPTION_CSV]->text);
    uint32_t stages =
        (scene ? TRISPAWN_STAGE_SPAWN : 0) | (draw || frame ? TRISPAWN_STAGE_DRAW : 0);
    TS_TRY(check_files(context, recipe, stages));
    ts_requests requests = requests_of(recipe);
    trispawn_spawn_desc own_scene = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_draw_desc own_draw = TRISPAWN_DRAW_DESC_INIT;
    trispawn_frame own_frame = TRISPAWN_FRAME_INIT;
    if (draw)
        TS_TRY(ts_read_struct(context, &own_draw, draw, "draw"));
    if (scene) {
        TS_TRY(ts_read_struct(context, &own_scene, scene, "scene"));
        TS_TRY(ts_read_spawn_desc(context, &own_scene, &requests.scene));
    }
    if (frame) {
        TS_TRY(ts_read_struct(context, &own_frame, frame, "frame"));
        TS_TRY(size_frame(context, &requests, &own_frame));
        ts_write_struct(frame, &own_frame);
    }
    if (scene)
        ts_write_struct(scene, &requests.scene);
    if (draw)
        ts_write_struct(draw, &requests.draw);
    return TRISPAWN_OK;
}

static trispawn_status parse(trispawn_context *context, const ts_option *option, const char *text,
                             const void *result, ts_value *value) {
    TS_TRY(ts_enter(context));
    if (!text || !result)
        return ts_invalid(context, "%s is NULL", text ? option->row.name : "text");
    return ts_parse_value(context, option, text, value, NULL);
}

trispawn_status trispawn_parse_integer(trispawn_context *context, const char *text,
                                       uint64_t *value) {
    static const ts_option OPTION = {
        .row.name = "value", .parse = ts_parse_integer, .unit = TS_UNIT_NONE};
    ts_value parsed;
    TS_TRY(parse(context, &OPTION, text, value, &parsed));
    *value = parsed.integers[0];
    return TRISPAWN_OK;
}

trispawn_status trispawn_parse_distribution(trispawn_context *context, const char *text,
                                            trispawn_distribution *distribution) {
    static const ts_option OPTION = {
        .row.name = "distribution", .parse = ts_parse_distribution, .unit = TS_UNIT_NONE};
    ts_value parsed;
    TS_TRY(parse(context, &OPTION, text, distribution, &parsed));
    *distribution = ts_distribution_of(&parsed, 0, 0);
    return TRISPAWN_OK;
}
