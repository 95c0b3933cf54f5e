// A stand-in for NVRTC of the version MAJOR.9, which can be chosen for the compute capability 77.0
// but compiles nothing. Like the real one, it opens its builtins by their bare name.
#include <dlfcn.h>
#include <stdio.h>

static const int success = 0, no_builtins = 7, internal_error = 11;

extern "C" {

const char *nvrtcGetErrorString(int code) { return code == no_builtins ? "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE" : "NVRTC_ERROR_FAKE"; }
int nvrtcVersion(int *major, int *minor) { return *major = MAJOR, *minor = 9, success; }
int nvrtcGetSupportedArchs(int *archs) { return *archs = 770, success; }

int nvrtcGetNumSupportedArchs(int *count) {
  char builtins[40];
  snprintf(builtins, sizeof builtins, "libnvrtc-builtins.so.%d.9", MAJOR);
  return *count = 1, dlopen(builtins, RTLD_NOW) ? success : no_builtins;
}

int nvrtcCreateProgram() { return internal_error; }
int nvrtcDestroyProgram() { return internal_error; }
int nvrtcCompileProgram() { return internal_error; }
int nvrtcGetProgramLogSize() { return internal_error; }
int nvrtcGetProgramLog() { return internal_error; }
int nvrtcGetCUBINSize() { return internal_error; }
int nvrtcGetCUBIN() { return internal_error; }

}  // extern "C"
