#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "ascsim/device.h"
#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct ExportArguments {
  std::string source;
  std::string destination;
  std::string layout = "project";
  std::string shard = "1/1";
  bool stored_sources = false;
  std::filesystem::path source_root;
};

ExitStatus RunExport(const ExportArguments& arguments, const Settings& settings) {
  const ExportLayout layout = arguments.layout == "bin"   ? ExportLayout::kBin
                              : arguments.layout == "ttk" ? ExportLayout::kTtk
                                                          : ExportLayout::kProject;
  const std::vector<CaseDiff> verdicts =
      ExportCases(arguments.source, arguments.destination,
                  {layout,
                   ParseShard(arguments.shard),
                   {CaseOptions::From(settings), arguments.stored_sources, arguments.source_root}});
  for (const CaseDiff& verdict : verdicts) {
    if (!verdict.passed()) PrintVerdict(verdict);
  }
  const size_t count = verdicts.size();
  std::cout << fmt::format("exported {} {} to {}\n", count, count == 1 ? "case" : "cases", arguments.destination);
  if (layout == ExportLayout::kProject) {
    std::cout << "Run its run.sh on the NPU machine, and give the folder results to `ascsim regress --actual`.\n";
  }
  return StatusOf(verdicts);
}

Action DeclareExport(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<ExportArguments>();
  ExportArguments& a = *arguments;
  command.add_option("CASE", a.source, "A golden case, a folder with cases below it, or a case file")->required();
  command.add_option("-o,--output", a.destination, "The folder to write")->type_name("DIR")->required();
  command.add_option("--layout", a.layout, "A project to build, gen_data-style files, or TTK's replay files")
      ->type_name("project|bin|ttk")
      ->check(CLI::IsMember({"project", "bin", "ttk"}).description(""));
  command.add_option("--shard", a.shard, "Only part I of N, from 1")->type_name("I/N");
  AddSourceFlags(command, a.stored_sources, a.source_root);
  AddRunFlags(command, settings);
  return [arguments, &settings] { return RunExport(*arguments, settings); };
}

const Command kExport("export",
                      "Write cases, with your present sources, as a project for an NPU or as plain data files",
                      "ascsim export cases -o npu", DeclareExport);

}  // namespace
}  // namespace ascsim::cli
