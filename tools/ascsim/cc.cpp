#include <iostream>
#include <memory>

#include "ascsim/aclnn.h"
#include "ascsim/compile.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

Action DeclareCc(CLI::App& command, Settings& settings) {
  const auto request = std::make_shared<ProgramRequest>();
  command.description(command.get_description() + "\nGive sources, objects, -o and other flags as to a C++ compiler.");
  command.allow_extras();
  command.option_defaults()->take_last();
  command
      .add_option_function<std::string>(
          "--soc,--npu-arch,--npu-soc", [=](const std::string& name) { request->soc = FindSoc(name); },
          "The chip (" + std::string(kDefaultSoc) + ")")
      ->type_name("NAME");
  command.add_option("--auto-sync", request->auto_sync, "Whether the vendor's compiler adds events (on)")
      ->type_name("on|off");
  command.add_flag("--cce-auto-sync", request->auto_sync, "The vendor's spelling: alone, or with =on or =off");
  command
      .add_option_function<std::string>(
          "--kernel-type", [=](const std::string& name) { request->kernel_type = ParseKernelType(name); },
          "vector, cube, mix-1-1 or mix-1-2, whatever the source declares")
      ->type_name("TYPE");
  const auto operators = std::make_shared<std::vector<std::string>>();
  command
      .add_option_function<std::string>(
          "--op", [=](const std::string& op) { operators->push_back(op); },
          "Supply the aclnn calls of this operator; may be repeated")
      ->type_name("DIR[:TYPE]")
      ->trigger_on_parse();
  AddCompilerFlags(command, settings);
  return [request, operators, &command, &settings] {
    const CompileOptions options = CompileOptions::From(settings);
    request->arguments = command.remaining();
    for (const std::string& op : *operators) AddAclnnOperator(op, *request, options);
    std::cerr << BuildProgram(*request, options);
    return ExitStatus::kSuccess;
  };
}

const Command kCc("cc", "Build a host program and its kernels: <<<>>> with ACL, or ICPU_RUN_KF",
                  "ascsim cc add.asc -I include -o add && ./add", DeclareCc);

}  // namespace
}  // namespace ascsim::cli
