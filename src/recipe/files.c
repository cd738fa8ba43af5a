/* Reading a recipe's file. */
#include <stdlib.h>

#include "core/paths.h"
#include "picture/png_recipe.h"
#include "recipe/recipe.h"

/* It never seeks, so a pipe will do. Text is read to one byte past the limit. */
static trispawn_status read_stream(trispawn_context *context, FILE *stream, const char *path,
                                   char **text, size_t *bytes) {
    char start[TS_PNG_SIGNATURE_BYTES];
    *bytes = fread(start, 1, sizeof start, stream);
    if (*bytes == sizeof start && memcmp(start, TS_PNG_SIGNATURE, sizeof start) == 0) {
        TS_TRY(ts_png_read_recipe(context, stream, path, text));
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
    FILE *stream = ts_open_to_read(path);
    if (!stream)
        return ts_cannot_read(context, path);
    trispawn_status status = read_stream(context, stream, path, text, bytes);
    (void)fclose(stream);
    return status;
}
