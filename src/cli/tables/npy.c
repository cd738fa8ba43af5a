/* The rows of an NPY file: one structured array, whose fields are the columns. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/tables/readers.h"

enum { MAX_HEADER_BYTES = 1 << 16, MAX_FIELDS = 1024, BLOCK_BYTES = 1 << 18 };

typedef struct field {
    size_t offset, bytes;
    char kind; /* NumPy's letter: 'f', 'i' and 'u' are numbers */
    bool big_endian;
} field;

typedef struct array {
    cli_table_reader *reader;
    uint64_t rows;
    size_t row_bytes, field_count;
    field fields[MAX_FIELDS];
    char header[MAX_HEADER_BYTES + 1];
    char names[MAX_HEADER_BYTES + 1]; /* as the header of a CSV file */
    uint8_t block[BLOCK_BYTES];
} array;

static trispawn_status refuse(const array *npy, const char *cause) {
    return cli_fail(TRISPAWN_ERROR_FILE, "%s %s", npy->reader->name, cause);
}

static trispawn_status take(const array *npy, void *to, size_t bytes) {
    FILE *file = npy->reader->file;
    if (fread(to, 1, bytes, file) == bytes)
        return TRISPAWN_OK;
    return ferror(file) ? cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", npy->reader->name,
                                   strerror(errno))
                        : refuse(npy, "is cut off");
}

static bool scan(const char **at, const char *text) {
    const char *next = *at + strspn(*at, " ");
    bool found = strncmp(next, text, strlen(text)) == 0;
    *at = found ? next + strlen(text) : *at;
    return found;
}

/* Reads "('x', '<f4')". An array within a field, or a Python object, is none that we can step over.
 */
static bool scan_field(array *npy, const char **at, char **name) {
    if (npy->field_count == MAX_FIELDS || !scan(at, "(") || !scan(at, "'"))
        return false;
    for (; **at && **at != '\''; ++*at)
        *(*name)++ = (char)(strchr(",;|\t\r\n\"", **at) ? '?' : **at);
    *(*name)++ = ',';
    if (!scan(at, "'") || !scan(at, ",") || !scan(at, "'") || !**at || !(*at)[1])
        return false;
    field *own = &npy->fields[npy->field_count++];
    char *end;
    *own = (field){npy->row_bytes, strtoul(*at + 2, &end, 10), (*at)[1], **at == '>'};
    *at = end + strcspn(end, "'"); /* a date's unit */
    if (own->bytes > BLOCK_BYTES || own->kind == 'O')
        return false;
    npy->row_bytes += own->bytes * (own->kind == 'U' ? 4 : 1);
    return npy->row_bytes <= BLOCK_BYTES && scan(at, "'") && scan(at, ")");
}

/* The header is a Python literal, such as {'descr': [('x', '<f4'), ...], 'shape': (100,)}. */
static trispawn_status parse_header(array *npy) {
    const char *at = strstr(npy->header, "'descr':");
    char *name = npy->names, *end;
    if (!at || !scan(&at, "'descr':"))
        return refuse(npy, "is damaged: its header has no type");
    if (!scan(&at, "["))
        return refuse(
            npy,
            "has no named columns; save a structured array, with fields such as x, y and radius");
    do {
        if (!scan_field(npy, &at, &name))
            return refuse(npy, "has a field that is no plain number or text, or has too many");
    } while (scan(&at, ","));
    at = strstr(npy->header, "'shape':");
    if (!at || !scan(&at, "'shape':") || !scan(&at, "("))
        return refuse(npy, "is damaged: its header has no shape");
    npy->rows = strtoull(at, &end, 10);
    at = end;
    if (!scan(&at, ",") || !scan(&at, ")"))
        return refuse(npy, "must have one dimension, with a row for each particle or triangle");
    return csv_read_names(npy->names, npy->reader->name, &npy->reader->header);
}

static trispawn_status read_header(array *npy) {
    uint8_t version[2], length[4] = {0};
    TS_TRY(take(npy, version, sizeof version));
    if (version[0] < 1 || version[0] > 3)
        return refuse(npy, "is of a version of NPY other than 1, 2 and 3");
    TS_TRY(take(npy, length, version[0] == 1 ? 2 : 4));
    if (length[2] || length[3])
        return refuse(npy, "has a header past the limit of 64 KiB");
    TS_TRY(take(npy, npy->header, (size_t)length[1] << 8 | length[0]));
    return parse_header(npy);
}

static bool is_number(const field *of) {
    bool wide = of->bytes == 4 || of->bytes == 8;
    return of->kind == 'f' ? wide
                           : (of->kind == 'i' || of->kind == 'u') && (wide || of->bytes - 1 < 2);
}

static float number_in(const uint8_t *row, const field *of) {
    const uint8_t *from = row + of->offset;
    bool negative = of->kind == 'i' && from[of->big_endian ? 0 : of->bytes - 1] >= 128;
    union {
        uint64_t bits;
        double wide;
        float narrow; /* the low half, on the little-endian machines that we build for */
    } number = {negative ? UINT64_MAX : 0};
    for (size_t i = 0; i < of->bytes; i++)
        number.bits = number.bits << 8 | from[of->big_endian ? i : of->bytes - 1 - i];
    if (of->kind == 'f')
        return of->bytes == 4 ? number.narrow : (float)number.wide;
    return negative ? (float)(int64_t)number.bits : (float)number.bits;
}

static trispawn_status take_row(const array *npy, const uint8_t *row) {
    const csv_header *header = &npy->reader->header;
    float values[CSV_COLUMNS];
    for (size_t i = 0; i < header->cell_count; i++) {
        csv_column column = header->column_of[i];
        if (column == CSV_COLUMNS)
            continue;
        float value = values[column] = number_in(row, &npy->fields[i]);
        if (csv_is_channel(column) ? !csv_is_level(value)
                                   : !isfinite(value) && !csv_is_of_motion(column))
            return cli_fail(TRISPAWN_ERROR_FILE, "%s, row %" PRIu64 ": %s is %g, but must be %s",
                            npy->reader->name, npy->reader->table->all.count + 1,
                            csv_spelling_of(header, column), value, csv_rule_of(column));
    }
    return cli_append_row(npy->reader, values);
}

static trispawn_status read_array(array *npy) {
    TS_TRY(read_header(npy));
    const csv_header *header = &npy->reader->header;
    for (size_t i = 0; i < header->cell_count; i++) {
        csv_column column = header->column_of[i];
        if (column == CSV_COLOR)
            return refuse(npy, "must have its colours in the fields red, green and blue");
        if (column < CSV_COLUMNS && !is_number(&npy->fields[i]))
            return cli_fail(TRISPAWN_ERROR_FILE,
                            "%s: the field %s must be float32, float64 or an integer",
                            npy->reader->name, csv_spelling_of(header, column));
    }
    TS_TRY(cli_begin_table(npy->reader));
    for (uint64_t done = 0, count; done < npy->rows; done += count) {
        count = TS_MIN(npy->rows - done, BLOCK_BYTES / TS_MAX(npy->row_bytes, 1));
        if (cli_progress("reading", (double)done / (double)npy->rows))
            return TRISPAWN_CANCELLED;
        TS_TRY(take(npy, npy->block, count * npy->row_bytes));
        for (size_t i = 0; i < count; i++)
            TS_TRY(take_row(npy, npy->block + i * npy->row_bytes));
    }
    return getc(npy->reader->file) == EOF ? TRISPAWN_OK
                                          : refuse(npy, "goes on past the end of its array");
}

trispawn_status cli_read_npy(cli_table_reader *reader) {
    array *npy = calloc(1, sizeof *npy);
    if (!npy)
        return cli_no_memory();
    npy->reader = reader;
    trispawn_status status = read_array(npy);
    free(npy);
    return status;
}
