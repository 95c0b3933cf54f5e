// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_cells_H
#define exp4_cells_H

#include "exp4.h"
#include "label.H"

#include <vector>

namespace Foam::exp4
{

// The states of some cells, in the layout that exp4 works on without a copy. The memory is kept from step to step.
struct Cells
{
    const label species;
    std::vector<label> index;  // in the mesh
    std::vector<double> T, P, Y, duration, stepSize;
    std::vector<int32_t> status;

    explicit Cells(const label speciesCount) : species(speciesCount) {}

    label size() const { return index.size(); }

    void resize(const size_t count)
    {
        index.resize(count);
        status.resize(count);
        Y.resize(count*species);
        for (auto* column : {&T, &P, &duration, &stepSize})
        {
            column->resize(count);
        }
    }

    double* fractions(const size_t i) { return Y.data() + i*species; }
    const double* fractions(const size_t i) const { return Y.data() + i*species; }

    exp4_batch batch(const label first, const label count)
    {
        exp4_batch b{};
        b.size = sizeof b;
        b.count = count;
        b.species = b.Y_stride = species;
        b.T_stride = b.P_stride = b.Y_species_stride = 1;
        b.T = &T[first];
        b.P = &P[first];
        b.Y = fractions(first);
        b.durations = &duration[first];
        b.step_sizes = &stepSize[first];
        b.status = &status[first];
        return b;
    }
};

}

#endif
