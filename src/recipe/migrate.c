/* What recipes of earlier versions meant. No other code knows of versions. */
#include "recipe/recipe.h"

static bool names_a_picture(const trispawn_recipe *recipe) {
    for (uint32_t i = 0; i <= recipe->layers; i++)
        for (ts_option_id id = TS_OPTION_CSV + 1; id < TS_OPTIONS; id++)
            if (recipe->sheets[i].settings[id] && recipe->sheets[i].settings[id]->file)
                return true;
    return false;
}

/* Version 1 held the time as a float, and version 2 its fraction. A table's rows only spun. */
static trispawn_status migrate_time(trispawn_context *context, trispawn_recipe *recipe,
                                    uint64_t version) {
    const ts_setting *time = recipe->sheets[0].settings[TS_OPTION_TIME];
    bool of_table = recipe->sheets[0].settings[TS_OPTION_CSV];
    if (time ? time->value.kind == TS_NO_TIME : !of_table)
        return TRISPAWN_OK;
    char spelled[sizeof TS_SPIN_TIME + TS_NUMBER_BYTES];
    ts_text text = {spelled, sizeof spelled, 0};
    ts_put(&text, !time ? "none" : of_table ? TS_SPIN_TIME : "");
    if (time)
        ts_put_double(&text, version == 1 ? time->value.args[0].value
                                          : time->value.whole + (float)time->value.fraction);
    return ts_recipe_set(context, recipe, TS_OPTION_TIME, spelled, NULL);
}

trispawn_status ts_migrate(trispawn_context *context, trispawn_recipe *recipe, uint64_t version,
                           bool was_written) {
    if (version >= 3)
        return TRISPAWN_OK;
    if (names_a_picture(recipe) && !recipe->sheets[0].holds[TS_OPTION_SCALING])
        TS_TRY(ts_recipe_set(context, recipe, TS_OPTION_SCALING, "stretch", NULL));
    return was_written ? migrate_time(context, recipe, version) : TRISPAWN_OK;
}
