/* The files that describe a whole data set: annotations.json, and YOLO's YAML and list.
 *
 * Each part of a folder leaves its COCO annotations in a fragment: the number of its pictures, and
 * then the annotations. A run without shards joins these and removes them. */
#ifndef CLI_BATCH_CATALOG_H
#define CLI_BATCH_CATALOG_H

#include "cli/batch/series.h"

/* Whether the series writes an entry of this name in its folder. */
bool cli_is_catalog(const cli_series *series, const char *name);

/* Sets series->needs_fragments, and makes their folder. */
trispawn_status cli_start_catalog(cli_series *series);

void cli_fragment_path(char path[PATH_MAX], const cli_series *series, uint64_t index);

/* Once every part is made, writes those files that do not hold the series already. */
trispawn_status cli_finish_catalog(const cli_series *series);

#endif
