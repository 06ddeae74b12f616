// Small helpers that tiling functions share.
#pragma once

#include "log/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

// Whether the chip's vector unit works on registers, as the Ascend950's does.
template <typename Context>
bool IsRegbaseSocVersion(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCurNpuArch() == NpuArch::DAV_3510;
}

// A scalar's shape becomes {1}.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

}  // namespace Ops::Base
