#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/help.h"

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static trispawn_status find_command(const char *name, const cli_command **command) {
    for (size_t i = 0; cli_commands[i]; i++)
        if (strcmp(cli_commands[i]->name, name) == 0) {
            *command = cli_commands[i];
            return TRISPAWN_OK;
        }
    return cli_invalid("there is no command '%s'; see 'trispawn --help'", name);
}

static trispawn_status run_command(cli_call *call, int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (is_help(words[i])) {
            cli_print_command_help(call->command);
            return TRISPAWN_OK;
        }
    CLI_TRY(cli_parse_arguments(call, count, words));
    CLI_TRY(cli_set_up(call));
    /* Until now there is nothing to clean up, and a signal must not wait for a picture to load. */
    cli_catch_signals();
    if (cli_value(call, "print-recipe")) {
        CLI_TRY(cli_print_recipe(call));
        if (!cli_value(call, "output"))
            return TRISPAWN_OK;
    }
    return call->command->run(call);
}

static trispawn_status run(cli_call *call, int count, char **words) {
    if (count <= 0)
        return cli_invalid("a command is needed, as in 'trispawn render -o picture.png'; see "
                           "'trispawn --help'");
    bool help = is_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && count > 1) {
        CLI_TRY(find_command(words[1], &call->command));
        cli_print_command_help(call->command);
    } else if (help) {
        cli_print_help();
    } else if (strcmp(words[0], "--version") == 0) {
        printf("trispawn %s\n", trispawn_version());
    } else if (strcmp(words[0], "--man-page") == 0) {
        cli_print_man_page();
    } else if (strcmp(words[0], "--completion") == 0) {
        cli_print_completion();
    } else {
        CLI_TRY(find_command(words[0], &call->command));
        CLI_TRY(run_command(call, count - 1, words + 1));
    }
    return cli_flush_stdout();
}

int main(int argc, char **argv) {
    cli_call call = {.context_desc = TRISPAWN_CONTEXT_DESC_INIT};
    cli_catch_write_errors();
    trispawn_status status = run(&call, argc - 1, argv + 1);
    int exit_status = cli_finish(status, call.context);
    trispawn_recipe_destroy(call.recipe);
    trispawn_context_destroy(call.context);
    free(call.arguments);
    return exit_status;
}
