// Shares indices among all the threads of a launch, for the kernels that have no teams.
#pragma once

template <class Body>
__device__ void each_index(long long count, const Body& body) {
  for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += (long long)gridDim.x * blockDim.x) body(i);
}
