#include "compile/launches.h"

#include <algorithm>

#include "base/files.h"

namespace ascsim::compile {
namespace {

// The vendor's build generates a header aclrtlaunch_NAME.h for each kernel. We write one when the compiler misses it.
bool SupplyLaunchHeader(std::string_view report, const std::filesystem::path& folder) {
  constexpr std::string_view kPrefix = "aclrtlaunch_";
  for (size_t at = report.find(kPrefix); at != std::string_view::npos; at = report.find(kPrefix, at + 1)) {
    const std::string_view stem = report.substr(at, report.find_first_of(". /\n", at) - at);
    const std::filesystem::path header = folder / fmt::format("{}.h", stem);
    if (!report.substr(at + stem.size()).starts_with(".h") || std::filesystem::exists(header)) continue;
    WriteFile(header, fmt::format("#pragma once\n#include \"acl/acl.h\"\n#define {} ACLRT_LAUNCH_KERNEL({})\n", stem,
                                  stem.substr(kPrefix.size())));
    return true;
  }
  return false;
}

}  // namespace

Preprocessed PreprocessWithLaunchHeaders(const Compiler& compiler, const Unit& unit) {
  for (;;) {
    try {
      return Preprocess(compiler, unit);
    } catch (const CompileError& error) {
      if (!SupplyLaunchHeader(error.what(), unit.include_dirs.back())) throw;
    }
  }
}

std::string Registration(std::vector<Entry> entries, const ProgramRequest* program) {
  // Before any of the user's constructors can launch a kernel.
  std::string text = "\n# 1 \"<generated>\"\n__attribute__((constructor(200))) static void AscsimRegister() {\n";
  if (program != nullptr) text += fmt::format("::ascsim::program::Configure(\"{}\");\n", program->soc.name);
  for (Entry& entry : entries) {
    if (program != nullptr && program->kernel_type) {
      entry.type = *program->kernel_type;
      entry.keyed_types.clear();
    }
    const bool has_address = !entry.is_template && std::ranges::count(entries, entry.name, &Entry::name) == 1;
    text += fmt::format(
        "{{ static const ::ascsim::KernelDeclaration ascsim_kernel = {}; "
        "::ascsim::program::RegisterKernel(&ascsim_kernel, {}, {}); }}\n",
        entry.Declaration(),
        has_address ? fmt::format("&::ascsim::entry::FunctionAt<&::{}>::kSignature", entry.qualified_name) : "nullptr",
        program == nullptr || program->auto_sync);
  }
  return text + "}\n";
}

}  // namespace ascsim::compile
