// A stand-in for libcuda.so.1 with one device, which checks how it is called.
// Where the toolkit's cuda.h is at hand, it holds these functions to their real
// names and types.
#include <stdlib.h>
#include <string.h>

#if __has_include(<cuda.h>)
#include <cuda.h>
#else
typedef int CUresult, CUdevice, CUdevice_attribute, CUfunction_attribute;
typedef unsigned long long CUdeviceptr;
typedef struct Opaque *CUcontext, *CUmodule, *CUfunction, *CUstream, CUuuid;
#endif

static const CUresult success = CUresult(0), invalid = CUresult(1), no_context = CUresult(201), not_found = CUresult(500);
static const size_t capacity = size_t(80) << 30;
static int references, allocations, modules, shared_limit = 48 << 10;
static unsigned last_launch[3];
static char context_tag, module_tag, function_tag;
static thread_local CUcontext current;

static int setting(const char *name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }

static CUresult in_context(bool valid) {
  if (references == 0 || current != CUcontext(&context_tag)) return no_context;
  return valid ? success : invalid;
}

// Forgets the context, as if the next call came from another thread.
static CUresult leave_context(bool valid) {
  CUresult result = in_context(valid);
  current = nullptr;
  return result;
}

extern "C" {

CUresult cuGetErrorName(CUresult, const char **name) { return *name = "CUDA_ERROR_FAKE", success; }
CUresult cuInit(unsigned) { return CUresult(setting("FAKE_INIT", 0)); }
// NVRTC asks a driver for its compile cache in this way.
CUresult cuGetExportTable(const void **, const CUuuid *) { return invalid; }
CUresult cuDriverGetVersion(int *version) { return *version = setting("FAKE_VERSION", 99000), success; }
CUresult cuDeviceGetCount(int *count) { return *count = 1, success; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = 7 + ordinal, success; }
CUresult cuDeviceGetName(char *name, int size, CUdevice) { return strncpy(name, "Fake H100", size), success; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  switch (int(attribute)) {
    case 16: *value = 132; break;
    case 75: *value = setting("FAKE_MAJOR", 9); break;
    case 76: *value = 0; break;
    case 81: *value = 228 << 10; break;
    case 97: *value = 227 << 10; break;
    default: return invalid;
  }
  return device == 7 ? success : invalid;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) {
  return references++, *context = CUcontext(&context_tag), success;
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice) { return references-- == 1 && !allocations && !modules ? success : invalid; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, success; }
CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  *stream = (CUstream)stream;
  return flags == 1 ? success : invalid;
}
CUresult cuStreamDestroy_v2(CUstream stream) { return stream ? success : invalid; }
CUresult cuStreamSynchronize(CUstream stream) {
  if (!stream) return success;
  return last_launch[0] == 13 ? CUresult(700) : leave_context(true);
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) { return *free = capacity / 2, *total = capacity, leave_context(true); }
CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  if (bytes > capacity) return CUresult(2);
  return allocations++, *address = CUdeviceptr(malloc(bytes)), leave_context(bytes > 0);
}
CUresult cuMemFree_v2(CUdeviceptr address) { return allocations--, free((void *)address), in_context(true); }
CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) { return memcpy((void *)to, from, bytes), leave_context(true); }
CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) { return memcpy(to, (void *)from, bytes), leave_context(true); }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  const int machine_offset = 18, machine_cuda = 190;  // past the ELF header's first zero bytes
  modules++, *module = CUmodule(&module_tag);
  return leave_context(((const unsigned char *)image)[machine_offset] == machine_cuda);
}
CUresult cuModuleUnload(CUmodule module) { return modules--, in_context(module == CUmodule(&module_tag)); }

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  if (strcmp(name, "last_launch")) return not_found;
  *address = CUdeviceptr(last_launch), *bytes = sizeof last_launch;
  return leave_context(module == CUmodule(&module_tag));
}
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  if (strcmp(name, "twice")) return not_found;
  return *function = CUfunction(&function_tag), in_context(module == CUmodule(&module_tag));
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return shared_limit = value, in_context(function == CUfunction(&function_tag) && int(attribute) == 8);
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t shared) {
  return *blocks = (228 << 10) / shared, leave_context(function == CUfunction(&function_tag) && threads == 64);
}
CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned shared, CUstream stream, void **, void **extra) {
  last_launch[0] = gridX, last_launch[1] = blockX, last_launch[2] = shared;
  return in_context(function == CUfunction(&function_tag) && gridY * gridZ * blockY * blockZ == 1 &&
                    int(shared) <= shared_limit && stream && !extra);
}

}  // extern "C"
