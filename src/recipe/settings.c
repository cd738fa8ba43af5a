/* Making settings, and putting them in a recipe. */
#include <stdlib.h>
#include <string.h>

#include "recipe/recipe.h"

/* Room for the longest list of colours, or a prefix and the longest path. */
enum { MAX_VALUE_BYTES = sizeof((ts_named_file *)0)->path + 16 };

static void release(ts_setting *setting) {
    if (setting && atomic_fetch_sub(&setting->holders, 1) == 1) {
        trispawn_picture_destroy(setting->picture);
        free(setting);
    }
}

trispawn_recipe ts_recipe_share(const trispawn_recipe *recipe) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        if (recipe->settings[id])
            atomic_fetch_add(&recipe->settings[id]->holders, 1);
    return *recipe;
}

void ts_recipe_release(trispawn_recipe *recipe) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        release(recipe->settings[id]);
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
    setting->value.path = NULL;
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
        trispawn_status status =
            ts_open_named_file(context, value.path, id != TS_OPTION_CSV, origin, &file);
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
    } else if (strcmp(spelling, row->default_value) == 0) {
        *setting = NULL;
        return TRISPAWN_OK;
    }
    return pack(context, row->name, &value, spelling, &file, problem, setting);
}

static void replace(trispawn_recipe *recipe, ts_option_id id, ts_setting *setting) {
    release(recipe->settings[id]);
    recipe->settings[id] = setting;
}

static bool are_rivals(ts_option_id id, ts_option_id other) {
    return ts_find_choice(ts_options[other].row.name, ts_options[id].rivals) >= 0;
}

static trispawn_status displace_rivals(trispawn_context *context, trispawn_recipe *recipe,
                                       ts_option_id id) {

    for (ts_option_id rival = 0; rival < TS_OPTIONS; rival++)
        if (recipe->direct[rival] && recipe->settings[rival] && are_rivals(id, rival))
            return ts_invalid(context, "%s and %s cannot be used together: one replaces the other",
                              ts_options[rival].row.name, ts_options[id].row.name);
    for (ts_option_id rival = 0; rival < TS_OPTIONS; rival++)
        if (recipe->settings[rival] && are_rivals(id, rival))
            replace(recipe, rival, NULL);
    return TRISPAWN_OK;
}

/* A width asks for an outline, unless "none" came with it. */
static trispawn_status imply_outline(trispawn_context *context, trispawn_recipe *recipe) {
    if (recipe->settings[TS_OPTION_OUTLINE] || recipe->direct[TS_OPTION_OUTLINE])
        return TRISPAWN_OK;
    return make(context, TS_OPTION_OUTLINE, "white", NULL, &recipe->settings[TS_OPTION_OUTLINE]);
}

trispawn_status ts_recipe_set(trispawn_context *context, trispawn_recipe *recipe, ts_option_id id,
                              const char *text, const ts_origin *origin) {
    ts_setting *setting = NULL;
    TS_TRY(make(context, id, text, origin, &setting));
    trispawn_status status = TRISPAWN_OK;
    if (id == TS_OPTION_OUTLINE_WIDTH)
        status = imply_outline(context, recipe);
    else if (setting && ts_options[id].rivals)
        status = displace_rivals(context, recipe, id);
    if (status != TRISPAWN_OK) {
        release(setting);
        return status;
    }
    replace(recipe, id, setting);
    recipe->direct[id] = true;
    return TRISPAWN_OK;
}
