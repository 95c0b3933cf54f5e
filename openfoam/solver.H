// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_solver_H
#define exp4_solver_H

#include "UniformField.H"
#include "agreement.H"
#include "chemistrySolver.H"
#include "dictionaries.H"

namespace Foam::exp4
{

// The chemistry solver "exp4". It advances all reacting cells in one batch, and gives each species the source
//
//     RR = rho (Y after deltaT - Y)/deltaT.
template<class ReactionThermo, class Thermo>
class Solver : public chemistrySolver<StandardChemistryModel<ReactionThermo, Thermo>>
{
    const Settings settings_;
    const Mechanism mechanism_;
    const Integrator integrator_;
    Cells cells_;

    // The mesh may have changed since the last step, so nothing is carried over but deltaTChem, which OpenFOAM maps.
    template<class Durations>
    void gather(const scalarField& rho, const Durations& deltaT)
    {
        const scalarField& T = this->thermo().T();
        cells_.index.clear();
        forAll(T, cell)
        {
            if (!(T[cell] <= this->Treact_) && deltaT[cell] != 0)  // a NaN goes on, to be refused
            {
                cells_.index.push_back(cell);
            }
        }
        cells_.resize(cells_.size());

        for (label i = 0; i < cells_.size(); ++i)
        {
            const label cell = cells_.index[i];
            double* Y = cells_.fractions(i);
            scalar molesPerMass = 0;
            forAll(this->Y_, k)
            {
                Y[k] = this->Y_[k][cell];
                molesPerMass += Y[k]/this->specieThermo_[k].W();
            }
            // This pressure gives OpenFOAM's concentrations, also where its density does not follow p.
            cells_.P[i] = rho[cell]*molesPerMass*constant::thermodynamic::RR*T[cell];
            cells_.T[i] = T[cell];
            cells_.duration[i] = deltaT[cell];
            cells_.stepSize[i] = max(this->deltaTChem_[cell], scalar(0));
        }
    }

    // Returns the smallest of the next step sizes.
    scalar scatter(const scalarField& rho)
    {
        if (cells_.size() < rho.size())
        {
            for (scalarField& source : this->RR_)
            {
                source = Zero;
            }
        }

        scalar smallest = GREAT;
        for (label i = 0; i < cells_.size(); ++i)
        {
            const label cell = cells_.index[i];

            // exp4 has divided the fractions by their sum, and that change is no reaction.
            scalar total = 0;
            forAll(this->Y_, k)
            {
                total += this->Y_[k][cell];
            }
            const double* Y = cells_.fractions(i);
            const scalar rate = rho[cell]/cells_.duration[i];
            forAll(this->Y_, k)
            {
                this->RR_[k][cell] = rate*(total*Y[k] - this->Y_[k][cell]);
            }

            smallest = min(smallest, cells_.stepSize[i]);
            this->deltaTChem_[cell] = min(cells_.stepSize[i], this->deltaTChemMax_);
        }
        return smallest;
    }

    template<class Durations>
    scalar advance(const Durations& deltaT)
    {
        if (!this->chemistry_)
        {
            return GREAT;
        }
        const tmp<volScalarField> rho(this->thermo().rho());
        {
            const Untrapped untrapped;
            gather(rho(), deltaT);
            integrator_.advance(cells_);
        }
        return scatter(rho());
    }

public:
    explicit Solver(ReactionThermo& thermo)
    :
        chemistrySolver<StandardChemistryModel<ReactionThermo, Thermo>>(thermo),
        settings_(*this),
        mechanism_(dictionariesOf(dynamic_cast<const reactingMixture<Thermo>&>(thermo)), thermo.composition().species()),
        integrator_(mechanism_, settings_),
        cells_(this->nSpecie_)
    {
        Agreement<ReactionThermo, Thermo>::check(*this, mechanism_, integrator_);
    }

    // chemFoam takes the result as its next time step, which may at most double.
    scalar solve(const scalar deltaT) override { return min(advance(UniformField<scalar>(deltaT)), 2*deltaT); }

    scalar solve(const scalarField& deltaT) override { return advance(deltaT); }

    // Only the two functions that those above replace would call this one.
    void solve(scalarField&, scalar&, scalar&, scalar&, scalar&) const override { NotImplemented; }
};

}

#endif
