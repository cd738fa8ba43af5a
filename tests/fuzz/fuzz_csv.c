/* The input is a CSV or NPY file. It also tries the fast decimals against the C library. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/tables/decimal.h"
#include "cli/tables/table.h"
#include "fuzz.h"

/* An NPY may hold anything, and a life may be endless. Drawing reports what is not finite. */
static void check_column(const float *values, uint64_t count) {
    for (size_t i = 0; values && i < count; i++) {
        char text[TS_NUMBER_BYTES];
        if (!isfinite(values[i]))
            continue;
        (void)ts_format_float(text, values[i]);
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

static void complete(cli_table *table, const char *options) {
    trispawn_context *context = fuzz_context();
    trispawn_recipe *recipe = fuzz_recipe();
    trispawn_requests requests;
    require(trispawn_recipe_read(context, recipe, options, strlen(options)) == TRISPAWN_OK &&
            trispawn_recipe_requests(context, recipe, CLI_BOTH_STAGES, 0, &requests,
                                     sizeof requests) == TRISPAWN_OK);
    (void)cli_complete_table(context, table, &requests);
    trispawn_recipe_destroy(recipe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_decimal(data, size);
    FILE *file = fmemopen((void *)data, size, "rb");
    cli_table *table;
    require(file);
    if (cli_read_table(file, "input", &table) == TRISPAWN_OK) {
        const trispawn_particles *p = &table->all;
        require(table->corners || (p->x && p->y));
        for (size_t i = 0; trispawn_attribute_at(i); i++)
            check_column(*trispawn_array_of(p, trispawn_attribute_at(i)), p->count);
        check_column(table->corners, p->count * 6);
        for (size_t i = 0; data[0] != 0x93 && p->x && i < p->count; i++)
            require(isfinite(p->x[i]) && isfinite(p->y[i]));
        complete(table, size % 2 ? "speed = 1\nlife = 5\nradius = 2" : "layer = a\nlayer = b");
    }
    cli_free_table(table);
    (void)fclose(file);
    return 0;
}
