#include "fuzz.h"

#include <arpa/inet.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A recipe looks at a file with stat before it opens it. This keeps it in the scratch folder. */
int __real_stat(const char *path, struct stat *about);
int __wrap_stat(const char *path, struct stat *about) {
    errno = ENOENT;
    return path[0] == '/' || strstr(path, "..") ? -1 : __real_stat(path, about);
}

trispawn_context *fuzz_context(void) {
    static trispawn_context *context;
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CPU;
    desc.threads = 1;
    if (!context)
        require(trispawn_context_create(&desc, &context) == TRISPAWN_OK);
    return context;
}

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

uint8_t *fuzz_mended_copy(const uint8_t *data, size_t size) {
    uint8_t *file = memcpy(malloc(size ? size : 1), data, size);
    if (size > 0 && data[0] == 0x89 && libdeflate_crc32(0, data, size) % 2)
        mend_crcs(file, size);
    return file;
}

trispawn_recipe *fuzz_recipe(void) {
    trispawn_recipe *recipe;
    require(trispawn_recipe_create(fuzz_context(), &recipe) == TRISPAWN_OK);
    require(trispawn_recipe_set(fuzz_context(), recipe, "count", "5") == TRISPAWN_OK);
    return recipe;
}

char *fuzz_text_of(const trispawn_recipe *recipe) {
    size_t length = trispawn_recipe_write(recipe, NULL, 0);
    char *text = malloc(length + 1);
    require(text && trispawn_recipe_write(recipe, text, length + 1) == length);
    require(strlen(text) == length);
    return text;
}

static void check_round_trip(const char *text) {
    trispawn_recipe *copy = fuzz_recipe();
    require(trispawn_recipe_read(fuzz_context(), copy, text, strlen(text)) == TRISPAWN_OK);
    char *again = fuzz_text_of(copy);
    require(strcmp(text, again) == 0);
    free(again);
    trispawn_recipe_destroy(copy);
}

void fuzz_check_recipe(const trispawn_recipe *recipe, char *before, trispawn_status status) {
    trispawn_context *context = fuzz_context();
    char *text = fuzz_text_of(recipe);
    if (status != TRISPAWN_OK) {
        require(strcmp(text, before) == 0);
        require(*trispawn_last_error(context) && !strchr(trispawn_last_error(context), '\n'));
    } else {
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
        trispawn_frame frame = TRISPAWN_FRAME_INIT;
        if (trispawn_recipe_resolve(context, recipe, &scene, &draw, &frame) == TRISPAWN_OK)
            check_round_trip(text);
    }
    free(text);
    free(before);
}
