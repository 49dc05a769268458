#include "register/op_def_registry.h"

namespace ops {
class Scale : public OpDef {
public:
    explicit Scale(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_NCHW});
        Input("mask").ParamType(OPTIONAL).DataTypeList({ge::DT_BOOL}).FormatList({ge::FORMAT_ND});
        Output("y").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_NCHW});
        Attr("factor").AttrType(OPTIONAL).Float(3.0);
        OpAICoreConfig config;
        AICore().AddConfig("ascend910b", config);
        config.Input("x").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        config.Input("mask").ParamType(OPTIONAL).DataType({ge::DT_BOOL}).Format({ge::FORMAT_ND});
        config.Output("y").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        config.ExtendCfgInfo("opFile.value", "scale_apt");
        AICore().AddConfig("ascend950", config);
    }
};
OP_ADD(Scale);
}
