/* Texts made from the tables of commands, flags, options, presets and palettes. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/cli.h"

void cli_print_help(void);
void cli_print_command_help(const cli_command *command);
void cli_print_man_page(void);
void cli_print_completion(void);

/* How a listing is set: for a terminal, or in roff. */
typedef struct cli_style {
    void (*heading)(const char *title);
    void (*item)(const char *term, const char *meaning);
} cli_style;

void cli_list_flags(const cli_style *style, const cli_flag *const *flags);

/* The flags of a scene, and then the recipe's options under a heading for each topic. */
void cli_list_options(const cli_style *style, const cli_command *command);

/* The forms of values, the palettes and the presets. */
void cli_list_values(const cli_style *style);

extern const char cli_summary[], cli_precedence[], cli_exit_statuses[];

#endif
