/* Making settings, and putting them in a recipe. */
#include <stdlib.h>
#include <string.h>

#include "core/picture.h"
#include "recipe/recipe.h"

/* Room for the longest list of colours, or a prefix and the longest path. */
enum { MAX_VALUE_BYTES = sizeof((ts_named_file *)0)->path + 48 };

static void release(ts_setting *setting) {
    if (setting && atomic_fetch_sub(&setting->holders, 1) == 1) {
        trispawn_picture_destroy(setting->picture);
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

/* Takes over the file's picture. The lines are made here, once, so that writing is a copy. */
static trispawn_status pack(trispawn_context *context, const char *name, const ts_value *value,
                            const char *text, const ts_named_file *file, const char *problem,
                            ts_setting **made) {
    ts_text lines = {0};
    ts_put_ini_lines(&lines, name, text, file->crc32);
    size_t text_bytes = strlen(text) + 1, problem_bytes = problem ? strlen(problem) + 1 : 0;
    ts_setting *setting = malloc(sizeof *setting + text_bytes + problem_bytes + lines.length + 1);
    if (!setting) {
        trispawn_picture_destroy(file->picture);
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for the option %s", name);
    }
    atomic_init(&setting->holders, 1);
    setting->value = *value;
    setting->value.path = setting->value.path_end = NULL;
    setting->value.later |= file->picture && file->picture->later;
    setting->picture = file->picture;
    setting->text = memcpy(setting->strings, text, text_bytes);
    setting->problem =
        problem ? memcpy(setting->strings + text_bytes, problem, problem_bytes) : NULL;
    lines = (ts_text){setting->strings + text_bytes + problem_bytes, lines.length + 1, 0};
    ts_put_ini_lines(&lines, name, text, file->crc32);
    setting->lines = lines.data;
    *made = setting;
    return TRISPAWN_OK;
}

/* The default gives NULL. */
static trispawn_status make(trispawn_context *context, ts_option_id id, const char *text,
                            const ts_origin *origin, ts_setting **setting) {
    const trispawn_option *row = &ts_options[id].row;
    char spelling[MAX_VALUE_BYTES];
    ts_text canonical = {spelling, sizeof spelling, 0};
    ts_value value;
    TS_TRY(ts_parse_value(context, &ts_options[id], text, &value, &canonical));
    ts_named_file file;
    file.crc32[0] = '\0';
    file.picture = NULL;
    const char *problem = NULL;
    if (value.path) {
        char name[sizeof file.path + 1]; /* a longer one is refused */
        size_t length = value.path_end ? (size_t)(value.path_end - value.path) : strlen(value.path);
        ts_put_bytes(&(ts_text){name, sizeof name, 0}, value.path, length);
        trispawn_status status =
            ts_open_named_file(context, name, id != TS_OPTION_CSV, origin, &file);
        if (status != TRISPAWN_OK) {
            if (origin)
                ts_set_error(context, "the %s of the recipe%s%s: %s", row->name,
                             *origin->path ? " in " : "", origin->path, context->error);
            else if (id != TS_OPTION_CSV)
                ts_set_error(context, "%s: %s", row->name, context->error);
            /* A later option may yet replace a recipe's missing file. */
            if (!origin || status == TRISPAWN_ERROR_MEMORY)
                return status;
            problem = context->error;
        }
        ts_put(&canonical, file.path);
        if (value.path_end) {
            ts_put(&canonical, ",");
            ts_put_integer(&canonical, value.integers[0]);
        }
    } else if (strcmp(spelling, row->default_value) == 0 && value.fraction == 0) {
        *setting = NULL;
        return TRISPAWN_OK;
    }
    return pack(context, row->name, &value, spelling, &file, problem, setting);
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
static trispawn_status make_all(trispawn_context *context, ts_option_id id, const char *text,
                                const ts_origin *origin, ts_setting **made) {
    const ts_option *option = &ts_options[id];
    TS_TRY(make(context, id, text, origin, made));
    /* Even the default width asks for an outline. */
    bool implies = made[0] || id == TS_OPTION_OUTLINE_WIDTH;
    for (size_t i = 0; implies && i < MOST_IMPLIED && option->implies[i].value; i++)
        TS_TRY(make(context, option->implies[i].id, option->implies[i].value, NULL, made + 1 + i));
    return TRISPAWN_OK;
}

static bool takes(const trispawn_recipe *recipe, uint32_t index, ts_option_id id) {
    return ts_is_of_picture(id) ? index == 0 : ts_in_scope(recipe, index);
}

static ts_hold hold_in(const trispawn_recipe *recipe, uint32_t index) {
    return index == 0 || *recipe->scope ? TS_HOLD_DIRECT : TS_HOLD_INHERITED;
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
        if (!takes(recipe, index, id))
            continue;
        put_setting(sheet, id, made[0]);
        sheet->holds[id] = (uint8_t)hold_in(recipe, index);
        for (size_t i = 0; i < MOST_IMPLIED; i++)
            if (made[1 + i] && !sheet->settings[ts_options[id].implies[i].id])
                ts_offer_setting(sheet, ts_options[id].implies[i].id, made[1 + i]);
    }
    return TRISPAWN_OK;
}

trispawn_status ts_recipe_set(trispawn_context *context, trispawn_recipe *recipe, ts_option_id id,
                              const char *text, const ts_origin *origin) {
    ts_setting *made[1 + MOST_IMPLIED] = {NULL};
    trispawn_status status = make_all(context, id, text, origin, made);
    if (status == TRISPAWN_OK)
        status = put_all(context, recipe, id, made);
    for (size_t i = 0; i < TS_COUNT_OF(made); i++)
        release(made[i]);
    return status;
}
