#include "operator/loaded_operator.h"

#include <algorithm>

#include "base/fail.h"
#include "compile/coverage_hooks.h"
#include "host/op/guard.h"
#include "host/op/types.h"
#include "operator/attributes.h"

namespace ascsim::operators {
namespace {

// Tiling runs once, so only the time to compile it counts. See TrapUndefinedFunctions for the link flags.
const std::vector<std::string> kHostFlags = {"-O0", "-Wl,-z,undefs", "-Wl,-z,lazy"};

const ops::OpDef& DefinitionOf(const HostLibrary& library, const OperatorFolder& folder) {
  const auto found = std::ranges::find(library.definitions, folder.type(), &ops::OpDef::operator_type);
  if (found == library.definitions.end()) {
    Fail("OP_ADD({}) was not compiled for {}; it may need a -D", folder.type(), folder.soc().name);
  }
  return *found;
}

std::vector<std::string> RegisteredChips(const ops::OpDef& definition) {
  std::vector<std::string> chips;
  chips.reserve(definition.ai_core.configs.size());
  for (const ops::OpAICoreConfig& config : definition.ai_core.configs) chips.push_back(config.chip);
  return chips;
}

const ops::OpAICoreConfig& ConfigOf(const ops::OpDef& definition, const Soc& soc, bool assume_soc) {
  const std::vector<ops::OpAICoreConfig>& configs = definition.ai_core.configs;
  if (configs.empty())
    Fail("{} is registered for no AI Core: its definition has no AddConfig", definition.operator_type);
  const auto own = std::ranges::find(configs, soc.config_name, &ops::OpAICoreConfig::chip);
  if (own != configs.end()) return *own;
  if (!assume_soc) {
    Fail("{} is registered for {}, and not for {}; --assume-soc runs it there all the same, labelled assumed",
         definition.operator_type, fmt::join(RegisteredChips(definition), ", "), soc.config_name);
  }
  for (const Soc& sibling : KnownSocs()) {
    const auto nearest = std::ranges::find(configs, sibling.config_name, &ops::OpAICoreConfig::chip);
    if (nearest != configs.end() && sibling.architecture == soc.architecture) return *nearest;
  }
  return configs.front();
}

OperatorParameter DescribeParameter(const LoadedOperator& loaded, size_t index) {
  using Presence = OperatorParameter::Presence;
  const Parameter& parameter = loaded.signature.parameters[index];
  OperatorParameter info{parameter.name};
  info.presence = parameter.option == ops::DYNAMIC    ? Presence::kList
                  : parameter.option == ops::REQUIRED ? Presence::kRequired
                                                      : Presence::kOptional;
  const bool listed = !parameter.is_output && (loaded.functions.inputs_read_by_host >> (index % 64) & 1) != 0;
  info.read_by_host = parameter.read_by_host || listed;
  info.shape_from_kernel = parameter.shape_from_kernel;
  info.takes_views = parameter.auto_contiguous && !parameter.is_output;
  for (const Combination& combination : loaded.signature.combinations) {
    const std::optional<DType> dtype = op::ToDType(combination.types[index]);
    if (dtype && std::ranges::find(info.dtypes, *dtype) == info.dtypes.end()) info.dtypes.push_back(*dtype);
  }
  return info;
}

}  // namespace

BuildRequest HostRequestOf(const OperatorFolder& folder, const std::vector<std::string>& called) {
  BuildRequest request = folder.HostRequest();
  // An address has to be defined, and so is looked for in the sources of every chip.
  for (size_t i = 0; i < called.size(); ++i) {
    request.sources.epilogue += fmt::format(
        "extern \"C\" void AscsimCalled{0}() __asm__(\"{1}\");\nvoid (*ascsim_called{0})() = AscsimCalled{0};\n", i,
        called[i]);
  }
  request.flags = kHostFlags;
  if (std::ranges::count(request.sources.defines, compile::kHostCoverageMacro) > 0)
    std::ranges::copy(compile::HostCoverageFlags(), std::back_inserter(request.flags));
  request.takes_snapshot = false;  // A case stores the tiling's results, and not its code.
  return request;
}

HostLibrary& LoadHostLibrary(const BuildRequest& request, const CompileOptions& options) {
  // An image registers itself only when it is first loaded.
  static std::mutex mutex;
  static auto* libraries = new std::map<std::filesystem::path, std::unique_ptr<HostLibrary>>;
  const std::lock_guard lock(mutex);
  auto fresh = std::make_unique<HostLibrary>();
  Image image;
  fresh->registry.Collect([&] { image = Image::Build(request, options); });
  const auto [entry, is_new] = libraries->try_emplace(image.file(), std::move(fresh));
  HostLibrary& library = *entry->second;
  if (is_new) library.image = image;
  if (is_new) op::TrapUndefinedFunctions(image.file());
  if (library.definitions.empty()) {
    op::CallGuarded("the operator's definition", request.soc, [&] {
      library.registry.Collect([&] { library.definitions = library.registry.Define(); });
      return ge::GRAPH_SUCCESS;
    });
  }
  return library;
}

LoadedOperator::LoadedOperator(const OperatorSource& source, const CompileOptions& options,
                               const std::vector<std::string>& called)
    : folder(source),
      compile_options(options),
      host_request(HostRequestOf(folder, called)),
      library(LoadHostLibrary(host_request, options)),
      definition(DefinitionOf(library, folder)),
      config(ConfigOf(definition, folder.soc(), folder.source().assume_soc)),
      signature(definition, config),
      kernel(folder.MakeSources({folder.KernelFile(config.kernel_file).file})),
      kernel_type(folder.source().kernel_type) {
  const auto registered = library.registry.functions.find(folder.type());
  if (registered != library.registry.functions.end()) functions = registered->second;
  if (functions.tiling == nullptr) {
    std::string others;
    for (const auto& [type, found] : library.registry.functions) {
      if (found.tiling != nullptr) others += fmt::format(" (there is one for {})", type);
    }
    Fail("no source registers a tiling function for {0} on {1}{2}; add the one with IMPL_OP_OPTILING({0}) by --source",
         folder.type(), folder.soc().name, others);
  }
  if (config.chip != folder.soc().config_name) {
    evidence[fmt::format("an operator for {} on {}", config.chip, folder.soc().config_name)] = Evidence::kAssumed;
  }

  info = {folder.path().filename(), folder.type(), folder.soc().name, RegisteredChips(definition)};
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    (i < signature.input_count ? info.inputs : info.outputs).push_back(DescribeParameter(*this, i));
  }
  std::ranges::transform(signature.attributes, std::back_inserter(info.attributes), DescribeAttribute);
  info.combinations = signature.Describe(signature.combinations, std::vector(signature.parameters.size(), true));
  const std::optional<bool> auto_sync = folder.source().auto_sync;
  info.auto_sync = auto_sync ? *auto_sync : ProjectAutoSync(folder);
  info.has_reference = functions.reference != nullptr;
  info.choices = folder.Choices(config.kernel_file, library.image.found());
}

LoadedOperator LoadedOperator::Afresh() const {
  LoadedOperator fresh = *this;
  op::Registry registry;
  registry.Collect([&] {
    fresh.instance = std::make_shared<Instance>(library.image);
    op::TrapUndefinedFunctions(fresh.instance->file());
    Call("the definition", [&] {
      registry.Define();
      return ge::GRAPH_SUCCESS;
    });
  });
  fresh.functions = registry.functions[folder.type()];
  return fresh;
}

void LoadedOperator::Call(std::string_view what, const std::function<ge::graphStatus()>& function) const {
  const std::lock_guard lock(library.mutex);
  bool has_returned = false;
  try {
    op::CallGuarded(fmt::format("{} of {}", what, signature.type), folder.soc(), [&] {
      const ge::graphStatus status = function();
      has_returned = true;
      return status;
    });
  } catch (const Error& error) {
    if (has_returned) throw CallRefused(error.what());
    throw;
  }
}

}  // namespace ascsim::operators
