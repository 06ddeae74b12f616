#include <nanobind/stl/array.h>
#include <nanobind/stl/shared_ptr.h>

#include "ascsim/host_function.h"
#include "ascsim/inspect.h"
#include "ascsim/kernel/entry.h"
#include "ascsim/suite.h"
#include "binding.h"
#include "case/case_rules.h"

namespace ascsim::python {
namespace {

using Paths = std::vector<std::filesystem::path>;
using Names = std::vector<std::string>;
using NamedTensors = std::vector<std::pair<std::string, Tensor>>;

// A kernel or a host function, which stays as it was compiled.
class Code {
 public:
  Code(Paths files, std::map<std::string, std::string> texts, std::string entry, Paths include_dirs, Names defines,
       std::string soc, const std::optional<std::string>& kernel_type, bool auto_sync, bool is_host_function,
       const Keywords& settings)
      : blank_{.kernel = {{.files = std::move(files),
                           .include_dirs = std::move(include_dirs),
                           .defines = std::move(defines),
                           .tree = std::move(texts)},
                          std::move(entry),
                          is_host_function},
               .soc = std::move(soc),
               .auto_sync = auto_sync} {
    if (kernel_type) blank_.kernel_type = ParseKernelType(*kernel_type);
    const Kernel built = Interruptibly(settings, [&](CaseOptions options) {
      return Kernel::Build(blank_.kernel, FindSoc(blank_.soc), {}, Keeping(std::move(options)).compile,
                           blank_.kernel_type);
    });
    for (const char* name : built.entry().declaration.parameter_names) parameters_.emplace_back(name);
  }

  const Names& parameters() const { return parameters_; }
  Case NewCase() const { return blank_; }

  GoldenCase Run(const Case& setup, const Keywords& settings) const {
    return Interruptibly(settings, [&](CaseOptions options) { return RunCase(setup, Keeping(std::move(options))); });
  }

  std::pair<Tensors, nb::list> Call(const Case& setup, const Keywords& settings) const {
    HostCallResult result = Interruptibly(
        settings, [&](CaseOptions options) { return CallHostFunction(setup, Keeping(std::move(options))); });
    return {std::move(result.outputs), Findings(result.findings)};
  }

 private:
  CaseOptions Keeping(CaseOptions options) const {
    options.compile.loaded = images_;
    return options;
  }

  Case blank_;
  Names parameters_;
  std::shared_ptr<LoadedImages> images_ = MakeLoadedImages();
};

void AddFields(Case& setup, const std::map<std::string, Names>& fields, std::string type) {
  Argument argument{
      .kind = Argument::Kind::kStruct, .fields = std::vector<StructField>(), .struct_type = std::move(type)};
  for (const auto& [path, values] : fields) argument.fields->push_back({path, values});
  setup.arguments.push_back(std::move(argument));
}

void BindSetup(nb::module_& module) {
  nb::class_<Case>(module, "Setup")
      .def_rw("blocks", &Case::blocks)
      .def("set_grid",
           [](Case& setup, std::array<uint32_t, 3> blocks, std::array<uint32_t, 3> threads, uint32_t ub_bytes) {
             setup.SetGrid({blocks, threads, ub_bytes});
           })
      .def_rw("tiling_key", &Case::tiling_key)
      .def_rw("rule", &Case::rule)
      .def("add_input",
           [](Case& setup, std::string name, Tensor tensor) {
             setup.inputs.push_back({std::move(name), std::move(tensor)});
           })
      .def("add_output",
           [](Case& setup, std::string name, std::string_view dtype, Shape shape, std::string in_place,
              const std::vector<std::pair<uint64_t, uint64_t>>& padding) {
             setup.outputs.push_back({std::move(name), ParseDType(dtype), std::move(shape), std::move(in_place)});
             for (const auto& [begin, end] : padding) setup.outputs.back().padding.push_back({begin, end});
           })
      .def("pass_null", [](Case& setup) { setup.arguments.emplace_back(); })
      .def("pass_tensor",
           [](Case& setup, std::string name) { setup.arguments.push_back(Argument::OfTensor(std::move(name))); })
      .def("pass_list", [](Case& setup, Names names) { setup.arguments.push_back(Argument::OfList(std::move(names))); })
      .def("pass_scalar",
           [](Case& setup, std::string text) { setup.arguments.push_back(Argument::OfScalar(std::move(text))); })
      .def("pass_fields", &AddFields)
      .def("pass_bytes",
           [](Case& setup, const nb::bytes& bytes) {
             setup.arguments.push_back(Argument::OfBytes({bytes.c_str(), bytes.c_str() + bytes.size()}));
           })
      .def("pass_workspace", [](Case& setup, uint64_t size, uint64_t offset) {
        setup.arguments.push_back(Argument::OfWorkspace(size, offset));
      });

  nb::class_<Code>(module, "Code")
      .def(nb::init<Paths, std::map<std::string, std::string>, std::string, Paths, Names, std::string,
                    const std::optional<std::string>&, bool, bool, const Keywords&>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg())
      .def_prop_ro("parameters", &Code::parameters)
      .def("new_setup", &Code::NewCase)
      .def("run", &Code::Run)
      .def("call", &Code::Call);
  module.attr("DEFAULT_SOC") = kDefaultSoc;
  module.attr("SIMT_KERNELS_MACRO") = kSimtKernelsMacro;
}

NamedTensors InputsOf(const GoldenCase& golden) {
  NamedTensors inputs;
  for (const CaseInput& input : golden.setup.inputs) inputs.emplace_back(input.name, input.tensor);
  return inputs;
}

NamedTensors OutputsOf(const GoldenCase& golden) {
  NamedTensors outputs;
  for (const CaseOutput& output : golden.setup.outputs)
    outputs.emplace_back(output.name, golden.outputs.at(output.name));
  return outputs;
}

std::map<std::string, std::pair<Tensor, Tensor>> RangesOf(const GoldenCase& golden) {
  std::map<std::string, std::pair<Tensor, Tensor>> ends;
  for (const auto& [name, ranges] : golden.ranges) ends[name] = UnpackRanges(golden.outputs.at(name), ranges);
  return ends;
}

std::map<std::string, std::string_view> EvidenceOf(const GoldenCase& golden) {
  std::map<std::string, std::string_view> labels;
  for (const auto& [behaviour, label] : golden.evidence) labels[behaviour] = Name(label);
  return labels;
}

GoldenCase WithReferences(GoldenCase golden, const Tensors& references, const std::string& accuracy) {
  for (const auto& [name, tensor] : references) golden.setup.GiveReference(name, tensor);
  if (!accuracy.empty()) golden.setup.accuracy = accuracy;
  golden::CheckConsistent(golden.setup);
  return golden;
}

// Where the findings' files are, and then where the user's sources are.
Names PlacesAsText(GoldenCase& golden) {
  Names places = {golden.source_dir};
  for (const std::filesystem::path* place : golden::PlacesOf(golden)) places.push_back(*place);
  return places;
}

// For a case that went through a temporary folder.
void RestorePlaces(GoldenCase& golden, const Names& places) {
  if (golden.setup.kernel.sources.builtin.empty()) {
    golden::RebaseFindings(golden.findings, golden.source_dir, places.at(0));
    golden.source_dir = places.at(0);
  }
  size_t next = 1;
  for (std::filesystem::path* place : golden::PlacesOf(golden)) *place = places.at(next++);
}

nb::str Explain(const GoldenCase& golden, std::string_view element, bool all, bool as_json, const Keywords& settings) {
  return Text(Interruptibly(settings, [&](CaseOptions options) {
    const Explanation explanation = Inspector(golden, {std::move(options), true}).Explain(element);
    return as_json ? FormatJson(explanation) : Format(explanation, {.all = all});
  }));
}

}  // namespace

void BindCases(nb::module_& module) {
  BindSetup(module);
  nb::class_<GoldenCase>(module, "GoldenCase")
      .def_static("load", &LoadGoldenCase, ReleaseGil())
      .def_static(
          "run_file",
          [](const std::filesystem::path& file, std::optional<uint64_t> seed, const Keywords& settings) {
            return Interruptibly(settings, [&](const CaseOptions& options) {
              return RunCase(LoadCaseFile(file, options, seed), options);
            });
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def("save", &SaveGoldenCase, ReleaseGil())
      .def("hash", &CaseHash, ReleaseGil())
      .def("inputs", &InputsOf)
      .def("outputs", &OutputsOf)
      .def("references", [](const GoldenCase& golden) { return golden.setup.references; })
      .def("ranges", &RangesOf)
      .def("evidence", &EvidenceOf)
      .def("findings", [](const GoldenCase& golden) { return Findings(golden.findings); })
      .def("with_references", &WithReferences)
      .def("places", &PlacesAsText)
      .def("restore_places", &RestorePlaces)
      .def("explain", &Explain)
      .def("replay",
           [](const GoldenCase& golden, bool stored_sources, const std::string& source_root, const Keywords& settings) {
             return Interruptibly(settings, [&](CaseOptions options) {
               return Replay(golden, {std::move(options), stored_sources, source_root});
             });
           });

  module.def("is_golden_case", &IsGoldenCase);
  module.def("find_cases", [](const std::filesystem::path& folder, std::string_view shard) {
    return FindCases(folder, ParseShard(shard));
  });
}

}  // namespace ascsim::python
