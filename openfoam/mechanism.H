// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_mechanism_H
#define exp4_mechanism_H

#include "exp4.h"
#include "fileName.H"
#include "wordList.H"

#include <memory>

namespace Foam::exp4
{

// The text of a mechanism's two files.
struct Dictionaries
{
    std::string reactions, thermo;

    // Writes the files "reactions" and "thermo", and returns whether it could.
    bool save(const fileName& folder) const;
};

// A mechanism as exp4 has read it, with its species in OpenFOAM's order.
class Mechanism
{
    std::unique_ptr<exp4_mechanism, decltype(&exp4_mechanism_free)> handle_{nullptr, exp4_mechanism_free};

public:
    const Dictionaries dictionaries;
    const wordList species;

    // Stops the run if exp4 refuses it.
    Mechanism(Dictionaries text, const wordList& names);

    const exp4_mechanism* handle() const { return handle_.get(); }
};

}

#endif
