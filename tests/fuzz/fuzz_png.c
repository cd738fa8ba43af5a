/* The input is a PNG or SVG. Half of the inputs have their CRCs mended, so as to get past them. */
#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

static void mend_crcs(uint8_t *file, size_t size) {
    for (size_t at = 8; at + 12 <= size;) {
        uint32_t length;
        memcpy(&length, file + at, 4);
        length = ntohl(length);
        if (length > size - at - 12)
            return;
        uint32_t crc = htonl(libdeflate_crc32(0, file + at + 4, length + 4));
        memcpy(file + at + 8 + length, &crc, 4);
        at += 12 + length;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = memcpy(malloc(size + 1), data, size);
    if (libdeflate_crc32(0, data, size) % 2)
        mend_crcs(file, size);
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
