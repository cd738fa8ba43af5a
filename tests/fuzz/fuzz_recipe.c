/* The input is INI text. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    trispawn_recipe *recipe = fuzz_recipe();
    char *before = fuzz_text_of(recipe);
    fuzz_check_recipe(recipe, before,
                      trispawn_recipe_read(fuzz_context(), recipe, (const char *)data, size));
    trispawn_recipe_destroy(recipe);
    return 0;
}
