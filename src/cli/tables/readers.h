/* The readers of the two formats, and what they fill a table with. */
#ifndef CLI_TABLES_READERS_H
#define CLI_TABLES_READERS_H

#include "cli/tables/csv_parts.h"
#include "cli/tables/table.h"

#define CLI_NPY_MAGIC "\x93NUMPY"

typedef struct cli_table_reader {
    FILE *file;
    const char *name;
    char start[sizeof CLI_NPY_MAGIC - 1]; /* has been read from the file already */
    size_t start_bytes;
    csv_header header; /* an NPY's fields are named as a CSV's columns are */
    cli_table *table;
    size_t capacity;
    float *arrays[CSV_COLUMNS]; /* the table's, of the columns that are floats */
    bool has_levels;            /* its colours run to 255 */
    float fraction;             /* the first channel that was no whole number, or 0 */
} cli_table_reader;

trispawn_status cli_read_csv(cli_table_reader *into);
trispawn_status cli_read_npy(cli_table_reader *reader);

/* table.c */

/* Gives the table the header's columns. It comes before the first row. */
trispawn_status cli_begin_table(cli_table_reader *reader);
void cli_drop_column(cli_table_reader *reader, csv_column column);
trispawn_status cli_append_row(cli_table_reader *reader, const float values[CSV_COLUMNS]);

/* scales.c */

/* Stores the colour of the next row. */
trispawn_status cli_keep_color(cli_table_reader *reader, const float *channels);
/* After the last row. */
trispawn_status cli_settle_scales(cli_table_reader *reader);

static inline bool csv_is_channel(csv_column column) {
    return column >= CSV_RED && column <= CSV_BLUE;
}

/* A bad cell in one of these is NaN, and matters only if the table moves. */
static inline bool csv_is_of_motion(csv_column column) {
    return column >= CSV_EXTRA && !csv_attribute_of(column)->drawn;
}

static inline bool csv_is_level(float value) {
    return value >= 0 && value <= 255 && (value <= 1 || value == (float)(int)value);
}

/* What a column's values must be. */
static inline const char *csv_rule_of(csv_column column) {
    return csv_is_channel(column) ? "a whole number from 0 to 255, or a share from 0 to 1"
           : column == CSV_COLOR  ? "#rrggbb or a CSS name"
                                  : "a finite number";
}

#endif
