/* Drawing: from particles or corners to a frame. Include <trispawn.h>. */
#ifndef TRISPAWN_DRAW_H
#define TRISPAWN_DRAW_H

#include "move.h"

/* A triangle whose box meets the frame may reach this far from the origin, in pixels. */
#define TRISPAWN_MAX_REACH 4194304
/* A wrapped triangle may be this many frames wide and high. */
#define TRISPAWN_MAX_WRAPS 16
/* The ids rule numbers this many triangles. */
#define TRISPAWN_MAX_IDS 16777215

/* A picture may have this many layers. */
#define TRISPAWN_MAX_LAYERS 16
/* Motion blur takes a sample for each pixel that the fastest shape travels, within these limits. */
#define TRISPAWN_MIN_SHUTTER_SAMPLES 16
#define TRISPAWN_MAX_SHUTTER_SAMPLES 1024

typedef enum trispawn_rule {
    TRISPAWN_RULE_SMOOTH = 0,   /* the share of the pixel's area scales the opacity */
    TRISPAWN_RULE_SHARP = 1,    /* pixel centres and the top-left rule: no seams or double hits */
    TRISPAWN_RULE_CIMG = 2,     /* exactly CImg's draw_triangle, since CImg 3.6.0 */
    TRISPAWN_RULE_CIMG_3_5 = 3, /* the same, before 3.6.0 */
    /* Not colours but labels. Each pixel holds, low byte first, 1 + the place in the call of the
     * top triangle that has any opacity at its centre, or 0. With four interleaved channels the
     * frame is an array of little-endian int32. Backgrounds and outlines are ignored. */
    TRISPAWN_RULE_IDS = 4
} trispawn_rule;

typedef enum trispawn_background {
    TRISPAWN_BACKGROUND_COLOR = 0,
    TRISPAWN_BACKGROUND_TRANSPARENT = 1, /* needs four channels */
    TRISPAWN_BACKGROUND_FRAME = 2,       /* what the frame already holds */
    TRISPAWN_BACKGROUND_CLASSIC = 3,     /* the demo's waves */
    TRISPAWN_BACKGROUND_PICTURE = 4,     /* with three channels, its alpha is ignored */
    TRISPAWN_BACKGROUND_PALETTE = 5,     /* for each scene, one of background_colors */
    /* For each scene, a window of the picture, of the frame's size. A smaller picture is enlarged.
     */
    TRISPAWN_BACKGROUND_CROP = 6
} trispawn_background;

typedef enum trispawn_blend {
    TRISPAWN_BLEND_OVER = 0,
    /* Additive blending: it adds colour * opacity * coverage and hides nothing. The sum is clipped
     * once, at the end. Over transparency, alpha rises to the brightest premultiplied channel. */
    TRISPAWN_BLEND_ADD = 1,
    /* The layer's shapes are taken not to overlap. Their coverages add up, so an edge that two of
     * them share leaves no seam. A scene with a mesh has this in place of `over`. */
    TRISPAWN_BLEND_MESH = 2
} trispawn_blend;

/* With d the distance from the centre over the radius, before stretching. For the caller's own
 * corners, the centre is their mean and the radius reaches the farthest. */
typedef enum trispawn_fill_kind {
    TRISPAWN_FILL_FLAT = 0,
    TRISPAWN_FILL_SOFT = 1, /* scales the opacity by (1 - d^2)^2. Not for cimg rules. */
    /* A filtered picture on the square round the shape's circle multiplies its colour and opacity.
     * The cimg rules draw CImg's textured triangle, whose corners take the picture's top left, top
     * right and bottom left. */
    TRISPAWN_FILL_IMAGE = 2
} trispawn_fill_kind;

#define TRISPAWN_MAX_FILL_SIDE 16384 /* pixels */

typedef struct trispawn_draw_desc {
    size_t size;
    trispawn_rule rule;             /* default: smooth */
    trispawn_background background; /* default: the colour */
    const trispawn_picture *background_picture;
    uint32_t background_color; /* 0xRRGGBB; default black */
    uint32_t outline_color;    /* 0xRRGGBB; default white */
    float outline_width; /* pixels inside the edge; default 0: none. The cimg rules take 0, or 1 for
                            CImg's lines. */
    float scale;         /* multiplies corners and outline_width; above 0; default 1 */
    double time;         /* frames: arrays turn by velocity * time, and scenes move; default 0 */
    uint32_t wrap; /* 1: what leaves one side enters the other; default 0. Not for cimg rules. */
    float shutter; /* motion blur: the frames that it is open, round the time; default 0 */
    trispawn_blend blend;    /* default: over. The cimg rules take no other. */
    trispawn_fill_kind fill; /* default: flat */
    uint32_t fill_every;     /* fills shapes 0, N, 2N and so on of a layer; default 1 */
    const trispawn_picture *fill_picture; /* of TRISPAWN_FILL_IMAGE */
    const char *fill_name;                /* the category of such sprites; default NULL: "sprite" */
    trispawn_scaling scaling;             /* of the background and the fill; default: keep */
    trispawn_coloring background_colors;  /* of TRISPAWN_BACKGROUND_PALETTE: a palette or a ramp */
    /* In place of background_picture, for a crop, and of fill_picture; default NULL. A sprite's
     * category is its picture's, if that has one. The cimg rules take no fill_set. */
    const trispawn_picture_set *background_set, *fill_set;
    /* What picks a scene's background and its sprites for the caller's arrays, as the fields of
     * these names do in a trispawn_spawn_desc. A scene that spawns has its own. Default 0, and
     * NULL. */
    uint64_t seed, scene, first;
    const char *layer;
} trispawn_draw_desc;

/* clang-format off */
#define TRISPAWN_DRAW_DESC_INIT                                                                    \
    {sizeof(trispawn_draw_desc), TRISPAWN_RULE_SMOOTH, TRISPAWN_BACKGROUND_COLOR, NULL, 0,         \
     0xFFFFFF, 0, 1, 0, 0, 0, TRISPAWN_BLEND_OVER, TRISPAWN_FILL_FLAT, 1, NULL, NULL,              \
     TRISPAWN_SCALING_KEEP,                                                                        \
     {TRISPAWN_COLORING_CHANNELS, TRISPAWN_ALONG_CHANCE, 0, NULL, NULL}, NULL, NULL, 0, 0, 0, NULL}
/* clang-format on */
TRISPAWN_API void trispawn_draw_desc_init(trispawn_draw_desc *desc, size_t size);

/* Triangles, or polygons, by their corners, in either winding. It only points at the arrays. A
 * polygon that crosses itself covers what it winds round, and one with no area covers nothing. */
typedef struct trispawn_triangles {
    size_t size;
    uint64_t count;
    trispawn_memory memory; /* of every array; default: host */
    const float *corners;   /* [count][sides][2]: x0, y0, x1, y1 and so on, in pixels */
    const float *opacity;   /* [count], clamped to 0..1; NULL is opaque */
    const uint8_t *color; /* channel c of triangle i is color[i * color_pitch + c]; NULL is white */
    size_t color_pitch;   /* 3 or more; default 3 */
    size_t sides; /* 3, the default, to TRISPAWN_MAX_CORNERS; one with fewer repeats a corner */
} trispawn_triangles;

#define TRISPAWN_TRIANGLES_INIT                                                                    \
    { sizeof(trispawn_triangles), 0, TRISPAWN_MEMORY_HOST, NULL, NULL, NULL, 3, 3 }
TRISPAWN_API void trispawn_triangles_init(trispawn_triangles *triangles, size_t size);

/* In the calls below a higher index lies on top, and `desc` may be NULL for the defaults.
 *
 * A non-finite value, or a triangle past the limits above, is an error that names its index, and
 * the frame's pixels are then unspecified. For a device frame the error comes from the next
 * trispawn_wait. A triangle that is wholly occluded may never be read, and so go unreported.
 *
 * A call on device memory waits for the stream only to wrap or blur a caller's arrays, to look at
 * the `sides` of 4,096 or more soft ones, to make a new classic or picture background, to upload
 * pictures of a set, or between the slices of a scene of millions of triangles. */

/* Each picture of a batch takes an equal share of the arrays, in order. x, y and radius are needed;
 * without the others a particle has angle 0 and velocity 0, and is white and opaque. A radius of 0
 * or less draws nothing. */
TRISPAWN_API trispawn_status trispawn_draw_particles(trispawn_context *context,
                                                     const trispawn_draw_desc *desc,
                                                     const trispawn_particles *particles,
                                                     const trispawn_frame *frame);

TRISPAWN_API trispawn_status trispawn_draw_triangles(trispawn_context *context,
                                                     const trispawn_draw_desc *desc,
                                                     const trispawn_triangles *triangles,
                                                     const trispawn_frame *frame);

/* Spawns, moves and draws, in bounded memory whatever the count: it works from the top down and
 * stops once every pixel is finished. Picture k of a batch gets scene scene->scene + k. */
TRISPAWN_API trispawn_status trispawn_render(trispawn_context *context,
                                             const trispawn_spawn_desc *scene,
                                             const trispawn_draw_desc *desc,
                                             const trispawn_frame *frame);

/* What a layer draws: set one of `scene`, `particles` and `triangles`. Or set a scene and particles
 * at their birth, which are then drawn as trispawn_move would leave them at the time. */
typedef struct trispawn_layer {
    size_t size;
    const trispawn_spawn_desc *scene;
    const trispawn_particles *particles;
    const trispawn_triangles *triangles;
    /* Gives the layer its outline, blend and fill, in place of the picture's; default NULL. */
    const trispawn_draw_desc *look;
} trispawn_layer;

#define TRISPAWN_LAYER_INIT                                                                        \
    { sizeof(trispawn_layer), NULL, NULL, NULL, NULL }
TRISPAWN_API void trispawn_layer_init(trispawn_layer *layer, size_t size);

/* Draws 1 to TRISPAWN_MAX_LAYERS layers, a later one on top, with no rounding between them. Ids run
 * on from one to the next. */
TRISPAWN_API trispawn_status trispawn_draw_layers(trispawn_context *context,
                                                  const trispawn_draw_desc *desc,
                                                  const trispawn_layer *layers, uint32_t count,
                                                  const trispawn_frame *frame);

/* Points `particles` at new arrays, in *buffer, for what it lacks and `scene` sets to other than
 * the value for an absent array. They follow the rows' own places, radii and lives, and each of
 * `pictures` takes an equal share of the rows. Unless it `moves`, motion is left out.
 *
 * With `triangles`, the rows have those corners, colours and opacities. Triangles that turn,
 * stretch or move become `particles`, about the mean of their corners, and triangles->corners gets
 * NULL. */
TRISPAWN_API trispawn_status trispawn_complete_table(
    trispawn_context *context, const trispawn_spawn_desc *scene, uint32_t pictures, int moves,
    trispawn_particles *particles, trispawn_triangles *triangles, trispawn_buffer **buffer);

/* Gives out the corners that drawing starts from, with desc's time and scale applied. `corners` is
 * [particles->count][6], in the particles' memory. Radius 0 gives the centre thrice. It
 * refuses particles that have `sides`. */
TRISPAWN_API trispawn_status trispawn_corners(trispawn_context *context,
                                              const trispawn_draw_desc *desc,
                                              const trispawn_particles *particles, float *corners);

/* Says where to keep frames that will be rendered and encoded `frames` times in all. It follows
 * the context's device; for auto it is device memory if a GPU has room and the job repays starting
 * it. It checks the request as trispawn_render would, but frame->pixels may be NULL. */
TRISPAWN_API trispawn_status trispawn_choose_memory(trispawn_context *context,
                                                    const trispawn_spawn_desc *scene,
                                                    const trispawn_draw_desc *desc,
                                                    const trispawn_frame *frame, uint64_t frames,
                                                    trispawn_memory *memory);

#endif
