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

/* NULL is allowed. */
TRISPAWN_API void trispawn_recipe_destroy(trispawn_recipe *recipe);

/* Sets one option from text, as in ("radius", "10..60"). Names are the command line's flags. */
TRISPAWN_API trispawn_status trispawn_recipe_set(trispawn_context *context, trispawn_recipe *recipe,
                                                 const char *name, const char *value);

/* Sets the options of a built-in preset. */
TRISPAWN_API trispawn_status trispawn_recipe_preset(trispawn_context *context,
                                                    trispawn_recipe *recipe, const char *name);

/* Sets the options in an INI file, or in a PNG that carries a recipe. */
TRISPAWN_API trispawn_status trispawn_recipe_load(trispawn_context *context,
                                                  trispawn_recipe *recipe, const char *path);

/* Writes the full recipe as INI text, as snprintf would: it returns the length of the whole text,
 * and stores at most `capacity` bytes, the terminator included. */
TRISPAWN_API size_t trispawn_recipe_write(const trispawn_recipe *recipe, char *text,
                                          size_t capacity);

/* Checks the options together and turns them into requests, which point into the recipe until it
 * is changed or destroyed. `frame` gets its width, height and channels. Each output must have been
 * initialised, or be NULL. */
TRISPAWN_API trispawn_status trispawn_recipe_resolve(trispawn_context *context,
                                                     const trispawn_recipe *recipe,
                                                     trispawn_spawn_desc *scene,
                                                     trispawn_draw_desc *draw,
                                                     trispawn_frame *frame);

/* A row of the table of options. It belongs to the library, and may grow at its end. */
typedef struct trispawn_option {
    const char *name;
    const char *syntax; /* such as "WxH" */
    const char *default_value;
    const char *help;
} trispawn_option;

/* Option `index`, or NULL past the last. */
TRISPAWN_API const trispawn_option *trispawn_option_at(size_t index);

/* Reads a distribution as an option takes it: "3", "0..1" or "normal:0,1". */
TRISPAWN_API trispawn_status trispawn_parse_distribution(trispawn_context *context,
                                                         const char *text,
                                                         trispawn_distribution *distribution);

#endif
