/* The values that options take, and their grammar. */
#ifndef TS_RECIPE_VALUE_H
#define TS_RECIPE_VALUE_H

#include "core/context.h"
#include "core/text.h"

enum { TS_MAX_ARGS = 4 };

/* What 100% of a length is. The letters are used in tables. */
typedef enum ts_unit {
    TS_UNIT_NONE = '-', /* a percentage is refused */
    TS_UNIT_WIDTH = 'w',
    TS_UNIT_HEIGHT = 'h',
    TS_UNIT_SHORTER_SIDE = 's',
    TS_UNIT_ONE = '1'
} ts_unit;

typedef struct ts_number {
    float value;
    ts_unit percent_of; /* TS_UNIT_NONE or 0 for a plain number */
} ts_number;

/* The kind of a time at which a table stands as it is: "none", or this and a time to spin it by. */
enum { TS_NO_TIME = 1 };
#define TS_SPIN_TIME "spin:"

/* Which fields count depends on the option. */
typedef struct ts_value {
    int kind; /* one of the public enums, or the place in a list of choices */
    trispawn_along along;
    uint64_t integers[2];
    ts_number args[TS_MAX_ARGS];
    const char *path;     /* within the text that was parsed: the file that the value needs */
    const char *path_end; /* where that name ends, if integers[0] follows it; else NULL */
    trispawn_coloring_kind coloring; /* of a background */
    trispawn_curve curve;
    trispawn_shape shapes[TRISPAWN_MAX_SHAPES]; /* integers[0] of them */
    /* A time, and its two parts by its digits, so that a loop can drop whole frames exactly. */
    double time, whole, fraction;
    uint32_t stop_count;
    uint32_t stops[TRISPAWN_MAX_STOPS]; /* a single colour is stops[0] */
} ts_value;

typedef struct ts_parser {
    const char *at;
    const char *syntax; /* the option's */
    ts_unit unit;       /* of the option's own numbers */
    ts_value *value;    /* starts zeroed */
    ts_text canonical;  /* the value in its one stored spelling, up to where a path begins */
    ts_text complaint;  /* on failure: what to say after "NAME is 'VALUE', but " */
} ts_parser;

/* Each reads all of the text. */
typedef bool (*ts_parse_fn)(ts_parser *parser);
bool ts_parse_integer(ts_parser *parser);
bool ts_parse_count(ts_parser *parser);
bool ts_parse_size(ts_parser *parser);
bool ts_parse_choice(ts_parser *parser);
bool ts_parse_switch(ts_parser *parser);
bool ts_parse_number(ts_parser *parser);
bool ts_parse_scale(ts_parser *parser);
bool ts_parse_width(ts_parser *parser);
bool ts_parse_distribution(ts_parser *parser);
bool ts_parse_emitter(ts_parser *parser);
bool ts_parse_channel(ts_parser *parser);
bool ts_parse_coloring(ts_parser *parser);
bool ts_parse_background(ts_parser *parser);
bool ts_parse_outline(ts_parser *parser);
bool ts_parse_csv(ts_parser *parser);
bool ts_parse_time(ts_parser *parser);
bool ts_parse_loop(ts_parser *parser);
bool ts_parse_positive(ts_parser *parser);
bool ts_parse_direction(ts_parser *parser);
bool ts_parse_frames(ts_parser *parser);
bool ts_parse_gravity(ts_parser *parser);
bool ts_parse_sway(ts_parser *parser);
bool ts_parse_turbulence(ts_parser *parser);
bool ts_parse_orbit(ts_parser *parser);
bool ts_parse_curve(ts_parser *parser);
bool ts_parse_shapes(ts_parser *parser);
bool ts_parse_mesh(ts_parser *parser);
bool ts_parse_fill(ts_parser *parser);

/* If all the text is one of `words`, such as "none|off", this spells it as the first. */
bool ts_take_word(ts_parser *parser, const char *words);

/* Reads all the rest as numbers with commas between. `units` has a ts_unit for each, or 'u' for the
 * option's own. */
bool ts_scan_args(ts_parser *parser, const char *units);

/* These two return false. */
bool ts_complain(ts_parser *parser, const char *complaint);
bool ts_complain_of_name(ts_parser *parser, const trispawn_builtin *(*builtin_at)(size_t));

/* Takes the rest of the text as a file's name. */
bool ts_take_path(ts_parser *parser);

/* Turns a percentage into pixels of a width x height scene. */
float ts_measure(ts_number number, uint32_t width, uint32_t height);

/* The preset or palette that the text starts with, or NULL. It moves *at past the name. */
const trispawn_builtin *ts_scan_builtin(const char **at,
                                        const trispawn_builtin *(*builtin_at)(size_t));

#endif
