/* Notes on input pictures that will not do what their user seems to expect. */

#include "cli/cli.h"

typedef struct survey {
    bool has_holes;      /* pixels that are wholly transparent */
    uint64_t ink, light; /* the sums of alpha, and of the brightest channel times alpha */
} survey;

static survey survey_of(const trispawn_picture *picture) {
    uint32_t width, height;
    const uint8_t *pixel = trispawn_picture_pixels(picture, &width, &height);
    survey found = {0};
    for (size_t left = (size_t)width * height; left > 0; left--, pixel += 4) {
        found.has_holes |= pixel[3] == 0;
        found.ink += pixel[3];
        found.light += (uint64_t)TS_MAX(TS_MAX(pixel[0], pixel[1]), pixel[2]) * pixel[3];
    }
    return found;
}

static void note_cut_outs(const trispawn_spawn_desc *scene) {
    enum { NEARLY_BLACK = 32 };
    survey mask =
        survey_of(scene->emitter.kind == TRISPAWN_EMITTER_IMAGE ? scene->emitter.picture : NULL);
    if (mask.has_holes && mask.light < mask.ink * NEARLY_BLACK)
        cli_note("--emit image: follows brightness, and this cut-out is nearly black; to fill its "
                 "shape, use --emit alpha:FILE or dark:FILE");
    if (!scene->emitter.picture && survey_of(scene->coloring.picture).has_holes)
        cli_note("--color image: also colours particles where the picture is transparent, most "
                 "often black; --emit alpha:FILE keeps them inside it");
}

void cli_note_pictures(const trispawn_requests *requests) {
    for (uint32_t i = 0; i < requests->layer_count; i++)
        note_cut_outs(&requests->scenes[i]);
}
