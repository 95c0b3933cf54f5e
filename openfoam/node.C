// SPDX-License-Identifier: GPL-3.0-or-later

#include "node.H"

#include "OSspecific.H"
#include "Pstream.H"
#include "bitSet.H"

#include <sched.h>

namespace Foam::exp4
{
namespace
{

template<class T>
List<T> fromEveryRank(const T& own)
{
    List<T> all(UPstream::nProcs());
    all[UPstream::myProcNo()] = own;
    Pstream::allGatherList(all);
    return all;
}

// The ranks that give the same text as this one, which is among them.
labelList ranksAlike(const string& own)
{
    return findIndices(fromEveryRank(own), own);
}

labelList allowedCores()
{
    labelList cores;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    {
        for (int core = 0; core < CPU_SETSIZE; ++core)
        {
            if (CPU_ISSET(core, &allowed))
            {
                cores.push_back(core);
            }
        }
    }
    return cores;
}

labelList visibleGpus()
{
    int64_t count = 0;
    return identity(exp4_gpu_count(&count) == EXP4_SUCCESS ? label(count) : 0);
}

}

std::string shareOfGpus(const Settings& settings)
{
    const labelList ranks(ranksAlike(hostName() + ' ' + getEnv("CUDA_VISIBLE_DEVICES")));
    const labelList gpus(settings.device == "cpu" || settings.gpus.size() ? settings.gpus : visibleGpus());
    if (gpus.empty())
    {
        return settings.device;  // exp4 then says why there is none
    }

    const label shares = min(ranks.size(), gpus.size());
    std::string device;
    for (label i = ranks.find(UPstream::myProcNo()) % shares; i < gpus.size(); i += shares)
    {
        device += (device.empty() ? "gpu:" : ",") + std::to_string(gpus[i]);
    }
    return device;
}

label shareOfCores()
{
    const labelList own(allowedCores());
    const labelListList cores(fromEveryRank(own));
    label sharers = 1;
    for (const label rank : ranksAlike(hostName()))
    {
        // A machine with more cores than a cpu_set_t holds gives none, and they then count as shared.
        sharers += rank != UPstream::myProcNo() && (own.empty() || bitSet(own).intersects(bitSet(cores[rank])));
    }
    return sharers == 1 ? 0 : max(own.size()/sharers, label(1));
}

void printDevices(const std::string& description)
{
    const List<string> all(fromEveryRank(string(description)));
    forAll(all, rank)
    {
        Info<< "exp4: ";
        if (UPstream::parRun())
        {
            Info<< "rank " << rank << ' ';
        }
        Info<< "runs on " << all[rank].c_str() << endl;
    }
}

}
