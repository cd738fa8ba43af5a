/* From words to flags. getopt_long is not used because it accepts abbreviations, which any new
 * flag could break. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/cli.h"
#include "core/spelling.h"

const cli_flag *const cli_scene_flags[] = {
    &(cli_flag){"preset", "PRESET", NULL, "start from a built-in scene"},
    &(cli_flag){"recipe", "FILE", NULL,
                "start from an INI file, or a PNG or SVG that trispawn wrote"},
    &(cli_flag){"print-recipe", NULL, NULL, "print the full recipe; without -o, do nothing else"},
    &(cli_flag){"device", "auto|cpu|cuda|cuda:N", "auto", "where the work runs"},
    &(cli_flag){"threads", "N", "every usable core", "CPU threads"},
    NULL};

const cli_flag cli_encoder_flag = {"encoder", "auto|stb|runs", "auto", "what compresses a PNG"};
const cli_flag cli_quality_flag = {"quality", "N", "90", "of a JPEG, from 1 to 100"};

const trispawn_option *cli_find_option(const char *name) {
    for (size_t i = 0; trispawn_option_at(i); i++)
        if (trispawn_option_at(i)->stages && strcmp(trispawn_option_at(i)->name, name) == 0)
            return trispawn_option_at(i);
    return NULL;
}

bool cli_is_switch(const trispawn_option *option) {
    return strcmp(option->syntax, "yes|no") == 0;
}

bool cli_takes(const cli_command *command, const char *name) {
    for (const cli_flag *const *flag = command->flags; flag && *flag; flag++)
        if (strcmp((*flag)->name, name) == 0)
            return false;
    return command->stages && (!command->takes || command->takes(name));
}

const cli_flag *cli_flag_at(const cli_command *command, size_t index) {
    const cli_flag *const *lists[] = {command->flags, command->rare_flags,
                                      command->stages ? cli_scene_flags : NULL};
    for (size_t i = 0; i < TS_COUNT_OF(lists); i++)
        for (const cli_flag *const *flag = lists[i]; flag && *flag; flag++)
            if ((lists[i] != cli_scene_flags || cli_takes(command, (*flag)->name)) && index-- == 0)
                return *flag;
    return NULL;
}

static const cli_flag *find_flag(const cli_command *command, const char *name) {
    size_t i = 0;
    while (cli_flag_at(command, i) && strcmp(cli_flag_at(command, i)->name, name) != 0)
        i++;
    return cli_flag_at(command, i);
}

/* Splits -oVALUE or --NAME=VALUE. *value is NULL if the word holds none. */
static void split_flag(const char *word, char *name, size_t capacity, const char **value) {
    size_t length = strcspn(word, "=");
    *value = word[length] ? word + length + 1 : NULL;
    if (word[1] == 'o' && !cli_find_option(word + 1) && strcmp(word, "-output") != 0) {
        *value = word[2] ? word + 2 + (word[2] == '=') : NULL;
        (void)snprintf(name, capacity, "output");
    } else {
        (void)snprintf(name, capacity, "%.*s", word[1] == '-' ? (int)length - 2 : 0, word + 2);
    }
}

static trispawn_status unknown_flag(const cli_command *command, const char *word) {
    char name[32];
    const char *start = word + strspn(word, "-");
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    ts_suggestion nearest = {.word = name};
    for (size_t i = 0; cli_flag_at(command, i); i++)
        ts_offer_name(&nearest, cli_flag_at(command, i)->name);
    for (size_t i = 0; trispawn_option_at(i); i++)
        if (trispawn_option_at(i)->stages && cli_takes(command, trispawn_option_at(i)->name))
            ts_offer_name(&nearest, trispawn_option_at(i)->name);
    if (nearest.name)
        return cli_invalid("%s has no option '%s'; did you mean --%s?", command->name, word,
                           nearest.name);
    return cli_invalid("%s has no option '%s'; see 'trispawn %s --help'", command->name, word,
                       command->name);
}

/* Reads the flag at **words and its value, and leaves *words at the last word used. */
static trispawn_status parse_flag(cli_call *call, char ***words, char **end) {
    const cli_command *command = call->command;
    const char *word = **words, *value;
    char name[32];
    split_flag(word, name, sizeof name, &value);
    const cli_flag *flag = find_flag(command, name);
    const trispawn_option *option =
        !flag && cli_takes(command, name) ? cli_find_option(name) : NULL;
    if (!flag && !option)
        return unknown_flag(command, word);
    const char *next = *words + 1 < end ? (*words)[1] : NULL;
    if (flag && !flag->syntax) {
        if (value)
            return cli_invalid("--%s takes no value", name);
        value = "yes";
    } else if (!value && option && cli_is_switch(option)) {
        bool spelled = next && (strcmp(next, "yes") == 0 || strcmp(next, "no") == 0);
        value = spelled ? *++*words : "yes";
    } else if (!value) {
        const char *syntax = flag ? flag->syntax : option->syntax;
        if (!next || strncmp(next, "--", 2) == 0)
            return cli_invalid("%s needs a value: %s%s", word, syntax,
                               strstr(syntax, "COLOR") ? " (quote '#rrggbb' from the shell)" : "");
        value = *++*words;
    }
    call->arguments[call->argument_count++] =
        (cli_argument){flag ? flag->name : option->name, value, option != NULL};
    return TRISPAWN_OK;
}

trispawn_status cli_parse_arguments(cli_call *call, int count, char **words) {
    call->arguments = calloc((size_t)count + 1, sizeof *call->arguments);
    if (!call->arguments)
        return cli_no_memory();
    bool flags_ended = false;
    for (char **end = words + count; words < end; words++) {
        if (!flags_ended && strcmp(*words, "--") == 0)
            flags_ended = true;
        else if (!flags_ended && (*words)[0] == '-' && (*words)[1])
            TS_TRY(parse_flag(call, &words, end));
        else if (call->command->takes_file && !call->file)
            call->file = *words;
        else
            return cli_invalid("'%s' was not expected; usage: trispawn %s %s", *words,
                               call->command->name, call->command->usage);
    }
    return TRISPAWN_OK;
}

const char *cli_value(const cli_call *call, const char *name) {
    for (size_t i = call->argument_count; i-- > 0;)
        if (strcmp(call->arguments[i].name, name) == 0)
            return call->arguments[i].value;
    return NULL;
}

trispawn_status cli_required(const cli_call *call, const char *name, const char **value) {
    *value = cli_value(call, name);
    if (*value)
        return TRISPAWN_OK;
    bool is_output = strcmp(name, "output") == 0;
    return cli_invalid("%s%s is needed; usage: trispawn %s %s", is_output ? "-o" : "--",
                       is_output ? "" : name, call->command->name, call->command->usage);
}

bool cli_read_integer(const char *text, uint64_t *value) {
    return ts_scan_integer(&text, true, value) && ts_scan_end(&text);
}

trispawn_status cli_number(const cli_call *call, const char *name, double lo, double hi,
                           double *value) {
    const char *text = cli_value(call, name);
    char *end;
    if (!text)
        return TRISPAWN_OK;
    double number = strtod(text, &end);
    bool percent = hi <= 1 && *end == '%';
    number /= percent ? 100 : 1;
    if (end == text || end[percent] || !(number >= lo && number <= hi))
        return cli_invalid("%s is '%s', but must be a number from %g to %g", name, text, lo, hi);
    *value = number;
    return TRISPAWN_OK;
}

trispawn_status cli_only_for(const cli_call *call, const char *name, bool applies,
                             const char *what) {
    return applies || !cli_value(call, name) ? TRISPAWN_OK
                                             : cli_invalid("--%s is only for %s", name, what);
}

trispawn_status cli_integer(const cli_call *call, const char *name, uint64_t lo, uint64_t hi,
                            uint64_t *value) {
    const char *text = cli_value(call, name);
    uint64_t number;
    if (!text)
        return TRISPAWN_OK;
    if (!cli_read_integer(text, &number) || number < lo || number > hi)
        return cli_invalid("%s is '%s', but must be a whole number from %" PRIu64 " to %" PRIu64,
                           name, text, lo, hi);
    *value = number;
    return TRISPAWN_OK;
}

trispawn_status cli_refuse(const char *name, const char *text, const char *words,
                           const char *complaint) {
    char message[TS_REFUSAL_BYTES];
    const ts_refusal refusal = {.name = name, .text = text, .complaint = complaint, .words = words};
    return cli_invalid("%s", ts_describe_refusal(&refusal, message));
}

trispawn_status cli_choice(const cli_call *call, const char *name, const char *const *choices,
                           int *value) {
    const char *text = cli_value(call, name);
    if (!text)
        return TRISPAWN_OK;
    char list[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return TRISPAWN_OK;
        }
        size_t length = strlen(list);
        (void)snprintf(list + length, sizeof list - length, "%s%s", i ? "|" : "", choices[i]);
    }
    char complaint[sizeof list + 16];
    (void)snprintf(complaint, sizeof complaint, "must be one of %s", list);
    return cli_refuse(name, text, list, complaint);
}

trispawn_status cli_encode_flags(const cli_call *call, trispawn_encode_desc *desc) {
    static const char *const ENCODERS[] = {[TRISPAWN_ENCODER_AUTO] = "auto",
                                           [TRISPAWN_ENCODER_STB] = "stb",
                                           [TRISPAWN_ENCODER_RUNS] = "runs",
                                           NULL};
    int encoder = (int)desc->encoder;
    uint64_t quality = desc->jpeg_quality;
    TS_TRY(cli_choice(call, "encoder", ENCODERS, &encoder));
    TS_TRY(cli_integer(call, "quality", 1, 100, &quality));
    TS_TRY(cli_only_for(call, "quality", desc->format == TRISPAWN_FORMAT_JPEG,
                        "a JPEG, GIF, WebP or video"));
    desc->encoder = (trispawn_encoder)encoder;
    desc->jpeg_quality = (uint32_t)quality;
    return TRISPAWN_OK;
}
