#include "basic/tensor.h"

#include "machine/core.h"
#include "observers/timing/recorder.h"

namespace ascsim::facade {

void ReportUnsizedTensor(Site site) {
  Core::Current().Report({Code::kUninitialized, Severity::kWarning, site}, [](Diagnostic& found) {
    found.text = "GetSize on a GlobalTensor that was given no size; it is 0 here, and arbitrary on a device";
    found.help = "pass the element count to SetGlobalBuffer";
  });
}

void HintL2(uintptr_t origin, bool of_reads, bool of_writes, bool bypasses) {
  if (timing::Recorder* recorder = timing::Recorder::Current())
    recorder->SetCacheHint(origin, of_reads, of_writes, bypasses);
}

}  // namespace ascsim::facade
