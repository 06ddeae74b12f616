#include "operator_flags.h"

namespace ascsim::cli {
namespace {

constexpr char kOperatorGroup[] = "Building the operator";

// One value for each use, taken as it is: commas and brackets belong to the value.
template <typename T>
CLI::Option* AddRepeatable(CLI::App& command, const char* flag, const char* value, std::vector<T>& list,
                           const char* help) {
  const auto add = [&list](const std::string& text) { list.emplace_back(text); };
  return command.add_option_function<std::string>(flag, add, help)->type_name(value)->trigger_on_parse();
}

}  // namespace

void AddOperatorFlags(CLI::App& command, OperatorSource& source) {
  const auto set_auto_sync = [&source](const std::string& text) { source.auto_sync = text == "on"; };
  const auto set_kernel_type = [&source](const std::string& text) { source.kernel_type = ParseKernelType(text); };
  for (CLI::Option* option : {
           command.add_option("--type", source.type, "The name in OP_ADD, if the folder has several operators")
               ->type_name("NAME"),
           command.add_option("--soc", source.soc, "The chip; " + std::string(kDefaultSoc) + " by default")
               ->type_name("NAME"),
           command.add_flag("--assume-soc", source.assume_soc,
                            "Run an operator that is registered only for other chips"),
           AddRepeatable(command, "-I", "DIR", source.include_dirs, "Another folder of headers"),
           AddRepeatable(command, "-D", "NAME[=VALUE]", source.defines, "A macro, for host and kernel"),
           AddRepeatable(command, "--source", "FILE", source.host_sources, "Another source of the host code"),
           AddRepeatable(command, "--library", "DIR", source.libraries, "Source code to search for what is missing"),
           command.add_option("--kernel", source.kernel_file, "The file with the entry")->type_name("FILE"),
           command.add_option_function<std::string>("--auto-sync", set_auto_sync, "Overrides the project's setting")
               ->check(CLI::IsMember({"on", "off"})),
           command
               .add_option_function<std::string>("--kernel-type", set_kernel_type, "vector, cube, mix-1-1 or mix-1-2")
               ->type_name("TYPE"),
       }) {
    option->group(kOperatorGroup);
  }
}

void AddCallFlags(CLI::App& command, CallText& call) {
  AddRepeatable(command, "--input", "NAME=SPEC", call.inputs,
                "DTYPE:SHAPE[:GENERATOR], FILE.npy or DTYPE:SHAPE@FILE.bin; repeat it for a list");
  AddRepeatable(command, "--output", "NAME=SPEC", call.outputs,
                "DTYPE[:SHAPE]; with a generator or a file, it starts with those contents");
  AddRepeatable(command, "--attr", "NAME=VALUE", call.attributes, "An attribute, such as axis=1 or output_size=30,41");
  AddRepeatable(command, "--format", "NAME=FORMAT", call.formats, "A tensor's format, such as NCHW; ND by default");
  AddRepeatable(command, "--in-place", "OUTPUT=INPUT", call.in_place, "Gives an output the memory of an input");
  AddRepeatable(command, "--reference", "OUTPUT=FILE", call.references, "Your own higher-precision result");
  AddRepeatable(command, "--padding", "OUTPUT=RANGES", call.padding,
                "Bytes that need not be written, such as y=96-128");
  command.add_option("--accuracy", call.accuracy, "The rule against the references")->type_name("RULE|off");
  command.add_flag("--no-reference{false}", call.own_reference, "Skip the operator's own reference")
      ->disable_flag_override();
  command.add_flag("--no-inference{false}", call.infer_shapes, "Take the shapes of --output on trust")
      ->disable_flag_override();
  command.add_option("--rule", call.rule, "How a device's outputs are compared with the case")->type_name("RULE");
  command.add_option("--seed", call.seed, "Of the generators")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
}

}  // namespace ascsim::cli
