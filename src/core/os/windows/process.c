/* Other programs, which the command talks to through pipes. */
#include <wchar.h>

#include "core/os/windows/system.h"
#include "core/paths.h"

enum { LINE_CHARACTERS = 2 * TS_PATH_BYTES, PIPE_BYTES = 1 << 20 };

/* On PATH or beside our own file, but not in the working folder, where Windows would look first. */
static int find_program(ts_wide_path *found, const char *name) {
    static wchar_t folders[TS_PATH_BYTES + (1 << 15)];
    wchar_t wide[MAX_PATH];
    (void)GetModuleFileNameW(NULL, folders, TS_PATH_BYTES);
    wchar_t *slash = wcsrchr(folders, '\\');
    if (!slash || !MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, MAX_PATH))
        return ENOENT;
    wcscpy(slash, L";");
    (void)GetEnvironmentVariableW(L"PATH", slash + 1, 1 << 15);
    /* One at a time, since an empty entry would stand for the working folder. */
    for (wchar_t *rest, *folder = wcstok_s(folders, L";\"", &rest); folder;
         folder = wcstok_s(NULL, L";\"", &rest)) {
        DWORD length = SearchPathW(folder, wide, L".exe", TS_PATH_BYTES, found->text, NULL);
        if (length > 0 && length < TS_PATH_BYTES)
            return 0;
    }
    return ENOENT;
}

/* No word has a quote or ends with a backslash: they are our own, and a path can do neither. */
static int join_words(wchar_t *line, const char *const *words, const ts_staged *file) {
    ts_wide_path path;
    wchar_t *end = line;
    for (; *words; words++) {
        int length = MultiByteToWideChar(CP_UTF8, 0, *words, -1, end + 1,
                                         (int)(line + TS_PATH_BYTES - 32 - end));
        if (length == 0 || end + length >= line + TS_PATH_BYTES - 64)
            return E2BIG;
        *end = '"';
        wcscpy(end + length, L"\" ");
        end += length + 2;
    }
    int error = file ? ts_widen_path(&path, *file->hidden ? file->hidden : file->target) : 0;
    if (file && !error)
        wcscat(wcscat(wcscat(line, L"\"file:"), path.text), L"\"");
    return error;
}

/* The job is never closed, so its programs end with this one, however that ends. */
static void tie_to_us(HANDLE child) {
    static HANDLE job;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    if (!job && (job = CreateJobObjectW(NULL, NULL)))
        (void)SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits,
                                      sizeof limits);
    (void)AssignProcessToJobObject(job, child);
}

static int spawn(ts_process *process, const char *const *words, ts_staged *file, HANDLE input,
                 HANDLE output) {
    ts_wide_path program;
    wchar_t line[LINE_CHARACTERS];
    int error = find_program(&program, words[0]);
    if (!error)
        error = join_words(line, words, file);
    if (!error && file)
        error = ts_lend_staged(file);
    if (error)
        return error;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = output,
                          .hStdError = output};
    PROCESS_INFORMATION child;
    if (!SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !CreateProcessW(program.text, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return ts_last_error();
    tie_to_us(child.hProcess);
    (void)CloseHandle(child.hThread);
    process->id = (intptr_t)child.hProcess;
    return 0;
}

int ts_start_process(ts_process *process, const char *const *words, ts_staged *file) {
    HANDLE in[2], out[2]; /* the ends to read and to write */
    if (!CreatePipe(&in[0], &in[1], NULL, PIPE_BYTES))
        return ts_last_error();
    process->input = ts_stream_of(in[1], true);
    bool has_both = CreatePipe(&out[0], &out[1], NULL, 0);
    process->output = has_both ? ts_stream_of(out[0], false) : NULL;
    int error =
        process->input && process->output ? spawn(process, words, file, in[0], out[1]) : EMFILE;
    (void)CloseHandle(in[0]);
    if (has_both)
        (void)CloseHandle(out[1]);
    if (error && process->input)
        (void)fclose(process->input);
    if (error && process->output)
        (void)fclose(process->output);
    return error;
}

bool ts_end_process(const ts_process *process, bool kills) {
    HANDLE child = (HANDLE)process->id;
    DWORD status = 1;
    do {
        if (kills || ts_interrupted())
            (void)TerminateProcess(child, 1);
    } while (WaitForSingleObject(child, 50) == WAIT_TIMEOUT);
    (void)GetExitCodeProcess(child, &status);
    (void)CloseHandle(child);
    return status == 0;
}
