// The vendor's headers of which ascsim has no version.
#include "chips/refused/words.h"

namespace ascsim::chips {
namespace {

constexpr RefusedGroup kHeaders[] = {
    {"it belongs to the library's Conv3D and its gradients",
     R"(
conv/common/ *
conv/conv3d/ *
conv_backprop/ conv3d_bp_* common/*
detail/conv/ *
detail/conv_backprop/ *
)"},
    {"it serves communication between devices",
     R"(
adv_api/detail/ hccl/* hcomm/*
hccl/internal/ *
hcomm/ hcomm hcomm_common
)"},
    {"it belongs to the Tensor API of the Ascend950",
     R"(
tensor_api/ *
)"},
    {"it is for chips other than Atlas A2 and A3",
     R"(
/ dav_3510/kernel_* dav_c100/kernel_* dav_l300/kernel_* dav_l311/kernel_* dav_m200/kernel_* dav_m300/kernel_*
  dav_m310/kernel_* dav_m510/kernel_* dav_3510/kfc/* dav_3510/core_mng/*
)"},
    {"it belongs to the AI CPU",
     R"(
/ aicpu_api aicpu_common/* opdev/aicpu/* cpu_kernel cpu_context cpu_kernel_utils cust_cpu_utils
)"},
    {"it is part of the messages between vector and cube cores; use the Matmul object or CubeResGroupHandle",
     R"(
dav_c220/ kfc/* core_mng/*
detail/kfc/ *
)"},
    {"it is an inner part of the vendor's Matmul; use the Matmul object, or LoadData, Mmad and Fixpipe",
     R"(
adv_api/detail/matmul/ *
)"},
    {"it is an inner header of the vendor's own calls; include kernel_operator.h",
     R"(
/ adv_api/detail/* c_api/instr_impl/* impl/basic_api/* impl/utils/* op_frame/elemwise_frame
)"},
    {"it is an inner part of the vendor's tiling library; use the documented functions",
     R"(
/ impl/adv_api/tiling/* context_ascendc_log stub/common/debug/*
)"},
    {"compiling at run time is not part of ascsim; build the kernel with ascsim cc",
     R"(
acl/ acl_rt_compile
)"},
    {"ascsim's ACL has no profiler, dumps or data queues",
     R"(
/ acl_dump acl_tdt acl_tdt_queue ge_prof
)"},
    {"it is a part of the platform's description that ascsim lacks; use PlatformAscendC",
     R"(
/ acl_platform
)"},
    {"ascsim's ACL has only plain memory of the device and the host; use aclrtMalloc, aclrtMemcpy and aclrtMemset",
     R"(
/ acl_rt_memory_soma
)"},
    {"it only overloads the calls of acl/acl.h; use those",
     R"(
/ acl_rt_api
)"},
    {"it belongs to the toolkit's service for logs and error reports; use OP_LOGE, its relatives or dlog",
     R"(
/ acl_log plog
)"},
    {"it belongs to the graph engine, which does not run here",
     R"(
graph/ any_value def_types graph_type_utils type_id
runtime/ gert_mem_allocator gert_mem_block gert_tensor_data
)"},
    {"it is an inner part of the toolkit's registries and contexts, which ascsim builds in its own way",
     R"(
base/ asc/* runtime/runtime_attrs_def type/ascend_string_impl utils/type_utils_impl
)"},
    {"it belongs to the aclnn library, of which ascsim has only the calls that run one operator once",
     R"(
/ aclnnop/aclnn_util opdev/*
)"},
    {"it is source code of opbase; name a checkout of opbase with --library",
     R"(
/ atvoss/* op_kernel/load_store_utils
)"},
};

}  // namespace

std::span<const RefusedGroup> RefusedHeaders() { return kHeaders; }

}  // namespace ascsim::chips
