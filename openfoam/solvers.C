// SPDX-License-Identifier: GPL-3.0-or-later

// Enters exp4 in OpenFOAM's tables of chemistry solvers when the library is loaded.

#include "psiReactionThermo.H"
#include "rhoReactionThermo.H"
#include "solver.H"

namespace Foam::exp4
{
namespace
{

template<class ReactionThermo>
using Model = autoPtr<BasicChemistryModel<ReactionThermo>>;

template<class ReactionThermo, class Thermo>
Model<ReactionThermo> construct(ReactionThermo& thermo)
{
    return Model<ReactionThermo>(new Solver<ReactionThermo, Thermo>(thermo));
}

template<class ReactionThermo>
Model<ReactionThermo> refuseTDAC(ReactionThermo&)
{
    FatalErrorInFunction << "exp4 has no reduction or tabulation, and so cannot honour TDAC. Use \"method standard;\" in chemistryType"
        << exit(FatalError);
    return nullptr;
}

template<class ReactionThermo>
Model<ReactionThermo> refuseThermo(ReactionThermo& thermo)
{
    FatalErrorInFunction << "exp4 cannot honour the thermoType " << thermo.thermoName()
        << ". It needs the thermo janaf or hConst, and the equationOfState perfectGas or incompressiblePerfectGas" << exit(FatalError);
    return nullptr;
}

template<class ReactionThermo, class... Thermos>
void enter()
{
    auto& table = *BasicChemistryModel<ReactionThermo>::thermoConstructorTablePtr_;

    // Without an entry, OpenFOAM would call exp4 unknown, as it does when the library has not loaded.
    for (const word& name : table.toc())
    {
        if (name.starts_with("ode<"))
        {
            table.insert("exp4" + name.substr(3), name.starts_with("ode<TDAC<") ? refuseTDAC<ReactionThermo> : refuseThermo<ReactionThermo>);
        }
    }
    (table.set("exp4<standard<" + ReactionThermo::typeName + ',' + Thermos::typeName() + ">>", construct<ReactionThermo, Thermos>), ...);
}

[[maybe_unused]] const bool entered = []
{
    enter<psiReactionThermo, gasHThermoPhysics, gasEThermoPhysics, constGasHThermoPhysics>();
    enter<rhoReactionThermo, gasHThermoPhysics, gasEThermoPhysics, constGasHThermoPhysics>();
    enter<rhoReactionThermo, incompressibleGasHThermoPhysics, incompressibleGasEThermoPhysics, constIncompressibleGasHThermoPhysics>();
    return true;
}();

}
}
