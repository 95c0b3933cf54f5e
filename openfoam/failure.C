// SPDX-License-Identifier: GPL-3.0-or-later

#include "failure.H"

#include "OSspecific.H"
#include "UPstream.H"
#include "argList.H"
#include "text.H"

#include <fstream>
#include <sys/stat.h>

namespace Foam::exp4
{

void check(const int32_t code)
{
    if (code != EXP4_SUCCESS)
    {
        FatalErrorInFunction << "exp4: " << exp4_last_error() << exit(FatalError);
    }
}

fileName failureFolder()
{
    const fileName folder = argList::envGlobalPath()/"exp4Failure";
    return UPstream::parRun() ? folder/("rank" + name(UPstream::myProcNo())) : folder;
}

bool saveText(const fileName& path, const std::string& text)
{
    // Foam::mkDir would stop the run with a message of its own. A rank's folder is two deep.
    for (const fileName& folder : {path.path().path(), path.path()})
    {
        ::mkdir(folder.c_str(), 0777);
    }
    std::ofstream file(path);
    file << text;
    file.close();
    return file.good();
}

void stop(const Dictionaries& mechanism, const std::string& message)
{
    // The message is saved too, since a launcher may lose a rank's last output when it aborts.
    const fileName folder = failureFolder();
    const bool saved = mechanism.save(folder) && saveText(folder/"message", message + '\n');
    FatalErrorInFunction << message.c_str() << nl << nl
        << (saved ? "This message and the mechanism are in " : "The files could not be written to ") << folder.c_str() << exit(FatalError);
}

void stopAtCell(const Mechanism& mechanism, const Cells& cells, const label i, const std::string& flags, const std::string& reason)
{
    std::string header = "T,P", row = exact(cells.T[i]) + ',' + exact(cells.P[i]), fractions;
    forAll(mechanism.species, k)
    {
        const double Y = cells.fractions(i)[k];
        header += ',' + csvField("Y_" + mechanism.species[k]);
        row += ',' + exact(Y);
        if (Y != 0)
        {
            fractions += ' ' + mechanism.species[k] + ':' + exact(Y);
        }
    }
    const fileName folder = failureFolder();
    saveText(folder/"cell.csv", header + '\n' + row + '\n');

    const std::string rank = UPstream::parRun() ? " of rank " + std::to_string(UPstream::myProcNo()) : "";
    stop
    (
        mechanism.dictionaries,
        "exp4 cannot advance cell " + std::to_string(cells.index[i]) + rank + ": " + reason
      + "\n    T = " + exact(cells.T[i]) + " K, p = " + exact(cells.P[i]) + " Pa, deltaT = " + exact(cells.duration[i]) + " s"
      + "\n    Y =" + fractions
      + "\nThis command reproduces the failure:"
      + "\n    exp4 advance " + shellWord(folder/"reactions") + " --thermo " + shellWord(folder/"thermo")
      + " --states " + shellWord(folder/"cell.csv") + " --dt " + exact(cells.duration[i]) + ' ' + flags
    );
}

}
