// Logging in tiling code, without a subject.
#pragma once

#include "log/log.h"

#define ASC_CPU_LOG_DEBUG(...) OP_LOGD("", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) OP_LOGI("", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) OP_LOGW("", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) OP_LOGE("", __VA_ARGS__)
