#include "device/launcher.h"

#include <algorithm>

#include "ascsim/kernel/entry.h"
#include "base/fail.h"
#include "case/binding.h"

namespace ascsim::golden {
namespace {

// What makes a function an entry or picks its cores, and what stands for each in a function that is only called.
constexpr std::pair<std::string_view, std::string_view> kEntryMarks[] = {{"__global__", " inline __aicore__"},
                                                                         {"__vector__", ""},
                                                                         {"__cube__", ""},
                                                                         {"__aiv__", ""},
                                                                         {"__aic__", ""},
                                                                         {"__mix__", "(...)"},
                                                                         {"__kfc_workspace__", ""},
                                                                         {"KERNEL_TASK_TYPE", "(...)"},
                                                                         {"KERNEL_TASK_TYPE_DEFAULT", "(...)"}};

class Launcher {
 public:
  Launcher(const GoldenCase& golden, const Kernel& kernel)
      : golden_(golden), setup_(golden.setup), sources_(setup_.kernel.sources), entry_(kernel.entry()) {
    const bool moves_workspace =
        std::ranges::any_of(setup_.arguments, [](const Argument& argument) { return argument.workspace_offset != 0; });
    // A direct launch has neither a tiling key nor an offset into the workspace.
    wraps_ = setup_.op || moves_workspace || golden.kernel_type != entry_.declaration.type.cores;
    for (size_t i = 0; wraps_ && i < entry_.signature.count; ++i) {
      if (TakesBytePointer(i)) continue;
      Fail(
          "{} is no GM_ADDR, so the kernel can only be launched as its source declares it: with no workspace offset, "
          "and no other kernel type",
          DescribeParameter(entry_, i));
    }
  }

  std::string Source(size_t file, const std::filesystem::path& root) const {
    std::string text = "// Written by `ascsim export`.\n" + Macros();
    const bool is_wrapped = wraps_ && file == 0;
    for (const auto& [mark, neutral] : kEntryMarks) {
      if (is_wrapped) text += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {0}{1}\n", mark, neutral);
    }
    // A sample keeps its own host program in the kernel's file.
    text += fmt::format("#define main exported_unused_main\n#include \"{}\"\n#undef main\n",
                        (root / sources_.files[file]).lexically_normal().string());
    for (const auto& mark : kEntryMarks) {
      if (is_wrapped) text += fmt::format("#pragma pop_macro(\"{}\")\n", mark.first);
    }
    if (file != 0) return text;
    return fmt::format("{}{}\n#include \"../host/launch.h\"\n\n{}{}", text, sources_.epilogue, wraps_ ? Wrapper() : "",
                       Launch());
  }

 private:
  bool TakesBytePointer(size_t index) const {
    const ParameterInfo& parameter = entry_.signature.parameters[index];
    return parameter.kind == ParameterInfo::kPointer && parameter.dtype == DType::kUint8;
  }

  bool Mentions(std::string_view word) const {
    return std::ranges::any_of(sources_.tree,
                               [&](const auto& file) { return file.second.find(word) != std::string::npos; });
  }

  std::string EntryName() const { return setup_.kernel.entry.empty() ? entry_.declaration.name : setup_.kernel.entry; }

  std::string Macros() const {
    std::string text;
    for (const std::string& define : sources_.defines) {
      const size_t equals = std::min(define.find('='), define.size());
      text += fmt::format("#define {} {}\n", define.substr(0, equals),
                          equals == define.size() ? "1" : define.substr(equals + 1));
    }
    text += fmt::format("#ifndef TILING_KEY_VAR\n#define TILING_KEY_VAR {}UL\n#endif\n", setup_.tiling_key);
    // An operator's prelude replaces the default that ascsim's own headers give this macro.
    std::string prelude = sources_.prelude;
    if (const size_t at = prelude.find("#define ASCSIM_TILING_TYPE "); at != std::string::npos) {
      prelude.insert(at, "#undef ASCSIM_TILING_TYPE\n");
    }
    text += prelude + '\n';
    // Others may have to define macros before the vendor's header is read.
    if (wraps_ || Mentions("GET_TILING_DATA")) text += "#include \"../host/tiling_macros.h\"\n";
    return text;
  }

  std::string_view CoreAttribute() const {
    switch (golden_.kernel_type) {
      case KernelType::kCube: return "__cube__";
      case KernelType::kMix1To1: return "__mix__(1, 1)";
      case KernelType::kMix1To2: return "__mix__(1, 2)";
      // The flags between cores exist only in a mixed launch.
      default: return Mentions("SyncAll") || Mentions("CrossCore") ? "__mix__(0, 1)" : "__vector__";
    }
  }

  // An entry that does what an operator's generated one does, and then calls the user's.
  std::string Wrapper() const {
    const bool is_mixed = golden_.kernel_type == KernelType::kMix1To1 || golden_.kernel_type == KernelType::kMix1To2;
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    std::string prologue;
    for (size_t i = 0; i < setup_.arguments.size(); ++i) {
      const Argument& argument = setup_.arguments[i];
      const bool is_workspace = argument.kind == Argument::Kind::kWorkspace;
      parameters.push_back(
          fmt::format("{}__gm__ uint8_t* a{}", is_workspace && is_mixed ? "__kfc_workspace__ " : "", i));
      arguments.push_back(is_workspace ? fmt::format("a{} + {}", i, argument.workspace_offset) : fmt::format("a{}", i));
      if (is_workspace && !is_mixed) prologue = fmt::format("  AscendC::SetSysWorkspaceForce(a{});\n", i);
    }
    return fmt::format("__global__ {} void exported_entry({}) {{\n{}  {}({});\n}}\n\n", CoreAttribute(),
                       fmt::join(parameters, ", "), prologue, EntryName(), fmt::join(arguments, ", "));
  }

  std::string Launch() const {
    std::vector<std::string> arguments;
    for (size_t i = 0; i < entry_.signature.count; ++i) {
      const bool is_pointer = entry_.signature.parameters[i].kind == ParameterInfo::kPointer;
      arguments.push_back(fmt::format("a[{}].{}", i,
                                      TakesBytePointer(i) ? "address"
                                      : is_pointer        ? "AsPointer()"
                                                          : "value"));
    }
    const std::optional<ThreadGrid>& grid = setup_.grid;
    const std::string shape = grid ? fmt::format("dim3({}), dim3({}), {}", fmt::join(grid->blocks, ", "),
                                                 fmt::join(grid->threads, ", "), grid->dynamic_ub_bytes)
                                   : "blocks, nullptr";
    return fmt::format(
        "void exported::LaunchKernel(uint32_t blocks, void* stream, const Argument* a) {{\n"
        "  {}<<<{}, stream>>>({});\n}}\n",
        wraps_ ? "exported_entry" : EntryName(), shape, fmt::join(arguments, ", "));
  }

  const GoldenCase& golden_;
  const Case& setup_;
  const Sources& sources_;
  const EntryInfo& entry_;
  bool wraps_ = false;
};

}  // namespace

std::vector<std::string> LauncherSources(const GoldenCase& golden, const Kernel& kernel,
                                         const std::filesystem::path& root) {
  const Launcher launcher(golden, kernel);
  std::vector<std::string> sources;
  sources.reserve(golden.setup.kernel.sources.files.size());
  for (size_t i = 0; i < golden.setup.kernel.sources.files.size(); ++i) sources.push_back(launcher.Source(i, root));
  return sources;
}

}  // namespace ascsim::golden
