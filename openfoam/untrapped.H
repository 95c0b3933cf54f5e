// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_untrapped_H
#define exp4_untrapped_H

#include <cfenv>

namespace Foam::exp4
{

// Holds off FOAM_SIGFPE's traps while it lives, so that a NaN or an overflow reaches the check that names its source.
class Untrapped
{
    std::fenv_t saved_;

public:
    Untrapped() { std::feholdexcept(&saved_); }
    Untrapped(const Untrapped&) = delete;
    ~Untrapped() { std::fesetenv(&saved_); }
};

}

#endif
