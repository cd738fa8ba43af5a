#include "recipe/recipe.h"

#include <stdlib.h>

#include "core/request.h"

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
    ts_recipe_share(*clone, recipe);
    ts_forget_holds(*clone);
    return TRISPAWN_OK;
}

trispawn_status trispawn_recipe_create(trispawn_context *context, trispawn_recipe **recipe) {
    return trispawn_recipe_clone(context, &(const trispawn_recipe){0}, recipe);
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
    if (id == TS_OPTION_LAYER)
        return ts_enter_layer(context, recipe, value);
    return ts_recipe_set(context, recipe, id, value, NULL);
}

const char *trispawn_recipe_get(const trispawn_recipe *recipe, const char *name) {
    ts_option_id id = recipe && name ? ts_find_option(name) : TS_OPTIONS;
    if (id == TS_OPTIONS)
        return NULL;
    if (id == TS_OPTION_LAYER && *recipe->scope)
        return recipe->scope;
    uint32_t index = 0;
    while (!ts_in_scope(recipe, index))
        index++;
    const ts_setting *setting = ts_setting_in(recipe, index, id);
    return setting ? setting->text : ts_options[id].row.default_value;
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
    trispawn_recipe draft;
    ts_recipe_share(&draft, recipe);
    return settle(recipe, &draft, ts_read_preset(context, &draft, name));
}

trispawn_status trispawn_recipe_read(trispawn_context *context, trispawn_recipe *recipe,
                                     const char *text, size_t bytes) {
    TS_TRY(enter(context, recipe, text, "text"));
    trispawn_recipe draft;
    ts_recipe_share(&draft, recipe);
    return settle(recipe, &draft, ts_read_ini(context, &draft, recipe, text, bytes, ""));
}

trispawn_status trispawn_recipe_load(trispawn_context *context, trispawn_recipe *recipe,
                                     const char *path) {
    TS_TRY(enter(context, recipe, path, "path"));
    char *text;
    size_t bytes;
    TS_TRY(ts_read_recipe_file(context, path, &text, &bytes));
    trispawn_recipe draft;
    ts_recipe_share(&draft, recipe);
    trispawn_status status = ts_read_ini(context, &draft, recipe, text, bytes, path);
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

static trispawn_status parse(trispawn_context *context, const char *name, ts_parse_fn parser,
                             const char *text, const void *result, ts_value *parsed) {
    TS_TRY(ts_enter(context));
    if (!text || !result)
        return ts_invalid(context, "%s is NULL", text ? name : "text");
    ts_option option = {.row = {.name = name, .syntax = ""}, .parse = parser, .unit = TS_UNIT_NONE};
    return ts_parse_value(context, &option, text, parsed, NULL);
}

trispawn_status trispawn_parse_integer(trispawn_context *context, const char *text,
                                       uint64_t *value) {
    ts_value parsed;
    TS_TRY(parse(context, "value", ts_parse_integer, text, value, &parsed));
    *value = parsed.integers[0];
    return TRISPAWN_OK;
}

trispawn_status trispawn_parse_distribution(trispawn_context *context, const char *text,
                                            trispawn_distribution *distribution) {
    ts_value parsed;
    TS_TRY(parse(context, "distribution", ts_parse_distribution, text, distribution, &parsed));
    *distribution = ts_distribution_of(&parsed, 0, 0);
    return TRISPAWN_OK;
}
