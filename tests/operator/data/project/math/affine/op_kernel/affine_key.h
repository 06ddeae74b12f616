#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Affine, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT16, C_DT_FLOAT),
                      ASCENDC_TPL_UINT_DECL(kMode, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 10, 20));
// The vendor's build accepts a semicolon between two groups, and a comma after the last.
// clang-format off
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16), ASCENDC_TPL_UINT_SEL(kMode, ASCENDC_TPL_UI_LIST, 10, 20));
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT), ASCENDC_TPL_UINT_SEL(kMode, ASCENDC_TPL_UI_LIST, 10, 20)), );
// clang-format on
