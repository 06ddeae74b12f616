#include "operator/kernel_survey.h"

#include <algorithm>

#include "base/fail.h"
#include "compile/directives.h"
#include "compile/survey.h"
#include "host/op/types.h"
#include "operator/loaded_operator.h"

namespace ascsim::operators {
namespace {

bool Contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// A macro may carry these two into an #if. The others can stand there only by their own names.
bool MayVary(std::string_view text) {
  return Contains(text, "ORIG_DTYPE_") || Contains(text, "FORMAT_") ||
         std::ranges::any_of(compile::FindConditions(text), [](const compile::Condition& condition) {
           return Contains(condition.text, "TILING_KEY") || Contains(condition.text, "DTYPE_");
         });
}

// A survey with no entry may have failed for want of a key.
bool IgnoresKey(const KernelSurvey& survey) {
  const auto mentions = [&](const char* macro) { return survey.words.Has({macro}); };
  return !survey.outline.entries.empty() && !mentions("TILING_KEY_IS") && !mentions("TILING_KEY_LIST") &&
         !mentions("TILING_KEY_VAR");
}

KernelSurvey AskCompiler(const LoadedOperator& loaded, const std::string& prelude) {
  BuildRequest request = {loaded.kernel, true, loaded.folder.soc()};
  request.sources.prelude += prelude;
  compile::Survey found = compile::SurveyOf(request, loaded.compile_options);
  KernelSurvey survey = {std::move(found.outline)};
  for (const auto& [name, text] : found.texts) {
    survey.words.Add(text);
    survey.may_vary = survey.may_vary || MayVary(text);
  }
  return survey;
}

// A built-in has to run with no compiler. Its kernel is one file with one entry, and its tiling counts cores by kind.
KernelSurvey SurveyOfBuiltin(const LoadedOperator& loaded) {
  KernelSurvey survey = {{}, WordSearch(loaded.folder.path() / loaded.kernel.files[0])};
  survey.outline.entries.push_back({.name = loaded.folder.path().filename(), .symbol = "entry"});
  return survey;
}

const KernelSurvey& SurveyWith(const LoadedOperator& loaded, const Combination& combination,
                               std::optional<uint64_t> key) {
  // The reader finds the keys that the kernel compares with this variable.
  const std::string prelude = fmt::format(
      "#define ASCENDC_TPL_KERNEL\n#define TILING_KEY_VAR {}\n#include \"kernel_operator.h\"\n"
      "constexpr uint64_t ascsim_any_tiling_key = 0;\n{}",
      key ? fmt::format("{}UL", *key) : "ascsim_any_tiling_key", TypeMacros(loaded, combination, nullptr));
  KernelSurveys& surveys = *loaded.surveys;
  const std::lock_guard lock(surveys.mutex);
  if (const auto known = surveys.by_prelude.find(prelude); known != surveys.by_prelude.end()) return known->second;
  KernelSurvey survey;
  try {
    survey = loaded.folder.builtin() ? SurveyOfBuiltin(loaded) : AskCompiler(loaded, prelude);
  } catch (const CompileError&) {
    if (key) throw;
    survey.may_vary = true;  // It may have an #error for types or keys that it does not know.
  }
  return surveys.by_prelude.emplace(prelude, std::move(survey)).first->second;
}

}  // namespace

std::string KernelTypeName(ge::DataType type) {
  const DType dtype = op::ModelledType(type);
  return fmt::format("{}{}", dtype == DType::kInt4 ? "AscendC::" : "", KernelName(dtype));
}

std::string TypeMacros(const LoadedOperator& loaded, const Combination& combination, const WordSearch* words) {
  std::map<std::string, std::string> macros;
  for (size_t i = 0; i < loaded.signature.parameters.size(); ++i) {
    const Parameter& parameter = loaded.signature.parameters[i];
    std::string name = parameter.name;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    if (parameter.is_output && loaded.signature.Find(parameter.name, false)) name += "_REF";
    // The bare prefix appears where a macro pastes the name to it.
    const auto used = [&](const char* prefix) {
      return words == nullptr || words->Has({prefix + name}) || words->Has({prefix});
    };
    if (used("DTYPE_") && (words != nullptr || op::ToDType(combination.types[i])))
      macros["DTYPE_" + name] = KernelTypeName(combination.types[i]);
    if (used("ORIG_DTYPE_")) macros["ORIG_DTYPE_" + name] = ge::TypeUtils::DataTypeToSerialString(combination.types[i]);
    if (used("FORMAT_"))
      macros["FORMAT_" + name] = "FORMAT_" + ge::TypeUtils::FormatToSerialString(combination.formats[i]);
  }
  std::string lines;
  for (const auto& [name, number] : op::NamedConstants()) {
    const bool in_macro =
        std::ranges::any_of(macros, [&name = name](const auto& macro) { return macro.second == name; });
    if (in_macro || words == nullptr || words->Has({name})) lines += fmt::format("#define {} {}\n", name, number);
  }
  for (const auto& [name, value] : macros) lines += fmt::format("#define {} {}\n", name, value);
  return lines;
}

const KernelSurvey& SurveyKernel(const LoadedOperator& loaded, const Combination& combination,
                                 std::optional<uint64_t> key) {
  const KernelSurvey& general = SurveyWith(loaded, loaded.signature.combinations.front(), std::nullopt);
  if (!general.may_vary) return general;
  if (IgnoresKey(general)) {
    const KernelSurvey& for_types = SurveyWith(loaded, combination, std::nullopt);
    if (IgnoresKey(for_types)) return for_types;
  }
  return SurveyWith(loaded, combination, key);
}

}  // namespace ascsim::operators
