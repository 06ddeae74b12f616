// The extension module ascsim._core. ascsim/_core.pyi declares it, and the Python files beside that give it its
// manners.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <functional>

#include "ascsim/golden_case.h"
#include "ascsim/timing.h"

namespace ascsim::python {

namespace nb = nanobind;

using Tensors = std::map<std::string, Tensor>;
using ReleaseGil = nb::call_guard<nb::gil_scoped_release>;

void BindTensors(nb::module_& module);
void BindCases(nb::module_& module);
void BindOperators(nb::module_& module);
void BindDiffs(nb::module_& module);
void BindTiming(nb::module_& module);
void BindFramework(nb::module_& module);

// Messages quote the user's sources and paths, which need not be UTF-8.
nb::str Text(std::string_view text);

// As ascsim.Diagnostic objects.
nb::list Findings(const std::vector<Diagnostic>& diagnostics);

// The settings that a call names, as Python spells them. They override the environment's.
using Keywords = std::map<std::string, std::string>;
CaseOptions OptionsWith(const Keywords& keywords);
// Takes `l2` and `costs` out of them.
TimingOptions TakeTimingOptions(Keywords& keywords);

// Runs `work` with those settings and without the GIL. A signal whose handler raises, as Ctrl-C's does, cancels its
// launch.
void RunInterruptibly(const Keywords& keywords, const std::function<void(CaseOptions)>& work);

template <class Work>
auto Interruptibly(const Keywords& keywords, Work work) {
  std::optional<decltype(work(CaseOptions()))> result;
  RunInterruptibly(keywords, [&](CaseOptions&& options) { result.emplace(work(std::move(options))); });
  return std::move(result).value();
}

}  // namespace ascsim::python
