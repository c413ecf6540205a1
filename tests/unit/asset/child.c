#include "asset/mesh/mesh.h"
#include "scratch.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

TestSuite(child, .init = enter_scratch, .fini = leave_scratch, .timeout = 300);

static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;
static int forks, locked_forks;

/* As if another thread of the host held a lock at the fork, and the child came to need it. */
static void before_fork(void)
{
    if (forks++ < locked_forks)
        pthread_mutex_lock(&host_lock);
}

static void in_parent(void)
{
    if (forks <= locked_forks)
        pthread_mutex_unlock(&host_lock);
}

static void in_child(void)
{
    pthread_mutex_lock(&host_lock);
}

static const sr_mesh *load_with_locked_forks(int count)
{
    static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    write_file("a.obj", triangle, strlen(triangle));
    locked_forks = count;
    pthread_atfork(before_fork, in_parent, in_child);
    const sr_mesh *mesh = sr_store_mesh(sr_store_new(scratch.arena), "a.obj", SR_NOWHERE, &scratch.error);
    cr_expect_eq(waitpid(-1, NULL, WNOHANG), -1, "a child is left");
    return mesh;
}

Test(child, one_that_inherits_a_held_lock_is_replaced)
{
    signal(SIGCHLD, SIG_IGN); /* as many hosts do */
    const sr_mesh *mesh = load_with_locked_forks(1);
    cr_assert(mesh, "%s", scratch.error.message);
    cr_assert_eq(mesh->triangle_count, 1);
}

Test(child, if_all_of_them_do_the_load_fails)
{
    cr_assert_null(load_with_locked_forks(1000));
    expect_failure(SR_SYSTEM_FAILURE, "stopped making progress");
}
