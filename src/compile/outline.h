// What clang's syntax tree says of one source in one pass. The program in src/reader/ finds it out.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::compile {

struct Place {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

// Something that a chip's compiler may refuse. compile/dialect.cpp has a row for each.
enum class Construct : uint8_t {
  kHostFunction,
  kStandardLibrary,
  kStandardExtreme,
  kHostVariable,
  kRunTimeInitializer,
  kReinterpretedConstant,
  kDeviceCallOnHost,
  kEntryResult,
  kEntryMember,
  kEntryParameter,
  kDouble,
  kUnsignedCast,
  kBfloat16Conversion,
  kHalfArithmetic,
  kAddressSpace,
  kCubeMemoryAccess,
  kStackFrame,
  kVirtual,
  kRecursion,
  kHeap,
  kTypeInformation,
  kException,
};

struct Use {
  Place place;
  Construct construct{};
  std::string subject;  // These two fill the row's text.
  std::string object;

  auto operator<=>(const Use&) const = default;
};

// A call of the basic API.
struct ApiCall {
  Place place;
  std::string name;
  std::string element_type;        // If all its local tensors have the same one, by NumPy's name.
  std::vector<int64_t> constants;  // Its template arguments that are numbers, or else its constant first argument.

  auto operator<=>(const ApiCall&) const = default;
};

// A KERNEL_TASK_TYPE or KERNEL_TASK_TYPE_DEFAULT.
struct TypeDeclaration {
  Place place;
  std::string type;  // The name of the enumerator.
  bool has_key = false;
  uint64_t key = 0;
};

// What some device code does, with all that it calls. Branches whose condition is constant and false do not count,
// except for their declarations.
struct DeviceCode {
  std::vector<Use> uses;
  std::vector<ApiCall> calls;
  std::vector<TypeDeclaration> types;
  std::vector<std::string> registered_structs;
  std::vector<std::string> read_structs;
  bool calls_cube = false;
};

// Offsets in the text that was read.
struct TextRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  auto operator<=>(const TextRange&) const = default;
};

// A function that can lead to a warp call.
struct WarpFunction {
  uint32_t body = 0;
  std::set<TextRange> calls;  // Those that can.
  std::set<TextRange> turns;  // The bodies of the loops around them.
};

// Among a kernel's macros, it asks for the statements, and for a hook before each.
inline constexpr std::string_view kCoverageMacro = "ASCSIM_COVERAGE";

struct Statement {
  Place place;
  uint32_t ordinal = 0;  // Among those of its line.
  uint32_t offset = 0;
  bool is_whole_body = false;  // Of a branch or a loop with no braces.
};

struct EntryParameter {
  std::string name;  // Empty if it has none.
  bool is_pack = false;
  bool is_workspace = false;
};

// A __global__ function, a template of one, or an instance of such a template.
struct EntryOutline {
  Place place;
  std::string name;
  std::string qualified_name;
  std::string symbol;  // Empty for a template.
  bool is_instance = false;
  uint32_t name_offset = 0;  // These two are in the text that was read.
  uint32_t body_offset = 0;
  std::vector<EntryParameter> parameters;
  std::vector<std::string> attributes;  // "vector", "cube", or such as "mix 1:2".
  DeviceCode code;

  bool is_template() const { return symbol.empty(); }
};

struct Outline {
  std::vector<std::string> errors;
  std::vector<EntryOutline> entries;
  std::string probed_symbol;  // Of the function whose address the variable `ascsim_probe` takes.
  DeviceCode file_scope;      // What is declared outside any function.
  DeviceCode anywhere;        // The declarations and Cube calls of all the user's code, templates included.
  DeviceCode exported;        // The device functions that other sources can call.
  bool has_exports = false;
  std::vector<Use> host_uses;
  bool uses_pointers = false;   // Whether it may reach GM or UB through a raw pointer.
  bool starts_threads = false;  // Whether it calls a SIMT function.
  std::vector<WarpFunction> warp_functions;
  std::vector<std::string> imports;      // The symbols of device functions and variables of other sources.
  std::vector<uint32_t> host_functions;  // Where the definitions begin that only the host needs.
  std::map<std::string, std::vector<std::string>> host_parameters;  // Their names, by the function's qualified name.
  std::vector<std::string> records;                                 // The names of the user's structs and classes.
  std::vector<uint64_t> tested_keys;                                // By TILING_KEY_IS.
  std::string template_key_header;                                  // The file with ASCENDC_TPL_ARGS_DECL.
  std::vector<Statement> statements;                                // Only with kCoverageMacro.
};

}  // namespace ascsim::compile
