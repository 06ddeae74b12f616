#include <iostream>
#include <memory>

#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct DiffArguments {
  std::string expected;
  std::string actual;
  std::vector<std::string> files;
  std::string dtype;
  std::string shape;
  std::vector<std::string> rules;
  std::string rtol;
  std::string atol;
  std::string accuracy;
  std::string format = "ND";
  DiffChoices choices;
  ReportFiles reports;
};

DiffChoices ChoicesOf(const DiffArguments& arguments) {
  DiffChoices choices = arguments.choices;
  for (const std::string& rule : arguments.rules) AddRuleChoice(rule, choices);
  if (!arguments.rtol.empty() || !arguments.atol.empty()) {
    const auto or_zero = [](const std::string& number) { return number.empty() ? "0" : number; };
    AddRuleChoice("rtol:" + or_zero(arguments.rtol) + ",atol:" + or_zero(arguments.atol), choices);
  }
  if (!arguments.accuracy.empty()) choices.accuracy = ParseAccuracyCheck(arguments.accuracy);
  choices.layout.format = ParseFormat(arguments.format);
  return choices;
}

CaseDiff CompareCase(const DiffArguments& arguments, const Settings& settings) {
  if (!arguments.dtype.empty() || !arguments.shape.empty())
    throw Error("a case states its types and shapes, so it takes no --dtype or --shape");
  CaseDiffOptions options{ChoicesOf(arguments), arguments.expected};
  for (const std::string& file : arguments.files) {
    const size_t equals = file.find('=');
    if (equals == std::string::npos) throw Error("--actual takes OUTPUT=FILE, not '" + file + "'");
    if (!options.files.emplace(file.substr(0, equals), file.substr(equals + 1)).second) {
      throw Error("--actual names two files for " + file.substr(0, equals));
    }
  }
  return DiffCaseWithPath(LoadGoldenCase(arguments.expected), arguments.actual, options, CaseOptions::From(settings));
}

CaseDiff CompareArguments(const DiffArguments& arguments, const Settings& settings) {
  if (arguments.actual.empty() && arguments.files.empty()) throw Error("give ACTUAL, the outputs to compare with");
  const std::filesystem::path expected = arguments.expected;
  if (is_directory(expected)) return CompareCase(arguments, settings);
  if (CLI::detail::to_lower(expected.extension()) == ".json") {
    throw Error("diff runs no code, so it takes a golden case's folder, and not " + arguments.expected +
                "; `ascsim run` makes one from a case file");
  }
  if (!arguments.files.empty())
    throw Error("--actual names the outputs of a case, and " + arguments.expected + " is a file");
  FileDiffOptions options{ChoicesOf(arguments)};
  if (!arguments.dtype.empty()) options.dtype = ParseDType(arguments.dtype);
  if (!arguments.shape.empty()) options.shape = ParseShape(arguments.shape);
  return DiffFiles(arguments.expected, arguments.actual, options);
}

ExitStatus RunDiff(const DiffArguments& arguments, const Settings& settings) {
  const CaseDiff diff = WithReports(arguments.expected, arguments.reports, [&] {
                          const CaseDiff result = CompareArguments(arguments, settings);
                          std::cout << FormatReport(result, WantsColour()) << std::flush;
                          return std::vector{result};
                        }).front();
  for (const TensorDiff& output : diff.outputs) {
    if (output.outcome == Outcome::kUnreadable) RepeatAsError("ascsim: error: " + output.problem);
  }
  return diff.status();
}

Action DeclareDiff(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<DiffArguments>();
  DiffArguments& a = *arguments;
  const auto add = [&](const char* group, const char* flag, auto& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->group(group)->allow_extra_args(false);
  };
  const CLI::Validator whole = CLI::Range(int64_t{0}, INT64_MAX).description("");
  command.add_option("EXPECTED", a.expected, "A case, or a .npy, .npz, .safetensors or raw file")->required();
  command.add_option("ACTUAL", a.actual, "Such a file; for a case also a folder of outputs, or another case");

  add("Files", "--actual", a.files, "NAME=FILE", "The file of a case's output, where it has another name");
  add("Files", "--dtype", a.dtype, "TYPE", "Element type, where no file or case states it");
  add("Files", "--shape", a.shape, "AxB", "Shape, where no file or case states it");
  add("Files", "--only", a.choices.only, "NAME", "Compare only this output; may be repeated");
  add("Files", "--format", a.format, "FORMAT", "Layout of the actual files: ND, FRACTAL_NZ or NC1HWC0");
  add("Files", "--c0", a.choices.layout.c0, "N", "Innermost size of that layout, if it is not 32 bytes")->check(whole);
  add("Files", "--row-pitch", a.choices.layout.row_pitch, "N", "Elements from one actual row to the next")
      ->check(whole);
  command.add_flag("--padded-tail", a.choices.layout.padded_tail, "Actual files may go on after the tensor")
      ->group("Files");

  add("Rules", "--rule", a.rules, "[NAME=]RULE", "exact, bits, ulp:N, rtol:R,atol:A, model, or a vendor standard");
  add("Rules", "--rtol", a.rtol, "R", "Short for --rule rtol:R");
  add("Rules", "--atol", a.atol, "A", "Short for --rule atol:A; goes with --rtol");
  add("Rules", "--reference", a.choices.reference, "FILE", "A higher-precision result, to judge accuracy by");
  add("Rules", "--accuracy", a.accuracy, "RULE|off",
      "The rule against the reference, instead of the case's or `scaled`");

  add("Reports", "--list", a.choices.listed, "N", "How many mismatches to list (10)")->check(whole);
  AddReportFlags(command, a.reports);
  AddJudgeFlags(command, settings);
  return [arguments, &settings] { return RunDiff(*arguments, settings); };
}

const Command kDiff("diff", "Compare two tensor files, or a golden case with a device's outputs; it runs no code",
                    "ascsim diff cases/quant npu_out --actual y=output_y.bin --html report.html", DeclareDiff);

}  // namespace
}  // namespace ascsim::cli
