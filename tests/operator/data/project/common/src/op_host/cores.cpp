#include "op_host/cores.h"

#include "util/platform_util.h"

uint32_t CoresForRows(gert::TilingContext* context, int64_t rows) {
  return std::min<int64_t>(rows, Ops::Base::GetAivCoreNum(context));
}
