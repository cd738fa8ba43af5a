/* The input is a command line, with a word on each line. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "fuzz.h"

static void set_options(const cli_call *call) {
    trispawn_recipe *recipe = fuzz_recipe();
    for (size_t i = 0; i < call->argument_count; i++) {
        const char *name = call->arguments[i].name, *value = call->arguments[i].value;
        char *before = fuzz_text_of(recipe);
        fuzz_check_recipe(recipe, before,
                          strcmp(name, "preset") == 0
                              ? trispawn_recipe_preset(call->context, recipe, value)
                              : trispawn_recipe_set(call->context, recipe, name, value));
        trispawn_distribution distribution;
        (void)trispawn_parse_distribution(call->context, value, &distribution);
    }
    trispawn_recipe_destroy(recipe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *words[12];
    int count = 0;
    for (char *rest = text; rest && count < (int)TS_COUNT_OF(words);)
        words[count++] = strsep(&rest, "\n");
    cli_call call = {.command = &cli_draw, .context = fuzz_context()};
    trispawn_encode_desc encode = TRISPAWN_ENCODE_DESC_INIT;
    (void)cli_parse_arguments(&call, count, words);
    (void)cli_encode_flags(&call, &encode);
    require(encode.jpeg_quality >= 1 && encode.jpeg_quality <= 100);
    set_options(&call);
    free(call.arguments);
    free(text);
    return 0;
}
