#pragma once
#include "ascendc/host_api/tiling/template_argument.h"

struct ScaleTilingData {
    int64_t count;
};
ASCENDC_TPL_ARGS_DECL(Scale, ASCENDC_TPL_UINT_DECL(FACTOR, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 3, 5, 9),
                      ASCENDC_TPL_BOOL_DECL(IS_NEGATED, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_UINT_SEL(FACTOR, ASCENDC_TPL_UI_LIST, 3, 5, 9),
                                     ASCENDC_TPL_BOOL_SEL(IS_NEGATED, 0, 1)));
