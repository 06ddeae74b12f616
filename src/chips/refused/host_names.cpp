// What the vendor's headers for the host make visible, and ascsim does not supply.
#include "chips/refused/words.h"

namespace ascsim::chips {
namespace {

constexpr RefusedGroup kHostNames[] = {
    {"it serves communication between devices",
     R"(
AscendC:: HcclTilingImpl
optiling:: Mc2CcTilingOpApiMc2CcTilingHelper Mc2HcommCfgOpApiMc2HcommCfgHelper Mc2InitTilingOpApiMc2InitTilingHelper
  Mc2ServerCfgOpApiMc2ServerCfgHelper g_Mc2CcTilingOpApiMc2CcTilinginit g_Mc2HcommCfgOpApiMc2HcommCfginit
  g_Mc2InitTilingOpApiMc2InitTilinginit g_Mc2ServerCfgOpApiMc2ServerCfginit
  g_tilingdata_Mc2CcTilingOpApiMc2CcTilinghelper g_tilingdata_Mc2HcommCfgOpApiMc2HcommCfghelper
  g_tilingdata_Mc2InitTilingOpApiMc2InitTilinghelper g_tilingdata_Mc2ServerCfgOpApiMc2ServerCfghelper
)"},
    {"it only makes the vendor's compiler warn of an old header",
     R"(
AscendC:: *DeprecatedHeader ASCENDC_TILING_SELECT_WITH_BYTES_MASK_TILING_INTERFACE LIB_MATH_ROUND
  LIB_REGLU_REGLU_TILING_INTF LIB_SOFTMAX_SOFTMAX_TILING_INTF Lib*TilingInterface LibDigammaTilinginterface
  LibLogSoftMaxTilingIntf LibTruncInterface LibXorInterface using_deprecated_header_h
)"},
    {"it belongs to the library's Conv3D and its gradients",
     R"(
:: Conv3dTilingApi ConvCommonApi
optiling:: TConv3DApiTiling TConv3DApiTilingOpApiTConv3DApiTilingHelper g_TConv3DApiTilingOpApiTConv3DApiTilinginit
  g_tilingdata_TConv3DApiTilingOpApiTConv3DApiTilinghelper
)"},
    {"it is an inner part of the vendor's tiling library; use the documented functions",
     R"(
:: ASCENDC_TPL_DETERMINISTIC ASCENDC_TPL_KERNEL_TYPE ASCENDC_TPL_SHARED_KERNEL_TYPE MAX_BITS_NUM ParamStruct
  TilingDeclareParams TilingSelectParams VAL_PAIR VAL_START
AscendC:: FastEncodeTilingKeyDirect LAYERNORM_GRAD_B16_BYTE_SIZE LAYERNORM_GRAD_B16_DATA_NUM_PER_BLOCK
  LAYERNORM_GRAD_B32_BYTE_SIZE LAYERNORM_GRAD_B32_DATA_NUM_PER_BLOCK LAYERNORM_GRAD_BETA_B16_BYTE_SIZE
  LAYERNORM_GRAD_BETA_FOUR_BUF_NUM LAYERNORM_GRAD_BETA_INDEX_BLENGTH LAYERNORM_GRAD_BETA_INDEX_HLENGTH
  LAYERNORM_GRAD_BETA_INDEX_ORIGINALHLENGTH LAYERNORM_GRAD_BETA_INDEX_SLENGTH LAYERNORM_GRAD_BETA_ONE_BUF_NUM
  LAYERNORM_GRAD_BETA_TWO_BUF_NUM LAYERNORM_GRAD_DAVID_BUF_NUM LAYERNORM_GRAD_FLOAT_BUF_NUM LAYERNORM_GRAD_HALF_BUF_NUM
  LAYERNORM_GRAD_ONE_BLOCK_SIZE_OF_FLOAT LAYERNORM_GRAD_REUSE_FLOAT_BUF_NUM LAYERNORM_GRAD_THREE_TIMES
  LAYERNORM_GRAD_TWO_TIMES LayerNormGradBetaTilingTmp REGION_PROPOSAL_DATA_SIZE_FLOAT_V220
  REGION_PROPOSAL_DATA_SIZE_HALF_V220 REGION_PROPOSAL_DATA_SIZE_V200 TWO_TIMES
matmul_tiling:: BufferPool MatTilingType
*MatmulTiling. MnmAdjust aLayoutInfoB aLayoutInfoD aLayoutInfoG aLayoutInfoN aLayoutInfoS aType_ adjust_ alignSingleK
  alignSingleM alignSingleN bLayoutInfoB bLayoutInfoD bLayoutInfoG bLayoutInfoN bLayoutInfoS bType_ baseK baseM baseN
  batchM batchN batchNum biasType_ blockDim bufferPool_ cLayoutInfoB cLayoutInfoG cLayoutInfoN cLayoutInfoS1
  cLayoutInfoS2 cType_ deqType enVecND2NZ enableL1CacheUB enableSplitK_ isBMNKBmm isBias isSparse_ isSupportL0c2Out
  madType_ maxSingleK maxSingleM maxSingleN minSingleK minSingleM minSingleN mmConfigType orgKa orgKb orgM orgN
  oriBufferPool_ scheduleType singleBatchM singleBatchN singleCoreK singleCoreM singleCoreN singleK singleM singleN
  socVersion tiling_ transND2NZ_ transNZ2ND_ traverse_
*Tiling. FieldHandler
MatmulApiTiling*. MnmAdjust aLayoutInfoB aLayoutInfoD aLayoutInfoG aLayoutInfoN aLayoutInfoS aType_ adjust_ alignSingleK
  alignSingleM alignSingleN bLayoutInfoB bLayoutInfoD bLayoutInfoG bLayoutInfoN bLayoutInfoS bType_ baseK baseM baseN
  batchM batchN batchNum biasType_ blockDim bufferPool_ cLayoutInfoB cLayoutInfoG cLayoutInfoN cLayoutInfoS1
  cLayoutInfoS2 cType_ deqType enVecND2NZ enableL1CacheUB enableSplitK_ isBMNKBmm isBias isSparse_ isSupportL0c2Out
  madType_ maxSingleK maxSingleM maxSingleN minSingleK minSingleM minSingleN mmConfigType orgKa orgKb orgM orgN
  oriBufferPool_ scheduleType singleBatchM singleBatchN singleCoreK singleCoreM singleCoreN singleK singleM singleN
  socVersion tiling_ transND2NZ_ transNZ2ND_ traverse_
Mc2HcommCfg. FieldHandler
Mc2ServerCfg. FieldHandler
)"},
    {"it belongs to the graph engine, which does not run here",
     R"(
:: DECLARE_ERRORNO DECLARE_ERRORNO_COMMON GE_ERRORNO GE_ERRORNO_* GE_GET_ERRORNO_STR IMPL_OP_CT_COUNTER
  IMPL_OP_CT_COUNTER_NUMBER LLM_ERRORNO_COMMON MODID_COMMON OP_CT_IMPL_MAIM_VERSION RT_ERROR_TO_GE_STATUS SYSID_FWK domi
ge:: OPTION_ALLOW_MULTI_GRAPH_PARALLEL_COMPILE OPTION_ALL_TENSOR_NOT_EMPTY OPTION_AOE_CONFIG_FILE
  OPTION_AUTO_MULTISTREAM_PARALLEL_MODE OPTION_BUILD_CONFIG OPTION_CONST_LIFECYCLE OPTION_DATAFLOW_DEPLOY_INFO_PATH
  OPTION_DEVICE_TYPE OPTION_DISABLE_OPTIMIZATIONS OPTION_DISTRIBUTE_CONFIG OPTION_EMBEDDING_DIM OPTION_ES_CLUSTER_CONFIG
  OPTION_ES_MAX_REMOTEOP_NUM_PER_STREAM OPTION_EXECUTE_TIMES OPTION_EXEC_* OPTION_EXPORT_COMPILE_STAT
  OPTION_EXTERNAL_WEIGHT_DIR OPTION_FEATURE_BASE_REFRESHABLE OPTION_FLOW_GRAPH_MEMORY_MAX_SIZE
  OPTION_GE_MAX_DUMP_FILE_NUM OPTION_GE_MAX_DUMP_FILE_SIZE OPTION_GE_MAX_DUMP_OP_NUM OPTION_GRAPH_COMPILER_CACHE_DIR
  OPTION_GRAPH_IO_MEM_ALLOC_MODE OPTION_GRAPH_KEY OPTION_GRAPH_RUN_MODE OPTION_HCCL_ALGORITHM
  OPTION_HCCL_COMPILER_OFFLINE OPTION_HOST_ENV_CPU OPTION_HOST_ENV_OS OPTION_HOST_SCHEDULING_MAX_THRESHOLD
  OPTION_INPUT_REUSE_MEM_INDEXES OPTION_IS_VAR_INIT_GRAPH OPTION_JOB_TYPE OPTION_MAX_KEY_NUM
  OPTION_MOMORY_POOL_THRESHOLD OPTION_NAME_MAP OPTION_OP_DEPENDENCY_IN_OM OPTION_OUTPUT_REUSE_INPUT_MEM_INDEXES
  OPTION_OUTPUT_REUSE_MEM_INDEXES OPTION_SCREEN_PRINT_MODE OPTION_SESSION_DEVICE_ID OPTION_STATIC_MODEL_OPS_LOWER_LIMIT
  OPTION_TUNINGPATH OPTION_USE_COUNTER_FILTER OPTION_VARIABLE_USE_1G_HUGE_PAGE
gert:: OpCtImplKernelRegistry OpCtImplRegisterV2Impl OpCtImplRegistry OpExecuteInputExtendIndex
  OpExecuteLaunchInputIndex OpExecuteOptions OpExecuteOutputIndex OpExecutePrepareInputExtendIndex
  OpExecutePrepareOutputIndex
OpExecutePrepareContext. SetOpApiParamsWithDefaultDeleter
Tensor. DeleteFunc GetExpandDimsRule ResetData SetExpandDimsRule
ge. AC_PARALLEL_ENABLE AICORE_NUM ALLOW_HF32 ATOMIC_CLEAN_POLICY AUTO_TUNE_MODE Allocator AllocatorPtr BUFFER_OPTIMIZE
  BUILD_INNER_MODEL Buffer CALIBRATION_CONF_FILE CERT_FILE CLUSTER_CONFIG COMPRESSION_OPTIMIZE_CONF COMPRESS_FLAG
  COMPRESS_WEIGHT_CONF CORE_TYPE CUSTOMIZE_DTYPES DDK_VERSION_FLAG DEBUG_DIR DETERMINISTIC DETERMINISTIC_LEVEL
  DISPLAY_MODEL_INFO DISTRIBUTED_CLUSTER_BUILD DYNAMIC_NODE_TYPE EK_FILE ENABLE_COMPRESS_WEIGHT ENABLE_GRAPH_PARALLEL
  ENABLE_PRINT_OP_PASS ENABLE_SINGLE_STREAM ENABLE_SMALL_CHANNEL ENABLE_SPARSE_MATRIX_WEIGHT ENCRYPT_MODE EVENT
  EXCLUDE_ENGINES EXTERNAL_WEIGHT ErrorNoRegisterar FILE_CONSTANT_PATH FRAMEWORK_TYPE FUSION_SWITCH_FILE
  FUSION_TENSOR_SIZE GE_AICPU_FLAG GE_FE_FLAG GE_PLGMGR_FUNC_NOT_EXIST GE_PLGMGR_INVOKE_FAILED
  GRAPH_MAX_PARALLEL_MODEL_NUM GRAPH_MEMORY_MAX_SIZE GRAPH_PARALLEL_OPTION_PATH GeTensor GeTensorDesc GetTypeId
  GraphRunMode HCCL_SUB_COMM_CONFIG HCOM_MULTI_MODE HCOM_PARALLEL HEAD_STREAM HW_KEY_FILE INPUT_FORMAT INPUT_FP16_NODES
  INPUT_HINT_SHAPE INPUT_SHAPE INPUT_SHAPE_RANGE INSERT_OP_FILE InnErrorCodeType InnErrorLevel InnLogRuntime
  InnSubModuleId InnSystemIdType InputTensorInfo JIT_COMPILE L1_FUSION LOCAL_FMKOP_FLAG MDL_BANK_PATH_FLAG
  MEMORY_OPTIMIZATION_POLICY MODEL_RELATION_CONFIG MODIFY_MIXLIST MemBlock MemoryType ModelDistibuteDesc NamedAttrs
  OO_CONSTANT_FOLDING OO_DEAD_CODE_ELIMINATION OO_LEVEL OPTIMIZATION_SWITCH OPTYPELIST_FOR_IMPLMODE OP_BANK_PATH_FLAG
  OP_BANK_UPDATE_FLAG OP_COMPILER_CACHE_DIR OP_COMPILER_CACHE_MODE OP_DEBUG_CONFIG OP_DEBUG_LEVEL OP_DEBUG_OPTION
  OP_EXECUTE_TIMEOUT OP_PRECISION_MODE OP_SELECT_IMPL_MODE OP_WAIT_TIMEOUT ORIGINAL_MODEL_FILE OUTPUT_DATATYPE
  OUTPUT_MAX_SIZE OUTPUT_NODE_NAME OutputTensorInfo PERFORMANCE_MODE PERF_LEVEL PRECISION_MODE PRECISION_MODE_V2
  PREDICTION PRIVATE_KEY_FILE QUANT_BIAS_OPTIMIZE QUANT_DUMPABLE RUN_FLAG RunAsyncCallback RunAsyncCallbackV2
  SAVE_ORIGINAL_MODEL SHAPE_GENERALIZED_BUILD_MODE SINGLE_OP_FLAG SOC_VERSION STATIC_MEMORY_POLICY STATUS_CHECK
  STREAM_MAX_PARALLEL_NUM STREAM_NUM ShapeImpl StatusFactory TBE_PLUGIN_PATH_FLAG TILING_SCHEDULE_OPTIMIZE TRAIN
  TRAIN_FLAG TUNE_DEVICE_IDS TensorDescImpl TensorImpl TypeId TypeIdHolder VARIABLE_MEMORY_MAX_SIZE VIRTUAL_TYPE
  configure_option g_errorno_* ir_option kDynamicBatchSize kDynamicDims kDynamicImageSize kInvalidTypeId proto
  public_attr
)"},
    {"it is an inner part of the toolkit's registries and contexts, which ascsim builds in its own way",
     R"(
:: FreeCallback OP_IMPL_MAIN_VERSION REGISTER_OP_AICORE_CONFIG_UNIQ REGISTER_OP_AICORE_CONFIG_UNIQ_HELPER
  gert_TilingContextBuilder_SetDeterministicLevel gert_TilingContextBuilder_SetSimtBlockDim
  gert_TilingContextBuilder_SetSimtGridDim
ge:: AnyValue AscendStringImpl TensorTypeImpl
gert:: ContextBuilderImpl ContextHolderImpl ContextHolderVoid DefaultOpImplSpaceRegistryV2Impl
  DefaultOpImplSpaceRegistryV2ImplPtr InferSymbolShapeContext InputExternLayout KernelExtendInfo OpImplRegisterV2Impl
  OpImplRegistryHolder OpImplSpaceRegistryImpl OpImplSpaceRegistryImplPtr OpImplSpaceRegistryV2Array OppPackageUtils
  OppSoDescImpl OppSoDescImplPtr
ops:: AclnnOpGenerator CPUCfgGenerator CfgGenerator GeneratorFactory GetOpAllAICoreConfig InitValueNum InitValueType
  ItemFindStatus OpAICPUDefImpl OpAICoreConfigFunc OpAICoreConfigImpl OpAICoreDefImpl OpAttrDefImpl OpConfigRegistry
  OpDefCreator OpDefFactory OpDefFuncPtr OpDefImpl OpHostCPUDefImpl OpMC2DefImpl OpParamDefImpl OpParamTrunk
  OpProtoGenerator ScalarNum
optiling:: CTilingDataClassFactory FieldInfo GEN_SIMPLIFIEDKEY_FUNC OpCheckFuncRegistry OpCheckFuncRegistryImpl
  REPLAY_FUNC ReplayFuncHelper ReplayFuncParam StructSizeInfoBase TilingDataConstructor TilingDataStructBase
  TilingDefImpl
Chain. SetWithDefaultDeleter
CompileTimeTensorDesc. SetExist
ComputeNodeInfo. CalcSize Init MutableAttrs MutableInputInstanceInfo MutableOutputInstanceInfo
  SetNodeName SetNodeType
ContinuousVectorVector. Add GetOverHeadLength
ExtendedKernelContext. GetExtendInfo
KernelContext. GetContext GetOutput2 IsInlineSize
OpDef. GetInferDataType GetInferShape GetInferShapeRange
OpImplFunctions. HasHostInput HasTilingInputDataDependency IsHostInput IsOutputShapeDependOnCompute
  IsSupportTilingDependencyPlacement IsTilingInputDataDependency SetHostInputs SetInputDataDependency
  SetOutputShapeDependOnCompute SetTilingDependencyPlacement SetTilingInputDataDependency host_inputs kByteBitCount
  op_execute_func output_shape_depend_compute private_attrs tiling_dependency tiling_dependency_placements
  unique_private_attrs
OpImplFunctionsV2. IsNullableOutput NullableOutput calc_op_param check_support exception_func gen_task
  get_op_specific_info get_op_support_info infer_format_func infer_symbol_shape nullable_outputs_ op_execute_launch_func
  op_execute_prepare_func op_select_format reserved_ st_size version
OpImplKernelRegistry. InferSymbolShapeKernelFunc PrivateAttrList PrivateAttrSet
OpImplRegisterV2. PrivateAttrList PrivateAttrSet
Promote. Syms
ScalarVar. scalar_num
TensorData. Free IsSharedWith Release SetAddr ShareFrom
TensorType. tensor_type_impl_
TilingContext. FallibleTilingOutputIndex TilingOutputIndex kFallibleOutputNum kOutputAicpuBlockDim kOutputAicpuNumBlocks
  kOutputAtomicCleanFlag kOutputBlockDim kOutputDynUBufSize kOutputLocalMemorySize kOutputNum kOutputScheduleMode
  kOutputSimdNumBlocks kOutputSimtBlockDim kOutputSimtGridDim kOutputTilingCond kOutputTilingData kOutputTilingKey
  kOutputWorkspace kTilingStatus
TilingDef. CheckAlignAndGenPlaceHolder GetFieldInfo
gert. char_t
ops. AttrDataType Generator
optiling. DeviceOpImplRegisterImpl
)"},
    {"it belongs to the toolkit's service for logs and error reports; use OP_LOGE, its relatives or dlog",
     R"(
:: APPLICATION ATTRIBUTE_USED CreateErrorMsg DLOG_ATTR_INIT_VALUE DOMI_LOGE DlogSetAttr GELOGT GELOG_DEPRECATED
  GERUNINFO GE_ASSERT_HYPER_SUCCESS GE_CHK_BOOL_ONLY_LOG GE_CHK_BOOL_RET_SPECIAL_STATUS GE_CHK_LOG_AND_ERRORMSG
  GE_CHK_RT GE_CHK_RT_EXEC GE_CHK_RT_RET GE_ERRORLOG_AND_ERRORMSG GE_LOG_ERROR GE_MAKE_SHARED GE_MODULE_NAME_U16
  GE_PRINT_DYNAMIC_MEMORY GE_WARNINGLOG_AND_ERRORMSG GeLog INVLID_MOUDLE_ID IsLogEnable IsLogPrintStdout LogAttr
  ProcessType REG_FORMAT_ERROR_MSG_UNIQ REG_FORMAT_ERROR_MSG_UNIQ_HELPER REPORT_PREDEFINED_ERRMSG_1PARAMS
  REPORT_PREDEFINED_ERRMSG_3PARAMS REPORT_PREDEFINED_ERRMSG_CHOOSER SYSTEM TRACE_INIT TRACE_RUNNING TRACE_STOP
  TRACE_WAITING TraceStatus __FILENAME__
ge:: FmtToStr
ErrorManager. ErrorItem GenWorkStreamIdBySessionGraph GenWorkStreamIdDefault GenWorkStreamIdWithSessionIdGraphId
  GetErrorManagerContext GetMstuneCompileFailedMsg GetRawErrorMessages ParseJsonFormatString
  ReportMstuneCompileFailedMsg SetErrorContext SetRawErrorMessages SetStage
error_message. Context ErrMgrInit ErrMsgRawItem ErrorItem ErrorManagerContext ErrorMessageMode ErrorMsgMode
  FormatErrorMessage GetErrMgrContext GetErrMgrErrorMessage GetErrMgrRawErrorMessages GetErrMgrWarningMessage
  ReportInnerError SetErrMgrContext TrimPath kEngineInit kFinalize kInitialize kMemoryAlloc kMergeGraphOptimize
  kModelCompile kModelExecute kModelLoad kOpsKernelBuilderInit kOpsKernelInit kOpsProtoInit kOriginOptimize kOther
  kParser kPreBuild kPrepareOptimize kStreamAlloc kSubGraphOptimize kSystemInit kTaskGenerate unique_const_char_array
)"},
    {"it is a part of the platform's description that ascsim lacks; use PlatformAscendC",
     R"(
fe:: COMPILE_ONLINE CPUCache JitCompileMode OptionalInfosImpl OptionalInfosImplPtr PlatFormInfosImpl
  PlatFormInfosImplPtr PlatformInfosUtils REUSE_BINARY SoftwareSpec VectorCoreMemoryRates VectorCoreSpec
  tag_ai_core_memory_rates tag_ai_core_spec tag_cpu_cache tag_optional_info tag_platform_info tag_so_c_info
  tag_software_spec tag_str_info tag_vector_core_memory_rates tag_vector_core_spec
AiCoreSpec. unzip_channels unzip_engines unzip_is_tight unzip_max_ratios
OptionalInfos. GetFixPipeDtypeMap SetFixPipeDtypeMap
PlatformInfo. cpucache software_spec vector_core_intrinsic_dtype_map vector_core_memory_rates vector_core_spec
SoCInfo. arch_type chip_type task_num
fe. AUTO
op. GetCurrentPlatformInfo PlatformInfo PlatformInfoImpl PlatformThreadLocalCtx SocSpec SocSpecAbility SocVersion
  ToString
)"},
    {"it belongs to the aclnn library, of which ascsim has only the calls that run one operator once",
     R"(
:: AclSetDynamicInputTensorAddr AclSetDynamicOutputTensorAddr AclSetDynamicTensorAddr AclSetInputTensorAddr
  AclSetOutputTensorAddr AclSetTensorAddr aclDumpOpTensors aclGetBoolArraySize aclGetFloatArraySize aclGetIntArraySize
  aclGetRawTensorAddr aclGetScalarListSize aclGetStorageShape aclGetTensorListSize aclGetViewOffset aclGetViewStrides
  aclInitTensor aclSetDynamic* aclSetInputTensorAddr aclSetOutputTensorAddr aclSetRawTensorAddr aclSetTensorAddr
)"},
    {"it is an inner part of the toolkit's 16-bit floats; convert to float",
     R"(
:: BIT_LEN16_MAX BIT_LEN32_MAX BIT_LEN8_MAX FP16_ABS_MAX FP16_CONSTRUCTOR FP16_EXP_BIAS FP16_EXP_LEN FP16_EXP_MASK
  FP16_EXTRAC_* FP16_IS_* FP16_MAN_HIDE_BIT FP16_MAN_LEN FP16_MAN_MASK FP16_MAX FP16_MAX_EXP FP16_MAX_MAN
  FP16_MAX_VALID_EXP FP16_MIN FP16_MIN_NORMAL FP16_SIGN_INDEX FP16_SIGN_MASK FP32_ABS_MAX FP32_CONSTRUCTOR FP32_EXP_BIAS
  FP32_EXP_LEN FP32_EXP_MASK FP32_EXTRAC_* FP32_IS_* FP32_MAN_HIDE_BIT FP32_MAN_LEN FP32_MAN_MASK FP32_MAX_EXP
  FP32_MAX_MAN FP32_SIGN_INDEX FP32_SIGN_MASK FP64_ABS_MAX FP64_EXP_BIAS FP64_EXP_LEN FP64_EXP_MASK FP64_IS_INF
  FP64_IS_NAN FP64_MAN_HIDE_BIT FP64_MAN_LEN FP64_MAN_MASK FP64_MAX_EXP FP64_MAX_MAN FP64_SIGN_INDEX FP64_SIGN_MASK
  INT16_T_MAX INT32_T_MAX INT8_T_MAX
Ops::Base:: tagFp16
Base. complex128 complex64
bfloat16. FP32 IsZero NAN_VALUE epsilon highest lowest min_positive_normal round_to_bfloat16
fp16_t. IsInf tagFp16 toInt16 toInt32 toInt8 toUInt16 toUInt32 toUInt8
op. BitShift_* DIM_* ExtractFP16 GetManBitLength GetManSum ManRoundToNearest MinMan ROUND_BY_TRUNCATED
  ROUND_MODE_RESERVED ROUND_TO_NEAREST ReverseMan RightShift complex128 complex64 fp16RoundMode_t tagFp16
  tagFp16RoundMode
std. bfloat16
)"},
    {"ascsim has securec's functions for memory, strings and printing, with no switches, input or wide characters",
     R"(
:: GetHwSecureCVersion SECUREC_*_SM SECUREC_API SECUREC_ATTRIBUTE SECUREC_COMPATIBLE_LINUX_FORMAT
  SECUREC_DISABLE_CRT_FUNC SECUREC_DISABLE_CRT_IMP SECUREC_ENABLE_* SECUREC_EXPORT_KERNEL_SYMBOL SECUREC_IN_KERNEL
  SECUREC_LIKELY SECUREC_ONLY_DECLARE_MEMSET SECUREC_ON_64BITS SECUREC_SNPRINTF_TRUNCATED SECUREC_SUPPORT_*
  SECUREC_TWO_MIN SECUREC_UNLIKELY SECUREC_USING_STD_SECURE_LIB SECUREC_WCHAR_MEM_MAX_LEN SECUREC_WCHAR_STRING_MAX_LEN
  SECUREC_WITH_PERFORMANCE_ADDONS fwscanf_s memcpy_sOptAsm memcpy_sOptTc memset_sOptAsm memset_sOptTc strcpy_error
  strncpy_error swscanf_s vfscanf_s vfwscanf_s vscanf_s vswprintf_s vswscanf_s vwscanf_s wcstok_s wscanf_s
)"},
    {"no call of ascsim's ACL returns this code; compare with ACL_SUCCESS",
     R"(
:: ACL_ERROR_GE_AIPP_* ACL_ERROR_GE_COMMAND_HANDLE ACL_ERROR_GE_DATATYPE_INVALID ACL_ERROR_GE_DATA_NOT_ALIGNED
  ACL_ERROR_GE_DEVICE_MEMORY_OPERATE_FAILED ACL_ERROR_GE_DYNAMIC_* ACL_ERROR_GE_EXEC_* ACL_ERROR_GE_FORMAT_INVALID
  ACL_ERROR_GE_GET_TENSOR_INFO ACL_ERROR_GE_INTERNAL_ERROR ACL_ERROR_GE_LOAD_MODEL ACL_ERROR_GE_MEMORY_ALLOCATION
  ACL_ERROR_GE_MEMORY_OPERATE_FAILED ACL_ERROR_GE_MODEL_EXECUTE_TIMEOUT ACL_ERROR_GE_OP_KERNEL_TYPE_INVALID
  ACL_ERROR_GE_OP_TASK_TYPE_INVALID ACL_ERROR_GE_PARAM_INVALID ACL_ERROR_GE_PLGMGR_PATH_INVALID ACL_ERROR_GE_REDEPLOYING
  ACL_ERROR_GE_SHAPE_INVALID ACL_ERROR_GE_SUBHEALTHY ACL_ERROR_GE_UNLOAD_MODEL ACL_ERROR_GE_USER_RAISE_EXCEPTION
  ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED ACL_ERROR_HOST_MEMORY_NOT_REGISTERED ACL_ERROR_RT_ADDR_UNALIGNED
  ACL_ERROR_RT_AICORE_OVER_FLOW ACL_ERROR_RT_AICORE_TIMEOUT ACL_ERROR_RT_AICORE_TRAP_* ACL_ERROR_RT_AICPU_*
  ACL_ERROR_RT_AIVEC_OVER_FLOW ACL_ERROR_RT_CAPTURE_* ACL_ERROR_RT_CCU_EXCEPTION ACL_ERROR_RT_CCU_TIMEOUT
  ACL_ERROR_RT_CDQ_BATCH_ABNORMAL ACL_ERROR_RT_COMM_OP_RETRY_FAIL ACL_ERROR_RT_CONTEXT_NULL
  ACL_ERROR_RT_CONTEXT_RELEASE_ERROR ACL_ERROR_RT_COPY_DATA ACL_ERROR_RT_DEBUG_REGISTER_FAIL
  ACL_ERROR_RT_DEBUG_UNREGISTER_FAIL ACL_ERROR_RT_DEVICE_* ACL_ERROR_RT_DEV_SETUP_ERROR ACL_ERROR_RT_DIE_*
  ACL_ERROR_RT_DRV_INTERNAL_ERROR ACL_ERROR_RT_END_OF_SEQUENCE ACL_ERROR_RT_EVENT_* ACL_ERROR_RT_FEATURE_NOT_SUPPORT
  ACL_ERROR_RT_FEATURE_NOT_SUPPORT_UPDATE_OP ACL_ERROR_RT_FFTS_* ACL_ERROR_RT_FILE_OPEN ACL_ERROR_RT_FILE_WRITE
  ACL_ERROR_RT_GROUP_NOT_CREATE ACL_ERROR_RT_GROUP_NOT_SET ACL_ERROR_RT_HBM_MULTI_BIT_ECC_ERROR
  ACL_ERROR_RT_INSUFFICIENT_INPUT_ARRAY ACL_ERROR_RT_INTERNAL_ERROR ACL_ERROR_RT_INVALID_DEVICE_FUNCTION
  ACL_ERROR_RT_INVALID_DIEID ACL_ERROR_RT_INVALID_HANDLE ACL_ERROR_RT_INVALID_MALLOC_TYPE
  ACL_ERROR_RT_INVALID_MEMORY_TYPE ACL_ERROR_RT_INVALID_SYMBOL ACL_ERROR_RT_IPC_ERROR ACL_ERROR_RT_KERNEL_*
  ACL_ERROR_RT_L3_PORT_ERROR ACL_ERROR_RT_LABEL_CONTEXT ACL_ERROR_RT_LINK_ERROR ACL_ERROR_RT_LINK_TYPE_NOT_SUPPORTED
  ACL_ERROR_RT_LOST_HEARTBEAT ACL_ERROR_RT_MEMORY_FREE ACL_ERROR_RT_MODEL_* ACL_ERROR_RT_NO_* ACL_ERROR_RT_OVER_FLOW
  ACL_ERROR_RT_OVER_LIMIT ACL_ERROR_RT_PROFILING_ERROR ACL_ERROR_RT_PROGRAM_USE_OUT ACL_ERROR_RT_QUEUE_EMPTY
  ACL_ERROR_RT_QUEUE_FULL ACL_ERROR_RT_REPEATED_INIT ACL_ERROR_RT_REPORT_TIMEOUT ACL_ERROR_RT_RESOURCE_ALLOC_FAIL
  ACL_ERROR_RT_RINGBUFFER_NOT_INIT ACL_ERROR_RT_RINGBUFFER_NO_DATA ACL_ERROR_RT_SEND_MSG ACL_ERROR_RT_SOCKET_CLOSE
  ACL_ERROR_RT_SOC_VERSION ACL_ERROR_RT_STREAM_* ACL_ERROR_RT_SUB_ACLGRAPH_IS_CAPTURING
  ACL_ERROR_RT_SUSPECT_DEVICE_MEM_ERROR ACL_ERROR_RT_SUSPECT_REMOTE_ERROR ACL_ERROR_RT_SYMBOL_NOT_FOUND
  ACL_ERROR_RT_SYSPARAMOPT_NOT_SET ACL_ERROR_RT_SYS_DMA ACL_ERROR_RT_TASK_* ACL_ERROR_RT_THREAD_SUBSCRIBE
  ACL_ERROR_RT_TIMEOUT ACL_ERROR_RT_TS_ERROR ACL_ERROR_RT_VECTOR_* ACL_ERROR_RT_WAIT_TIMEOUT ACL_ERROR_SNAPSHOT_*
  ACL_ERROR_STREAM_CAPTURE_CONFLICT ACL_ERROR_STREAM_TASK_GROUP_INTR ACL_ERROR_STREAM_TASK_GROUP_STATUS
)"},
    {"ascsim's ACL has no tensors of this type or format",
     R"(
:: ACL_FORMAT_FRACTAL_NZ_*
)"},
    {"ascsim's ACL has no models, captured graphs or operator packages",
     R"(
:: ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY ACL_MDLRI_DEBUG_JSON_PRINT_VERBOSE ACL_MODEL_* aclmdl* aclop*
  tagAclmdlRICondTaskParams
)"},
    {"ascsim's ACL has no profiler, dumps or data queues",
     R"(
:: ACL_PROF_* aclprof*
)"},
    {"ascsim's ACL loads no binaries; launch with <<<...>>> or ACLRT_LAUNCH_KERNEL",
     R"(
:: ACL_FUNC_ATTR_* ACL_RT_BINARY_* ACL_RT_LAUNCH_* aclrtArgsHandle aclrtBin* aclrtCreateBinary aclrtDestroyBinary
  aclrtFuncHandle aclrtFunction* aclrtGetFuncHandleFromExceptionInfo aclrtGetFunction* aclrtKernelArgs*
  aclrtLaunchKernel* aclrtLaunchSIMTKernelWithArgsArray aclrtLaunchSIMTKernelWithHostArgs aclrtParamHandle
)"},
    {"ascsim's ACL has only plain memory of the device and the host; use aclrtMalloc, aclrtMemcpy and aclrtMemset",
     R"(
:: ACL_DDR_* ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE
  ACL_FEATURE_SYSTEM_MEMQ_EVENT_CROSS_DEV ACL_HBM_* ACL_HOST_REGISTER_* ACL_HOST_REG_* ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE
  ACL_MEMCPY_INNER_DEVICE_TO_DEVICE ACL_MEMCPY_INTER_DEVICE_TO_DEVICE ACL_MEMTYPE_* ACL_MEM_ACCESS_USER_SPACE_READONLY
  ACL_MEM_ADVISE_* ACL_MEM_HANDLE_TYPE_POSIX ACL_MEM_HUGE
  ACL_MEM_HUGE1G ACL_MEM_LOCATIONTYPE_* ACL_MEM_LOCATION_* ACL_MEM_MALLOC_HUGE1G_ONLY ACL_MEM_MALLOC_HUGE1G_ONLY_P2P
  ACL_MEM_MALLOC_HUGE_FIRST_P2P ACL_MEM_MALLOC_HUGE_ONLY_P2P ACL_MEM_MALLOC_NORMAL_ONLY_P2P ACL_MEM_NORMAL ACL_MEM_P2P_*
  ACL_MEM_RANGE_* ACL_MEM_SHARE_HANDLE_TYPE_DEFAULT ACL_MEM_SHARE_HANDLE_TYPE_FABRIC ACL_MEM_TYPE_HIGH_BAND_WIDTH
  ACL_MEM_TYPE_LOW_BAND_WIDTH ACL_RT_ERROR_MEMORY ACL_RT_HOST_MEM_MAP_NOT_SUPPORTED ACL_RT_HOST_MEM_MAP_SUPPORTED
  ACL_RT_IPC_* ACL_RT_MEMCPY_* ACL_RT_MEM_* ACL_RT_STREAM_WORK_ADDR_PTR DDR_TYPE HBM_TYPE HUGE1G_PAGE_TYPE
  HUGE_PAGE_TYPE MAX_MEM_UCE_INFO_ARRAY_SIZE MemAttrMapping NORMAL_PAGE_TYPE P2P_DDR_TYPE P2P_HBM_TYPE aclMemType
  aclrtAllocator* aclrtCheckMemType aclrtGetMem* aclrtHostMemMapCapabilities
  aclrtHostMemMapCapability aclrtHostRegister* aclrtIpcMem* aclrtMallocAttr* aclrtMallocCached
  aclrtMallocConfig aclrtMallocForTaskScheduler aclrtMallocHostWithCfg aclrtMallocWithCfg
  aclrtMemAccessDesc aclrtMemAccessFlags aclrtMemAllocManaged
  aclrtMemExportToShareableHandle aclrtMemExportToShareableHandleV2 aclrtMemFabricHandle aclrtMemFlush aclrtMemGet*
  aclrtMemImportFromShareableHandle aclrtMemImportFromShareableHandleV2
  aclrtMemInvalidate aclrtMemLinkType aclrtMemManaged* aclrtMemMap* aclrtMemP2PMap
  aclrtMemPgType aclrtMemRetainAllocationHandle aclrtMemSet* aclrtMemSharedHandleType aclrtMemType aclrtMemUce*
  aclrtMemUsageInfo aclrtMemcpy2d aclrtMemcpy2dAsync aclrtMemcpyAsyncWith* aclrtMemcpyBatch* aclrtMemcpyFromSymbol
  aclrtMemcpyFromSymbolAsync aclrtMemcpyToSymbol aclrtMemcpyToSymbolAsync aclrtMemsetD32 aclrtMemsetD32Async
  aclrtReserveMemAddressNoUCMemory aclrtSetMemcpyDesc
)"},
    {"ascsim has no timing model",
     R"(
:: aclrtEventElapsedTime aclrtEventGetTimestamp
)"},
    {"ascsim's ACL has only the common calls for one device, its streams and its events",
     R"(
:: ACL_APP_LOG ACL_CALLBACK_BLOCK ACL_CALLBACK_NO_BLOCK ACL_CANN_* ACL_CONTINUE_ON_FAILURE ACL_DEBUG ACL_DEPRECATED
  ACL_DEPRECATED_MESSAGE ACL_DEVICE_* ACL_DEV_ATTR_AICPU_CORE_NUM ACL_DEV_ATTR_CUST_OP_PRIVILEGE
  ACL_DEV_ATTR_DEVICE_FORM_FACTOR ACL_DEV_ATTR_HD_CONNECT_TYPE ACL_DEV_ATTR_IS_VIRTUAL ACL_DEV_ATTR_L2_CACHE_SIZE
  ACL_DEV_ATTR_MAINBOARD_ID ACL_DEV_ATTR_MAX_* ACL_DEV_ATTR_NPU_ARCH ACL_DEV_ATTR_PHY_CHIP_ID ACL_DEV_ATTR_SMP_ID
  ACL_DEV_ATTR_SUPER_* ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE ACL_DEV_ATTR_WARP_SIZE ACL_DEV_FEATURE_NOT_SUPPORT
  ACL_DEV_FEATURE_SUPPORT ACL_ERROR ACL_EVENT_CAPTURE_STREAM_PROGRESS ACL_EVENT_DEVICE_USE_ONLY ACL_EVENT_EXTERNAL
  ACL_EVENT_IPC ACL_EVENT_RECORDED_STATUS_COMPLETE ACL_EVENT_RECORDED_STATUS_NOT_READY ACL_EVENT_RECORD_DEFAULT
  ACL_EVENT_RECORD_EXTERNAL ACL_EVENT_STATUS_* ACL_EVENT_WAIT_* ACL_FEATURE_TSCPU_TASK_UPDATE_SUPPORT_AIC_AIV
  ACL_FUNC_VISIBILITY ACL_GROUP_* ACL_HOST_DEVICE_* ACL_INFO ACL_IPC_EVENT_HANDLE_SIZE ACL_KERNEL_* ACL_MAJOR_VERSION
  ACL_MINOR_VERSION ACL_NOTIFY_DEFAULT ACL_NOTIFY_DEVICE_USE_ONLY ACL_OPT_* ACL_PATCH_VERSION ACL_PKG_* ACL_REG_*
  ACL_RT_AICORE_* ACL_RT_ATOMIC_* ACL_RT_CMO_* ACL_RT_CNT_* ACL_RT_DEVICE_* ACL_RT_DEVS_* ACL_RT_DEV_*
  ACL_RT_ENGINE_TYPE_AIC ACL_RT_ENGINE_TYPE_AIV ACL_RT_EQUAL ACL_RT_ERROR_AICORE ACL_RT_ERROR_L2 ACL_RT_ERROR_L3_PORT
  ACL_RT_ERROR_LINK ACL_RT_ERROR_OTHERS ACL_RT_GREATER ACL_RT_GREATER_OR_EQUAL ACL_RT_HAC_* ACL_RT_LESS
  ACL_RT_LESS_OR_EQUAL ACL_RT_MAX_RECORD_PA_NUM_PER_DEV ACL_RT_NOTIFY_* ACL_RT_NOT_EQUAL ACL_RT_NO_ERROR
  ACL_RT_OVERFLOW_* ACL_RT_PROCESS_STATE_LOCKED ACL_RT_PROCESS_STATE_RUNNING ACL_RT_RANDOM_* ACL_RT_SNAPSHOT_*
  ACL_RT_STREAM_FLAG ACL_RT_STREAM_PRIORITY ACL_RT_STREAM_STATE_CREATE_POST ACL_RT_STREAM_STATE_DESTROY_PRE
  ACL_RT_STREAM_WORK_SIZE ACL_RT_SWITCH_INT32 ACL_RT_SWITCH_INT64 ACL_RT_UPDATE_AIC_AIV_TASK ACL_RT_UPDATE_RANDOM_TASK
  ACL_RT_VMM_EXPORT_FLAG_DEFAULT ACL_RT_VMM_EXPORT_FLAG_DISABLE_PID_VALIDATION ACL_STOP_ON_FAILURE ACL_STREAM_* ACL_TS_*
  ACL_WARNING UCE_INFO_RESERVED_SIZE aclAppLog aclCANNPackageName aclCANNPackageVersion aclCannAttr
  aclFinalizeCallback* aclFinalizeReference aclGetCannAttribute aclGetCannAttributeList aclGetDataBufferSize
  aclInitCallback* aclLogLevel aclRegisterCallbackType aclUpdateDataBuffer
  aclrtActiveStream aclrtAicAivTaskUpdateAttr aclrtAicoreErrorType aclrtAllocBuf aclrtAppendBufChain
  aclrtAtomicOperation aclrtAtomicOperationCapability aclrtBarrierCmoInfo aclrtBarrierTaskInfo
  aclrtCacheLastTaskExtendInfo aclrtCacheLastTaskOpInfo aclrtCallback aclrtCallbackBlockType aclrtCheckArchCompatibility
  aclrtCmo* aclrtCnt* aclrtCompareDataType aclrtCondition aclrtCopyBufRef aclrtCreateGroupInfo aclrtCreateLabel
  aclrtCreateLabelList aclrtCreateNotify aclrtCreateStreamConfigHandle aclrtCreateStreamV2 aclrtCreateStreamWithConfig
  aclrtCtx* aclrtDestroyGroupInfo aclrtDestroyLabel aclrtDestroyLabelList aclrtDestroyNotify
  aclrtDestroyStreamConfigHandle aclrtDevFeatureType aclrtDevResLimitType aclrtDevice* aclrtDropoutBitmaskInfo
  aclrtEngineType aclrtError* aclrtEventRecordedStatus aclrtEventStatus aclrtEventWaitStatus aclrtExceptionInfoCallback*
  aclrtFloatOverflowMode aclrtFreeBuf aclrtFreeHostWithDevSync aclrtFreeWithDevSync aclrtFuncAttribute
  aclrtGetAllGroupInfo aclrtGetArgsFromExceptionInfo aclrtGetBuf* aclrtGetDeviceCapability
  aclrtGetDeviceIdFromExceptionInfo aclrtGetDeviceResLimit aclrtGetDeviceSatMode aclrtGetDeviceUtilizationRate
  aclrtGetDevicesTopo aclrtGetErrorCodeFromExceptionInfo aclrtGetErrorVerbose aclrtGetEventAvailNum aclrtGetEventId
  aclrtGetFloatOverflowStatus aclrtGetFuncBySymbol aclrtGetGroupCount aclrtGetGroupInfoDetail
  aclrtGetLogicDevIdByPhyDevId aclrtGetLogicDevIdByUserDevId aclrtGetNotifyId aclrtGetOpExecuteTimeout
  aclrtGetOpTimeOutInterval aclrtGetOverflowStatus aclrtGetPhyDevIdByLogicDevId aclrtGetPhyDevIdByUserDevId
  aclrtGetPrimaryCtxState aclrtGetResInCurrentThread aclrtGetStream* aclrtGetSymbolAddress aclrtGetSymbolSize
  aclrtGetSysParamOpt aclrtGetTaskIdFromExceptionInfo aclrtGetThreadIdFromExceptionInfo aclrtGetThreadLastTaskId
  aclrtGetUserDevIdByLogicDevId aclrtGetUserDevIdByPhyDevId aclrtGetVersion aclrtGroupAttr aclrtGroupInfo aclrtHacType
  aclrtHostGetDevicePointer aclrtHostUnregister aclrtIpcEventHandle aclrtIpcGetEventHandle
  aclrtIpcOpenEventHandle aclrtKernelType aclrtLabel aclrtLabelList aclrtLaunchCallback aclrtMbuf
  aclrtNormalDisInfo aclrtNotify* aclrtNpuClearFloatOverFlowStatus aclrtNpuGetFloatOverFlowStatus
  aclrtOpExceptionCallback aclrtPeekAtLastError aclrtPersistentTaskClean aclrtPlaceHolderInfo aclrtPointerGetAttributes
  aclrtProcess* aclrtProfTrace aclrtPtrAttributes aclrtQuery* aclrtRandom* aclrtRecordEventWithFlag aclrtRecordNotify
  aclrtReduceAsync aclrtReduceKind aclrtReg* aclrtRepairError aclrtResetDeviceForce aclrtResetDeviceResLimit
  aclrtResetEvent aclrtResetFloatOverflowStatus aclrtResetOverflowStatus aclrtResetStreamResLimit aclrtServerPid
  aclrtSetBufDataLen aclrtSetBufUserData aclrtSetDeviceResLimit aclrtSetDeviceSatMode aclrtSetDeviceTaskAbortCallback
  aclrtSetExceptionInfoCallback aclrtSetGroup aclrtSetLabel aclrtSetOp* aclrtSetStream* aclrtSetSysParamOpt
  aclrtSetTsDevice aclrtSnap* aclrtStreamAbort aclrtStreamAttr aclrtStreamAttrValue aclrtStreamConfigAttr
  aclrtStreamConfigHandle aclrtStreamGet* aclrtStreamQuery aclrtStreamState aclrtStreamStateCallback aclrtStreamStatus
  aclrtStreamStop aclrtStreamWaitEventWithFlag aclrtStreamWaitEventWithTimeout aclrtSubscribeHostFunc
  aclrtSubscribeReport aclrtSwitchLabelByIndex aclrtSwitchStream aclrtSynchronizeDeviceWithTimeout
  aclrtSynchronizeEventWithTimeout aclrtTask* aclrtTimeoutUs aclrtTsId aclrtUnSubscribeHostFunc aclrtUnSubscribeReport
  aclrtUniformDisInfo aclrtUnuseStreamResInCurrentThread aclrtUpdateTaskAttrId aclrtUpdateTaskAttrVal
  aclrtUseStreamResInCurrentThread aclrtUtilizationExtendInfo aclrtUtilizationInfo aclrtUuid aclrtValueWait
  aclrtValueWrite aclrtWaitAndResetNotify aclsysGetCANNVersion aclsysGetVersionStr dim3 tagRtGroupInfo
)"},
};

constexpr RefusedGroup kFunctions[] = {
    {"it serves communication between devices",
     R"(
AscendC::Mc2CcTilingConfig:: *
ge::HcomTopoInfo:: *
)"},
    {"it belongs to the graph engine, which does not run here",
     R"(
ge::Operator:: *
ge::Tensor:: *
ge::TensorDesc:: *
gert::ExeResGenerationContext:: *
gert::InferFormatContext:: *
gert::OpCheckContext:: *
gert::OpExecuteContext:: *
gert::OpExecuteLaunchContext:: *
gert::OpExecutePrepareContext:: *
gert::Chain:: *
gert::ExtendedKernelContext:: *
gert::KernelContext:: *
gert::RawContextSlots:: *
gert::RuntimeAttrs:: GetTensor
gert::Tensor:: MutableTensorData SetSize
gert::TensorV2:: *
gert::TilingData:: AppendConvertedAttrVal
)"},
    {"it needs more of the runtime's description of a chip than ascsim has",
     R"(
fe::PlatFormInfos:: *
fe::PlatformInfoManager:: *
)"},
    {"it belongs to the toolkit's service for logs and error reports; use OP_LOGE, its relatives or dlog",
     R"(
ErrorManager:: GetErrorMessage GetWarningMessage GetLogHeader OutputErrMessage OutputMessage
)"},
    {"ascsim has securec's functions for memory, strings and printing, with no switches, input or wide characters",
     R"(
:: scanf_s sscanf_s fscanf_s vsscanf_s gets_s wmemcpy_s wmemmove_s wcscpy_s wcsncpy_s wcscat_s wcsncat_s swprintf_s
)"},
};

}  // namespace

std::span<const RefusedGroup> RefusedHostNames() { return kHostNames; }

std::span<const RefusedGroup> RefusedFunctions() { return kFunctions; }

}  // namespace ascsim::chips
