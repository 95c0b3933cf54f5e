// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_settings_H
#define exp4_settings_H

#include "IOdictionary.H"
#include "exp4.h"

namespace Foam::exp4
{

// The dictionary exp4Coeffs of chemistryProperties.
struct Settings
{
    std::string device = "auto";  // auto, cpu or gpu
    labelList gpus;               // those listed after "gpu:"
    int32_t method = EXP4_METHOD_EXP4;
    int32_t reactor = EXP4_CONSTANT_PRESSURE;
    scalar relTol = 1e-4;
    scalar absTol = 1e-10;
    label maxSteps = 0;  // no limit
    label threads = 0;   // this rank's share of the cores

    // Stops the run at a key or a value that it does not know.
    explicit Settings(const IOdictionary& chemistryProperties);

    // The flags that give these settings to the command exp4, but for the device and the threads.
    std::string flags() const;
};

}

#endif
