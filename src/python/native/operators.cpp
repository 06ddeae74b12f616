#include <nanobind/stl/tuple.h>

#include "ascsim/operator.h"
#include "binding.h"
#include "operator/folder.h"

namespace ascsim::python {
namespace {

// An operator whose kernels stay as they were compiled.
class KeptOperator {
 public:
  KeptOperator(const OperatorSource& source, const Keywords& settings)
      : op_(Interruptibly(settings,
                          [&](const CaseOptions& options) { return Operator::Load(source, options.compile); })) {}

  const OperatorInfo& info() const { return op_.info(); }

  GoldenCase Run(const OperatorCall& call, const Keywords& settings) const {
    return Interruptibly(settings, [&](CaseOptions options) {
      options.compile.loaded = images_;
      return op_.Run(call, options);
    });
  }

  // The name, the type and the shape of each output of the call, which is not launched.
  std::vector<std::tuple<std::string, std::string_view, Shape>> Infer(const OperatorCall& call,
                                                                      const Keywords& settings) const {
    const Case setup = Interruptibly(settings, [&](const CaseOptions& options) { return op_.MakeCase(call, options); });
    std::vector<std::tuple<std::string, std::string_view, Shape>> outputs;
    outputs.reserve(setup.outputs.size());
    for (const CaseOutput& output : setup.outputs) outputs.emplace_back(output.name, Name(output.dtype), output.shape);
    return outputs;
  }

 private:
  Operator op_;
  std::shared_ptr<LoadedImages> images_ = MakeLoadedImages();
};

template <auto kList>
std::vector<std::string> NamesIn(const KeptOperator& op) {
  std::vector<std::string> names;
  for (const auto& item : op.info().*kList) names.push_back(item.name);
  return names;
}

// Each one's name, and whether it is "required", "optional" or a "list".
template <auto kList>
std::vector<std::pair<std::string, std::string_view>> PresencesIn(const KeptOperator& op) {
  constexpr std::string_view kPresences[] = {"required", "optional", "list"};
  std::vector<std::pair<std::string, std::string_view>> presences;
  for (const OperatorParameter& item : op.info().*kList)
    presences.emplace_back(item.name, kPresences[static_cast<size_t>(item.presence)]);
  return presences;
}

nb::list AttributesOf(const KeptOperator& op) {
  nb::list attributes;
  for (const OperatorAttribute& item : op.info().attributes)
    attributes.append(nb::make_tuple(item.name, item.type, !item.default_value));
  return attributes;
}

}  // namespace

void BindOperators(nb::module_& module) {
  nb::class_<OperatorSource>(module, "OperatorSource")
      .def(nb::init<>())
      .def_rw("name", &OperatorSource::name)
      .def_rw("type", &OperatorSource::type)
      .def_rw("soc", &OperatorSource::soc)
      .def_rw("assume_soc", &OperatorSource::assume_soc)
      .def_rw("include_dirs", &OperatorSource::include_dirs)
      .def_rw("defines", &OperatorSource::defines)
      .def_rw("host_sources", &OperatorSource::host_sources)
      .def_rw("libraries", &OperatorSource::libraries)
      .def_rw("kernel_file", &OperatorSource::kernel_file)
      .def("set_auto_sync", [](OperatorSource& source, bool on) { source.auto_sync = on; })
      .def("set_kernel_type",
           [](OperatorSource& source, std::string_view name) { source.kernel_type = ParseKernelType(name); });

  nb::class_<TensorSpec>(module, "TensorSpec")
      .def_static("parse", &TensorSpec::Parse)
      .def_static("holding", [](std::string name, const Tensor& tensor) {
        return TensorSpec{.name = std::move(name), .dtype = tensor.dtype(), .shape = tensor.shape(), .tensor = tensor};
      });

  nb::class_<OperatorCall>(module, "OperatorCall")
      .def(nb::init<>())
      .def_rw("inputs", &OperatorCall::inputs)
      .def_rw("outputs", &OperatorCall::outputs)
      .def_rw("attributes", &OperatorCall::attributes)
      .def_rw("formats", &OperatorCall::formats)
      .def_rw("in_place", &OperatorCall::in_place)
      .def_rw("infer_shapes", &OperatorCall::infer_shapes)
      .def_rw("own_reference", &OperatorCall::own_reference)
      .def_rw("rule", &OperatorCall::rule)
      .def_rw("seed", &OperatorCall::seed)
      .def("add_padding", [](OperatorCall& call, const std::string& output, uint64_t begin, uint64_t end) {
        call.padding[output].push_back({begin, end});
      });

  nb::class_<KeptOperator>(module, "Operator")
      .def(nb::init<const OperatorSource&, const Keywords&>())
      .def("inputs", &NamesIn<&OperatorInfo::inputs>)
      .def("outputs", &NamesIn<&OperatorInfo::outputs>)
      .def("input_presences", &PresencesIn<&OperatorInfo::inputs>)
      .def("output_presences", &PresencesIn<&OperatorInfo::outputs>)
      .def("attributes", &AttributesOf)
      .def("snake_name", [](const KeptOperator& op) { return operators::SnakeCase(op.info().type); })
      .def("infer", &KeptOperator::Infer)
      .def("describe", [](const KeptOperator& op) { return Text(Format(op.info())); })
      .def("run", &KeptOperator::Run);
  module.def("builtin_operators", &BuiltinOperators);
}

}  // namespace ascsim::python
