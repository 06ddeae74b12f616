#include "device/project.h"

#include <utility>

#include "base/fail.h"
#include "base/hash.h"
#include "case/binding.h"
#include "compile/snapshot.h"
#include "device/embedded.h"
#include "device/launch_file.h"
#include "device/launcher.h"

namespace ascsim::golden {
namespace {

// Where each file of project/ goes.
constexpr std::pair<std::string_view, std::string_view> kProjectFiles[] = {
    {"CMakeLists.txt", ""}, {"run.sh", ""}, {"main.asc", "host"}, {"launch.h", "host"}, {"tiling_macros.h", "host"}};

std::string CMakePath(const std::filesystem::path& path) {
  const std::string text = path.lexically_normal();
  if (text.find_first_of(";\"\\$\n") != std::string::npos) Fail("CMake cannot take the path {:?}", text);
  return fmt::format("\"{}\"", text);
}

}  // namespace

const std::map<std::string, Tensor>& ExpectedOutputs(const GoldenCase& golden, const GoldenCase* stored) {
  return stored != nullptr && stored->origin.device ? stored->outputs : golden.outputs;
}

ProjectWriter::ProjectWriter(const std::filesystem::path& destination, CompileOptions options)
    : staging_(destination), options_(std::move(options)) {}

void ProjectWriter::Add(const std::string& name, const GoldenCase& golden, const GoldenCase* stored) {
  if (name.find('\n') != std::string::npos || name.starts_with(' ') || name.ends_with(' ')) {
    Fail("a case cannot be exported as {:?}: rename its folder, with no line break and no space at either end", name);
  }
  const std::filesystem::path folder = staging_.path() / "cases" / name;
  WriteFile(folder / "launch.txt", LaunchFile(golden, stored != nullptr ? *stored : golden));
  for (const CaseInput& input : golden.setup.inputs)
    SaveTensor(folder / "inputs" / (input.name + ".bin"), input.tensor);
  for (const auto& [output, tensor] : ExpectedOutputs(golden, stored))
    SaveTensor(folder / "expected" / (output + ".bin"), tensor);
  case_list_ += fmt::format("{} {}\n", AddKernel(golden), name);
}

void ProjectWriter::Commit() {
  const std::filesystem::path& root = staging_.path();
  for (const auto& [file, folder] : kProjectFiles) {
    WriteFile(root / folder / file, EmbeddedFile(fmt::format("project/{}", file)));
  }
  permissions(root / "run.sh", std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
  WriteFile(root / "kernels/kernels.cmake", kernel_list_);
  WriteFile(root / "cases.txt", case_list_);
  staging_.Commit();
}

// Returns the folder, within the project, in which their relative paths start.
std::filesystem::path ProjectWriter::CopySources(const Sources& sources) {
  Hasher hasher;
  for (const auto& [name, content] : sources.tree) hasher.AddField(name).AddField(content);
  const std::filesystem::path folder = "sources/" + (sources.builtin.empty() ? hasher.Hex().substr(0, 12) : "builtin");
  const std::filesystem::path target = staging_.path() / folder;
  if (create_directories(target)) {
    // The built-in operators share headers.
    if (!sources.builtin.empty()) copy(BuiltinOperatorsDir(), target, std::filesystem::copy_options::recursive);
    for (const auto& [name, content] : sources.tree) WriteFile(target / name, content);
  }
  return folder / sources.builtin;
}

std::string ProjectWriter::AddKernel(const GoldenCase& golden) {
  const Case& setup = golden.setup;
  const std::filesystem::path root = CopySources(setup.kernel.sources);
  const Kernel kernel =
      Kernel::Build(setup.kernel, FindSoc(setup.soc), StructQueries(setup), options_, setup.kernel_type);
  const std::vector<std::string> launchers = LauncherSources(golden, kernel, ".." / root);

  std::string settings = fmt::format("ARCHITECTURE {} {}{}INCLUDE", FindSoc(setup.soc).architecture->target,
                                     setup.auto_sync ? "" : "NO_AUTO_SYNC ", setup.grid ? "SIMT " : "");
  for (const std::filesystem::path& folder : setup.kernel.sources.include_dirs) {
    // A stored tree took nothing from the folders outside it.
    if (!setup.kernel.sources.builtin.empty() || compile::StaysInside(folder))
      settings += ' ' + CMakePath(root / folder);
  }
  const auto [known, is_new] = kernels_.emplace(fmt::format("{}{}", settings, fmt::join(launchers, "")),
                                                fmt::format("kernel_{}", kernels_.size()));
  const std::string& name = known->second;
  if (!is_new) return name;
  std::vector<std::string> files;
  for (const std::string& launcher : launchers) {
    files.push_back(fmt::format("kernels/{}_{}.asc", name, files.size()));
    WriteFile(staging_.path() / files.back(), launcher);
  }
  kernel_list_ += fmt::format("add_kernel({} SOURCES {} {})\n", name, fmt::join(files, " "), settings);
  return name;
}

}  // namespace ascsim::golden
