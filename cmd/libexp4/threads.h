#ifndef EXP4_THREADS_H
#define EXP4_THREADS_H

// Call this on a thread that blocks every signal, before it first runs Go.
#ifdef __linux__
void keep_signals_blocked(void);
#else
static inline void keep_signals_blocked(void) {}
#endif

#endif
