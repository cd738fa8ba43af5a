/* The one table of options. A default is written in its stored spelling, and must say the same as
 * the request's _INIT macro. Recipes leave most options out at their defaults, so a new default
 * takes a new version, whose reader gives older recipes the old one. */
#include <string.h>

#include "core/spelling.h"
#include "recipe/recipe.h"

enum { SPAWN = TRISPAWN_STAGE_SPAWN, DRAW = TRISPAWN_STAGE_DRAW };

static const char PICTURE[] = "Picture", PARTICLES[] = "Particles", PAINT[] = "Paint",
                  MOTION[] = "Motion", SHAPES[] = "Shapes";

#define SCENE(name) offsetof(ts_requests, scene.name)
#define LOOK(name) offsetof(ts_requests, draw.name)

/* A row ends where the rest of it is zero. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
const ts_option ts_options[TS_OPTIONS] = {
    [TS_OPTION_CSV] = {
        {"csv", "FILE", "none", "the file that 'trispawn draw' drew, in place of a scene", 0, PICTURE},
        ts_parse_csv, TS_UNIT_NONE, NULL, 0, NULL,
        {{TS_OPTION_RADIUS, "0"}, {TS_OPTION_ANGLE, "0"}, {TS_OPTION_VELOCITY, "0"},
         {TS_OPTION_OPACITY, "1"}, {TS_OPTION_COLOR, "palette:#ffffff"}, {TS_OPTION_TIME, "none"}}},
    [TS_OPTION_SIZE] = {
        {"size", "WxH", "640x480", "the scene's frame, in pixels", SPAWN | DRAW, PICTURE},
        ts_parse_size, TS_UNIT_NONE, ts_apply_size, SCENE(width)},
    [TS_OPTION_COUNT] = {
        {"count", "N", "100", "the number of particles; LO..HI gives each scene its own", SPAWN,
         PARTICLES},
        ts_parse_count, TS_UNIT_NONE, ts_apply_count, SCENE(count)},
    [TS_OPTION_FIRST] = {
        {"first", "INDEX", "0", "the index of the first particle", SPAWN, PARTICLES},
        ts_parse_integer, TS_UNIT_NONE, ts_apply_integer, SCENE(first)},
    [TS_OPTION_SEED] = {
        {"seed", "N", "0", "the seed, of 64 bits", SPAWN, PICTURE},
        ts_parse_integer, TS_UNIT_NONE, ts_apply_integer, SCENE(seed)},
    [TS_OPTION_SCENE] = {
        {"scene", "K", "0", "which of the seed's independent scenes", SPAWN, PICTURE},
        ts_parse_integer, TS_UNIT_NONE, ts_apply_integer, SCENE(scene)},
    [TS_OPTION_GENERATOR] = { /* in the order of trispawn_generator */
        {"generator", "philox|xorwow", "philox", "the random number generator", SPAWN, PARTICLES},
        ts_parse_choice, TS_UNIT_NONE, ts_apply_choice, SCENE(generator)},
    [TS_OPTION_X] = {
        {"x", "DIST", "frame", "the centre, in pixels from the left", SPAWN, PARTICLES},
        ts_parse_distribution, TS_UNIT_WIDTH, ts_apply_distribution, SCENE(x), "emit"},
    [TS_OPTION_Y] = {
        {"y", "DIST", "frame", "the centre, in pixels from the top", SPAWN, PARTICLES},
        ts_parse_distribution, TS_UNIT_HEIGHT, ts_apply_distribution, SCENE(y), "emit"},
    [TS_OPTION_EMIT] = {
        {"emit", "EMITTER", "none", "a shape that holds the centres, in place of x and y", SPAWN, PARTICLES},
        ts_parse_emitter, TS_UNIT_NONE, ts_apply_emitter, SCENE(emitter), "x|y"},
    [TS_OPTION_RADIUS] = {
        {"radius", "DIST", "10..60", "from centre to corner, in pixels", SPAWN, PARTICLES},
        ts_parse_distribution, TS_UNIT_SHORTER_SIDE, ts_apply_distribution, SCENE(radius)},
    [TS_OPTION_ANGLE] = {
        {"angle", "DIST", "0..360", "of the first corner, in degrees clockwise", SPAWN, PARTICLES},
        ts_parse_distribution, TS_UNIT_NONE, ts_apply_distribution, SCENE(angle)},
    [TS_OPTION_VELOCITY] = {
        {"velocity", "DIST", "-10..10", "the spin, in degrees a frame", SPAWN, MOTION},
        ts_parse_distribution, TS_UNIT_NONE, ts_apply_distribution, SCENE(velocity)},
    [TS_OPTION_OPACITY] = {
        {"opacity", "DIST", "0.3..1.8", "clamped to 0..1 when drawn", SPAWN, PAINT},
        ts_parse_distribution, TS_UNIT_ONE, ts_apply_distribution, SCENE(opacity)},
    [TS_OPTION_RED] = {
        {"red", "LO..HI", "0..255", "the red channel; both ends are included", SPAWN, PAINT},
        ts_parse_channel, TS_UNIT_NONE, ts_apply_channel, SCENE(red), "color"},
    [TS_OPTION_GREEN] = {
        {"green", "LO..HI", "0..255", "the green channel", SPAWN, PAINT},
        ts_parse_channel, TS_UNIT_NONE, ts_apply_channel, SCENE(green), "color"},
    [TS_OPTION_BLUE] = {
        {"blue", "LO..HI", "0..255", "the blue channel", SPAWN, PAINT},
        ts_parse_channel, TS_UNIT_NONE, ts_apply_channel, SCENE(blue), "color"},
    [TS_OPTION_COLOR] = {
        {"color", "COLORING", "channels", "a palette, ramp or picture, in place of the channels",
         SPAWN, PAINT},
        ts_parse_coloring, TS_UNIT_NONE, ts_apply_coloring, SCENE(coloring), "red|green|blue"},
    [TS_OPTION_BACKGROUND] = {
        {"background", "COLOR|FILE|transparent|classic", "#000000",
         "what lies under the shapes; by scene, palette:, ramp: or crop:FILE|DIR", DRAW, PICTURE},
        ts_parse_background, TS_UNIT_NONE, ts_apply_background, LOOK(background)},
    [TS_OPTION_RULE] = { /* in the order of trispawn_rule */
        {"rule", "smooth|sharp|cimg|cimg-3.5|ids", "smooth",
         "how a shape covers pixels; ids gives an id map", DRAW, PICTURE},
        ts_parse_choice, TS_UNIT_NONE, ts_apply_choice, LOOK(rule)},
    [TS_OPTION_OUTLINE] = {
        {"outline", "COLOR|none", "none", "a line inside each shape's edge", DRAW, PAINT},
        ts_parse_outline, TS_UNIT_NONE, ts_apply_outline, LOOK(outline_color)},
    [TS_OPTION_OUTLINE_WIDTH] = {
        {"outline-width", "W", "1", "in pixels; alone, it gives a white outline", DRAW, PAINT},
        ts_parse_width, TS_UNIT_SHORTER_SIDE, ts_apply_outline_width, LOOK(outline_width), NULL,
        {{TS_OPTION_OUTLINE, "white"}}},
    [TS_OPTION_TIME] = {
        {"time", "T", "0", "the time to draw, in frames", DRAW, PICTURE},
        ts_parse_time, TS_UNIT_NONE},
    [TS_OPTION_SCALE] = {
        {"scale", "F", "1", "draws the same scene at F times its size", DRAW, PICTURE},
        ts_parse_scale, TS_UNIT_ONE, ts_apply_number, LOOK(scale)},
    [TS_OPTION_WRAP] = {
        {"wrap", "yes|no", "no", "makes a picture that tiles without seams", DRAW, PICTURE},
        ts_parse_switch, TS_UNIT_NONE, ts_apply_choice, LOOK(wrap)},
    [TS_OPTION_LOOP] = {
        {"loop", "N", "none", "time T + N is the same picture as time T", SPAWN, PICTURE},
        ts_parse_loop, TS_UNIT_NONE, ts_apply_word, SCENE(loop)},
    [TS_OPTION_SHUTTER] = {
        {"shutter", "S", "0", "motion blur: the mean of samples across S frames", DRAW, PICTURE},
        ts_parse_width, TS_UNIT_ONE, ts_apply_number, LOOK(shutter)},
    [TS_OPTION_SCALING] = { /* in the order of trispawn_scaling */
        {"scaling", "keep|stretch", "keep", "whether pictures keep their proportions",
         SPAWN | DRAW, PICTURE},
        ts_parse_choice, TS_UNIT_NONE, ts_apply_scaling},
    [TS_OPTION_DENSITY] = {
        {"density", "F", "1", "multiplies every layer's count", SPAWN, PICTURE},
        ts_parse_scale, TS_UNIT_ONE, ts_apply_number, offsetof(ts_requests, density)},
    [TS_OPTION_LAYER] = {
        {"layer", "NAME", "all", "starts a layer on top; the options after it are its own",
         SPAWN | DRAW, PICTURE}},
    [TS_OPTION_SPIN] = {
        {"spin", "DIST", "-10..10", "another name for velocity", SPAWN, MOTION}},
    [TS_OPTION_SPEED] = {
        {"speed", "DIST", "0", "in pixels a frame, at birth", SPAWN, MOTION},
        ts_parse_distribution, TS_UNIT_SHORTER_SIDE, ts_apply_distribution, SCENE(speed)},
    [TS_OPTION_DIRECTION] = {
        {"direction", "DIST|outward|outward:DIST", "0..360",
         "in degrees clockwise from the right, or from the way out of the centre", SPAWN, MOTION},
        ts_parse_direction, TS_UNIT_NONE, ts_apply_direction, SCENE(direction)},
    [TS_OPTION_GRAVITY] = {
        {"gravity", "GX,GY", "0,0", "in pixels a frame squared; y points down", SPAWN, MOTION},
        ts_parse_gravity, TS_UNIT_SHORTER_SIDE, ts_apply_pair, SCENE(gravity)},
    [TS_OPTION_DRAG] = {
        {"drag", "K", "0", "about the share of its speed that a particle loses a frame", SPAWN,
         MOTION},
        ts_parse_width, TS_UNIT_ONE, ts_apply_number, SCENE(drag)},
    [TS_OPTION_SWAY] = {
        {"sway", "A,P", "none", "swings A pixels to each side, every P frames", SPAWN, MOTION},
        ts_parse_sway, TS_UNIT_SHORTER_SIDE, ts_apply_pair, SCENE(sway)},
    [TS_OPTION_TURBULENCE] = {
        {"turbulence", "SPEED,SIZE[,PERIOD]", "none",
         "eddies of SIZE pixels carry the particles; they rise, and repeat every PERIOD frames", SPAWN, MOTION},
        ts_parse_turbulence, TS_UNIT_SHORTER_SIDE, ts_apply_triple, SCENE(turbulence)},
    [TS_OPTION_ORBIT] = {
        {"orbit", "DEG[,FALLOFF]", "none",
         "degrees a frame round the centre; half that at FALLOFF pixels out", SPAWN, MOTION},
        ts_parse_orbit, TS_UNIT_SHORTER_SIDE, ts_apply_pair, SCENE(orbit)},
    [TS_OPTION_BIRTH] = {
        {"birth", "DIST", "none", "the time at which a particle appears", SPAWN, MOTION},
        ts_parse_frames, TS_UNIT_NONE, ts_apply_distribution, SCENE(birth)},
    [TS_OPTION_LIFE] = {
        {"life", "DIST", "none", "the frames for which it shows; none is for ever", SPAWN, MOTION},
        ts_parse_frames, TS_UNIT_NONE, ts_apply_distribution, SCENE(life)},
    [TS_OPTION_RADIUS_OVER_LIFE] = {
        {"radius-over-life", "V,V,...", "1", "factors from birth to death", SPAWN, MOTION},
        ts_parse_curve, TS_UNIT_NONE, ts_apply_curve, SCENE(radius_over_life)},
    [TS_OPTION_OPACITY_OVER_LIFE] = {
        {"opacity-over-life", "V,V,...", "1", "the same for the clamped opacity", SPAWN, MOTION},
        ts_parse_curve, TS_UNIT_NONE, ts_apply_curve, SCENE(opacity_over_life)},
    [TS_OPTION_PATH_OVER_LIFE] = {
        {"path-over-life", "V,V,...", "0,1",
         "how far along its path it is; 1,0,0,1 flies in, holds and flies out", SPAWN, MOTION},
        ts_parse_curve, TS_UNIT_NONE, ts_apply_curve, SCENE(path_over_life)},
    [TS_OPTION_BURST] = {
        {"burst", "N", "1", "each N particles share a place, a birth and a colour", SPAWN, MOTION},
        ts_parse_positive, TS_UNIT_NONE, ts_apply_word, SCENE(burst)},
    [TS_OPTION_STREAK] = {
        {"streak", "T", "0", "lengthens a shape by the distance travelled in T frames", SPAWN,
         MOTION},
        ts_parse_width, TS_UNIT_NONE, ts_apply_number, SCENE(streak)},
    [TS_OPTION_BLEND] = {
        {"blend", "over|add|mesh", "over", "add is additive; mesh joins shapes without seams", DRAW,
         PAINT},
        ts_parse_choice, TS_UNIT_NONE, ts_apply_choice, LOOK(blend)},
    [TS_OPTION_PLACEMENT] = {
        {"placement", "random|even", "random", "even leaves no clumps or holes", SPAWN, PARTICLES},
        ts_parse_choice, TS_UNIT_NONE, ts_apply_choice, SCENE(placement)},
    [TS_OPTION_SHAPE] = {
        {"shape", "SHAPE", "triangle", "one kind, or SHAPE+SHAPE+... for one at random", SPAWN,
         SHAPES},
        ts_parse_shapes, TS_UNIT_ONE, ts_apply_shapes, SCENE(shapes)},
    [TS_OPTION_STRETCH] = {
        {"stretch", "DIST", "1", "a factor on its length along the angle", SPAWN, SHAPES},
        ts_parse_distribution, TS_UNIT_ONE, ts_apply_distribution, SCENE(stretch)},
    [TS_OPTION_IRREGULAR] = {
        {"irregular", "J", "0", "how far its corners stray, from 0 to 1", SPAWN, SHAPES},
        ts_parse_width, TS_UNIT_ONE, ts_apply_number, SCENE(irregular)},
    [TS_OPTION_MESH] = {
        {"mesh", "COLUMNS,ROWS,JITTER", "none", "triangles that tile the frame, two to a cell",
         SPAWN | DRAW, SHAPES},
        ts_parse_mesh, TS_UNIT_ONE, ts_apply_mesh, SCENE(mesh), TS_SET_BY_MESH,
        {{TS_OPTION_OPACITY, "1"}, {TS_OPTION_ANGLE, "0"}, {TS_OPTION_VELOCITY, "0"}}},
    [TS_OPTION_FILL] = {
        {"fill", "flat|soft|image:FILE|DIR", "flat",
         "soft fades to the edge; a picture is a sprite, and a folder a mix",
         DRAW, PAINT},
        ts_parse_fill, TS_UNIT_NONE, ts_apply_fill, LOOK(fill)},
    [TS_OPTION_FILL_EVERY] = {
        {"fill-every", "N", "1", "fills only every Nth shape so; the rest are flat", DRAW, PAINT},
        ts_parse_positive, TS_UNIT_NONE, ts_apply_word, LOOK(fill_every)}};
/* clang-format on */

const trispawn_option *trispawn_option_at(size_t index) {
    return index < TS_OPTIONS ? &ts_options[index].row : NULL;
}

void ts_normalize_name(const char *name, ts_text *normal) {
    name += strspn(name, "-");
    ts_put(normal, ts_scan_word(&name, "colour") ? "color" : "");
    for (; *name; name++) {
        char c = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        ts_put_bytes(normal, c == '_' || c == ' ' ? "-" : &c, 1);
    }
}

ts_option_id ts_find_option(const char *name) {
    char normal[32];
    ts_normalize_name(name, &(ts_text){normal, sizeof normal, 0});
    ts_option_id id = 0;
    while (id < TS_OPTIONS && strcmp(normal, ts_options[id].row.name) != 0)
        id++;
    return id == TS_OPTION_SPIN ? TS_OPTION_VELOCITY : id;
}

bool ts_is_of_picture(ts_option_id id) {
    return ts_options[id].row.topic == PICTURE;
}

bool ts_is_of_motion(ts_option_id id) {
    return ts_options[id].row.topic == MOTION || id == TS_OPTION_SHUTTER;
}

trispawn_status ts_unknown_option(trispawn_context *context, const char *name) {
    if (ts_find_choice(name + strspn(name, "-"), "o|output|device|threads|shard|encoder") >= 0)
        return ts_invalid(context, "'%s' is not part of a recipe, which only describes a scene",
                          name);
    char normal[32];
    ts_normalize_name(name, &(ts_text){normal, sizeof normal, 0});
    ts_suggestion nearest = {.word = normal};
    for (ts_option_id id = 0; id < TS_OPTIONS; id++)
        ts_offer_name(&nearest, ts_options[id].row.name);
    ts_offer_name(&nearest, "preset");
    if (!nearest.name)
        return ts_invalid(context, "there is no option '%.60s'", name);
    return ts_invalid(context, "there is no option '%.60s'; did you mean '%s'?", name,
                      nearest.name);
}

static bool parses(const void *user, const char *text) {
    const ts_option *option = user;
    ts_value value = {0};
    return option->parse(&(ts_parser){
        .at = text, .syntax = option->row.syntax, .unit = option->unit, .value = &value});
}

trispawn_status ts_parse_value(trispawn_context *context, const ts_option *option, const char *text,
                               ts_value *value, ts_text *canonical) {
    char complaint[512], message[TS_REFUSAL_BYTES];
    ts_parser parser = {.at = text,
                        .syntax = option->row.syntax,
                        .unit = option->unit,
                        .value = value,
                        .canonical = canonical ? *canonical : (ts_text){0},
                        .complaint = {complaint, sizeof complaint, 0}};
    memset(value, 0, sizeof *value);
    if (!option->parse(&parser)) {
        const ts_refusal refusal = {.name = option->row.name,
                                    .text = text,
                                    .complaint = complaint,
                                    .accepts = parses,
                                    .user = option};
        return ts_invalid(context, "%s", ts_describe_refusal(&refusal, message));
    }
    if (canonical)
        *canonical = parser.canonical;
    return TRISPAWN_OK;
}
