// REG_OP, an operator's prototype for graphs. The definition (OpDef) says the same, so a prototype only has to compile.
#pragma once

#include "graph/operator.h"

namespace ge {

// As in the vendor's header. Operators that open ge count on it.
using std::function;
using std::string;
using std::vector;

}  // namespace ge

namespace ascsim::op {

// The clauses of a prototype follow each other with dots, so each becomes a call that returns this again.
struct Prototype {
  Prototype Clause() const { return {}; }
};

}  // namespace ascsim::op

// clang-format off
#define REG_OP(type)                      \
  namespace op {                          \
  class type : public ::ge::Operator {    \
   public:                                \
    using ::ge::Operator::Operator;       \
    static void DeclarePrototype() {      \
      ::ascsim::op::Prototype()
#define OP_END_FACTORY_REG(type) Clause(); } }; }
// clang-format on

#define INPUT(...) Clause()
#define OPTIONAL_INPUT(...) Clause()
#define DYNAMIC_INPUT(...) Clause()
#define OUTPUT(...) Clause()
#define DYNAMIC_OUTPUT(...) Clause()
#define ATTR(...) Clause()
#define REQUIRED_ATTR(...) Clause()
#define DATATYPE(...) Clause()
#define GRAPH(...) Clause()
#define DYNAMIC_GRAPH(...) Clause()

// The older inference and checks, which take a graph's node. They compile, and are never called.
#define ASCSIM_NODE_FUNCTION(node, name) [[maybe_unused]] static ::ge::graphStatus name([[maybe_unused]] node& op)
#define IMPLEMT_COMMON_INFERFUNC(name) ASCSIM_NODE_FUNCTION(::ge::Operator, name)
#define IMPLEMT_INFERFUNC(type, name) ASCSIM_NODE_FUNCTION(op::type, name)
#define IMPLEMT_INFERFORMAT_FUNC(type, name) ASCSIM_NODE_FUNCTION(op::type, name)
#define IMPLEMT_VERIFIER(type, name) ASCSIM_NODE_FUNCTION(op::type, name)
#define COMMON_INFER_FUNC_REG(...) static_assert(true)
#define INFER_FUNC_REG(...) static_assert(true)
#define INFER_FORMAT_FUNC_REG(...) static_assert(true)
#define VERIFY_FUNC_REG(...) static_assert(true)
