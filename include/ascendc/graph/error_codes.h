// Status codes of host code, and the attributes that the vendor's declarations carry.
#pragma once

#include <cstddef>
#include <cstdint>

#ifndef GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY
#endif
#define GE_FUNC_VISIBILITY
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define ATTRIBUTED_DEPRECATED(replacement)
#define ATTRIBUTED_NOT_SUPPORT()
#define VAR_UNUSED __attribute__((unused))
#define WEAK_SYMBOL __attribute__((weak))
#define FORMAT_PRINTF(position, first) __attribute__((format(printf, position, first)))

namespace ge {

using graphStatus = uint32_t;
using Status = uint32_t;

inline constexpr Status SUCCESS = 0;
inline constexpr Status FAILED = 0xFFFFFFFF;
inline constexpr Status END_OF_SEQUENCE = 0x50100007;

inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
inline constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
inline constexpr graphStatus GRAPH_NODE_WITHOUT_CONST_INPUT = 50331648;
inline constexpr graphStatus GRAPH_NODE_NEED_REPASS = 50331647;
inline constexpr graphStatus GRAPH_INVALID_IR_DEF = 50331646;
inline constexpr graphStatus OP_WITHOUT_IR_DATATYPE_INFER_RULE = 50331645;
inline constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
inline constexpr graphStatus GRAPH_MEM_OPERATE_FAILED = 50331539;
inline constexpr graphStatus GRAPH_NULL_PTR = 50331538;
inline constexpr graphStatus GRAPH_MEMCPY_FAILED = 50331537;
inline constexpr graphStatus GRAPH_MEMSET_FAILED = 50331536;
inline constexpr graphStatus GRAPH_MATH_CAL_FAILED = 50331429;
inline constexpr graphStatus GRAPH_ADD_OVERFLOW = 50331428;
inline constexpr graphStatus GRAPH_MUL_OVERFLOW = 50331427;
inline constexpr graphStatus GRAPH_RoundUp_Overflow = 50331426;

}  // namespace ge
