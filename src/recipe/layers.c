/* A recipe's layers. Each has a sheet of all its options, so none depends on another. A preset of
 * several layers, used inside the layer NAME, becomes the layers NAME/FIRST, NAME/SECOND and so on,
 * which all answer to NAME. */
#include <stdio.h>

#include "recipe/recipe.h"

void ts_recipe_share(trispawn_recipe *copy, const trispawn_recipe *recipe) {
    memcpy(copy->scope, recipe->scope, sizeof copy->scope);
    memcpy(copy->folder, recipe->folder, strlen(recipe->folder) + 1);
    copy->pictures = ts_share_file(recipe->pictures);
    copy->rows = ts_share_rows(recipe->rows);
    atomic_init(&copy->completed, NULL);
    copy->layers = recipe->layers;
    for (uint32_t i = 0; i <= recipe->layers; i++)
        copy->sheets[i] = ts_share_sheet(&recipe->sheets[i]);
}

void ts_forget_holds(trispawn_recipe *recipe) {
    for (uint32_t i = 0; i <= recipe->layers; i++)
        memset(recipe->sheets[i].holds, 0, sizeof recipe->sheets[i].holds);
}

void ts_recipe_release(trispawn_recipe *recipe) {
    ts_drop_rows(recipe);
    ts_release_file(recipe->pictures);
    for (uint32_t i = 0; i <= recipe->layers; i++)
        ts_release_sheet(&recipe->sheets[i]);
}

const ts_setting *ts_setting_in(const trispawn_recipe *recipe, uint32_t index, ts_option_id id) {
    return recipe->sheets[ts_is_of_picture(id) ? 0 : index].settings[id];
}

trispawn_status ts_read_layer_name(trispawn_context *context, const char *text,
                                   char name[TS_LAYER_NAME_BYTES]) {
    const char *start = text + strspn(text, " \t");
    size_t length = strlen(start);
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    if (length == 0 || length >= TS_LAYER_NAME_BYTES)
        return ts_invalid(context, "layer is '%.80s', but must be a name of 1 to %d bytes", text,
                          TS_LAYER_NAME_BYTES - 1);
    length = ts_find_choice(start, "all") == 0 ? 0 : length;
    memcpy(name, start, length);
    name[length] = '\0';
    return TRISPAWN_OK;
}

static trispawn_status check_count(trispawn_context *context, uint32_t layers, const char *name) {
    if (layers <= TRISPAWN_MAX_LAYERS)
        return TRISPAWN_OK;
    return ts_invalid(context, "layer '%s' is past the limit of %d layers", name,
                      TRISPAWN_MAX_LAYERS);
}

/* The lowest sheet in scope, or one past the last. */
static uint32_t first_in_scope(const trispawn_recipe *recipe) {
    uint32_t index = 1;
    while (index <= recipe->layers && !ts_in_scope(recipe, index))
        index++;
    return index;
}

trispawn_status ts_enter_layer(trispawn_context *context, trispawn_recipe *recipe,
                               const char *name) {
    char before[TS_LAYER_NAME_BYTES];
    memcpy(before, recipe->scope, sizeof before);
    TS_TRY(ts_read_layer_name(context, name, recipe->scope));
    if (!*recipe->scope || first_in_scope(recipe) <= recipe->layers)
        return TRISPAWN_OK;
    trispawn_status status = check_count(context, recipe->layers + 1, recipe->scope);
    if (status != TRISPAWN_OK) {
        memcpy(recipe->scope, before, sizeof before);
        return status;
    }
    ts_drop_completed_rows(recipe);
    ts_sheet *sheet = &recipe->sheets[++recipe->layers];
    *sheet = ts_share_sheet(&recipe->sheets[0]);
    memcpy(sheet->name, recipe->scope, sizeof sheet->name);
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        sheet->holds[id] = TS_MIN(sheet->holds[id], TS_HOLD_INHERITED);
        if (ts_is_of_picture(id))
            ts_reset_setting(sheet, id);
    }
    return TRISPAWN_OK;
}

static void adopt_sheet(ts_sheet *sheet, const ts_sheet *other, bool whole) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        if (!ts_is_of_picture(id) && (whole || other->settings[id]))
            ts_offer_setting(sheet, id, other->settings[id]);
}

/* The other's layers take the place of all those in scope. */
static trispawn_status adopt_layers(trispawn_context *context, trispawn_recipe *recipe,
                                    const trispawn_recipe *other) {
    uint32_t first = first_in_scope(recipe), kept = 0;
    for (uint32_t i = 1; i <= recipe->layers; i++)
        kept += !ts_in_scope(recipe, i);
    TS_TRY(check_count(context, kept + other->layers, recipe->scope));
    char names[TRISPAWN_MAX_LAYERS][TS_LAYER_NAME_BYTES];
    for (uint32_t i = 0; i < other->layers; i++)
        if (snprintf(names[i], sizeof names[i], "%s/%s", recipe->scope,
                     other->sheets[1 + i].name) >= TS_LAYER_NAME_BYTES)
            return ts_invalid(context, "the layer's name '%s/%s' is past the limit of %d bytes",
                              recipe->scope, other->sheets[1 + i].name, TS_LAYER_NAME_BYTES - 1);

    trispawn_recipe old = *recipe;
    recipe->layers = first - 1;
    for (uint32_t i = 0; i < other->layers; i++) {
        ts_sheet *sheet = &recipe->sheets[++recipe->layers];
        *sheet = ts_share_sheet(&old.sheets[first]);
        memcpy(sheet->name, names[i], sizeof sheet->name);
        adopt_sheet(sheet, &other->sheets[1 + i], true);
    }
    for (uint32_t i = first; i <= old.layers; i++)
        if (ts_in_scope(&old, i))
            ts_release_sheet(&old.sheets[i]);
        else
            recipe->sheets[++recipe->layers] = old.sheets[i];
    return TRISPAWN_OK;
}

trispawn_status ts_adopt(trispawn_context *context, trispawn_recipe *recipe,
                         const trispawn_recipe *other, bool whole) {
    if (other->sheets[0].settings[TS_OPTION_CSV])
        return ts_invalid(context, "the recipe of a table or of fitted shapes cannot be a layer");
    /* Births are spread over the loop, and a mask lies by the scaling. */
    static const ts_option_id BROUGHT[] = {TS_OPTION_LOOP, TS_OPTION_SCALING};
    for (const ts_option_id *id = BROUGHT; id < BROUGHT + TS_COUNT_OF(BROUGHT); id++)
        if (!recipe->sheets[0].settings[*id])
            ts_offer_setting(&recipe->sheets[0], *id, other->sheets[0].settings[*id]);
    if (other->layers)
        return adopt_layers(context, recipe, other);
    for (uint32_t i = 1; i <= recipe->layers; i++)
        if (ts_in_scope(recipe, i))
            adopt_sheet(&recipe->sheets[i], &other->sheets[0], whole);
    return TRISPAWN_OK;
}
