#include "cli/batch/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/annotations/coco_files.h"
#include "cli/annotations/yolo_files.h"
#include "cli/batch/manifest.h"
#include "cli/batch/tar.h"
#include "cli/batch/worker_pool.h"

const cli_flag cli_annotate_flag = {
    "annotate", "LIST", NULL, "also write any of ids, coco, and yolo or yolo-seg, for training"};
const cli_flag cli_min_area_flag = {"min-area", "N", "1",
                                    "the visible pixels that a shape needs for coco and yolo"};
const cli_flag cli_val_flag = {"val", "SHARE", "0.1 with yolo",
                               "the pictures that are kept apart for validation"};
const cli_flag cli_tar_scenes_flag = {"tar-scenes", "N", "1000", "the pictures in each tar"};

trispawn_status cli_plan_series(cli_call *call, cli_series *series) {
    *series = (cli_series){.call = call, .encode = TRISPAWN_ENCODE_DESC_INIT};
    series->writes[CLI_PICTURE] = true;
    series->encode.format = TRISPAWN_FORMAT_PNG;
    TS_TRY(cli_read_shard(call, &series->shard));
    TS_TRY(cli_required(call, "output", &series->folder));
    size_t length = strlen(series->folder);
    if (length == 0 || length > CLI_MAX_FOLDER_BYTES)
        return cli_invalid("the output's path must have 1 to %d bytes", CLI_MAX_FOLDER_BYTES);
    TS_TRY(cli_resolve(call, &series->requests));
    cli_note_pictures(&series->requests);
    series->shapes = cli_count_of(&series->requests);
    return TRISPAWN_OK;
}

trispawn_status cli_check_series(cli_series *series) {
    trispawn_context *context = series->call->context;
    if (series->form != CLI_FORM_RAW)
        TS_TRY(trispawn_check_encode(context, &series->encode, &series->requests.frame, NULL));
    return cli_choose_memory(context, &series->requests, TS_MAX(cli_shard_pictures(series), 1));
}

trispawn_status cli_run_stream(cli_series *series) {
    trispawn_status status = cli_make_series(series);
    return status == TRISPAWN_OK ? status : cli_fail(status, "%s", series->error);
}

static bool is_word(const char *word, size_t length, const char *name) {
    return length == strlen(name) && strncasecmp(word, name, length) == 0;
}

static trispawn_status read_annotation_list(cli_series *series, const char *list) {
    for (const char *word = list;; word++) {
        size_t length = strcspn(word, ",");
        bool segments = is_word(word, length, CLI_YOLO_SEG);
        cli_kind kind = segments ? CLI_YOLO : CLI_PICTURE + 1;
        while (!segments && kind < CLI_KINDS && !is_word(word, length, cli_kinds[kind].annotation))
            kind++;
        if (kind == CLI_KINDS)
            return cli_refuse("annotate", list, "ids coco yolo yolo-seg",
                              "must be some of ids, coco, yolo and yolo-seg, with commas between");
        if (kind == CLI_YOLO && series->writes[kind] && segments != series->segments)
            return cli_invalid(
                "yolo and yolo-seg cannot be used together: they have the same files, "
                "and Ultralytics also learns boxes from yolo-seg");
        series->segments |= segments;
        series->writes[kind] = true;
        word += length;
        if (!*word)
            return TRISPAWN_OK;
    }
}

static trispawn_status plan_annotations(cli_series *series, bool tars) {
    const cli_call *call = series->call;
    const trispawn_frame *frame = &series->requests.frame;
    const char *list = cli_value(call, "annotate");
    TS_TRY(list ? read_annotation_list(series, list) : TRISPAWN_OK);
    bool yolo = series->writes[CLI_YOLO];
    series->joins_coco = series->writes[CLI_COCO] && !tars;
    series->splits_coco = series->joins_coco && cli_value(call, "val");
    series->names_sprites = true;
    uint64_t min_area = 1;
    double val = yolo ? 0.1 : 0;
    TS_TRY(cli_integer(call, "min-area", 1, INT32_MAX, &min_area));
    TS_TRY(cli_number(call, "val", 0, 1, &val));
    series->min_area = (uint32_t)min_area;
    series->val = (uint32_t)round(val * CLI_MILLION);
    TS_TRY(cli_only_for(call, "min-area", cli_has_boxes(series), "--annotate with coco or yolo"));
    TS_TRY(cli_only_for(call, "val", yolo || series->joins_coco,
                        "--annotate with yolo, or with coco outside tars"));
    TS_TRY(cli_only_for(call, "annotate", !cli_draws_table(call), "scenes, which a table is not"));
    uint64_t most =
        TRISPAWN_MAX_IDS /
        (series->requests.draw.wrap && cli_has_boxes(series) ? TRISPAWN_WRAP_PIECES : 1);
    if (list && series->shapes > most)
        return cli_invalid("count is %" PRIu64 ", past the limit of %" PRIu64 " for --annotate",
                           series->shapes, most);
    if (list && (uint64_t)frame->width * frame->height > INT32_MAX && cli_has_boxes(series))
        return cli_invalid(
            "the picture is %ux%u, past the limit of 2^31 - 1 pixels for coco and yolo",
            frame->width, frame->height);
    return TRISPAWN_OK;
}

static trispawn_status plan_layout(cli_series *series) {
    enum { TAR_PICTURES = 1000, RUN_OF_FRAMES = 8 }; /* short, since some frames cost more */
    const cli_call *call = series->call;
    int tars = 0;
    uint64_t pictures = TAR_PICTURES;
    TS_TRY(cli_choice(call, "format", (const char *const[]){"folder", "tar", NULL}, &tars));
    TS_TRY(cli_integer(call, "tar-scenes", 1, CLI_MAX_TAR_SCENES, &pictures));
    TS_TRY(cli_only_for(call, "tar-scenes", tars, "--format tar"));
    TS_TRY(plan_annotations(series, tars));
    series->form = tars                       ? CLI_FORM_TARS
                   : series->writes[CLI_YOLO] ? CLI_FORM_BY_KIND
                   : series->step             ? CLI_FORM_FRAMES
                                              : CLI_FORM_FOLDERS;
    if (tars || !series->step)
        series->part_size = tars ? pictures : CLI_FOLDER_PICTURES;
    else if (cli_has_boxes(series)) /* every run cuts fragments alike, and within one folder */
        series->part_size = RUN_OF_FRAMES;
    else if (series->shard.count > 1)
        series->part_size = TS_MAX(TS_MIN(series->count / series->shard.count, RUN_OF_FRAMES), 1);
    return TRISPAWN_OK;
}

/* JSON and YAML share these escapes. */
static int keep_category(void *user, const char *name) {
    cli_series *series = user;
    size_t room = 6 * strlen(name) + 3;
    if (cli_make_room(&series->categories, room) != TRISPAWN_OK)
        return 1;
    ts_text quoted = {series->categories.data + series->categories.count, room, 0};
    ts_put_quoted(&quoted, name, "\\u00");
    series->categories.count += quoted.length + 1;
    series->category_count++;
    return 0;
}

static trispawn_status complete_folder(cli_series *series) {
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    if (cli_has_boxes(series))
        TS_TRY(trispawn_list_categories(series->call->context,
                                        cli_category_layers(series, &series->requests, layers),
                                        series->requests.layer_count, keep_category, series));
    TS_TRY(cli_check_yolo_files(series));
    TS_TRY(cli_start_coco_files(series));
    TS_TRY(cli_run_stream(series));
    if (series->shard.count == 1) {
        TS_TRY(cli_finish_coco_files(series));
        TS_TRY(cli_finish_yolo_files(series));
    }
    TS_TRY(cli_check_file(ts_sync_file_system(series->folder), "sync", series->folder));
    if (series->shard.count == 1)
        cli_remove_fragments(series);
    return TRISPAWN_OK;
}

/* A folder of pictures cannot change once a set has been started from it. So a new set that would
 * come to most of them first looks for a damaged one, which at most doubles the decoding. */
static trispawn_status check_picture_folders(const cli_series *series) {
    const cli_call *call = series->call;
    const trispawn_requests *requests = &series->requests;
    const double scenes = series->step ? 1 : (double)series->count;
    char path[TS_PATH_BYTES];
    TS_TRY(
        trispawn_recipe_set_output(call->context, call->recipe, cli_path_in_set(path, series, "")));
    if (ts_inspect(cli_path_in_set(path, series, CLI_MANIFEST)).kind != TS_ABSENT)
        return TRISPAWN_OK;
    const trispawn_picture_set *set = requests->draw.background_set;
    if (set && scenes >= trispawn_picture_set_count(set))
        TS_TRY(trispawn_picture_set_check(call->context, set));
    for (uint32_t i = 0; i < requests->layer_count; i++) {
        set = requests->looks[i].fill_set;
        if (set && scenes * (double)requests->scenes[i].count >= trispawn_picture_set_count(set))
            TS_TRY(trispawn_picture_set_check(call->context, set));
    }
    return TRISPAWN_OK;
}

trispawn_status cli_run_folder(cli_series *series) {
    ts_lock lock = {-1};
    TS_TRY(cli_encode_flags(series->call, &series->encode));
    TS_TRY(plan_layout(series));
    TS_TRY(cli_check_series(series));
    TS_TRY(check_picture_folders(series));
    cli_note_shard(series->call, &series->shard);
    trispawn_status status = cli_claim_folder(series, &lock);
    if (status == TRISPAWN_OK && cli_shard_pictures(series) > 0)
        status = complete_folder(series);
    else if (status == TRISPAWN_OK)
        cli_note("shard %" PRIu64 "/%" PRIu64 " has nothing to do: shards take whole %s of %" PRIu64
                 " %s",
                 series->shard.index, series->shard.count,
                 series->form == CLI_FORM_TARS ? "tars"
                 : series->step                ? "runs"
                                               : "folders",
                 series->part_size, series->step ? "frames" : "scenes");
    ts_close_lock(lock);
    free(series->categories.data);
    return status;
}
