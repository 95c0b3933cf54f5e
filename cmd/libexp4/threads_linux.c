//go:build cgo

// Sets up each thread of the Go runtime, so that it takes none of the host's signals and runs on
// the process's cores. The linker sends the runtime's calls of pthread_create here.

#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cores.h"
#include "threads.h"

static struct sigaction preemption; // the runtime's handler of SIGURG
static __thread volatile sig_atomic_t starting __attribute__((tls_model("initial-exec")));

// The runtime unblocks SIGURG on each thread that is new to it, and along with that three signals
// that it has no use for here. A SIGURG that is already waiting arrives before any of them, and
// blocks them again.
void keep_signals_blocked(void) {
	starting = 1;
	raise(SIGURG);
}

static void on_sigurg(int number, siginfo_t *info, void *context) {
	if (!starting) {
		preemption.sa_sigaction(number, info, context);
		return;
	}
	starting = 0;
	sigset_t *blocked_on_return = &((ucontext_t *)context)->uc_sigmask;
	sigaddset(blocked_on_return, SIGCHLD);
	sigaddset(blocked_on_return, SIGPROF);
	sigaddset(blocked_on_return, SIGRTMIN);
}

static cpu_set_t cores_at_load;

// This runs on the thread that loads the library, once the runtime has installed its handlers.
static void prepare(void) {
	find_given_cores(&cores_at_load);
	sigaction(SIGURG, NULL, &preemption);
	struct sigaction ours = preemption;
	ours.sa_sigaction = on_sigurg;
	sigaction(SIGURG, &ours, NULL);
}

// A thread would inherit the cores of its creator, which may be a caller that OpenMP has bound. Later
// threads follow the first, so that a binding of the whole process, as by MPI_Init, holds for them too.
static void take_cores(void) {
	static _Atomic pid_t first_thread;
	pid_t model = 0;
	cpu_set_t cores = cores_at_load;
	if (!atomic_compare_exchange_strong(&first_thread, &model, (pid_t)syscall(SYS_gettid)))
		sched_getaffinity(model, sizeof cores, &cores);
	sched_setaffinity(0, sizeof cores, &cores); // an empty set is refused, and the inherited one stays
}

typedef struct {
	void *(*function)(void *);
	void *argument;
} task;

static void *start(void *allocated) {
	task t = *(task *)allocated;
	free(allocated);
	take_cores();
	keep_signals_blocked();
	return t.function(t.argument);
}

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
	static pthread_once_t prepared = PTHREAD_ONCE_INIT;
	pthread_once(&prepared, prepare);
	task *t = malloc(sizeof *t);
	if (!t)
		return EAGAIN;
	*t = (task){function, argument};
	int error = __real_pthread_create(thread, attributes, start, t);
	if (error)
		free(t);
	return error;
}
