// SPDX-License-Identifier: GPL-3.0-or-later

#include "settings.H"

#include "Enum.H"
#include "Time.H"
#include "argList.H"
#include "stringOps.H"
#include "text.H"

#include <regex>

namespace Foam::exp4
{
namespace
{

const Enum<int32_t> methods({{EXP4_METHOD_EXP4, "exp4"}, {EXP4_METHOD_RODAS4, "rodas4"}, {EXP4_METHOD_RODAS5P, "rodas5p"}});
const Enum<int32_t> reactors({{EXP4_CONSTANT_PRESSURE, "pressure"}, {EXP4_CONSTANT_VOLUME, "volume"}});
const wordList keys({"device", "method", "reactor", "relTol", "absTol", "maxSteps", "threads"});

// The dictionary is optional, so a slip in its name would otherwise give the defaults without a word.
dictionary findCoeffs(const dictionary& properties)
{
    for (const word& key : properties.toc())
    {
        if (key != "exp4Coeffs" && stringOps::lower(key).starts_with("exp4"))
        {
            FatalIOErrorInFunction(properties) << "Unknown entry " << key << "; exp4 reads exp4Coeffs" << exit(FatalIOError);
        }
    }
    return properties.found("exp4Coeffs") ? properties.subDict("exp4Coeffs") : dictionary();
}

void readTolerance(const dictionary& coeffs, const word& key, scalar& value)
{
    if (coeffs.readIfPresent(key, value) && !(value > 0 && value < 1))
    {
        FatalIOErrorInFunction(coeffs) << key << " is " << value << ", and must be above 0 and below 1" << exit(FatalIOError);
    }
}

void readCount(const dictionary& coeffs, const word& key, label& value)
{
    if (coeffs.readIfPresent(key, value) && (value < 1 || value > INT32_MAX))
    {
        FatalIOErrorInFunction(coeffs) << key << " is " << value << ", and must be a count from 1" << exit(FatalIOError);
    }
}

void readDevice(const dictionary& coeffs, std::string& device, labelList& gpus)
{
    if (!coeffs.found("device"))
    {
        return;
    }
    ITstream& value = coeffs.lookup("device");
    const std::string name = value.size() == 1 && value[0].isStringType() ? value[0].stringToken() : string(value.toString());
    if (!std::regex_match(name, std::regex("auto|cpu|gpu(:[0-9]{1,4}(,[0-9]{1,4})*)?")))
    {
        FatalIOErrorInFunction(coeffs)
            << "device is " << name << ", and must be auto, cpu, gpu or a list of GPUs, as in gpu:0,2" << exit(FatalIOError);
    }
    device = name.substr(0, name.find(':'));
    const std::string list = name.substr(device.size());
    for (const auto& number : stringOps::splitAny(list, ":,"))
    {
        gpus.push_back(std::stoi(number.str()));
    }
}

}

Settings::Settings(const IOdictionary& chemistryProperties)
{
    const dictionary coeffs(findCoeffs(chemistryProperties));
    for (const word& key : coeffs.toc())
    {
        if (!keys.found(key))
        {
            FatalIOErrorInFunction(coeffs) << "Unknown entry " << key << "; exp4Coeffs takes " << flatOutput(keys) << exit(FatalIOError);
        }
    }

    // chemFoam's one cell is a reactor of the kind that its initial conditions name.
    if (argList::envExecutable() == "chemFoam")
    {
        const Time& time = chemistryProperties.time();
        const IOobject conditions("initialConditions", time.constant(), time, IOobject::MUST_READ);
        reactor = reactors.get("constantProperty", IOdictionary::readContents(conditions));
    }

    readDevice(coeffs, device, gpus);
    methods.readIfPresent("method", coeffs, method);
    reactors.readIfPresent("reactor", coeffs, reactor);
    readTolerance(coeffs, "relTol", relTol);
    readTolerance(coeffs, "absTol", absTol);
    readCount(coeffs, "maxSteps", maxSteps);
    readCount(coeffs, "threads", threads);
}

std::string Settings::flags() const
{
    return "--method " + methods[method] + " --reactor " + reactors[reactor] + " --rtol " + exact(relTol) + " --atol " + exact(absTol)
         + (maxSteps ? " --max-steps " + std::to_string(maxSteps) : "");
}

}
