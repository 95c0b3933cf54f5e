// SPDX-License-Identifier: GPL-3.0-or-later

#include "mechanism.H"

#include "OSspecific.H"
#include "failure.H"

#include <cstring>

namespace Foam::exp4
{
namespace
{

// Each rank has its own, so the ranks need no common file system.
fileName temporaryFolder()
{
    const string parent = getEnv("TMPDIR");
    std::string path = (parent.empty() ? "/tmp" : parent) + "/exp4Foam.XXXXXX";
    if (!mkdtemp(path.data()))
    {
        FatalErrorInFunction << "exp4 cannot make a folder like " << path << ": " << std::strerror(errno) << exit(FatalError);
    }
    return path;
}

}

bool Dictionaries::save(const fileName& folder) const
{
    return saveText(folder/"reactions", reactions) && saveText(folder/"thermo", thermo);
}

Mechanism::Mechanism(Dictionaries text, const wordList& names)
:
    dictionaries(std::move(text)),
    species(names)
{
    const fileName folder = temporaryFolder();
    exp4_mechanism* opened = nullptr;
    const bool saved = dictionaries.save(folder);
    const bool read = saved && exp4_mechanism_open((folder/"reactions").c_str(), (folder/"thermo").c_str(), nullptr, &opened) == EXP4_SUCCESS;
    rmDir(folder);
    handle_.reset(opened);
    if (!saved)
    {
        FatalErrorInFunction << "exp4 cannot write the mechanism to " << folder << exit(FatalError);
    }
    if (!read)
    {
        stop(dictionaries, "exp4 cannot use this mechanism:\n" + string(exp4_last_error()).replaceAll(folder, failureFolder()));
    }

    forAll(species, k)
    {
        const char* name = nullptr;
        if (exp4_species_name(handle(), k, &name) != EXP4_SUCCESS || species[k] != name)
        {
            stop(dictionaries, "exp4 has not read the species " + species[k] + " as OpenFOAM has");
        }
    }

    int64_t warnings = 0;
    check(exp4_warning_count(handle(), &warnings));
    for (int64_t i = 0; i < warnings; ++i)
    {
        const char* warning = nullptr;
        check(exp4_warning_text(handle(), i, &warning));
        Info<< "exp4: warning: " << string(warning).replaceAll(folder + '/', "").c_str() << endl;
    }
}

}
