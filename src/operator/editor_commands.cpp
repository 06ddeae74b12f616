// compile_commands.json for operators.
#include "base/files.h"
#include "compile/editor.h"
#include "operator/loaded_operator.h"

namespace ascsim {
namespace {

// An editor shows one form of a kernel: the first combination of types, with the first key that it declares.
std::vector<Json> CommandsOf(const operators::LoadedOperator& loaded) {
  const auto in_folder = [&](const Sources& sources, bool is_device_code) {
    return BuildRequest{Rooted(sources, loaded.folder.path()), is_device_code, loaded.folder.soc()};
  };
  const operators::Combination& types = loaded.signature.combinations.at(0);
  const auto [kernel, type] = DeriveKernel(loaded, types, DeclaredKeys(loaded, types).at(0));
  const CoreKind core = type == KernelType::kCube ? CoreKind::kCube : CoreKind::kVector;
  std::vector<Json> commands = compile::EditorCommands(in_folder(kernel.sources, true), core, loaded.compile_options);
  std::ranges::move(
      compile::EditorCommands(in_folder(loaded.host_request.sources, false), core, loaded.compile_options),
      std::back_inserter(commands));
  return commands;
}

}  // namespace

void Operator::WriteCompileCommands(const std::vector<Operator>& operators, const std::filesystem::path& file) {
  CheckReplaceableFile(file, "compile commands that ascsim wrote", [](std::string_view content) {
    return compile::AreEditorCommands(Json::parse(content, nullptr, false));
  });
  Json commands = Json::array();
  for (const Operator& op : operators) {
    for (Json& command : CommandsOf(*op.loaded_)) commands.push_back(std::move(command));
  }
  WriteFile(file, commands.dump(2) + "\n");
}

}  // namespace ascsim
