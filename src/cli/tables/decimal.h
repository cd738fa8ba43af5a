/* Floats from decimal text, for files with tens of millions of them. */
#ifndef CLI_TABLES_DECIMAL_H
#define CLI_TABLES_DECIMAL_H

#include <stdbool.h>

/* Reads all of a terminated number such as "-1.5e3", rounding as strtof does. False if the text is
 * anything else, or the number is not finite. */
bool cli_read_float(const char *text, float *value);

#endif
