/* From flags to a context and a recipe. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>

#include "cli/picture.h"

static trispawn_status read_device(cli_call *call) {
    const char *text = cli_value(call, "device");
    trispawn_context_desc *desc = &call->context_desc;
    uint64_t index;
    if (!text || strcasecmp(text, "auto") == 0)
        return TRISPAWN_OK;
    desc->device = strcasecmp(text, "cpu") == 0 ? TRISPAWN_DEVICE_CPU : TRISPAWN_DEVICE_CUDA;
    if (desc->device == TRISPAWN_DEVICE_CPU || strcasecmp(text, "cuda") == 0)
        return TRISPAWN_OK;
    if (strncasecmp(text, "cuda:", 5) != 0 ||
        trispawn_parse_integer(call->context, text + 5, &index) != TRISPAWN_OK || index > INT32_MAX)
        return cli_invalid("device is '%s', but must be auto, cpu, cuda or cuda:N", text);
    desc->cuda_device = (int32_t)index;
    return TRISPAWN_OK;
}

static trispawn_status set_random_seed(cli_call *call) {
    uint64_t seed;
    char text[TRISPAWN_NUMBER_BYTES];
    if (getentropy(&seed, sizeof seed) != 0)
        return cli_fail(TRISPAWN_ERROR_UNAVAILABLE, "cannot pick a seed: %s", strerror(errno));
    (void)trispawn_format_integer(text, seed);
    return trispawn_recipe_set(call->context, call->recipe, "seed", text);
}

static bool asks_for_random_seed(const char *name, const char *value) {
    return value && strcmp(name, "seed") == 0 && strcasecmp(value, "random") == 0;
}

/* A pipe cannot be named in a recipe, which records "-" for it. */
static trispawn_status record_csv(cli_call *call) {
    struct stat about;
    const char *file = strcmp(call->file, "none") == 0 ? "./none" : call->file;
    if (stat(file, &about) == 0 && !S_ISREG(about.st_mode))
        file = "-";
    return trispawn_recipe_set(call->context, call->recipe, "csv", file);
}

static bool starts_layer(const cli_argument *argument) {
    return strcmp(argument->name, "layer") == 0;
}

/* Whatever their order: the last preset, then the recipes, then the other flags. */
static trispawn_status apply_flags(cli_call *call, const cli_argument *first,
                                   const cli_argument *end) {
    const char *preset = NULL;
    for (const cli_argument *argument = first; argument < end; argument++)
        preset = strcmp(argument->name, "preset") == 0 ? argument->value : preset;
    if (preset)
        CLI_TRY(trispawn_recipe_preset(call->context, call->recipe, preset));
    for (const cli_argument *argument = first; argument < end; argument++)
        if (strcmp(argument->name, "recipe") == 0)
            CLI_TRY(trispawn_recipe_load(call->context, call->recipe,
                                         strcmp(argument->value, "-") ? argument->value
                                                                      : "/dev/stdin"));
    for (const cli_argument *argument = first; argument < end; argument++)
        if (asks_for_random_seed(argument->name, argument->value))
            CLI_TRY(set_random_seed(call));
        else if (argument->in_recipe)
            CLI_TRY(
                trispawn_recipe_set(call->context, call->recipe, argument->name, argument->value));
    return TRISPAWN_OK;
}

static trispawn_status build_recipe(cli_call *call) {
    const cli_argument *first = call->arguments, *last = first + call->argument_count;
    CLI_TRY(trispawn_recipe_create(call->context, &call->recipe));
    for (const cli_argument *end = first;; first = ++end) {
        while (end < last && !starts_layer(end))
            end++;
        CLI_TRY(apply_flags(call, first, end));
        CLI_TRY(trispawn_recipe_set(call->context, call->recipe, "layer",
                                    end < last ? end->value : "all"));
        if (end == last)
            return call->file ? record_csv(call) : TRISPAWN_OK;
    }
}

bool cli_falls_back(const cli_call *call, trispawn_status status, trispawn_memory *memory) {
    if (call->context_desc.device != TRISPAWN_DEVICE_AUTO || *memory != TRISPAWN_MEMORY_DEVICE ||
        (status != TRISPAWN_ERROR_MEMORY && status != TRISPAWN_ERROR_CUDA))
        return false;
    *memory = TRISPAWN_MEMORY_HOST;
    return true;
}

bool cli_draws_csv(const cli_call *call) {
    return strcmp(trispawn_recipe_get(call->recipe, "csv"), "none") != 0;
}

uint32_t cli_stages_drawn(const cli_call *call) {
    return TRISPAWN_STAGE_DRAW | (cli_draws_csv(call) ? 0 : TRISPAWN_STAGE_SPAWN);
}

/* Every command takes every option, so that one list of them serves a whole script. */
static void note_options(const cli_call *call) {
    uint32_t stages = call->command->stages & cli_stages_drawn(call);
    for (size_t i = 0; i < call->argument_count; i++) {
        const cli_argument *argument = &call->arguments[i];
        if (argument->in_recipe && !(cli_find_option(argument->name)->stages & stages) &&
            !(strcmp(argument->name, "wrap") == 0 && trispawn_recipe_version(call->recipe) > 1))
            cli_note("--%s has no effect on %s", argument->name,
                     cli_draws_csv(call) ? "a CSV file" : call->command->name);
    }
    if (asks_for_random_seed("seed", cli_value(call, "seed")))
        cli_note("seed %s", trispawn_recipe_get(call->recipe, "seed"));
}

/* A first context reads the options, so that a mistake in them does not wait for CUDA to start. */
trispawn_status cli_set_up(cli_call *call) {
    uint64_t threads = 0;
    CLI_TRY(trispawn_context_create(NULL, &call->context));
    if (!call->command->stages)
        return TRISPAWN_OK;
    CLI_TRY(read_device(call));
    CLI_TRY(cli_integer(call, "threads", 1, TRISPAWN_MAX_THREADS, &threads));
    call->context_desc.threads = (uint32_t)threads;
    trispawn_set_progress(call->context, cli_progress, "reading");
    CLI_TRY(build_recipe(call));
    if (call->command->choose_device)
        CLI_TRY(call->command->choose_device(call));
    trispawn_context_destroy(call->context);
    CLI_TRY(trispawn_context_create(&call->context_desc, &call->context));
    trispawn_set_progress(call->context, cli_progress, NULL);
    note_options(call);
    return cli_note_pictures(call);
}

trispawn_status cli_recipe_text(const trispawn_recipe *recipe, char **text) {
    size_t bytes = trispawn_recipe_write(recipe, NULL, 0) + 1;
    *text = malloc(bytes);
    if (!*text)
        return cli_no_memory();
    (void)trispawn_recipe_write(recipe, *text, bytes);
    return TRISPAWN_OK;
}

trispawn_status cli_print_recipe(const cli_call *call) {
    const char *output = cli_value(call, "output");
    if (output && strcmp(output, "-") == 0)
        return cli_invalid("--print-recipe and '-o -' cannot share stdout");
    cli_picture picture;
    CLI_TRY(cli_resolve(call, cli_stages_drawn(call), &picture));
    char *text;
    CLI_TRY(cli_recipe_text(call->recipe, &text));
    (void)fputs(text, stdout);
    free(text);
    return cli_flush_stdout();
}
