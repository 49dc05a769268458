// One block for each tensor, for a whole family.
#include "register/op_impl_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context)
{
    size_t count = 0;
    while (context->GetDynamicInputShape(0, count) != nullptr) count++;
    OP_CHECK_IF(count != context->GetIrOutputInstanceInfo(0)->GetInstanceNum(),
                OP_LOGE(context, "%s has lists of two lengths.", context->GetNodeType()), return ge::GRAPH_FAILED);
    return context->SetBlockDim(count);
}
static ge::graphStatus Refuse(gert::TilingContext* context) { return ge::GRAPH_FAILED; }

IMPL_OP_OPTILING(ForeachOnce).Tiling(Refuse);
IMPL_OP_OPTILING(ForeachTwice).Tiling(Tile);
IMPL_OP_OPTILING(ForeachThrice).Tiling(Refuse);
