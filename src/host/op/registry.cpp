#include "host/op/registry.h"

#include <utility>

namespace ascsim::op {
namespace {

thread_local Registry* collecting_registry = nullptr;

Registry& CurrentRegistry() { return collecting_registry != nullptr ? *collecting_registry : ProgramRegistry(); }

}  // namespace

Registry& ProgramRegistry() {
  static auto* registry = new Registry;
  return *registry;
}

void Registry::Collect(const std::function<void()>& load) {
  struct Restore {
    ~Restore() { collecting_registry = outer; }
    Registry* outer;
  } restore{std::exchange(collecting_registry, this)};
  load();
}

std::vector<ops::OpDef> Registry::Define() {
  std::vector<ops::OpDef> defined;
  for (const auto define : definitions) {
    ops::OpDef& definition = defined.emplace_back(define());
    if (definition.ai_core.tiling != nullptr) functions[definition.operator_type].tiling = definition.ai_core.tiling;
    for (const ExtraChip& extra : extra_chips) {
      if (extra.operator_type == definition.operator_type)
        definition.AICore().AddConfig(extra.chip.c_str(), extra.define());
    }
  }
  return defined;
}

Functions& FunctionsOf(const char* operator_type) { return CurrentRegistry().functions[operator_type]; }

bool RegisterDefinition(ops::OpDef (*define)()) {
  CurrentRegistry().definitions.push_back(define);
  return true;
}

bool RegisterChip(const char* operator_type, const char* chip, ops::OpAICoreConfig (*define)()) {
  CurrentRegistry().extra_chips.push_back({operator_type, chip, define});
  return true;
}

bool RegisterTilingClass(const char* operator_type, std::shared_ptr<optiling::TilingDef> (*make)()) {
  return CurrentRegistry().tiling_classes.emplace(operator_type, make).second;
}

TemplateArguments DeclareTemplateArguments(const char* file, std::initializer_list<TemplateArgument> arguments) {
  return CurrentRegistry().template_keys[file].declared = arguments;
}

void BeginTemplateSelection(const char* file) { CurrentRegistry().template_keys[file].selected.clear(); }

int SelectTemplateArguments(const char* file, std::initializer_list<TemplateArgument> group) {
  CurrentRegistry().template_keys[file].selected.emplace_back(group);
  return 0;
}

}  // namespace ascsim::op
