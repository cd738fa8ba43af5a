/* Reading a recipe from INI text. */
#include <stdlib.h>
#include <string.h>

#include "core/spelling.h"
#include "recipe/recipe.h"

static const char BLANKS[] = " \t\f\v";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

typedef struct entry {
    const char *value; /* NULL if the recipe lacks it */
    int line;
} entry;

/* What the text says about one layer, or about all of them. */
typedef struct block {
    char layer[TS_LAYER_NAME_BYTES];
    int line;
    entry options[TS_OPTIONS], hashes[TS_OPTIONS], preset;
} block;

/* The first pass collects entries, whose values it cuts out of the text in place. */
typedef struct reading {
    trispawn_context *context;
    const trispawn_recipe *known;
    const char *label, *path;
    char *line, *next_line;
    int line_number;
    block blocks[1 + TRISPAWN_MAX_LAYERS], *current;
    size_t layers;
    ts_row_list rows;
    entry version;
    uint64_t version_number;
    bool any, has_heading;
    char text[];
} reading;

/* Cuts out the next line, without its indentation. */
static bool next_line(reading *reader) {
    if (!*reader->next_line)
        return false;
    /* Text pasted from a web page has no-break spaces. Within quotes they are meant. */
    for (char *at = reader->next_line; !strchr("\r\n\"'", *at); at++)
        if (at[0] == '\xC2' && at[1] == '\xA0')
            at[0] = at[1] = ' ';
    reader->line = reader->next_line + strspn(reader->next_line, BLANKS);
    reader->line_number++;
    char *end = reader->line + strcspn(reader->line, "\r\n");
    reader->next_line = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return true;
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

/* Gives NULL for a value with bad quotes. */
static char *cut_value(char *value) {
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

/* The first of `marks` in a line, or NULL if its end or a comment comes first. */
static char *find_mark(char *line, const char *marks) {
    for (char *at = line; *at && !(*at == ';' && at > line && strchr(BLANKS, at[-1])); at++)
        if (strchr(marks, *at))
            return at;
    return NULL;
}

static entry *entry_for(reading *reader, const char *name) {
    char normal[32];
    ts_normalize_name(name, &(ts_text){normal, sizeof normal, 0});
    if (strcmp(normal, "version") == 0)
        return &reader->version;
    if (strcmp(normal, "preset") == 0)
        return &reader->current->preset;
    char *suffix = strrchr(normal, '-');
    bool is_hash = suffix && strcmp(suffix, TS_HASH_SUFFIX) == 0;
    if (is_hash)
        *suffix = '\0';
    ts_option_id id = ts_find_option(normal);
    if (id == TS_OPTIONS)
        return NULL;
    block *own = ts_is_of_picture(id) ? reader->blocks : reader->current;
    return is_hash ? &own->hashes[id] : &own->options[id];
}

static trispawn_status take_layer(reading *reader, const char *value) {
    char name[TS_LAYER_NAME_BYTES];
    TS_TRY(ts_read_layer_name(reader->context, value, name));
    size_t index = 0;
    while (index <= reader->layers && strcmp(reader->blocks[index].layer, name) != 0)
        index++;
    if (index > TRISPAWN_MAX_LAYERS)
        return ts_invalid(reader->context, "layer '%s' is past the limit of %d layers", name,
                          TRISPAWN_MAX_LAYERS);
    reader->layers = TS_MAX(reader->layers, index);
    reader->current = &reader->blocks[index];
    reader->current->line = reader->line_number;
    memcpy(reader->current->layer, name, sizeof name);
    return TRISPAWN_OK;
}

static trispawn_status take_entry(reading *reader, const char *name, const char *value) {
    int row_kind = ts_find_choice(name, TS_ROW_KINDS);
    reader->any |= row_kind >= 0;
    if (row_kind >= 0)
        return ts_read_row(reader->context, (ts_row_kind)row_kind, value, &reader->rows);
    entry *known = entry_for(reader, name);
    if (!known)
        return ts_unknown_option(reader->context, name);
    if (!value)
        return ts_invalid(reader->context, "%s must be wholly inside one pair of quotes", name);
    reader->any = true;
    if (known == &reader->blocks->options[TS_OPTION_LAYER])
        return take_layer(reader, value);
    if (known->value && strcmp(known->value, value) != 0)
        return ts_invalid(reader->context, "%s already has another value, on line %d", name,
                          known->line);
    *known = (entry){value, reader->line_number};
    return TRISPAWN_OK;
}

static trispawn_status take_line(reading *reader) {
    char *line = reader->line;
    if (strchr(";#", *line) || (*line == '[' && find_mark(line, "]")))
        return TRISPAWN_OK;
    char *mark = *line == '[' ? NULL : find_mark(line, "=:"), *end = mark;
    if (!mark)
        return ts_fail(reader->context, TRISPAWN_ERROR_FILE,
                       "expected 'name = value', or a comment after # or ;");
    while (end > line && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return take_entry(reader, line, cut_value(mark + 1));
}

static trispawn_status at_line(trispawn_context *context, trispawn_status status, const char *label,
                               int line) {
    if (status == TRISPAWN_OK)
        return status;
    return ts_fail(context, status, "%s, line %d: %s", label, line, context->error);
}

static trispawn_status collect(reading *reader) {
    trispawn_context *context = reader->context;
    const char *label = reader->label;
    reader->has_heading =
        strncmp(reader->next_line, TS_RECIPE_HEADING, strlen(TS_RECIPE_HEADING)) == 0;

    /* It reads on past a bad line, which a cut or a later version may explain. */
    trispawn_status status = TRISPAWN_OK;
    char first_error[sizeof context->error];
    while (next_line(reader)) {
        trispawn_status taken = at_line(context, take_line(reader), label, reader->line_number);
        if (status == TRISPAWN_OK && taken != TRISPAWN_OK) {
            status = taken;
            memcpy(first_error, context->error, sizeof first_error);
        }
    }
    const char *version = reader->version.value;
    uint64_t *number = &reader->version_number;
    *number = TS_RECIPE_VERSION;
    if (reader->has_heading && (!version || !*version))
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s is cut off: it lacks its last line, which gives the version", label);
    if (version &&
        (!ts_scan_integer(&version, false, number) || *version || *number - 1 >= TS_RECIPE_VERSION))
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s is of version '%.20s', but this trispawn reads versions 1 to %d", label,
                       reader->version.value, TS_RECIPE_VERSION);
    if (status != TRISPAWN_OK)
        return ts_fail(context, status, "%s", first_error);
    if (!reader->any)
        return ts_fail(context, TRISPAWN_ERROR_FILE, "%s holds no options", label);
    return TRISPAWN_OK;
}

/* A full recipe leaves options out at their defaults, and has just the layers that it names. */
static void clear(trispawn_recipe *recipe) {
    ts_drop_rows(recipe);
    for (; recipe->layers > 0; recipe->layers--)
        ts_release_sheet(&recipe->sheets[recipe->layers]);
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        ts_reset_setting(recipe->sheets, id);
}

static trispawn_status apply_option(const reading *reader, const block *own, ts_option_id id,
                                    trispawn_recipe *recipe) {
    const entry *option = &own->options[id];
    ts_origin origin = {reader->path, own->hashes[id].value, reader->known};
    if (!option->value)
        return TRISPAWN_OK;
    return at_line(reader->context,
                   ts_recipe_set(reader->context, recipe, id, option->value, &origin),
                   reader->label, option->line);
}

static trispawn_status apply_block(const reading *reader, const block *own,
                                   trispawn_recipe *recipe) {
    trispawn_context *context = reader->context;
    const char *label = reader->label;
    if (*own->layer)
        TS_TRY(at_line(context, ts_enter_layer(context, recipe, own->layer), label, own->line));
    if (own->preset.value)
        TS_TRY(at_line(context, ts_read_preset(context, recipe, own->preset.value), label,
                       own->preset.line));
    for (ts_option_id id = TS_OPTION_CSV + 1; id < TS_OPTIONS; id++)
        TS_TRY(apply_option(reader, own, id, recipe));
    return TRISPAWN_OK;
}

/* The table comes last, since it gives defaults of its own to the options that were left alone. */
static trispawn_status apply(const reading *reader, trispawn_recipe *recipe) {
    if (reader->has_heading)
        clear(recipe);
    ts_forget_holds(recipe);
    for (size_t i = 0; i <= reader->layers; i++)
        TS_TRY(apply_block(reader, &reader->blocks[i], recipe));
    recipe->scope[0] = '\0';
    if (reader->rows.count && reader->blocks->options[TS_OPTION_CSV].value)
        return ts_invalid(reader->context, "%s has both a csv and shapes of its own",
                          reader->label);
    TS_TRY(reader->rows.count ? ts_carry_rows(reader->context, recipe, &reader->rows)
                              : apply_option(reader, reader->blocks, TS_OPTION_CSV, recipe));
    TS_TRY(ts_migrate(reader->context, recipe, reader->version_number, reader->has_heading));
    ts_forget_holds(recipe);
    return TRISPAWN_OK;
}

static trispawn_status apply_in_layer(const reading *reader, trispawn_recipe *recipe, bool whole) {
    trispawn_recipe other = {.pictures = ts_share_file(recipe->pictures)};
    trispawn_status status = apply(reader, &other);
    if (status == TRISPAWN_OK)
        status = ts_adopt(reader->context, recipe, &other, whole || reader->has_heading);
    ts_recipe_release(&other);
    return status;
}

trispawn_status ts_read_ini(trispawn_context *context, trispawn_recipe *draft,
                            const trispawn_recipe *known, const char *text, size_t bytes,
                            const char *path) {
    const char *label = *path ? path : "the recipe";
    if (memchr(text, '\0', TS_MIN(bytes, TRISPAWN_MAX_RECIPE_BYTES)))
        return ts_fail(
            context, TRISPAWN_ERROR_FILE,
            "%s holds no recipe: only a PNG, SVG or UTF-8 text can, not a JPEG or UTF-16", label);
    if (bytes > TRISPAWN_MAX_RECIPE_BYTES)
        return ts_invalid(context, "%s is past a recipe's limit of %d bytes", label,
                          TRISPAWN_MAX_RECIPE_BYTES);
    reading *reader = calloc(1, sizeof *reader + bytes + 1);
    if (!reader)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for %s", label);
    reader->context = context;
    reader->known = known;
    reader->label = label;
    reader->path = path;
    reader->current = reader->blocks;
    reader->next_line = memcpy(reader->text, text, bytes);
    if (strncmp(reader->text, "\xEF\xBB\xBF", 3) == 0)
        reader->next_line += 3;
    trispawn_status status = collect(reader);
    if (status == TRISPAWN_OK)
        status = *draft->scope ? apply_in_layer(reader, draft, !known) : apply(reader, draft);
    free(reader->rows.rows);
    free(reader);
    return status;
}

trispawn_status ts_read_preset(trispawn_context *context, trispawn_recipe *draft,
                               const char *name) {
    char normal[32], complaint[512], message[TS_REFUSAL_BYTES];
    ts_normalize_name(name, &(ts_text){normal, sizeof normal, 0});
    for (size_t i = 0; trispawn_preset_at(i); i++) {
        const trispawn_builtin *preset = trispawn_preset_at(i);
        if (ts_find_choice(normal, preset->name) == 0)
            return ts_read_ini(context, draft, NULL, preset->text, strlen(preset->text), "");
    }
    ts_parser parser = {.complaint = {complaint, sizeof complaint, 0}};
    ts_put(&parser.complaint, "must be one of ");
    const ts_refusal refusal = {.name = "preset",
                                .text = name,
                                .complaint = complaint,
                                .words = complaint + parser.complaint.length};
    (void)ts_complain_of_name(&parser, trispawn_preset_at);
    return ts_invalid(context, "%s", ts_describe_refusal(&refusal, message));
}
