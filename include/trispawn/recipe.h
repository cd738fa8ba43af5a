/* Recipes: every option of a scene, by name and as text. Include <trispawn.h>. */
#ifndef TRISPAWN_RECIPE_H
#define TRISPAWN_RECIPE_H

#include "draw.h"

/* Owns its options and the pictures that they name. Threads may share a recipe that none of them
 * changes. A call that fails leaves the recipe as it was. */
typedef struct trispawn_recipe trispawn_recipe;

/* Makes a recipe with every option at its default. */
TRISPAWN_API trispawn_status trispawn_recipe_create(trispawn_context *context,
                                                    trispawn_recipe **recipe);

/* Makes an independent recipe with the same options. It is cheap: pictures are shared. */
TRISPAWN_API trispawn_status trispawn_recipe_clone(trispawn_context *context,
                                                   const trispawn_recipe *recipe,
                                                   trispawn_recipe **clone);

/* NULL is allowed. */
TRISPAWN_API void trispawn_recipe_destroy(trispawn_recipe *recipe);

/* Sets one option from text, as in ("radius", "10..60"). Names are the command line's flags; an
 * underscore may stand for a hyphen. A file that the value names is read now. Text is read and
 * written alike in every locale.
 *
 * `emit` excludes `x` and `y`, and `color` excludes `red`, `green` and `blue`. Setting one of them
 * resets a rival that came from a preset or a file; a rival that was set here is an error.
 *
 * ("layer", NAME) starts a layer on top, or goes back to one. Options, presets and files are then
 * that layer's, but for the options of the whole picture. Before the first, and after ("layer",
 * "all"), they are every layer's. */
TRISPAWN_API trispawn_status trispawn_recipe_set(trispawn_context *context, trispawn_recipe *recipe,
                                                 const char *name, const char *value);

/* Copies a frame's pixels into the recipe, so that later options and text can give `name` where
 * they would name a picture's file, as in ("emit", "alpha:logo"). */
TRISPAWN_API trispawn_status trispawn_recipe_add_picture(trispawn_context *context,
                                                         trispawn_recipe *recipe, const char *name,
                                                         const trispawn_frame *frame);

/* The same for a set, as trispawn_picture_set_create takes it. `name` then stands for a folder, as
 * in ("fill", "image:leaves") or ("background", "crop:photos"). */
TRISPAWN_API trispawn_status trispawn_recipe_add_pictures(trispawn_context *context,
                                                          trispawn_recipe *recipe, const char *name,
                                                          const trispawn_frame *frames,
                                                          const char *const *categories,
                                                          uint32_t count);

/* Makes the recipe carry these shapes in place of a scene, as trispawn_fit gives them: triangles,
 * discs and boxes in host memory, of which up to TRISPAWN_MAX_FIT_COUNT show. They are drawn and
 * written with it. Options give what they lack, so those of motion make them move. */
TRISPAWN_API trispawn_status trispawn_recipe_set_particles(trispawn_context *context,
                                                           trispawn_recipe *recipe,
                                                           const trispawn_particles *particles);

/* One option's value in the layer at hand, as a recipe would hold it, valid until the recipe is
 * changed or destroyed; NULL if there is no such option. */
TRISPAWN_API const char *trispawn_recipe_get(const trispawn_recipe *recipe, const char *name);

/* Sets the options of a built-in preset. In a layer it gives only the particles and their look,
 * and yields to the options that were set. */
TRISPAWN_API trispawn_status trispawn_recipe_preset(trispawn_context *context,
                                                    trispawn_recipe *recipe, const char *name);

/* Sets the options in an INI file, or in a PNG or SVG that carries a recipe. A file that it names
 * is sought beside it, then in the working folder; and by its checksum in the folders above it. If
 * that file is missing or has changed, trispawn_recipe_resolve fails until the option is set anew.
 */
TRISPAWN_API trispawn_status trispawn_recipe_load(trispawn_context *context,
                                                  trispawn_recipe *recipe, const char *path);

/* The same for INI text in memory. */
TRISPAWN_API trispawn_status trispawn_recipe_read(trispawn_context *context,
                                                  trispawn_recipe *recipe, const char *text,
                                                  size_t bytes);

/* Writes the full recipe as INI text, as snprintf would: it returns the length of the whole text,
 * and stores at most `capacity` bytes, the terminator included. */
TRISPAWN_API size_t trispawn_recipe_write(const trispawn_recipe *recipe, char *text,
                                          size_t capacity);

/* Readies the recipe to be stored in the file at `path`: it is then written with the names of its
 * files relative to that file's folder. It refuses a path that is one of those files, or that would
 * add a picture to one of its folders. A path that ends with a slash is a folder of pictures. */
TRISPAWN_API trispawn_status trispawn_recipe_set_output(trispawn_context *context,
                                                        trispawn_recipe *recipe, const char *path);

/* Checks the options together and turns them into requests, which point into the recipe until it
 * is changed or destroyed. `frame` gets its width, height and channels. Each output must have been
 * initialised, or be NULL. A recipe whose `csv` option is set has no scene to give, and one of
 * several layers has too many. */
TRISPAWN_API trispawn_status trispawn_recipe_resolve(trispawn_context *context,
                                                     const trispawn_recipe *recipe,
                                                     trispawn_spawn_desc *scene,
                                                     trispawn_draw_desc *draw,
                                                     trispawn_frame *frame);

/* At least 1: a recipe that names no layer is one. */
TRISPAWN_API uint32_t trispawn_recipe_layer_count(const trispawn_recipe *recipe);

/* The same for one layer, counted from the bottom. Its `draw` describes the picture too. */
TRISPAWN_API trispawn_status trispawn_recipe_resolve_layer(trispawn_context *context,
                                                           const trispawn_recipe *recipe,
                                                           uint32_t layer,
                                                           trispawn_spawn_desc *scene,
                                                           trispawn_draw_desc *draw);

/* The stages that an option bears on. */
typedef enum trispawn_stage { TRISPAWN_STAGE_SPAWN = 1, TRISPAWN_STAGE_DRAW = 2 } trispawn_stage;

/* A whole recipe, as trispawn_draw_layers takes it. It points into itself, so it is not copied. */
typedef struct trispawn_requests {
    trispawn_draw_desc draw; /* its time is less any whole loops */
    trispawn_frame frame;    /* with no pixels */
    double duration;         /* frames: the loop, or else until the last death, or else 0 */
    uint32_t layer_count;
    /* With the `csv` option, each awaits the table's arrays. The scenes then give what those lack,
     * through trispawn_complete_table, and a layer has its scene only if the table moves. */
    trispawn_layer layers[TRISPAWN_MAX_LAYERS];
    trispawn_spawn_desc scenes[TRISPAWN_MAX_LAYERS];
    trispawn_draw_desc looks[TRISPAWN_MAX_LAYERS];
    /* The shapes that the recipe carries, if any. They are complete, and are its one layer. */
    trispawn_particles particles;
} trispawn_requests;

/* Resolves every layer, at `offset` frames after the recipe's time, and checks the options of these
 * trispawn_stage bits. `size` is sizeof *requests. */
TRISPAWN_API trispawn_status trispawn_recipe_requests(trispawn_context *context,
                                                      const trispawn_recipe *recipe,
                                                      uint32_t stages, double offset,
                                                      trispawn_requests *requests, size_t size);

/* Draws those requests into a frame of their size. Picture k of a batch gets the scene + k; carried
 * shapes make one picture. */
TRISPAWN_API trispawn_status trispawn_render_recipe(trispawn_context *context,
                                                    const trispawn_recipe *recipe, double offset,
                                                    const trispawn_frame *frame);

/* A row of the table of options. It belongs to the library. */
typedef struct trispawn_option {
    const char *name;
    const char *syntax; /* such as "WxH"; "yes|no" is a switch */
    const char *default_value;
    const char *help;
    uint32_t stages;   /* trispawn_stage bits */
    const char *topic; /* a heading for it. "Picture" has those that belong to no one layer. */
} trispawn_option;

/* Option `index`, or NULL past the last. */
TRISPAWN_API const trispawn_option *trispawn_option_at(size_t index);

/* A built-in preset or palette. It belongs to the library. */
typedef struct trispawn_builtin {
    const char *name;
    const char *text; /* a preset's INI text, whose first line describes it; a palette's colours */
} trispawn_builtin;

/* Preset or palette `index`, or NULL past the last. */
TRISPAWN_API const trispawn_builtin *trispawn_preset_at(size_t index);
TRISPAWN_API const trispawn_builtin *trispawn_palette_at(size_t index);

/* Reads a whole number as an option takes it: "1000000", "1_000_000", "1e6" or "0xF4240". */
TRISPAWN_API trispawn_status trispawn_parse_integer(trispawn_context *context, const char *text,
                                                    uint64_t *value);

/* Reads a distribution as an option takes it: "3", "0..1" or "normal:0,1". */
TRISPAWN_API trispawn_status trispawn_parse_distribution(trispawn_context *context,
                                                         const char *text,
                                                         trispawn_distribution *distribution);

#endif
