/* Puts the files of a work item's samples where they belong: loose in a folder, or in a tar. */
#ifndef TS_CLI_BATCH_SAMPLE_WRITER_H
#define TS_CLI_BATCH_SAMPLE_WRITER_H

#include "cli/batch/ordered_buffer.h"

typedef struct cli_sample {
    bool wants[CLI_KINDS];
    size_t ends[CLI_KINDS]; /* in the writer's `held` */
} cli_sample;

typedef struct cli_sample_writer {
    const cli_series *series;
    cli_ordered_buffer *tar; /* its work item is the one in hand, and its context the worker's */
    cli_sample *samples;
    cli_bytes held[CLI_KINDS]; /* a tar takes a sample's other files after its picture */
    bool wrote;                /* anything, of this work item */
} cli_sample_writer;

/* For work items of up to `most` samples. After a failure, too, it must be closed. */
trispawn_status cli_open_sample_writer(cli_sample_writer *writer, const cli_series *series,
                                       cli_ordered_buffer *tar, uint32_t most);
void cli_close_sample_writer(cli_sample_writer *writer);

/* Starts on the work item, and says of each kind whether any sample wants its file. Text may be
 * cut at the end of a line, so it is always wanted, to compare. */
void cli_find_wanted(cli_sample_writer *writer, bool wanted[CLI_KINDS]);

/* Takes the file of the item's sample `index`. Each kind comes in order, and the pictures last. */
trispawn_status cli_write_sample(cli_sample_writer *writer, cli_kind kind, uint32_t index,
                                 const void *data, size_t bytes);

#endif
