#include <algorithm>
#include <chrono>
#include <future>

#include "ascsim/report.h"
#include "ascsim/version.h"
#include "binding.h"

namespace ascsim::python {
namespace {

nb::object ErrorsModule() { return nb::module_::import_("ascsim._errors"); }

void Raise(const nb::object& error) { PyErr_SetObject(error.type().ptr(), error.ptr()); }

void TranslateError(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const KernelFault& fault) {
    Raise(ErrorsModule().attr("KernelFault")(Findings(fault.diagnostics())));
  } catch (const CompileError& error) {
    Raise(ErrorsModule().attr("CompileError")(Text(error.what())));
  } catch (const Error& error) {
    Raise(ErrorsModule().attr("Error")(Text(error.what())));
  } catch (const std::system_error& error) {
    Raise(ErrorsModule().attr("Error")(Text(MessageOf(error))));
  }
}

}  // namespace

nb::str Text(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::list Findings(const std::vector<Diagnostic>& diagnostics) {
  constexpr const char* kSeverities[] = {"warning", "error", "fatal"};
  nb::list findings;
  for (const Diagnostic& found : diagnostics) {
    findings.append(ErrorsModule().attr("Diagnostic")(
        Name(found.code), kSeverities[static_cast<size_t>(found.severity)], Text(found.where.file), found.where.line,
        Text(found.text), found.core, found.instruction, found.count, Text(Format(found))));
  }
  return findings;
}

CaseOptions OptionsWith(const Keywords& keywords) {
  Settings settings = Settings::FromEnvironment();
  for (const auto& [keyword, text] : keywords) {
    std::string name = keyword;
    std::ranges::replace(name, '_', '-');
    const auto setting = std::ranges::find(AllSettings(), name, &SettingInfo::name);
    if (setting == AllSettings().end()) throw Error("there is no option or setting '" + keyword + "'");
    if (setting->scope > SettingInfo::Scope::kCase) throw Error("'" + keyword + "' cannot be set for one call");
    settings.Set(name, text, keyword);
  }
  return CaseOptions::From(settings);
}

void RunInterruptibly(const Keywords& keywords, const std::function<void(CaseOptions)>& work) {
  constexpr std::chrono::milliseconds kPollPeriod(50);
  std::atomic<bool> cancel = false;
  CaseOptions options = OptionsWith(keywords);
  options.run.cancel = &cancel;

  // Python runs signal handlers only when the calling thread asks, so the work goes to another.
  std::future<void> done = std::async(std::launch::async, work, std::move(options));
  const auto has_ended = [&] {
    const nb::gil_scoped_release released;
    return done.wait_for(kPollPeriod) == std::future_status::ready;
  };
  while (!has_ended()) {
    if (!cancel && PyErr_CheckSignals() != 0) cancel = true;
  }
  if (cancel) throw nb::python_error();
  done.get();
}

}  // namespace ascsim::python

NB_MODULE(_core, module) {
  namespace python = ascsim::python;
  nanobind::register_exception_translator(python::TranslateError);
  // Types that daemon threads or pickle's tables still hold at exit are no leak.
  nanobind::set_leak_warnings(false);
  module.def("version", &ascsim::Version);
  module.def("prefix", [] { return ascsim::IncludeDir().parent_path(); });
  python::BindTensors(module);
  python::BindCases(module);
  python::BindOperators(module);
  python::BindDiffs(module);
  python::BindTiming(module);
  python::BindFramework(module);
}
