// Logging in tiling code, without a subject.
#pragma once

#include "base/dlog_pub.h"
#include "log/log.h"

#define ASC_CPU_LOG_DEBUG(...) OP_LOGD("", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) OP_LOGI("", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) OP_LOGW("", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) OP_LOGE("", __VA_ARGS__)

#define ASCENDC_MODULE_NAME static_cast<int32_t>(ASCENDCKERNEL)
#define PF_LOGD(...) ASC_CPU_LOG_DEBUG(__VA_ARGS__)
#define PF_LOGI(...) ASC_CPU_LOG_INFO(__VA_ARGS__)
#define PF_LOGW(...) ASC_CPU_LOG_WARNING(__VA_ARGS__)
#define PF_LOGE(...) ASC_CPU_LOG_ERROR(__VA_ARGS__)
