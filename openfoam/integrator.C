// SPDX-License-Identifier: GPL-3.0-or-later

#include "integrator.H"

#include "failure.H"
#include "node.H"

#include <regex>

namespace Foam::exp4
{

Integrator::Integrator(const Mechanism& mechanism, const Settings& settings)
:
    mechanism_(mechanism)
{
    std::string device = shareOfGpus(settings);
    const label cores = shareOfCores();

    exp4_options options{};
    options.size = sizeof options;
    options.device = device.c_str();
    options.threads = settings.threads ? settings.threads : cores;
    options.method = settings.method;
    options.reactor = settings.reactor;
    options.rtol = settings.relTol;
    options.atol = settings.absTol;
    options.max_steps = settings.maxSteps;

    exp4_solver* solver = nullptr;
    int32_t code = exp4_solver_new(mechanism.handle(), &options, &solver);
    std::string passedOver;
    if (code == EXP4_DEVICE_ERROR && settings.device == "auto")
    {
        passedOver = exp4_last_error();
        options.device = "cpu";
        code = exp4_solver_new(mechanism.handle(), &options, &solver);
    }
    check(code);
    solver_.reset(solver);

    const char *description = nullptr, *reason = nullptr;
    check(exp4_solver_device(solver, &description));
    check(exp4_solver_passed_over(solver, &reason));
    passedOver += reason;

    // The command may run where the GPUs have other numbers.
    flags_ = settings.flags() + (string(description).starts_with("gpu") ? " --device gpu" : " --device cpu");
    Info<< "exp4: " << exp4_version() << " with " << settings.flags().c_str() << endl;
    printDevices(description + (passedOver.empty() ? "" : ", and not on a GPU: " + passedOver));
}

// Returns the code of a success, or of a fault that lies with some cell.
int32_t Integrator::advance(Cells& cells, const label first, const label count) const
{
    const exp4_batch batch = cells.batch(first, count);
    const int32_t code = exp4_advance(solver_.get(), &batch, 0);
    if (code != EXP4_SYSTEMS_FAILED && code != EXP4_BAD_INPUT)
    {
        check(code);
    }
    return code;
}

// One bad state refuses a whole batch, so bisection finds the first.
label Integrator::findBadState(Cells& cells) const
{
    label first = 0, end = cells.size();
    while (end - first > 1)
    {
        const label middle = first + (end - first)/2;
        (advance(cells, first, middle - first) == EXP4_BAD_INPUT ? end : first) = middle;
    }
    return first;
}

// Tries a cell again as the command would, with no step size to start from. So a failure here is one that the command repeats.
void Integrator::advanceAlone(Cells& cells, const label i) const
{
    cells.stepSize[i] = 0;
    if (advance(cells, i, 1) != EXP4_SUCCESS)
    {
        // The cell's number in a batch of one would mislead.
        const std::regex numbering("^.*?system 1(, with|:) ");
        stopAtCell(mechanism_, cells, i, flags_, std::regex_replace(exp4_last_error(), numbering, ""));
    }
}

void Integrator::advance(Cells& cells) const
{
    const int32_t code = cells.size() ? advance(cells, 0, cells.size()) : EXP4_SUCCESS;
    if (code == EXP4_BAD_INPUT)
    {
        const std::string reason = exp4_last_error();
        advanceAlone(cells, findBadState(cells));
        stop(mechanism_.dictionaries, "exp4 refuses the cells: " + reason);
    }
    for (label i = 0; code == EXP4_SYSTEMS_FAILED && i < cells.size(); ++i)
    {
        if (cells.status[i] != EXP4_OK)
        {
            advanceAlone(cells, i);
        }
    }
}

std::vector<double> Integrator::evaluate(Cells& cells, const char* quantities) const
{
    int64_t width = 0;
    check(exp4_quantity_count(mechanism_.handle(), quantities, &width));
    std::vector<double> values(cells.size()*width);
    const exp4_batch batch = cells.batch(0, cells.size());
    check(exp4_evaluate(solver_.get(), &batch, quantities, width, values.data()));
    return values;
}

}
