/* The files of a series: their names, and which of them are still to be made. A file that has its
 * name is whole, so the folder itself is the only record of progress. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/coco.h"
#include "cli/series.h"
#include "cli/tar.h"

static uint64_t last_number(const cli_series *series) {
    return series->first + (series->count - 1);
}

static cli_part part_at(const cli_series *series, uint64_t nth) {
    uint64_t size = series->part_size;
    cli_part part = {.index =
                         series->first / size + series->shard.index + nth * series->shard.count};
    part.first = CLI_MAX(part.index * size, series->first);
    part.count = CLI_MIN(size - part.first % size, last_number(series) - part.first + 1);
    return part;
}

uint64_t cli_shard_parts(const cli_series *series) {
    uint64_t last = last_number(series) / series->part_size - series->first / series->part_size;
    return last < series->shard.index ? 0 : (last - series->shard.index) / series->shard.count + 1;
}

/* Only the first part and the last can be short. */
uint64_t cli_shard_pictures(const cli_series *series) {
    uint64_t parts = cli_shard_parts(series), pictures = parts > 0 ? part_at(series, 0).count : 0;
    if (parts > 1)
        pictures += (parts - 2) * series->part_size + part_at(series, parts - 1).count;
    return pictures;
}

void cli_picture_name(char name[CLI_NAME_BYTES], uint64_t number, bool ids) {
    (void)snprintf(name, CLI_NAME_BYTES, "%06" PRIu64 "%s.png", number, ids ? ".ids" : "");
}

static void path_in_part(char path[PATH_MAX], const cli_series *series, uint64_t index,
                         const char *name) {
    if (series->form == CLI_FORM_FRAMES)
        (void)snprintf(path, PATH_MAX, "%s/%s", series->folder, name);
    else
        (void)snprintf(path, PATH_MAX, "%s/%03" PRIu64 "/%s", series->folder, index, name);
}

void cli_picture_path(char path[PATH_MAX], const cli_series *series, uint64_t number, bool ids) {
    char name[CLI_NAME_BYTES];
    cli_picture_name(name, number, ids);
    path_in_part(path, series, number / series->part_size, name);
}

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
    char head[CLI_TAR_BLOCK + 1] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        bool done = read(file, head, CLI_TAR_BLOCK) > 0 && scenes_in(head) >= part->count;
        (void)close(file);
        if (done)
            return TRISPAWN_OK;
    }
    return trispawn_output_open(context, path, output);
}

static trispawn_status open_tar(const cli_series *series, trispawn_context *context,
                                cli_part *part) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%06" PRIu64 ".tar", series->folder, part->index);
    CLI_TRY(open_unless_done(context, part, path, cli_tar_scenes, &part->tar));
    (void)snprintf(path, sizeof path, "%s/%06" PRIu64 ".json", series->folder, part->index);
    if (series->labels)
        CLI_TRY(open_unless_done(context, part, path, cli_coco_scenes, &part->coco));
    part->done = !part->tar && !part->coco;
    return TRISPAWN_OK;
}

static trispawn_status open_folder(const cli_series *series, trispawn_context *context,
                                   cli_part *part) {
    char path[PATH_MAX];
    path_in_part(path, series, part->index, "");
    part->fresh = mkdir(path, 0777) == 0;
    if (!part->fresh && errno != EEXIST)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot make the folder %s: %s", path,
                        strerror(errno));
    if (!part->fresh)
        sweep(path);
    path_in_part(path, series, part->index, "labels.json");
    return series->labels ? open_unless_done(context, part, path, cli_coco_scenes, &part->coco)
                          : TRISPAWN_OK;
}

trispawn_status cli_open_part(const cli_series *series, trispawn_context *context, uint64_t nth,
                              cli_part *part) {
    *part = part_at(series, nth);
    if (series->form == CLI_FORM_RAW)
        return TRISPAWN_OK;
    if (nth == 0 && series->shard.count == 1) /* or the hidden files might be another shard's */
        sweep(series->folder);
    return series->form == CLI_FORM_TARS ? open_tar(series, context, part)
                                         : open_folder(series, context, part);
}

trispawn_status cli_close_part(trispawn_context *context, cli_part *part, trispawn_status status) {
    status = cli_sink_close(&(cli_sink){context, part->tar}, status);
    status = cli_sink_close(&(cli_sink){context, part->coco}, status);
    part->tar = part->coco = NULL;
    return status;
}
