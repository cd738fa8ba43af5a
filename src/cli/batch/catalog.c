#include "cli/batch/catalog.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/batch/coco.h"
#include "cli/batch/yolo.h"

enum { WRITE_BYTES = 256 << 10 };

#define MERGED "annotations.json"
#define FRAGMENTS "annotations.parts"

static bool merges(const cli_series *series) {
    return series->writes[CLI_FILE_COCO] && series->form != CLI_FORM_TARS;
}

bool cli_is_catalog(const cli_series *series, const char *name) {
    return (merges(series) && (!strcmp(name, MERGED) || !strcmp(name, FRAGMENTS))) ||
           (series->writes[CLI_FILE_YOLO] &&
            (!strcmp(name, CLI_YOLO_YAML) || !strcmp(name, CLI_YOLO_LIST)));
}

static const char *path_of(char path[PATH_MAX], const cli_series *series, const char *name) {
    (void)snprintf(path, PATH_MAX, "%s/%s", series->folder, name);
    return path;
}

void cli_fragment_path(char path[PATH_MAX], const cli_series *series, uint64_t index) {
    (void)snprintf(path, PATH_MAX, "%s/" FRAGMENTS "/%06" PRIu64, series->folder, index);
}

static uint64_t pictures_in(const cli_series *series, const char *name,
                            uint64_t (*read_head)(const char *head)) {
    char path[PATH_MAX];
    return cli_pictures_in(path_of(path, series, name), read_head);
}

trispawn_status cli_start_catalog(cli_series *series) {
    char path[PATH_MAX];
    series->needs_fragments =
        merges(series) && pictures_in(series, MERGED, cli_coco_pictures) < series->count;
    if (series->needs_fragments && mkdir(path_of(path, series, FRAGMENTS), 0777) != 0 &&
        errno != EEXIST)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot make the folder %s: %s", path,
                        strerror(errno));
    return TRISPAWN_OK;
}

typedef struct writer {
    const cli_series *series;
    cli_sink sink;
    cli_bytes text;
    bool listed; /* an annotation has been written */
} writer;

/* Writes the text, if there is more than `least` of it. */
static trispawn_status flush(writer *self, size_t least) {
    size_t bytes = self->text.count;
    if (bytes <= least)
        return TRISPAWN_OK;
    self->text.count = 0;
    return cli_sink_write(&self->sink, self->text.data, bytes);
}

static trispawn_status copy_annotations(writer *self, int file, const char *path) {
    CLI_TRY(cli_make_room(&self->text, WRITE_BYTES));
    for (bool in_head = true;;) {
        char *start = self->text.data;
        ssize_t got = read(file, start, WRITE_BYTES);
        if (got < 0 && errno != EINTR)
            return cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
        if (got == 0)
            return TRISPAWN_OK;
        const char *end = start + CLI_MAX(got, 0);
        while (in_head && start < end && (in_head = *start != ','))
            start++;
        if (start < end && !self->listed) {
            *start = ' ';
            self->listed = true;
        }
        CLI_TRY(cli_sink_write(&self->sink, start, (size_t)(end - start)));
    }
}

static trispawn_status copy_fragment(writer *self, uint64_t nth) {
    char path[PATH_MAX];
    cli_fragment_path(path, self->series, cli_part_at(self->series, nth).index);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cli_fail(TRISPAWN_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    trispawn_status status = copy_annotations(self, file, path);
    (void)close(file);
    return status;
}

static trispawn_status write_merged(writer *self) {
    const cli_series *series = self->series;
    uint64_t parts = cli_shard_parts(series);
    CLI_TRY(cli_coco_opening(&self->text, series, series->count));
    for (uint64_t i = 0; i < series->count; i++) {
        size_t comma = self->text.count;
        CLI_TRY(cli_coco_image(&self->text, series, series->first + i));
        self->text.data[comma] = i > 0 ? ',' : ' ';
        CLI_TRY(flush(self, WRITE_BYTES));
    }
    CLI_TRY(cli_append(&self->text, CLI_COCO_MIDDLE, strlen(CLI_COCO_MIDDLE)));
    CLI_TRY(flush(self, 0));
    for (uint64_t nth = 0; nth < parts; nth++) {
        (void)cli_progress("writing " MERGED, (double)nth / (double)parts);
        CLI_TRY(copy_fragment(self, nth));
    }
    return cli_append(&self->text, CLI_COCO_END, strlen(CLI_COCO_END));
}

static trispawn_status write_list(writer *self) {
    for (uint64_t i = 0; i < self->series->count; i++) {
        CLI_TRY(cli_yolo_picture(&self->text, self->series, self->series->first + i));
        CLI_TRY(flush(self, WRITE_BYTES));
    }
    return TRISPAWN_OK;
}

static trispawn_status write_yaml(writer *self) {
    return cli_yolo_yaml(&self->text, self->series);
}

static trispawn_status write_file(const cli_series *series, const char *name,
                                  trispawn_status (*fill)(writer *self)) {
    char path[PATH_MAX];
    writer self = {.series = series};
    CLI_TRY(cli_sink_open(&self.sink, series->call->context, path_of(path, series, name), false));
    trispawn_status status = fill(&self);
    status = cli_sink_close(&self.sink, status == TRISPAWN_OK ? flush(&self, 0) : status);
    free(self.text.data);
    return status;
}

static void remove_fragments(const cli_series *series) {
    char path[PATH_MAX];
    for (uint64_t nth = 0; nth < cli_shard_parts(series); nth++) {
        cli_fragment_path(path, series, cli_part_at(series, nth).index);
        (void)unlink(path);
    }
    (void)rmdir(path_of(path, series, FRAGMENTS));
}

static trispawn_status finish_yolo(const cli_series *series) {
    char path[PATH_MAX];
    if (pictures_in(series, CLI_YOLO_YAML, cli_yolo_pictures) >= series->count &&
        access(path_of(path, series, CLI_YOLO_LIST), F_OK) == 0)
        return TRISPAWN_OK;
    char whole[PATH_MAX];
    if (realpath(path_of(path, series, "trispawn.ini"), whole) && strstr(whole, "/images/"))
        cli_note("Ultralytics seeks the labels of pictures under a folder called images in one "
                 "called labels; move the data set out of it");
    CLI_TRY(write_file(series, CLI_YOLO_LIST, write_list));
    return write_file(series, CLI_YOLO_YAML, write_yaml);
}

trispawn_status cli_finish_catalog(const cli_series *series) {
    if (series->shard.count > 1)
        return TRISPAWN_OK;
    /* Another run of the same command may have finished meanwhile. */
    if (series->needs_fragments && pictures_in(series, MERGED, cli_coco_pictures) < series->count)
        CLI_TRY(write_file(series, MERGED, write_merged));
    if (merges(series))
        remove_fragments(series);
    return series->writes[CLI_FILE_YOLO] ? finish_yolo(series) : TRISPAWN_OK;
}
