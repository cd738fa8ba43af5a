/* The names of columns: our own, and those of other programs' tables. */
#include <ctype.h>
#include <string.h>

#include "cli/tables/csv_parts.h"

/* Each group is a run of bits, one for each of its rows below. */
enum { FROM_1 = 0x3F, RGB = 0x1C0, A = 0x200, ALPHA = 0x400, COLOR = 0x1800 };

static const struct {
    const char *name;
    csv_column column;
} ALIASES[] = {{"x1", CSV_X0},       {"y1", CSV_Y0},         {"x2", CSV_X1},
               {"y2", CSV_Y1},       {"x3", CSV_X2},         {"y3", CSV_Y2},
               {"r", CSV_RED},       {"g", CSV_GREEN},       {"b", CSV_BLUE},
               {"a", CSV_OPACITY},   {"alpha", CSV_OPACITY}, {"color", CSV_COLOR},
               {"colour", CSV_COLOR}};

enum { WORD_BYTES = 32 };

const trispawn_attribute *csv_attribute_of(csv_column column) {
    if (column > CSV_OPACITY && column < CSV_EXTRA)
        return NULL;
    const trispawn_attribute *attribute =
        trispawn_attribute_at(column < CSV_EXTRA ? column : column - CSV_EXTRA + CSV_OPACITY + 1);
    return attribute;
}

const char *csv_column_name(csv_column column) {
    static const char *const OTHERS[] = {"red", "green", "blue", "x0", "y0",
                                         "x1",  "y1",    "x2",   "y2", "layer"};
    if (column >= CSV_RED && column <= CSV_LAYER)
        return OTHERS[column - CSV_RED];
    return csv_attribute_of(column) ? csv_attribute_of(column)->name : NULL;
}

/* Lower-cases the text up to one of `ends`, without blanks, underscores and a leading '#'. */
static const char *squeeze(const char *text, const char *ends, char *word, size_t capacity) {
    size_t length = 0;
    for (text += *text == '#'; *text && !strchr(ends, *text); text++)
        if (!strchr(" \t_", *text) && length < capacity - 1)
            word[length++] = (char)tolower((unsigned char)*text);
    word[length] = '\0';
    return text;
}

const char *csv_spelling_of(const csv_header *header, csv_column column) {
    for (size_t i = 0; i < TS_COUNT_OF(ALIASES); i++)
        if (header->aliases >> i & 1 && ALIASES[i].column == column)
            return ALIASES[i].name;
    return csv_column_name(column);
}

uint32_t csv_alias_named(const char *cell) {
    char word[WORD_BYTES];
    (void)squeeze(cell, "([", word, sizeof word);
    for (size_t i = 0; i < TS_COUNT_OF(ALIASES); i++)
        if (strcmp(word, ALIASES[i].name) == 0)
            return 1u << i;
    return 0;
}

uint32_t csv_choose_aliases(uint32_t seen, uint64_t present) {
    bool has_particles = (present & CSV_BITS(X, RADIUS)) == CSV_BITS(X, RADIUS);
    uint32_t chosen = 0;
    if ((seen & FROM_1) == FROM_1 && !has_particles && !(present & CSV_BITS(X0, Y0)))
        chosen |= FROM_1;
    if (!(present & CSV_BITS(RED, BLUE)))
        chosen |= (seen & RGB) == RGB ? RGB : seen & COLOR;
    if (!(present >> CSV_OPACITY & 1))
        chosen |= seen & ALPHA || !(chosen & RGB) ? seen & ALPHA : seen & A;
    return chosen;
}

csv_column csv_column_named(const csv_header *header, const char *cell) {
    uint32_t alias = header->aliases & csv_alias_named(cell);
    if (alias)
        return ALIASES[__builtin_ctz(alias)].column;
    char word[WORD_BYTES], own[WORD_BYTES];
    (void)squeeze(cell, "([", word, sizeof word);
    for (csv_column column = 0; column < CSV_COLUMNS; column++) {
        const char *name = csv_column_name(column);
        if (!name || *name != *word)
            continue;
        (void)squeeze(name, "", own, sizeof own);
        if (strcmp(word, own) == 0)
            return column;
    }
    return CSV_COLUMNS;
}

/* "angle (deg)" is an angle; "angle (rad)" must not be taken for one. */
bool csv_take_unit(csv_header *header, csv_column column, const char *cell) {
    static const float SCALES[] = {1, 255, 100, 100};
    const char *bracket = strpbrk(cell, "([");
    char unit[16];
    if (!bracket || column == CSV_COLOR)
        return true;
    (void)squeeze(bracket + 1, ")]", unit, sizeof unit);
    bool is_channel = CSV_BITS(RED, BLUE) >> column & 1;
    int scale = ts_find_choice(unit, is_channel ? "0-1|0-255" : "0-1|0-255|0-100|%");
    if (is_channel || column == CSV_OPACITY) {
        *(is_channel ? &header->color_scale : &header->opacity_scale) = SCALES[TS_MAX(scale, 0)];
        return scale >= 0;
    }
    return ts_find_choice(unit, "px|pixels|deg|degrees|\xC2\xB0|frames|px/frame|deg/frame|"
                                "degrees/frame|0-1") >= 0;
}
