#include <algorithm>
#include <cctype>

#include "ascsim/compile.h"
#include "ascsim/kernel/entry.h"
#include "base/fail.h"
#include "compile/rewrite.h"

namespace ascsim {
namespace {

constexpr char kEntrySymbol[] = "AscsimEntry";

void CheckFieldPath(const std::string& path) {
  const bool is_plain = std::ranges::all_of(
      path, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '[' || c == ']'; });
  if (path.empty() || !is_plain) Fail("'{}' is not a field's name, such as rows, cube.M or axes[1].size", path);
}

// Each #line makes the compiler's own message name what the user wrote.
std::string DescribeEntry(const KernelSpec& spec, const std::vector<StructQuery>& structs) {
  std::string function = fmt::format("{}({})", compile::kEntryPlaceholder, spec.entry);
  std::string declaration(compile::kDeclarationPlaceholder);
  std::string_view tiling = compile::kTilingPlaceholder;
  std::string_view call = compile::kCallPlaceholder;
  if (spec.is_host_function) {
    if (spec.entry.empty()) Fail("a host function has to be named");
    function = spec.entry;
    declaration = fmt::format("{{R\"({0})\", {{}}, {{}}, {{{1} {0} {2}}}}}", spec.entry, compile::kParametersBegin,
                              compile::kParametersEnd);
    tiling = "void";
    call = "AscsimFunction::Call";
  }
  std::string text =
      fmt::format("\n{}\n#line 1 \"<entry>\"\nusing AscsimFunction = ::ascsim::entry::FunctionAt<&{}>;\n",
                  compile::kDescriptionMark, function);
  std::string infos;
  for (const StructQuery& query : structs) {
    const std::string alias = fmt::format("AscsimStruct{}", query.parameter);
    const std::string deduced =
        fmt::format("::ascsim::entry::StructOf<AscsimFunction::Parameter<{}>, {}>", query.parameter, tiling);
    text += fmt::format(
        "#line 1 \"<argument {0}>\"\nusing {1} = {2}; static_assert(std::is_class_v<{1}>, \"the source does not tell "
        "which struct these fields belong to: give the argument a 'type'\");\n",
        query.parameter + 1, alias, query.type.empty() ? deduced : query.type);
    infos += fmt::format("{{sizeof({0}), ::ascsim::entry::Construct<{0}>, {{\n", alias);
    for (const std::string& field : query.fields) {
      CheckFieldPath(field);
      infos += fmt::format(
          "#line 1 \"<argument {0}, field {2}>\"\n"
          "::ascsim::entry::DescribeField<decltype(std::declval<{1}&>().{2})>(__builtin_offsetof({1}, {2})),\n",
          query.parameter + 1, alias, field);
    }
    infos += "}},\n";
  }
  return text + fmt::format(
                    "extern \"C\" void AscsimCall(void* const* arguments) {{ AscsimFunction::Call(arguments); }}\n"
                    "extern \"C\" void AscsimCallOnCube(void* const*) __asm__(\"AscsimCall.cube\");\n"
                    "extern \"C\" const ::ascsim::EntryInfo* {}() {{\n"
                    "static const ::ascsim::EntryInfo info = {{{}, "
                    "{{AscsimFunction::kParameters, AscsimFunction::kSignature.count, {}}}, {{{}}}}};\n"
                    "return &info; }}\n",
                    kEntrySymbol, declaration, call, infos);
}

const EntryInfo* CallDescription(void* describe) { return reinterpret_cast<const EntryInfo* (*)()>(describe)(); }

}  // namespace

BuildRequest Kernel::Request(const KernelSpec& spec, const Soc& soc, const std::vector<StructQuery>& structs,
                             std::optional<KernelType> type) {
  BuildRequest request{spec.sources, true, soc};
  request.kernel_type = type;
  request.sources.epilogue += DescribeEntry(spec, structs);
  request.launches_kernels = spec.is_host_function;
  return request;
}

Kernel Kernel::Build(const KernelSpec& spec, const Soc& soc, const std::vector<StructQuery>& structs,
                     const CompileOptions& options, std::optional<KernelType> type) {
  Kernel kernel;
  kernel.image_ = Image::Build(Request(spec, soc, structs, type), options);
  kernel.image_.snapshot_.sources.epilogue = spec.sources.epilogue;
  void* describe = kernel.image_.Symbol(kEntrySymbol);
  if (describe == nullptr) Fail("{} is not a compiled kernel", kernel.image_.file().string());
  kernel.entry_ = CallDescription(describe);
  return kernel;
}

const EntryInfo& Kernel::EntryIn(const Instance& instance) const {
  return instance.has_state() ? *CallDescription(instance.Symbol(kEntrySymbol)) : *entry_;
}

KernelType Kernel::Type(uint64_t tiling_key) const { return entry_->declaration.TypeFor(tiling_key).cores; }

}  // namespace ascsim
