// Communication between devices is not modelled.
#pragma once

#include "refused/refusal.h"

namespace HcclApi {
constexpr int8_t INVALID_HANDLE_ID = -1;
}  // namespace HcclApi
using HcclApi::INVALID_HANDLE_ID;

namespace AscendC {

using HcclHandle = int8_t;
constexpr uint32_t HCCL_GROUP_ID_0 = 0, HCCL_MAX_RANK_NUM = 32;
constexpr int32_t HCCL_SUCCESS = 0, HCCL_FAILED = -1;

struct MemDetails {
  uint64_t size;
  uint64_t addr;
  uint32_t key;
};
struct IbVerbsData {
  MemDetails remoteInput, remoteOutput, localInput, localOutput;
  uint8_t res[24];
};

// clang-format off
enum HcclServerType { HCCL_SERVER_TYPE_AICPU, HCCL_SERVER_TYPE_CCU = 5, HCCL_SERVER_TYPE_END };
enum HcclReduceOp { HCCL_REDUCE_SUM, HCCL_REDUCE_PROD, HCCL_REDUCE_MAX, HCCL_REDUCE_MIN, HCCL_REDUCE_RESERVED };
enum HcclDataType {
  HCCL_DATA_TYPE_INT8, HCCL_DATA_TYPE_INT16, HCCL_DATA_TYPE_INT32, HCCL_DATA_TYPE_FP16, HCCL_DATA_TYPE_FP32,
  HCCL_DATA_TYPE_INT64, HCCL_DATA_TYPE_UINT64, HCCL_DATA_TYPE_UINT8, HCCL_DATA_TYPE_UINT16, HCCL_DATA_TYPE_UINT32,
  HCCL_DATA_TYPE_FP64, HCCL_DATA_TYPE_BFP16, HCCL_DATA_TYPE_INT128, HCCL_DATA_TYPE_RESERVED = 255,
};
// clang-format on

#define ASCSIM_HCCL(Result, Name) \
  template <auto...>              \
  ASCSIM_REFUSAL(Result, Name, #Name " of HCCL: communication between devices")

ASCSIM_HCCL(uint8_t*, GetHcclContext)
ASCSIM_HCCL(void, SetHcclContext)

template <HcclServerType = HCCL_SERVER_TYPE_AICPU, const auto&...>
class Hccl {
 public:
  // clang-format off
  ASCSIM_HCCL(void, Init) ASCSIM_HCCL(void, InitV2) ASCSIM_HCCL(void, Finalize)
  ASCSIM_HCCL(int32_t, SetCcTiling) ASCSIM_HCCL(int32_t, SetCcTilingV2)
  ASCSIM_HCCL(HcclHandle, AllReduce) ASCSIM_HCCL(HcclHandle, AllGather) ASCSIM_HCCL(HcclHandle, ReduceScatter)
  ASCSIM_HCCL(HcclHandle, AlltoAll) ASCSIM_HCCL(HcclHandle, AlltoAllV) ASCSIM_HCCL(HcclHandle, AlltoAllvWrite)
  ASCSIM_HCCL(HcclHandle, BatchWrite) ASCSIM_HCCL(int32_t, Iterate)
  ASCSIM_HCCL(void, Commit) ASCSIM_HCCL(int32_t, Wait) ASCSIM_HCCL(int32_t, Query)
  ASCSIM_HCCL(void, InterHcclGroupSync) ASCSIM_HCCL(void, QueueBarrier) ASCSIM_HCCL(uint16_t, GetQueueNum)
  ASCSIM_HCCL(uint32_t, GetRankId) ASCSIM_HCCL(uint32_t, GetRankDim)
  ASCSIM_HCCL(uint8_t*, GetWindowsInAddr) ASCSIM_HCCL(uint8_t*, GetWindowsOutAddr)
  // clang-format on
};

#undef ASCSIM_HCCL

}  // namespace AscendC
