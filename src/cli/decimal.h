/* Floats as decimal text, for files with tens of millions of them. */
#ifndef CLI_DECIMAL_H
#define CLI_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

enum { CLI_FLOAT_BYTES = 16 }; /* the longest text, with a terminator */

/* Writes a short text that reads back as `value`, and returns its end. */
char *cli_put_float(char *to, float value);

/* Reads all of a terminated number such as "-1.5e3", rounding as strtof does. False if the text is
 * anything else, or the number is not finite. */
bool cli_read_float(const char *text, float *value);

#endif
