// What an operator's tiling function, its TilingParse and its shape inference are called with.

namespace gert {
// The type of the struct that was last saved as the tiling.
uint32_t __saved_type = 0;
struct TilingData {
    static constexpr size_t __CAPACITY = 65536;
    uint8_t* __data = (uint8_t*)malloc(__CAPACITY);
    size_t __size = 0;
    void* GetData() const { return __data; }
    size_t GetCapacity() const { return __CAPACITY; }
    size_t GetDataSize() const { return __size; }
    void SetDataSize(size_t bytes) { __size = bytes; }
    void* Expand(size_t bytes) {
        if (__size + bytes > __CAPACITY) return nullptr;
        __size += bytes;
        return __data + __size - bytes;
    }
    template <class T>
    ge::graphStatus Append(const T* values, size_t count) {
        if (__size + count * sizeof(T) > __CAPACITY) return ge::GRAPH_FAILED;
        memcpy(__data + __size, values, count * sizeof(T));
        __size += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    template <class T>
    ge::graphStatus Append(const T& value) {
        return Append(&value, 1);
    }
};

struct AnchorInstanceInfo {
    size_t __start, __count;
    size_t GetInstanceStart() const { return __start; }
    size_t GetInstanceNum() const { return __count; }
};
// The inputs or the outputs. A port of the definition has one tensor, or none if it is left out, or several if it is a
// list. A plain index counts the tensors, and not the ports.
struct __Ports {
    std::vector<AnchorInstanceInfo> __ports;
    std::vector<CompileTimeTensorDesc*> __tensors;
    explicit __Ports(bool isOutput) {
        for (size_t port = 0; port < __port_count(isOutput); port++) {
            __ports.push_back({__tensors.size(), __port_length(isOutput, port)});
            for (size_t member = 0; member < __ports[port].__count; member++) __add(isOutput, port, member);
        }
    }
    void __add(bool isOutput, size_t port, size_t member) {
        int64_t facts[3 + Shape::kMaxDimNum];
        __tensor_facts(isOutput, port, member, facts);
        CompileTimeTensorDesc* tensor = new CompileTimeTensorDesc;
        tensor->__is_output = isOutput;
        tensor->__port = port;
        tensor->__type = (ge::DataType)facts[0];
        tensor->__formats = {(ge::Format)facts[1], (ge::Format)facts[1]};
        Shape &storage = tensor->__shapes.__storage, &origin = tensor->__shapes.__origin;
        size_t rank = facts[2];
        for (size_t axis = 0; axis < rank; axis++) storage.AppendDim(facts[3 + axis]);
        origin = storage;
        // A tensor is given as it is stored, so what it stands for is taken to have no padding.
        if (facts[1] == ge::FORMAT_FRACTAL_NZ && rank >= 4) {
            tensor->__formats.__origin = ge::FORMAT_ND;
            origin[rank - 4] = storage[rank - 3] * storage[rank - 2];
            origin[rank - 3] = storage[rank - 4] * storage[rank - 1];
            origin.SetDimNum(rank - 2);
        } else if (facts[1] == ge::FORMAT_NC1HWC0 && rank == 5) {
            tensor->__formats.__origin = ge::FORMAT_NCHW;
            origin = {storage[0], storage[1] * storage[4], storage[2], storage[3]};
        } else if (facts[1] == ge::FORMAT_NDC1HWC0 && rank == 6) {
            tensor->__formats.__origin = ge::FORMAT_NCDHW;
            origin = {storage[0], storage[2] * storage[5], storage[1], storage[3], storage[4]};
        }
        __tensors.push_back(tensor);
    }
    const AnchorInstanceInfo* __port(size_t port) const { return port < __ports.size() ? &__ports[port] : nullptr; }
    CompileTimeTensorDesc* __at(size_t index) const { return index < __tensors.size() ? __tensors[index] : nullptr; }
    CompileTimeTensorDesc* __of(size_t port, size_t member) const {
        bool isThere = port < __ports.size() && member < __ports[port].__count;
        return isThere ? __tensors[__ports[port].__start + member] : nullptr;
    }
};
struct ComputeNodeInfo {
    __Ports __inputs{false}, __outputs{true};
    RuntimeAttrs __attributes;
    const char* __name = (const char*)__operator_name();
    const char* GetNodeName() const { return __name; }
    const char* GetNodeType() const { return __name; }
    const RuntimeAttrs* GetAttrs() const { return &__attributes; }
    size_t GetInputsNum() const { return __inputs.__tensors.size(); }
    size_t GetOutputsNum() const { return __outputs.__tensors.size(); }
    size_t GetIrInputsNum() const { return __inputs.__ports.size(); }
    size_t GetIrOutputsNum() const { return __outputs.__ports.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const { return __inputs.__port(port); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const { return __outputs.__port(port); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return __inputs.__at(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return __outputs.__at(index); }
};

// The four ways to ask for an input. `answer` is made of `tensor`, which may be null.
#define __INPUT_QUERIES(T, What, answer) \
    T __input_##What(CompileTimeTensorDesc* tensor) const { return answer; } \
    T GetInput##What(size_t index) const { return __input_##What(__node.__inputs.__at(index)); } \
    T GetRequiredInput##What(size_t port) const { return GetDynamicInput##What(port, 0); } \
    T GetOptionalInput##What(size_t port) const { return GetDynamicInput##What(port, 0); } \
    T GetDynamicInput##What(size_t port, size_t member) const { \
        return __input_##What(__node.__inputs.__of(port, member)); \
    }
struct ExtendedKernelContext {
    ComputeNodeInfo __node;
    fe::PlatFormInfos __platform;
    __INPUT_QUERIES(const CompileTimeTensorDesc*, Desc, tensor)
    __INPUT_QUERIES(const Tensor*, Tensor, tensor)
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return __node.GetOutputTdInfo(index); }
    const Tensor* GetOutputTensor(size_t index) const { return GetOutputDesc(index); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return __node.__inputs.__port(port); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const { return __node.__outputs.__port(port); }
    const ComputeNodeInfo* GetComputeNodeInfo() const { return &__node; }
    size_t GetComputeNodeInputNum() const { return __node.GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return __node.GetOutputsNum(); }
    const RuntimeAttrs* GetAttrs() const { return __node.GetAttrs(); }
    const char* GetNodeName() const { return __node.__name; }
    const char* GetNodeType() const { return __node.__name; }
    const char* GetKernelName() const { return __node.__name; }
    const char* GetKernelType() const { return __node.__name; }
    fe::PlatFormInfos* GetPlatformInfo() const { return (fe::PlatFormInfos*)&__platform; }
};

struct InferShapeContext : ExtendedKernelContext {
    std::vector<Shape> __shapes = std::vector<Shape>(GetComputeNodeOutputNum());
    __INPUT_QUERIES(const Shape*, Shape, tensor ? &tensor->__shapes.__origin : nullptr)
    Shape* GetOutputShape(size_t index) { return index < __shapes.size() ? &__shapes[index] : nullptr; }
};

struct TilingParseContext : ExtendedKernelContext {
    void* __compile_info = nullptr;
    template <class T>
    T* GetCompiledInfo() {
        return (T*)__compile_info;
    }
    // Only operators that are not written in Ascend C have anything in it.
    const char* GetCompiledJson() const { return "{}"; }
};

struct TilingContext : ExtendedKernelContext {
    uint32_t __blocks = 0, __schedule_mode = 0, __local_memory = 0;
    int32_t __condition = 0;
    bool __needs_atomic = false;
    uint64_t __key = 0;
    size_t __workspaces[16] = {}, __workspace_count = 0;
    TilingData __tiling;
    // Null if the operator has no TilingParse.
    const void* __compile_info = nullptr;
    __INPUT_QUERIES(const StorageShape*, Shape, tensor ? &tensor->__shapes : nullptr)
    const StorageShape* GetOutputShape(size_t index) const { return __input_Shape(__node.__outputs.__at(index)); }
    // Every tensor is contiguous.
    bool InputIsView(size_t index) const { return false; }
    bool RequiredInputIsView(size_t port) const { return false; }
    bool OptionalInputIsView(size_t port) const { return false; }
    bool DynamicInputIsView(size_t port, size_t member) const { return false; }
    bool OutputIsView(size_t index) const { return false; }
    __INPUT_QUERIES(const Stride*, Stride, nullptr)
    const Stride* GetOutputStride(size_t index) const { return nullptr; }
    const void* GetCompileInfo() const { return __compile_info; }
    template <class T>
    const T* GetCompileInfo() const {
        return (const T*)__compile_info;
    }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }
#define __SETTING(T, setter, getter, field) \
    ge::graphStatus setter(T value) { \
        field = value; \
        return ge::GRAPH_SUCCESS; \
    } \
    T getter() const { return field; }
    __SETTING(uint32_t, SetBlockDim, GetBlockDim, __blocks)
    __SETTING(uint32_t, SetSimdNumBlocks, GetSimdNumBlocks, __blocks)
    __SETTING(uint64_t, SetTilingKey, GetTilingKey, __key)
    __SETTING(uint32_t, SetScheduleMode, GetScheduleMode, __schedule_mode)
    __SETTING(uint32_t, SetLocalMemorySize, GetLocalMemorySize, __local_memory)
    __SETTING(uint32_t, SetDynUBufSize, GetDynUBufSize, __local_memory)
    __SETTING(int32_t, SetTilingCond, GetTilingCond, __condition)
    __SETTING(bool, SetNeedAtomic, NeedAtomic, __needs_atomic)
    size_t GetWorkspaceNum() const { return __workspace_count; }
    size_t* GetWorkspaceSizes(size_t count) {
        __workspace_count = count;
        return __workspaces;
    }
    TilingData* GetRawTilingData() { return &__tiling; }
    template <class T>
    T* GetTilingData() {
        __saved_type = __type_number(T);
        __tiling.SetDataSize(sizeof(T));
        return sizeof(T) <= __tiling.GetCapacity() ? (T*)__tiling.GetData() : nullptr;
    }
};

// Only a graph uses these, so functions that take them are checked, but never run.
struct InferDataTypeContext : ExtendedKernelContext {
    __INPUT_QUERIES(ge::DataType, DataType, tensor ? tensor->__type : ge::DT_UNDEFINED)
    ge::DataType GetOutputDataType(size_t index) const { return GetOutputDesc(index)->__type; }
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        __node.__outputs.__at(index)->__type = type;
        return ge::GRAPH_SUCCESS;
    }
};
struct InferShapeRangeContext : ExtendedKernelContext {
    __INPUT_QUERIES(const Range<Shape>*, ShapeRange, nullptr)
    __INPUT_QUERIES(const Range<Tensor>*, TensorRange, nullptr)
    Range<Shape>* GetOutputShapeRange(size_t index) { return nullptr; }
};
enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };
}
