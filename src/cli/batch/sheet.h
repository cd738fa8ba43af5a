/* A sprite sheet: the frames of a film in rows, in one picture. */
#ifndef TRISPAWN_CLI_BATCH_SHEET_H
#define TRISPAWN_CLI_BATCH_SHEET_H

#include "cli/batch/series.h"

trispawn_status cli_write_sheet(cli_series *series);

#endif
