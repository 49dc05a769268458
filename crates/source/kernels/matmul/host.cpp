#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"
#include "../op_kernel/matmul_custom_tiling.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    using matmul_tiling::CubeFormat;
    using matmul_tiling::DataType;
    using matmul_tiling::TPosition;

    auto a = context->GetInputShape(0)->GetStorageShape();
    auto b = context->GetInputShape(1)->GetStorageShape();
    int32_t m = a.GetDim(TRANS_A ? 1 : 0);
    int32_t k = a.GetDim(TRANS_A ? 0 : 1);
    int32_t n = b.GetDim(TRANS_B ? 0 : 1);

    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    matmul_tiling::MultiCoreMatmulTiling tiler(platform);
    tiler.SetDim(@DIM@);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::@DT_IN@, TRANS_A);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::@DT_IN@, TRANS_B);
    tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::@DT_OUT@); //@!splitm
    tiler.SetCType(TPosition::VECIN, CubeFormat::ND_ALIGN, DataType::@DT_OUT@); //@splitm
    tiler.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::@DT_SUM@); //@bias
    tiler.EnableBias(true); //@bias
    tiler.EnableBias(false); //@!bias
    tiler.SetOrgShape(m, n, k);
    tiler.SetShape(m, n, k);
    tiler.SetTraverse(matmul_tiling::MatrixTraverse::FIRSTM); //@splitm
    tiler.SetBufferSpace(-1, -1, -1);

    MatmulTilingData* tiling = context->GetTilingData<MatmulTilingData>();
    if (tiler.GetTiling(tiling->cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    context->SetBlockDim(tiling->cube.usedCoreNum);
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
class MatmulCustom : public OpDef {
public:
    explicit MatmulCustom(const char* name) : OpDef(name)
    {
        this->Input("a").ParamType(REQUIRED).DataType({ge::@DT_IN@});
        this->Input("b").ParamType(REQUIRED).DataType({ge::@DT_IN@});
        this->Input("bias").ParamType(REQUIRED).DataType({ge::@DT_SUM@}); //@bias
        this->Output("c").ParamType(REQUIRED).DataType({ge::@DT_OUT@});
        this->AICore().SetTiling(optiling::TilingFunc).AddConfig("@FAMILY@");
    }
};

OP_ADD(MatmulCustom);
} // namespace ops
