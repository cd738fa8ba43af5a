/* Colours may run to 255 or to 1, and opacities to 1, 100 or 255. A unit in the header says which,
 * or else the values do. */
#include <math.h>

#include "cli/tables/readers.h"

static void shrink_colors(cli_table *table) {
    for (size_t i = 0; i < 3 * table->all.count; i++)
        table->all.color[i] /= 255;
}

/* Until a channel passes 1, colours are kept as if they ran to 1. */
trispawn_status cli_keep_color(cli_table_reader *reader, const float *channels) {
    cli_table *table = reader->table;
    float stated = reader->header.present >> CSV_COLOR & 1 ? 255 : reader->header.color_scale;
    float most = TS_MAX(TS_MAX(channels[0], channels[1]), channels[2]);
    if (!reader->has_levels && (stated ? stated == 255 : most > 1)) {
        reader->has_levels = true;
        shrink_colors(table);
    }
    for (size_t c = 0; c < 3; c++) {
        if (!reader->fraction && channels[c] != (float)(int)channels[c])
            reader->fraction = channels[c];
        table->all.color[3 * table->all.count + c] =
            (uint8_t)(reader->has_levels ? channels[c] : channels[c] * 255 + 0.5f);
    }
    if (reader->has_levels ? !reader->fraction : most <= 1)
        return TRISPAWN_OK;
    return cli_fail(TRISPAWN_ERROR_FILE,
                    "%s, row %" PRIu64 ": a colour is %g, but colours must be whole numbers from 0 "
                    "to 255, or else all be from 0 to 1",
                    reader->name, table->all.count + 1,
                    reader->has_levels ? reader->fraction : most);
}

static bool has_fraction(const float *array, uint64_t count) {
    for (uint64_t i = 0; array && i < count; i++)
        if (array[i] != floorf(array[i]))
            return true;
    return false;
}

/* A spawned opacity may be anything, and spawned colours may all be nearly black. */
trispawn_status cli_settle_scales(cli_table_reader *reader) {
    const float most_usual = 2; /* the default opacity reaches 1.8 */
    const trispawn_particles *rows = &reader->table->all;
    bool ours = (reader->header.present & CSV_BITS(X, BLUE)) == CSV_BITS(X, BLUE);
    float least = INFINITY, most = 0, scale = reader->header.opacity_scale;
    for (size_t i = 0; rows->opacity && i < rows->count; i++) {
        least = TS_MIN(least, rows->opacity[i]);
        most = TS_MAX(most, rows->opacity[i]);
    }
    bool spawned = ours && has_fraction(rows->velocity, rows->count) && !reader->fraction;
    if (spawned && !reader->has_levels && !reader->header.color_scale)
        shrink_colors(reader->table);
    bool whole = most > most_usual && !has_fraction(rows->opacity, rows->count);
    if (!scale && whole && most > 100 && most <= 255)
        scale = 255;
    if (!scale && most > most_usual && !(ours && (!whole || least == most)))
        return cli_fail(TRISPAWN_ERROR_FILE,
                        "%s has an opacity of %g, so its scale is unclear: name the column "
                        "'opacity (0-255)', 'opacity (0-100)' or 'opacity (0-1)'",
                        reader->name, most);
    for (size_t i = 0; scale > 1 && i < rows->count; i++)
        rows->opacity[i] /= scale;
    return TRISPAWN_OK;
}
