// The plain structs through which a kernel reads what the host's tiling classes saved.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "register/tilingdata_base.h"

namespace ascsim::op {

class KernelStructWriter {
 public:
  // Classes that headers below `facade` define have their kernel-side twins there already.
  explicit KernelStructWriter(const std::filesystem::path& facade) : facade_(facade / "") {}

  // Defines a struct of the same name and layout, after those that it nests. Each name is defined once.
  void Add(const optiling::TilingDef& tiling);

  const std::string& text() const { return text_; }
  // Whether a struct nests one of the facade's, such as TCubeTiling.
  bool uses_facade() const { return uses_facade_; }

 private:
  std::string facade_;
  std::set<std::string> defined_;
  std::string text_;
  bool uses_facade_ = false;
};

}  // namespace ascsim::op
