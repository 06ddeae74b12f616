// What the vendor's build supplies to a kernel: type macros, tiling structs and template arguments.
// Only what the source mentions is supplied, so that combinations and keys that it cannot tell apart share an image.
#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "compile/entries.h"
#include "host/op/kernel_structs.h"
#include "host/op/types.h"
#include "operator/loaded_operator.h"

namespace ascsim::operators {
namespace {

// The tiling key that a registered name such as "ViewCopy_10001" ends in.
std::optional<uint64_t> KeyOfClass(std::string_view registered, const std::string& type) {
  if (!registered.starts_with(type + "_")) return std::nullopt;
  uint64_t key = 0;
  const auto [end, error] = std::from_chars(registered.begin() + type.size() + 1, registered.end(), key);
  return error == std::errc() && end == registered.end() ? std::optional(key) : std::nullopt;
}

// `chosen` is the struct that GET_TILING_DATA fills, if the template key names one.
std::string TilingStructs(const LoadedOperator& loaded, const KernelSurvey& survey, uint64_t key, std::string chosen) {
  const WordSearch& text = survey.words;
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
      const bool defined_by_kernel = std::ranges::count(survey.outline.records, name) > 0;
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

// What the definition names. Otherwise it is the entry that has the operator's name, or else empty for the only one.
std::string EntryName(const LoadedOperator& loaded, const KernelSurvey& survey) {
  if (!loaded.config.kernel_entry.empty()) return loaded.config.kernel_entry;
  const std::vector<compile::EntryOutline>& entries = survey.outline.entries;
  const std::string& type = loaded.signature.type;
  auto named = std::ranges::find(entries, SnakeCase(type), &compile::EntryOutline::name);
  if (named == entries.end())
    named = std::ranges::find(entries, Folded(type), [](const auto& entry) { return Folded(entry.name); });
  if (named == entries.end()) named = std::ranges::find_if(entries, &compile::EntryOutline::is_template);
  return named != entries.end() ? named->name : "";
}

// Null if the entry takes no template arguments from the key.
const op::TemplateKeys* TemplateKeysOf(const LoadedOperator& loaded, const KernelSurvey& survey) {
  const auto header = std::filesystem::path(survey.outline.template_key_header).lexically_normal();
  if (header.empty() || std::ranges::none_of(survey.outline.entries, &compile::EntryOutline::is_template))
    return nullptr;
  const auto find_in = [&](const HostLibrary& library) -> const op::TemplateKeys* {
    for (const auto& [file, keys] : library.registry.template_keys) {
      if (!keys.declared.empty() && std::filesystem::path(file).lexically_normal() == header) return &keys;
    }
    return nullptr;
  };
  if (const op::TemplateKeys* keys = find_in(loaded.library)) return keys;
  // The tiling does not use the header, so it is compiled for the host by itself.
  const BuildRequest alone = {loaded.folder.MakeSources({header}), false, loaded.folder.soc(),
                              loaded.host_request.flags};
  const op::TemplateKeys* keys = find_in(LoadHostLibrary(alone, loaded.compile_options));
  if (keys == nullptr) Fail("{} declares no template arguments when it is compiled for the host", header.string());
  return keys;
}

bool ChoosesKernelType(const op::TemplateArguments& arguments) {
  return std::ranges::count(arguments, op::TemplateArgument::Kind::kKernelType, &op::TemplateArgument::kind) > 0;
}

}  // namespace

std::string AllTilingStructs(const LoadedOperator& loaded) {
  op::KernelStructWriter writer(IncludeDir());
  std::string own;
  loaded.Call("a tiling class", [&] {
    for (const auto& [registered, make] : loaded.library.registry.tiling_classes) {
      const std::shared_ptr<optiling::TilingDef> tiling = make();
      writer.Add(*tiling);
      const bool is_first_keyed = own.empty() && KeyOfClass(registered, loaded.signature.type);
      if (registered == loaded.signature.type || is_first_keyed) own = tiling->GetTilingClassName();
    }
    return ge::GRAPH_SUCCESS;
  });
  return "#include \"kernel_tiling/kernel_tiling.h\"\n" + writer.text() +
         (own.empty() ? "" : fmt::format("typedef {} AscsimDefaultTiling;\n", own));
}

bool AlwaysHasCube(const LoadedOperator& loaded, const Combination& combination) {
  const KernelSurvey& survey = SurveyKernel(loaded, combination, std::nullopt);
  if (!compile::AlwaysHasCube(survey.outline)) return false;
  const op::TemplateKeys* keys = TemplateKeysOf(loaded, survey);
  return keys == nullptr ||
         (!ChoosesKernelType(keys->declared) && std::ranges::none_of(keys->selected, ChoosesKernelType));
}

KernelVariant DeriveKernel(const LoadedOperator& loaded, const Combination& combination, uint64_t tiling_key) {
  const KernelSurvey& survey = SurveyKernel(loaded, combination, tiling_key);
  const bool tests_key = survey.words.Has({"TILING_KEY_IS"}) || survey.words.Has({"TILING_KEY_VAR"});
  KernelVariant variant{{loaded.kernel, EntryName(loaded, survey)}, loaded.kernel_type};

  std::string tiling_struct;
  if (const op::TemplateKeys* keys = TemplateKeysOf(loaded, survey)) {
    const op::Instantiation instance = keys->Decode(tiling_key);
    if (!instance.selected && !tests_key && !keys->selected.empty()) {
      Fail("the tiling of {} chose the key {}, which is none that ASCENDC_TPL_SEL in {} selects (its arguments are {})",
           loaded.signature.type, tiling_key, survey.outline.template_key_header, fmt::join(instance.values, ", "));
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
  prelude += "#define ASCENDC_TPL_KERNEL\n";
  // As on the device, each key is compiled apart, which drops the other keys' code. A built-in is compiled before
  // its keys are known, so it reads the key when it runs.
  if (tests_key && !loaded.folder.builtin()) prelude += fmt::format("#define TILING_KEY_VAR {}UL\n", tiling_key);
  prelude += "#include \"kernel_operator.h\"\n";
  prelude += TilingStructs(loaded, survey, tiling_key, tiling_struct);
  prelude += TypeMacros(loaded, combination, &survey.words);
  return variant;
}

std::vector<uint64_t> DeclaredKeys(const LoadedOperator& loaded, const Combination& combination) {
  const KernelSurvey& survey = SurveyKernel(loaded, combination, std::nullopt);
  const op::TemplateKeys* template_keys = TemplateKeysOf(loaded, survey);
  std::vector<uint64_t> keys = template_keys != nullptr ? template_keys->SelectedKeys() : std::vector<uint64_t>();
  if (!keys.empty()) return keys;
  keys = survey.outline.tested_keys;
  for (const auto& [registered, make] : loaded.library.registry.tiling_classes) {
    if (const std::optional<uint64_t> key = KeyOfClass(registered, loaded.signature.type)) keys.push_back(*key);
  }
  // Stands for the keys that have no class of their own.
  if (keys.empty() || loaded.folder.builtin()) keys.push_back(0);
  return keys;
}

}  // namespace ascsim::operators
