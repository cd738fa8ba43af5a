/* The recipe that a PNG carries. */
#ifndef TS_PICTURE_PNG_RECIPE_H
#define TS_PICTURE_PNG_RECIPE_H

#include <stdio.h>

#include "encode/png_chunks.h"

/* Reads a PNG, whose signature has been read already, to its last chunk in bounded memory, and
 * checks every CRC. `path` is for messages. *recipe gets the terminated text, which the caller
 * frees. */
trispawn_status ts_png_read_recipe(trispawn_context *context, FILE *file, const char *path,
                                   char **recipe);

#endif
