constexpr int kValue = 7;
