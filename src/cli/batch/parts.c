/* Which files of a part are still to be made. The folder itself is the only record of progress. */
#include "cli/batch/parts.h"

#include "cli/annotations/coco_files.h"
#include "cli/batch/tar.h"

static bool remove_if_staged(void *folder, const char *name) {
    char path[TS_PATH_BYTES];
    if (ts_is_staged_name(name) && ts_path_beside(path, folder, name))
        ts_remove(path);
    return true;
}

/* Where a file system has no nameless files, a killed run leaves hidden ones. */
static void sweep_beside(char *path) {
    path[ts_folder_length(path)] = '\0';
    (void)ts_list_folder(path, remove_if_staged, path);
}

static trispawn_status open_folders(const cli_series *series, cli_part *part) {
    bool owns_folder = series->part_size == CLI_FOLDER_PICTURES && series->form != CLI_FORM_FRAMES;
    bool starts_folder = part->first % CLI_FOLDER_PICTURES == 0;
    part->fresh = owns_folder;
    for (cli_kind kind = 0; kind < CLI_KINDS; kind++) {
        char path[TS_PATH_BYTES];
        bool made;
        if (!cli_has_file(series, kind) || (kind > 0 && series->form != CLI_FORM_BY_KIND))
            continue;
        path[ts_folder_length(cli_file_path(path, series, part->first, kind))] = '\0';
        TS_TRY(cli_check_file(ts_make_folder(path, &made), "make the folder", path));
        part->fresh &= made;
        if (!made && (owns_folder || (series->shard.count == 1 && starts_folder)))
            sweep_beside(path);
    }
    return TRISPAWN_OK;
}

trispawn_status cli_open_part(const cli_series *series, trispawn_context *context, uint64_t nth,
                              cli_part *part) {
    char path[TS_PATH_BYTES];
    *part = cli_part_at(series, nth);
    if (cli_is_streamed(series))
        return TRISPAWN_OK;
    if (nth == 0 && series->shard.count == 1) { /* or the hidden files might be another shard's */
        sweep_beside(cli_fragment_path(path, series, 0));
        sweep_beside(cli_path_in_set(path, series, ""));
    }
    if (series->needs_fragments && !cli_has_fragment(series, part))
        TS_TRY(trispawn_output_open(context, cli_fragment_path(path, series, part->index),
                                    &part->fragment));
    if (series->form != CLI_FORM_TARS)
        return open_folders(series, part);
    /* It holds fewer if it was the last of a shorter run. */
    if (cli_tar_scenes(cli_tar_path(path, series, part->index)) < part->count)
        TS_TRY(trispawn_output_open(context, path, &part->tar));
    part->done = !part->tar && !part->fragment;
    return TRISPAWN_OK;
}

trispawn_status cli_close_part(trispawn_context *context, cli_part *part, trispawn_status status) {
    status = cli_sink_close(&(cli_sink){.context = context, .file = part->tar}, status);
    status = cli_sink_close(&(cli_sink){.context = context, .file = part->fragment}, status);
    part->tar = part->fragment = NULL;
    return status;
}
