#include "sim/checkpoint.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/pool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, BUFFER_BYTES = 1 << 18, USUAL_MEGABYTES = 4000, KEY_DIGITS = 16 };

/* Another process that saves nothing for this long may have been stopped. */
enum { PATIENCE_SECONDS = 20, POLL_MICROSECONDS = 20 * 1000 };

/* The name is KEY-TICK.checkpoint. The header comes first, then the state, then the CRC-32 of both. */
#define ENDING ".checkpoint"
#define UNFINISHED ".unfinished-"
#define LOCK_NAME "checkpoints.lock"

typedef struct {
    char magic[24];
    uint64_t version, key, tick;
} header;

typedef struct {
    char text[PATH_MAX];
} file_name;

static header header_of(sr_checkpoints series, int32_t tick)
{
    return (header){"sparkreel checkpoint", FORMAT_VERSION, series.key, (uint64_t)tick};
}

/* Empty, and so no file's, if it is too long. */
static file_name path_of(sr_checkpoints series, int32_t tick, const char *suffix)
{
    file_name name;
    if (snprintf(name.text, PATH_MAX, "%s/%016" PRIx64 "-%" PRId32 ENDING "%s", series.folder, series.key, tick,
                 suffix) >= PATH_MAX)
        name.text[0] = '\0';
    return name;
}

/* What follows the ending of one of our names, or NULL for anybody else's file. */
static const char *parse_name(const char *name, uint64_t *key, int64_t *tick)
{
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS || name[KEY_DIGITS] != '-')
        return NULL;
    *key = strtoull(name, NULL, 16);
    const char *rest = sr_scan_whole(name + KEY_DIGITS + 1, tick);
    if (*tick == 0 || strncmp(rest, ENDING, strlen(ENDING)) != 0)
        return NULL;
    rest += strlen(ENDING);
    return !*rest || strncmp(rest, UNFINISHED, strlen(UNFINISHED)) == 0 ? rest : NULL;
}

static void flush(sr_archive *archive)
{
    archive->checksum = libdeflate_crc32(archive->checksum, archive->buffer, archive->used);
    archive->failed = archive->failed || fwrite(archive->buffer, 1, archive->used, archive->file) != archive->used;
    archive->used = 0;
}

void sr_archive_bytes(sr_archive *archive, void *bytes, size_t size)
{
    archive->failed |= archive->loading && size > archive->size - archive->used;
    for (size_t done = 0, part = 0; done < size && !archive->failed; done += part) {
        if (archive->used == archive->size)
            flush(archive);
        part = size - done < archive->size - archive->used ? size - done : archive->size - archive->used;
        if (archive->loading)
            memcpy((char *)bytes + done, archive->buffer + archive->used, part);
        else
            memcpy(archive->buffer + archive->used, (char *)bytes + done, part);
        archive->used += part;
    }
}

size_t sr_archive_count(sr_archive *archive, size_t count, size_t item_bytes)
{
    uint64_t stored = count;
    sr_archive_bytes(archive, &stored, sizeof stored);
    archive->failed |= archive->loading && stored > (archive->size - archive->used) / item_bytes;
    return archive->loading && archive->failed ? 0 : stored;
}

typedef struct {
    char *name;
    double used;
    off_t bytes;
} cached_file;

static int latest_first(const void *first, const void *second)
{
    return SR_COMPARE(((const cached_file *)second)->used, ((const cached_file *)first)->used);
}

static double limit_bytes(void)
{
    const char *given = getenv("SPARKREEL_CACHE_MB");
    double megabytes = 0;
    return 1e6 * (given && sr_plain_number(given, &megabytes) && megabytes >= 0 ? megabytes : USUAL_MEGABYTES);
}

static void trim(const char *folder)
{
    double room = limit_bytes();
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    SR_ARRAY(cached_file) files = {0};
    struct stat file;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (parse_name(entry->d_name, &(uint64_t){0}, &(int64_t){0}) &&
            fstatat(dirfd(listing), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) == 0)
            SR_PUSH(files, (cached_file){sr_required(strdup(entry->d_name)),
                                         (double)file.st_mtim.tv_sec + 1e-9 * (double)file.st_mtim.tv_nsec,
                                         file.st_size + file.st_blksize});
    if (files.count)
        qsort(files.items, files.count, sizeof *files.items, latest_first);
    for (size_t i = 0; i < files.count; i++) {
        room -= (double)files.items[i].bytes;
        if (room < 0)
            unlinkat(dirfd(listing), files.items[i].name, 0);
        free(files.items[i].name);
    }
    free(files.items);
    closedir(listing);
}

static void make_folders(const char *folder)
{
    file_name name;
    snprintf(name.text, PATH_MAX, "%s/", folder);
    for (char *slash = strchr(name.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(name.text, 0777);
        *slash = '/';
    }
}

void sr_checkpoint_save(sr_checkpoints series, int32_t tick, sr_state_transfer *transfer, void *state)
{
    const file_name name = path_of(series, tick, "");
    if (utimensat(AT_FDCWD, name.text, NULL, 0) == 0 || limit_bytes() == 0)
        return;
    char suffix[64];
    snprintf(suffix, sizeof suffix, UNFINISHED "%d-%.0f", gettid(), sr_clock_seconds() * 1e6);
    const file_name unfinished = path_of(series, tick, suffix);
    make_folders(series.folder);
    sr_archive archive = {
        .buffer = sr_alloc(BUFFER_BYTES, 1), .size = BUFFER_BYTES, .file = fopen(unfinished.text, "wxe")};
    if (archive.file) {
        header start = header_of(series, tick);
        sr_archive_bytes(&archive, &start, sizeof start);
        transfer(state, &archive);
        flush(&archive);
        /* One that could never stay must not push out the others. */
        const bool whole = !archive.failed &&
                           fwrite(&archive.checksum, sizeof archive.checksum, 1, archive.file) == 1 &&
                           (double)ftello(archive.file) < limit_bytes();
        if (fclose(archive.file) != 0 || !whole || rename(unfinished.text, name.text) != 0)
            unlink(unfinished.text);
        trim(series.folder);
    }
    free(archive.buffer);
}

int32_t sr_checkpoint_latest(sr_checkpoints series, int32_t limit)
{
    DIR *listing = opendir(series.folder);
    int64_t latest = 0, tick = 0;
    uint64_t key = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *suffix = parse_name(entry->d_name, &key, &tick);
        if (suffix && !*suffix && key == series.key && tick <= limit && tick > latest)
            latest = tick;
    }
    if (listing)
        closedir(listing);
    return (int32_t)latest;
}

static bool read_whole(const char *name, sr_archive *archive)
{
    struct stat file;
    FILE *stream = stat(name, &file) == 0 && S_ISREG(file.st_mode) ? fopen(name, "re") : NULL;
    if (!stream)
        return false;
    archive->size = (size_t)file.st_size - sizeof archive->checksum;
    archive->buffer = (size_t)file.st_size > sizeof(header) ? malloc(archive->size) : NULL;
    const bool whole = archive->buffer && fread(archive->buffer, archive->size, 1, stream) == 1 &&
                       fread(&archive->checksum, sizeof archive->checksum, 1, stream) == 1;
    fclose(stream);
    return whole && archive->checksum == libdeflate_crc32(0, archive->buffer, archive->size);
}

bool sr_checkpoint_load(sr_checkpoints series, int32_t tick, sr_state_transfer *transfer, void *state)
{
    const file_name name = path_of(series, tick, "");
    const header wanted = header_of(series, tick);
    sr_archive archive = {.loading = true, .used = sizeof wanted};
    bool ok = read_whole(name.text, &archive) && archive.size >= sizeof wanted &&
              memcmp(archive.buffer, &wanted, sizeof wanted) == 0;
    if (ok)
        transfer(state, &archive);
    ok = ok && !archive.failed && archive.used == archive.size;
    free(archive.buffer);
    /* A damaged one makes way for a good one. */
    if (ok)
        utimensat(AT_FDCWD, name.text, NULL, 0);
    else
        unlink(name.text);
    return ok;
}

/* Each series has one byte of the folder's lock file, so that none leaves a file of its own behind. */
static bool is_anothers_turn(int lock, uint64_t key)
{
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)(key >> 2), .l_len = 1};
    return fcntl(lock, F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES);
}

int sr_checkpoints_take_turn(sr_checkpoints series, int32_t limit)
{
    file_name name;
    if (limit_bytes() == 0 || snprintf(name.text, PATH_MAX, "%s/" LOCK_NAME, series.folder) >= PATH_MAX)
        return -1;
    make_folders(series.folder);
    const int lock = open(name.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    int32_t reached = 0;
    for (double since = sr_clock_seconds(); lock >= 0 && is_anothers_turn(lock, series.key);) {
        const int32_t latest = sr_checkpoint_latest(series, limit);
        since = latest != reached ? sr_clock_seconds() : since;
        reached = latest;
        if (reached == limit || sr_clock_seconds() - since > PATIENCE_SECONDS)
            break;
        usleep(POLL_MICROSECONDS);
    }
    return lock;
}
