// Stand-ins for the part of the vendor's tiling that has no public source: its stored and searched tilings of products
// and convolutions. Operators declare these functions themselves. Ours find nothing, so an operator falls back on its
// own tiling where it has one, and a device may get another.
#include <cstdint>
#include <memory>
#include <string>

#include "host/op/host_call.h"
#include "host/op/log_lines.h"

namespace gert {
class TilingContext;
class TilingParseContext;
}  // namespace gert

namespace tuningtiling {
class TuningTilingDef;
}

namespace ascsim::op {
namespace {

bool FindNothing(const std::string& function) {
  if (HostCall* call = HostCall::Current()) {
    call->asked_closed_library = true;
    const std::string line =
        function + " is in the vendor's closed library, and ascsim's stand-in for it found nothing";
    if (!LastErrorHas(line)) call->errors.push_back(line);
  }
  return false;
}

}  // namespace
}  // namespace ascsim::op

namespace optiling {

struct BatchmatmulCompileParas;
struct BatchmatmulRunParas;
struct CacheTilingData;
struct Conv3dBackpropV2TBETilingData;
struct QuantBatchMatmulRunParas;
struct WeightQuantBatchMatmulCacheTilingData;
struct WeightQuantBatchMatmulCacheTilingParas;
enum OpTypeV2 : size_t;          // NOLINT(performance-enum-size): the vendor's.
enum class QbmmType : uint32_t;  // NOLINT(performance-enum-size): the vendor's.

bool TilingPrepareForOpCache(gert::TilingContext*) { return true; }
bool TilingPrepareForOpCache(gert::TilingParseContext*) { return true; }

bool GenTiling(const std::string&, const BatchmatmulCompileParas&, BatchmatmulRunParas&, CacheTilingData&,
               gert::TilingContext*) {
  return ascsim::op::FindNothing("GenTiling");
}

bool GenWqbmmTiling(const std::string&, const WeightQuantBatchMatmulCacheTilingParas&,
                    WeightQuantBatchMatmulCacheTilingData&) {
  return ascsim::op::FindNothing("GenWqbmmTiling");
}

bool CheckSupportConditionQbmm(QbmmType, QuantBatchMatmulRunParas&, uint64_t, bool) {
  return ascsim::op::FindNothing("CheckSupportConditionQbmm");
}

bool GetTbeTiling(gert::TilingContext*, Conv3dBackpropV2TBETilingData&, OpTypeV2) {
  return ascsim::op::FindNothing("GetTbeTiling");
}

}  // namespace optiling

namespace RuntimeKb {

// 0 says that it found a tuned tiling.
uint32_t QueryBank(const void*, size_t, const std::string&, const std::string&, uint32_t,
                   std::shared_ptr<tuningtiling::TuningTilingDef>&) {
  return ascsim::op::FindNothing("QueryBank") ? 0 : 1;
}

}  // namespace RuntimeKb
