#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(BroadcastSubTilingData)
    TILING_DATA_FIELD_DEF(uint32_t, rows);
    TILING_DATA_FIELD_DEF(uint32_t, columns);
    TILING_DATA_FIELD_DEF(uint32_t, tileLength);
    TILING_DATA_FIELD_DEF(uint32_t, tileCount);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(BroadcastSub, BroadcastSubTilingData)

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    uint32_t cores = platform.GetCoreNumAiv();
    auto shape = context->GetInputShape(0)->GetStorageShape();
    BroadcastSubTilingData tiling;
    uint32_t rows = shape.GetDim(0);
    uint32_t columns = shape.GetDim(1);
    uint32_t tileLength = 16384 / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    context->SetBlockDim(rows < cores ? rows : cores);
    tiling.set_rows(rows);
    tiling.set_columns(columns);
    tiling.set_tileLength(tileLength);
    tiling.set_tileCount((columns + tileLength - 1) / tileLength);
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
class BroadcastSub : public OpDef {
public:
    explicit BroadcastSub(const char* name) : OpDef(name)
    {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32});
        this->Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32});
        this->Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32});
        this->AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
    }
};
OP_ADD(BroadcastSub);
} // namespace ops
