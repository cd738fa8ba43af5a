/* Exports the command's main, which is hidden, from a Linux wheel's library. command.c calls it. */
#include <trispawn/context.h>

int main(int argc, char **argv);

TRISPAWN_API int trispawn_main(int argc, char **argv) {
    return main(argc, argv);
}
