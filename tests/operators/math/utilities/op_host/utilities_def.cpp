// Prints what the framework's utilities answer.
#include "op_common/op_host/util/const_util.h"
#include "op_host/tiling_util.h"

using namespace Ops::Base;

static ge::graphStatus Tile(gert::TilingContext* context)
{
    gert::Shape sizes, both, reduced, column = {4, 1};
    int64_t first = 0, axes[] = {-1};
    GetConstIntToShape(context, 0, sizes);
    GetConstInt(context, 0, first);
    BroadcastShape(&sizes, &column, &both);
    ReduceDimsWithKeepDims(&both, axes, 1, &reduced);
    printf("%s %s %ld\n", ToString(both).c_str(), ToString(reduced).c_str(), first);
    printf("%d %d %d %d\n", CeilDiv(7, 2), CeilDiv(-7, 2), CeilAlign(33, 32), FloorAlign(33, 32));
    printf("%d %d %d\n", IsFloatEqual(0.1f + 0.2f, 0.3f), IsFloatEqual(1.0, 1.1), Ops::NN::OpTiling::IsRegbaseSocVersion(context));
    printf("%u %u %x %g\n", GetAivCoreNum(context), GetUbSize(context), fp16_t(1.0f).val, (float)bfloat16(2.5f));
    printf("%s %d %ld\n", ToString(ge::DT_BF16).c_str(), ge::TypeUtils::SerialStringToFormat("NCDHW"),
           ge::GetSizeInBytes(3, ge::DT_INT4));
    return context->SetBlockDim(1);
}

namespace ops {
struct Utilities : OpDef {
    explicit Utilities(const char* name) : OpDef(name)
    {
        Input("sizes").ValueDepend(REQUIRED).DataType({ge::DT_INT32, ge::DT_INT64}).FormatList({ge::FORMAT_ND});
        Output("y").DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND}).OutputShapeDependOnCompute();
        AICore().SetTiling(Tile);
    }
};
OP_ADD(Utilities);
}
