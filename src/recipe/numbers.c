/* The grammar of options made of numbers: sizes, distributions and emitters. */
#include <string.h>

#include "recipe/value.h"

#define STRING_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

bool ts_complain(ts_parser *parser, const char *complaint) {
    ts_put(&parser->complaint, complaint);
    return false;
}

bool ts_take_word(ts_parser *parser, const char *words) {
    if (ts_find_choice(parser->at, words) < 0)
        return false;
    ts_put_choice(&parser->canonical, words, 0);
    return true;
}

bool ts_take_path(ts_parser *parser) {
    parser->value->path = parser->at;
    return *parser->at || ts_complain(parser, "lacks the name of a file");
}

float ts_measure(ts_number number, uint32_t width, uint32_t height) {
    switch (number.percent_of) {
    case TS_UNIT_WIDTH:
        return (float)((double)number.value * width / 100);
    case TS_UNIT_HEIGHT:
        return (float)((double)number.value * height / 100);
    case TS_UNIT_SHORTER_SIDE:
        return (float)((double)number.value * TS_MIN(width, height) / 100);
    case TS_UNIT_ONE:
        return (float)((double)number.value / 100);
    default:
        return number.value;
    }
}

bool ts_parse_integer(ts_parser *parser) {
    if (!ts_scan_integer(&parser->at, true, parser->value->integers) || !ts_scan_end(&parser->at))
        return ts_complain(parser, "must be a whole number from 0 to 18446744073709551615");
    ts_put_integer(&parser->canonical, parser->value->integers[0]);
    return true;
}

/* After "@", `args` get the sides of the longest frame that the count is meant for. */
static bool scan_proportions(ts_parser *parser) {
    uint64_t sides[2];
    if (!ts_scan_word(&parser->at, "@"))
        return true;
    for (int i = 0; i < 2; i++) {
        if ((i > 0 && !ts_scan_word(&parser->at, ":")) ||
            !ts_scan_integer(&parser->at, false, &sides[i]) || sides[i] - 1 >= TRISPAWN_MAX_SIDE)
            return false;
        ts_put(&parser->canonical, i ? ":" : "@");
        ts_put_integer(&parser->canonical, sides[i]);
    }
    parser->value->args[0].value = (float)TS_MAX(sides[0], sides[1]);
    parser->value->args[1].value = (float)TS_MIN(sides[0], sides[1]);
    return true;
}

bool ts_parse_count(ts_parser *parser) {
    const char **at = &parser->at;
    uint64_t *ends = parser->value->integers;
    bool good = ts_scan_integer(at, true, &ends[0]);
    ends[1] = ends[0];
    if (good && ts_scan_word(at, ".."))
        good = ts_scan_integer(at, true, &ends[1]) && ends[0] <= ends[1];
    ts_put_integer(&parser->canonical, ends[0]);
    if (ends[0] < ends[1]) {
        ts_put(&parser->canonical, "..");
        ts_put_integer(&parser->canonical, ends[1]);
    }
    return (good && scan_proportions(parser) && ts_scan_end(at)) ||
           ts_complain(parser, "must be a whole number from 0 to 18446744073709551615, or LO..HI "
                               "with the lower first; @16:9 may follow");
}

bool ts_parse_size(ts_parser *parser) {
    const char **at = &parser->at;
    uint64_t *sides = parser->value->integers;
    if (!ts_scan_integer(at, false, &sides[0]) ||
        !(ts_scan_word(at, "x") || ts_scan_word(at, "\xC3\x97")) ||
        !ts_scan_integer(at, false, &sides[1]) || !ts_scan_end(at))
        return ts_complain(parser, "must be WxH in pixels, such as 1920x1080");
    if (TS_MIN(sides[0], sides[1]) < 1 || TS_MAX(sides[0], sides[1]) > TRISPAWN_MAX_SIDE)
        return ts_complain(
            parser, "a side must be from 1 to the limit of " STRING_OF(TRISPAWN_MAX_SIDE) " px");
    ts_put_integer(&parser->canonical, sides[0]);
    ts_put(&parser->canonical, "x");
    ts_put_integer(&parser->canonical, sides[1]);
    return true;
}

bool ts_parse_choice(ts_parser *parser) {
    parser->value->kind = ts_find_choice(parser->at, parser->syntax);
    if (parser->value->kind < 0) {
        ts_put(&parser->complaint, "must be one of ");
        return ts_complain(parser, parser->syntax);
    }
    ts_put_choice(&parser->canonical, parser->syntax, parser->value->kind);
    return true;
}

bool ts_parse_switch(ts_parser *parser) {
    int choice = ts_find_choice(parser->at, "no|yes|false|true|off|on|0|1");
    if (choice < 0)
        return ts_complain(parser, "must be yes or no");
    parser->value->kind = choice % 2;
    ts_put(&parser->canonical, choice % 2 ? "yes" : "no");
    return true;
}

static bool scan_arg(ts_parser *parser, size_t index, ts_unit unit) {
    ts_number *number = &parser->value->args[index];
    if (!ts_scan_float(&parser->at, &number->value))
        return false;
    ts_put_float(&parser->canonical, number->value);
    if (unit != TS_UNIT_NONE && ts_scan_word(&parser->at, "%")) {
        bool of_height = unit == TS_UNIT_SHORTER_SIDE && ts_scan_word(&parser->at, "h");
        number->percent_of = of_height ? TS_UNIT_HEIGHT : unit;
        ts_put(&parser->canonical, of_height ? "%h" : "%");
    }
    return true;
}

bool ts_parse_number(ts_parser *parser) {
    return (scan_arg(parser, 0, parser->unit) && ts_scan_end(&parser->at)) ||
           ts_complain(parser, "must be a finite number, such as 2 or 0.5");
}

bool ts_parse_scale(ts_parser *parser) {
    return ts_parse_number(parser) &&
           (parser->value->args[0].value > 0 || ts_complain(parser, "must be above 0"));
}

bool ts_parse_width(ts_parser *parser) {
    return ts_parse_number(parser) &&
           (parser->value->args[0].value >= 0 || ts_complain(parser, "cannot be negative"));
}

/* NAME:ARGS, with `units` as ts_scan_args takes them. */
typedef struct form {
    const char *prefix, *args, *units;
    int kind;
} form;

static const form DISTRIBUTIONS[] = {
    {"normal:", "MEAN,SD", "uu", TRISPAWN_DISTRIBUTION_NORMAL},
    {"normal:", "MEAN,SD,LO,HI", "uuuu", TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL},
    {"lognormal:", "MU,SIGMA", "--", TRISPAWN_DISTRIBUTION_LOGNORMAL},
    {"exponential:", "MEAN", "u", TRISPAWN_DISTRIBUTION_EXPONENTIAL},
    {"power:", "LO,HI,EXPONENT", "uu-", TRISPAWN_DISTRIBUTION_POWER},
    {0}};

static const form EMITTERS[] = {{"disc:", "X,Y,R", "whs", TRISPAWN_EMITTER_DISC},
                                {"ring:", "X,Y,R0,R1", "whss", TRISPAWN_EMITTER_RING},
                                {"line:", "X0,Y0,X1,Y1", "whwh", TRISPAWN_EMITTER_LINE},
                                {"grid:", "COLUMNS,ROWS,JITTER", "--1", TRISPAWN_EMITTER_GRID},
                                {0}};

bool ts_scan_args(ts_parser *parser, const char *units) {
    for (size_t i = 0; units[i]; i++) {
        if (i > 0 && !ts_scan_word(&parser->at, ","))
            return false;
        ts_put(&parser->canonical, i > 0 ? "," : "");
        if (!scan_arg(parser, i, units[i] == 'u' ? parser->unit : (ts_unit)units[i]))
            return false;
    }
    return ts_scan_end(&parser->at);
}

static bool scan_form(ts_parser *parser, const form *one) {
    if (!ts_scan_word(&parser->at, one->prefix))
        return false;
    parser->value->kind = one->kind;
    ts_put(&parser->canonical, one->prefix);
    return ts_scan_args(parser, one->units);
}

/* On failure the complaint lists the forms, after `others`. */
static bool parse_any_form(ts_parser *parser, const char *text, size_t spelled, const form *forms,
                           const char *others) {
    for (const form *one = forms; one->prefix; one++) {
        parser->at = text;
        parser->canonical.length = spelled;
        memset(parser->value->args, 0, sizeof parser->value->args);
        if (scan_form(parser, one))
            return true;
    }
    ts_put(&parser->complaint, others);
    for (const form *one = forms; one->prefix; one++) {
        ts_put(&parser->complaint, one[1].prefix ? ", " : " or ");
        ts_put(&parser->complaint, one->prefix);
        ts_put(&parser->complaint, one->args);
    }
    return false;
}

static bool scan_range(ts_parser *parser) {
    ts_number *args = parser->value->args;
    parser->value->kind = TRISPAWN_DISTRIBUTION_UNIFORM;
    if (!scan_arg(parser, 0, parser->unit))
        return false;
    if (!ts_scan_word(&parser->at, "..")) {
        args[1] = args[0];
        return ts_scan_end(&parser->at);
    }
    ts_put(&parser->canonical, "..");
    return scan_arg(parser, 1, parser->unit) && ts_scan_end(&parser->at);
}

bool ts_parse_distribution(ts_parser *parser) {
    const char *text = parser->at;
    size_t spelled = parser->canonical.length;
    const ts_number *args = parser->value->args;
    bool is_position = parser->unit == TS_UNIT_WIDTH || parser->unit == TS_UNIT_HEIGHT;
    if (is_position && ts_take_word(parser, "frame")) {
        parser->value->kind = TRISPAWN_DISTRIBUTION_FRAME;
        return true;
    }
    if (!scan_range(parser))
        return parse_any_form(parser, text, spelled, DISTRIBUTIONS,
                              "must be a finite number, LO..HI");
    if (args[0].percent_of == args[1].percent_of && args[0].value > args[1].value)
        return ts_complain(parser, "the range is reversed: the lower end comes first");
    /* "10..60%" reads as two percentages, which it would not be. */
    if (!args[0].percent_of && args[1].percent_of && args[0].value != 0)
        return ts_complain(parser, "needs a % on its lower end too");
    return true;
}

bool ts_parse_emitter(ts_parser *parser) {
    if (ts_take_word(parser, "none"))
        return true;
    static const char *const MASKS[] = {"image:", "alpha:", "dark:"}; /* in their kinds' order */
    for (int i = 0; i < (int)TS_COUNT_OF(MASKS); i++)
        if (ts_scan_word(&parser->at, MASKS[i])) {
            parser->value->kind = TRISPAWN_EMITTER_IMAGE + i;
            ts_put(&parser->canonical, MASKS[i]);
            return ts_take_path(parser);
        }
    return parse_any_form(parser, parser->at, 0, EMITTERS,
                          "must be none, image:FILE, alpha:FILE, dark:FILE");
}

bool ts_parse_csv(ts_parser *parser) {
    if (strcmp(parser->at, "none") != 0 && strcmp(parser->at, "-") != 0)
        return ts_take_path(parser);
    ts_put(&parser->canonical, parser->at);
    return true;
}
