/* What the libFuzzer targets share. They run in a scratch folder that holds mask.png. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdbool.h>
#include <trispawn.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : __builtin_trap())

trispawn_context *fuzz_context(void);

/* Half of all PNGs have their CRCs mended, so as to get past them. The caller frees the copy. */
uint8_t *fuzz_mended_copy(const uint8_t *data, size_t size);

/* A recipe that is not at its defaults, so that a half-done change shows. */
trispawn_recipe *fuzz_recipe(void);

/* The caller frees the text. */
char *fuzz_text_of(const trispawn_recipe *recipe);

/* After a call that returned `status`: a failure has left the recipe as `before` (which is freed)
 * and a message of one line; any recipe that resolves reads back from its text unchanged. */
void fuzz_check_recipe(const trispawn_recipe *recipe, char *before, trispawn_status status);

#endif
