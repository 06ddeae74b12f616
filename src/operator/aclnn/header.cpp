#include "operator/aclnn/header.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "ascsim/aclnn.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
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

// The call itself has the vendor's type, so that its address can be taken. The macro keeps the caller's line.
std::string CallText(const std::string& name, const std::string& parameters, const std::string& arguments,
                     const std::string& result) {
  return fmt::format(
      "inline aclnnStatus {0}AtSite({1}, ascsim::Site site = ascsim::Site::Here()) {{\n  return {3};\n}}\n"
      "inline aclnnStatus {0}({1}) {{ return {0}AtSite({2}); }}\n"
      "#define {0}(...) {0}AtSite(__VA_ARGS__)\n\n",
      name, parameters, arguments, result);
}

std::string FirstCall(const operators::Signature& signature, uint32_t version, const std::string& name,
                      std::string_view place, bool values_as_arrays) {
  std::string parameters;
  std::string own_arguments;
  std::vector<std::string> arguments;
  for (const auto& [parameter, type] : ParametersOf(signature, version, values_as_arrays)) {
    if (type.empty()) {
      arguments.emplace_back("{}");
      continue;
    }
    // A prefix, as an operator may use a keyword for a name.
    arguments.push_back(fmt::format("p{}_{}", arguments.size(), parameter));
    parameters += fmt::format("\n    {} {},", type, arguments.back());
    own_arguments += arguments.back() + ", ";
  }
  return CallText(name + (values_as_arrays ? "" : "Tensor") + "GetWorkspaceSize",
                  parameters + "\n    uint64_t* workspaceSize, aclOpExecutor** executor",
                  own_arguments + "workspaceSize, executor",
                  fmt::format("ascsim::aclnn::Prepare({}, {{{}}}, workspaceSize, executor, site)", place,
                              fmt::join(arguments, ", ")));
}

std::string HeaderText(const operators::Signature& signature, uint32_t version, const OperatorSource& source) {
  const auto literals = [](const auto& texts) {
    std::string list;
    for (const auto& text : texts) list += StringLiteral(std::string(text)) + ", ";
    return list;
  };
  const std::string place =
      fmt::format("{{{}, {}, {{{}}}, {{{}}}, {{{}}}}}", StringLiteral(source.name), StringLiteral(source.type),
                  literals(source.include_dirs), literals(source.defines), literals(source.libraries));
  const std::string name = CallName(signature.type, version);
  const bool reads_values = std::ranges::any_of(signature.parameters, &operators::Parameter::read_by_host);
  return "// Written by ascsim.\n#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\n" +
         FirstCall(signature, version, name, place, true) +
         (reads_values ? FirstCall(signature, version, name, place, false) : "") +
         CallText(name, "void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream",
                  "workspace, size, executor, stream",
                  "ascsim::aclnn::Execute(workspace, size, executor, stream, site)");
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

std::vector<CallParameter> ParametersOf(const operators::Signature& signature, uint32_t version,
                                        bool values_as_arrays) {
  std::vector<CallParameter> parameters;
  const auto add = [&](std::string_view type, const auto& definition) {
    parameters.push_back({definition.name, definition.version > version ? "" : type});
  };
  for (const operators::Parameter& input : signature.parameters) {
    if (!input.is_output) add(HandleType(input, values_as_arrays), input);
  }
  for (const op::AttributeDef& attribute : signature.attributes) add(AttributeType(attribute), attribute);
  for (const operators::Parameter& output : signature.parameters) {
    if (output.is_output && !signature.Find(output.name, false)) add(HandleType(output, false), output);
  }
  return parameters;
}

std::string CallName(const std::string& type, uint32_t version) {
  return "aclnn" + type + (version == 0 ? "" : fmt::format("V{}", version));
}

std::filesystem::path WriteHeaders(const OperatorSource& source, const CompileOptions& options) {
  const operators::LoadedOperator loaded(source, options);
  std::set<uint32_t> versions = {0};
  for (const operators::Parameter& parameter : loaded.signature.parameters) versions.insert(parameter.version);
  for (const op::AttributeDef& attribute : loaded.signature.attributes) versions.insert(attribute.version);
  std::map<std::string, std::string> texts;
  Hasher hasher;
  for (const uint32_t version : versions) {
    const std::string name = fmt::format("aclnn_{}{}.h", HeaderStem(loaded.signature.type),
                                         version == 0 ? "" : fmt::format("_v{}", version));
    hasher.AddField(texts[name] = HeaderText(loaded.signature, version, source));
    texts["aclnnop/" + name] = fmt::format("#include \"../{}\"\n", name);
  }
  // In the cache, where a build tool's list of dependencies still finds them.
  std::filesystem::path folder = compile::CacheRoot(options) / "aclnn" / hasher.Hex();
  for (const auto& [name, text] : texts) {
    if (!exists(folder / name)) WriteFile(folder / name, text);
  }
  return folder;
}

}  // namespace aclnn

void AddAclnnOperator(std::string_view op, ProgramRequest& request, const CompileOptions& options) {
  const std::filesystem::path folder = aclnn::WriteHeaders(aclnn::SourceOf(op, request), options);
  request.arguments.insert(request.arguments.end(), {"-idirafter", folder});
}

}  // namespace ascsim
