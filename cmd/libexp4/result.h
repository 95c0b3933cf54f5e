#pragma once

#include "exp4.h"

// What Go returns to entry.c, which frees the message.
typedef struct {
	int32_t code;
	char *message;
} call_result;
