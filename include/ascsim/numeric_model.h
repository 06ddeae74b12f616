#pragma once

namespace ascsim {

// The parameters of a chip's arithmetic that its documents leave open. A fitted profile can override them.
struct NumericModel {};

}  // namespace ascsim
