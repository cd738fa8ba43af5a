/* What a folder says about the series in it. */
#ifndef CLI_BATCH_MANIFEST_H
#define CLI_BATCH_MANIFEST_H

#include "cli/batch/series.h"

/* Makes the folder and records the series in it, or checks that it holds this very series.
 * A folder with no files is free for another recipe once the descriptor *hold is closed. */
trispawn_status cli_claim_folder(const cli_series *series, int *hold);

#endif
