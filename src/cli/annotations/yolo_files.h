/* YOLO's description of a whole set: data.yaml, and the lists of pictures that it names. A file
 * that its user has edited is never replaced. Without YOLO these functions do nothing. */
#ifndef TS_CLI_ANNOTATIONS_YOLO_FILES_H
#define TS_CLI_ANNOTATIONS_YOLO_FILES_H

#include "cli/batch/series.h"

bool cli_is_yolo_file(const cli_series *series, const char *name);
/* Before any work: refuses edited lists that would lack pictures. */
trispawn_status cli_check_yolo_files(const cli_series *series);
trispawn_status cli_finish_yolo_files(const cli_series *series);

#endif
