#include "canvas.h"

#include <math.h>
#include <stdlib.h>

trispawn_frame new_frame(uint32_t width, uint32_t height, uint32_t channels, trispawn_layout layout,
                         size_t padding) {
    bool planar = layout == TRISPAWN_LAYOUT_PLANAR;
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.width = width;
    frame.height = height;
    frame.channels = channels;
    frame.layout = layout;
    frame.row_pitch = (size_t)width * (planar ? 1 : channels) + padding;
    frame.plane_pitch = frame.row_pitch * height;
    frame.frame_pitch = frame.plane_pitch * (planar ? channels : 1);
    frame.pixels = calloc(frame.frame_pitch, 1);
    assert_non_null(frame.pixels);
    return frame;
}

uint8_t *channel_at(const trispawn_frame *frame, size_t x, size_t y, size_t channel) {
    uint8_t *row = frame->pixels + y * frame->row_pitch;
    return frame->layout == TRISPAWN_LAYOUT_PLANAR ? row + channel * frame->plane_pitch + x
                                                   : row + x * frame->channels + channel;
}

static void make_corners(float *corners, uint64_t *random, const trispawn_frame *frame,
                         double reach) {
    double centre[2] = {random_between(random, -9, frame->width + 9),
                        random_between(random, -9, frame->height + 9)};
    uint32_t kind = random_below(random, 16);
    double spread = kind == 0 ? reach : kind == 1 ? reach / 100 : kind < 6 ? 1.5 : 40;
    double offsets[6];
    for (int i = 0; i < 6; i++)
        offsets[i] = random_between(random, -spread, spread);
    /* A long edge goes through the centre, or it would hardly ever cross the frame. */
    for (int axis = 0; axis < 2 && kind < 2; axis++)
        offsets[2 + axis] = -offsets[axis];
    if (random_below(random, 4) == 0) /* a sliver */
        for (int axis = 0; axis < 2; axis++)
            offsets[4 + axis] = offsets[axis] + random_between(random, -0.5, 0.5);
    if (random_below(random, 6) == 0) { /* a level or upright edge, or nearly so */
        uint32_t axis = random_below(random, 2);
        offsets[axis] = 0;
        offsets[2 + axis] = random_below(random, 2) / 256.0;
    }
    bool on_grid = random_below(random, 4) == 0;
    for (int i = 0; i < 6; i++) {
        double place = centre[i % 2] + offsets[i];
        corners[i] = (float)(on_grid ? floor(2 * place) / 2 : place);
    }
}

void make_random_triangles(random_triangles *made, uint64_t *random, size_t count,
                           const trispawn_frame *frame, double reach) {
    double most_opaque = random_below(random, 2) ? 1.5 : 0.3;
    for (size_t i = 0; i < count; i++) {
        make_corners(made->corners[i], random, frame, reach);
        made->opacity[i] = (float)random_between(random, -0.05, most_opaque);
        for (size_t c = 0; c < sizeof made->color[i]; c++)
            made->color[i][c] = (uint8_t)next_random(random);
    }
    made->triangles = (trispawn_triangles)TRISPAWN_TRIANGLES_INIT;
    made->triangles.count = count;
    made->triangles.corners = made->corners[0];
    made->triangles.opacity = made->opacity;
    made->triangles.color = made->color[0];
    made->triangles.color_pitch = sizeof made->color[0];
}

void skip_if_small(void) {
    if (getenv("TRISPAWN_SMALL"))
        skip();
}

int rounds_of(int all) {
    return getenv("TRISPAWN_SMALL") ? (all + 9) / 10 : all;
}
