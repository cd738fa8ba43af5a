/* The rows of a CSV file, which libcsv splits into cells. */
#include "cli/tables/csv.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/slices.h"
#include "cli/tables/csv_parts.h"

enum { BLOCK_BYTES = 1 << 18, MAX_CELL_BYTES = 1 << 20 };

/* A row is judged at its end, when it is known whether it was empty, a comment or a header. */
typedef struct row {
    uint64_t line;
    size_t cells, filled; /* `filled` reaches to the last cell that is not empty */
    size_t names;         /* cells that repeat their column's name */
    bool comment;
    csv_column bad; /* the first whose cell is no good, or CSV_COLUMNS */
    char bad_text[40];
    float values[CSV_COLUMNS];
} row;

typedef struct reader {
    const char *name;
    cli_table *table;
    trispawn_status status;
    csv_header header;
    csv_marks marks;
    uint64_t line;
    int last_ending;
    size_t capacity;
    float *arrays[CSV_COLUMNS];
    row current;
    char block[BLOCK_BYTES + 1];
} reader;

static bool is_channel(csv_column column) {
    return column >= CSV_RED && column <= CSV_BLUE;
}

static bool read_cell(reader *csv, csv_column column, const char *cell, size_t length) {
    float *value = &csv->current.values[column];
    return strlen(cell) == length &&
           csv_read_number(cell, column == CSV_OPACITY, csv->line, &csv->marks, value) &&
           (!is_channel(column) || (*value >= 0 && *value <= 255 && *value == (float)(int)*value));
}

static void take_cell(void *data, size_t length, void *user) {
    reader *csv = user;
    row *current = &csv->current;
    const char *cell = csv_trim(data, &length);
    if (csv->header.delimiter == ' ' && length == 0)
        return;
    size_t index = current->cells++;
    current->filled = length ? current->cells : current->filled;
    current->comment |= index == 0 && cell[0] == '#' && (length == 1 || cell[1] == ' ');
    csv_column column = index < csv->header.cell_count ? csv->header.column_of[index] : CSV_COLUMNS;
    if (column == CSV_COLUMNS || current->comment) {
        for (const char *at = cell; (at = memchr(at, '\n', length - (size_t)(at - cell))); at++)
            csv->line++;
    } else if (!read_cell(csv, column, cell, length)) {
        current->names += csv_column_named(cell) == column;
        current->values[column] = NAN;
        if (current->bad == CSV_COLUMNS && column != CSV_LAYER) {
            current->bad = column;
            (void)snprintf(current->bad_text, sizeof current->bad_text, "%s", cell);
        }
    }
}

/* Where the table keeps a column of floats; NULL for a channel or a corner. */
static float **array_of(cli_table *table, csv_column column) {
    const trispawn_attribute *attribute = csv_attribute_of(column);
    if (attribute)
        return trispawn_array_of(&table->all.particles, attribute);
    return column == CSV_LAYER ? &table->layer_column : NULL;
}

static trispawn_status grow(reader *csv) {
    cli_table *table = csv->table;
    size_t capacity = csv->capacity = csv->capacity * 3 / 2 + 1024;
    void *grown = table;
    for (csv_column column = 0; column < CSV_COLUMNS && grown; column++)
        if (csv->header.present >> column & 1 && array_of(table, column)) {
            grown = reallocarray(*array_of(table, column), capacity, sizeof(float));
            csv->arrays[column] = *array_of(table, column) =
                grown ? grown : *array_of(table, column);
        }
    if (grown && csv->header.present >> CSV_RED & 1) {
        grown = reallocarray(table->all.particles.color, capacity, 3);
        table->all.particles.color = grown ? grown : table->all.particles.color;
    }
    if (grown && table->has_corners) {
        grown = reallocarray((void *)table->all.triangles.corners, capacity, 6 * sizeof(float));
        table->all.triangles.corners = grown ? grown : table->all.triangles.corners;
    }
    return grown ? TRISPAWN_OK : cli_fail(TRISPAWN_ERROR_MEMORY, "out of memory for %s", csv->name);
}

static trispawn_status append(reader *csv, const float *values) {
    cli_table *table = csv->table;
    size_t i = table->all.particles.count;
    if (i == csv->capacity)
        CLI_TRY(grow(csv));
    for (uint64_t rest = csv->header.present; rest; rest &= rest - 1) {
        int column = __builtin_ctzll(rest);
        if (csv->arrays[column])
            csv->arrays[column][i] = values[column];
    }
    for (size_t c = 0; table->all.particles.color && c < 3; c++)
        table->all.particles.color[i * 3 + c] = (uint8_t)values[CSV_RED + c];
    if (table->has_corners)
        memcpy((float *)table->all.triangles.corners + i * 6, &values[CSV_X0], 6 * sizeof(float));
    table->all.particles.count++;
    return TRISPAWN_OK;
}

static trispawn_status judge_row(reader *csv, const row *current, bool ends_file) {
    size_t wanted = csv->header.cell_count;
    /* Files joined with cat repeat their header. */
    if (current->filled == 0 || current->comment ||
        current->names == (size_t)__builtin_popcountll(csv->header.present))
        return TRISPAWN_OK;
    if (current->cells < wanted)
        return csv_fail(csv->name, current->line, "the row has %zu of the header's %zu cells%s",
                        current->cells, wanted, ends_file ? "; the file is cut off" : "");
    if (current->filled > wanted)
        return csv_fail(csv->name, current->line, "the row has %zu cells, but the header has %zu%s",
                        current->filled, wanted,
                        csv->header.delimiter == ',' ? "; decimal commas need semicolons or quotes"
                                                     : "");
    if (current->bad < CSV_COLUMNS)
        return csv_fail(csv->name, current->line, "%s is '%s', but must be %s",
                        csv_column_name(current->bad), current->bad_text,
                        is_channel(current->bad) ? "a whole number from 0 to 255"
                                                 : "a finite number");
    if (ends_file && current->cells == wanted && csv->header.column_of[wanted - 1] < CSV_COLUMNS)
        cli_note("%s does not end with a line break; if it was cut off, its last number is short",
                 csv->name);
    return append(csv, current->values);
}

static void take_row(int ending, void *user) {
    reader *csv = user;
    if (csv->status == TRISPAWN_OK)
        csv->status = judge_row(csv, &csv->current, ending < 0);
    csv->line += !(ending == '\n' && csv->last_ending == '\r' && csv->current.cells == 0);
    csv->last_ending = ending;
    csv->current = (row){.line = csv->line, .bad = CSV_COLUMNS};
}

static trispawn_status read_block(reader *csv, FILE *file, size_t *bytes) {
    *bytes = fread(csv->block, 1, BLOCK_BYTES, file);
    csv->block[*bytes] = '\0';
    if (ferror(file))
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", csv->name, strerror(errno));
    return TRISPAWN_OK;
}

static trispawn_status bad_quotes(const reader *csv) {
    return csv_fail(csv->name, csv->current.line, "a quote %s",
                    "is out of place, or is never closed");
}

/* The first block has been read, and holds the header. */
static trispawn_status read_rows(reader *csv, struct csv_parser *parser, FILE *file, size_t bytes) {
    struct stat about = {0};
    (void)fstat(fileno(file), &about);
    double total = (double)about.st_size, done = 0;
    for (size_t start = csv->header.offset; bytes > 0; start = 0) {
        size_t used =
            csv_parse(parser, csv->block + start, bytes - start, take_cell, take_row, csv);
        CLI_TRY(csv->status);
        if (used < bytes - start && csv_error(parser) != CSV_EPARSE)
            return cli_no_memory();
        if (used < bytes - start)
            return bad_quotes(csv);
        if (csv_get_buffer_size(parser) > MAX_CELL_BYTES)
            return csv_fail(csv->name, csv->current.line,
                            "a cell is past the limit of %d bytes, or a quote is never closed",
                            MAX_CELL_BYTES);
        done += (double)bytes;
        if (cli_progress("reading", done <= total ? done / total : 0))
            return TRISPAWN_CANCELLED;
        CLI_TRY(read_block(csv, file, &bytes));
    }
    if (csv_fini(parser, take_cell, take_row, csv) != 0)
        return bad_quotes(csv);
    CLI_TRY(csv->status);
    return csv_check_marks(&csv->marks, csv->header.delimiter, csv->name);
}

static trispawn_status read_table(reader *csv, FILE *file) {
    size_t bytes;
    CLI_TRY(read_block(csv, file, &bytes));
    if (bytes == 0)
        return cli_fail(TRISPAWN_ERROR_FILE, "%s is empty", csv->name);
    CLI_TRY(csv_find_header(csv->block, bytes, csv->name, &csv->header));
    if (csv->header.offset == BLOCK_BYTES)
        return csv_fail(csv->name, csv->header.line, "the header must end within %d bytes",
                        BLOCK_BYTES);
    csv->table->has_corners = csv->header.present >> CSV_X0 & 1;
    csv->line = csv->header.line;
    CLI_TRY(grow(csv));
    struct csv_parser parser;
    (void)csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)csv->header.delimiter);
    csv_set_blk_size(&parser, 1 << 16);
    trispawn_status status = read_rows(csv, &parser, file, bytes);
    csv_free(&parser);
    const char *note = csv->table->all.particles.count ? csv->header.note : "has no rows";
    if (status == TRISPAWN_OK && *note)
        cli_note("%s %s", csv->name, note);
    return status;
}

static const cli_table EMPTY = {.all = {TRISPAWN_PARTICLES_INIT, TRISPAWN_TRIANGLES_INIT}};

trispawn_status cli_read_csv(FILE *file, const char *name, cli_table *table) {
    *table = EMPTY;
    reader *csv = calloc(1, sizeof *csv);
    if (!csv)
        return cli_no_memory();
    csv->name = name;
    csv->table = table;
    trispawn_status status = read_table(csv, file);
    free(csv);
    return status;
}

trispawn_status cli_load_csv(const char *path, cli_table *table) {
    if (strcmp(path, "-") == 0)
        return cli_read_csv(stdin, "stdin", table);
    *table = EMPTY;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    trispawn_status status = cli_read_csv(file, path, table);
    (void)fclose(file);
    return status;
}

void cli_free_table(cli_table *table) {
    for (csv_column column = 0; column < CSV_COLUMNS; column++)
        if (array_of(table, column))
            free(*array_of(table, column));
    free(table->all.particles.color);
    free((void *)table->all.triangles.corners);
}

trispawn_status cli_cut_table(cli_table *table, uint32_t count, const char *name) {
    uint64_t rows = table->all.particles.count, end = 0;
    if (count > 1 && !table->layer_column)
        return cli_fail(TRISPAWN_ERROR_FILE,
                        "%s has no column named layer, which the recipe's %u layers need", name,
                        count);
    for (uint32_t layer = 0; layer < count; layer++) {
        uint64_t first = end;
        while (end < rows && (count == 1 || table->layer_column[end] == (float)layer))
            end++;
        cli_rows *own = &table->layers[layer];
        own->particles = cli_slice_of(&table->all.particles, first, end - first);
        own->triangles = table->all.triangles;
        own->triangles.count = own->particles.count;
        own->triangles.color = own->particles.color;
        own->triangles.opacity = own->particles.opacity;
        own->triangles.corners = table->has_corners ? own->triangles.corners + 6 * first : NULL;
    }
    if (end < rows)
        return cli_fail(TRISPAWN_ERROR_FILE,
                        "%s, row %" PRIu64
                        ": layer must be a whole number from 0 to %u, and never fall",
                        name, end + 1, count - 1);
    return TRISPAWN_OK;
}
