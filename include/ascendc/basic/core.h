// Which core this is, and its workspace.
#pragma once

#include "basic/language.h"

// The device's built-in variables: the same name on every core, and that core's value. As objects rather than macros,
// they leave their names free for local use.
namespace ascsim::facade {

template <int64_t (*kRead)()>
struct CoreVariable {
  operator int64_t() const { return kRead(); }
};

inline int64_t ReadBlockIndex() { return ThisCore().block; }
inline int64_t ReadBlockCount() { return ThisCore().blocks; }
inline int64_t ReadCoreType() { return ThisCore().kind == CoreKind::kCube ? 1 : 2; }

}  // namespace ascsim::facade

inline constexpr ascsim::facade::CoreVariable<ascsim::facade::ReadBlockIndex> block_idx;
inline constexpr ascsim::facade::CoreVariable<ascsim::facade::ReadBlockCount> block_num;

// Kernels write the four tests after `if`, with no parentheses of their own.
#ifdef ASCSIM_CORE_TYPE
constexpr int32_t g_coreType = ASCSIM_CORE_TYPE;
#define ASCSIM_CORE_TEST constexpr
#else
// One compilation serves both kinds of core, as in the vendor's CPU mode.
inline constexpr ascsim::facade::CoreVariable<ascsim::facade::ReadCoreType> g_coreType;
#define ASCSIM_CORE_TEST
#endif
#define ASCEND_IS_AIC ASCSIM_CORE_TEST(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV ASCSIM_CORE_TEST(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCSIM_CORE_TEST(g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCSIM_CORE_TEST(g_coreType != ::AscendC::AIV)
#define ASCEND_IS_AICORE constexpr(false)

#if defined(__DAV_CUBE__) && !defined(SPLIT_CORE_CUBE)
#define SPLIT_CORE_CUBE
#endif
#if defined(__DAV_VEC__) && !defined(SPLIT_CORE_VEC)
#define SPLIT_CORE_VEC
#endif

inline uint8_t* GetSysWorkSpacePtr() { return ascsim::SystemWorkspace(); }
inline void SetSysWorkSpacePtr(uint8_t* workspace) { ascsim::SystemWorkspace() = workspace; }

namespace AscendC {

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
constexpr uint64_t RESERVED_WORKSPACE = 16 << 20;

inline int64_t GetBlockNum() { return ascsim::ThisCore().blocks; }
inline int64_t GetSubBlockIdx() { return ascsim::ThisCore().sub_block; }
inline int64_t GetSubBlockNum() { return ascsim::ThisCore().sub_blocks; }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }

inline int64_t GetBlockIdx() {
  const ascsim::CoreIdentity& core = ascsim::ThisCore();
  return int64_t{core.block} * core.sub_blocks + core.sub_block;
}

using ::GetSysWorkSpacePtr;
// The system workspace of a launch stays.
inline void SetSysWorkspace(uint8_t* workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkSpacePtr(workspace);
}
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkSpacePtr(workspace); }

// As on the device, the answer does not depend on the argument once the launch has a system workspace. Without one,
// as in the vendor's CPU tests, all of the argument is the user's.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  return GetSysWorkSpacePtr() != nullptr ? GetSysWorkSpacePtr() + RESERVED_WORKSPACE : workspace;
}

}  // namespace AscendC
