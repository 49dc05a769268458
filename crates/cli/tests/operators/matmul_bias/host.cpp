#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"
#include "tiling.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    using namespace matmul_tiling;
    int32_t m = context->GetInputShape(0)->GetStorageShape().GetDim(0);
    int32_t k = context->GetInputShape(0)->GetStorageShape().GetDim(1);
    int32_t n = context->GetInputShape(1)->GetStorageShape().GetDim(1);
    // A row's stride has 16 bits in the copies to L1.
    if (k > 65535 || n > 65535) {
        return ge::GRAPH_FAILED;
    }
    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    MultiCoreMatmulTiling tiler(platform);
    tiler.SetDim(4);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    tiler.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    tiler.EnableBias(true);
    tiler.SetOrgShape(m, n, k);
    tiler.SetShape(m, n, k);
    tiler.SetBufferSpace(-1, -1, -1);
    MatmulBiasTilingData* tiling = context->GetTilingData<MatmulBiasTilingData>();
    if (tiler.GetTiling(tiling->cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    context->SetBlockDim(tiling->cube.usedCoreNum);
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
class MatmulBias : public OpDef {
public:
    explicit MatmulBias(const char* name) : OpDef(name)
    {
        this->Input("a").ParamType(REQUIRED).DataType({ge::DT_FLOAT16});
        this->Input("b").ParamType(REQUIRED).DataType({ge::DT_FLOAT16});
        this->Input("bias").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
        this->Output("c").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
        this->AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
    }
};
OP_ADD(MatmulBias);
} // namespace ops
