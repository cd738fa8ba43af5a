/* Recipes as INI text. */
#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "recipe/recipe.h"

/* The version comes last and the heading says so, which lets a reader tell a cut-off recipe. */
static const char HEADING[] = "# A trispawn recipe. It ends with its version.";
static const char HASH_SUFFIX[] = "-crc32";
static const char BLANKS[] = " \t\f\v";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";
enum { VERSION = 1 };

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
        const char *const words[] = {name, HASH_SUFFIX, " = ", crc32, "\n"};
        for (size_t i = 0; i < TS_COUNT_OF(words); i++)
            ts_put(text, words[i]);
    }
}

void ts_write_ini(ts_text *text, const trispawn_recipe *recipe) {
    bool spawns = !recipe->settings[TS_OPTION_CSV];
    ts_put(text, HEADING);
    ts_put(text, "\n");
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const trispawn_option *row = &ts_options[id].row;
        if (spawns ? id == TS_OPTION_CSV : row->stages == TRISPAWN_STAGE_SPAWN)
            continue;
        if (recipe->settings[id]) {
            ts_put(text, recipe->settings[id]->lines);
        } else {
            ts_put(text, row->name);
            ts_put(text, " = ");
            ts_put(text, row->default_value);
            ts_put(text, "\n");
        }
    }
    ts_put(text, "version = ");
    ts_put_integer(text, VERSION);
    ts_put(text, "\n");
}

typedef struct entry {
    const char *value; /* NULL if the recipe lacks it */
    int line;
} entry;

/* The first pass collects entries, whose values it cuts out of the text in place. */
typedef struct reading {
    trispawn_context *context;
    char *line, *next_line;
    int line_number, error_line;
    entry options[TS_OPTIONS], hashes[TS_OPTIONS], preset, version;
    bool any;
} reading;

/* inih sees only the start of each line: it would split a long one, and join an indented one to
 * the line before. The handler takes the value from the whole line. */
static char *next_line(char *buffer, int capacity, void *user) {
    reading *reader = user;
    if (!*reader->next_line)
        return NULL;
    /* Text pasted from a web page has no-break spaces. Within quotes they are meant. */
    for (char *at = reader->next_line; !strchr("\r\n\"'", *at); at++)
        if (at[0] == '\xC2' && at[1] == '\xA0')
            at[0] = at[1] = ' ';
    reader->line = reader->next_line + strspn(reader->next_line, BLANKS);
    reader->line_number++;
    char *end = reader->line + strcspn(reader->line, "\r\n");
    reader->next_line = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    /* Some versions of inih take a full buffer for half a line. */
    ts_put(&(ts_text){buffer, (size_t)capacity - 2, 0}, reader->line);
    return buffer;
}

/* A '#' starts a comment unless it looks like a colour. */
static bool starts_comment(const char *at) {
    if (*at != '#')
        return *at == ';';
    size_t digits = strspn(at + 1, HEX_DIGITS);
    return digits < 3 || !strchr(" \t,@", at[1 + digits]);
}

/* Removes the quotes in place. False if they do not close, or more than a comment follows. */
static bool unquote(char *value) {
    char quote = *value, *to = value;
    const char *from = value + 1;
    for (; *from && *from != quote; to++) {
        if (quote == '"' && from[0] == '\\' && from[1] == 'x' && strspn(from + 2, HEX_DIGITS) > 1) {
            *to = (char)strtoul((char[]){from[2], from[3], '\0'}, NULL, 16);
            if (!*to)
                return false;
            from += 4;
        } else {
            *to = *from++;
        }
    }
    if (!*from++)
        return false;
    *to = '\0';
    return strchr(";#", from[strspn(from, BLANKS)]) != NULL;
}

static char *cut_value(char *line) {
    char *value = line + strcspn(line, "=:");
    value += *value != '\0';
    value += strspn(value, BLANKS);
    if (*value == '"' || *value == '\'')
        return unquote(value) ? value : NULL;
    char *end = value;
    for (char *at = value; *at; at++) {
        if (strchr(BLANKS, *at))
            continue;
        if (at != end && starts_comment(at))
            break;
        end = at + 1;
    }
    *end = '\0';
    return value;
}

static entry *entry_for(reading *reader, const char *name) {
    char normal[32];
    ts_normalize_name(name, &(ts_text){normal, sizeof normal, 0});
    if (strcmp(normal, "version") == 0)
        return &reader->version;
    if (strcmp(normal, "preset") == 0)
        return &reader->preset;
    char *suffix = strrchr(normal, '-');
    bool is_hash = suffix && strcmp(suffix, HASH_SUFFIX) == 0;
    if (is_hash)
        *suffix = '\0';
    ts_option_id id = ts_find_option(normal);
    if (id == TS_OPTIONS)
        return NULL;
    return is_hash ? &reader->hashes[id] : &reader->options[id];
}

static int take_entry(void *user, const char *section, const char *name, const char *start) {
    (void)section;
    (void)start;
    reading *reader = user;
    entry *slot = entry_for(reader, name);
    const char *value = cut_value(reader->line);
    if (slot && value && (!slot->value || strcmp(slot->value, value) == 0)) {
        *slot = (entry){value, reader->line_number};
        reader->any = true;
        return 1;
    }
    if (reader->error_line)
        return 0;
    reader->error_line = reader->line_number;
    if (!slot)
        (void)ts_unknown_option(reader->context, name);
    else if (!value)
        ts_set_error(reader->context, "%s must be wholly inside one pair of quotes", name);
    else
        ts_set_error(reader->context, "%s already has another value, on line %d", name, slot->line);
    return 0;
}

static trispawn_status at_line(trispawn_context *context, trispawn_status status, const char *label,
                               int line) {
    if (status == TRISPAWN_OK)
        return status;
    return ts_fail(context, status, "%s, line %d: %s", label, line, context->error);
}

static trispawn_status collect(reading *reader, const char *label) {
    trispawn_context *context = reader->context;
    bool has_heading = strncmp(reader->next_line, HEADING, strlen(HEADING)) == 0;
    int bad_line = ini_parse_stream(next_line, reader, take_entry, reader);
    const char *version = reader->version.value;
    uint64_t number = VERSION;
    if (has_heading && (!version || !*version))
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s is cut off: it lacks its last line, 'version = %d'", label, VERSION);
    if (version && (!ts_scan_integer(&version, false, &number) || *version || number != VERSION))
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s is of version '%.20s', but this trispawn reads version %d", label,
                       reader->version.value, VERSION);
    if (bad_line && bad_line == reader->error_line)
        return at_line(context, TRISPAWN_ERROR_INVALID, label, bad_line);
    if (bad_line)
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s, line %d: expected 'name = value', or a comment after # or ;", label,
                       bad_line);
    if (!reader->any)
        return ts_fail(context, TRISPAWN_ERROR_FILE, "%s holds no options", label);
    return TRISPAWN_OK;
}

static trispawn_status apply(const reading *reader, trispawn_recipe *recipe, const char *label,
                             const char *path) {
    trispawn_context *context = reader->context;
    if (reader->preset.value)
        TS_TRY(at_line(context, ts_read_preset(context, recipe, reader->preset.value), label,
                       reader->preset.line));
    recipe->direct = 0;
    for (ts_option_id id = 0; id < TS_OPTIONS; id++) {
        const entry *option = &reader->options[id];
        ts_origin origin = {path, reader->hashes[id].value};
        if (option->value)
            TS_TRY(at_line(context, ts_recipe_set(context, recipe, id, option->value, &origin),
                           label, option->line));
    }
    recipe->direct = 0;
    return TRISPAWN_OK;
}

trispawn_status ts_read_ini(trispawn_context *context, trispawn_recipe *recipe, const char *text,
                            size_t bytes, const char *path) {
    const char *label = *path ? path : "the recipe";
    if (memchr(text, '\0', TS_MIN(bytes, TRISPAWN_MAX_RECIPE_BYTES)))
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s holds no recipe: only a PNG or UTF-8 text can, not a JPEG or UTF-16",
                       label);
    if (bytes > TRISPAWN_MAX_RECIPE_BYTES)
        return ts_invalid(context, "%s is past a recipe's limit of %d bytes", label,
                          TRISPAWN_MAX_RECIPE_BYTES);
    char *copy = malloc(bytes + 1);
    if (!copy)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for %s", label);
    memcpy(copy, text, bytes);
    copy[bytes] = '\0';
    reading reader = {.context = context, .next_line = copy};
    if (strncmp(copy, "\xEF\xBB\xBF", 3) == 0)
        reader.next_line += 3;
    trispawn_status status = collect(&reader, label);
    if (status == TRISPAWN_OK)
        status = apply(&reader, recipe, label, path);
    free(copy);
    return status;
}

trispawn_status ts_read_preset(trispawn_context *context, trispawn_recipe *recipe,
                               const char *name) {
    char normal[32], names[256];
    ts_normalize_name(name, &(ts_text){normal, sizeof normal, 0});
    ts_parser parser = {.at = normal, .complaint = {names, sizeof names, 0}};
    const trispawn_builtin *preset = ts_scan_builtin(&parser.at, trispawn_preset_at);
    if (preset && ts_scan_end(&parser.at))
        return ts_read_ini(context, recipe, preset->text, strlen(preset->text), "");
    (void)ts_complain_of_name(&parser, trispawn_preset_at);
    return ts_invalid(context, "preset is '%.60s', but must be one of %s", name, names);
}
