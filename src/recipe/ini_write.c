/* Writing a recipe as INI text. */
#include "recipe/recipe.h"

/* A name or a file's name may hold any byte. */
static void put_line(ts_text *text, const char *name, const char *suffix, const char *value) {
    static const char PLAIN[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                ".,:/#%@+-_";
    ts_put(text, name);
    ts_put(text, suffix);
    ts_put(text, " = ");
    if (value[strspn(value, PLAIN)])
        ts_put_quoted(text, value, "\\x");
    else
        ts_put(text, value);
    ts_put(text, "\n");
}

static void put_file(ts_text *text, const trispawn_recipe *recipe, const char *name,
                     const ts_setting *setting) {
    char value[3 * TS_PATH_BYTES];
    ts_text spelled = {value, sizeof value, 0};
    ts_put_bytes(&spelled, setting->text, setting->path_start);
    ts_put_file_name(&spelled, recipe, setting->file);
    ts_put(&spelled, setting->text + setting->path_start + strlen(setting->file->path));
    put_line(text, name, "", value);
    if (*setting->file->crc32)
        put_line(text, name, TS_HASH_SUFFIX, setting->file->crc32);
}

/* Beside carried shapes a recipe is kept short: it has only the options that reading it would not
 * leave as they are. */
static bool is_written(const trispawn_recipe *recipe, ts_option_id id, const ts_setting *setting) {
    if (!recipe->rows)
        return setting || (id < TS_FIRST_OPTIONAL && id != TS_OPTION_CSV);
    const ts_option *table = &ts_options[TS_OPTION_CSV];
    for (size_t i = 0; i < TS_COUNT_OF(table->implies); i++)
        if (table->implies[i].id == id)
            return id == TS_OPTION_TIME || !setting ||
                   strcmp(setting->text, table->implies[i].value) != 0;
    return setting && id != TS_OPTION_CSV;
}

static void put_sheet(ts_text *text, const trispawn_recipe *recipe, uint32_t index) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const trispawn_option *row = &ts_options[id].row;
        const ts_setting *setting = recipe->sheets[index].settings[id];
        if (recipe->layers && ts_is_of_picture(id) != (index == 0))
            continue;
        if (setting && setting->file)
            put_file(text, recipe, row->name, setting);
        else if (is_written(recipe, id, setting))
            put_line(text, row->name, "", setting ? setting->text : row->default_value);
    }
}

void ts_write_ini(ts_text *text, const trispawn_recipe *recipe) {
    ts_put(text, TS_RECIPE_HEADING "\n");
    put_sheet(text, recipe, 0);
    for (uint32_t index = 1; index <= recipe->layers; index++) {
        ts_put(text, "\n");
        put_line(text, "layer", "", recipe->sheets[index].name);
        put_sheet(text, recipe, index);
    }
    ts_put(text, recipe->rows ? recipe->rows->text : "");
    ts_put(text, recipe->layers ? "\nversion = " : "version = ");
    ts_put_integer(text, TS_RECIPE_VERSION);
    ts_put(text, "\n");
}
