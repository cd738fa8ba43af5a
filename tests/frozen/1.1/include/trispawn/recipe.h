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

/* One option's value in the layer at hand, as a recipe would hold it, valid until the recipe is
 * changed or destroyed; NULL if there is no such option. */
TRISPAWN_API const char *trispawn_recipe_get(const trispawn_recipe *recipe, const char *name);

/* Sets the options of a built-in preset. In a layer it gives only the particles and their look,
 * and yields to the options that were set. */
TRISPAWN_API trispawn_status trispawn_recipe_preset(trispawn_context *context,
                                                    trispawn_recipe *recipe, const char *name);

/* Sets the options in an INI file, or in a PNG or SVG that carries a recipe. A file that it names
 * is sought beside it, then in the working folder. If that file is missing or has changed,
 * trispawn_recipe_resolve fails until the option is set anew. */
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

/* 1 if release 1.0 can read the written recipe, and else 2: it has a later option or value, or
 * names a picture that takes a later decoder. */
TRISPAWN_API uint32_t trispawn_recipe_version(const trispawn_recipe *recipe);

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

/* Renders all the layers at the recipe's time plus `later` frames, into a frame of the size that
 * trispawn_recipe_resolve gives. Picture k of a batch gets the recipe's scene + k. */
TRISPAWN_API trispawn_status trispawn_render_recipe(trispawn_context *context,
                                                    const trispawn_recipe *recipe, double later,
                                                    const trispawn_frame *frame);

/* The stages that an option bears on. */
typedef enum trispawn_stage { TRISPAWN_STAGE_SPAWN = 1, TRISPAWN_STAGE_DRAW = 2 } trispawn_stage;

/* A row of the table of options. It belongs to the library, and may grow at its end. */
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

/* A built-in preset or palette. It belongs to the library, and may grow at its end. */
typedef struct trispawn_builtin {
    const char *name;
    const char *text; /* a preset's INI text, whose first line describes it; a palette's colours */
} trispawn_builtin;

/* Preset or palette `index`, or NULL past the last. trispawn_any_preset_at lists every preset, and
 * trispawn_preset_at only those of version 1, which trispawn_recipe_resolve gives as one scene. */
TRISPAWN_API const trispawn_builtin *trispawn_any_preset_at(size_t index);
TRISPAWN_API const trispawn_builtin *trispawn_preset_at(size_t index);
TRISPAWN_API const trispawn_builtin *trispawn_palette_at(size_t index);

/* Reads a whole number as an option takes it: "1000000", "1_000_000", "1e6" or "0xF4240". */
TRISPAWN_API trispawn_status trispawn_parse_integer(trispawn_context *context, const char *text,
                                                    uint64_t *value);

/* Reads a distribution as an option takes it: "3", "0..1" or "normal:0,1". */
TRISPAWN_API trispawn_status trispawn_parse_distribution(trispawn_context *context,
                                                         const char *text,
                                                         trispawn_distribution *distribution);

/* Reads a colour as an option takes it, "#ffd700", "#fd0" or "gold", and gives 0xRRGGBB. */
TRISPAWN_API trispawn_status trispawn_parse_color(trispawn_context *context, const char *text,
                                                  uint32_t *color);

#define TRISPAWN_NUMBER_BYTES 24 /* holds any number's text, and its terminator */

/* These write a number as tables hold it, in any locale, and return the place of its terminator.
 * A float from 1e-4 up to 1e9 in size gets the fewest digits, from six up, that read back as it,
 * with no exponent; any other is as printf's %.9g writes it. */
TRISPAWN_API char *trispawn_format_integer(char *text, uint64_t value);
TRISPAWN_API char *trispawn_format_float(char *text, float value);

#endif
