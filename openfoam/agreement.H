// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_agreement_H
#define exp4_agreement_H

#include "StandardChemistryModel.H"
#include "failure.H"
#include "integrator.H"
#include "text.H"
#include "thermoPhysicsTypes.H"
#include "untrapped.H"

namespace Foam::exp4
{

template<class Gas>
scalar endOfLowFit(const janafThermo<Gas>& specie) { return specie.Tcommon(); }

template<class Gas>
scalar endOfLowFit(const hConstThermo<Gas>&) { return GREAT; }

// Holds exp4's rates and thermodynamics to OpenFOAM's own, and stops the run at the first that differs.
template<class ReactionThermo, class Thermo>
class Agreement
{
    // The gas constants of the two differ by 1e-6, and a rate has several powers of it.
    static constexpr scalar tolerance = 2e-5;

    const StandardChemistryModel<ReactionThermo, Thermo>& model_;
    const Mechanism& mechanism_;
    const Integrator& integrator_;
    const scalar T_, p_;
    scalarField c_;
    Cells state_;

    void compare(const std::string& what, const scalar exp4, const scalar openFoam, const scalar scale) const
    {
        if (!(mag(exp4 - openFoam) <= tolerance*scale + ROOTVSMALL))
        {
            stop
            (
                mechanism_.dictionaries,
                "exp4 and OpenFOAM disagree on " + what + " at " + exact(T_) + " K and " + exact(p_) + " Pa: "
              + exact(exp4) + " against " + exact(openFoam)
            );
        }
    }

    // OpenFOAM's Kc takes the same fit, low or high, of all of a reaction's species. Between their values of
    // Tcommon, some species is thus out of its range there, and in its range in exp4.
    bool mixesFits(const Reaction<Thermo>& reaction) const
    {
        bool low = false, high = false;
        for (const auto* side : {&reaction.lhs(), &reaction.rhs()})
        {
            for (const auto& term : *side)
            {
                const scalar Tcommon = endOfLowFit(model_.specieThermo()[term.index]);
                low |= T_ <= Tcommon;
                high |= T_ >= Tcommon;
            }
        }
        return low && high && reaction.type().starts_with("reversible");
    }

    void checkThermodynamics()
    {
        scalar cp = 0, h = 0, scale = 0;
        forAll(c_, k)
        {
            const Thermo& specie = model_.specieThermo()[k];
            const scalar Y = state_.fractions(0)[k];
            cp += Y*specie.Cp(p_, T_);
            h += Y*specie.Ha(p_, T_);
            scale += Y*(mag(specie.Ha(p_, T_)) + mag(specie.Cp(p_, T_))*T_);
        }
        const std::vector<double> values = integrator_.evaluate(state_, "cp,h");
        compare("the heat capacity", values[0], cp, scale/T_);
        compare("the enthalpy", values[1], h, scale);
    }

    // Each reaction is compared by itself, since a fast one would hide a slow one in a species' rate.
    void checkRates()
    {
        const std::vector<double> progress = integrator_.evaluate(state_, "rop_*"), production = integrator_.evaluate(state_, "wdot_*");
        scalarField net(c_.size(), Zero), gross(c_.size(), Zero);
        if (progress.size() != size_t(model_.nReaction()))
        {
            stop(mechanism_.dictionaries, "exp4 has read " + std::to_string(progress.size()) + " reactions, which are not OpenFOAM's");
        }
        forAll(model_.reactions(), i)
        {
            const Reaction<Thermo>& reaction = model_.reactions()[i];
            const scalar rate = progress[i];
            scalar pf, cf, pr, cr;
            label scarcestReactant, scarcestProduct;
            const scalar expected = model_.omega(reaction, c_, T_, p_, pf, cf, scarcestReactant, pr, cr, scarcestProduct);
            const scalar scale = mag(pf*cf) + mag(pr*cr);
            if (!mixesFits(reaction))
            {
                compare("the rate of the reaction " + reaction.name(), rate, expected, scale);
            }
            for (const auto& [side, sign] : {std::pair(&reaction.lhs(), -1), std::pair(&reaction.rhs(), 1)})
            {
                for (const auto& term : *side)
                {
                    net[term.index] += sign*term.stoichCoeff*rate;
                    gross[term.index] += term.stoichCoeff*(scale + mag(rate));
                }
            }
        }
        forAll(net, k)
        {
            compare("the production of " + mechanism_.species[k], production[k], net[k], gross[k]);
        }
    }

    // The gas has some of every species, in unequal amounts, so that each order and efficiency counts.
    Agreement(decltype(model_) model, const Mechanism& mechanism, const Integrator& integrator, const scalar T, const scalar p)
    :
        model_(model), mechanism_(mechanism), integrator_(integrator), T_(T), p_(p), c_(model.nSpecie()), state_(model.nSpecie())
    {
        forAll(c_, k)
        {
            c_[k] = 2 + std::sin(k + T);
        }
        c_ *= p/(constant::thermodynamic::RR*T*sum(c_));

        scalar rho = 0;
        forAll(c_, k)
        {
            rho += c_[k]*model.specieThermo()[k].W();
        }
        state_.resize(1);
        state_.T[0] = T;
        state_.P[0] = p;
        forAll(c_, k)
        {
            state_.fractions(0)[k] = c_[k]*model.specieThermo()[k].W()/rho;
        }
    }

public:
    static void check(decltype(model_) model, const Mechanism& mechanism, const Integrator& integrator)
    {
        const Untrapped untrapped;
        for (const scalar T : {650, 950, 1650, 2450})
        {
            for (const scalar p : {1e4, 5e6})
            {
                Agreement agreement(model, mechanism, integrator, T, p);
                agreement.checkThermodynamics();
                agreement.checkRates();
            }
        }
    }
};

}

#endif
