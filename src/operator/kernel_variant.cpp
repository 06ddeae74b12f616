// What the vendor's build supplies to a kernel: type macros, tiling structs and template arguments.
// Only what the source mentions is supplied, so that combinations and keys that it cannot tell apart share an image.
#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "host/op/kernel_structs.h"
#include "host/op/types.h"
#include "operator/loaded_operator.h"

namespace ascsim::operators {
namespace {

std::string KernelTypeName(ge::DataType type) {
  const DType dtype = op::ModelledType(type);
  return fmt::format("{}{}", dtype == DType::kInt4 ? "AscendC::" : "", KernelName(dtype));
}

// As #define lines, after those of the DT_ and FORMAT_ constants that they and the source use.
std::string TypeMacros(const LoadedOperator& loaded, const Combination& combination) {
  const SourceText& text = loaded.kernel.text;
  std::map<std::string, std::string> macros;
  for (size_t i = 0; i < loaded.signature.parameters.size(); ++i) {
    const Parameter& parameter = loaded.signature.parameters[i];
    std::string name = parameter.name;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    if (parameter.is_output && loaded.signature.Find(parameter.name, false)) name += "_REF";
    // The bare prefix appears where a macro pastes the name to it.
    const auto used = [&](const char* prefix) { return text.Has({prefix + name}) || text.Has({prefix}); };
    if (used("DTYPE_")) macros["DTYPE_" + name] = KernelTypeName(combination.types[i]);
    if (used("ORIG_DTYPE_")) macros["ORIG_DTYPE_" + name] = ge::TypeUtils::DataTypeToSerialString(combination.types[i]);
    if (used("FORMAT_"))
      macros["FORMAT_" + name] = "FORMAT_" + ge::TypeUtils::FormatToSerialString(combination.formats[i]);
  }
  std::string lines;
  for (const auto& [name, number] : op::NamedConstants()) {
    const bool in_macro =
        std::ranges::any_of(macros, [&name = name](const auto& macro) { return macro.second == name; });
    if (in_macro || text.Has({name})) lines += fmt::format("#define {} {}\n", name, number);
  }
  for (const auto& [name, value] : macros) lines += fmt::format("#define {} {}\n", name, value);
  return lines;
}

// The tiling key that a registered name such as "ViewCopy_10001" ends in.
std::optional<uint64_t> KeyOfClass(std::string_view registered, const std::string& type) {
  if (!registered.starts_with(type + "_")) return std::nullopt;
  uint64_t key = 0;
  const auto [end, error] = std::from_chars(registered.begin() + type.size() + 1, registered.end(), key);
  return error == std::errc() && end == registered.end() ? std::optional(key) : std::nullopt;
}

// `chosen` is the struct that GET_TILING_DATA fills, if the template key names one.
std::string TilingStructs(const LoadedOperator& loaded, uint64_t key, std::string chosen) {
  const SourceText& text = loaded.kernel.text;
  const auto& classes = loaded.library.registry.tiling_classes;
  auto own = classes.find(fmt::format("{}_{}", loaded.signature.type, key));
  if (own == classes.end()) own = classes.find(loaded.signature.type);
  const bool registers_itself = text.Has({"REGISTER_TILING_DEFAULT"}) || text.Has({"REGISTER_NONE_TILING"});

  std::string fallback;
  op::KernelStructWriter writer(IncludeDir());
  loaded.Call("a tiling class", [&] {
    for (auto entry = classes.begin(); entry != classes.end(); ++entry) {
      const std::shared_ptr<optiling::TilingDef> tiling = entry->second();
      const std::string name = tiling->GetTilingClassName();
      const bool defined_by_kernel = text.Has({"struct", name, "{"}) || text.Has({"class", name, "{"});
      if (registers_itself && defined_by_kernel) continue;
      if (entry == own || text.Has({name})) writer.Add(*tiling);
      if (entry == own && chosen.empty()) (registers_itself ? fallback : chosen) = name;
    }
    return ge::GRAPH_SUCCESS;
  });
  std::string lines = (writer.uses_facade() ? "#include \"kernel_tiling/kernel_tiling.h\"\n" : "") + writer.text();
  // The kernel's own registration may be in a branch for another chip. Where it is compiled, it hides this one.
  if (!fallback.empty()) lines += fmt::format("typedef {} AscsimDefaultTiling;\n", fallback);
  if (!chosen.empty()) lines += fmt::format("#define ASCSIM_TILING_TYPE {}\n", chosen);
  return lines;
}

// Null if the entry takes no template arguments from the key.
const op::TemplateKeys* TemplateKeysOf(const LoadedOperator& loaded) {
  const std::filesystem::path& header = loaded.kernel.template_key_header;
  if (header.empty() || !loaded.kernel.template_entry) return nullptr;
  // A precompiled library knows the header by the path that it had on another machine.
  const op::TemplateKeys* same_name = nullptr;
  for (const auto& [file, keys] : loaded.library.registry.template_keys) {
    if (keys.declared.empty()) continue;
    if (std::filesystem::path(file).lexically_normal() == header) return &keys;
    if (std::filesystem::path(file).filename() == header.filename()) same_name = &keys;
  }
  if (same_name == nullptr) Fail("the host code does not include {}; add it with --source", header.string());
  return same_name;
}

}  // namespace

KernelVariant DeriveKernel(const LoadedOperator& loaded, const Combination& combination, uint64_t tiling_key) {
  const SourceText& text = loaded.kernel.text;
  const bool tests_key = text.Has({"TILING_KEY_IS"}) || text.Has({"TILING_KEY_VAR"});
  KernelVariant variant{{loaded.kernel.sources, loaded.kernel.entry}, loaded.kernel_type};

  std::string tiling_struct;
  if (const op::TemplateKeys* keys = TemplateKeysOf(loaded)) {
    const op::Instantiation instance = keys->Decode(tiling_key);
    if (!instance.selected && !tests_key && !keys->selected.empty()) {
      Fail("the tiling of {} chose the key {}, which is none that ASCENDC_TPL_SEL in {} selects (its arguments are {})",
           loaded.signature.type, tiling_key, loaded.kernel.template_key_header.string(),
           fmt::join(instance.values, ", "));
    }
    std::vector<std::string> arguments;
    for (size_t i = 0; i < instance.values.size(); ++i) {
      const bool is_type = keys->declared[i].kind == op::TemplateArgument::Kind::kType;
      const uint64_t value = instance.values[i];
      arguments.push_back(is_type ? KernelTypeName(static_cast<ge::DataType>(value)) : std::to_string(value));
    }
    variant.spec.entry += fmt::format("<{}>", fmt::join(arguments, ", "));
    if (!variant.kernel_type) variant.kernel_type = instance.kernel_type;
    tiling_struct = instance.tiling_struct;
  }

  std::string& prelude = variant.spec.sources.prelude;
  prelude = "#define ASCENDC_TPL_KERNEL\n";
  // As on the device, each key is compiled apart, which drops the other keys' code. A built-in is compiled before
  // its keys are known, so it reads the key when it runs.
  if (tests_key && !loaded.folder.builtin()) prelude += fmt::format("#define TILING_KEY_VAR {}UL\n", tiling_key);
  prelude += "#include \"kernel_operator.h\"\n";
  prelude += TilingStructs(loaded, tiling_key, tiling_struct);
  prelude += TypeMacros(loaded, combination);
  return variant;
}

std::vector<uint64_t> DeclaredKeys(const LoadedOperator& loaded) {
  const op::TemplateKeys* template_keys = TemplateKeysOf(loaded);
  std::vector<uint64_t> keys = template_keys != nullptr ? template_keys->SelectedKeys() : std::vector<uint64_t>();
  if (!keys.empty()) return keys;
  for (const std::string& tested : loaded.kernel.text.After({"TILING_KEY_IS", "("})) {
    if (std::isdigit(static_cast<unsigned char>(tested[0])) != 0)
      keys.push_back(std::strtoull(tested.c_str(), nullptr, 0));
  }
  for (const auto& [registered, make] : loaded.library.registry.tiling_classes) {
    if (const std::optional<uint64_t> key = KeyOfClass(registered, loaded.signature.type)) keys.push_back(*key);
  }
  // Stands for the keys that have no class of their own.
  if (keys.empty() || loaded.folder.builtin()) keys.push_back(0);
  return keys;
}

}  // namespace ascsim::operators
