/* Reading the chunks of a PNG. */
#ifndef TS_PICTURE_PNG_READ_H
#define TS_PICTURE_PNG_READ_H

#include <stdio.h>

#include "encode/png_chunks.h"

/* Reads a PNG, whose signature has been read already, to its last chunk in bounded memory, and
 * checks every CRC. `path` is for messages. Unless `recipe` is NULL the file must carry one, and
 * *recipe gets its terminated text, which the caller frees. */
trispawn_status ts_png_read_chunks(trispawn_context *context, FILE *file, const char *path,
                                   char **recipe);

#endif
