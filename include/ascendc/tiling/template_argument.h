// Template tiling keys. One header of an operator declares its entry's template arguments, for host and kernel alike.
//
// A key packs the arguments from bit 0 upward, in declared order and width. An unsigned argument is stored as its
// position among the declared values; every other argument as its value.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "graph/c_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_MAX 12
#define ASCENDC_TPL_DTYPE 0
#define ASCENDC_TPL_FORMAT 1
#define ASCENDC_TPL_UINT 2
#define ASCENDC_TPL_BOOL 3
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_OUTPUT_BIAS 900000000
#define ASCENDC_TPL_INPUT(index) (ASCENDC_TPL_INPUT_BIAS + (index))
#define ASCENDC_TPL_OUTPUT(index) (ASCENDC_TPL_OUTPUT_BIAS + (index))

inline constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

#ifdef ASCENDC_TPL_KERNEL

// The kernel is instantiated from outside, so it needs none of the tables. The alias tells ascsim which header has
// them.
#define ASCENDC_TPL_ARGS_DECL(...) using AscsimTemplateKeys = void;
#define ASCENDC_TPL_SEL(...)

#include "tiling/type_from_id.h"

#else

#include <vector>

namespace AscendC {}  // namespace AscendC

namespace ascsim::op {

// The values that one argument may take.
struct TemplateArgument {
  enum class Kind : uint8_t { kUint, kNumber, kType, kKernelType, kTilingStruct };

  // Any integer or enumerator, without the narrowing errors of braces.
  struct Value {
    template <typename T>
    Value(T value) : number(static_cast<uint64_t>(value)) {}
    uint64_t number;
  };

  // For kUint, `listed` starts with one of ASCENDC_TPL_UI_*, and ranges are spelled out here.
  TemplateArgument(Kind kind, const char* name, uint32_t bits, std::initializer_list<Value> listed);

  Kind kind;
  const char* name;
  uint32_t bits;
  std::vector<uint64_t> values;
};

// For an argument that stands outside any group of a selection, which has no effect.
inline int operator+(const TemplateArgument&, int) { return 0; }

using TemplateArguments = std::vector<TemplateArgument>;

TemplateArguments DeclareTemplateArguments(const char* file, std::initializer_list<TemplateArgument> arguments);
void BeginTemplateSelection(const char* file);
int SelectTemplateArguments(const char* file, std::initializer_list<TemplateArgument> group);

// Logs an error and returns INVALID_TILING_KEY if a value was not declared.
uint64_t EncodeTilingKey(const TemplateArguments& declared, std::initializer_list<TemplateArgument::Value> values);

}  // namespace ascsim::op

#define ASCSIM_TPL(kind, name, bits, ...) \
  ::ascsim::op::TemplateArgument(::ascsim::op::TemplateArgument::Kind::kind, name, bits, {__VA_ARGS__})

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ASCSIM_TPL(kUint, #name, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCSIM_TPL(kNumber, #name, 1, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCSIM_TPL(kNumber, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASCSIM_TPL(kNumber, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCSIM_TPL(kType, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ASCSIM_TPL(kKernelType, #name, 8, __VA_ARGS__)

#define ASCENDC_TPL_UINT_SEL(name, ...) ASCSIM_TPL(kUint, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) ASCSIM_TPL(kNumber, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ASCSIM_TPL(kNumber, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ASCSIM_TPL(kNumber, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ASCSIM_TPL(kType, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) ASCSIM_TPL(kKernelType, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCSIM_TPL(kKernelType, "", 0, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASCSIM_TPL(kNumber, "", 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(type) ASCSIM_TPL(kTilingStruct, #type, 0, 0)

#define ASCENDC_TPL_ARGS_DECL(type, ...)                                   \
  static const ::ascsim::op::TemplateArguments ascsim_template_arguments = \
      ::ascsim::op::DeclareTemplateArguments(__FILE__, {__VA_ARGS__})
   // The vendor's host code ignores the selection, so its groups may be parted by commas, semicolons or nothing.
#define ASCENDC_TPL_ARGS_SEL(...) +::ascsim::op::SelectTemplateArguments(__FILE__, {__VA_ARGS__})
#define ASCENDC_TPL_SEL(...)                                          \
  [[maybe_unused]] static const bool ascsim_template_selection = [] { \
    ::ascsim::op::BeginTemplateSelection(__FILE__);                   \
    __VA_ARGS__ + 0;                                                  \
    return true;                                                      \
  }()

#define GET_TPL_TILING_KEY(...) ::ascsim::op::EncodeTilingKey(ascsim_template_arguments, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
