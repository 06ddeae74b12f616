#include "basic/tensor.h"

#include "machine/core.h"

namespace ascsim::facade {

void ReportUnsizedTensor(Site site) {
  Core::Current().Report({Code::kUninitialized, Severity::kWarning, site}, [](Diagnostic& found) {
    found.text = "GetSize on a GlobalTensor that was given no size; it is 0 here, and arbitrary on a device";
    found.help = "pass the element count to SetGlobalBuffer";
  });
}

}  // namespace ascsim::facade
