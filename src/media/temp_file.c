#include "media/temp_file.h"

#include "base/file.h"
#include "base/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { FOLDERS_REMEMBERED = 32, A_DAY = 24 * 3600 };

typedef struct live_file {
    const char *path;
    LIST_ENTRY(live_file) links;
} live_file;

/* Nothing is allocated under this lock, since the thread that runs out of memory takes it. */
static pthread_mutex_t live_mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, live_file) live_files;

static void unlist(void *object)
{
    live_file *file = object;
    pthread_mutex_lock(&live_mutex);
    LIST_REMOVE(file, links);
    pthread_mutex_unlock(&live_mutex);
}

/* `path` is NULL until there is a file. */
static live_file *list_file(sr_arena *arena, const char *path)
{
    live_file *file = sr_arena_alloc(arena, 1, sizeof *file);
    file->path = path;
    pthread_mutex_lock(&live_mutex);
    LIST_INSERT_HEAD(&live_files, file, links);
    pthread_mutex_unlock(&live_mutex);
    sr_arena_adopt(arena, file, unlist);
    return file;
}

void sr_temp_files_abandon(void)
{
    pthread_mutex_lock(&live_mutex);
    for (const live_file *file = LIST_FIRST(&live_files); file; file = LIST_NEXT(file, links))
        if (file->path)
            unlink(file->path);
}

/* On a byte that no file reaches: on SMB a lock would also stop libav, which writes through a descriptor of its own. */
static bool lock(int descriptor)
{
    struct flock far = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)1 << 62, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &far) == 0;
}

static bool still_names(const char *path, int descriptor)
{
    struct stat named, opened;
    return lstat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_ino == opened.st_ino;
}

/* Where there are no locks, no other process has one. */
static bool acquire(int descriptor, const char *path)
{
    return (lock(descriptor) || (errno != EAGAIN && errno != EACCES)) && still_names(path, descriptor);
}

/* Some shared file systems keep each machine's locks to itself, so another machine's file must also be old. */
static void remove_if_abandoned(const char *path, bool made_here)
{
    struct stat file;
    if (lstat(path, &file) != 0 || !S_ISREG(file.st_mode) || (!made_here && time(NULL) - file.st_mtime < A_DAY))
        return;
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    if (lock(descriptor) && still_names(path, descriptor))
        unlink(path);
    close(descriptor);
}

/* Listing the folder for each frame of a sequence would take quadratic time. */
static bool first_visit(const char *folder)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct stat visited[FOLDERS_REMEMBERED];
    static size_t visits;
    struct stat this;
    if (stat(folder, &this) != 0)
        return false;
    bool first = true;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < FOLDERS_REMEMBERED; i++)
        first = first && !(visited[i].st_dev == this.st_dev && visited[i].st_ino == this.st_ino);
    if (first)
        visited[visits++ % FOLDERS_REMEMBERED] = this;
    pthread_mutex_unlock(&mutex);
    return first;
}

static void remove_stale_files(sr_arena *arena, const char *target, const char *own_prefix)
{
    const char *folder = sr_path_beside(arena, target, ".");
    DIR *listing = first_visit(folder) ? opendir(folder) : NULL;
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (fnmatch(".sparkreel-*.part", entry->d_name, 0) == 0)
            remove_if_abandoned(sr_path_beside(arena, target, entry->d_name),
                                strncmp(entry->d_name, own_prefix, strlen(own_prefix)) == 0);
    closedir(listing);
}

int sr_temp_file_create(sr_arena *arena, const char *target, const char **path)
{
    struct utsname machine = {0};
    uname(&machine);
    const char *prefix = sr_arena_printf(arena, ".sparkreel-%08x-", sr_hash_text(0, machine.nodename));
    remove_stale_files(arena, target, prefix);
    live_file *listed = list_file(arena, NULL);
    for (int attempt = 0;; attempt++) {
        const char *name =
            sr_path_beside(arena, target, sr_arena_printf(arena, "%s%d-%d.part", prefix, (int)getpid(), attempt));
        pthread_mutex_lock(&live_mutex);
        /* Not mkstemp, whose files ignore the umask and only their owner can read. */
        const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        listed->path = descriptor < 0 ? NULL : name;
        pthread_mutex_unlock(&live_mutex);
        if (descriptor < 0 && errno != EEXIST)
            return -1;
        if (descriptor < 0)
            continue;
        /* Until it is locked, another process may take it for a stale one. */
        if (acquire(descriptor, name)) {
            *path = name;
            return descriptor;
        }
        close(descriptor);
    }
}

typedef struct {
    const char *path;
    int descriptor;
} lock_file;

/* Removed while it is still held, so whoever locks it next finds that it has lost its name. */
static void release_lock_file(void *object)
{
    const lock_file *self = object;
    unlink(self->path);
    close(self->descriptor);
}

bool sr_lock_file_try(sr_arena *arena, const char *path)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (descriptor < 0)
        return true;
    if (!acquire(descriptor, path)) {
        close(descriptor);
        return false;
    }
    sr_arena_adopt(arena, sr_arena_copy(arena, &(lock_file){path, descriptor}, sizeof(lock_file)), release_lock_file);
    list_file(arena, path);
    return true;
}
