/* Pieces of annotations' text. Each writes at `to`, and returns its end. It may write four bytes
 * past that. A data set has millions of them a second, which printf cannot give. */
#ifndef TS_CLI_ANNOTATIONS_TEXT_H
#define TS_CLI_ANNOTATIONS_TEXT_H

#include <string.h>

#include "cli/cli.h"

/* Under -std=c11 mempcpy would be a call. */
TS_INLINE char *cli_put(char *to, const char *text) {
    size_t length = strlen(text);
    return (char *)memcpy(to, text, length + 1) + length;
}

#define CLI_TEN(p) p "0" p "1" p "2" p "3" p "4" p "5" p "6" p "7" p "8" p "9"
#define CLI_FIFTY(p, a, b, c, d, e) CLI_TEN(p a) CLI_TEN(p b) CLI_TEN(p c) CLI_TEN(p d) CLI_TEN(p e)
#define CLI_HUNDRED(p) CLI_FIFTY(p, "0", "1", "2", "3", "4") CLI_FIFTY(p, "5", "6", "7", "8", "9")

/* Writes the last `count` of the three digits of a value below 1,000. */
TS_INLINE char *cli_put_digits(char *to, size_t value, size_t count) {
    static const char DIGITS[3004] =
        CLI_HUNDRED("0") CLI_HUNDRED("1") CLI_HUNDRED("2") CLI_HUNDRED("3") CLI_HUNDRED("4")
            CLI_HUNDRED("5") CLI_HUNDRED("6") CLI_HUNDRED("7") CLI_HUNDRED("8") CLI_HUNDRED("9");
    return (char *)memcpy(to, DIGITS + 3 * value + 3 - count, 4) + count;
}

TS_INLINE char *cli_put_integer(char *to, const char *before, uint64_t value) {
    to = cli_put(to, before);
    if (value < 1000)
        return cli_put_digits(to, value, 1u + (value >= 10) + (value >= 100));
    if (value < 1000000)
        to = cli_put_digits(to, value / 1000, 1u + (value >= 10000) + (value >= 100000));
    else
        to = cli_put_digits(ts_format_integer(to, value / 1000000), value / 1000 % 1000, 3);
    return cli_put_digits(to, value % 1000, 3);
}

#endif
