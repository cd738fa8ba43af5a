/* A table's arrays: growing them, and freeing them. */
#include <stdlib.h>
#include <string.h>

#include "cli/tables/readers.h"

/* Where the table keeps a column of floats; NULL for a channel or a corner. */
static float **array_of(cli_table *table, csv_column column) {
    const trispawn_attribute *attribute = csv_attribute_of(column);
    if (attribute)
        return trispawn_array_of(&table->all, attribute);
    return column == CSV_LAYER ? &table->layer_column : NULL;
}

static trispawn_status grow(cli_table_reader *reader) {
    cli_table *table = reader->table;
    uint64_t present = reader->header.present;
    size_t capacity = reader->capacity = reader->capacity * 3 / 2 + 1024;
    void *grown = table;
    for (csv_column column = 0; column < CSV_COLUMNS && grown; column++)
        if (present >> column & 1 && array_of(table, column)) {
            grown = reallocarray(*array_of(table, column), capacity, sizeof(float));
            reader->arrays[column] = *array_of(table, column) =
                grown ? grown : *array_of(table, column);
        }
    if (grown && (present >> CSV_RED | present >> CSV_COLOR) & 1) {
        grown = reallocarray(table->all.color, capacity, 3);
        table->all.color = grown ? grown : table->all.color;
    }
    if (grown && present >> CSV_X0 & 1) {
        grown = reallocarray(table->corners, capacity, 6 * sizeof(float));
        table->corners = grown ? grown : table->corners;
    }
    return grown ? TRISPAWN_OK
                 : cli_fail(TRISPAWN_ERROR_MEMORY, "out of memory for %s", reader->name);
}

trispawn_status cli_begin_table(cli_table_reader *reader) {
    memcpy(reader->table->ignored, reader->header.ignored, sizeof reader->table->ignored);
    return grow(reader);
}

void cli_drop_column(cli_table_reader *reader, csv_column column) {
    csv_keep_only(&reader->header, ~(1ULL << column));
    free(reader->arrays[column]);
    reader->arrays[column] = *array_of(reader->table, column) = NULL;
}

trispawn_status cli_append_row(cli_table_reader *reader, const float values[CSV_COLUMNS]) {
    cli_table *table = reader->table;
    size_t i = table->all.count;
    if (i == reader->capacity)
        TS_TRY(grow(reader));
    for (uint64_t rest = reader->header.present; rest; rest &= rest - 1) {
        int column = __builtin_ctzll(rest);
        if (reader->arrays[column])
            reader->arrays[column][i] = values[column];
    }
    if (table->all.color)
        TS_TRY(cli_keep_color(reader, values + CSV_RED));
    if (table->corners)
        memcpy(table->corners + i * 6, &values[CSV_X0], 6 * sizeof(float));
    table->all.count++;
    return TRISPAWN_OK;
}

void cli_free_table(cli_table *table) {
    if (!table)
        return;
    for (csv_column column = 0; column < CSV_COLUMNS; column++)
        if (array_of(table, column))
            free(*array_of(table, column));
    for (size_t i = 0; i < TRISPAWN_MAX_LAYERS; i++)
        trispawn_buffer_destroy(table->layers[i].added);
    free(table->all.color);
    free(table->corners);
    free(table);
}
