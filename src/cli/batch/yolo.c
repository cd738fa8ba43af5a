#include "cli/batch/yolo.h"

#include <stdlib.h>

#include "cli/batch/text.h"

enum { LINE_BYTES = 256, MILLION = 1000000 };

#define OPENING "# pictures: "

uint64_t cli_yolo_pictures(const char *head) {
    size_t length = sizeof OPENING - 1;
    return strncmp(head, OPENING, length) == 0 ? strtoull(head + length, NULL, 10) : 0;
}

static trispawn_status add_line(cli_bytes *text, char *line, char *end) {
    *end++ = '\n';
    return cli_append(text, line, (size_t)(end - line));
}

/* Six decimals tell the half pixels of the longest side apart. */
static char *put_share(char *to, int32_t halves, uint32_t side) {
    *to++ = ' ';
    return cli_put_decimal(to, ((uint64_t)halves * MILLION / side + 1) / 2, MILLION);
}

trispawn_status cli_yolo_box(cli_bytes *text, const cli_series *series, uint32_t kind,
                             const trispawn_mask *mask) {
    const trispawn_frame *frame = &series->picture.frame;
    const int32_t *box = mask->box;
    char line[LINE_BYTES], *to = trispawn_format_integer(line, kind);
    to = put_share(to, box[0] + box[2], frame->width);
    to = put_share(to, box[1] + box[3], frame->height);
    to = put_share(to, 2 * (box[2] - box[0]), frame->width);
    return add_line(text, line, put_share(to, 2 * (box[3] - box[1]), frame->height));
}

trispawn_status cli_yolo_picture(cli_bytes *text, const cli_series *series, uint64_t number) {
    char line[LINE_BYTES];
    return add_line(text, line,
                    cli_put_file(cli_put(line, "./"), series, number, CLI_FILE_PICTURE));
}

trispawn_status cli_yolo_yaml(cli_bytes *text, const cli_series *series) {
    char line[LINE_BYTES], *to = cli_put_integer(line, OPENING, series->count);
    to = cli_put(to, "\ntrain: " CLI_YOLO_LIST "\nval: " CLI_YOLO_LIST
                     " # for a fair score, name that of a set with another seed\nnames:");
    CLI_TRY(add_line(text, line, to));
    for (uint32_t i = 0; i < series->kind_count; i++) {
        to = cli_put_kind(cli_put(cli_put_integer(line, "  ", i), ": \""), series->kinds[i]);
        CLI_TRY(add_line(text, line, cli_put(to, "\"")));
    }
    return TRISPAWN_OK;
}
