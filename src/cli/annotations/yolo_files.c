#include "cli/annotations/yolo_files.h"

#include <stdlib.h>

#include "cli/annotations/text.h"

#define YAML "data.yaml"

/* The last lists every picture. Only a folder that has it already keeps it up. */
typedef enum list { TRAIN, VAL, EVERY, LISTS } list;
static const char *const NAMES[] = {"train.txt", "val.txt", "pictures.txt"};

typedef struct list_state {
    bool edited, cut;
    uint64_t lines;
    uint64_t reach; /* how many of the series' pictures it has gone past */
} list_state;

bool cli_is_yolo_file(const cli_series *series, const char *name) {
    return series->writes[CLI_YOLO] && ts_find_choice(name, YAML "|train.txt|val.txt") >= 0;
}

/* The place of the list's next picture from `place` on, or `end`. */
static uint64_t next_in(const cli_series *series, list which, uint64_t place, uint64_t end) {
    while (place < end && which != EVERY &&
           cli_is_for_validation(series, series->first + place) != (which == VAL))
        place++;
    return place;
}

static char *put_line(char *line, const cli_series *series, uint64_t place) {
    return stpcpy(cli_put_file(stpcpy(line, "./"), series, series->first + place, CLI_PICTURE),
                  "\n");
}

static list_state inspect(const cli_series *series, list which) {
    char path[TS_PATH_BYTES], line[TS_PATH_BYTES], ours[CLI_NAME_BYTES];
    FILE *file = ts_open_to_read(cli_path_in_set(path, series, NAMES[which]));
    list_state state = {.cut = !file};
    while (file && fgets(line, sizeof line, file)) {
        size_t length = strlen(line); /* a crash may leave zeros */
        state.lines++;
        if (state.edited || state.cut)
            continue;
        state.reach = next_in(series, which, state.reach, state.reach + CLI_MILLION);
        (void)put_line(ours, series, state.reach);
        state.edited = strncmp(line, ours, length) != 0;
        state.cut = !state.edited && length < strlen(ours);
        state.reach += length > 0;
    }
    if (file)
        (void)fclose(file);
    return state;
}

trispawn_status cli_check_yolo_files(const cli_series *series) {
    if (!series->writes[CLI_YOLO])
        return TRISPAWN_OK;
    list_state train = inspect(series, TRAIN), val = inspect(series, VAL);
    if ((!train.edited && !val.edited) || train.lines + val.lines >= series->count)
        return TRISPAWN_OK;
    return cli_invalid(
        "%s/%s has been edited, and the lists lack some of this run's pictures; move "
        "it away to have it made anew",
        series->folder, NAMES[train.edited ? TRAIN : VAL]);
}

static trispawn_status write_lines(cli_sink *sink, const cli_series *series, list which,
                                   uint64_t count) {
    char block[1 << 16], *to = block;
    for (uint64_t place = 0; (place = next_in(series, which, place, count)) < count; place++) {
        to = put_line(to, series, place);
        if (to + CLI_NAME_BYTES > block + sizeof block) {
            TS_TRY(cli_sink_write(sink, block, (size_t)(to - block)));
            to = block;
        }
    }
    return cli_sink_write(sink, block, (size_t)(to - block));
}

static trispawn_status finish_list(const cli_series *series, list which) {
    char path[TS_PATH_BYTES];
    list_state state = inspect(series, which);
    bool is_short = next_in(series, which, state.reach, series->count) < series->count;
    (void)cli_path_in_set(path, series, NAMES[which]);
    if (state.edited || !(state.cut || is_short) ||
        (which == EVERY && ts_inspect(path).kind == TS_ABSENT))
        return TRISPAWN_OK;
    if (series->val % CLI_MILLION && state.lines == 0 && !is_short)
        cli_note("%s lists no picture, and Ultralytics needs one; make more, or another --val",
                 path);
    cli_sink sink;
    TS_TRY(cli_sink_open(&sink, series->call->context, path, false));
    return cli_sink_close(&sink,
                          write_lines(&sink, series, which, TS_MAX(series->count, state.reach)));
}

/* Leaves a terminator that is not counted. */
static trispawn_status make_yaml(cli_bytes *yaml, const cli_series *series, const char *lists) {
    const char *name = series->categories.data;
    yaml->count = 0;
    TS_TRY(
        cli_make_room(yaml, 256 + 32 * (size_t)series->category_count + series->categories.count));
    char *to = stpcpy(stpcpy(yaml->data, lists), "names:\n");
    for (uint32_t i = 0; i < series->category_count; i++, name += strlen(name) + 1)
        to = stpcpy(stpcpy(stpcpy(cli_put_integer(to, "  ", i), ": "), name), "\n");
    yaml->count = (size_t)(to - yaml->data);
    return TRISPAWN_OK;
}

/* Beside recipes of version 2 it began with a count, and validated on the training pictures. */
static trispawn_status finish_yaml(const cli_series *series, cli_bytes *found, cli_bytes *ours) {
    static const char COUNT[] = "# pictures: ";
    char path[TS_PATH_BYTES];
    TS_TRY(
        make_yaml(ours, series,
                  "\ntrain: pictures.txt\nval: pictures.txt # for a fair score, name that of a set "
                  "with another seed\n"));
    TS_TRY(cli_read_file(cli_path_in_set(path, series, YAML), ours->count + 64, found));
    size_t length = strlen(found->data), head = TS_MIN(length, sizeof COUNT - 1);
    const char *rest = found->data + head + strspn(found->data + head, "0123456789");
    bool older = !strncmp(found->data, COUNT, head) && !strncmp(rest, ours->data, strlen(rest));
    TS_TRY(make_yaml(ours, series, "train: train.txt\nval: val.txt\n"));
    bool cut = length < ours->count && strncmp(found->data, ours->data, length) == 0;
    return older || cut ? cli_write_file(series->call->context, path, ours->data, ours->count)
                        : TRISPAWN_OK;
}

trispawn_status cli_finish_yolo_files(const cli_series *series) {
    if (!series->writes[CLI_YOLO])
        return TRISPAWN_OK;
    for (list which = 0; which < LISTS; which++)
        TS_TRY(finish_list(series, which));
    cli_bytes found = {0}, ours = {0};
    trispawn_status status = finish_yaml(series, &found, &ours);
    free(found.data);
    free(ours.data);
    return status;
}
