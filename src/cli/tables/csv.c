/* The rows of a CSV file, which libcsv splits into cells. */
#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/tables/readers.h"

enum { BLOCK_BYTES = 1 << 18, MAX_CELL_BYTES = 1 << 20 };

/* A row is judged at its end, when it is known whether it was empty, a comment or a header. */
typedef struct row {
    uint64_t line;
    size_t cells, filled; /* `filled` reaches to the last cell that is not empty */
    size_t names, good;   /* cells that repeat their column's name; cells that were read */
    bool hashed;          /* its first cell starts with '#', in quotes or not */
    bool doubtful;        /* it starts as "#1," does, which is a label or a row commented out */
    uint64_t texts;       /* a bit for each extra column that has a word in the first row */
    csv_column bad;       /* the first whose cell is no good, or CSV_COLUMNS */
    char bad_text[40];
    float values[CSV_COLUMNS];
} row;

typedef struct reader {
    cli_table_reader *into;
    const csv_header *header;
    const char *name;
    struct csv_parser parser;
    trispawn_status status;
    csv_marks marks;
    uint64_t line, first_doubtful_line;
    int last_ending;
    bool between_rows, in_comment;
    bool has_plain_row; /* one that is not doubtful */
    row current;
    size_t bytes;
    char block[BLOCK_BYTES + 1];
} reader;

static bool read_cell(reader *csv, csv_column column, const char *cell, size_t length) {
    float *values = csv->current.values;
    uint32_t color;
    if (strlen(cell) != length)
        return false;
    if (column == CSV_LIFE && strcmp(cell, "inf") == 0) {
        values[column] = INFINITY;
        return true;
    }
    if (column != CSV_COLOR)
        return csv_read_number(cell, column == CSV_OPACITY && !csv->header->opacity_scale,
                               csv->line, &csv->marks, &values[column]) &&
               (!csv_is_channel(column) || csv_is_level(values[column]));
    if (!ts_scan_color(&cell, &color) || !ts_scan_end(&cell))
        return false;
    for (int c = 0; c < 3; c++)
        values[CSV_RED + c] = (float)(color >> (16 - 8 * c) & 255);
    return true;
}

static void take_bad_cell(reader *csv, csv_column column, const char *cell) {
    row *current = &csv->current;
    current->names += csv_column_named(csv->header, cell) == column;
    current->values[column] = NAN;
    /* Users have columns of their own by the rarer of our names, such as "phase". */
    if (column >= CSV_EXTRA && csv->into->table->all.count == 0 && isalpha((unsigned char)*cell) &&
        isfinite(strtod(cell, NULL))) {
        current->texts |= 1ULL << column;
    } else if (current->bad == CSV_COLUMNS && column != CSV_LAYER && !csv_is_of_motion(column)) {
        current->bad = column;
        (void)snprintf(current->bad_text, sizeof current->bad_text, "%s", cell);
    }
}

static void take_cell(void *data, size_t length, void *user) {
    reader *csv = user;
    row *current = &csv->current;
    const char *cell = csv_trim(data, &length);
    if (csv->header->delimiter == ' ' && length == 0)
        return;
    size_t index = current->cells++;
    current->filled = length ? current->cells : current->filled;
    current->hashed |= index == 0 && cell[0] == '#';
    csv_column column =
        index < csv->header->cell_count ? csv->header->column_of[index] : CSV_COLUMNS;
    if (column < CSV_COLUMNS && read_cell(csv, column, cell, length)) {
        current->good++;
        return;
    }
    if (column < CSV_COLUMNS)
        take_bad_cell(csv, column, cell);
    for (const char *at = cell; (at = memchr(at, '\n', length - (size_t)(at - cell))); at++)
        csv->line++;
}

/* Rows such as "#1,..." are labelled if every row is like that, and else are commented out. */
static trispawn_status keep_row(reader *csv, const row *current) {
    if (current->doubtful && !csv->first_doubtful_line)
        csv->first_doubtful_line = current->line;
    if (current->doubtful && csv->has_plain_row)
        return TRISPAWN_OK;
    if (!current->doubtful && !csv->has_plain_row)
        csv->into->table->all.count = 0;
    csv->has_plain_row |= !current->doubtful;
    for (uint64_t rest = current->texts; rest; rest &= rest - 1) {
        csv_column column = __builtin_ctzll(rest);
        csv_add_note(&csv->into->header, "has words under %s, so that column is ignored",
                     csv_column_name(column));
        cli_drop_column(csv->into, column);
    }
    return cli_append_row(csv->into, current->values);
}

static trispawn_status judge_row(reader *csv, const row *current, bool ends_file) {
    const csv_header *header = csv->header;
    size_t wanted = header->cell_count;
    bool fits =
        current->cells >= wanted && current->filled <= wanted && current->bad == CSV_COLUMNS;
    bool among_labels = !csv->has_plain_row && csv->first_doubtful_line;
    /* Spreadsheets put comments in quotes, and files joined with cat repeat their header. */
    if (current->filled == 0 || (current->hashed && !current->good && current->filled != wanted) ||
        (current->doubtful && !fits && !among_labels) ||
        current->names == (size_t)__builtin_popcountll(header->present))
        return TRISPAWN_OK;
    if (current->cells < wanted)
        return csv_fail(csv->name, current->line, "the row has %zu of the header's %zu cells%s",
                        current->cells, wanted, ends_file ? "; the file is cut off" : "");
    if (current->filled > wanted)
        return csv_fail(csv->name, current->line, "the row has %zu cells, but the header has %zu%s",
                        current->filled, wanted,
                        header->delimiter == ',' ? "; decimal commas need semicolons or quotes"
                                                 : "");
    if (current->bad < CSV_COLUMNS)
        return csv_fail(csv->name, current->line, "%s is '%s', but must be %s",
                        csv_spelling_of(header, current->bad), current->bad_text,
                        csv_rule_of(current->bad));
    if (ends_file && current->cells == wanted && header->column_of[wanted - 1] < CSV_COLUMNS)
        cli_note("%s does not end with a line break; if it was cut off, its last number is short",
                 csv->name);
    return keep_row(csv, current);
}

static void take_row(int ending, void *user) {
    reader *csv = user;
    if (csv->status == TRISPAWN_OK)
        csv->status = judge_row(csv, &csv->current, ending < 0);
    csv->line += !(ending == '\n' && csv->last_ending == '\r' && csv->current.cells == 0);
    csv->last_ending = ending;
    csv->current = (row){.line = csv->line, .bad = CSV_COLUMNS};
    csv->between_rows = true;
}

/* A line that starts with '#' is a comment, unless that starts a colour, what may be a label, or
 * a spreadsheet's error such as #N/A. */
static void look_at_row(reader *csv, const char *at) {
    char delimiter = csv->header->delimiter;
    at += strspn(at, delimiter == '\t' ? " " : " \t");
    if (*at != '#')
        return;
    const char ends[] = {delimiter, ' ', '"', '\r', '\n', '\0'};
    size_t length = strcspn(++at, ends), digits = strspn(at, "0123456789abcdefABCDEF");
    const char *next = at + length + (delimiter == ' ' ? 0 : strspn(at + length, " "));
    bool is_cell = length > 0 && *next == delimiter;
    csv_column column = csv->header->column_of[0];
    if (is_cell && (column == CSV_COLOR || (column == CSV_COLUMNS && length == 6 && digits == 6)))
        return;
    if (is_cell && column < CSV_COLUMNS && (isupper((unsigned char)*at) || *at == '#'))
        return;
    csv->current.doubtful = is_cell && column == CSV_COLUMNS;
    csv->in_comment = !csv->current.doubtful;
}

static trispawn_status bad_quotes(const reader *csv) {
    return csv_fail(csv->name, csv->current.line, "a quote %s",
                    "is out of place, or is never closed");
}

/* libcsv knows no comments, and would stop at a quote in one. It gets only their line breaks. */
static trispawn_status take_line(reader *csv, const char *text, size_t bytes) {
    if (csv->between_rows)
        look_at_row(csv, text);
    csv->between_rows = false;
    if (csv->in_comment) {
        csv->in_comment = text[bytes - 1] != '\n' && text[bytes - 1] != '\r';
        csv->last_ending = 0;
        text += bytes - 1;
        bytes = !csv->in_comment;
    }
    size_t used = csv_parse(&csv->parser, text, bytes, take_cell, take_row, csv);
    TS_TRY(csv->status);
    if (used < bytes)
        return csv_error(&csv->parser) == CSV_EPARSE ? bad_quotes(csv) : cli_no_memory();
    if (csv_get_buffer_size(&csv->parser) > MAX_CELL_BYTES)
        return csv_fail(csv->name, csv->current.line,
                        "a cell is past the limit of %d bytes, or a quote is never closed",
                        MAX_CELL_BYTES);
    return TRISPAWN_OK;
}

/* Keeps what lies in the block from `start` on, and reads more behind it. */
static trispawn_status read_block(reader *csv, size_t start) {
    FILE *file = csv->into->file;
    csv->bytes -= start;
    memmove(csv->block, csv->block + start, csv->bytes);
    csv->bytes += fread(csv->block + csv->bytes, 1, BLOCK_BYTES - csv->bytes, file);
    csv->block[csv->bytes] = '\0';
    if (ferror(file))
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", csv->name, strerror(errno));
    return TRISPAWN_OK;
}

/* Moves *start over the block's lines. One that the block cuts waits, unless it is the first. */
static trispawn_status take_lines(reader *csv, size_t *start) {
    while (*start < csv->bytes) {
        size_t end = *start + strcspn(csv->block + *start, "\r\n");
        if (end == csv->bytes && *start > 0)
            break;
        end += end < csv->bytes;
        TS_TRY(take_line(csv, csv->block + *start, end - *start));
        *start = end;
    }
    return TRISPAWN_OK;
}

/* The first block has been read, and holds the header. */
static trispawn_status read_rows(reader *csv) {
    double total = (double)ts_inspect_open(csv->into->file).bytes, done = 0;
    for (size_t start = csv->header->offset; csv->bytes > 0; start = 0) {
        TS_TRY(take_lines(csv, &start));
        done += (double)start;
        if (cli_progress("reading", done <= total ? done / total : 0))
            return TRISPAWN_CANCELLED;
        TS_TRY(read_block(csv, start));
    }
    if (csv_fini(&csv->parser, take_cell, take_row, csv) != 0)
        return bad_quotes(csv);
    TS_TRY(csv->status);
    if (csv->first_doubtful_line && csv->has_plain_row)
        csv_add_note(&csv->into->header,
                     "has rows that start with '#', as on line %" PRIu64
                     ", which are skipped as comments; put a label in quotes",
                     csv->first_doubtful_line);
    return csv_check_marks(&csv->marks, csv->header->delimiter, csv->name);
}

static trispawn_status read_table(reader *csv) {
    csv->bytes = csv->into->start_bytes;
    memcpy(csv->block, csv->into->start, csv->bytes);
    TS_TRY(read_block(csv, 0));
    if (csv->bytes == 0)
        return cli_fail(TRISPAWN_ERROR_FILE, "%s is empty", csv->name);
    TS_TRY(csv_find_header(csv->block, csv->bytes, csv->name, &csv->into->header));
    if (csv->header->offset == BLOCK_BYTES)
        return csv_fail(csv->name, csv->header->line, "the header must end within %d bytes",
                        BLOCK_BYTES);
    csv->line = csv->header->line;
    TS_TRY(cli_begin_table(csv->into));
    (void)csv_init(&csv->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&csv->parser, (unsigned char)csv->header->delimiter);
    csv_set_blk_size(&csv->parser, 1 << 16);
    trispawn_status status = read_rows(csv);
    csv_free(&csv->parser);
    return status;
}

trispawn_status cli_read_csv(cli_table_reader *into) {
    reader *csv = calloc(1, sizeof *csv);
    if (!csv)
        return cli_no_memory();
    csv->into = into;
    csv->header = &into->header;
    csv->name = into->name;
    trispawn_status status = read_table(csv);
    free(csv);
    return status;
}
