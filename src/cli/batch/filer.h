/* Puts the files of a lot's samples where they belong: loose in a folder, or in a tar. */
#ifndef CLI_BATCH_FILER_H
#define CLI_BATCH_FILER_H

#include "cli/batch/spool.h"

typedef struct cli_sample {
    bool lacks[CLI_FILE_KINDS];
    size_t ends[CLI_FILE_KINDS]; /* in the filer's `held` */
} cli_sample;

typedef struct cli_filer {
    const cli_series *series;
    cli_spool *tar; /* its lot is the one in hand, and its context the worker's */
    cli_sample *samples;
    cli_bytes held[CLI_FILE_KINDS]; /* a tar takes a sample's other files after its picture */
} cli_filer;

/* For lots of up to `most` samples. After a failure, too, it must be closed. */
trispawn_status cli_open_filer(cli_filer *filer, const cli_series *series, cli_spool *tar,
                               uint32_t most);
void cli_close_filer(cli_filer *filer);

/* Starts on the lot's files of one kind, and says whether any is still to be written. */
bool cli_find_lacking(cli_filer *filer, cli_file_kind kind);

/* Takes the file of the lot's sample `index`. Each kind comes in order, and the pictures last. */
trispawn_status cli_file(cli_filer *filer, cli_file_kind kind, uint32_t index, const void *data,
                         size_t bytes);

#endif
