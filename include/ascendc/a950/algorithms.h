#pragma once

// A call's enumeration of algorithms, the config that names one, and the default config, which has the first.
#define ASCSIM_ALGORITHMS(Name, kDefault, kUsual, ...) \
  enum class Name##Algo{kUsual, __VA_ARGS__};          \
  struct Name##Config {                                \
    Name##Algo algo = Name##Algo::kUsual;              \
  };                                                   \
  inline constexpr Name##Config kDefault = {};
