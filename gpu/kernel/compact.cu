// Copies an array of any strides and type to adjacent doubles.
#include "constants.h"
#include "grid.cuh"

enum Element { FLOAT64, FLOAT32, INT64, INT32 };

struct Compaction {
  const void* from;
  double* to;
  long long count, shape[MAX_AXES], strides[MAX_AXES];
  int axes, element;
};

extern "C" {
__device__ Compaction arguments;
}

__device__ double element_at(long long offset) {
  switch (arguments.element) {
    case FLOAT32: return ((const float*)arguments.from)[offset];
    case INT64: return ((const long long*)arguments.from)[offset];
    case INT32: return ((const int*)arguments.from)[offset];
  }
  return ((const double*)arguments.from)[offset];
}

extern "C" __global__ void compact() {
  each_index(arguments.count, [](long long i) {
    long long offset = 0, rest = i;
    for (int axis = arguments.axes - 1; axis >= 0; axis--) {
      offset += rest % arguments.shape[axis] * arguments.strides[axis];
      rest /= arguments.shape[axis];
    }
    arguments.to[i] = element_at(offset);
  });
}
