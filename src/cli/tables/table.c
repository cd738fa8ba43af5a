/* A table's arrays: growing them, cutting them into layers, and freeing them. */
#include <stdlib.h>
#include <string.h>

#include "cli/slices.h"
#include "cli/tables/readers.h"

/* Where the table keeps a column of floats; NULL for a channel or a corner. */
static float **array_of(cli_table *table, csv_column column) {
    const trispawn_attribute *attribute = csv_attribute_of(column);
    if (attribute)
        return trispawn_array_of(&table->all.particles, attribute);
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
        grown = reallocarray(table->all.particles.color, capacity, 3);
        table->all.particles.color = grown ? grown : table->all.particles.color;
    }
    if (grown && table->has_corners) {
        grown = reallocarray((void *)table->all.triangles.corners, capacity, 6 * sizeof(float));
        table->all.triangles.corners = grown ? grown : table->all.triangles.corners;
    }
    return grown ? TRISPAWN_OK
                 : cli_fail(TRISPAWN_ERROR_MEMORY, "out of memory for %s", reader->name);
}

trispawn_status cli_begin_table(cli_table_reader *reader) {
    reader->table->has_corners = reader->header.present >> CSV_X0 & 1;
    return grow(reader);
}

void cli_drop_column(cli_table_reader *reader, csv_column column) {
    csv_keep_only(&reader->header, ~(1ULL << column));
    free(reader->arrays[column]);
    reader->arrays[column] = *array_of(reader->table, column) = NULL;
}

trispawn_status cli_append_row(cli_table_reader *reader, const float values[CSV_COLUMNS]) {
    cli_table *table = reader->table;
    size_t i = table->all.particles.count;
    if (i == reader->capacity)
        CLI_TRY(grow(reader));
    for (uint64_t rest = reader->header.present; rest; rest &= rest - 1) {
        int column = __builtin_ctzll(rest);
        if (reader->arrays[column])
            reader->arrays[column][i] = values[column];
    }
    for (size_t c = 0; table->all.particles.color && c < 3; c++)
        table->all.particles.color[i * 3 + c] = (uint8_t)values[CSV_RED + c];
    if (table->has_corners)
        memcpy((float *)table->all.triangles.corners + i * 6, &values[CSV_X0], 6 * sizeof(float));
    table->all.particles.count++;
    return TRISPAWN_OK;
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
