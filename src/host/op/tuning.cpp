// The toolkit's side of the registries for tuned tilings. Repositories carry the headers that declare these names, and
// their static initialisers call them. No bank of tuned tilings exists here, so the functions that make its keys are
// dropped.
#include <functional>
#include <map>
#include <memory>

#include "graph/types.h"

namespace gert {
class TilingContext;
}

namespace tuningtiling {

class TuningTilingDef;
using TuningTilingDefConstructor = std::shared_ptr<TuningTilingDef> (*)();

class TuningTilingClassFactory {
 public:
  static std::map<ge::AscendString, TuningTilingDefConstructor>& RegisterInfo();
  static void RegisterTilingData(const ge::AscendString& operator_type, TuningTilingDefConstructor make);
  static std::shared_ptr<TuningTilingDef> CreateTilingDataInstance(const ge::AscendString& operator_type);
};

std::map<ge::AscendString, TuningTilingDefConstructor>& TuningTilingClassFactory::RegisterInfo() {
  static std::map<ge::AscendString, TuningTilingDefConstructor> classes;
  return classes;
}

void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString& operator_type,
                                                  TuningTilingDefConstructor make) {
  RegisterInfo()[operator_type] = make;
}

std::shared_ptr<TuningTilingDef> TuningTilingClassFactory::CreateTilingDataInstance(
    const ge::AscendString& operator_type) {
  const auto found = RegisterInfo().find(operator_type);
  return found != RegisterInfo().end() ? found->second() : nullptr;
}

using MakeKey = std::function<bool(const gert::TilingContext*, std::shared_ptr<void>&, size_t&)>;
using PrintKey = std::function<bool(const std::shared_ptr<void>&, size_t, ge::AscendString&)>;
using ParseKey = std::function<bool(std::shared_ptr<void>&, size_t&, const ge::AscendString&)>;

#define ASCSIM_KEY_REGISTRY(Name)                                    \
  struct Name {                                                      \
    Name(const ge::AscendString&, const MakeKey&);                   \
    Name(const ge::AscendString&, const PrintKey&, const ParseKey&); \
  };                                                                 \
  Name::Name(const ge::AscendString&, const MakeKey&) {}             \
  Name::Name(const ge::AscendString&, const PrintKey&, const ParseKey&) {}
ASCSIM_KEY_REGISTRY(OpBankKeyFuncRegistry)
ASCSIM_KEY_REGISTRY(OpBankKeyFuncRegistryV2)
#undef ASCSIM_KEY_REGISTRY

}  // namespace tuningtiling
