/* Notes on input pictures that will not do what their user seems to expect. */
#include <string.h>
#include <sys/stat.h>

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
        found.light += (uint64_t)CLI_MAX(CLI_MAX(pixel[0], pixel[1]), pixel[2]) * pixel[3];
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

/* A value names a file as KIND:FILE. */
static void note_replaced(const trispawn_recipe *recipe, const struct stat *output, bool *noted) {
    for (size_t i = 0; !*noted && trispawn_option_at(i); i++) {
        const char *name = trispawn_option_at(i)->name;
        const char *colon = strchr(trispawn_recipe_get(recipe, name), ':');
        struct stat input;
        *noted = colon && stat(colon + 1, &input) == 0 && input.st_dev == output->st_dev &&
                 input.st_ino == output->st_ino;
        if (*noted)
            cli_note("the output replaces %s, which --%s reads, so its recipe cannot be replayed",
                     colon + 1, name);
    }
}

trispawn_status cli_note_pictures(const cli_call *call) {
    const char *path = cli_value(call, "output");
    struct stat output;
    bool settled = !path || stat(path, &output) != 0;
    trispawn_recipe *recipe;
    CLI_TRY(trispawn_recipe_clone(call->context, call->recipe, &recipe));
    for (uint32_t i = 0; i < trispawn_recipe_layer_count(recipe); i++) {
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        /* The command reports a layer that is no good. */
        if (trispawn_recipe_resolve_layer(call->context, call->recipe, i, &scene, NULL) ==
            TRISPAWN_OK)
            note_cut_outs(&scene);
        if (!scene.layer ||
            trispawn_recipe_set(call->context, recipe, "layer", scene.layer) == TRISPAWN_OK)
            note_replaced(recipe, &output, &settled);
    }
    trispawn_recipe_destroy(recipe);
    return TRISPAWN_OK;
}
