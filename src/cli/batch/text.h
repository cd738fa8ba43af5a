/* Pieces of annotations' text. Each writes at `to`, which has room, and returns its end. A data set
 * has millions of them a second, which printf cannot give. */
#ifndef CLI_BATCH_TEXT_H
#define CLI_BATCH_TEXT_H

#include <string.h>

#include "cli/cli.h"

static inline char *cli_put(char *to, const char *text) {
    return mempcpy(to, text, strlen(text));
}

static inline char *cli_put_integer(char *to, const char *before, uint64_t value) {
    return trispawn_format_integer(cli_put(to, before), value);
}

/* Writes value / unit, where the unit is a power of ten. The digit that adding it puts first keeps
 * the fraction's leading zeros, and then makes way for the point. */
static inline char *cli_put_decimal(char *to, uint64_t value, uint64_t unit) {
    char *point = trispawn_format_integer(to, value / unit);
    to = trispawn_format_integer(point, value % unit + unit);
    *point = '.';
    return to;
}

#endif
