#include "cli/batch/plan.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/batch/catalog.h"
#include "cli/batch/crew.h"
#include "cli/batch/manifest.h"
#include "cli/batch/tar.h"

const cli_flag cli_annotate_flag = {"annotate", "LIST", NULL,
                                    "also write any of ids,coco,yolo, for training"};
const cli_flag cli_min_area_flag = {"min-area", "N", "1",
                                    "the visible pixels that a shape needs for coco and yolo"};
const cli_flag cli_tar_scenes_flag = {"tar-scenes", "N", "1000", "the pictures in each tar"};

static trispawn_status read_annotation_list(cli_series *series, const char *list) {
    for (const char *word = list;; word++) {
        size_t length = strcspn(word, ",");
        cli_file_kind kind = CLI_FILE_IDS;
        while (kind < CLI_FILE_KINDS &&
               (length != strlen(cli_annotation_names[kind]) ||
                strncasecmp(word, cli_annotation_names[kind], length) != 0))
            kind++;
        if (kind == CLI_FILE_KINDS)
            return cli_invalid(
                "annotate is '%s', but must be some of ids, coco and yolo, with commas between",
                list);
        series->writes[kind] = true;
        word += length;
        if (!*word)
            return TRISPAWN_OK;
    }
}

static trispawn_status plan_annotations(const cli_call *call, cli_series *series) {
    const cli_picture *picture = &series->picture;
    const char *list = cli_value(call, "annotate");
    uint64_t min_area = 1;
    if (list)
        CLI_TRY(read_annotation_list(series, list));
    CLI_TRY(cli_integer(call, "min-area", 1, INT32_MAX, &min_area));
    series->min_area = (uint32_t)min_area;
    series->shapes = cli_count_of(picture);
    if (cli_value(call, "min-area") && !cli_has_boxes(series))
        return cli_invalid("--min-area needs --annotate with coco or yolo");
    if (list && series->shapes > TRISPAWN_MAX_IDS)
        return cli_invalid("count is %" PRIu64 ", past the limit of %d for --annotate",
                           series->shapes, TRISPAWN_MAX_IDS);
    if (!cli_has_boxes(series))
        return TRISPAWN_OK;
    if ((uint64_t)picture->frame.width * picture->frame.height > INT32_MAX)
        return cli_invalid(
            "the picture is %ux%u, past the limit of 2^31 - 1 pixels for coco and yolo",
            picture->frame.width, picture->frame.height);
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    cli_layers_of(picture, layers);
    return trispawn_list_categories(call->context, layers, picture->layers, series->kinds,
                                    &series->kind_count);
}

trispawn_status cli_plan_tars(cli_series *series) {
    enum { TAR_PICTURES = 1000 };
    int tars = 0;
    uint64_t pictures = TAR_PICTURES;
    CLI_TRY(
        cli_choice(series->call, "format", (const char *const[]){"folder", "tar", NULL}, &tars));
    CLI_TRY(cli_integer(series->call, "tar-scenes", 1, CLI_MAX_TAR_SCENES, &pictures));
    if (!tars)
        return cli_value(series->call, "tar-scenes")
                   ? cli_invalid("--tar-scenes needs --format tar")
                   : TRISPAWN_OK;
    series->form = CLI_FORM_TARS;
    series->part_size = pictures;
    return TRISPAWN_OK;
}

trispawn_status cli_plan_series(cli_call *call, cli_series *series) {
    *series = (cli_series){
        .call = call, .writes[CLI_FILE_PICTURE] = true, .encode = TRISPAWN_ENCODE_DESC_INIT};
    series->encode.format = TRISPAWN_FORMAT_PNG;
    CLI_TRY(cli_resolve(call, TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW, &series->picture));
    CLI_TRY(cli_encode_flags(call, &series->encode));
    CLI_TRY(cli_read_shard(call, &series->shard));
    CLI_TRY(cli_required(call, "output", &series->folder));
    size_t length = strlen(series->folder);
    if (length == 0 || length > CLI_MAX_FOLDER_BYTES)
        return cli_invalid("the output's path must have 1 to %d bytes", CLI_MAX_FOLDER_BYTES);
    return plan_annotations(call, series);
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
        CLI_TRY(cli_start_catalog(series));
        trispawn_status status = cli_make_series(series);
        return status == TRISPAWN_OK ? cli_finish_catalog(series)
                                     : cli_fail(status, "%s", series->error);
    }
    cli_note("shard %" PRIu64 "/%" PRIu64 " has nothing to do: shards take whole %s of %" PRIu64
             " %s",
             series->shard.index, series->shard.count,
             series->form == CLI_FORM_TARS ? "tars"
             : series->animated            ? "runs"
                                           : "folders",
             series->part_size, series->animated ? "frames" : "scenes");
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
