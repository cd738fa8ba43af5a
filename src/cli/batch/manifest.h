/* What a folder says about the series in it. */
#ifndef TS_CLI_BATCH_MANIFEST_H
#define TS_CLI_BATCH_MANIFEST_H

#include "cli/batch/series.h"

#define CLI_MANIFEST "trispawn.ini"

/* Makes the folder and records the series in it, or checks that it holds this very series, which
 * then takes on the folder's layout. Shards share *lock, and a whole run waits to have it alone. A
 * folder with no files is free for another recipe once it is closed. */
trispawn_status cli_claim_folder(cli_series *series, ts_lock *lock);

/* It says so if the wait is long, and gives up after an interruption. */
trispawn_status cli_await_lock(ts_lock lock, bool exclusive, const char *folder);

#endif
