#pragma once

// Call this on a thread that blocks every signal, before it first runs Go.
#ifdef __linux__
void keep_signals_blocked(void);
#else
static inline void keep_signals_blocked(void) {}
#endif
