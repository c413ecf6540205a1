/* For tests that need files. Each test is a process of its own, so it can work in an empty folder of its own:
 *
 *     TestSuite(name, .init = enter_scratch, .fini = leave_scratch); */
#pragma once

#include "base/file.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    const char *folder;
    sr_arena *arena;
    sr_error error;
} scratch;

static inline void enter_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    scratch.arena = sr_arena_new();
    scratch.folder = mkdtemp(sr_arena_printf(scratch.arena, "%s/sparkreel-test-XXXXXX", parent ? parent : "/tmp"));
    cr_assert(scratch.folder && chdir(scratch.folder) == 0);
}

static inline int remove_entry(const char *path, const struct stat *file, int type, struct FTW *walk)
{
    (void)file, (void)type, (void)walk;
    return remove(path);
}

static inline void leave_scratch(void)
{
    nftw(scratch.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    sr_arena_free(&scratch.arena);
}

static inline sr_bytes read_file(const char *path)
{
    sr_bytes bytes = {0};
    sr_error error = {0};
    cr_assert(sr_file_read(scratch.arena, path, 1 << 30, SR_NOWHERE, &bytes, &error), "%s", error.message);
    return bytes;
}

static inline void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

/* What a shell command prints. It must succeed. */
static inline sr_bytes run_command(const char *command)
{
    const char *line = sr_arena_printf(scratch.arena, "(%s) </dev/null >'%s.out'", command, scratch.folder);
    cr_assert_eq(system(line), 0, "%s", command); /* NOLINT(cert-env33-c): the tests' own fixed commands */
    const char *path = sr_arena_printf(scratch.arena, "%s.out", scratch.folder);
    const sr_bytes printed = read_file(path);
    unlink(path);
    return printed;
}

#define RUN(...) run_command(sr_arena_printf(scratch.arena, __VA_ARGS__))
#define RUN_TEXT(...) ((const char *)RUN(__VA_ARGS__).data)

/* Every file below the folder, hidden ones too, one a line. */
static inline const char *list_files(void)
{
    return RUN_TEXT("find . ! -type d -printf '%%P\\n' | LC_ALL=C sort");
}

/* Checks the recorded failure, then clears it. */
static inline void expect_failure(sr_status status, const char *words)
{
    cr_expect_eq(scratch.error.status, status, "status %d: %s", scratch.error.status, scratch.error.message);
    cr_expect(strstr(scratch.error.message, words), "no \"%s\" in: %s", words, scratch.error.message);
    scratch.error = (sr_error){0};
}
