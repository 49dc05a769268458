// opbase's base class of a tiling strategy: a fixed sequence of virtual steps.

namespace Ops::Base {
struct AiCoreParams {
    uint64_t ubSize = 0, blockDim = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};
struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};
class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    // GRAPH_PARAM_INVALID says that another strategy may apply.
    ge::graphStatus DoTiling() {
        ge::graphStatus status = GetShapeAttrsInfo();
        if (status == ge::GRAPH_SUCCESS) status = GetPlatformInfo();
        if (status == ge::GRAPH_SUCCESS) status = IsCapable() ? DoOpTiling() : ge::GRAPH_PARAM_INVALID;
        if (status == ge::GRAPH_SUCCESS) status = DoLibApiTiling();
        if (status == ge::GRAPH_SUCCESS) status = GetWorkspaceSize();
        if (status == ge::GRAPH_SUCCESS) status = PostTiling();
        if (status != ge::GRAPH_SUCCESS) return status;
        context_->SetTilingKey(GetTilingKey());
        DumpTilingInfo();
        return status;
    }
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

protected:
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    // It logs at the debug level, which is not shown.
    virtual void DumpTilingInfo() {}
    int64_t DefaultTilingInfoDump() { return 0; }
    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) {
        return cubes == 0 || cubes > vectors ? slices : CeilDiv(slices, vectors / cubes);
    }
    std::string GetShapeDebugStr(const gert::Shape& shape) const { return ToString(shape); }
    std::string GetTensorDebugStr(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* tensor) {
        if (shape == nullptr || tensor == nullptr) return "nil ";
        return ToString(tensor->GetDataType()) + ToString(shape->GetStorageShape()) + " ";
    }
    std::string GetTilingContextDebugStr() {
        std::string text;
        for (auto tensor : context_->__node.__inputs.__tensors) text += GetTensorDebugStr(&tensor->__shapes, tensor);
        for (auto tensor : context_->__node.__outputs.__tensors) text += GetTensorDebugStr(&tensor->__shapes, tensor);
        return text;
    }
    std::string GetTilingDataDebugStr() const {
        std::string text;
        for (size_t at = 0; at + 4 <= context_->__tiling.__size; at += 4) {
            text += std::to_string(*(int32_t*)(context_->__tiling.__data + at)) + ", ";
        }
        return text;
    }

    gert::TilingContext* context_ = nullptr;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};
}
