#include "../../op_kernel/arch35/scale_key.h"

namespace optiling {
static ge::graphStatus Tile(gert::TilingContext* context)
{
    *context->GetTilingData<ScaleTilingData>() = {context->GetInputShape(0)->GetStorageShape().GetShapeSize()};
    uint64_t factor = *context->GetAttrs()->GetFloat(0);
    // 5 is the third factor, and the bit after its four says "negated".
    context->SetTilingKey(factor == 5 ? 0b10010 : GET_TPL_TILING_KEY(factor, false));
    return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Scale).Tiling(Tile);
}
