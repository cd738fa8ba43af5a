/* Making settings, and putting them in a recipe. */
#include <stdlib.h>
#include <string.h>

#include "recipe/recipe.h"

/* Room for the longest list of colours, or a prefix and the longest path. */
enum { MAX_VALUE_BYTES = TS_PATH_BYTES + 48 };

static void release(ts_setting *setting) {
    if (setting && atomic_fetch_sub(&setting->holders, 1) == 1) {
        ts_release_file(setting->file);
        free(setting);
    }
}

static ts_setting *share(ts_setting *setting) {
    if (setting)
        atomic_fetch_add(&setting->holders, 1);
    return setting;
}

ts_sheet ts_share_sheet(const ts_sheet *sheet) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        (void)share(sheet->settings[id]);
    return *sheet;
}

void ts_release_sheet(ts_sheet *sheet) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        release(sheet->settings[id]);
}

static ts_file_use use_of(ts_option_id id, const ts_value *value) {
    bool crops = id == TS_OPTION_BACKGROUND && value->kind == TRISPAWN_BACKGROUND_CROP;
    return id == TS_OPTION_CSV             ? TS_FOR_TABLE
           : id == TS_OPTION_FILL || crops ? TS_FOR_PICTURES
                                           : TS_FOR_PICTURE;
}

/* The default gives NULL. */
static trispawn_status make(trispawn_context *context, const trispawn_recipe *recipe,
                            ts_option_id id, const char *text, const ts_origin *origin,
                            ts_setting **made) {
    const trispawn_option *row = &ts_options[id].row;
    char spelling[MAX_VALUE_BYTES];
    ts_text canonical = {spelling, sizeof spelling, 0};
    ts_setting setting = {.holders = 1};
    ts_value *value = &setting.value;
    TS_TRY(ts_parse_value(context, &ts_options[id], text, value, &canonical));
    setting.path_start = canonical.length;
    if (value->path) {
        char name[TS_PATH_BYTES + 1]; /* a longer one is refused */
        const char *end = value->path_end ? value->path_end : strchr(value->path, '\0');
        ts_put_bytes(&(ts_text){name, sizeof name, 0}, value->path, (size_t)(end - value->path));
        TS_TRY(ts_open_named_file(context, recipe, id, use_of(id, value), name, origin,
                                  &setting.file));
        ts_put(&canonical, setting.file->path);
        if (value->path_end) {
            ts_put(&canonical, ",");
            ts_put_integer(&canonical, value->integers[0]);
        }
        value->path = value->path_end = NULL;
    } else if (strcmp(spelling, row->default_value) == 0) {
        *made = NULL;
        return TRISPAWN_OK;
    }
    *made = malloc(sizeof setting + strlen(spelling) + 1);
    if (!*made) {
        ts_release_file(setting.file);
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for the option %s",
                       row->name);
    }
    memcpy(*made, &setting, sizeof setting);
    memcpy((*made)->text, spelling, strlen(spelling) + 1);
    return TRISPAWN_OK;
}

void ts_reset_setting(ts_sheet *sheet, ts_option_id id) {
    release(sheet->settings[id]);
    sheet->settings[id] = NULL;
}

static bool are_rivals(ts_option_id id, ts_option_id other) {
    return ts_options[id].rivals &&
           ts_find_choice(ts_options[other].row.name, ts_options[id].rivals) >= 0;
}

/* The first rival that has a value and at least that hold, or TS_OPTIONS. */
static ts_option_id rival_in(const ts_sheet *sheet, ts_option_id id, ts_hold hold) {
    ts_option_id rival = ts_options[id].rivals ? 0 : TS_OPTIONS;
    while (rival < TS_OPTIONS &&
           !(sheet->settings[rival] && sheet->holds[rival] >= hold && are_rivals(id, rival)))
        rival++;
    return rival;
}

static void put_setting(ts_sheet *sheet, ts_option_id id, ts_setting *setting) {
    for (ts_option_id rival; setting && (rival = rival_in(sheet, id, TS_HOLD_NONE)) < TS_OPTIONS;)
        ts_reset_setting(sheet, rival);
    (void)share(setting);
    release(sheet->settings[id]);
    sheet->settings[id] = setting;
}

void ts_offer_setting(ts_sheet *sheet, ts_option_id id, ts_setting *setting) {
    if (!sheet->holds[id] && rival_in(sheet, id, TS_HOLD_INHERITED) == TS_OPTIONS)
        put_setting(sheet, id, setting);
}

enum { MOST_IMPLIED = TS_COUNT_OF(ts_options[0].implies) };

/* made[0] is the option's own setting, and the rest are those that it implies. */
static trispawn_status make_all(trispawn_context *context, const trispawn_recipe *recipe,
                                ts_option_id id, const char *text, const ts_origin *origin,
                                ts_setting **made) {
    const ts_option *option = &ts_options[id];
    TS_TRY(make(context, recipe, id, text, origin, made));
    /* Even the default width asks for an outline. */
    bool implies = made[0] || id == TS_OPTION_OUTLINE_WIDTH;
    for (size_t i = 0; implies && i < MOST_IMPLIED && option->implies[i].value; i++)
        TS_TRY(make(context, recipe, option->implies[i].id, option->implies[i].value, NULL,
                    made + 1 + i));
    return TRISPAWN_OK;
}

static bool takes(const trispawn_recipe *recipe, uint32_t index, ts_option_id id) {
    return ts_is_of_picture(id) ? index == 0 : ts_in_scope(recipe, index);
}

static ts_hold hold_in(const trispawn_recipe *recipe, uint32_t index) {
    return index == 0 || *recipe->scope ? TS_HOLD_DIRECT : TS_HOLD_INHERITED;
}

/* Whether an option and its rivals were left alone. A motion option counts for the time, since it
 * sets a table moving. A time of 0 does not: that is how a table that was moved already is drawn.
 */
static bool is_untouched(const trispawn_recipe *recipe, uint32_t index, ts_option_id id) {
    const ts_sheet *sheet = &recipe->sheets[index];
    for (ts_option_id other = 0; other < TS_OPTIONS; other++) {
        if ((other == id || are_rivals(id, other)) &&
            (sheet->settings[other] || (sheet->holds[other] && id != TS_OPTION_TIME)))
            return false;
        for (uint32_t i = 0; id == TS_OPTION_TIME && ts_is_of_motion(other) && i <= recipe->layers;
             i++)
            if (recipe->sheets[i].holds[other])
                return false;
    }
    return true;
}

static trispawn_status put_all(trispawn_context *context, trispawn_recipe *recipe, ts_option_id id,
                               ts_setting **made) {
    for (uint32_t index = 0; made[0] && index <= recipe->layers; index++) {
        ts_option_id rival = rival_in(&recipe->sheets[index], id, TS_HOLD_DIRECT);
        if (takes(recipe, index, id) && hold_in(recipe, index) == TS_HOLD_DIRECT &&
            rival < TS_OPTIONS)
            return ts_invalid(context, "%s and %s cannot be used together: one replaces the other",
                              ts_options[rival].row.name, ts_options[id].row.name);
    }
    for (uint32_t index = 0; index <= recipe->layers; index++) {
        ts_sheet *sheet = &recipe->sheets[index];
        if (takes(recipe, index, id)) {
            put_setting(sheet, id, made[0]);
            sheet->holds[id] = (uint8_t)hold_in(recipe, index);
        }
        for (size_t i = 0; i < MOST_IMPLIED; i++) {
            ts_option_id implied = ts_options[id].implies[i].id;
            if (made[1 + i] && takes(recipe, index, implied) &&
                is_untouched(recipe, index, implied))
                put_setting(sheet, implied, made[1 + i]);
        }
    }
    return TRISPAWN_OK;
}

trispawn_status ts_recipe_set(trispawn_context *context, trispawn_recipe *recipe, ts_option_id id,
                              const char *text, const ts_origin *origin) {
    ts_setting *made[1 + MOST_IMPLIED] = {NULL};
    trispawn_status status = make_all(context, recipe, id, text, origin, made);
    if (status == TRISPAWN_OK)
        status = put_all(context, recipe, id, made);
    if (status == TRISPAWN_OK)
        (id == TS_OPTION_CSV ? ts_drop_rows : ts_drop_completed_rows)(recipe);
    const ts_setting *time = recipe->sheets[0].settings[TS_OPTION_TIME];
    if (status == TRISPAWN_OK && !origin && ts_is_of_motion(id) && time &&
        time->value.kind == TS_NO_TIME)
        ts_reset_setting(recipe->sheets, TS_OPTION_TIME);
    for (size_t i = 0; i < TS_COUNT_OF(made); i++)
        release(made[i]);
    return status;
}
