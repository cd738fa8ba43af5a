/* Writing a recipe as INI text. One that uses no later option is written, byte for byte, as
 * release 1.0 wrote it: batch folders compare the text to resume. */
#include <string.h>

#include "recipe/recipe.h"

/* The length of the UTF-8 character at `at`, if PNG, XML and a quoted value can all hold it. */
static size_t plain_length(const char *at) {
    static const uint32_t LOWEST[] = {' ', UINT32_MAX, 0x80, 0x800, 0x10000, UINT32_MAX};
    uint32_t code = (unsigned char)*at;
    size_t ones = 0;
    while (ones < 5 && code << ones & 0x80)
        ones++;
    code &= 0x7FU >> ones;
    for (size_t i = 1; i < ones; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3F);
    }
    bool barred = code == '"' || code == '\\' || code == 127 || (code >= 0xD800 && code < 0xE000) ||
                  code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return barred || code < LOWEST[ones] ? 0 : TS_MAX(ones, 1);
}

/* A file's name may hold any byte, and must stay one line of UTF-8. */
static void put_quoted(ts_text *text, const char *value) {
    ts_put(text, "\"");
    while (*value) {
        size_t length = plain_length(value);
        ts_put_bytes(text, value, length);
        value += length;
        if (length == 0) {
            ts_put(text, "\\x");
            ts_put_hex(text, (unsigned char)*value++, 2);
        }
    }
    ts_put(text, "\"");
}

void ts_put_ini_lines(ts_text *text, const char *name, const char *value, const char *crc32) {
    static const char PLAIN[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                ".,:/#%@+-_";
    ts_put(text, name);
    ts_put(text, " = ");
    if (value[strspn(value, PLAIN)])
        put_quoted(text, value);
    else
        ts_put(text, value);
    ts_put(text, "\n");
    if (*crc32) {
        const char *const words[] = {name, TS_HASH_SUFFIX, " = ", crc32, "\n"};
        for (size_t i = 0; i < TS_COUNT_OF(words); i++)
            ts_put(text, words[i]);
    }
}

/* A recipe of a CSV file spawns nothing, but the seed and the scene may pick its background. */
static bool is_written(const trispawn_recipe *recipe, ts_option_id id) {
    bool spawns = !recipe->sheets[0].settings[TS_OPTION_CSV];
    const ts_setting *background = recipe->sheets[0].settings[TS_OPTION_BACKGROUND];
    if (background && background->value.kind >= TRISPAWN_BACKGROUND_PALETTE &&
        (id == TS_OPTION_SEED || id == TS_OPTION_SCENE))
        return true;
    return spawns ? id != TS_OPTION_CSV : ts_options[id].row.stages != TRISPAWN_STAGE_SPAWN;
}

uint32_t trispawn_recipe_version(const trispawn_recipe *recipe) {
    ts_setting *const *settings = recipe->sheets[0].settings;
    bool later = recipe->layers > 0;
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        later |= settings[id] && (id >= TS_FIRST_LATER_OPTION || settings[id]->value.later) &&
                 is_written(recipe, id);
    return later ? 2 : 1;
}

static void put_sheet(ts_text *text, const trispawn_recipe *recipe, uint32_t index) {
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const trispawn_option *row = &ts_options[id].row;
        const ts_setting *setting = recipe->sheets[index].settings[id];
        if (!is_written(recipe, id) || (recipe->layers && ts_is_of_picture(id) != (index == 0)))
            continue;
        if (setting && id == TS_OPTION_TIME && trispawn_recipe_version(recipe) > 1) {
            ts_put_ini_lines(text, row->name, setting->value.digits, "");
        } else if (setting) {
            ts_put(text, setting->lines);
        } else if (id < TS_FIRST_LATER_OPTION) {
            ts_put(text, row->name);
            ts_put(text, " = ");
            ts_put(text, row->default_value);
            ts_put(text, "\n");
        }
    }
}

void ts_write_ini(ts_text *text, const trispawn_recipe *recipe) {
    ts_put(text, TS_RECIPE_HEADING "\n");
    put_sheet(text, recipe, 0);
    for (uint32_t index = 1; index <= recipe->layers; index++) {
        ts_put(text, "\n");
        ts_put_ini_lines(text, "layer", recipe->sheets[index].name, "");
        put_sheet(text, recipe, index);
    }
    ts_put(text, recipe->layers ? "\nversion = " : "version = ");
    ts_put_integer(text, trispawn_recipe_version(recipe));
    ts_put(text, "\n");
}
