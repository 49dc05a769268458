#include <algorithm>

#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "../op_kernel/add_custom_tiling.h"

namespace optiling {
constexpr uint64_t BUFFER_NUM = @BUFFER_NUM@;
constexpr uint64_t TILE_NUM = @TILE_NUM@; //@tileNum
// The top of UB that GetCoreMemSize counts and a kernel should leave alone. //@balanced
constexpr uint64_t RESERVED_UB = @RESERVED_UB@; //@balanced

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    uint64_t totalLength = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()); //@!even
    uint64_t ubSize = 0; //@!even
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize); //@!even
    // Copies move whole data blocks of 32 bytes. //@!even
    uint64_t alignNum = 32 / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType()); //@!even

    uint64_t dataBlocks = (totalLength + alignNum - 1) / alignNum; //@balanced
    uint64_t numBlocks = @NUM_BLOCKS@;
    uint64_t formerNum = dataBlocks % numBlocks; //@balanced
    uint64_t tailLength = dataBlocks / numBlocks * alignNum; //@balanced
    uint64_t formerLength = formerNum > 0 ? tailLength + alignNum : tailLength; //@balanced
    // Three queues share UB. //@balanced
    uint64_t maxTileLength = std::max((ubSize - RESERVED_UB) / (3 * BUFFER_NUM) / 32 * alignNum, alignNum); //@balanced
    // Every block takes the same, so a remainder goes to none. //@!balanced
    uint64_t formerNum = 0; //@!balanced
    uint64_t tailLength = totalLength / numBlocks; //@!balanced
    uint64_t formerLength = tailLength; //@!balanced
    // One tile may fill half of UB, however many buffers there are. //@half-ub
    uint64_t maxTileLength = (ubSize - 1024) / 2 / 32 * alignNum; //@half-ub
    uint64_t tileLength = @TILE_LENGTH@;
    if (tileLength == 0 && totalLength > 0) {
        return ge::GRAPH_FAILED;
    }

    AddTilingData* tiling = context->GetTilingData<AddTilingData>();
    tiling->totalLength = totalLength;
    tiling->formerNum = formerNum;
    tiling->formerLength = formerLength;
    tiling->tailLength = tailLength;
    tiling->tileLength = tileLength;
    tiling->bufferNum = BUFFER_NUM;
    tiling->tileNum = TILE_NUM; //@tileNum
    context->SetBlockDim(numBlocks);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
class AddCustom : public OpDef {
public:
    explicit AddCustom(const char* name) : OpDef(name)
    {
        this->Input("x").ParamType(REQUIRED).DataType({@DTYPES@});
        this->Input("y").ParamType(REQUIRED).DataType({@DTYPES@});
        this->Output("z").ParamType(REQUIRED).DataType({@DTYPES@});
        this->AICore().SetTiling(optiling::TilingFunc).AddConfig("@FAMILY@");
    }
};

OP_ADD(AddCustom);
} // namespace ops
