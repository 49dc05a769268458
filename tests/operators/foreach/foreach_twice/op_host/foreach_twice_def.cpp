#include "register/op_def_registry.h"

namespace ops {
class ForeachTwice : public OpDef {
public:
    explicit ForeachTwice(const char* name) : OpDef(name)
    {
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Output("y").ParamType(DYNAMIC).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(ForeachTwice);
}
