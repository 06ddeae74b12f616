#include "ascsim/inspect.h"
#include "binding.h"

namespace ascsim::python {
namespace {

std::string FormatAs(const Prediction& prediction, std::string_view form) {
  if (form == "text") return Format(prediction);
  if (form == "json") return FormatJson(prediction);
  if (prediction.timeline.empty()) throw Error("this prediction has no timeline; pass timeline=True to timing()");
  return form == "html" ? FormatHtml(prediction) : FormatTimeline(prediction);
}

}  // namespace

TimingOptions TakeTimingOptions(Keywords& keywords) {
  Settings settings = Settings::FromEnvironment();
  for (const char* name : {"l2", "costs"}) {
    if (const auto keyword = keywords.extract(name)) settings.Set(name, keyword.mapped(), name);
  }
  return TimingOptions::From(settings);
}

void BindTiming(nb::module_& module) {
  nb::class_<Prediction>(module, "Prediction")
      .def("format",
           [](const Prediction& prediction, std::string_view form) { return Text(FormatAs(prediction, form)); })
      .def("save", [](const Prediction& prediction, std::string_view form, const std::filesystem::path& file) {
        SaveReport(file, FormatAs(prediction, form));
      });
  module.def("predict", [](const GoldenCase& golden, bool advice, bool timeline, Keywords settings) {
    TimingOptions timing = TakeTimingOptions(settings);
    timing.advice = advice;
    timing.timeline = timeline;
    return Interruptibly(settings, [&](CaseOptions options) {
      return Inspector(golden, {std::move(options), true}).Time(timing).first;
    });
  });
}

}  // namespace ascsim::python
