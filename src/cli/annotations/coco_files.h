/* The COCO files of a whole set: annotations.json, and with --val train.json and val.json.
 *
 * Each part leaves its annotations in a fragment. A run without shards joins these, and then
 * removes them. A file that its user has edited is never replaced. */
#ifndef TS_CLI_ANNOTATIONS_COCO_FILES_H
#define TS_CLI_ANNOTATIONS_COCO_FILES_H

#include "cli/batch/ordered_buffer.h"

bool cli_is_coco_file(const cli_series *series, const char *name);

/* Before any work: refuses an edited file that would lack pictures, sets series->needs_fragments,
 * and makes their folder. */
trispawn_status cli_start_coco_files(cli_series *series);
trispawn_status cli_finish_coco_files(const cli_series *series);
void cli_remove_fragments(const cli_series *series);

/* Returns `path`. */
char *cli_fragment_path(char path[TS_PATH_BYTES], const cli_series *series, uint64_t part);
/* Whether the part's is there, and whole. */
bool cli_has_fragment(const cli_series *series, const cli_part *part);
/* Adds the annotations of the next picture, and after the part's last the end. */
trispawn_status cli_add_to_fragment(cli_ordered_buffer *fragment, const cli_bytes *annotations);
trispawn_status cli_end_fragment(cli_ordered_buffer *fragment);

#endif
