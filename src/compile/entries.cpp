#include "compile/entries.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"

namespace ascsim {
namespace {

struct TypeSpelling {
  std::string_view name;
  DeclaredType type;
};

// The first four are our names, in the order of KernelType.
constexpr TypeSpelling kKernelTypeNames[] = {{"vector", {KernelType::kVector}},
                                             {"cube", {KernelType::kCube}},
                                             {"mix-1-1", {KernelType::kMix1To1}},
                                             {"mix-1-2", {KernelType::kMix1To2}},
                                             {"AIV_ONLY", {KernelType::kVector, SyncUnit::kOff}},
                                             {"AIC_ONLY", {KernelType::kCube, SyncUnit::kOff}},
                                             {"MIX_AIV_1_0", {KernelType::kVector}},
                                             {"MIX_AIC_1_0", {KernelType::kCube}},
                                             {"MIX_AIC_1_1", {KernelType::kMix1To1}},
                                             {"MIX_AIC_1_2", {KernelType::kMix1To2}}};

// As compile/keywords.h spells them for the reader.
constexpr TypeSpelling kTypeAttributes[] = {{"vector", {KernelType::kVector, SyncUnit::kForBarriers}},
                                            {"cube", {KernelType::kCube, SyncUnit::kForBarriers}},
                                            {"mix 0:1", {KernelType::kVector}},
                                            {"mix 1:0", {KernelType::kCube}},
                                            {"mix 1:1", {KernelType::kMix1To1}},
                                            {"mix 1:2", {KernelType::kMix1To2}}};

DeclaredType ParseDeclaredType(std::string_view name) {
  constexpr std::string_view kPrefix = "KERNEL_TYPE_";
  for (const auto& [spelling, type] : kKernelTypeNames) {
    if (spelling == name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0)) return type;
  }
  Fail("the kernel type '{}' is not modelled; the types are vector, cube, mix-1-1 and mix-1-2", name);
}

}  // namespace

std::string_view Name(KernelType type) { return kKernelTypeNames[static_cast<size_t>(type)].name; }

KernelType ParseKernelType(std::string_view name) { return ParseDeclaredType(name).cores; }

namespace compile {
namespace {

[[noreturn]] void RefuseAt(const Place& place, std::string_view reason) {
  throw CompileError(fmt::format("the source does not compile:\n{}:{}: error: {}", place.file, place.line, reason));
}

DeclaredType TypeOf(const TypeDeclaration& declaration) {
  try {
    return ParseDeclaredType(declaration.type);
  } catch (const Error& error) {
    RefuseAt(declaration.place, error.what());
  }
}

std::optional<DeclaredType> TypeFromAttributes(const EntryOutline& entry) {
  for (const std::string& attribute : entry.attributes) {
    const auto* known = std::ranges::find(kTypeAttributes, attribute, &TypeSpelling::name);
    if (known != std::end(kTypeAttributes)) return known->type;
    if (attribute.starts_with("mix "))
      RefuseAt(entry.place, "__mix__ takes one of (1, 2), (1, 1), (1, 0) and (0, 1), as literals");
  }
  return std::nullopt;
}

// The places that may speak for an entry, the nearest first.
std::vector<const DeviceCode*> CodeAround(const Entry& entry, const Outlines& outlines, bool is_alone) {
  std::vector<const DeviceCode*> places;
  for (const CoreKind pass : {CoreKind::kVector, CoreKind::kCube}) {
    if (!entry.IsIn(pass)) continue;
    const Outline& outline = *outlines[static_cast<size_t>(pass)];
    places.insert(places.end(), {&entry.In(pass)->code, &outline.file_scope});
    // The vendor's build reads these from the whole text.
    if (is_alone) places.push_back(&outline.anywhere);
  }
  return places;
}

void Describe(Entry& entry, const std::vector<const DeviceCode*>& places, bool is_cube_only) {
  const std::optional<DeclaredType> attribute = TypeFromAttributes(entry.outline);
  std::optional<DeclaredType> type = attribute;
  for (const DeviceCode* code : places) {
    for (const TypeDeclaration& declaration : attribute ? std::vector<TypeDeclaration>() : code->types) {
      if (declaration.has_key) entry.keyed_types.emplace(declaration.key, TypeOf(declaration));
      if (!declaration.has_key && !type) type = TypeOf(declaration);
    }
    if (entry.tiling_struct.empty() && !code->registered_structs.empty())
      entry.tiling_struct = code->registered_structs.front();
  }
  const std::vector<std::string>& read = entry.outline.code.read_structs;
  if (entry.tiling_struct.empty() && read.size() == 1) entry.tiling_struct = read.front();
  const bool calls_cube = std::ranges::any_of(
      entry.in_pass, [](const EntryOutline* outline) { return outline != nullptr && outline->code.calls_cube; });
  entry.type = type.value_or(DeclaredType{is_cube_only ? KernelType::kCube
                                          : calls_cube ? KernelType::kMix1To2
                                                       : KernelType::kVector});
}

}  // namespace

bool HasCores(KernelType type, CoreKind kind) {
  return type != (kind == CoreKind::kCube ? KernelType::kVector : KernelType::kCube);
}

bool Entry::RunsOn(CoreKind kind) const {
  return HasCores(type.cores, kind) ||
         std::ranges::any_of(keyed_types, [&](const auto& keyed) { return HasCores(keyed.second.cores, kind); });
}

std::string Entry::Declaration() const {
  const auto spell = [](DeclaredType declared) {
    return fmt::format("{{::ascsim::KernelType({}), ::ascsim::SyncUnit({})}}", static_cast<int>(declared.cores),
                       static_cast<int>(declared.sync_unit));
  };
  std::string keyed;
  for (const auto& [key, declared] : keyed_types) keyed += fmt::format("{{{}U, {}}}, ", key, spell(declared));
  std::string names;
  for (const EntryParameter& parameter : outline.parameters) names += fmt::format("\"{}\", ", parameter.name);
  return fmt::format("{{\"{}\", {}, {{{}}}, {{{}}}}}", outline.name, spell(type), keyed, names);
}

std::vector<Entry> MergeEntries(const Outlines& outlines, bool is_cube_only) {
  std::vector<Entry> entries;
  for (const CoreKind pass : {CoreKind::kVector, CoreKind::kCube}) {
    const auto index = static_cast<size_t>(pass);
    if (outlines[index] == nullptr) continue;
    for (const EntryOutline& outline : outlines[index]->entries) {
      auto same = std::ranges::find_if(entries, [&](const Entry& entry) {
        return !entry.IsIn(pass) && entry.outline.symbol == outline.symbol &&
               entry.outline.qualified_name == outline.qualified_name;
      });
      if (same == entries.end()) same = entries.insert(same, {outline});
      same->in_pass[index] = &outline;
    }
  }
  const bool is_alone = std::ranges::count_if(entries, [](const Entry& x) { return !x.outline.is_instance; }) == 1;
  for (Entry& entry : entries) Describe(entry, CodeAround(entry, outlines, is_alone), is_cube_only);
  return entries;
}

const Entry& ChooseEntry(const std::vector<Entry>& entries, std::string_view spelling) {
  const bool has_arguments = spelling.ends_with('>');
  std::string qualified(spelling.substr(0, spelling.find('<')));
  std::erase(qualified, ' ');
  if (qualified.starts_with("::")) qualified.erase(0, 2);
  std::vector<std::string> known;
  const Entry* chosen = nullptr;
  int best = 0;
  for (const Entry& entry : entries) {
    const EntryOutline& outline = entry.outline;
    if (outline.is_instance) continue;
    known.push_back(outline.qualified_name + (outline.is_template() ? "<...>" : ""));
    if (!spelling.empty() && outline.name != qualified.substr(qualified.rfind(':') + 1)) continue;
    const int fit =
        1 + (outline.qualified_name == qualified ? 2 : 0) + (outline.is_template() == has_arguments ? 1 : 0);
    if (fit > best) chosen = &entry;
    best = std::max(best, fit);
  }
  if (known.empty()) throw CompileError("the kernel's first source defines no __global__ function");
  if (chosen == nullptr)
    throw CompileError(fmt::format("the source has no entry '{}'; it has {}", qualified, fmt::join(known, ", ")));
  if (spelling.empty() && (known.size() > 1 || chosen->outline.is_template())) {
    throw CompileError(fmt::format("name the kernel's \"entry\", with any template arguments; the source has {}",
                                   fmt::join(known, ", ")));
  }
  return *chosen;
}

bool AlwaysHasCube(const Outline& outline) {
  std::vector<DeclaredType> types;
  for (const EntryOutline& entry : outline.entries) {
    if (const std::optional<DeclaredType> type = TypeFromAttributes(entry)) types.push_back(*type);
  }
  if (types.empty()) {
    if (std::ranges::any_of(outline.anywhere.types, &TypeDeclaration::has_key)) return false;
    std::ranges::transform(outline.anywhere.types, std::back_inserter(types), TypeOf);
  }
  if (types.empty()) return outline.anywhere.calls_cube;
  return std::ranges::all_of(types, [](DeclaredType type) { return HasCores(type.cores, CoreKind::kCube); });
}

}  // namespace compile
}  // namespace ascsim
