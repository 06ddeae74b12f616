// The three commands that run a case to look inside it.
#include "ascsim/inspect.h"

#include <iostream>
#include <memory>

#include "ascsim/report.h"
#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct InspectArguments {
  Inspector Load(const Settings& settings) const {
    CheckReportDestination(output);
    return Inspector::Load(input, {CaseOptions::From(settings), stored_sources, source_root});
  }

  std::string input;
  bool stored_sources = false;
  std::filesystem::path source_root;
  std::string output;
  bool json = false;

  std::string element;
  ExplainOptions explain;
  ChainView view;

  size_t most_lines = 20;

  TraceOptions trace;
  std::vector<std::string> dumps;
  std::string dump_dir = "dumps";
};

const CLI::Validator kWholeNumber = CLI::Range(int64_t{0}, INT64_MAX).description("");

std::shared_ptr<InspectArguments> DeclareInspection(CLI::App& command, Settings& settings, const char* json_help) {
  auto arguments = std::make_shared<InspectArguments>();
  command.add_option("CASE", arguments->input, "A golden case, or a case file")->required();
  command.add_option("-o,--output", arguments->output, "Write to this file")->type_name("FILE");
  command.add_flag("--json", arguments->json, json_help);
  AddSourceFlags(command, arguments->stored_sources, arguments->source_root);
  AddRunFlags(command, settings);
  return arguments;
}

ExitStatus Deliver(const InspectArguments& arguments, std::string_view report) {
  if (arguments.output.empty()) {
    std::cout << report;
  } else {
    SaveReport(arguments.output, report);
  }
  return ExitStatus::kSuccess;
}

Action DeclareExplain(CLI::App& command, Settings& settings) {
  const auto a = DeclareInspection(command, settings, "The whole chain, as JSON");
  command.add_option("ELEMENT", a->element, "Of an output, such as 'y[3,17]'")->required();
  command.add_option("--open", a->view.open, "Show this step with all its operands, and go on from it")
      ->type_name("STEP")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(kWholeNumber);
  command.add_flag("--all", a->view.all, "Show every step");
  command.add_flag("--follow-reads", a->explain.follow_reads, "Also explain what GetValue read before each scalar");
  command
      .add_option("--max-steps", a->explain.most_steps,
                  "Stop following the chain after this many; a million by default")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000'000).description(""));
  return [a, &settings] {
    const Explanation explanation = a->Load(settings).Explain(a->element, a->explain);
    return Deliver(*a, a->json ? FormatJson(explanation) : Format(explanation, a->view));
  };
}

Action DeclarePrecision(CLI::App& command, Settings& settings) {
  const auto a = DeclareInspection(command, settings, "Every line, as JSON");
  command.add_option("--lines", a->most_lines, "How many lines to show; 20 by default")
      ->type_name("N")
      ->check(kWholeNumber);
  return [a, &settings] {
    const PrecisionProfile profile = a->Load(settings).ProfilePrecision();
    return Deliver(*a, a->json ? FormatJson(profile) : Format(profile, a->most_lines));
  };
}

ExitStatus RunTrace(InspectArguments& a, const Settings& settings) {
  a.trace.json = a.json || a.output.ends_with(".jsonl");
  std::string held;
  const Tracer tracer(a.trace, [&](std::string_view text) {
    if (a.output.empty()) std::cout << text;
    if (!a.output.empty()) held += text;
  });
  const Dumper dumper(a.dumps, a.trace.cores, a.dump_dir);
  const bool lists = a.dumps.empty() || !a.output.empty();
  std::vector<std::shared_ptr<Observer>> observers = {dumper.observer()};
  if (lists) observers.push_back(tracer.observer());
  std::vector<Diagnostic> findings;
  bool is_at_fault = true;
  try {
    const GoldenCase ran = a.Load(settings).Run(observers);
    findings = ran.findings;
    is_at_fault = Judge(ran).status() == ExitStatus::kKernelFault;
  } catch (const KernelFault& fault) {
    findings = fault.diagnostics();  // What led up to a fault is worth most.
  }
  Deliver(a, held);
  std::cout << std::flush;
  PrintDiagnostics(findings, settings.Text("diagnostics") == "json");
  if (lists && tracer.listed() == 0) std::cerr << "ascsim: no instruction matches\n";
  if (Reaches(findings, Severity::kFatal)) return ExitStatus::kKernelFault;
  for (const std::filesystem::path& file : dumper.Files()) std::cout << "wrote " << file.string() << '\n';
  return is_at_fault ? ExitStatus::kKernelFault : ExitStatus::kSuccess;
}

Action DeclareTrace(CLI::App& command, Settings& settings) {
  const auto a = DeclareInspection(command, settings, "JSON lines; a file named *.jsonl implies it");
  const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* type, const char* help) {
    command.add_option(flag, list, help)->type_name(type)->delimiter(',')->allow_extra_args(false);
  };
  add_list("--core", a->trace.cores, "CORE", "Only this block, such as 3, or this core: 3.cube, 3.v0 or 3.v1");
  add_list("--line", a->trace.lines, "FILE[:LINE[-LINE]]", "Only these source lines");
  add_list("--buffer", a->trace.buffers, "NAME",
           "Only what touches this tensor, this memory (UB), or the buffer sized at FILE:LINE");
  command.add_option("--values", a->trace.values, "Elements to show of each operand; 4 by default")
      ->type_name("N")
      ->check(kWholeNumber);
  add_list("--dump", a->dumps, "FILE:LINE",
           "Save what this line writes as .npy; instructions are then listed only with -o");
  command.add_option("--dump-dir", a->dump_dir, "Where dumps go; ./dumps by default")->type_name("DIR");
  return [a, &settings] { return RunTrace(*a, settings); };
}

const Command kExplain("explain", "Show how one element of an output was computed",
                       "ascsim explain cases/quant 'y[3,17]'", DeclareExplain);
const Command kPrecision("precision", "List the source lines that lose precision, the worst first",
                         "ascsim precision cases/quant --trap nan,inf", DeclarePrecision);
const Command kTrace("trace", "List a run's instructions, or save what a line wrote",
                     "ascsim trace cases/quant --core 0 --line quant.h:80-90", DeclareTrace);

}  // namespace
}  // namespace ascsim::cli
