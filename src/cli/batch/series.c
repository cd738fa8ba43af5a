/* How a series is cut into parts, and what its pictures are called. */
#include "cli/batch/series.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t last_number(const cli_series *series) {
    return series->first + (series->count - 1);
}

cli_part cli_part_at(const cli_series *series, uint64_t nth) {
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
    uint64_t parts = cli_shard_parts(series),
             pictures = parts > 0 ? cli_part_at(series, 0).count : 0;
    if (parts > 1)
        pictures += (parts - 2) * series->part_size + cli_part_at(series, parts - 1).count;
    return pictures;
}

void cli_picture_name(char name[CLI_NAME_BYTES], uint64_t number, bool ids) {
    (void)snprintf(name, CLI_NAME_BYTES, "%06" PRIu64 "%s.png", number, ids ? ".ids" : "");
}

void cli_path_in_part(char path[PATH_MAX], const cli_series *series, uint64_t index,
                      const char *name) {
    if (series->form == CLI_FORM_FRAMES)
        (void)snprintf(path, PATH_MAX, "%s/%s", series->folder, name);
    else
        (void)snprintf(path, PATH_MAX, "%s/%03" PRIu64 "/%s", series->folder, index, name);
}

void cli_picture_path(char path[PATH_MAX], const cli_series *series, uint64_t number, bool ids) {
    char name[CLI_NAME_BYTES];
    cli_picture_name(name, number, ids);
    cli_path_in_part(path, series, number / series->part_size, name);
}
