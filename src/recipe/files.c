/* Reading a recipe's file, and finding the files that it names. */
#include <errno.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/files.h"
#include "picture/png_read.h"
#include "recipe/recipe.h"

static trispawn_status hash_file(trispawn_context *context, ts_named_file *file) {
    FILE *stream = fopen(file->path, "rbe");
    if (!stream)
        return ts_cannot_read(context, file->path);
    char block[1 << 15];
    uint32_t crc = 0;
    while (!feof(stream) && !ferror(stream))
        crc = libdeflate_crc32(crc, block, fread(block, 1, sizeof block, stream));
    trispawn_status status = ferror(stream) ? ts_cannot_read(context, file->path) : TRISPAWN_OK;
    (void)fclose(stream);
    ts_put_hex(&(ts_text){file->crc32, sizeof file->crc32, 0}, crc, 8);
    return status;
}

static trispawn_status open_file(trispawn_context *context, bool is_picture, const char *crc32,
                                 ts_named_file *file) {
    struct stat about;
    if (stat(file->path, &about) != 0)
        return ts_cannot_read(context, file->path);
    /* It is read twice, and must be there to read again. */
    if (!S_ISREG(about.st_mode))
        return ts_fail(context, TRISPAWN_ERROR_FILE, "%s is not a regular file", file->path);
    if (is_picture)
        TS_TRY(trispawn_picture_load(context, file->path, &file->picture));
    trispawn_status status = hash_file(context, file);
    if (status == TRISPAWN_OK && crc32 && strcasecmp(crc32, file->crc32) != 0)
        status = ts_fail(context, TRISPAWN_ERROR_FILE,
                         "%s has changed: its CRC-32 is %s, not %.8s; to use it as it is now, name "
                         "it again",
                         file->path, file->crc32, crc32);
    if (status != TRISPAWN_OK) {
        trispawn_picture_destroy(file->picture);
        file->picture = NULL;
    }
    return status;
}

/* Names `name` in the folder of `beside`. False if that is too long. */
static bool place(ts_named_file *file, const char *beside, const char *name) {
    ts_text path = {file->path, sizeof file->path, 0};
    ts_put_bytes(&path, beside, name[0] == '/' ? 0 : (size_t)ts_folder_length(beside));
    ts_put(&path, name);
    return path.length < path.capacity;
}

/* The hash tells the right file from its namesakes, so with one the search goes on past a wrong
 * file, and also finds a file that was moved along with its recipe. */
static trispawn_status search(trispawn_context *context, const char *name, bool is_picture,
                              const ts_origin *origin, ts_named_file *file) {
    const char *const places[][2] = {
        {origin->path, name}, {"", name}, {origin->path, name + ts_folder_length(name)}};
    trispawn_status status = ts_fail(context, TRISPAWN_ERROR_FILE,
                                     "%s is missing: it is neither beside the recipe nor in the "
                                     "working folder",
                                     name);
    for (size_t i = 0; i < (origin->crc32 ? 3 : 2); i++) {
        struct stat about;
        if (!place(file, places[i][0], places[i][1]) || stat(file->path, &about) != 0)
            continue;
        status = open_file(context, is_picture, origin->crc32, file);
        if (status == TRISPAWN_OK || status == TRISPAWN_ERROR_MEMORY || !origin->crc32)
            break;
    }
    return status;
}

trispawn_status ts_open_named_file(trispawn_context *context, const char *name, bool is_picture,
                                   const ts_origin *origin, ts_named_file *file) {
    if (!place(file, "", name))
        return ts_invalid(context, "the file's name is past the limit of %zu bytes",
                          sizeof file->path - 1);
    if (!origin)
        return open_file(context, is_picture, NULL, file);
    trispawn_status status = search(context, name, is_picture, origin, file);
    if (status != TRISPAWN_OK) { /* the recipe goes on asking for the same file */
        const char *crc32 = origin->crc32 ? origin->crc32 : "";
        (void)place(file, "", name);
        ts_put_bytes(&(ts_text){file->crc32, sizeof file->crc32, 0}, crc32,
                     strspn(crc32, "0123456789abcdefABCDEF"));
    }
    return status;
}

/* It never seeks, so a pipe will do. Text is read to one byte past the limit. */
static trispawn_status read_stream(trispawn_context *context, FILE *stream, const char *path,
                                   char **text, size_t *bytes) {
    char start[TS_PNG_SIGNATURE_BYTES];
    *bytes = fread(start, 1, sizeof start, stream);
    if (*bytes == sizeof start && memcmp(start, TS_PNG_SIGNATURE, sizeof start) == 0) {
        TS_TRY(ts_png_read_chunks(context, stream, path, text));
        *bytes = strlen(*text);
        return TRISPAWN_OK;
    }
    *text = malloc(TRISPAWN_MAX_RECIPE_BYTES + 2);
    if (!*text)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for %s", path);
    memcpy(*text, start, *bytes);
    if (*bytes == sizeof start)
        *bytes += fread(*text + *bytes, 1, TRISPAWN_MAX_RECIPE_BYTES + 1 - *bytes, stream);
    (*text)[*bytes] = '\0';
    trispawn_status status = ferror(stream) ? ts_cannot_read(context, path) : TRISPAWN_OK;
    if (status == TRISPAWN_OK && ts_is_markup(*text))
        status = ts_cut_out_svg_recipe(context, path, *text, bytes);
    if (status != TRISPAWN_OK)
        free(*text);
    return status;
}

trispawn_status ts_read_recipe_file(trispawn_context *context, const char *path, char **text,
                                    size_t *bytes) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return ts_cannot_read(context, path);
    trispawn_status status = read_stream(context, stream, path, text, bytes);
    (void)fclose(stream);
    return status;
}
