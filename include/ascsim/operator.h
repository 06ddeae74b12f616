// Golden cases for a whole operator: its own definition, shape inference and tiling decide the launch.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/golden_case.h"

namespace ascsim {

// Which operator, and how to build it.
struct OperatorSource {
  std::string name;         // A built-in operator, or a folder. A built-in's name wins; write "./cast" for a folder.
  std::string type;         // The name in OP_ADD, if the folder defines several operators.
  std::string soc;          // Empty is the first known chip that the operator is registered for.
  bool assume_soc = false;  // Run it although it is registered only for other chips. The case is labelled assumed.
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::string> defines;
  std::vector<std::filesystem::path> host_sources;  // Beyond those that are found.
  std::filesystem::path kernel_file;                // Overrides the file that is found.
  std::optional<bool> auto_sync;                    // Overrides the project's setting.
  std::optional<KernelType> kernel_type;            // Overrides what the source declares.
  std::vector<std::filesystem::path> libraries;     // Folders that are searched like the operator's repository.
};

// One input or output of a call. Several with one name are the members of a tensor list.
struct TensorSpec {
  // NAME=FILE, or NAME=[DTYPE][:SHAPE][:GENERATOR | @FILE]. Throws Error.
  static TensorSpec Parse(std::string_view text);

  std::string name;
  std::optional<DType> dtype;
  std::optional<Shape> shape;

  // The contents come from one of these. With none, an input gets the default generator, and an output starts
  // unwritten. With one, an output is pre-filled.
  std::string generator;
  std::filesystem::path file;
  std::optional<Tensor> tensor;
};

struct OperatorCall {
  std::vector<TensorSpec> inputs;
  // Only those that are optional, pre-filled, or not decided by the operator.
  std::vector<TensorSpec> outputs;
  std::map<std::string, std::string> attributes;  // Such as "3", "0.5", "true", "30,41" or "0,1;2,3".
  std::map<std::string, std::string> formats;     // By input or output, such as "NCHW". The default is ND.
  std::map<std::string, std::string> in_place;    // Output to input. An output named like an input is so already.
  std::map<std::string, Tensor> references;       // By output. They replace the operator's own.
  bool infer_shapes = true;                       // False takes the given output shapes on trust, as aclnn does.
  bool own_reference = true;                      // Whether to run the operator's reference, if it has one.
  std::string rule;                               // See Case::rule.
  uint64_t seed = 0;
  std::string accuracy;                                   // See Case::accuracy.
  std::map<std::string, std::vector<ByteRange>> padding;  // By output.
};

struct OperatorParameter {
  enum class Presence : uint8_t { kRequired, kOptional, kList };

  std::string name;
  Presence presence = Presence::kRequired;
  std::vector<DType> dtypes;  // In any combination.
  bool read_by_host = false;  // Whether shape inference or tiling depends on its values.
  bool shape_from_kernel = false;
  bool takes_views = false;  // Whether aclnn makes a view with gaps dense first.
};

struct OperatorAttribute {
  std::string name;
  std::string type;                          // "int", "float", "bool", "string", "list of int" and so on.
  std::optional<std::string> default_value;  // Empty if it is required.
};

// One decision about how to build an operator.
struct OperatorChoice {
  std::string what;  // "repository", "settings", "chip", "kernel", "host" or "found".
  std::string value;
  std::string reason;
};

struct OperatorInfo {
  std::string name;  // Of the folder.
  std::string type;
  std::string soc;
  std::vector<std::string> registered_socs;  // In the definition's spelling.
  std::vector<OperatorParameter> inputs;
  std::vector<OperatorParameter> outputs;
  std::vector<OperatorAttribute> attributes;
  std::vector<std::string> combinations;  // Such as "x=float16 -> y=int8".
  bool auto_sync = true;
  bool has_reference = false;
  std::vector<OperatorChoice> choices;  // Empty for a built-in.
};

// For a person to read. The long lists, of combinations and of choices, are left out unless `all_combinations`.
std::string Format(const OperatorInfo& info, bool all_combinations = false);

std::vector<std::string> BuiltinOperators();

namespace operators {
struct LoadedOperator;
}

// Copies share the loaded host code. Any number of threads may use one.
class Operator {
 public:
  // Compiles and loads the host code. Throws Error.
  static Operator Load(const OperatorSource& source, const CompileOptions& options = CompileOptions::FromEnvironment());

  const OperatorInfo& info() const;

  // Whether some combination has the types that the call names.
  bool AcceptsTypes(const OperatorCall& call) const;

  // Checks the call, makes its inputs, and runs shape inference and tiling. RunCase does the rest. Throws Error, with
  // what the operator accepts or with its own error text.
  Case MakeCase(const OperatorCall& call, const CaseOptions& options = CaseOptions::FromEnvironment()) const;

  GoldenCase Run(const OperatorCall& call, const CaseOptions& options = CaseOptions::FromEnvironment()) const {
    return RunCase(MakeCase(call, options), options);
  }

  // Compiles the kernel for each combination whose types are all among `dtypes` (empty for every one), and for each
  // tiling key that needs an image of its own. A built-in's images go into the installation; others go into the cache.
  // Returns how many there are. `limit` stops after that many.
  size_t Precompile(const std::vector<DType>& dtypes = {}, size_t limit = SIZE_MAX,
                    const CompileOptions& options = CompileOptions::FromEnvironment()) const;

  // Writes a compile_commands.json with which clangd parses their kernels and host code. It replaces only its own file.
  static void WriteCompileCommands(const std::vector<Operator>& operators, const std::filesystem::path& file);

 private:
  std::shared_ptr<const operators::LoadedOperator> loaded_;
};

// Writes a small operator that is named like the folder, with its tests. Throws Error unless the folder is new or
// empty.
void CreateOperator(const std::filesystem::path& folder,
                    const CompileOptions& options = CompileOptions::FromEnvironment());

}  // namespace ascsim
