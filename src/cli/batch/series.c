/* How a series is cut into parts, and what its files and categories are called. */
#include "cli/batch/series.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/batch/text.h"

const char *const cli_annotation_names[CLI_FILE_KINDS] = {
    [CLI_FILE_IDS] = "ids", [CLI_FILE_COCO] = "coco", [CLI_FILE_YOLO] = "yolo"};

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

static char *put_padded(char *to, uint64_t number, ptrdiff_t least) {
    char digits[TRISPAWN_NUMBER_BYTES];
    for (ptrdiff_t count = trispawn_format_integer(digits, number) - digits; count < least; count++)
        *to++ = '0';
    return cli_put(to, digits);
}

static char *put_name(char *to, uint64_t number, cli_file_kind kind) {
    static const char *const ENDINGS[CLI_FILE_KINDS] = {".png", ".ids.png", ".json", ".txt"};
    return cli_put(put_padded(to, number, 6), ENDINGS[kind]);
}

void cli_file_name(char name[CLI_NAME_BYTES], uint64_t number, cli_file_kind kind) {
    *put_name(name, number, kind) = '\0';
}

char *cli_put_file(char *to, const cli_series *series, uint64_t number, cli_file_kind kind) {
    if (series->form == CLI_FORM_FOLDERS)
        to = cli_put(put_padded(to, number / series->part_size, 3), "/");
    return put_name(to, number, kind);
}

char *cli_put_kind(char *to, trispawn_shape kind) {
    static const char *const NAMES[] = {
        [TRISPAWN_DISC] = "disc", [TRISPAWN_BOX] = "box", [3] = "triangle", [4] = "square"};
    if (kind.inner > 0)
        return trispawn_format_float(cli_put(cli_put_integer(to, "star:", kind.sides), ","),
                                     kind.inner);
    return kind.sides < CLI_COUNT_OF(NAMES) ? cli_put(to, NAMES[kind.sides])
                                            : cli_put_integer(to, "polygon:", kind.sides);
}

void cli_path_in_part(char path[PATH_MAX], const cli_series *series, uint64_t index,
                      const char *name) {
    if (series->form == CLI_FORM_FRAMES)
        (void)snprintf(path, PATH_MAX, "%s/%s", series->folder, name);
    else
        (void)snprintf(path, PATH_MAX, "%s/%03" PRIu64 "/%s", series->folder, index, name);
}

void cli_file_path(char path[PATH_MAX], const cli_series *series, uint64_t number,
                   cli_file_kind kind) {
    *cli_put_file(cli_put(cli_put(path, series->folder), "/"), series, number, kind) = '\0';
}

uint64_t cli_pictures_in(const char *path, uint64_t (*read_head)(const char *head)) {
    enum { HEAD_BYTES = 512 }; /* a tar's first block */
    char head[HEAD_BYTES + 1] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    bool has_head = read(file, head, HEAD_BYTES) > 0;
    (void)close(file);
    return has_head ? read_head(head) : 0;
}
