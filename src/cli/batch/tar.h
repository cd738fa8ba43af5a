/* POSIX ustar archives, whose bytes depend on their members alone: no time, owner or host. */
#ifndef CLI_BATCH_TAR_H
#define CLI_BATCH_TAR_H

#include "cli/batch/ordered_buffer.h"

enum { CLI_TAR_BLOCK = 512, CLI_MAX_TAR_SCENES = 1000000 };

/* `scenes` is how many the whole tar holds. */
trispawn_status cli_tar_add(cli_ordered_buffer *tar, uint64_t scenes, const char *name,
                            const void *data, size_t bytes);

trispawn_status cli_tar_end(cli_ordered_buffer *tar);

/* Reads that number back from the tar at `path`; 0 if it is missing or cut off. */
uint64_t cli_tar_scenes(const char *path);

#endif
