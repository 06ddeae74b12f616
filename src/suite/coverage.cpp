#include "suite/coverage.h"

#include <algorithm>
#include <regex>

#include "base/parallel.h"
#include "compile/coverage_hooks.h"
#include "compile/directives.h"
#include "compile/survey.h"

namespace ascsim::sweeps {
namespace {

using operators::Combination;
using operators::LoadedOperator;

// The reader finds the keys that the kernel compares with this variable.
constexpr char kAnyTilingKey[] =
    "#undef TILING_KEY_VAR\n#define TILING_KEY_VAR ascsim_any_tiling_key\n"
    "constexpr uint64_t ascsim_any_tiling_key = 0;\n";

// Only the preprocessor hides a kernel's text from the reader: templates and the branches of other keys are all there.
class Inventory {
 public:
  Inventory(const LoadedOperator& loaded, uint32_t jobs) : loaded_(loaded), jobs_(jobs) {}

  void Read(const std::set<std::pair<std::string, uint64_t>>& ran) {
    const operators::Signature& signature = loaded_.signature;
    const std::vector<bool> all(signature.parameters.size(), true);
    std::vector<Variant> variants;
    for (const Combination& combination : signature.combinations) {
      for (const auto& [types, key] : ran) {
        if (types == signature.Describe({combination}, all)[0]) variants.push_back({&combination, key});
      }
    }
    if (variants.empty()) variants.push_back({&signature.combinations.front(), std::nullopt});
    const Variant first = variants[0];
    ReadAll({first}, true);
    // Combinations that differ only in macros that no source mentions have one text.
    std::map<std::string, Variant> by_macros;
    for (const Combination& combination : signature.combinations) {
      if (!conditions_have_types_ && !by_macros.empty()) break;
      Attempt([&] { by_macros.insert({TypeMacros(loaded_, combination, &words_), {&combination, std::nullopt}}); });
    }
    std::vector<Variant> others;
    const bool has_tests = !keys.empty();
    for (const auto& [macros, variant] : by_macros) {
      // Tiling classes are also registered for the keys of other chips.
      if (has_template_keys_ || !has_tests) Attempt([&, &variant = variant] { AddDeclaredKeys(*variant.combination); });
      if (conditions_have_types_) others.push_back(variant);
    }
    ReadAll(others, true);
    if (!conditions_have_keys_) return;
    if (!conditions_have_types_) variants.clear();
    for (const uint64_t key : keys) variants.push_back({first.combination, key});
    ReadAll(variants, false);
  }

  std::set<uint64_t> keys;
  std::set<StatementId> statements;

 private:
  struct Variant {
    const Combination* combination;
    std::optional<uint64_t> key;  // Without one, any that the kernel declares.
  };

  // A kernel need not compile for every combination with every key.
  static void Attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a case that needs it reports it.
    }
  }

  void AddDeclaredKeys(const Combination& combination) {
    const std::vector<uint64_t> declared = DeclaredKeys(loaded_, combination);
    // A lone 0 stands for any key.
    if (!loaded_.folder.builtin() && declared != std::vector<uint64_t>{0})
      keys.insert(declared.begin(), declared.end());
  }

  compile::Survey SurveyOf(const Variant& variant, bool finds_keys) const {
    const uint64_t key = variant.key ? *variant.key : DeclaredKeys(loaded_, *variant.combination).front();
    Sources sources = DeriveKernel(loaded_, *variant.combination, key).spec.sources;
    if (loaded_.folder.builtin()) sources = Rooted(sources, loaded_.folder.path());
    std::erase(sources.defines, compile::kHostCoverageMacro);
    sources.defines.emplace_back(compile::kCoverageMacro);
    if (finds_keys) sources.prelude += kAnyTilingKey;
    return compile::SurveyOf({sources, true, loaded_.folder.soc()}, loaded_.compile_options);
  }

  void ReadAll(const std::vector<Variant>& variants, bool finds_keys) {
    std::vector<compile::Survey> surveys(variants.size());
    ForEachInParallel(variants.size(), JobCount(jobs_, variants.size()),
                      [&](size_t i) { Attempt([&] { surveys[i] = SurveyOf(variants[i], finds_keys); }); });
    for (const compile::Survey& survey : surveys) {
      has_template_keys_ |= !survey.outline.template_key_header.empty();
      keys.insert(survey.outline.tested_keys.begin(), survey.outline.tested_keys.end());
      for (const auto& [place, ordinal, offset, is_whole_body] : survey.outline.statements)
        statements.insert({std::filesystem::path(place.file).lexically_normal(), place.line, ordinal});
      for (const auto& [name, text] : survey.texts) {
        if (files_.insert(name).second) ReadConditions(text);
      }
    }
  }

  void ReadConditions(const std::string& text) {
    static const std::regex key_test(R"(TILING_KEY_(?:VAR\s*==|IS\s*\()\s*([0-9]\w*))");
    words_.Add(text);
    conditions_have_types_ |= text.find("ORIG_DTYPE_") != std::string::npos;
    for (const compile::Condition& condition : compile::FindConditions(text)) {
      const std::string test(condition.text);
      conditions_have_types_ |= test.find("DTYPE_") != std::string::npos || test.find("FORMAT_") != std::string::npos;
      conditions_have_keys_ |= test.find("TILING_KEY") != std::string::npos;
      for (std::sregex_iterator match(test.begin(), test.end(), key_test), end; match != end; ++match)
        keys.insert(std::strtoull(match->str(1).c_str(), nullptr, 0));
    }
  }

  const LoadedOperator& loaded_;
  const uint32_t jobs_;
  std::set<std::string> files_;
  operators::WordSearch words_;
  bool has_template_keys_ = false;
  bool conditions_have_types_ = false;
  bool conditions_have_keys_ = false;
};

}  // namespace

size_t Coverage::Gain(const Probe& probe, const KernelRecord& record) const {
  if (probe.kind != Probe::Kind::kTaken) return 0;
  const auto is_new = [&](const auto& statement) { return !statements_.contains(statement.first); };
  return (keys_.contains(probe.key) ? 0 : 1) + (types_.contains(probe.types) ? 0 : 1) +
         std::ranges::count_if(record.statements, is_new);
}

void Coverage::Add(const Probe& probe, const KernelRecord& record) {
  if (probe.kind != Probe::Kind::kTaken) return;
  ++keys_[probe.key];
  ++types_[probe.types];
  kernels_.emplace(probe.types, probe.key);
  for (const auto& [statement, count] : record.statements) statements_[statement] += count;
}

OperatorCoverage Coverage::Report(const Bench& bench, uint32_t jobs) const {
  const LoadedOperator& loaded = bench.host();
  Inventory inventory(loaded, jobs);
  inventory.Read(kernels_);
  OperatorCoverage report{loaded.info.name, loaded.folder.path().lexically_normal(), keys_};
  for (const uint64_t key : inventory.keys) report.tiling_keys.try_emplace(key, 0);
  for (const std::string& types : loaded.info.combinations)
    report.combinations.emplace_back(types, types_.contains(types) ? types_.at(types) : 0);
  std::map<StatementId, uint64_t> all = statements_;
  for (const StatementId& statement : inventory.statements) all.try_emplace(statement, 0);
  for (const auto& [statement, count] : all) report.lines[statement.file][statement.line].push_back(count);
  return report;
}

}  // namespace ascsim::sweeps
