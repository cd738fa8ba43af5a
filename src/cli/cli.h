/* What the commands share. The command line uses the library only through its public header. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <stdbool.h>
#include <trispawn.h>

#define CLI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CLI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns a failed status to the caller. Not for use while a resource is held. */
#define CLI_TRY(call)                                                                              \
    do {                                                                                           \
        trispawn_status cli_status_ = (call);                                                      \
        if (cli_status_ != TRISPAWN_OK)                                                            \
            return cli_status_;                                                                    \
    } while (0)

typedef struct cli_call cli_call;

/* A flag that is no part of a recipe. Help, the man page and completion are made from these. */
typedef struct cli_flag {
    const char *name;          /* without the dashes; "output" is also -o */
    const char *syntax;        /* such as "N" or "auto|stb|runs"; NULL for a switch */
    const char *default_value; /* NULL for none */
    const char *help;
} cli_flag;

typedef struct cli_command {
    const char *name;
    const char *usage;            /* what follows the name, such as "[options] -o DIR" */
    const char *summary;          /* a few words */
    const char *example;          /* what follows the name */
    const cli_flag *const *flags; /* ends with NULL */
    /* The trispawn_stage bits of the recipe's options that it takes. With any, it also takes
     * --preset, --recipe, --print-recipe, --device and --threads. */
    uint32_t stages;
    bool takes_file; /* one argument that is not a flag */
    /* NULL, or changes call->context_desc before the context is made and CUDA starts. */
    trispawn_status (*choose_device)(cli_call *call);
    /* A failure that cli_fail has not reported is taken from call->context. The exit status is 2
     * for TRISPAWN_ERROR_INVALID and 1 for the rest. */
    trispawn_status (*run)(cli_call *call);
} cli_command;

typedef struct cli_argument {
    const char *name, *value;
    bool in_recipe; /* one of the library's options, not a cli_flag */
} cli_argument;

/* One run of a command. */
struct cli_call {
    const cli_command *command;
    const char *file;
    cli_argument *arguments;
    size_t argument_count;
    trispawn_context_desc context_desc; /* from --device and --threads, for further contexts */
    trispawn_context *context;          /* its progress callback is cli_progress */
    trispawn_recipe *recipe;            /* the preset, then the recipe, then the flags */
};

/* commands.c */

extern const cli_command *const cli_commands[]; /* ends with NULL */
extern const cli_command cli_render, cli_spawn, cli_draw, cli_batch, cli_animate, cli_devices;

/* flags.c */

extern const cli_flag *const cli_scene_flags[]; /* those of every command with stages */
extern const cli_flag cli_encoder_flag, cli_quality_flag;

trispawn_status cli_parse_arguments(cli_call *call, int count, char **words);

/* The last value given for a flag or an option ("yes" for a switch), or else NULL. */
const char *cli_value(const cli_call *call, const char *name);

/* The same for a flag that must be given. */
trispawn_status cli_required(const cli_call *call, const char *name, const char **value);

/* These two leave *value alone if the flag was not given. `choices` ends with NULL. */
trispawn_status cli_integer(const cli_call *call, const char *name, uint64_t lo, uint64_t hi,
                            uint64_t *value);
trispawn_status cli_choice(const cli_call *call, const char *name, const char *const *choices,
                           int *value);

/* Applies --encoder and --quality. */
trispawn_status cli_encode_flags(const cli_call *call, trispawn_encode_desc *desc);

/* The option of a recipe that is a flag of this name, or NULL. */
const trispawn_option *cli_find_option(const char *name);
bool cli_is_switch(const trispawn_option *option);

/* setup.c */

/* Makes call->context and call->recipe. */
trispawn_status cli_set_up(cli_call *call);

/* After a try with frames in *memory: whether the GPU has failed at a job that --device leaves the
 * CPU free to do. If so, *memory becomes the host. */
bool cli_falls_back(const cli_call *call, trispawn_status status, trispawn_memory *memory);

/* Whether the recipe names a CSV file in place of a scene. */
bool cli_draws_csv(const cli_call *call);

/* The trispawn_stage bits of the options that its picture depends on. */
uint32_t cli_stages_drawn(const cli_call *call);

trispawn_status cli_print_recipe(const cli_call *call);

/* The full recipe as INI text, which the caller frees. */
trispawn_status cli_recipe_text(const trispawn_recipe *recipe, char **text);

/* picture_notes.c */

/* Tells of pictures that the recipe uses in a way which is seldom meant. */
trispawn_status cli_note_pictures(const cli_call *call);

/* terminal.c: any thread may call these. */

/* Prints one line on stderr. */
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);

/* The same for a failure; only the first is printed. */
__attribute__((format(printf, 1, 2))) void cli_error(const char *format, ...);
#define cli_fail(status, ...) (cli_error(__VA_ARGS__), status)
#define cli_invalid(...) cli_fail(TRISPAWN_ERROR_INVALID, __VA_ARGS__)
#define cli_no_memory() cli_fail(TRISPAWN_ERROR_MEMORY, "out of memory")

/* Ctrl-C, SIGTERM and SIGHUP only set a flag, so that a command can clean up and return
 * TRISPAWN_CANCELLED; cli_finish then ends the process with that signal. */
void cli_catch_signals(void);
bool cli_interrupted(void);

/* Makes a closed pipe and a file size limit errors of writing, and not signals. */
void cli_catch_write_errors(void);

/* A trispawn_progress_fn: once work has taken half a second, it shows `done` on a terminal after
 * `label`, a string or NULL. It returns nonzero after an interruption. */
int cli_progress(void *label, double done);

/* Clears the progress line, reports a failure that was not reported, and gives the exit status. */
int cli_finish(trispawn_status status, const trispawn_context *context);

/* sink.c */

/* A file that appears whole or not at all, or stdout for the path "-". */
typedef struct cli_sink {
    trispawn_context *context;
    trispawn_output *file; /* NULL for stdout */
} cli_sink;

/* It refuses to send `binary` data to a terminal. */
trispawn_status cli_sink_open(cli_sink *sink, trispawn_context *context, const char *path,
                              bool binary);

/* Reports a failure to write what printf sent to stdout. */
trispawn_status cli_flush_stdout(void);

/* Unbuffered. It returns TRISPAWN_CANCELLED after an interruption. */
trispawn_status cli_sink_write(cli_sink *sink, const void *data, size_t bytes);

/* Keeps the file if `status` is TRISPAWN_OK, else discards it, and returns the final status. */
trispawn_status cli_sink_close(cli_sink *sink, trispawn_status status);

/* Whether `path` is "-" or the like of /dev/null, which has no extension to name a format. */
bool cli_is_stream(const char *path);

/* Whether `path` ends with `extension`, such as ".svg", in any letter case. */
bool cli_has_extension(const char *path, const char *extension);

#endif
