# The vendor's header names that only include one of ours. headers.cmake writes them.

# The header that they include, their folder in include/ascendc, and their names without ".h".
ascsim_forward(kernel_operator.h adv_api kernel_api)
ascsim_forward(kernel_operator.h adv_api/activation geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax
  softmaxflash softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish)
ascsim_forward(kernel_operator.h adv_api/filter dropout)
ascsim_forward(kernel_operator.h adv_api/index arithprogression)
ascsim_forward(kernel_operator.h adv_api/math acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma
  erf erfc exp floor fmod frac lgamma log power round sign sin sinh tan tanh trunc xor)
ascsim_forward(kernel_operator.h adv_api/normalization batchnorm deepnorm groupnorm layernorm layernormgrad
  layernormgradbeta normalize rmsnorm welfordfinalize)
ascsim_forward(kernel_operator.h adv_api/pad broadcast kernel_operator_pad_intf pad)
ascsim_forward(kernel_operator.h adv_api/quantization ascend_antiquant ascend_dequant ascend_quant)
ascsim_forward(kernel_operator.h adv_api/reduce mean reduce reduce_xor_sum sum)
ascsim_forward(kernel_operator.h adv_api/select selectwithbytesmask)
ascsim_forward(kernel_operator.h adv_api/sort sort topk)
ascsim_forward(kernel_operator.h adv_api/transpose confusion_transpose transdata)
ascsim_forward(kernel_operator.h adv_api/utils init_global_memory)
ascsim_forward(kernel_operator.h basic_api kernel_base_types kernel_basic_intf kernel_common kernel_cube_intf
  kernel_operator_atomic_intf kernel_operator_block_sync_intf kernel_operator_cache_intf kernel_operator_common_intf
  kernel_operator_data_copy_intf kernel_operator_determine_compute_sync_intf kernel_operator_dump_tensor_intf
  kernel_operator_fixpipe_intf kernel_operator_intf kernel_operator_limits_intf kernel_operator_mm_intf
  kernel_operator_proposal_intf kernel_operator_scalar_intf kernel_operator_set_atomic_intf kernel_operator_sys_var_intf
  kernel_operator_utils_intf kernel_operator_vec_bilinearinterpolation_intf kernel_operator_vec_binary_intf
  kernel_operator_vec_binary_scalar_intf kernel_operator_vec_brcb_intf kernel_operator_vec_cmpsel_intf
  kernel_operator_vec_createvecindex_intf kernel_operator_vec_duplicate_intf kernel_operator_vec_gather_intf
  kernel_operator_vec_gather_mask_intf kernel_operator_vec_mulcast_intf kernel_operator_vec_reduce_intf
  kernel_operator_vec_scatter_intf kernel_operator_vec_ternary_scalar_intf kernel_operator_vec_transpose_intf
  kernel_operator_vec_unary_intf kernel_operator_vec_vconv_intf kernel_prof_trace_intf kernel_struct_aipp
  kernel_struct_binary kernel_struct_brcb kernel_struct_data_copy kernel_struct_fixpipe kernel_struct_gather
  kernel_struct_mm kernel_struct_proposal kernel_struct_transpose kernel_struct_unary kernel_struct_vdeq kernel_tensor
  kernel_tpipe kernel_type kernel_vec_intf)
ascsim_forward(kernel_operator.h utils/debug asc_assert asc_printf)
ascsim_forward(kernel_operator.h utils/std algorithm cmath tuple type_traits utility)

ascsim_forward(tiling/tiling_api.h adv_api tiling_api)
ascsim_forward(tiling/tiling_api.h adv_api/activation geglu_tiling gelu_tiling logsoftmax_tiling reglu_tiling
  sigmoid_tiling silu_tiling softmax_tiling swiglu_tiling swish_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/filter dropout_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/index arithprogression_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/math acos_tiling acosh_tiling asin_tiling asinh_tiling atan_tiling
  atanh_tiling axpy_tiling ceil_tiling clamp_tiling cos_tiling cosh_tiling cumsum_tiling digamma_tiling erf_tiling
  erfc_tiling exp_tiling floor_tiling fmod_tiling frac_tiling lgamma_tiling log_tiling power_tiling round_tiling
  sign_tiling sin_tiling sinh_tiling tan_tiling tanh_tiling trunc_tiling xor_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/normalization batchnorm_tiling deepnorm_tiling groupnorm_tiling
  layernorm_grad_beta_tiling layernorm_grad_tiling layernorm_tiling normalize_tiling rmsnorm_tiling
  welfordfinalize_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/pad broadcast_tiling pad_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/quantization ascend_antiquant_tiling ascend_dequant_tiling
  ascend_quant_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/reduce mean_tiling reduce_tiling reduce_xor_sum_tiling sum_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/select selectwithbytesmask_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/sort sort_tiling_intf topk_tiling)
ascsim_forward(tiling/tiling_api.h adv_api/transpose confusion_transpose_tiling transdata_tiling)
ascsim_forward(tiling/tiling_api.h tiling/broadcast broadcast_tiling)

ascsim_forward(lib/matmul_intf.h adv_api matmul_intf)
ascsim_forward(lib/matmul_intf.h adv_api/cube_group cube_group_intf)
ascsim_forward(lib/matmul_intf.h adv_api/matmul constant_tiling matmul matmul_client matmul_config matmul_intf)
ascsim_forward(lib/matmul_intf.h lib/matmul constant_tiling matmul matmul_client matmul_config matmul_intf)
ascsim_forward(lib/matmul_intf.h lib/matrix/matmul matmul)

ascsim_forward(c_api/asc_simd.h c_api utils_intf)
ascsim_forward(c_api/asc_simd.h c_api/atomic atomic)
ascsim_forward(c_api/asc_simd.h c_api/cache_ctrl cache_ctrl)
ascsim_forward(c_api/asc_simd.h c_api/cube_compute cube_compute)
ascsim_forward(c_api/asc_simd.h c_api/cube_datamove cube_datamove)
ascsim_forward(c_api/asc_simd.h c_api/misc misc)
ascsim_forward(c_api/asc_simd.h c_api/scalar_compute scalar_compute)
ascsim_forward(c_api/asc_simd.h c_api/sync sync)
ascsim_forward(c_api/asc_simd.h c_api/sys_var sys_var)
ascsim_forward(c_api/asc_simd.h c_api/vector_compute vector_compute)
ascsim_forward(c_api/asc_simd.h c_api/vector_datamove vector_datamove)

ascsim_forward(tiling/matmul/matmul_tiling.h adv_api/matmul bmm_tiling matmul_tiling matmul_tiling_base
  matmul_tilingdata)
ascsim_forward(tiling/matmul/matmul_tiling.h lib/matmul bmm_tiling matmul_tiling matmul_tiling_base matmul_tilingdata)

ascsim_forward(op_host/infershape_util.h . infershape_broadcast_util infershape_elewise_util infershape_reduce_util)
ascsim_forward(op_host/infershape_util.h op_host infershape_broadcast_util infershape_elewise_util
  infershape_reduce_util)
ascsim_forward(acl/acl.h . cpu_debug_launch)
ascsim_forward(acl/acl.h acl acl_base acl_op_compiler acl_rt)
ascsim_forward(util/fp16.h op_common/op_host/util fp16)
ascsim_forward(util/fp16.h op_host/util bfloat16 fp16)
ascsim_forward(util/fp16.h util bfloat16)
ascsim_forward(tiling/platform/platform_ascendc.h aclnn/opdev platform)
ascsim_forward(tiling/platform/platform_ascendc.h platform platform_ascendc)
ascsim_forward(tiling/platform/platform_ascendc.h utils/tiling/platform platform_ascendc)
ascsim_forward(util/math_util.h op_common/op_host/util math_util)
ascsim_forward(util/math_util.h op_host/util math_util)
ascsim_forward(util/math_util.h op_kernel math_util)
ascsim_forward(exe_graph/runtime/infer_shape_context.h exe_graph/runtime infer_datatype_context
  infer_shape_range_context)
ascsim_forward(exe_graph/runtime/runtime_attrs.h exe_graph/runtime continuous_vector)
ascsim_forward(exe_graph/runtime/runtime_attrs.h runtime continuous_vector)
ascsim_forward(graph/types.h graph ge_error_codes)
ascsim_forward(graph/types.h graph/utils type_utils)
ascsim_forward(lib/matmul/config.h adv_api/matmul tiling)
ascsim_forward(lib/matmul/config.h lib/matmul tiling)
ascsim_forward(tiling/template_argument.h ascendc/host_api/tiling template_argument)
ascsim_forward(tiling/template_argument.h utils/tiling template_argument)
ascsim_forward(util/const_util.h op_common/op_host/util const_util)
ascsim_forward(util/const_util.h op_host/util const_util)
ascsim_forward(util/platform_util.h op_common/op_host/util platform_util)
ascsim_forward(util/platform_util.h op_host/util platform_util)
ascsim_forward(util/shape_util.h op_common/op_host/util shape_util)
ascsim_forward(util/shape_util.h op_host/util shape_util)
ascsim_forward(aclnn/acl_meta.h aclnn aclnn_base)
ascsim_forward(basic/vector_functions.h simt_api asc_simt)
ascsim_forward(exe_graph/runtime/shape.h exe_graph/runtime storage_shape)
ascsim_forward(exe_graph/runtime/tensor.h exe_graph/runtime storage_format)
ascsim_forward(exe_graph/runtime/tiling_context.h exe_graph/runtime tiling_parse_context)
ascsim_forward(graph/tensor.h graph ascend_string)
ascsim_forward(log/log.h op_common/log log)
ascsim_forward(platform/platform_infos_def.h platform platform_info)

# Folders of adv_api that the vendor also has under other folders.
foreach(folder activation filter index math normalization pad quantization reduce select sort transpose)
  ascsim_mirror(adv_api/${folder} lib/${folder} tiling/${folder})
endforeach()
foreach(folder activation math pad)
  ascsim_mirror(adv_api/${folder} ${folder})
endforeach()
