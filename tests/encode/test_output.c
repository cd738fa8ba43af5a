/* Files appear whole or not at all, on file systems with and without nameless files. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/encoded.h"

static bool like_nfs;
static int refusals;
static trispawn_context *context;

/* Takes the place of the library's open(), to refuse O_TMPFILE as NFS does. */
__attribute__((visibility("default"))) int open_or_refuse(const char *path, int flags,
                                                          mode_t mode) __asm__("open");
int open_or_refuse(const char *path, int flags, mode_t mode) {
    if (!like_nfs || (flags & O_TMPFILE) != O_TMPFILE)
        return openat(AT_FDCWD, path, flags, mode);
    refusals++;
    errno = EOPNOTSUPP;
    return -1;
}

static int count_files(void) {
    int count = -2;
    DIR *folder = opendir(".");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void assert_holds(const char *path, const char *text) {
    char held[64] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fread(held, 1, sizeof held - 1, file), strlen(text));
    assert_int_equal(fclose(file), 0);
    assert_string_equal(held, text);
}

static trispawn_output *start(const char *path, const char *text) {
    trispawn_output *output;
    assert_ok(context, trispawn_output_open(context, path, &output));
    assert_ok(context, trispawn_output_write(context, output, text, strlen(text)));
    return output;
}

static void put(const char *path, const char *text) {
    assert_ok(context, trispawn_output_commit(context, start(path, text)));
}

static mode_t mode_of(const char *path) {
    struct stat about;
    assert_int_equal(lstat(path, &about), 0);
    return about.st_mode;
}

static void a_file_takes_its_name_at_the_commit(void **state) {
    (void)state;
    refusals = 0;
    umask(022);
    trispawn_output *output = start("a", "first");
    assert_int_equal(refusals, like_nfs);
    assert_int_not_equal(access("a", F_OK), 0);
    assert_ok(context, trispawn_output_commit(context, output));
    assert_int_equal(mode_of("a"), S_IFREG | 0644);

    assert_int_equal(chmod("a", 0600), 0);
    trispawn_output_discard(start("a", "never"));
    output = start("a", "second");
    assert_holds("a", "first");
    assert_ok(context, trispawn_output_commit(context, output));
    assert_holds("a", "second");
    assert_int_equal(mode_of("a"), S_IFREG | 0600);
    assert_int_equal(count_files(), 1);
}

static void the_longest_name_can_be_replaced(void **state) {
    (void)state;
    char name[256] = "";
    memset(name, 'n', sizeof name - 1);
    put(name, "first");
    put(name, "second");
    assert_holds(name, "second");
}

static void a_killed_writer_leaves_the_old_file(void **state) {
    (void)state;
    put("a", "old");
    int nameless = open_or_refuse(".", O_TMPFILE | O_WRONLY, 0600);
    pid_t child = fork();
    if (child == 0) {
        start("a", "new");
        start("b", "new");
        (void)raise(SIGKILL);
    }
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_int_equal(WTERMSIG(ending), SIGKILL);
    assert_holds("a", "old");
    assert_int_not_equal(access("b", F_OK), 0);
    assert_int_equal(count_files(), nameless >= 0 ? 1 : 3);
    close(nameless);
}

static void a_full_disk_is_an_error_that_sticks(void **state) {
    (void)state;
    put("a.png", "old");
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = make_pixels(&frame, PATTERN_NOISE, 1);
    trispawn_output *output = start("b", "");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    trispawn_status written = trispawn_output_write(context, output, frame.pixels, 5000);
    trispawn_status saved = trispawn_save(context, NULL, &frame, "a.png");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(written, TRISPAWN_ERROR_FILE);
    assert_refused(context, saved, TRISPAWN_ERROR_FILE, "cannot write a.png: File too large");
    assert_refused(context, trispawn_output_commit(context, output), TRISPAWN_ERROR_FILE,
                   "cannot write b: File too large");
    assert_holds("a.png", "old");
    assert_int_equal(count_files(), 1);
    free(frame.pixels);
}

static void links_are_followed_and_kept(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0777) || symlink("folder/hop", "link") ||
                         symlink("real", "folder/hop") || symlink("loop", "loop"),
                     0);
    put("link", "made");
    put("link", "replaced");
    assert_holds("folder/real", "replaced");
    assert_true(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("folder/hop")));
    trispawn_output *output;
    assert_refused(context, trispawn_output_open(context, "loop", &output), TRISPAWN_ERROR_FILE,
                   "symbolic links");
}

static void a_pipe_is_written_directly(void **state) {
    (void)state;
    char got[8] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = openat(AT_FDCWD, "pipe", O_RDONLY | O_NONBLOCK);
    trispawn_output *output = start("pipe", "flow");
    assert_int_equal(read(reader, got, sizeof got), 4);
    assert_string_equal(got, "flow");
    close(reader);
    assert_refused(context, trispawn_output_write(context, output, "more", 4), TRISPAWN_ERROR_FILE,
                   "Broken pipe");
    assert_int_equal(trispawn_output_commit(context, output), TRISPAWN_ERROR_FILE);
    assert_true(S_ISFIFO(mode_of("pipe")));
}

/* As with `-o /dev/stdout >> log`. */
static void an_open_file_is_appended_to(void **state) {
    (void)state;
    char path[32];
    put("log", "one ");
    int file = openat(AT_FDCWD, "log", O_WRONLY | O_APPEND);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    assert_int_equal(symlink(path, "stdout"), 0);
    put("stdout", "two");
    close(file);
    assert_holds("log", "one two");
}

static void bad_paths_are_named(void **state) {
    (void)state;
    trispawn_output *output;
    const char *cases[][2] = {{"missing/a.png", "missing/a.png: its folder does not exist"},
                              {"missing/", "its folder does not exist"},
                              {".", "Is a directory"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(context, trispawn_output_open(context, cases[i][0], &output),
                       TRISPAWN_ERROR_FILE, cases[i][1]);
        assert_null(output);
    }
    assert_refused(context, trispawn_output_open(context, "", &output), TRISPAWN_ERROR_INVALID,
                   "empty");
    output = start("a", "text");
    assert_int_equal(mkdir("a", 0777), 0);
    assert_refused(context, trispawn_output_commit(context, output), TRISPAWN_ERROR_FILE,
                   "Is a directory");
    assert_int_equal(count_files(), 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_file_takes_its_name_at_the_commit),
        test_in_folder(the_longest_name_can_be_replaced),
        test_in_folder(a_killed_writer_leaves_the_old_file),
        test_in_folder(a_full_disk_is_an_error_that_sticks),
        test_in_folder(links_are_followed_and_kept),
        test_in_folder(a_pipe_is_written_directly),
        test_in_folder(an_open_file_is_appended_to),
        test_in_folder(bad_paths_are_named),
    };
    filter_tests(argc, argv);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    int failed = cmocka_run_group_tests_name("a local disk", tests, NULL, NULL);
    like_nfs = true;
    failed += cmocka_run_group_tests_name("no nameless files", tests, NULL, NULL);
    trispawn_context_destroy(context);
    return failed;
}
