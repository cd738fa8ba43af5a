#include "cli/annotations/coco_files.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "cli/annotations/coco.h"

#define FRAGMENTS "annotations.parts"
/* A set's file ends with a checksum of all before this, which tells an edit from our own work. */
#define CHECKSUM "],\n\"crc32\":\""

enum { BLOCK_BYTES = 256 << 10, CHECKSUM_BYTES = sizeof CHECKSUM - 1 + sizeof "01234567\"}" - 1 };

typedef enum split { ALL, TRAIN, VAL, SPLITS } split;
static const char *const NAMES[] = {"annotations.json", "train.json", "val.json"};

static split splits_of(const cli_series *series) {
    return series->splits_coco ? SPLITS : series->joins_coco ? TRAIN : ALL;
}

static bool holds(const cli_series *series, split which, uint64_t number) {
    return which == ALL || cli_is_for_validation(series, number) == (which == VAL);
}

bool cli_is_coco_file(const cli_series *series, const char *name) {
    bool found = series->joins_coco && strcmp(name, FRAGMENTS) == 0;
    for (split which = 0; which < splits_of(series); which++)
        found |= strcmp(name, NAMES[which]) == 0;
    return found;
}

/* ---- fragments: for each picture a line with the length of its annotations, and those ---- */

char *cli_fragment_path(char path[TS_PATH_BYTES], const cli_series *series, uint64_t part) {
    (void)snprintf(path, TS_PATH_BYTES, "%s/" FRAGMENTS "/%06" PRIu64, series->folder, part);
    return path;
}

static size_t spell_end(char *text, const cli_part *part) {
    return (size_t)sprintf(text, "\nThe end of %" PRIu64 " pictures.\n", part->count);
}

bool cli_has_fragment(const cli_series *series, const cli_part *part) {
    char path[TS_PATH_BYTES], end[64];
    cli_ends ends;
    cli_read_ends(cli_fragment_path(path, series, part->index), 0, sizeof end, &ends);
    return cli_ends_with(&ends, end, spell_end(end, part));
}

trispawn_status cli_add_to_fragment(cli_ordered_buffer *fragment, const cli_bytes *annotations) {
    char line[TS_NUMBER_BYTES + 1];
    char *end = stpcpy(ts_format_integer(line, annotations->count), "\n");
    TS_TRY(cli_ordered_write(fragment, line, (size_t)(end - line)));
    return cli_ordered_write(fragment, annotations->data, annotations->count);
}

trispawn_status cli_end_fragment(cli_ordered_buffer *fragment) {
    char end[64];
    return cli_ordered_write(fragment, end, spell_end(end, fragment->item->part));
}

void cli_remove_fragments(const cli_series *series) {
    char path[TS_PATH_BYTES];
    if (ts_inspect(cli_path_in_set(path, series, FRAGMENTS)).kind != TS_FOLDER ||
        !series->joins_coco)
        return;
    for (uint64_t nth = 0; nth < cli_shard_parts(series); nth++)
        ts_remove(cli_fragment_path(path, series, cli_part_at(series, nth).index));
    ts_remove(cli_path_in_set(path, series, FRAGMENTS));
}

/* ---- what state a set's file is in ---- */

typedef enum state {
    COMPLETE,  /* it has the series' pictures, or more */
    WANTED,    /* it is missing, cut off, or ours and short */
    UNCHECKED, /* it is short, and from before checksums */
    EDITED     /* and short */
} state;

/* Gives the checksum of all but the end of a file, and how many pictures it names. */
static uint32_t scan(const char *path, uint64_t bytes, uint64_t *pictures) {
    static const char KEY[] = "\"file_name\"";
    FILE *file = ts_open_to_read(path);
    char block[1 << 15];
    uint32_t crc = 0;
    size_t matched = 0;
    *pictures = 0;
    for (size_t got; file && (got = fread(block, 1, TS_MIN(bytes, sizeof block), file));
         bytes -= got) {
        crc = libdeflate_crc32(crc, block, got);
        for (size_t i = 0; i < got; i++) {
            matched = block[i] == KEY[matched] ? matched + 1 : block[i] == '"';
            *pictures += matched == sizeof KEY - 1;
            matched %= sizeof KEY - 1;
        }
    }
    if (file)
        (void)fclose(file);
    return crc;
}

static trispawn_status inspect(const cli_series *series, split which, state *found) {
    char path[TS_PATH_BYTES];
    cli_ends ends;
    cli_read_ends(cli_path_in_set(path, series, NAMES[which]), sizeof ends.head - 1, 256, &ends);
    size_t length = strlen(ends.head), start = TS_MIN(length, sizeof CLI_COCO_START - 1);
    uint64_t count = strtoull(ends.head + start, NULL, 10), named, wanted = 0;
    cli_bytes opening = {0};
    TS_TRY(cli_coco_opening(&opening, series, count));
    bool starts_as_ours = memcmp(ends.head, opening.data, TS_MIN(length, opening.count)) == 0;
    free(opening.data);
    const char *checksum = strstr(ends.tail, CHECKSUM);
    bool checked = checksum && strchr(checksum, '}');
    bool whole = checked || cli_ends_with(&ends, CLI_COCO_END, strlen(CLI_COCO_END));
    *found = !whole ? WANTED : count >= series->count ? COMPLETE : UNCHECKED;
    if (starts_as_ours && !(checked && *found == UNCHECKED))
        return TRISPAWN_OK;
    uint32_t crc = scan(path, ends.bytes - (checked ? strlen(checksum) : 0), &named);
    for (uint64_t i = 0; i < series->count && wanted <= named; i++)
        wanted += holds(series, which, series->first + i);
    *found = starts_as_ours && crc == strtoul(checksum + sizeof CHECKSUM - 1, NULL, 16) ? WANTED
             : named >= wanted                                                          ? COMPLETE
                                                                                        : EDITED;
    return TRISPAWN_OK;
}

trispawn_status cli_start_coco_files(cli_series *series) {
    char path[TS_PATH_BYTES];
    for (split which = 0; which < splits_of(series); which++) {
        state found;
        TS_TRY(inspect(series, which, &found));
        if (found == EDITED)
            return cli_invalid(
                "%s/%s has been edited, and lacks some of this run's pictures; move it "
                "away to have it made anew",
                series->folder, NAMES[which]);
        series->needs_fragments |= found != COMPLETE;
    }
    (void)cli_path_in_set(path, series, FRAGMENTS);
    return cli_check_file(series->needs_fragments ? ts_make_folder(path, NULL) : 0,
                          "make the folder", path);
}

/* ---- joining ---- */

typedef struct joiner {
    const cli_series *series;
    split which;
    cli_sink sink;
    cli_bytes text;
    uint32_t crc;
    bool listed; /* the list in hand has an entry */
} joiner;

/* Writes the text, if there is more than `least` of it. */
static trispawn_status flush(joiner *self, size_t least) {
    size_t bytes = self->text.count;
    if (bytes <= least)
        return TRISPAWN_OK;
    self->text.count = 0;
    self->crc = libdeflate_crc32(self->crc, self->text.data, bytes);
    return cli_sink_write(&self->sink, self->text.data, bytes);
}

/* Takes the entries that were appended from `start` on into the list. */
static trispawn_status list_entries(joiner *self, size_t start) {
    if (!self->listed && self->text.count > start) {
        self->text.data[start] = ' ';
        self->listed = true;
    }
    return flush(self, BLOCK_BYTES);
}

static trispawn_status copy_fragment(joiner *self, cli_part part, FILE *file, const char *path) {
    const uint64_t size = ts_inspect_open(file).bytes;
    for (uint64_t i = 0; i < part.count; i++) {
        char line[TS_NUMBER_BYTES], *end = line;
        size_t bytes = fgets(line, sizeof line, file) ? strtoull(line, &end, 10) : 0;
        size_t start = self->text.count;
        bool good = end > line && *end == '\n' && bytes <= size;
        TS_TRY(good ? cli_make_room(&self->text, bytes) : TRISPAWN_OK);
        if (!good || fread(self->text.data + start, 1, bytes, file) != bytes)
            return cli_fail(TRISPAWN_ERROR_FILE, "%s is damaged; remove it, and run again", path);
        self->text.count += holds(self->series, self->which, part.first + i) ? bytes : 0;
        TS_TRY(list_entries(self, start));
    }
    return TRISPAWN_OK;
}

static trispawn_status join(joiner *self) {
    const cli_series *series = self->series;
    char path[TS_PATH_BYTES], end[CHECKSUM_BYTES + 1];
    TS_TRY(cli_coco_opening(&self->text, series, series->count));
    for (uint64_t i = 0; i < series->count; i++) {
        size_t start = self->text.count;
        if (holds(series, self->which, series->first + i))
            TS_TRY(cli_coco_image(&self->text, series, series->first + i));
        TS_TRY(list_entries(self, start));
    }
    TS_TRY(cli_append(&self->text, CLI_COCO_MIDDLE, strlen(CLI_COCO_MIDDLE)));
    self->listed = false;
    for (uint64_t nth = 0, parts = cli_shard_parts(series); nth < parts; nth++) {
        cli_part part = cli_part_at(series, nth);
        (void)cli_progress("joining annotations", (double)nth / (double)parts);
        FILE *file = ts_open_to_read(cli_fragment_path(path, series, part.index));
        if (!file)
            return cli_check_file(errno, "read", path);
        trispawn_status status = copy_fragment(self, part, file, path);
        (void)fclose(file);
        TS_TRY(status);
    }
    TS_TRY(flush(self, 0));
    (void)snprintf(end, sizeof end, CHECKSUM "%08" PRIx32 "\"}", self->crc);
    return cli_sink_write(&self->sink, end, CHECKSUM_BYTES);
}

/* Nothing tells whether such a file was edited, so it is kept under another name. */
static trispawn_status set_aside(const cli_series *series, const char *path) {
    char aside[TS_PATH_BYTES];
    cli_note("the shorter %s is kept as %s", NAMES[ALL],
             cli_path_in_set(aside, series, "annotations.old.json"));
    return cli_check_file(ts_rename(path, aside), "rename", path);
}

trispawn_status cli_finish_coco_files(const cli_series *series) {
    char path[TS_PATH_BYTES];
    for (split which = 0; series->needs_fragments && which < splits_of(series); which++) {
        joiner self = {.series = series, .which = which};
        state found;
        TS_TRY(inspect(series, which, &found));
        if (found != WANTED && found != UNCHECKED)
            continue;
        TS_TRY(cli_sink_open(&self.sink, series->call->context,
                             cli_path_in_set(path, series, NAMES[which]), false));
        trispawn_status status = join(&self);
        if (status == TRISPAWN_OK && found == UNCHECKED)
            status = set_aside(series, path);
        free(self.text.data);
        TS_TRY(cli_sink_close(&self.sink, status));
    }
    return TRISPAWN_OK;
}
