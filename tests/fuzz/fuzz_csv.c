/* The input is a CSV or NPY file. It also tries the fast decimals against the C library. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/tables/decimal.h"
#include "cli/tables/table.h"
#include "fuzz.h"

static void check_column(const float *values, uint64_t count) {
    for (size_t i = 0; values && i < count; i++) {
        char text[TRISPAWN_NUMBER_BYTES];
        require(isfinite(values[i]));
        (void)trispawn_format_float(text, values[i]);
        require(strtof(text, NULL) == values[i]);
    }
}

static void check_decimal(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    float value;
    if (cli_read_float(text, &value))
        require(value == strtof(text, NULL));
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_decimal(data, size);
    FILE *file = fmemopen((void *)data, size, "rb");
    cli_table table;
    require(file);
    if (cli_read_table(fuzz_context(), file, "input", &table) == TRISPAWN_OK) {
        const trispawn_particles *p = &table.all.particles;
        require(table.has_corners ? table.all.triangles.corners != NULL
                                  : p->x && p->y && p->radius);
        for (size_t i = 0; trispawn_attribute_at(i); i++)
            check_column(*trispawn_array_of(p, trispawn_attribute_at(i)), p->count);
        check_column(table.all.triangles.corners, p->count * 6);
        (void)cli_cut_table(&table, 2, "input");
    }
    cli_free_table(&table);
    (void)fclose(file);
    return 0;
}
