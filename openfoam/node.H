// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_node_H
#define exp4_node_H

#include "settings.H"

// The ranks of a node share out its GPUs and its cores. Every rank must call these functions, since they communicate.
namespace Foam::exp4
{

// This rank's device, as exp4_options names it. The GPUs are dealt in turn to the ranks that see the same ones.
std::string shareOfGpus(const Settings& settings);

// This rank's cores, divided by the number of ranks that may run on any of them. It is 0, for all, if no other rank may.
label shareOfCores();

// Prints what each rank runs on.
void printDevices(const std::string& description);

}

#endif
