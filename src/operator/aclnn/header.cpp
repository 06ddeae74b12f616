// Writes aclnn_NAME.h by the vendor's rules for names and parameters.
#include <algorithm>
#include <cctype>

#include "ascsim/aclnn.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/hash.h"
#include "compile/cache.h"
#include "operator/loaded_operator.h"

namespace ascsim {
namespace aclnn {
namespace {

// "AddRMSNorm" gives "add_rms_norm".
std::string HeaderStem(const std::string& type) {
  const auto is_upper = [&](size_t i) { return std::isupper(static_cast<unsigned char>(type[i])) != 0; };
  std::string stem;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool ends_acronym = std::islower(static_cast<unsigned char>(type[i + 1])) != 0;
    if (i > 0 && is_upper(i) && type[i - 1] != '_' && (!is_upper(i - 1) || ends_acronym)) stem += '_';
    stem += static_cast<char>(std::tolower(static_cast<unsigned char>(type[i])));
  }
  return stem;
}

std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    literal +=
        c < ' ' || c > '~' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  return literal + '"';
}

std::string_view HandleType(const operators::Parameter& parameter, bool values_as_arrays) {
  if (parameter.read_by_host && values_as_arrays && !parameter.types.empty()) {
    const ge::DataType type = parameter.types.front();
    return type == ge::DT_FLOAT  ? "const aclFloatArray*"
           : type == ge::DT_BOOL ? "const aclBoolArray*"
                                 : "const aclIntArray*";
  }
  if (parameter.scalar) return "const aclScalar*";
  if (parameter.scalar_list) return "const aclScalarList*";
  return parameter.option == ops::DYNAMIC ? "const aclTensorList*" : "const aclTensor*";
}

std::string_view AttributeType(const op::AttributeDef& attribute) {
  constexpr std::string_view kTypes[] = {
      "int64_t", "double", "bool", "const char*", "const aclIntArray*", "const aclFloatArray*", "const aclBoolArray*"};
  const auto kind = static_cast<size_t>(attribute.kind);
  if (kind >= std::size(kTypes)) Fail("aclnn has no type for the attribute {}, a list of lists", attribute.name);
  return kTypes[kind];
}

std::string FirstCall(const operators::Signature& signature, std::string_view place, bool values_as_arrays) {
  std::string parameters;
  std::vector<std::string> arguments;
  const auto add = [&](std::string_view type, const std::string& name) {
    // A prefix, as an operator may use a keyword for a name.
    arguments.push_back(fmt::format("p{}_{}", arguments.size(), name));
    parameters += fmt::format("\n    {} {},", type, arguments.back());
  };
  for (const operators::Parameter& input : signature.parameters) {
    if (!input.is_output) add(HandleType(input, values_as_arrays), input.name);
  }
  for (const op::AttributeDef& attribute : signature.attributes) add(AttributeType(attribute), attribute.name);
  for (const operators::Parameter& output : signature.parameters) {
    if (output.is_output && !signature.Find(output.name, false)) add(HandleType(output, false), output.name);
  }
  return fmt::format(
      "inline aclnnStatus aclnn{}{}GetWorkspaceSize({}\n"
      "    uint64_t* workspaceSize, aclOpExecutor** executor, ascsim::Site site = ascsim::Site::Here()) {{\n"
      "  return ascsim::aclnn::Prepare({}, {{{}}}, workspaceSize, executor, site);\n}}\n\n",
      signature.type, values_as_arrays ? "" : "Tensor", parameters, place, fmt::join(arguments, ", "));
}

std::string HeaderText(const operators::Signature& signature, const OperatorSource& source) {
  const auto literals = [](const auto& texts) {
    std::string list;
    for (const auto& text : texts) list += StringLiteral(std::string(text)) + ", ";
    return list;
  };
  const std::string place =
      fmt::format("{{{}, {}, {{{}}}, {{{}}}}}", StringLiteral(source.name), StringLiteral(source.type),
                  literals(source.include_dirs), literals(source.defines));
  const bool reads_values = std::ranges::any_of(signature.parameters, &operators::Parameter::read_by_host);
  return fmt::format(
      "// Written by `ascsim cc --op`.\n#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\n{}{}"
      "inline aclnnStatus aclnn{}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream,\n"
      "    ascsim::Site site = ascsim::Site::Here()) {{\n"
      "  return ascsim::aclnn::Execute(workspace, workspaceSize, executor, site);\n}}\n",
      FirstCall(signature, place, true), reads_values ? FirstCall(signature, place, false) : "", signature.type);
}

OperatorSource SourceOf(std::string_view op, const ProgramRequest& request) {
  const size_t colon = std::filesystem::exists(op) ? std::string::npos : op.rfind(':');
  OperatorSource source{std::string(op.substr(0, colon)),
                        std::string(colon == std::string::npos ? "" : op.substr(colon + 1)), request.soc.name};
  if (std::ranges::count(BuiltinOperators(), source.name) > 0) return source;
  source.name = std::filesystem::absolute(source.name).lexically_normal();
  const std::vector<std::string>& words = request.arguments;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool is_include = words[i].starts_with("-I");
    if (!is_include && !words[i].starts_with("-D")) continue;
    const std::string value = words[i].size() == 2 && i + 1 < words.size() ? words[++i] : words[i].substr(2);
    if (!is_include) {
      source.defines.push_back(value);
    } else if (std::filesystem::is_directory(value)) {
      source.include_dirs.push_back(std::filesystem::absolute(value));
    }
  }
  return source;
}

}  // namespace
}  // namespace aclnn

void AddAclnnOperator(std::string_view op, ProgramRequest& request, const CompileOptions& options) {
  const OperatorSource source = aclnn::SourceOf(op, request);
  const operators::LoadedOperator loaded(source, options);
  const std::string text = aclnn::HeaderText(loaded.signature, source);
  // In the cache, where a build tool's list of dependencies still finds it.
  const std::filesystem::path folder = compile::CacheRoot(options) / "aclnn" / Hash(text);
  const std::filesystem::path header = folder / fmt::format("aclnn_{}.h", aclnn::HeaderStem(loaded.signature.type));
  if (!exists(header)) WriteFile(header, text);
  request.arguments.insert(request.arguments.end(), {"-idirafter", folder});
}

}  // namespace ascsim
