#include "core/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/c_locale.h"
#include "core/color_names.h"
#include "core/linkage.h"

static const char *after_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_letter(char c) {
    return lower(c) >= 'a' && lower(c) <= 'z';
}

/* 16 if `c` is no digit. */
static unsigned digit_value(char c) {
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return lower(c) >= 'a' && lower(c) <= 'f' ? (unsigned)(lower(c) - 'a' + 10) : 16;
}

bool ts_scan_end(const char **at) {
    return *after_blanks(*at) == '\0';
}

static bool scan_prefix(const char **at, const char *word, size_t length) {
    const char *next = after_blanks(*at);
    for (size_t i = 0; i < length; i++)
        if (lower(next[i]) != word[i])
            return false;
    if (is_letter(word[length - 1]) && is_letter(next[length]))
        return false;
    *at = next + length;
    return true;
}

bool ts_scan_word(const char **at, const char *word) {
    return scan_prefix(at, word, strlen(word));
}

int ts_find_choice(const char *text, const char *choices) {
    for (int choice = 0; *choices; choice++) {
        size_t length = strcspn(choices, "|");
        const char *at = text;
        if (scan_prefix(&at, choices, length) && ts_scan_end(&at))
            return choice;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

/* Appends digits to *value and returns their number: 0 for none, or on overflow. */
static int scan_digits(const char **at, unsigned base, uint64_t *value) {
    int count = 0;
    for (; digit_value(**at) < base; count++) {
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit_value(**at), value))
            return 0;
        *at += (*at)[1] == '_' && digit_value((*at)[2]) < base ? 2 : 1;
    }
    return count;
}

/* Reads the ".5e6" of "2.5e6". A point without an exponent is refused: "1.000" may mean 1000. */
static bool scan_power_of_ten(const char **at, uint64_t *value) {
    int decimals = 0;
    if (**at == '.' && digit_value((*at)[1]) < 10) {
        ++*at;
        decimals = scan_digits(at, 10, value);
        if (decimals == 0)
            return false;
    }
    if (lower(**at) != 'e')
        return decimals == 0;
    *at += (*at)[1] == '+' ? 2 : 1;
    uint64_t exponent = 0;
    if (!scan_digits(at, 10, &exponent) || exponent > 19 || (int)exponent < decimals)
        return false;
    for (int i = decimals; i < (int)exponent; i++)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return true;
}

bool ts_scan_integer(const char **at, bool hex, uint64_t *value) {
    const char *next = after_blanks(*at);
    next += *next == '+';
    hex = hex && next[0] == '0' && lower(next[1]) == 'x';
    next += hex ? 2 : 0;
    uint64_t number = 0;
    if (!scan_digits(&next, hex ? 16 : 10, &number) || (!hex && !scan_power_of_ten(&next, &number)))
        return false;
    *value = number;
    *at = next;
    return true;
}

bool ts_scan_float(const char **at, float *value) {
    return ts_scan_float_before(at, '\0', value);
}

bool ts_scan_float_before(const char **at, char mark, float *value) {
    const char *start = after_blanks(*at);
    size_t length =
        TS_MIN(strspn(start, "0123456789+-.eE"), (size_t)(strchrnul(start, mark) - start));
    const char *dots = memmem(start, length, "..", 2);
    char number[64];
    if (dots)
        length = (size_t)(dots - start);
    if (length == 0 || length >= sizeof number)
        return false;
    memcpy(number, start, length);
    number[length] = '\0';
    char *end;
    locale_t previous = ts_enter_c_locale();
    *value = strtof(number, &end);
    ts_leave_c_locale(previous);
    /* "1...5" could be 1. to 5 or 1 to .5 */
    if (*end || !isfinite(*value) || (dots && dots[2] == '.'))
        return false;
    *at = start + length;
    return true;
}

bool ts_scan_color(const char **at, uint32_t *color) {
    const char *next = after_blanks(*at);
    bool marked = *next == '#';
    for (size_t i = 0; !marked && i < TS_COUNT_OF(TS_COLOR_NAMES); i++)
        if (lower(*next) == *TS_COLOR_NAMES[i].name && ts_scan_word(at, TS_COLOR_NAMES[i].name)) {
            *color = TS_COLOR_NAMES[i].color;
            return true;
        }
    next += marked;
    uint64_t value = 0;
    int digits = scan_digits(&next, 16, &value);
    if (marked && digits == 3)
        value = ((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11;
    else if (digits != 6)
        return false;
    *color = (uint32_t)value;
    *at = next;
    return true;
}

/* The edits from one to the other, where exchanging two neighbours is one. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 32 };
    size_t rows = TS_MIN(strlen(a), LONGEST), columns = TS_MIN(strlen(b), LONGEST);
    size_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = TS_MIN(TS_MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
                              edits[i - 1][j - 1] + (lower(a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && lower(a[i - 1]) == b[j - 2] && lower(a[i - 2]) == b[j - 1])
                best = TS_MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[rows][columns];
}

void ts_offer_name(ts_suggestion *suggestion, const char *name) {
    size_t length = strlen(suggestion->word), distance = edit_distance(suggestion->word, name);
    size_t shorter = TS_MIN(length, strlen(name)); /* one may be the start of the other */
    bool near = distance <= (length + 1) / 3 ||
                (shorter >= 3 && strncmp(name, suggestion->word, shorter) == 0);
    if (near && (!suggestion->name || distance < suggestion->distance))
        *suggestion = (ts_suggestion){suggestion->word, name, distance};
}

void ts_put_bytes(ts_text *text, const char *bytes, size_t count) {
    if (text->length < text->capacity) {
        size_t fitting = TS_MIN(count, text->capacity - 1 - text->length);
        memcpy(text->data + text->length, bytes, fitting);
        text->data[text->length + fitting] = '\0';
    }
    text->length += count;
}

void ts_put(ts_text *text, const char *string) {
    ts_put_bytes(text, string, strlen(string));
}

void ts_put_integer(ts_text *text, uint64_t value) {
    char number[TS_NUMBER_BYTES];
    ts_put_bytes(text, number, (size_t)(ts_format_integer(number, value) - number));
}

void ts_put_hex(ts_text *text, uint32_t value, int digits) {
    char hex[9];
    (void)snprintf(hex, sizeof hex, "%0*x", digits, value);
    ts_put(text, hex);
}

void ts_put_color(ts_text *text, uint32_t color) {
    ts_put(text, "#");
    ts_put_hex(text, color, 6);
}

void ts_put_choice(ts_text *text, const char *choices, int choice) {
    for (; choice > 0; choice--)
        choices = strchr(choices, '|') + 1;
    ts_put_bytes(text, choices, strcspn(choices, "|"));
}

static void put_shortest(ts_text *text, double value, bool is_float) {
    char number[TS_NUMBER_BYTES];
    locale_t previous = ts_enter_c_locale();
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        (void)snprintf(number, sizeof number, "%.*g", digits, value);
        if ((is_float ? strtof(number, NULL) : strtod(number, NULL)) == value)
            break;
    }
    ts_leave_c_locale(previous);
    ts_put(text, number);
}

void ts_put_float(ts_text *text, float value) {
    put_shortest(text, value, true);
}

void ts_put_double(ts_text *text, double value) {
    put_shortest(text, value, false);
}

/* The length of the UTF-8 character at `at`, if it needs no escape. */
static size_t plain_length(const char *at) {
    static const uint32_t LOWEST[] = {' ', UINT32_MAX, 0xA0, 0x800, 0x10000, UINT32_MAX};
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

void ts_put_quoted(ts_text *text, const char *value, const char *escape) {
    ts_put(text, "\"");
    while (*value) {
        size_t length = plain_length(value);
        ts_put_bytes(text, value, length);
        value += length;
        if (length == 0) {
            ts_put(text, escape);
            ts_put_hex(text, (unsigned char)*value++, 2);
        }
    }
    ts_put(text, "\"");
}
