#ifndef EXP4_VERDICT_H
#define EXP4_VERDICT_H

#include "exp4.h"

// What Go returns to entry.c, which frees the message.
typedef struct {
	int32_t code;
	char *message;
} verdict;

#endif
