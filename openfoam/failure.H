// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_failure_H
#define exp4_failure_H

#include "cells.H"
#include "mechanism.H"

// How a run stops, and what it leaves in the case for the user to look into.
namespace Foam::exp4
{

// Stops the run with exp4's message, unless a call has succeeded.
void check(int32_t code);

// The case's folder exp4Failure, or this rank's folder within it.
fileName failureFolder();

// Returns whether it could write the file.
bool saveText(const fileName& path, const std::string& text);

// Saves the mechanism and the message, and stops the run.
void stop(const Dictionaries& mechanism, const std::string& message);

// Stops the run with the state of the i-th of the cells, and a command that has these flags and fails for the same reason.
void stopAtCell(const Mechanism& mechanism, const Cells& cells, label i, const std::string& flags, const std::string& reason);

}

#endif
