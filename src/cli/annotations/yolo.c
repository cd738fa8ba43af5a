#include "cli/annotations/yolo.h"

#include "cli/annotations/text.h"

enum { SHARE_BYTES = 9 };

/* `steps` are of a polygon's coordinates. Six decimals tell those of the longest side apart. */
static char *put_share(char *to, int32_t steps, uint32_t side) {
    uint64_t share = ((uint64_t)steps * (2 * CLI_MILLION / CLI_PIXEL_STEPS) / side + 1) / 2;
    to = cli_put(cli_put_integer(to, " ", share / CLI_MILLION), ".");
    return cli_put_digits(cli_put_digits(to, share / 1000 % 1000, 3), share % 1000, 3);
}

trispawn_status cli_yolo_box(cli_bytes *text, const trispawn_frame *frame, uint32_t category,
                             const trispawn_mask *mask) {
    const int32_t *box = mask->box, half = CLI_PIXEL_STEPS / 2;
    char line[5 * TS_NUMBER_BYTES], *to = cli_put_integer(line, "", category - 1);
    to = put_share(to, half * (box[0] + box[2]), frame->width);
    to = put_share(to, half * (box[1] + box[3]), frame->height);
    to = put_share(to, CLI_PIXEL_STEPS * (box[2] - box[0]), frame->width);
    to = put_share(to, CLI_PIXEL_STEPS * (box[3] - box[1]), frame->height);
    *to++ = '\n';
    return cli_append(text, line, (size_t)(to - line));
}

trispawn_status cli_yolo_polygon(cli_bytes *text, const trispawn_frame *frame, uint32_t category,
                                 const cli_polygon *polygon) {
    const cli_vertex *vertices = cli_vertices_of(polygon);
    TS_TRY(cli_make_room(text, TS_NUMBER_BYTES + 2 * SHARE_BYTES * cli_vertex_count(polygon)));
    char *to = cli_put_integer(text->data + text->count, "", category - 1);
    size_t at = 0;
    do {
        to = put_share(put_share(to, vertices[at].x, frame->width), vertices[at].y, frame->height);
        at = vertices[at].next;
    } while (at != 0);
    *to++ = '\n';
    text->count = (size_t)(to - text->data);
    return TRISPAWN_OK;
}
