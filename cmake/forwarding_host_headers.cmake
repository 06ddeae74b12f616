# The names under which host code finds the toolkit's headers. Builds put several of the toolkit's folders on the
# include path, so most headers have several spellings. headers.cmake writes them.

# Gives `target` each of the names, without ".h", in each of the folders. A header that exists already is kept.
function(ascsim_spell target folders)
  foreach(folder IN LISTS folders)
    foreach(name IN LISTS ARGN)
      cmake_path(SET header NORMALIZE ascendc/${folder}/${name}.h)
      if(NOT header IN_LIST ASCSIM_HEADERS)
        ascsim_forward(${target} ${folder} ${name})
      endif()
    endforeach()
  endforeach()
  return(PROPAGATE ASCSIM_HEADERS)
endfunction()

# For names that are the same as ours.
function(ascsim_respell home folders)
  foreach(name IN LISTS ARGN)
    ascsim_spell(${home}/${name}.h "${folders}" ${name})
  endforeach()
  return(PROPAGATE ASCSIM_HEADERS)
endfunction()

# Contexts.
set(folders exe_graph/runtime runtime external/exe_graph/runtime)
ascsim_respell(exe_graph/runtime "${folders}" extended_kernel_context infer_shape_context kernel_context runtime_attrs
  shape tensor tiling_context)
ascsim_spell(exe_graph/runtime/shape.h "${folders}" expand_dims_type range storage_shape stride)
ascsim_spell(exe_graph/runtime/tensor.h "${folders}" runtime_tensor storage_format tensor_data)
ascsim_spell(exe_graph/runtime/runtime_attrs.h "${folders}" continuous_vector)
ascsim_spell(exe_graph/runtime/kernel_context.h "${folders}" base_type kernel_run_context)
ascsim_spell(exe_graph/runtime/extended_kernel_context.h "${folders}" compute_node_info context_extend)
ascsim_spell(exe_graph/runtime/infer_shape_context.h "${folders}" infer_datatype_context infer_shape_range_context)
ascsim_spell(exe_graph/runtime/tiling_context.h "${folders}" tiling_data tiling_parse_context)
ascsim_spell(exe_graph/runtime/graph_contexts.h "${folders}" exe_res_generation_context op_execute_context
  op_execute_launch_context op_execute_prepare_context)
ascsim_spell(base/context_builders.h "base/context_builder;context_builder" context_holder op_context_builder_base
  op_infer_datatype_context_builder op_infer_shape_context_builder op_infer_shape_range_context_builder
  op_tiling_context_builder op_tiling_parse_context_builder)
ascsim_spell(base/function_registry.h "base/registry;registry" op_impl_space_registry_v2 opp_package_utils)

# The graph library.
set(folders graph external/graph)
ascsim_respell(graph "${folders}" c_types error_codes operator operator_reg tensor types)
ascsim_spell(graph/types.h "${folders}" ascend_string compiler_def ge_error_codes type_utils utils/type_utils)
ascsim_spell(graph/operator.h "${folders}" attr_value graph inference_context operator_factory)
ascsim_spell(exe_graph/runtime/graph_contexts.h "${folders}" infer_format_context)
ascsim_spell(graph/types.h "ge_common;external/ge_common" api_error_codes ge_api_error_codes ge_error_codes)
ascsim_spell(graph/tensor.h ".;external" ge/ge_api_types ge_common/ge_api_types)
ascsim_spell(utils/extern_math_util.h "util;external/utils" extern_math_util)
ascsim_spell(common/checker.h common/ge_common debug/ge_log error_codes_define scope_guard)

# Registration.
set(folders register external/register)
ascsim_respell(register "${folders}" device_op_impl_registry op_def op_def_registry op_impl_registry tilingdata_base)
ascsim_spell(register/op_impl_registry.h "${folders}" op_ct_impl_kernel_registry op_ct_impl_registry)
ascsim_spell(base/function_registry.h "${folders}" op_impl_kernel_registry)
ascsim_spell(register/op_def_registry.h "${folders};asc/register" op_check_register op_config_registry op_def
  op_def_factory op_def_registry)
ascsim_spell(graph/error_codes.h "${folders}" register_error_codes register_types)

# Logs and error reports.
ascsim_spell(base/dlog_pub.h ".;base;toolchain;experiment/slog/toolchain" alog_pub dlog_pub log_types slog)
ascsim_spell(base/err_msg.h ".;base" err_mgr err_msg)
ascsim_spell(base/error_manager.h
  ".;error_manager;util/error_manager;common/util/error_manager;experiment/metadef/common/util/error_manager"
  error_manager)
ascsim_respell(log op_common/log error_code)
ascsim_spell(utils/log/asc_cpu_log.h "tiling/platform;utils/tiling/platform" platform_ascendc_log)
ascsim_spell(securec.h . securectype)
ascsim_spell(version/toolkit_version.h version asc_devkit_version ge-compiler_version metadef_version opbase_version
  runtime_version)

# The chip.
set(folders . platform experiment/platform/platform)
ascsim_respell(platform "${folders}" platform_info_def platform_infos_def soc_spec)
ascsim_spell(platform/platform_infos_def.h "${folders}" platform_info)

# The common library of operators.
ascsim_spell(op_host/infershape_util.h op_common/op_host infershape_broadcast_util infershape_elewise_util
  infershape_reduce_util)
ascsim_respell(op_host op_common/op_host tiling_base_class tiling_base_util)
ascsim_respell(util "op_host/util;op_common/op_host/util" opbase_export)
ascsim_spell(util/fp16.h op_common/op_host/util bfloat16)
ascsim_spell(util/op_floats.h "opdev;aclnn/opdev" bfloat16 fp16_t)

# The tiling of the high-level library. Each old "_intf" name stands beside the new one.
function(ascsim_spell_tiling folder)
  ascsim_spell(tiling/tiling_api.h "adv_api/${folder};lib/${folder};tiling/${folder}" ${ARGN})
  return(PROPAGATE ASCSIM_HEADERS)
endfunction()

function(ascsim_spell_tilings folder suffix)
  list(TRANSFORM ARGN APPEND ${suffix} OUTPUT_VARIABLE names)
  ascsim_spell_tiling(${folder} ${names})
  return(PROPAGATE ASCSIM_HEADERS)
endfunction()

ascsim_spell_tilings(activation _tiling_intf geglu gelu logsoftmax reglu sigmoid silu softmax swiglu swish)
ascsim_spell_tilings(activation _tilingdata logsoftmax softmax)
ascsim_spell_tilings(filter _tiling_intf dropout)
ascsim_spell_tilings(index _tiling_intf arithprogression)
ascsim_spell_tilings(math _tiling_intf acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc
  exp floor frac lgamma log power round sign sin sinh tan tanh trunc xor)
ascsim_spell_tilings(math _tiling bitwise_and bitwise_not bitwise_or bitwise_xor fma hypot is_inf is_nan logical_and
  logical_ands logical_not logical_or logical_ors logical_xor rint sincos where)
ascsim_spell_tilings(normalization _tiling_intf batchnorm deepnorm layernorm layernorm_grad layernorm_grad_beta rmsnorm
  welfordfinalize)
ascsim_spell_tilings(normalization _tilingdata batchnorm deepnorm groupnorm layernorm layernorm_grad layernorm_grad_beta
  rmsnorm)
ascsim_spell_tilings(quantization _tiling_intf antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize
  quantize)
ascsim_spell_tilings(quantization _tiling antiquantize dequantize quantize)
ascsim_spell_tilings(reduce _tiling_intf mean sum)
ascsim_spell_tilings(select _tiling_intf selectwithbytesmask)
ascsim_spell_tiling(pad broadcast_tiling_intf pad_tiling_intf pad_tilingdata)
ascsim_spell_tiling(sort topk_tiling_intf topk_tilingdata)
ascsim_spell_tiling(transpose confusion_transpose_tiling_intf confusion_transpose_tilingdata)
ascsim_spell_tiling(matmul bmm_tiling matmul_tiling matmul_tiling_base matmul_tilingdata)
ascsim_spell_tiling(hccl hccl_tiling hccl_tilingdata)
ascsim_spell(tiling/tiling_api.h "lib;." tiling_api)
ascsim_spell(tiling/library/topology.h "hcom;hccl" hcom_topo_info)

# These stop the compiler with the reason.
ascsim_spell(tiling/refused/convolution.h "adv_api/conv/conv3d;lib/conv/conv3d;tiling/conv/conv3d" conv3d_tiling
  conv3d_tiling_base conv3d_tilingdata)
ascsim_spell(tiling/refused/convolution.h "adv_api/conv_backprop;lib/conv_backprop;tiling/conv_backprop"
  conv3d_bp_filter_tiling conv3d_bp_filter_tiling_base conv3d_bp_filter_tilingdata conv3d_bp_input_tiling
  conv3d_bp_input_tiling_base conv3d_bp_input_tilingdata conv3d_bp_tiling_base)
ascsim_spell(tiling/refused/context_builder.h "tiling/context;utils/context" context_builder context_builder_impl)
ascsim_spell(tiling/refused/context_builder.h "base/context_builder;context_builder" op_kernel_run_context_builder)
ascsim_spell(tiling/refused/graph_engine.h "register;external/register" op_bin_info op_ct_impl_registry_api register
  register_fmk_types)
ascsim_spell(tiling/refused/graph_engine.h ".;external" ge/ge_allocator)
ascsim_spell(tiling/refused/graph_engine.h op_common/op_graph op_fallback op_fallback_internal)
ascsim_spell(tiling/refused/communication.h hccl hccl_comm hccl_res hccl_types hcom)
