#include "cli/batch/plan.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/batch/crew.h"
#include "cli/batch/manifest.h"

trispawn_status cli_plan_series(cli_call *call, cli_series *series) {
    *series = (cli_series){.call = call, .encode = TRISPAWN_ENCODE_DESC_INIT};
    series->encode.format = TRISPAWN_FORMAT_PNG;
    CLI_TRY(cli_resolve(call, TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW, &series->picture));
    CLI_TRY(cli_encode_flags(call, &series->encode));
    CLI_TRY(cli_read_shard(call, &series->shard));
    CLI_TRY(cli_required(call, "output", &series->folder));
    size_t length = strlen(series->folder);
    if (length == 0 || length > CLI_MAX_FOLDER_BYTES)
        return cli_invalid("the output's path must have 1 to %d bytes", CLI_MAX_FOLDER_BYTES);
    return TRISPAWN_OK;
}

trispawn_status cli_check_series(cli_series *series) {
    trispawn_context *context = series->call->context;
    if (series->form != CLI_FORM_RAW)
        CLI_TRY(trispawn_check_encode(context, &series->encode, &series->picture.frame, NULL));
    return cli_choose_memory(context, &series->picture, CLI_MAX(cli_shard_pictures(series), 1));
}

static trispawn_status run_shard(cli_series *series) {
    cli_note_shard(series->call, &series->shard);
    if (cli_shard_pictures(series) > 0) {
        trispawn_status status = cli_make_series(series);
        return status == TRISPAWN_OK ? status : cli_fail(status, "%s", series->error);
    }
    cli_note("shard %" PRIu64 "/%" PRIu64 " has nothing to do: shards take whole %s of %" PRIu64
             " %s",
             series->shard.index, series->shard.count,
             cli_is_animation(series)        ? "runs"
             : series->form == CLI_FORM_TARS ? "tars"
                                             : "folders",
             series->part_size, cli_is_animation(series) ? "frames" : "scenes");
    return TRISPAWN_OK;
}

trispawn_status cli_run_series(cli_series *series) {
    int hold = -1;
    if (!cli_is_streamed(series))
        CLI_TRY(cli_claim_folder(series, &hold));
    trispawn_status status = run_shard(series);
    if (hold >= 0)
        (void)close(hold);
    return status;
}
