/* Checks a PNG's chunks and finds its recipe. We write iTXt, but editors and optimisers that keep
 * the text may store it again as tEXt or zTXt, so all three are read. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/paths.h"
#include "picture/png_recipe.h"

enum { PIECE_BYTES = 16384, MAX_TEXT_CHUNK_BYTES = TRISPAWN_MAX_RECIPE_BYTES + 1024 };

typedef struct reader {
    trispawn_context *context;
    FILE *file;
    const char *path;
    char type[5]; /* of the chunk being read */
    uint32_t crc; /* of that chunk, so far */
} reader;

static trispawn_status damaged(const reader *in, const char *how) {
    return ts_fail(in->context, TRISPAWN_ERROR_FILE, "%s is damaged: %s", in->path, how);
}

static trispawn_status out_of_memory(const reader *in) {
    return ts_fail(in->context, TRISPAWN_ERROR_MEMORY, "out of memory while reading %s", in->path);
}

static trispawn_status too_long(const reader *in) {
    return ts_fail(in->context, TRISPAWN_ERROR_FILE,
                   "the recipe in %s is past the limit of %d bytes", in->path,
                   TRISPAWN_MAX_RECIPE_BYTES);
}

static trispawn_status take(reader *in, void *to, size_t bytes) {
    if (fread(to, 1, bytes, in->file) != bytes)
        return ferror(in->file)
                   ? ts_cannot_read(in->context, in->path)
                   : ts_fail(in->context, TRISPAWN_ERROR_FILE, "%s is cut off", in->path);
    in->crc = libdeflate_crc32(in->crc, to, bytes);
    return TRISPAWN_OK;
}

static trispawn_status open_chunk(reader *in, uint32_t *length) {
    uint8_t field[4];
    TS_TRY(take(in, field, sizeof field));
    *length = ts_get_be32(field);
    in->crc = 0;
    TS_TRY(take(in, in->type, 4));
    for (int i = 0; i < 4; i++)
        if ((unsigned)(in->type[i] | 0x20) - 'a' >= 26 || *length > INT32_MAX)
            return damaged(in, "a chunk does not start where it should");
    return TRISPAWN_OK;
}

static trispawn_status close_chunk(reader *in, size_t unread) {
    uint8_t piece[PIECE_BYTES];
    for (; unread > 0; unread -= TS_MIN(unread, sizeof piece))
        TS_TRY(take(in, piece, TS_MIN(unread, sizeof piece)));
    uint32_t crc = in->crc;
    TS_TRY(take(in, piece, 4));
    if (ts_get_be32(piece) != crc)
        return ts_fail(in->context, TRISPAWN_ERROR_FILE,
                       "%s is damaged: the checksum of its %s chunk is wrong", in->path, in->type);
    return TRISPAWN_OK;
}

static trispawn_status inflate_text(const reader *in, const char *from, size_t bytes, char *to,
                                    size_t *length) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return out_of_memory(in);
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, from, bytes, to, TRISPAWN_MAX_RECIPE_BYTES, length);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return too_long(in);
    return result == LIBDEFLATE_SUCCESS ? TRISPAWN_OK : damaged(in, "its recipe does not unpack");
}

/* `fields` is what follows the keyword, with a terminator added. */
static trispawn_status unpack_text(const reader *in, const char *fields, size_t bytes, char *text) {
    bool compressed = in->type[0] == 'z';
    size_t start = compressed;
    if (in->type[0] == 'i') {
        compressed = fields[0] != 0;
        start = 2;
        for (int name = 0; name < 2 && start <= bytes; name++)
            start += strlen(fields + start) + 1;
    }
    if (start > bytes)
        return damaged(in, "its recipe's chunk is too short");
    size_t length = bytes - start;
    if (compressed)
        TS_TRY(inflate_text(in, fields + start, bytes - start, text, &length));
    else if (length > TRISPAWN_MAX_RECIPE_BYTES)
        return too_long(in);
    else
        memcpy(text, fields + start, length);
    text[length] = '\0';
    return strlen(text) == length ? TRISPAWN_OK : damaged(in, "its recipe is not text");
}

static trispawn_status read_recipe(reader *in, size_t bytes, char **recipe) {
    if (*recipe)
        return damaged(in, "it carries two recipes");
    if (bytes > MAX_TEXT_CHUNK_BYTES)
        return too_long(in);
    char *fields = calloc(bytes + 1, 1);
    *recipe = malloc(TRISPAWN_MAX_RECIPE_BYTES + 1);
    trispawn_status status = fields && *recipe ? take(in, fields, bytes) : out_of_memory(in);
    if (status == TRISPAWN_OK)
        status = close_chunk(in, 0);
    if (status == TRISPAWN_OK)
        status = unpack_text(in, fields, bytes, *recipe);
    free(fields);
    return status;
}

static bool is_text(const char *type) {
    return !strcmp(type, "iTXt") || !strcmp(type, "tEXt") || !strcmp(type, "zTXt");
}

static trispawn_status read_chunk(reader *in, char **recipe) {
    uint32_t length;
    char keyword[sizeof TS_PNG_RECIPE_KEYWORD];
    TS_TRY(open_chunk(in, &length));
    if (!is_text(in->type) || length < sizeof keyword)
        return close_chunk(in, length);
    TS_TRY(take(in, keyword, sizeof keyword));
    if (memcmp(keyword, TS_PNG_RECIPE_KEYWORD, sizeof keyword) != 0)
        return close_chunk(in, length - sizeof keyword);
    return read_recipe(in, length - sizeof keyword, recipe);
}

trispawn_status ts_png_read_recipe(trispawn_context *context, FILE *file, const char *path,
                                   char **recipe) {
    reader in = {context, file, path, "", 0};
    char *text = NULL;
    trispawn_status status = TRISPAWN_OK;
    while (status == TRISPAWN_OK && strcmp(in.type, "IEND") != 0)
        status = read_chunk(&in, &text);
    if (status == TRISPAWN_OK && !text)
        status = ts_fail(context, TRISPAWN_ERROR_FILE,
                         "%s carries no recipe: trispawn did not write it, or an editor removed it",
                         path);
    if (status != TRISPAWN_OK) {
        free(text);
        text = NULL;
    }
    *recipe = text;
    return status;
}
