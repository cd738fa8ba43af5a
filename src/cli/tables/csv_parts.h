/* What the reader of rows needs: the header, and the numbers in cells. */
#ifndef CLI_TABLES_CSV_PARTS_H
#define CLI_TABLES_CSV_PARTS_H

#include <inttypes.h>

#include "cli/cli.h"

typedef enum csv_column {
    CSV_X,
    CSV_Y,
    CSV_RADIUS,
    CSV_ANGLE,
    CSV_VELOCITY,
    CSV_OPACITY,
    CSV_RED,
    CSV_GREEN,
    CSV_BLUE,
    CSV_X0,
    CSV_Y0,
    CSV_X1,
    CSV_Y1,
    CSV_X2,
    CSV_Y2,
    CSV_LAYER,
    CSV_COLOR, /* all three channels in one cell */
    CSV_EXTRA, /* the first of the attributes after opacity, which follow in their own order */
    CSV_LIFE = CSV_EXTRA + 3, /* the one that may be infinite */
    CSV_COLUMNS = 63          /* their number, and a column that is ignored */
} csv_column;

#define CSV_BITS(first, last) ((2ULL << CSV_##last) - (1ULL << CSV_##first))

enum { CSV_MAX_CELLS = 16384 }; /* a spreadsheet's width */

typedef struct csv_header {
    char delimiter;    /* ' ' stands for any run of spaces */
    size_t offset;     /* of the first byte after its line's text */
    uint64_t line;     /* counted from 1 */
    size_t cell_count; /* up to the last that has a name */
    uint64_t present;  /* a bit for each csv_column */
    uint32_t aliases;  /* a bit for each of the other names of columns that it goes by */
    float color_scale, opacity_scale; /* as a unit states it, or 0 */
    char ignored[128];                /* the names of the other columns */
    char note[512];                   /* for the user, once the file has been read; or "" */
    uint8_t column_of[CSV_MAX_CELLS];
} csv_header;

/* csv_names.c */

/* The attribute that a column holds, or NULL. */
const trispawn_attribute *csv_attribute_of(csv_column column);

/* Its own name, or NULL for a column that does not exist; and the name that a header gives it. */
const char *csv_column_name(csv_column column);
const char *csv_spelling_of(const csv_header *header, csv_column column);

/* The column that a header's cell names, and whether the unit after the name, if any, is ours. */
csv_column csv_column_named(const csv_header *header, const char *cell);
bool csv_take_unit(csv_header *header, csv_column column, const char *cell);

/* The bit of the alias that a cell is, or 0. */
uint32_t csv_alias_named(const char *cell);

/* Those of the aliases `seen` that stand for columns which are not `present` by their own names. */
uint32_t csv_choose_aliases(uint32_t seen, uint64_t present);

/* csv_header.c */

/* Line 0 is the header of an NPY, which has no lines. */
#define csv_fail(name, line, format, ...)                                                          \
    cli_fail(TRISPAWN_ERROR_FILE, "%s%s%.0" PRIu64 ": " format, name, (line) ? ", line " : "",     \
             line, __VA_ARGS__)

/* Finds and checks the header among the lines at the start of a file. */
trispawn_status csv_find_header(const char *text, size_t bytes, const char *name,
                                csv_header *header);

/* The same for the names of an NPY's fields, with commas between. */
trispawn_status csv_read_names(const char *names, const char *name, csv_header *header);

/* Makes every other column an ignored one. */
void csv_keep_only(csv_header *header, uint64_t columns);

/* Adds to the header's note. The text follows the file's name. */
__attribute__((format(printf, 2, 3))) void csv_add_note(csv_header *header, const char *format,
                                                        ...);

/* csv_number.c */

/* Cuts off the blanks, no-break spaces and byte order marks at a cell's ends. */
char *csv_trim(char *cell, size_t *length);

/* "1,234" and "1.234" may each be near 1 or near 1000. They are read as near 1, and remembered
 * until the file's other numbers have shown which mark is its decimal one. */
typedef struct csv_marks {
    bool is_decimal[2]; /* the point, the comma */
    uint64_t doubtful_line[2];
    char doubtful[2][16];
} csv_marks;

bool csv_read_number(const char *cell, bool allow_percent, uint64_t line, csv_marks *marks,
                     float *value);
trispawn_status csv_check_marks(const csv_marks *marks, char delimiter, const char *name);

#endif
