/* The header is the first line that names the columns of a particle or a triangle under one of the
 * delimiters. Finding it thus settles the delimiter too, and steps over any title. */
#include <csv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/tables/csv_parts.h"

/* One line, tried as the header. */
typedef struct candidate {
    csv_header *header;
    size_t cells, numbers;
    uint32_t aliases; /* that were seen */
    csv_column repeated;
    bool too_wide;
    char strange_unit[40];
} candidate;

static void take_name(void *data, size_t length, void *user) {
    candidate *line = user;
    csv_header *header = line->header;
    const char *cell = csv_trim(data, &length);
    line->too_wide |= line->cells == CSV_MAX_CELLS && length;
    if (line->cells == CSV_MAX_CELLS ||
        (header->delimiter == ' ' && (!length || (!line->cells && strcmp(cell, "#") == 0))))
        return;
    csv_column column = csv_column_named(header, cell);
    line->aliases |= csv_alias_named(cell);
    header->column_of[line->cells++] = (uint8_t)column;
    header->cell_count = length ? line->cells : header->cell_count;
    line->numbers += length && strspn(cell, "0123456789+-.,eE") == length;
    if (column < CSV_COLUMNS) {
        line->repeated = header->present >> column & 1 ? column : line->repeated;
        header->present |= 1ULL << column;
        if (!csv_take_unit(header, column, cell))
            (void)snprintf(line->strange_unit, sizeof line->strange_unit, "%s", cell);
    } else if (length) {
        size_t used = strlen(header->ignored);
        (void)snprintf(header->ignored + used, sizeof header->ignored - used, "%s'%s'",
                       used ? ", " : "", cell);
    }
}

static trispawn_status split_once(const char *text, size_t bytes, char delimiter,
                                  csv_header *header, candidate *line) {
    struct csv_parser parser;
    *line = (candidate){.header = header, .repeated = CSV_COLUMNS};
    header->delimiter = delimiter;
    header->present = 0;
    header->cell_count = 0;
    header->color_scale = header->opacity_scale = 0;
    header->ignored[0] = '\0';
    (void)csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_blk_size(&parser, bytes + 2);
    bool parsed = csv_parse(&parser, text, bytes, take_name, NULL, line) == bytes;
    if (parsed)
        (void)csv_fini(&parser, take_name, NULL, line);
    csv_free(&parser);
    return parsed ? TRISPAWN_OK : cli_no_memory();
}

/* What an alias means depends on the line's other names, so a line with any is read twice. */
static trispawn_status split_line(const char *text, size_t bytes, char delimiter,
                                  csv_header *header, candidate *line) {
    header->aliases = 0;
    TS_TRY(split_once(text, bytes, delimiter, header, line));
    header->aliases = csv_choose_aliases(line->aliases, header->present);
    return header->aliases ? split_once(text, bytes, delimiter, header, line) : TRISPAWN_OK;
}

void csv_add_note(csv_header *header, const char *format, ...) {
    size_t used = strlen(header->note);
    if (used + sizeof "; it " >= sizeof header->note)
        return;
    char *end = stpcpy(header->note + used, used ? "; it " : "");
    va_list args;
    va_start(args, format);
    (void)vsnprintf(end, sizeof header->note - (size_t)(end - header->note), format, args);
    va_end(args);
}

static bool has_all(const csv_header *header, uint64_t columns) {
    return (header->present & columns) == columns;
}

static bool is_complete(const csv_header *header) {
    return has_all(header, CSV_BITS(X, Y)) || has_all(header, CSV_BITS(X0, Y2));
}

static const char *first_name(uint64_t columns) {
    return csv_column_name(__builtin_ctzll(columns));
}

void csv_keep_only(csv_header *header, uint64_t columns) {
    header->present &= columns;
    for (size_t i = 0; i < header->cell_count; i++)
        if (!(columns >> header->column_of[i] & 1))
            header->column_of[i] = CSV_COLUMNS;
}

static trispawn_status check(const candidate *line, const char *name) {
    csv_header *header = line->header;
    bool triangles = has_all(header, CSV_BITS(X0, Y2));
    if (line->too_wide)
        return csv_fail(name, header->line, "the header is past the limit of %d columns",
                        CSV_MAX_CELLS);
    if (triangles && has_all(header, CSV_BITS(X, RADIUS)))
        return csv_fail(name, header->line, "the header has the columns of both %s",
                        "particles (x, y, radius) and triangles (x0 to y2); keep one kind");
    if (line->repeated < CSV_COLUMNS)
        return csv_fail(name, header->line, "there are two columns named %s",
                        csv_spelling_of(header, line->repeated));
    if (*line->strange_unit)
        return csv_fail(
            name, header->line,
            "the column '%s' must be in pixels, degrees or frames, or as a colour or an "
            "opacity run 0-1 or 0-255",
            line->strange_unit);
    uint64_t wanted = triangles ? CSV_BITS(OPACITY, Y2) : CSV_BITS(X, BLUE);
    /* A column of the other kind of table is just an extra one. */
    csv_keep_only(header, wanted | (triangles ? CSV_BITS(LAYER, COLOR) : ~CSV_BITS(X, Y2)));
    uint64_t channels = CSV_BITS(RED, BLUE);
    if (header->present & channels && !has_all(header, channels))
        return csv_fail(name, header->line, "there is no column named %s",
                        first_name(channels & ~header->present));
    return TRISPAWN_OK;
}

/* What the search has seen of lines that are not the header. */
typedef struct near_miss {
    uint64_t line, numbers_line;
    uint64_t present;
} near_miss;

static trispawn_status lacks_column(uint64_t present, const char *name, uint64_t line) {
    uint64_t needed = present & CSV_BITS(X0, Y2) ? CSV_BITS(X0, Y2) : CSV_BITS(X, Y);
    return csv_fail(name, line, "there is no column named %s", first_name(needed & ~present));
}

static trispawn_status no_header(const near_miss *miss, const char *name) {
    if (miss->present)
        return lacks_column(miss->present, name, miss->line);
    return cli_fail(TRISPAWN_ERROR_FILE,
                    "%s has no header, such as x,y,radius,red,green,blue or "
                    "x0,y0,x1,y1,x2,y2,red,green,blue, within its first 256 KiB",
                    name);
}

/* Leaves header->offset 0 if no line will do. */
static trispawn_status search(const char *text, size_t bytes, const char *delimiters,
                              const char *name, csv_header *header, near_miss *miss) {
    size_t start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (header->line = 1; start < bytes; header->line++) {
        size_t length = strcspn(text + start, "\r\n");
        for (const char *delimiter = delimiters; length && *delimiter; delimiter++) {
            candidate line;
            TS_TRY(split_line(text + start, length, *delimiter, header, &line));
            if (is_complete(header)) {
                header->offset = start + length;
                if (miss->numbers_line && miss->numbers_line < header->line)
                    return csv_fail(name, miss->numbers_line, "a row of numbers comes before %s",
                                    "the header");
                return check(&line, name);
            }
            if (line.numbers >= 3 && line.numbers == header->cell_count && !miss->numbers_line)
                miss->numbers_line = header->line;
            /* A title may well say "colour" or "layer". */
            uint64_t basic = header->present & CSV_BITS(X, Y2);
            if (__builtin_popcountll(basic) > __builtin_popcountll(miss->present)) {
                miss->line = header->line;
                miss->present = basic;
            }
        }
        start += length + 1 + (text[start + length] == '\r' && text[start + length + 1] == '\n');
    }
    return TRISPAWN_OK;
}

trispawn_status csv_find_header(const char *text, size_t bytes, const char *name,
                                csv_header *header) {
    if (memchr(text, '\0', bytes))
        return cli_fail(TRISPAWN_ERROR_FILE, "%s is not UTF-8 text; save it as \"CSV UTF-8\"",
                        name);
    near_miss miss = {0};
    header->offset = 0;
    TS_TRY(search(text, bytes, ",;\t|", name, header, &miss));
    /* Spaces come last, because a title has them too. */
    if (!header->offset && !miss.present)
        TS_TRY(search(text, bytes, " ", name, header, &miss));
    return header->offset ? TRISPAWN_OK : no_header(&miss, name);
}

trispawn_status csv_read_names(const char *names, const char *name, csv_header *header) {
    candidate line;
    header->line = 0;
    TS_TRY(split_line(names, strlen(names), ',', header, &line));
    return is_complete(header) ? check(&line, name) : lacks_column(header->present, name, 0);
}
