/* What the commands share. The command uses the public header, and the plumbing of core/. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "core/backend.h"
#include "core/paths.h"
#include "core/text.h"

typedef struct cli_call cli_call;
typedef struct cli_table cli_table;

enum { CLI_BOTH_STAGES = TRISPAWN_STAGE_SPAWN | TRISPAWN_STAGE_DRAW };

/* A flag that is no part of a recipe. Help, the man page and completion are made from these. */
typedef struct cli_flag {
    const char *name;          /* without the dashes; "output" is also -o */
    const char *syntax;        /* such as "N" or "auto|stb|runs"; NULL for a switch */
    const char *default_value; /* NULL for none */
    const char *help;
} cli_flag;

typedef struct cli_command {
    const char *name;
    const char *usage;                 /* what follows the name, such as "[options] -o DIR" */
    const char *summary;               /* a few words */
    const char *example;               /* what follows the name */
    const cli_flag *const *flags;      /* ends with NULL */
    const cli_flag *const *rare_flags; /* NULL, or the same for those that help lists last */
    /* The trispawn_stage bits of the recipe's options that it takes. With any, it also takes
     * --preset, --recipe, --print-recipe, --device and --threads. */
    uint32_t stages;
    const char *first_topic; /* of the options in its help, or NULL */
    /* NULL, or whether it takes this one of those options and flags after all. */
    bool (*takes)(const char *name);
    bool takes_file;      /* one argument that is not a flag */
    bool file_is_picture; /* and not a table */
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
    cli_table *table;                   /* that the recipe names, once it has been read; or NULL */
    trispawn_progress_fn progress; /* cli_progress, unless the call is a part of a larger one */
    double reveal; /* above 0: the frames over which carried shapes appear, one by one */
};

/* commands.c */

extern const cli_command *const cli_commands[]; /* ends with NULL */
extern const cli_command cli_render, cli_fit, cli_spawn, cli_draw, cli_batch, cli_animate,
    cli_devices;

/* flags.c */

extern const cli_flag *const cli_scene_flags[]; /* those of every command with stages */
extern const cli_flag cli_encoder_flag, cli_quality_flag;

/* Flag `index` of all that a command takes, or NULL past the last. */
const cli_flag *cli_flag_at(const cli_command *command, size_t index);
trispawn_status cli_parse_arguments(cli_call *call, int count, char **words);

/* The last value given for a flag or an option ("yes" for a switch), or else NULL. */
const char *cli_value(const cli_call *call, const char *name);

/* The same for a flag that must be given. */
trispawn_status cli_required(const cli_call *call, const char *name, const char **value);

/* These three leave *value alone if the flag was not given. `choices` ends with NULL. */
trispawn_status cli_integer(const cli_call *call, const char *name, uint64_t lo, uint64_t hi,
                            uint64_t *value);
trispawn_status cli_number(const cli_call *call, const char *name, double lo, double hi,
                           double *value);
trispawn_status cli_choice(const cli_call *call, const char *name, const char *const *choices,
                           int *value);

/* Fails with the complaint, or with a suggestion if `text` is near one of `words`. */
trispawn_status cli_refuse(const char *name, const char *text, const char *words,
                           const char *complaint);

/* Applies --encoder and --quality to a request that has its format. */
trispawn_status cli_encode_flags(const cli_call *call, trispawn_encode_desc *desc);
/* Refuses a flag that was given, unless it `applies` to the output. `what` it is for. */
trispawn_status cli_only_for(const cli_call *call, const char *name, bool applies,
                             const char *what);
/* Whether all of `text` is a whole number. */
bool cli_read_integer(const char *text, uint64_t *value);

/* The option of a recipe that is a flag of this name, or NULL. */
const trispawn_option *cli_find_option(const char *name);
/* Whether the command has a recipe's option or a scene's flag, and no flag of its own hides it. */
bool cli_takes(const cli_command *command, const char *name);
bool cli_is_switch(const trispawn_option *option);

/* setup.c */

/* Makes call->context and call->recipe. */
trispawn_status cli_set_up(cli_call *call);

/* Whether the recipe names a table, or carries shapes, in place of a scene. */
bool cli_draws_table(const cli_call *call);
trispawn_status cli_print_recipe(cli_call *call);
/* The full recipe as INI text, which the caller frees. */
trispawn_status cli_recipe_text(const trispawn_recipe *recipe, char **text);

/* requests.c */

/* Resolves call->recipe, and reads its table if it has one. */
trispawn_status cli_resolve(cli_call *call, trispawn_requests *requests);
/* After that, any thread may resolve a copy of the recipe with another time or scene. */
trispawn_status cli_resolve_copy(const cli_call *call, trispawn_context *context,
                                 const trispawn_recipe *recipe, trispawn_requests *requests);
/* The particles of all the layers' scenes, or UINT64_MAX if there are more. */
uint64_t cli_count_of(const trispawn_requests *requests);
/* Sets requests->frame.memory, for drawing it `frames` times. */
trispawn_status cli_choose_memory(trispawn_context *context, trispawn_requests *requests,
                                  uint64_t frames);

static inline trispawn_status cli_draw_requests(trispawn_context *context,
                                                const trispawn_requests *requests,
                                                const trispawn_frame *frame) {
    return trispawn_draw_layers(context, &requests->draw, requests->layers, requests->layer_count,
                                frame);
}

/* picture_notes.c */

/* Tells of pictures that the recipe uses in a way which is seldom meant. */
void cli_note_pictures(const trispawn_requests *requests);

/* terminal.c: any thread may call these. */

/* Prints one line on stderr. */
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);

/* The same for a failure; only the first is printed. */
__attribute__((format(printf, 1, 2))) void cli_error(const char *format, ...);
#define cli_fail(status, ...) (cli_error(__VA_ARGS__), status)
#define cli_invalid(...) cli_fail(TRISPAWN_ERROR_INVALID, __VA_ARGS__)
#define cli_no_memory() cli_fail(TRISPAWN_ERROR_MEMORY, "out of memory")

/* Fails with a message if `error`, an errno, is not 0. `doing` comes before the path. */
trispawn_status cli_check_file(int error, const char *doing, const char *path);

/* The name under which `path` is read, where "-" is stdin. */
static inline const char *cli_input_path(const char *path) {
    return strcmp(path, "-") ? path : "/dev/stdin";
}

/* A trispawn_progress_fn: once work has taken half a second, it shows `done` on a terminal after
 * `label`, a string or NULL. It returns nonzero after an interruption. */
int cli_progress(void *label, double done);

/* Clears the progress line, reports a failure that was not reported, and gives the exit status. */
int cli_finish(trispawn_status status, const trispawn_context *context);

/* sink.c */

/* A file that appears whole or not at all, stdout for the path "-", or a function. */
typedef struct cli_sink {
    trispawn_context *context;
    trispawn_output *file;
    trispawn_status (*write)(void *user, const void *data, size_t bytes);
    void *user;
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

/* Writes a whole file in one go. */
trispawn_status cli_write_file(trispawn_context *context, const char *path, const void *data,
                               size_t bytes);

/* Growing memory. Start it as {0}, and free `data`. */
typedef struct cli_bytes {
    char *data;
    size_t count, capacity;
} cli_bytes;

/* For `count` more bytes. */
trispawn_status cli_make_room(cli_bytes *bytes, size_t count);
trispawn_status cli_append(cli_bytes *bytes, const void *data, size_t count);
/* Replaces the bytes with up to `most` of a file's, and a terminator that is not counted. A file
 * that is missing has none. */
trispawn_status cli_read_file(const char *path, size_t most, cli_bytes *bytes);

/* Whether `path` is "-" or the like of /dev/null, which has no extension to name a format. */
bool cli_is_stream(const char *path);

/* Whether it is a folder already, or else does not look like a file's name. */
bool cli_is_folder_name(const char *path);
/* Whether `path` ends with `extension`, such as "svg", in any letter case. */
bool cli_has_extension(const char *path, const char *extension);

#endif
