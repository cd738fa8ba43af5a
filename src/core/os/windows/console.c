/* The command's arguments, Ctrl-C, standard streams and clock. */
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/os/windows/system.h"

static atomic_bool interrupted;
static UINT code_page; /* the console's own, which outlives us, or 0 */

int main(int argc, char **argv);

/* The program starts here, since main's own arguments would have lost all but one script. */
int wmain(int count, wchar_t **wide_words) {
    char **words = calloc((size_t)count + 1, sizeof *words);
    for (int i = 0; words && i < count; i++) {
        int bytes = WideCharToMultiByte(CP_UTF8, 0, wide_words[i], -1, NULL, 0, NULL, NULL);
        if (!(words[i] = malloc((size_t)bytes)))
            return EXIT_FAILURE;
        (void)WideCharToMultiByte(CP_UTF8, 0, wide_words[i], -1, words[i], bytes, NULL, NULL);
    }
    return words ? main(count, words) : EXIT_FAILURE;
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static void restore_console(void) {
    (void)fflush(NULL);
    if (code_page)
        (void)SetConsoleOutputCP(code_page);
}

static BOOL WINAPI restore_and_die(DWORD event) {
    (void)event;
    if (code_page)
        (void)SetConsoleOutputCP(code_page);
    return FALSE;
}

void ts_prepare_console(void) {
    for (int stream = 0; stream <= 2; stream++)
        (void)_setmode(stream, _O_BINARY);
    /* Or each byte of a message would be written alone. */
    (void)setvbuf(stderr, NULL, _IOFBF, 1 << 12);
    DWORD mode;
    if (GetConsoleMode(handle_of(stderr), &mode))
        (void)SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    if ((ts_is_terminal(stdout) || ts_is_terminal(stderr)) && GetConsoleOutputCP() != CP_UTF8) {
        code_page = GetConsoleOutputCP();
        (void)SetConsoleOutputCP(CP_UTF8);
        (void)SetConsoleCtrlHandler(restore_and_die, TRUE);
        (void)atexit(restore_console);
    }
}

static void die(void) {
    (void)restore_and_die(CTRL_C_EVENT);
    (void)TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/* Nothing wakes a read or a write that waits. To end there does no harm: staged files vanish. */
static DWORD WINAPI die_soon(void *unused) {
    (void)unused;
    Sleep(3000);
    die();
    return 0;
}

/* When the window is closed, the process lasts only until this returns. */
static BOOL WINAPI remember_interruption(DWORD event) {
    if (atomic_exchange(&interrupted, true))
        return FALSE;
    HANDLE timer = CreateThread(NULL, 0, die_soon, NULL, 0, NULL);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        (void)WaitForSingleObject(timer, INFINITE);
    return TRUE;
}

void ts_catch_interruptions(void) {
    (void)SetConsoleCtrlHandler(remember_interruption, TRUE);
}

bool ts_interrupted(void) {
    return atomic_load(&interrupted);
}

void ts_die_if_interrupted(void) {
    if (!ts_interrupted())
        return;
    (void)fflush(stderr);
    die();
}

bool ts_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

int ts_write_stream(FILE *stream, const void *data, size_t bytes) {
    enum { MOST_BYTES = 1 << 20 };
    for (size_t done = 0; done < bytes && !ts_interrupted();) {
        DWORD written = 0;
        if (!WriteFile(handle_of(stream), (const char *)data + done,
                       (DWORD)TS_MIN(bytes - done, MOST_BYTES), &written, NULL))
            return ts_last_error();
        done += written;
    }
    return 0;
}

/* A pipe keeps the size that it was made with. */
void ts_widen_pipe(FILE *stream) {
    (void)stream;
}

double ts_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    (void)QueryPerformanceCounter(&ticks);
    (void)QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void ts_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1e3));
}
