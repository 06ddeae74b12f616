#include "ascsim/device.h"
#include "binding.h"
#include "case/actual_files.h"
#include "diff_bytes.h"

namespace ascsim::python {
namespace {

using Path = std::filesystem::path;

DiffChoices Choose(const std::vector<std::string>& rules, const std::string& accuracy, std::vector<std::string> only) {
  DiffChoices choices{.only = std::move(only)};
  for (const std::string& rule : rules) AddRuleChoice(rule, choices);
  if (!accuracy.empty()) choices.accuracy = ParseAccuracyCheck(accuracy);
  return choices;
}

TensorDiff DiffPair(const std::string& name, const Tensor& expected, const Tensor& actual,
                    std::optional<Tensor> reference, const DiffChoices& choices) {
  const auto own_rule = choices.output_rules.find(name);
  const Rule rule = own_rule != choices.output_rules.end() ? own_rule->second : choices.rule.value_or(Rule());
  TensorDiff diff =
      DiffTensors(expected, actual, {.rule = rule, .reference = std::move(reference), .accuracy = choices.accuracy});
  diff.name = name;
  return diff;
}

// `kCompare` is one of the library's comparisons with a case in memory.
template <class Actual, auto kCompare>
CaseDiff DiffCase(const GoldenCase& golden, const Actual& actual, const DiffChoices& choices,
                  const std::optional<Path>& folder, const Keywords& settings) {
  return kCompare(golden, actual,
                  {.choices = choices, .folder = folder.value_or(Path()), .accept = OptionsWith(settings).accept});
}

CaseDiff DiffWithPath(const GoldenCase& golden, const Path& actual, const DiffChoices& choices,
                      const std::optional<Path>& folder, const Keywords& settings) {
  return DiffCaseWithPath(golden, actual, {.choices = choices, .folder = folder.value_or(Path())},
                          OptionsWith(settings));
}

std::map<std::string, std::string> OutputFiles(const GoldenCase& golden, const Path& actual,
                                               const std::optional<Path>& folder) {
  std::map<std::string, std::string> files;
  for (const auto& [name, found] : FindOutputFiles(golden, actual, {.folder = folder.value_or(Path())}))
    files[name] = found.Spelling();
  return files;
}

CaseDiff RegressFolder(const Path& folder, bool update, bool stored_sources, const std::string& source_root,
                       Keywords settings) {
  RegressOptions regress = {.update = update};
  if (const auto share = settings.extract("max_slowdown")) {
    regress.max_slowdown = ParseSlowdown(share.mapped());
    regress.timing = TakeTimingOptions(settings);
  }
  return Interruptibly(settings, [&](CaseOptions options) {
    regress.replay = {std::move(options), stored_sources, source_root};
    return RegressCase(folder, regress);
  });
}

}  // namespace

void BindDiffs(nb::module_& module) {
  nb::class_<DiffChoices>(module, "DiffChoices").def_static("choose", &Choose);
  nb::class_<TensorDiff>(module, "TensorDiff")
      .def_static("of", &DiffPair, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), ReleaseGil());

  const auto def_comparison = [&](const char* name, auto compare) {
    module.def(name, compare, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), ReleaseGil());
  };
  nb::class_<CaseDiff>(module, "CaseDiff")
      .def_static("of",
                  [](std::string name, std::vector<TensorDiff> outputs) {
                    CaseDiff diff{std::move(name), std::move(outputs)};
                    RequireComparedElements(diff);
                    return diff;
                  })
      .def("name", [](const CaseDiff& diff) { return Text(diff.name); })
      .def(
          "rename",
          [](CaseDiff& diff, std::string name, const std::optional<Path>& folder) {
            diff.name = std::move(name);
            diff.case_folder = folder.value_or(Path());
          },
          nb::arg(), nb::arg().none())
      .def("status", [](const CaseDiff& diff) { return static_cast<int>(diff.status()); })
      .def("updated", [](const CaseDiff& diff) { return diff.updated; })
      .def("report", [](const CaseDiff& diff) { return Text(FormatReport(diff)); })
      .def("json",
           [](const CaseDiff& diff) {
             return Text(JsonReport({&diff, 1}));
           })
      .def("__getstate__",
           [](const CaseDiff& diff) {
             const std::vector<uint8_t> bytes = ToBytes(diff);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](CaseDiff* diff, const nb::bytes& bytes) {
        new (diff) CaseDiff(FromBytes({bytes.c_str(), bytes.size()}));
      });
  def_comparison("diff_with_tensors", &DiffCase<Tensors, DiffCaseWithTensors>);
  def_comparison("diff_with_path", &DiffWithPath);
  def_comparison("diff_with_case", &DiffCase<GoldenCase, DiffCases>);
  module.def("output_files", &OutputFiles, nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "judge",
      [](const GoldenCase& golden, const std::optional<Path>& folder) {
        return Judge(golden, {.folder = folder.value_or(Path())});
      },
      nb::arg(), nb::arg().none(), ReleaseGil());
  module.def("regress_case", &RegressFolder);
  module.def(
      "write_reports",
      [](const std::vector<CaseDiff>& diffs, const std::optional<Path>& json, const std::optional<Path>& junit,
         const std::optional<Path>& html) {
        WriteReports(diffs, {json.value_or(Path()), junit.value_or(Path()), html.value_or(Path())});
      },
      nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none());
}

}  // namespace ascsim::python
