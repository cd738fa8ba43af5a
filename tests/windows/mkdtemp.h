/* For the test of the pinned hashes. Windows has no /tmp, and cannot remove the working folder. */
#include <direct.h>
#include <string.h>
#include <unistd.h>

#define mkdir(name, mode) _mkdir(name)
#define mkdtemp(name) (_mkdir(strcpy(name, "hashes")) == 0)
#define rmdir(name) (strcmp(name, "hashes") == 0 ? 0 : _rmdir(name))
