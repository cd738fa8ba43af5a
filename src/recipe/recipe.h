/* A recipe holds one immutable setting for each option that is not at its default. Settings are
 * shared by counting, so a recipe is changed by working on a copy and keeping that on success. */
#ifndef TS_RECIPE_RECIPE_H
#define TS_RECIPE_RECIPE_H

#include <stdatomic.h>
#include <string.h>

#include "core/os/os.h"
#include "recipe/rows.h"
#include "recipe/value.h"

/* In the order of a written recipe, which is also the order in which they are applied. */
typedef enum ts_option_id {
    TS_OPTION_CSV,
    TS_OPTION_SIZE,
    TS_OPTION_COUNT,
    TS_OPTION_FIRST,
    TS_OPTION_SEED,
    TS_OPTION_SCENE,
    TS_OPTION_GENERATOR,
    TS_OPTION_X,
    TS_OPTION_Y,
    TS_OPTION_EMIT,
    TS_OPTION_RADIUS,
    TS_OPTION_ANGLE,
    TS_OPTION_VELOCITY,
    TS_OPTION_OPACITY,
    TS_OPTION_RED,
    TS_OPTION_GREEN,
    TS_OPTION_BLUE,
    TS_OPTION_COLOR,
    TS_OPTION_BACKGROUND,
    TS_OPTION_RULE,
    TS_OPTION_OUTLINE,
    TS_OPTION_OUTLINE_WIDTH,
    TS_OPTION_TIME,
    TS_OPTION_SCALE,
    TS_OPTION_WRAP,
    TS_OPTION_LOOP,
    TS_OPTION_SHUTTER,
    TS_OPTION_SCALING,
    TS_OPTION_DENSITY,
    TS_OPTION_LAYER,
    TS_OPTION_SPIN,
    TS_OPTION_SPEED,
    TS_OPTION_DIRECTION,
    TS_OPTION_GRAVITY,
    TS_OPTION_DRAG,
    TS_OPTION_SWAY,
    TS_OPTION_TURBULENCE,
    TS_OPTION_ORBIT,
    TS_OPTION_BIRTH,
    TS_OPTION_LIFE,
    TS_OPTION_RADIUS_OVER_LIFE,
    TS_OPTION_OPACITY_OVER_LIFE,
    TS_OPTION_PATH_OVER_LIFE,
    TS_OPTION_BURST,
    TS_OPTION_STREAK,
    TS_OPTION_BLEND,
    TS_OPTION_PLACEMENT,
    TS_OPTION_SHAPE,
    TS_OPTION_STRETCH,
    TS_OPTION_IRREGULAR,
    TS_OPTION_MESH,
    TS_OPTION_FILL,
    TS_OPTION_FILL_EVERY,
    TS_OPTIONS, /* their number, and "no such option" */
    /* A written recipe lists every option before this, and the rest where they were changed. */
    TS_FIRST_OPTIONAL = TS_OPTION_WRAP + 1
} ts_option_id;

#define TS_SET_BY_MESH "count|x|y|emit|radius|shape"

/* A file or folder that an option names, or pictures from memory. It never changes. */
typedef struct ts_file {
    atomic_uint holders;
    struct ts_file *older; /* among the pictures from memory */
    trispawn_picture *picture;
    trispawn_picture_set *set; /* in its place */
    char crc32[9];
    const char *path;    /* as it was found */
    const char *folder;  /* from the root; "" if it was not found on a disk */
    const char *stem;    /* its last name, without the extension */
    const char *problem; /* why it cannot be used, or "" */
    char strings[];
} ts_file;

typedef struct ts_setting {
    atomic_uint holders;
    ts_value value;
    ts_file *file;     /* or NULL */
    size_t path_start; /* in the text */
    char text[];       /* the value in its stored spelling */
} ts_setting;

static inline const trispawn_picture *ts_picture_of(const ts_setting *setting) {
    return setting->file ? setting->file->picture : NULL;
}

static inline const trispawn_picture_set *ts_set_of(const ts_setting *setting) {
    return setting->file ? setting->file->set : NULL;
}

typedef struct ts_requests {
    trispawn_spawn_desc scene;
    trispawn_draw_desc draw;
    float density;
} ts_requests;

/* Writes a setting to its `field` of the requests, which hold the options before it. */
typedef void ts_apply_fn(void *field, const ts_setting *setting, ts_requests *requests);

typedef struct ts_option {
    trispawn_option row;
    ts_parse_fn parse;
    ts_unit unit;
    ts_apply_fn *apply; /* or NULL */
    size_t field;       /* an offset in ts_requests */
    const char *rivals; /* the options that it excludes, such as "x|y", or NULL */
    struct {
        ts_option_id id;
        const char *value; /* NULL ends the list */
    } implies[6];          /* for other options that were left alone */
} ts_option;

enum { TS_LAYER_NAME_BYTES = 64 };

/* How an option came by its value, since the last preset or file. */
typedef enum ts_hold { TS_HOLD_NONE, TS_HOLD_INHERITED, TS_HOLD_DIRECT } ts_hold;

/* The options of one layer. */
typedef struct ts_sheet {
    ts_setting *settings[TS_OPTIONS]; /* NULL for the default */
    uint8_t holds[TS_OPTIONS];
    char name[TS_LAYER_NAME_BYTES];
} ts_sheet;

struct trispawn_recipe {
    char scope[TS_LAYER_NAME_BYTES]; /* the layer that options go to, or "" for all */
    uint32_t layers;                 /* that have a name */
    /* The first has the picture's options, and those that a new layer starts from. With no named
     * layer, it is the one layer. */
    ts_sheet sheets[1 + TRISPAWN_MAX_LAYERS];
    ts_file *pictures;                    /* the last that came from memory, or NULL */
    ts_rows *rows;                        /* the shapes that it carries, or NULL */
    ts_completed_rows *_Atomic completed; /* NULL until they are first resolved */
    char folder[TS_PATH_BYTES]; /* that written names start from; "" leaves them as they are */
};

/* Where a value stood in a recipe file. */
typedef struct ts_origin {
    const char *path;             /* of the recipe, or "" */
    const char *crc32;            /* recorded for the file that the value names, or NULL */
    const trispawn_recipe *known; /* the recipe as it was, which may have read that file already */
} ts_origin;

/* options.c */

extern const ts_option ts_options[TS_OPTIONS];

/* Forgives letter case, leading dashes, underscores or spaces for hyphens, and "colour". */
void ts_normalize_name(const char *name, ts_text *normal);
ts_option_id ts_find_option(const char *name);
bool ts_is_of_picture(ts_option_id id);
bool ts_is_of_motion(ts_option_id id);
trispawn_status ts_unknown_option(trispawn_context *context, const char *name);

/* `canonical` may be NULL. */
trispawn_status ts_parse_value(trispawn_context *context, const ts_option *option, const char *text,
                               ts_value *value, ts_text *canonical);

/* settings.c */

/* `origin` is NULL for a value that came from no file. */
trispawn_status ts_recipe_set(trispawn_context *context, trispawn_recipe *recipe, ts_option_id id,
                              const char *text, const ts_origin *origin);

/* Puts a setting, or NULL, in a sheet in place of its rivals. A held rival or option stays. */
void ts_offer_setting(ts_sheet *sheet, ts_option_id id, ts_setting *setting);
void ts_reset_setting(ts_sheet *sheet, ts_option_id id);
ts_sheet ts_share_sheet(const ts_sheet *sheet);
void ts_release_sheet(ts_sheet *sheet);

/* layers.c */

void ts_recipe_share(trispawn_recipe *copy, const trispawn_recipe *recipe);
void ts_recipe_release(trispawn_recipe *recipe);
/* Makes every option as one that came from a file. */
void ts_forget_holds(trispawn_recipe *recipe);

/* Whether sheet `index` takes the options that are set now. */
static inline bool ts_in_scope(const trispawn_recipe *recipe, uint32_t index) {
    size_t length = strlen(recipe->scope);
    const char *name = recipe->sheets[index].name;
    return length == 0 || (strncmp(name, recipe->scope, length) == 0 && strchr("/", name[length]));
}

/* The setting that holds in sheet `index`. */
const ts_setting *ts_setting_in(const trispawn_recipe *recipe, uint32_t index, ts_option_id id);

/* Checks a layer's name, and gives it without blanks round it; "" stands for all. */
trispawn_status ts_read_layer_name(trispawn_context *context, const char *text,
                                   char name[TS_LAYER_NAME_BYTES]);
trispawn_status ts_enter_layer(trispawn_context *context, trispawn_recipe *recipe,
                               const char *name);

/* Gives the layer at hand the particles of `other`. If that is `whole`, its defaults count too. */
trispawn_status ts_adopt(trispawn_context *context, trispawn_recipe *recipe,
                         const trispawn_recipe *other, bool whole);

/* named_files.c */

/* What a value's file may be. */
typedef enum ts_file_use { TS_FOR_TABLE, TS_FOR_PICTURE, TS_FOR_PICTURES } ts_file_use;

/* Finds the file or folder `name`, hashes it, and decodes a picture. With an `origin`, one that
 * cannot be used is no error yet, since a later option may replace it. */
trispawn_status ts_open_named_file(trispawn_context *context, const trispawn_recipe *recipe,
                                   ts_option_id id, ts_file_use use, const char *name,
                                   const ts_origin *origin, ts_file **file);
/* NULL is allowed. */
ts_file *ts_share_file(ts_file *file);
void ts_release_file(ts_file *file);
/* The way to a file from the recipe's folder. */
void ts_put_file_name(ts_text *text, const trispawn_recipe *recipe, const ts_file *file);

/* files.c */

/* The INI text in a file, or in a PNG or SVG, which the caller frees. */
trispawn_status ts_read_recipe_file(trispawn_context *context, const char *path, char **text,
                                    size_t *bytes);

/* svg_read.c: `text` is the start of a file, with a terminator. */

bool ts_is_markup(const char *text);

/* Replaces the text with the recipe in it. */
trispawn_status ts_cut_out_svg_recipe(trispawn_context *context, const char *path, char *text,
                                      size_t *bytes);

/* ini_read.c */

/* These two change a `draft` of the `known` recipe, perhaps only in part. `path` is "" for text
 * that came from no file, and `known` is NULL for a preset. */
trispawn_status ts_read_ini(trispawn_context *context, trispawn_recipe *draft,
                            const trispawn_recipe *known, const char *text, size_t bytes,
                            const char *path);
trispawn_status ts_read_preset(trispawn_context *context, trispawn_recipe *draft, const char *name);

/* migrate.c */

/* Gives a recipe that was just read from text of `version` the options that mean the same today.
 * `was_written` says that trispawn wrote that text. */
trispawn_status ts_migrate(trispawn_context *context, trispawn_recipe *recipe, uint64_t version,
                           bool was_written);

/* ini_write.c */

/* The version comes last and the heading says so, which lets a reader tell a cut-off recipe. */
#define TS_RECIPE_HEADING "# A trispawn recipe. It ends with its version."
#define TS_HASH_SUFFIX "-crc32"

enum { TS_RECIPE_VERSION = 3 };
void ts_write_ini(ts_text *text, const trispawn_recipe *recipe);

/* apply.c */

ts_apply_fn ts_apply_integer, ts_apply_count, ts_apply_size, ts_apply_choice, ts_apply_number,
    ts_apply_distribution, ts_apply_emitter, ts_apply_channel, ts_apply_coloring,
    ts_apply_background, ts_apply_outline, ts_apply_outline_width, ts_apply_word, ts_apply_pair,
    ts_apply_triple, ts_apply_direction, ts_apply_curve, ts_apply_scaling, ts_apply_shapes,
    ts_apply_mesh, ts_apply_fill;

/* After all the settings. `count` is that option's, or NULL. */
void ts_apply_density(const ts_setting *count, ts_requests *requests);
trispawn_distribution ts_distribution_of(const ts_value *value, uint32_t width, uint32_t height);

#endif
