#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/help.h"
#include "cli/tables/table.h"

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static trispawn_status find_command(const char *name, const cli_command **command) {
    ts_suggestion nearest = {.word = name};
    for (size_t i = 0; (*command = cli_commands[i]); i++) {
        if (strcmp(cli_commands[i]->name, name) == 0)
            return TRISPAWN_OK;
        ts_offer_name(&nearest, cli_commands[i]->name);
    }
    if (nearest.name)
        return cli_invalid("there is no command '%s'; did you mean '%s'?", name, nearest.name);
    return cli_invalid("there is no command '%s'; see 'trispawn --help'", name);
}

static trispawn_status run_command(cli_call *call, int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (is_help(words[i])) {
            cli_print_command_help(call->command);
            return TRISPAWN_OK;
        }
    TS_TRY(cli_parse_arguments(call, count, words));
    TS_TRY(cli_set_up(call));
    /* Until now there is nothing to clean up, and a signal must not wait for a picture to load. */
    ts_catch_interruptions();
    if (cli_value(call, "print-recipe")) {
        TS_TRY(cli_print_recipe(call));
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
        TS_TRY(find_command(words[1], &call->command));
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
        TS_TRY(find_command(words[0], &call->command));
        TS_TRY(run_command(call, count - 1, words + 1));
    }
    return cli_flush_stdout();
}

int main(int argc, char **argv) {
    cli_call call = {.context_desc = TRISPAWN_CONTEXT_DESC_INIT, .progress = cli_progress};
    ts_prepare_console();
    trispawn_status status = run(&call, argc - 1, argv + 1);
    int exit_status = cli_finish(status, call.context);
    cli_free_table(call.table);
    trispawn_recipe_destroy(call.recipe);
    trispawn_context_destroy(call.context);
    free(call.arguments);
    return exit_status;
}
