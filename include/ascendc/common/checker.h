// The graph library's logging and checks. A failed GE_ASSERT returns the failure value of whatever the function
// returns.
#pragma once

#include <functional>
#include <mutex>
#include <sstream>
#include <type_traits>

#include "base/dlog_pub.h"
#include "base/err_msg.h"
#include "securec.h"

struct ErrorResult {
  template <typename T>
  operator T() const {
    if constexpr (std::is_same_v<T, ge::graphStatus>) {
      return 1343225857;  // PARAM_INVALID
    } else {
      return T{};
    }
  }
};

namespace ge {

inline constexpr Status PARAM_INVALID = 1343225857;
inline constexpr Status RT_FAILED = 1343225859;
inline constexpr Status INTERNAL_ERROR = 1343225860;
inline constexpr Status NOT_CHANGED = GRAPH_NOT_CHANGED;

class ScopeGuard {
 public:
  explicit ScopeGuard(std::function<void()> at_exit) : at_exit_(std::move(at_exit)) {}
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard() {
    if (at_exit_) at_exit_();
  }

  void Dismiss() { at_exit_ = nullptr; }

 private:
  std::function<void()> at_exit_;
};

}  // namespace ge

#define GE_MAKE_GUARD(name, ...) const ::ge::ScopeGuard const_guard_##name(__VA_ARGS__)
#define GE_DISMISSABLE_GUARD(name, ...) ::ge::ScopeGuard make_guard_##name(__VA_ARGS__)
#define GE_DISMISS_GUARD(name) make_guard_##name.Dismiss()

#define GE_MODULE_NAME static_cast<int32_t>(GE)
#define GELOGD(...) dlog_debug(GE, __VA_ARGS__)
#define GELOGI(...) dlog_info(GE, __VA_ARGS__)
#define GEEVENT(...) dlog_event(GE, __VA_ARGS__)
#define GELOGW(...) dlog_warn(GE, __VA_ARGS__)
#define GE_LOGE(...) dlog_error(GE, __VA_ARGS__)
#define GELOGE(status, ...) GE_LOGE(__VA_ARGS__)

#define GE_IF_BOOL_EXEC(condition, ...) \
  {                                     \
    if (condition) {                    \
      __VA_ARGS__;                      \
    }                                   \
  }
#define ASCSIM_GE_UNLESS(condition, ...) \
  do GE_IF_BOOL_EXEC(!(condition), __VA_ARGS__) while (false)

#define GE_LOGI_IF(condition, ...) GE_IF_BOOL_EXEC(condition, GELOGI(__VA_ARGS__))
#define GE_LOGW_IF(condition, ...) GE_IF_BOOL_EXEC(condition, GELOGW(__VA_ARGS__))
#define GE_LOGE_IF(condition, ...) GE_IF_BOOL_EXEC(condition, GE_LOGE(__VA_ARGS__))
#define GE_CHK_BOOL_EXEC(condition, action, ...) GE_IF_BOOL_EXEC(!(condition), GE_LOGE(__VA_ARGS__); action)
#define GE_CHK_BOOL_RET_STATUS(condition, status, ...) ASCSIM_GE_UNLESS(condition, GE_LOGE(__VA_ARGS__); return status)
#define GE_CHK_BOOL_RET_STATUS_NOLOG(condition, status, ...) ASCSIM_GE_UNLESS(condition, return status)
#define GE_CHK_STATUS(call, ...) ASCSIM_GE_UNLESS((call) == ::ge::SUCCESS, GE_LOGE(__VA_ARGS__))
#define GE_CHK_STATUS_EXEC(call, action, ...) GE_CHK_BOOL_EXEC((call) == ::ge::SUCCESS, action, __VA_ARGS__)
#define GE_CHK_GRAPH_STATUS_RET(call, ...) GE_CHK_BOOL_RET_STATUS((call) == ::ge::SUCCESS, ::ge::FAILED, __VA_ARGS__)
#define GE_CHK_STATUS_RET(call, ...)                                                    \
  do {                                                                                  \
    const ::ge::Status ascsim_status = (call);                                          \
    GE_CHK_BOOL_RET_STATUS(ascsim_status == ::ge::SUCCESS, ascsim_status, __VA_ARGS__); \
  } while (false)
#define GE_CHK_STATUS_RET_NOLOG(call)                         \
  do {                                                        \
    const ::ge::Status ascsim_status = (call);                \
    if (ascsim_status != ::ge::SUCCESS) return ascsim_status; \
  } while (false)

// The message is optional.
#define ASCSIM_GE_ASSERT(level, condition, ...)                                         \
  ASCSIM_GE_UNLESS(condition, ASCSIM_OP_LOG(level, "", "%s does not hold", #condition); \
                   if (sizeof(#__VA_ARGS__) > 1) ASCSIM_OP_LOG(level, "", "" __VA_ARGS__); return ::ErrorResult())
#define GE_ASSERT(...) ASCSIM_GE_ASSERT(kError, __VA_ARGS__)
#define GE_WARN_ASSERT(...) ASCSIM_GE_ASSERT(kWarning, __VA_ARGS__)
#define GE_ASSERT_TRUE(...) GE_ASSERT(__VA_ARGS__)
#define GE_ASSERT_EQ(a, b) GE_ASSERT((a) == (b), )
#define GE_ASSERT_NOTNULL(pointer, ...) GE_ASSERT((pointer) != nullptr, __VA_ARGS__)
#define GE_ASSERT_SUCCESS(status, ...) GE_ASSERT((status) == ::ge::SUCCESS, __VA_ARGS__)
#define GE_ASSERT_GRAPH_SUCCESS(...) GE_ASSERT_SUCCESS(__VA_ARGS__)
#define GE_ASSERT_EOK(status, ...) GE_ASSERT((status) == EOK, __VA_ARGS__)
#define GE_ASSERT_RT_OK(...) GE_ASSERT_EOK(__VA_ARGS__)
#define GE_WARN_ASSERT_GRAPH_SUCCESS(status, ...) GE_WARN_ASSERT((status) == ::ge::SUCCESS, __VA_ARGS__)
