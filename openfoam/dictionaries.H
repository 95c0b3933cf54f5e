// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_dictionaries_H
#define exp4_dictionaries_H

#include "StringStream.H"
#include "mechanism.H"
#include "reactingMixture.H"

namespace Foam::exp4
{

// Writes out the mechanism that OpenFOAM holds in memory. So exp4 gets the same one, whichever reader and directives made it.
template<class Thermo>
Dictionaries dictionariesOf(const reactingMixture<Thermo>& mixture)
{
    // A reaction writes its equation to a stream of its own, which takes the default precision.
    const unsigned precision = IOstream::defaultPrecision(std::numeric_limits<double>::max_digits10);
    OStringStream reactions, thermo;

    const speciesTable& species = mixture.species();
    const autoPtr<speciesCompositionTable> compositions(mixture.specieComposition());
    wordHashSet elements;
    forAll(species, k)
    {
        const Thermo& specie = mixture.speciesData()[k];
        thermo.beginBlock(species[k]);
        static_cast<const typename Thermo::thermoType&>(specie).write(thermo);
        if (compositions->found(species[k]))
        {
            // CHEMKIN's cards may list an element twice.
            HashTable<label> atoms;
            for (const specieElement& element : (*compositions)[species[k]])
            {
                atoms(element.name(), 0) += element.nAtoms();
            }
            thermo.beginBlock("elements");
            for (const word& element : atoms.sortedToc())
            {
                thermo.writeEntry(element, atoms[element]);
                elements.insert(element);
            }
            thermo.endBlock();
        }
        thermo.endBlock();
    }

    if (elements.size())
    {
        reactions.writeEntry("elements", elements.sortedToc());
    }
    reactions.writeEntry("species", static_cast<const wordList&>(species));
    reactions.beginBlock("reactions");
    for (const Reaction<Thermo>& reaction : static_cast<const PtrList<Reaction<Thermo>>&>(mixture))
    {
        reactions.beginBlock(reaction.name());
        reactions.writeEntry("type", reaction.type());
        reaction.write(reactions);
        reactions.endBlock();
    }
    reactions.endBlock();

    IOstream::defaultPrecision(precision);
    return {reactions.str(), thermo.str()};
}

}

#endif
