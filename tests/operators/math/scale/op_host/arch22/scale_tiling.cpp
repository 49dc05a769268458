#include "scale_tiling.h"
#include "log/log.h"

namespace optiling {
ge::graphStatus ScaleTiling::GetShapeAttrsInfo()
{
    const gert::Shape& shape = context_->GetInputShape(0)->GetStorageShape();
    count_ = shape.GetShapeSize();
    OP_CHECK_IF(count_ % 64 != 0,
                OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(context_->GetNodeName(), "x", Ops::Base::ToString(shape),
                                                      "its size must be a multiple of 64"),
                return ge::GRAPH_FAILED);
    OP_CHECK_IF(context_->GetOptionalInputShape(1) != nullptr, OP_LOGE(context_, "No mask yet."), return ge::GRAPH_FAILED);
    OP_LOGW(context_, "x is %s in %s.", Ops::Base::ToString(context_->GetInputDesc(0)->GetDataType()).c_str(),
            ge::TypeUtils::FormatToSerialString(context_->GetInputDesc(0)->GetStorageFormat()).c_str());
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus ScaleTiling::DoOpTiling()
{
    data_.SetDataPtr(context_->GetRawTilingData()->GetData());
    context_->GetRawTilingData()->SetDataSize(data_.GetDataSize());
    data_.set_share(ShareOf(count_, Cores()));
    data_.set_factor(*context_->GetAttrs()->GetFloat(0));
    return context_->SetBlockDim(Cores());
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    OP_CHECK_IF(Ops::NN::Optiling::TilingRegistry::GetInstance().DoTilingImpl(context) != ge::GRAPH_SUCCESS,
                OP_LOGE(context, "Tiling failed."), return ge::GRAPH_FAILED);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Parse(gert::TilingParseContext* context)
{
    std::string name;
    context->GetPlatformInfo()->GetPlatformRes("version", "Short_SoC_version", name);
    context->GetCompiledInfo<ScaleCompileInfo>()->cores = name == "Ascend910B" ? 4 : 2;
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Scale).Tiling(Tile).TilingParse<ScaleCompileInfo>(Parse);
}
