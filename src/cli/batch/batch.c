/* trispawn batch: from flags to a series of scenes. */
#include <inttypes.h>
#include <string.h>

#include "cli/batch/plan.h"
#include "cli/batch/tar.h"

enum { FOLDER_SCENES = 1000 };
static const uint64_t MAX_SCENES = 1000000000000; /* so that annotation ids fit 64 bits */

static trispawn_status run_batch(cli_call *call) {
    static const char *const FORMS[] = {
        [CLI_FORM_FOLDERS] = "folder", [CLI_FORM_TARS] = "tar", NULL};
    cli_series series;
    int form = CLI_FORM_FOLDERS;
    const char *scenes;
    CLI_TRY(cli_required(call, "scenes", &scenes));
    CLI_TRY(cli_plan_series(call, &series));
    CLI_TRY(cli_integer(call, "scenes", 1, MAX_SCENES, &series.count));
    CLI_TRY(cli_choice(call, "format", FORMS, &form));
    series.form = (cli_series_form)form;
    series.labels = cli_value(call, "labels");
    series.part_size = FOLDER_SCENES;
    CLI_TRY(cli_integer(call, "tar-scenes", 1, CLI_MAX_TAR_SCENES, &series.part_size));
    if (cli_value(call, "tar-scenes") && series.form != CLI_FORM_TARS)
        return cli_invalid("--tar-scenes needs --format tar");
    if (strcmp(series.folder, "-") == 0)
        return cli_invalid("batch writes a folder, not stdout; give -o DIR");
    /* The scene in a recipe is that of the one picture that it came from. */
    series.first = cli_value(call, "scene") ? series.picture.scenes[0].scene : 0;
    if (series.count - 1 > UINT64_MAX - series.first)
        return cli_invalid("scenes is %" PRIu64 ", which runs past the last scene, 2^64 - 1",
                           series.count);
    if (series.labels && cli_count_of(&series.picture) > TRISPAWN_MAX_IDS)
        return cli_invalid("count is %" PRIu64 ", past the limit of %d for --labels",
                           cli_count_of(&series.picture), TRISPAWN_MAX_IDS);
    for (uint32_t i = 0; series.labels && i < series.picture.layers; i++)
        if (series.picture.scenes[i].shape_count)
            return cli_invalid("--labels describes only triangles: use --annotate");
    if (!cli_value(call, "scene"))
        CLI_TRY(trispawn_recipe_set(call->context, call->recipe, "scene", "0"));
    CLI_TRY(cli_check_series(&series));
    return cli_run_series(&series);
}

static const cli_flag *const BATCH_FLAGS[] = {
    &(cli_flag){"output", "DIR", NULL, "the folder; running again resumes it"},
    &(cli_flag){"scenes", "N", NULL, "how many: scenes 0 to N-1, or from --scene on"},
    &(cli_flag){"format", "folder|tar", "folder", "folders of 1,000 PNGs, or WebDataset tars"},
    &(cli_flag){"tar-scenes", "N", "1000", "the scenes in each tar"},
    &(cli_flag){"labels", NULL, NULL, "also write id maps, and boxes as COCO JSON"},
    &cli_shard_flag,
    &cli_encoder_flag,
    NULL};

const cli_command cli_batch = {.name = "batch",
                               .usage = "[options] --scenes N -o DIR",
                               .summary = "draw many scenes, as a data set",
                               .example = "--size 256x256 --scenes 10000 --labels -o scenes",
                               .flags = BATCH_FLAGS,
                               .stages = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW,
                               .choose_device = cli_set_up_shard,
                               .run = run_batch};
