#include "../op_kernel/keyed_tiling.h"
#include "op_host/runtime_kb_api.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context)
{
    tuningtiling::TuningTilingDefPtr tuned;
    if (Ops::NN::QueryBank(nullptr, 0, "Keyed", "Ascend910B1", 1, tuned) == 0) return ge::GRAPH_FAILED;
    if (*context->GetAttrs()->GetBool(0)) {
        *context->GetTilingData<LongTiling>() = {{1, 2}, {3, 4}};
        context->SetTilingKey(12);
    } else {
        context->GetTilingData<ShortTiling>()->value = 7 + context->GetAttrs()->GetListInt(1)->GetSize();
    }
    return context->SetBlockDim(1);
}

namespace ops {
struct Keyed : OpDef {
    explicit Keyed(const char* name) : OpDef(name)
    {
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("is_long").Bool();
        Attr("more").AttrType(OPTIONAL).ListInt();
        AICore().SetTiling(Tile);
    }
};
OP_ADD(Keyed);
}
