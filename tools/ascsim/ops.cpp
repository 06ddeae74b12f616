#include <iostream>
#include <memory>

#include "operator_flags.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct OpsArguments {
  std::vector<std::string> names;
  OperatorSource source;
  bool precompile = false;
  std::vector<std::string> dtypes;
  size_t limit = SIZE_MAX;
  std::string compile_commands;
};

ExitStatus RunOps(OpsArguments arguments, const Settings& settings) {
  std::vector<DType> dtypes;
  std::ranges::transform(arguments.dtypes, std::back_inserter(dtypes), ParseDType);
  const char* gap = "";
  std::vector<Operator> operators;
  for (const std::string& name : arguments.names.empty() ? BuiltinOperators() : arguments.names) {
    arguments.source.name = name;
    CompileOptions options = CompileOptions::From(settings);
    options.use_precompiled = !arguments.precompile;
    const Operator& op = operators.emplace_back(Operator::Load(arguments.source, options));
    if (arguments.precompile) {
      const size_t images = op.Precompile(dtypes, arguments.limit, options);
      std::cout << op.info().name << ": " << images << (images == 1 ? " kernel image\n" : " kernel images\n");
    } else if (arguments.compile_commands.empty()) {
      std::cout << std::exchange(gap, "\n") << Format(op.info(), !arguments.names.empty());
    }
  }
  if (!arguments.compile_commands.empty()) {
    Operator::WriteCompileCommands(operators, arguments.compile_commands);
    std::cout << "wrote " << arguments.compile_commands << '\n';
  }
  return ExitStatus::kSuccess;
}

Action DeclareOps(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<OpsArguments>();
  command.add_option("operator", arguments->names, "Built-in operators or folders; all built-in ones by default");
  CLI::Option* precompile = command.add_flag("--precompile", arguments->precompile, "Compile the kernels ahead of use");
  command.add_option("--dtypes", arguments->dtypes, "Only the combinations of these types")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(precompile);
  command.add_option("--limit", arguments->limit, "At most this many kernel images")->type_name("N")->needs(precompile);
  command.add_option("--compile-commands", arguments->compile_commands, "Write compile_commands.json, for clangd")
      ->type_name("FILE");
  AddOperatorFlags(command, arguments->source);
  AddRunFlags(command, settings);
  return [arguments, &settings] { return RunOps(*arguments, settings); };
}

const Command kOps("ops", "List operators with their inputs, outputs and attributes", "ascsim ops path/to/op",
                   DeclareOps);

}  // namespace
}  // namespace ascsim::cli
