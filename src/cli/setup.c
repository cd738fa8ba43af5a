/* From flags to a context and a recipe. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/cli.h"

static trispawn_status read_device(cli_call *call) {
    const char *text = cli_value(call, "device");
    trispawn_context_desc *desc = &call->context_desc;
    uint64_t index;
    if (!text || strcasecmp(text, "auto") == 0)
        return TRISPAWN_OK;
    desc->device = strcasecmp(text, "cpu") == 0 ? TRISPAWN_DEVICE_CPU : TRISPAWN_DEVICE_CUDA;
    if (desc->device == TRISPAWN_DEVICE_CPU || strcasecmp(text, "cuda") == 0)
        return TRISPAWN_OK;
    /* "cpu" is never suggested: whoever typed "gpu" does not want it. */
    if (strncasecmp(text, "cuda:", 5) != 0 || !cli_read_integer(text + 5, &index) ||
        index > INT32_MAX)
        return cli_refuse("device", text, "auto cuda", "must be auto, cpu, cuda or cuda:N");
    desc->cuda_device = (int32_t)index;
    return TRISPAWN_OK;
}

static trispawn_status set_random_seed(cli_call *call) {
    uint64_t seed;
    char text[TS_NUMBER_BYTES];
    TS_TRY(cli_check_file(ts_random_bits(&seed), "pick", "a seed"));
    (void)ts_format_integer(text, seed);
    return trispawn_recipe_set(call->context, call->recipe, "seed", text);
}

static bool asks_for_random_seed(const char *name, const char *value) {
    return value && strcmp(name, "seed") == 0 && strcasecmp(value, "random") == 0;
}

/* A pipe cannot be named in a recipe, which records "-" for it. */
static trispawn_status record_csv(cli_call *call) {
    const char *file = strcmp(call->file, "none") == 0 ? "./none" : call->file;
    if (ts_inspect(file).kind > TS_REGULAR)
        file = "-";
    return trispawn_recipe_set(call->context, call->recipe, "csv", file);
}

static bool starts_layer(const cli_argument *argument) {
    return strcmp(argument->name, "layer") == 0;
}

/* A picture that replaces its recipe carries it on, but a table would not. */
static trispawn_status load_recipe(cli_call *call, const char *path) {
    const char *output = cli_value(call, "output");
    if (output && ts_are_one_file(path, output) &&
        ts_find_choice(ts_extension_of(output), "png|apng|svg") < 0)
        return cli_invalid("the output would replace the recipe %s; give it another name", path);
    return trispawn_recipe_load(call->context, call->recipe, cli_input_path(path));
}

/* Fitted shapes fill the frame that they were made for, so another size can only scale them. */
static trispawn_status set_size(cli_call *call, const char *size) {
    trispawn_context *context = call->context;
    trispawn_requests stored, asked;
    bool fitted = cli_draws_table(call) &&
                  trispawn_recipe_requests(context, call->recipe, 0, 0, &stored, sizeof stored) ==
                      TRISPAWN_OK &&
                  stored.layers->particles;
    char text[2 * TS_NUMBER_BYTES];
    (void)snprintf(text, sizeof text, "%s", trispawn_recipe_get(call->recipe, "size"));
    TS_TRY(trispawn_recipe_set(context, call->recipe, "size", size));
    if (!fitted)
        return TRISPAWN_OK;
    TS_TRY(trispawn_recipe_requests(context, call->recipe, 0, 0, &asked, sizeof asked));
    double scale = (double)asked.scenes->width / stored.scenes->width;
    double height = round(scale * stored.scenes->height);
    if (height != asked.scenes->height)
        return cli_invalid(
            "size is %s, but the shapes were fitted for %s: give %ux%.0f, or --scale", size, text,
            asked.scenes->width, height);
    if (scale != 1 && cli_value(call, "scale"))
        return cli_invalid("size and scale both enlarge fitted shapes: give one of them");
    TS_TRY(trispawn_recipe_set(context, call->recipe, "size", text));
    ts_put_float(&(ts_text){text, sizeof text, 0}, (float)scale);
    return cli_value(call, "scale") ? TRISPAWN_OK
                                    : trispawn_recipe_set(context, call->recipe, "scale", text);
}

/* Whatever their order: the last preset, then the recipes, then the other flags. */
static trispawn_status apply_flags(cli_call *call, const cli_argument *first,
                                   const cli_argument *end) {
    const char *preset = NULL;
    for (const cli_argument *argument = first; argument < end; argument++)
        preset = strcmp(argument->name, "preset") == 0 ? argument->value : preset;
    if (preset)
        TS_TRY(trispawn_recipe_preset(call->context, call->recipe, preset));
    for (const cli_argument *argument = first; argument < end; argument++)
        if (strcmp(argument->name, "recipe") == 0)
            TS_TRY(load_recipe(call, argument->value));
    for (const cli_argument *argument = first; argument < end; argument++)
        if (asks_for_random_seed(argument->name, argument->value))
            TS_TRY(set_random_seed(call));
        else if (argument->in_recipe && strcmp(argument->name, "size") == 0 && !call->file)
            TS_TRY(set_size(call, argument->value));
        else if (argument->in_recipe)
            TS_TRY(
                trispawn_recipe_set(call->context, call->recipe, argument->name, argument->value));
    return TRISPAWN_OK;
}

static trispawn_status build_recipe(cli_call *call) {
    const cli_argument *first = call->arguments, *last = first + call->argument_count;
    TS_TRY(trispawn_recipe_create(call->context, &call->recipe));
    if (call->file && !call->command->file_is_picture &&
        ts_find_choice(ts_extension_of(call->file), "png|svg") >= 0) { /* it carries its table */
        TS_TRY(load_recipe(call, call->file));
        call->file = NULL;
    }
    for (const cli_argument *end = first;; first = ++end) {
        while (end < last && !starts_layer(end))
            end++;
        TS_TRY(apply_flags(call, first, end));
        TS_TRY(trispawn_recipe_set(call->context, call->recipe, "layer",
                                   end < last ? end->value : "all"));
        if (end == last)
            return call->file && !call->command->file_is_picture ? record_csv(call) : TRISPAWN_OK;
    }
}

bool cli_draws_table(const cli_call *call) {
    return strcmp(trispawn_recipe_get(call->recipe, "csv"), "none") != 0;
}

/* Every command takes every option, so that one list of them serves a whole script. */
static void note_options(const cli_call *call) {
    for (size_t i = 0; i < call->argument_count; i++) {
        const cli_argument *argument = &call->arguments[i];
        if (argument->in_recipe && strcmp(argument->name, "wrap") != 0 &&
            !(cli_find_option(argument->name)->stages & call->command->stages))
            cli_note("--%s has no effect on %s", argument->name, call->command->name);
    }
    if (asks_for_random_seed("seed", cli_value(call, "seed")))
        cli_note("seed %s", trispawn_recipe_get(call->recipe, "seed"));
}

/* A first context reads the options, so that a mistake in them does not wait for CUDA to start. */
trispawn_status cli_set_up(cli_call *call) {
    uint64_t threads = 0;
    TS_TRY(trispawn_context_create(NULL, &call->context));
    if (!call->command->stages)
        return TRISPAWN_OK;
    TS_TRY(read_device(call));
    TS_TRY(cli_integer(call, "threads", 1, TRISPAWN_MAX_THREADS, &threads));
    call->context_desc.threads = (uint32_t)threads;
    trispawn_set_progress(call->context, cli_progress, "reading");
    TS_TRY(build_recipe(call));
    if (call->command->choose_device)
        TS_TRY(call->command->choose_device(call));
    trispawn_context_destroy(call->context);
    TS_TRY(trispawn_context_create(&call->context_desc, &call->context));
    trispawn_set_progress(call->context, cli_progress, NULL);
    note_options(call);
    const char *output = cli_value(call, "output");
    return trispawn_recipe_set_output(call->context, call->recipe,
                                      output && !cli_is_stream(output) ? output : "");
}

trispawn_status cli_recipe_text(const trispawn_recipe *recipe, char **text) {
    size_t bytes = trispawn_recipe_write(recipe, NULL, 0) + 1;
    *text = malloc(bytes);
    if (!*text)
        return cli_no_memory();
    (void)trispawn_recipe_write(recipe, *text, bytes);
    return TRISPAWN_OK;
}

/* What is printed is for the working folder. */
trispawn_status cli_print_recipe(cli_call *call) {
    const char *output = cli_value(call, "output");
    if (output && strcmp(output, "-") == 0)
        return cli_invalid("--print-recipe and '-o -' cannot share stdout");
    trispawn_requests requests;
    trispawn_recipe *printed;
    char *text = NULL;
    TS_TRY(trispawn_recipe_requests(call->context, call->recipe, CLI_BOTH_STAGES, 0, &requests,
                                    sizeof requests));
    TS_TRY(trispawn_recipe_clone(call->context, call->recipe, &printed));
    trispawn_status status = trispawn_recipe_set_output(call->context, printed, "");
    if (status == TRISPAWN_OK)
        status = cli_recipe_text(printed, &text);
    trispawn_recipe_destroy(printed);
    TS_TRY(status);
    (void)fputs(text, stdout);
    free(text);
    return cli_flush_stdout();
}
