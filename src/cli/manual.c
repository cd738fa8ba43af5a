/* The man page and the shell's completion. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "cli/help.h"

static void put_roff(const char *text) {
    for (; *text; text++) {
        if (*text == '\'')
            (void)fputs("\\(aq", stdout);
        else
            printf("%s%c", *text == '-' || *text == '\\' ? "\\" : "", *text);
    }
}

static void roff_heading(const char *title) {
    (void)fputs(".SH ", stdout);
    for (; *title; title++)
        putchar(toupper((unsigned char)*title));
    putchar('\n');
}

static void roff_item(const char *term, const char *meaning) {
    if (*term) {
        (void)fputs(".TP\n\\fB", stdout);
        put_roff(term);
        (void)fputs("\\fR\n", stdout);
    }
    (void)fputs("\\&", stdout);
    put_roff(meaning);
    putchar('\n');
}

static void roff_command(const cli_command *command, const char *words) {
    printf("\\fBtrispawn %s\\fR ", command->name);
    put_roff(words);
    putchar('\n');
}

void cli_print_man_page(void) {
    static const cli_style ROFF = {roff_heading, roff_item};
    printf(".TH TRISPAWN 1 \"\" \"trispawn %s\"\n.nh\n.ad l\n.SH NAME\ntrispawn \\- %s\n",
           trispawn_version(), cli_summary);
    puts(".SH SYNOPSIS\n.nf");
    for (size_t i = 0; cli_commands[i]; i++)
        roff_command(cli_commands[i], cli_commands[i]->usage);
    printf(".fi\n.SH DESCRIPTION\nThe same options give the same particles and pixels on every CPU "
           "and GPU.\nEach PNG carries its recipe, and a file appears whole or not at all.\n%s\n"
           "Defaults are in brackets.\n.SH COMMANDS\n",
           cli_precedence);
    for (size_t i = 0; cli_commands[i]; i++) {
        printf(".SS %s\n", cli_commands[i]->name);
        roff_item("", cli_commands[i]->summary);
        cli_list_flags(&ROFF, cli_commands[i]->flags);
        cli_list_flags(&ROFF, cli_commands[i]->rare_flags);
    }
    roff_heading("Common options");
    cli_list_options(&ROFF, &cli_render);
    cli_list_values(&ROFF);
    printf(".SH EXIT STATUS\n%s\n.SH EXAMPLES\n.nf\n", cli_exit_statuses);
    for (size_t i = 0; cli_commands[i]; i++)
        roff_command(cli_commands[i], cli_commands[i]->example);
    puts(".fi");
}

static void print_names(const char *prefix, const trispawn_builtin *(*builtin_at)(size_t)) {
    for (size_t i = 0; builtin_at(i); i++)
        printf(" %s%s", prefix, builtin_at(i)->name);
}

/* In a flag's syntax, the words in lower case stand for themselves. */
static void print_value_case(const char *name, const char *syntax) {
    if (!syntax)
        return;
    printf("    --%s) words='", name);
    if (strcmp(syntax, "PRESET") == 0)
        print_names("", trispawn_preset_at);
    for (const char *at = syntax; *at; at += *at == '|') {
        size_t length = strcspn(at, "|");
        if (strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-.") == length)
            printf(" %.*s", (int)length, at);
        at += length;
    }
    puts("' ;;");
}

static void print_command_case(const cli_command *command) {
    printf("        %s) words='--help", command->name);
    for (size_t i = 0; cli_flag_at(command, i); i++)
        printf(" --%s", cli_flag_at(command, i)->name);
    for (size_t i = 0; trispawn_option_at(i); i++)
        if (trispawn_option_at(i)->stages & command->stages &&
            cli_takes(command, trispawn_option_at(i)->name))
            printf(" --%s", trispawn_option_at(i)->name);
    puts("' ;;");
}

void cli_print_completion(void) {
    puts("# bash completion for trispawn; zsh reads it after 'autoload bashcompinit; "
         "bashcompinit'\n"
         "_trispawn() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
         "    case ${COMP_WORDS[COMP_CWORD - 1]} in");
    for (size_t i = 0; cli_commands[i]; i++)
        for (size_t k = 0; cli_flag_at(cli_commands[i], k); k++)
            print_value_case(cli_flag_at(cli_commands[i], k)->name,
                             cli_flag_at(cli_commands[i], k)->syntax);
    for (size_t i = 0; trispawn_option_at(i); i++)
        if (trispawn_option_at(i)->stages && !cli_is_switch(trispawn_option_at(i)))
            print_value_case(trispawn_option_at(i)->name, trispawn_option_at(i)->syntax);
    printf("    :) [[ ${COMP_WORDS[COMP_CWORD - 2]} =~ ^(palette|ramp)$ ]] && words='");
    print_names("", trispawn_palette_at);
    printf("' ;;\n    esac\n    if ((COMP_CWORD == 1)); then\n        words='--help --version");
    for (size_t i = 0; cli_commands[i]; i++)
        printf(" %s", cli_commands[i]->name);
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (size_t i = 0; cli_commands[i]; i++)
        print_command_case(cli_commands[i]);
    puts("        esac\n"
         "    fi\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "}\n"
         "complete -o default -F _trispawn trispawn");
}
