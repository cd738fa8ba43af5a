/* Numbers as spreadsheets write them: either decimal mark, grouped thousands, percentages. */
#include <stdio.h>
#include <string.h>

#include "cli/tables/csv_parts.h"
#include "cli/tables/decimal.h"

static const char DIGITS[] = "0123456789";

static size_t starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

char *csv_trim(char *cell, size_t *length) {
    static const char *const BLANKS[] = {" ", "\t", "\xC2\xA0", "\xEF\xBB\xBF", "\x1A"};
    bool plain =
        *length == 0 || ((signed char)cell[0] > ' ' && (signed char)cell[*length - 1] > ' ');
    for (size_t i = 0; !plain && i < TS_COUNT_OF(BLANKS);) {
        size_t size = strlen(BLANKS[i]);
        bool first = size <= *length && memcmp(cell, BLANKS[i], size) == 0;
        bool last = size <= *length && memcmp(cell + *length - size, BLANKS[i], size) == 0;
        cell += first ? size : 0;
        *length -= first || last ? size : 0;
        i = first || last ? 0 : i + 1;
    }
    cell[*length] = '\0';
    return cell;
}

/* Whether `text` starts like the first group of thousands. */
static bool starts_grouped(const char *text, size_t digits) {
    return digits >= 1 && digits <= 3 && text[0] != '0';
}

static void note_mark(csv_marks *marks, const char *digits, const char *mark, uint64_t line) {
    int which = *mark == ',';
    if (marks->is_decimal[which] && marks->doubtful_line[which])
        return;
    if (!starts_grouped(digits, (size_t)(mark - digits)) || strspn(mark + 1, DIGITS) != 3 ||
        mark[4] == 'e' || mark[4] == 'E') {
        marks->is_decimal[which] = true;
    } else if (!marks->doubtful_line[which]) {
        marks->doubtful_line[which] = line;
        (void)snprintf(marks->doubtful[which], sizeof marks->doubtful[which], "%s", digits);
    }
}

/* The length of what separates the thousands of a number, or 0. `at` is after its first digits. */
static size_t group_separator(const char *at) {
    static const char *const SPACES[] = {" ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"};
    if (*at == '.' || *at == ',')
        return strpbrk(at + 1, ".,") != NULL;
    size_t length = 0;
    for (size_t i = 0; i < TS_COUNT_OF(SPACES); i++)
        length += starts_with(at, SPACES[i]);
    return length;
}

/* Rewrites the cell as C spells numbers. `plain` has room for it and four more bytes. */
static bool respell(const char *cell, char *plain, bool allow_percent, uint64_t line,
                    csv_marks *marks) {
    size_t minus = starts_with(cell, "-") + starts_with(cell, "\xE2\x88\x92");
    const char *digits = cell + minus + (*cell == '+'), *at = digits + strspn(digits, DIGITS);
    const char *separator = at;
    size_t length = starts_grouped(digits, (size_t)(at - digits)) ? group_separator(at) : 0;
    *plain = '-';
    plain = mempcpy(plain + (minus > 0), digits, (size_t)(at - digits));
    for (; length && !strncmp(at, separator, length) && strspn(at + length, DIGITS) == 3;
         at += length + 3)
        plain = mempcpy(plain, at + length, 3);
    if (*at == '.' || *at == ',') {
        if (at > separator && *at == *separator)
            return false;
        note_mark(marks, digits, at++, line);
        *plain++ = '.';
    }
    length = strcspn(at, " %");
    const char *rest = at + length + strspn(at + length, " ");
    bool percent = allow_percent && strcmp(rest, "%") == 0;
    (void)sprintf(plain, "%.*s%s", (int)length, at, percent ? "e-2" : "");
    return (percent || !*rest) && (at > digits);
}

bool csv_read_number(const char *cell, bool allow_percent, uint64_t line, csv_marks *marks,
                     float *value) {
    char plain[128];
    if (!cli_read_float(cell, value))
        return strlen(cell) < sizeof plain - 4 &&
               respell(cell, plain, allow_percent, line, marks) && cli_read_float(plain, value);
    const char *point = strchr(cell, '.');
    if (point)
        note_mark(marks, cell + (*cell == '-' || *cell == '+'), point, line);
    return true;
}

trispawn_status csv_check_marks(const csv_marks *marks, char delimiter, const char *name) {
    /* Semicolons part the cells where the comma is the decimal mark. */
    int usual = delimiter == ';';
    for (int which = 0; which < 2; which++) {
        bool rivalled = marks->is_decimal[!which];
        if (marks->doubtful_line[which] &&
            (rivalled || (!marks->is_decimal[which] && which != usual)))
            return csv_fail(name, marks->doubtful_line[which],
                            "the %s in '%s' could mark decimals or thousands; use one decimal mark "
                            "throughout, and no thousands separator",
                            which ? "comma" : "point", marks->doubtful[which]);
    }
    return TRISPAWN_OK;
}
