/* The input is a PNG or SVG. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = fuzz_mended_copy(data, size);
    int descriptor = memfd_create("png", 0);
    require(write(descriptor, file, size) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    trispawn_recipe *recipe = fuzz_recipe();
    char *before = fuzz_text_of(recipe);
    fuzz_check_recipe(recipe, before, trispawn_recipe_load(fuzz_context(), recipe, path));
    trispawn_recipe_destroy(recipe);
    (void)close(descriptor);
    free(file);
    return 0;
}
