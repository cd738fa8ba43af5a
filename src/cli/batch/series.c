/* How a series is cut into parts, and what its files are called. */
#include "cli/batch/series.h"

#include <inttypes.h>

const cli_kind_row cli_kinds[CLI_KINDS] = {[CLI_PICTURE] = {NULL, ".png", "images/", ".png"},
                                           [CLI_IDS] = {"ids", ".ids.png", "ids/", ".png"},
                                           [CLI_COCO] = {"coco", ".json", NULL, NULL},
                                           [CLI_YOLO] = {"yolo", ".txt", "labels/", ".txt"}};

static uint64_t last_number(const cli_series *series) {
    return series->first + (series->count - 1);
}

cli_part cli_part_at(const cli_series *series, uint64_t nth) {
    uint64_t size = series->part_size;
    cli_part part = {.index =
                         series->first / size + series->shard.index + nth * series->shard.count};
    part.first = TS_MAX(part.index * size, series->first);
    part.count = TS_MIN(size - part.first % size, last_number(series) - part.first + 1);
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

static char *put_padded(char *to, uint64_t number, ptrdiff_t least) {
    char digits[TS_NUMBER_BYTES];
    for (ptrdiff_t count = ts_format_integer(digits, number) - digits; count < least; count++)
        *to++ = '0';
    return stpcpy(to, digits);
}

char *cli_put_file(char *to, const cli_series *series, uint64_t number, cli_kind kind) {
    const cli_kind_row *row = &cli_kinds[kind];
    bool by_kind = series->form == CLI_FORM_BY_KIND;
    if (by_kind)
        to = stpcpy(to, row->folder);
    if (by_kind || series->form == CLI_FORM_FOLDERS)
        to = stpcpy(put_padded(to, number / CLI_FOLDER_PICTURES, 3), "/");
    return stpcpy(put_padded(to, number, 6), by_kind ? row->ending_in_folder : row->ending);
}

char *cli_path_in_set(char path[TS_PATH_BYTES], const cli_series *series, const char *name) {
    (void)stpcpy(stpcpy(stpcpy(path, series->folder), "/"), name);
    return path;
}

char *cli_file_path(char path[TS_PATH_BYTES], const cli_series *series, uint64_t number,
                    cli_kind kind) {
    (void)cli_put_file(strchr(cli_path_in_set(path, series, ""), '\0'), series, number, kind);
    return path;
}

char *cli_tar_path(char path[TS_PATH_BYTES], const cli_series *series, uint64_t part) {
    (void)snprintf(path, TS_PATH_BYTES, "%s/%06" PRIu64 ".tar", series->folder, part);
    return path;
}

void cli_read_ends(const char *path, size_t head_bytes, size_t tail_bytes, cli_ends *ends) {
    ts_file_info about = ts_inspect(path);
    FILE *file = about.kind == TS_REGULAR ? ts_open_to_read(path) : NULL;
    ends->bytes = file ? about.bytes : 0;
    ends->head_bytes = file ? fread(ends->head, 1, head_bytes, file) : 0;
    ends->tail_bytes = file ? ts_read_tail(file, ends->tail, tail_bytes) : 0;
    ends->head[ends->head_bytes] = ends->tail[ends->tail_bytes] = '\0';
    if (file)
        (void)fclose(file);
}

bool cli_ends_with(const cli_ends *ends, const void *tail, size_t bytes) {
    return ends->tail_bytes >= bytes &&
           memcmp(ends->tail + ends->tail_bytes - bytes, tail, bytes) == 0;
}
