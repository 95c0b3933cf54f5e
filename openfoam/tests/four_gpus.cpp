// SPDX-License-Identifier: GPL-3.0-or-later
//
// The stand-in for NVIDIA's driver, with its one device counted four times.
#define cuDeviceGetCount count_one_device
#define cuDeviceGet get_one_device
#include "../../internal/cuda/testdata/driver.cpp"
#undef cuDeviceGetCount
#undef cuDeviceGet

extern "C" {
CUresult cuDeviceGetCount(int *count) { return *count = 4, success; }
CUresult cuDeviceGet(CUdevice *device, int) { return get_one_device(device, 0); }
}
