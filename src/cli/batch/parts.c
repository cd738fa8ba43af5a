/* Which files of a part are still to be made. A file that has its name is whole, so the folder
 * itself is the only record of progress. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/batch/catalog.h"
#include "cli/batch/labels.h"
#include "cli/batch/parts.h"
#include "cli/batch/tar.h"

/* Where a file system has no nameless files, a killed run leaves the library's hidden ones. */
static void sweep(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(".trispawn-????????????????.part", entry->d_name, 0) == 0)
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
    (void)closedir(listing);
}

/* Opens `path`, unless it holds the part's scenes already. It holds fewer if it was the last part
 * of a shorter run. */
static trispawn_status open_unless_done(trispawn_context *context, const cli_part *part,
                                        const char *path, uint64_t (*scenes_in)(const char *head),
                                        trispawn_output **output) {
    return cli_pictures_in(path, scenes_in) >= part->count
               ? TRISPAWN_OK
               : trispawn_output_open(context, path, output);
}

static uint64_t fragment_pictures(const char *head) {
    return strtoull(head, NULL, 10);
}

/* That of a longer run will not do, since a fragment is merged whole. */
static trispawn_status open_fragment(const cli_series *series, trispawn_context *context,
                                     cli_part *part) {
    char path[PATH_MAX];
    cli_fragment_path(path, series, part->index);
    if (cli_pictures_in(path, fragment_pictures) == part->count)
        return TRISPAWN_OK;
    return trispawn_output_open(context, path, &part->coco);
}

static trispawn_status open_tar(const cli_series *series, trispawn_context *context,
                                cli_part *part) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%06" PRIu64 ".tar", series->folder, part->index);
    CLI_TRY(open_unless_done(context, part, path, cli_tar_scenes, &part->tar));
    (void)snprintf(path, sizeof path, "%s/%06" PRIu64 ".json", series->folder, part->index);
    if (series->labels)
        CLI_TRY(open_unless_done(context, part, path, cli_labelled_scenes, &part->coco));
    part->done = !part->tar && !part->coco;
    return TRISPAWN_OK;
}

static trispawn_status open_folder(const cli_series *series, trispawn_context *context,
                                   cli_part *part) {
    char path[PATH_MAX];
    cli_path_in_part(path, series, part->index, "");
    part->fresh = mkdir(path, 0777) == 0;
    if (!part->fresh && errno != EEXIST)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot make the folder %s: %s", path,
                        strerror(errno));
    if (!part->fresh && series->form == CLI_FORM_FOLDERS)
        sweep(path);
    if (series->needs_fragments)
        return open_fragment(series, context, part);
    cli_path_in_part(path, series, part->index, "labels.json");
    return series->labels ? open_unless_done(context, part, path, cli_labelled_scenes, &part->coco)
                          : TRISPAWN_OK;
}

trispawn_status cli_open_part(const cli_series *series, trispawn_context *context, uint64_t nth,
                              cli_part *part) {
    *part = cli_part_at(series, nth);
    if (cli_is_streamed(series))
        return TRISPAWN_OK;
    if (nth == 0 && series->shard.count == 1) { /* or the hidden files might be another shard's */
        char fragments[PATH_MAX];
        cli_fragment_path(fragments, series, 0);
        *strrchr(fragments, '/') = '\0';
        sweep(series->folder);
        sweep(fragments);
    }
    return series->form == CLI_FORM_TARS ? open_tar(series, context, part)
                                         : open_folder(series, context, part);
}

trispawn_status cli_close_part(trispawn_context *context, cli_part *part, trispawn_status status) {
    status = cli_sink_close(&(cli_sink){context, part->tar}, status);
    status = cli_sink_close(&(cli_sink){context, part->coco}, status);
    part->tar = part->coco = NULL;
    return status;
}
