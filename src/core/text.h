/* Scanning and writing the words and numbers of an option, alike in every locale. */
#ifndef TS_CORE_TEXT_H
#define TS_CORE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each scanner skips blanks first, and moves *at only if it succeeds. */

bool ts_scan_end(const char **at);

/* `word` is in lower case and matches either. If it ends in a letter, no letter may follow. */
bool ts_scan_word(const char **at, const char *word);

/* The place in `choices`, such as "a|b|c", of the one that is all of `text`, or -1. */
int ts_find_choice(const char *text, const char *choices);

/* Digits with optional underscores and power of ten, or hexadecimal after 0x if `hex` allows. */
bool ts_scan_integer(const char **at, bool hex, uint64_t *value);

/* A finite decimal number. It stops before "..". */
bool ts_scan_float(const char **at, float *value);

/* The same, where it also stops before `mark`. */
bool ts_scan_float_before(const char **at, char mark, float *value);

/* #rrggbb, #rgb, rrggbb or one of CSS's names. */
bool ts_scan_color(const char **at, uint32_t *color);

/* Finds the name that a word was probably meant to be. Start it with the word, and offer each. */
typedef struct ts_suggestion {
    const char *word, *name; /* the second stays NULL if none is near */
    size_t distance;
} ts_suggestion;
void ts_offer_name(ts_suggestion *suggestion, const char *name);

#define TS_NUMBER_BYTES 28 /* holds any number's text, and its terminator */

/* decimal.c: these write a number as tables hold it, and return the place of its terminator. A
 * float from 1e-4 up to 1e9 in size gets the fewest digits, from six up, that read back as it, with
 * no exponent; any other is as printf's %.9g writes it. */
char *ts_format_integer(char *text, uint64_t value);
char *ts_format_float(char *text, float value);

/* Grows as snprintf does: `length` counts what did not fit too. */
typedef struct ts_text {
    char *data;
    size_t capacity, length;
} ts_text;

void ts_put_bytes(ts_text *text, const char *bytes, size_t count);
void ts_put(ts_text *text, const char *string);
void ts_put_integer(ts_text *text, uint64_t value);
void ts_put_hex(ts_text *text, uint32_t value, int digits);
void ts_put_color(ts_text *text, uint32_t color);
void ts_put_choice(ts_text *text, const char *choices, int choice);

/* The fewest digits that read back as `value`. */
void ts_put_float(ts_text *text, float value);
void ts_put_double(ts_text *text, double value);
/* Within double quotes, as one line of UTF-8 that PNG, XML, JSON and YAML can all hold. Any other
 * byte becomes `escape` and two hexadecimal digits. */
void ts_put_quoted(ts_text *text, const char *value, const char *escape);

#endif
