/* A program that embeds the library, and does what its arguments say, in order. Frames go to the file "frames". */
#include <sparkreel.h>

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNTOUCHED = 0xa5, MOST_SCENE_BYTES = 1 << 16 };

typedef struct {
    char **words;
    FILE *frames;
    sr_player_options options;
    sr_player *player;
    sr_failure failure;
    void *osmesa;
} host;

static char *next(host *self)
{
    if (!*self->words)
        abort();
    return *self->words++;
}

static int next_number(host *self)
{
    return (int)strtol(next(self), NULL, 10);
}

static bool open_memory(host *self)
{
    char bytes[MOST_SCENE_BYTES];
    const ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    self->player = sr_player_open_memory(bytes, (size_t)size, next(self), &self->options, &self->failure);
    memset(bytes, 0, sizeof bytes);
    return self->player != NULL;
}

static void print_list(const char *const *texts)
{
    while (*texts)
        printf("%s;", *texts++);
    putchar('\n');
}

static void print_facts(const sr_player_facts *facts)
{
    printf("%dx%d %d/%d %" PRId64 " %d %d\n", facts->width, facts->height, facts->fps_numerator, facts->fps_denominator,
           facts->frames, facts->transparent, facts->loops);
    print_list(facts->params);
    print_list(facts->variables);
    print_list(facts->warnings);
}

static void print_numbers(const float *column, size_t row, size_t width)
{
    for (size_t i = 0; i < width; i++)
        printf(",%.9g", column[row * width + i]);
}

static bool dump(host *self)
{
    const sr_particles *groups = NULL;
    size_t count = 0, variables = 0;
    if (!sr_player_particles(self->player, &groups, &count, &self->failure))
        return false;
    while (sr_player_describe(self->player)->variables[variables])
        variables++;
    for (size_t g = 0; g < count; g++)
        for (size_t i = 0; i < groups[g].count; i++) {
            printf("%s,%" PRIu32, groups[g].emitter, groups[g].id[i]);
            print_numbers(groups[g].age, i, 1);
            print_numbers(groups[g].life, i, 1);
            print_numbers(groups[g].position, i, 3);
            print_numbers(groups[g].velocity, i, 3);
            print_numbers(groups[g].size, i, 1);
            print_numbers(groups[g].angle, i, 1);
            print_numbers(groups[g].color, i, 4);
            print_numbers(groups[g].variables, i, variables);
            putchar('\n');
        }
    return true;
}

/* Writes the whole buffer, with whatever lies between its rows. */
static bool render(host *self, ptrdiff_t stride)
{
    const size_t row = (size_t)labs(stride), bytes = row * (size_t)sr_player_describe(self->player)->height;
    uint8_t *buffer = malloc(bytes);
    if (!buffer)
        abort();
    memset(buffer, UNTOUCHED, bytes);
    const bool drawn =
        sr_player_render(self->player, stride < 0 ? buffer + bytes - row : buffer, stride, &self->failure);
    if (drawn)
        fwrite(buffer, 1, bytes, self->frames);
    free(buffer);
    return drawn;
}

static void *play_whole(void *argument)
{
    host *self = argument;
    self->player = sr_player_open(self->words[0], &self->options, NULL);
    self->frames = fopen(self->words[1], "wb");
    if (!self->player || !self->frames)
        abort();
    const sr_player_facts *facts = sr_player_describe(self->player);
    for (int64_t frame = 0; frame < facts->frames; frame++)
        if (!sr_player_seek_frame(self->player, frame, NULL) || !render(self, 4 * (ptrdiff_t)facts->width))
            abort();
    fclose(self->frames);
    sr_player_close(self->player);
    return NULL;
}

/* Takes a scene and a file for each. */
static void play_two_at_once(host *self)
{
    pthread_t threads[2];
    host hosts[2];
    for (int i = 0; i < 2; i++, self->words += 2) {
        hosts[i] = *self;
        pthread_create(&threads[i], NULL, play_whole, &hosts[i]);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void print_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        abort();
    for (int byte = getc(file); byte != EOF; byte = getc(file))
        putchar(byte);
    fclose(file);
}

static void reap_every_child(int number)
{
    (void)number;
    const int before = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    errno = before;
}

static void make_own_context(host *self)
{
    enum { RGBA = 0x1908, UNSIGNED_BYTE = 0x1401 };
    static uint8_t window[4];
    self->osmesa = dlopen("libOSMesa.so.8", RTLD_LAZY);
    void *(*create)(unsigned, void *) = dlsym(self->osmesa, "OSMesaCreateContext");
    uint8_t (*make_current)(void *, void *, unsigned, int, int) = dlsym(self->osmesa, "OSMesaMakeCurrent");
    make_current(create(RGBA, NULL), window, UNSIGNED_BYTE, 1, 1);
}

/* What a library could disturb. */
static void print_state(const host *self)
{
    void *(*current_context)(void) = self->osmesa ? dlsym(self->osmesa, "OSMesaGetCurrentContext") : NULL;
    uint32_t environment = 0;
    for (char **variable = environ; *variable; variable++)
        for (const char *letter = *variable; *letter; letter++)
            environment = environment * 31 + (uint8_t)*letter;
    printf("half %.1f context %p rounds_up %d environment %" PRIu32 "\n", 0.5,
           current_context ? current_context() : NULL, fegetround() == FE_UPWARD, environment);
}

static bool arrange(host *self, const char *word)
{
    if (strcmp(word, "size") == 0)
        self->options.size = next(self);
    else if (strcmp(word, "background") == 0)
        self->options.background = next(self);
    else if (strcmp(word, "cache") == 0)
        self->options.cache = next(self);
    else if (strcmp(word, "quality") == 0)
        self->options.quality = (sr_player_quality)next_number(self);
    else if (strcmp(word, "supersample") == 0)
        self->options.supersample = next_number(self);
    else if (strcmp(word, "premultiplied") == 0)
        self->options.premultiplied = true;
    else if (strcmp(word, "egl") == 0)
        self->options.gl = SR_DRAW_ON_EGL;
    else if (strcmp(word, "locale") == 0)
        setlocale(LC_NUMERIC, next(self));
    else if (strcmp(word, "round-up") == 0)
        fesetround(FE_UPWARD);
    else if (strcmp(word, "reap") == 0)
        sigaction(SIGCHLD, &(struct sigaction){.sa_handler = reap_every_child}, NULL);
    else if (strcmp(word, "own-context") == 0)
        make_own_context(self);
    else
        return false;
    return true;
}

static bool obey(host *self, const char *word)
{
    if (strcmp(word, "open") == 0)
        return (self->player = sr_player_open(next(self), &self->options, &self->failure)) != NULL;
    if (strcmp(word, "memory") == 0)
        return open_memory(self);
    if (strcmp(word, "set") == 0) {
        const char *key = next(self);
        return sr_player_set(self->player, key, next(self), &self->failure);
    }
    if (strcmp(word, "seek") == 0)
        return sr_player_seek(self->player, strtod(next(self), NULL), &self->failure);
    if (strcmp(word, "frame") == 0)
        return sr_player_seek_frame(self->player, next_number(self), &self->failure);
    if (strcmp(word, "dump") == 0)
        return dump(self);
    if (strcmp(word, "render") == 0)
        return render(self, next_number(self));
    if (strcmp(word, "facts") == 0)
        print_facts(sr_player_describe(self->player));
    else if (strcmp(word, "two") == 0)
        play_two_at_once(self);
    else if (strcmp(word, "maps") == 0)
        print_file("/proc/self/maps");
    else if (strcmp(word, "state") == 0)
        print_state(self);
    else if (!arrange(self, word))
        abort();
    return true;
}

int main(int argc, char **argv)
{
    (void)argc;
    host self = {.words = argv + 1, .frames = fopen("frames", "wb")};
    const sr_failure *failure = &self.failure;
    if (!self.frames)
        abort();
    while (*self.words)
        if (!obey(&self, next(&self)))
            printf("%s|%s|%d|%d|%s|%s\n", failure->bad_input ? "input" : "system", failure->file, failure->line,
                   failure->column, failure->cause, failure->message);
    sr_player_close(self.player);
    return fclose(self.frames);
}
