// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_integrator_H
#define exp4_integrator_H

#include "cells.H"
#include "mechanism.H"
#include "settings.H"

namespace Foam::exp4
{

// This rank's exp4 solver, on its share of the node.
class Integrator
{
    const Mechanism& mechanism_;
    std::unique_ptr<exp4_solver, decltype(&exp4_solver_free)> solver_{nullptr, exp4_solver_free};
    std::string flags_;  // give the command exp4 the same solver

    int32_t advance(Cells& cells, label first, label count) const;
    label findBadState(Cells& cells) const;
    void advanceAlone(Cells& cells, label i) const;

public:
    // Every rank must make one at the same time.
    Integrator(const Mechanism& mechanism, const Settings& settings);

    // Takes each cell forward by its duration, or stops the run at one that fails.
    void advance(Cells& cells) const;

    // Gives a row of the quantities, which exp4.h names, for each cell.
    std::vector<double> evaluate(Cells& cells, const char* quantities) const;
};

}

#endif
