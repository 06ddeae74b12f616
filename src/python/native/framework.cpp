// What PyTorch's device needs of the library from Python.
#include "host/framework.h"

#include "ascsim/kernel/program.h"
#include "binding.h"
#include "compile/cache.h"
#include "host/launch_record.h"
#include "host/program.h"
#include "operator/aclnn/named_calls.h"

namespace ascsim::python {
namespace {

// `report` warns or raises. `rethrow` is the address of a function that throws the pending Python error, in the form
// that PyTorch's own frames let through.
void Attach(nb::callable report, uintptr_t rethrow) {
  framework::Attach([report = report.release(), rethrow](const std::vector<Diagnostic>& diagnostics) {
    const nb::gil_scoped_acquire held;
    try {
      report(Findings(diagnostics));
      return;
    } catch (nb::python_error& error) {
      error.restore();
    }
    reinterpret_cast<void (*)()>(rethrow)();
  });
}

}  // namespace

void BindFramework(nb::module_& module) {
  nb::class_<program::LaunchRecord>(module, "LaunchRecord")
      .def_ro("name", &program::LaunchRecord::name)
      .def("run", [](const program::LaunchRecord& record, const Keywords& settings) {
        return Interruptibly(settings, record.run);
      });
  module.def("attach_framework", &Attach);
  module.def("set_recording", &program::SetRecording);
  module.def("take_records", &program::TakeRecords);
  module.def("add_named_calls", &aclnn::AddNamedCalls, ReleaseGil());
  module.def("write_headers_of_named_calls", &aclnn::WriteHeadersOfNamedCalls, ReleaseGil());
  module.def("choose_soc", [](const std::string& name) { program::Configure(FindSoc(name).name.c_str()); });
  module.def("describe_soc", [] {
    const Soc& soc = program::ProgramSoc();
    return nb::make_tuple(soc.name, soc.gm_bytes, soc.cube_cores, soc.vector_cores, soc.l2_bytes);
  });
  module.def("cache_root", [] { return compile::CacheRoot(CompileOptions::FromEnvironment()); });
  module.def("host_compiler", [] { return FindCompiler(CompileOptions::FromEnvironment()); });
}

}  // namespace ascsim::python
