// An operator's host side: its definition, the context of its tiling function, and the tiling macros.

namespace ge {
typedef uint32_t graphStatus;
constexpr graphStatus GRAPH_SUCCESS = 0, SUCCESS = 0, GRAPH_FAILED = 0xffffffff, FAILED = 0xffffffff,
                      GRAPH_PARAM_INVALID = 50331649;
enum Format {
    FORMAT_NCHW,
    FORMAT_NHWC,
    FORMAT_ND,
    FORMAT_NC1HWC0,
    FORMAT_FRACTAL_Z,
    FORMAT_HWCN = 16,
    FORMAT_NDHWC = 27,
    FORMAT_FRACTAL_NZ = 29,
    FORMAT_NCDHW,
    FORMAT_NCL = 47
};
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
struct Operator;
struct AscendString;
int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
int GetSizeByDataType(DataType type) {
    switch (type) {
        case DT_INT8:
        case DT_UINT8:
        case DT_BOOL: return 1;
        case DT_FLOAT16:
        case DT_BF16:
        case DT_INT16:
        case DT_UINT16: return 2;
        case DT_FLOAT:
        case DT_INT32:
        case DT_UINT32: return 4;
        case DT_INT64:
        case DT_UINT64:
        case DT_DOUBLE:
        case DT_COMPLEX64: return 8;
        default: return -1;
    }
}
int64_t GetSizeInBytes(int64_t count, DataType type) { return count * GetSizeByDataType(type); }
struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
        bytes = GetSizeByDataType(type);
        return GetSizeByDataType(type) > 0;
    }
};
}

namespace gert {
// A class with __is_whole has all the members of Huawei's, so a name that it lacks is the user's mistake.
struct Shape {
    typedef void __is_whole;
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;
    size_t __rank = 0;
    int64_t __dims[kMaxDimNum] = {};
    Shape() = default;
    Shape(std::initializer_list<int64_t> dims) {
        for (int64_t dim : dims) AppendDim(dim);
    }
    size_t GetDimNum() const { return __rank; }
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? __dims[axis] : INT64_MIN; }
    int64_t& operator[](size_t axis) { return __dims[axis]; }
    const int64_t& operator[](size_t axis) const { return __dims[axis]; }
    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (size_t axis = 0; axis < __rank; axis++) size *= __dims[axis];
        return size;
    }
    bool IsScalar() const { return __rank == 0; }
    void SetScalar() { __rank = 0; }
    void SetDimNum(size_t rank) { __rank = rank; }
    void SetDim(size_t axis, int64_t dim) {
        if (axis < kMaxDimNum) {
            __dims[axis] = dim;
            __rank = std::max(__rank, axis + 1);
        }
    }
    Shape& AppendDim(int64_t dim) {
        __dims[__rank++] = dim;
        return *this;
    }
    bool operator==(const Shape& other) const {
        return __rank == other.__rank && std::equal(__dims, __dims + __rank, other.__dims);
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }
};
struct StorageShape {
    typedef void __is_whole;
    Shape __shape;
    Shape& MutableShape() { return __shape; }
    const Shape& GetOriginShape() const { return __shape; }
    const Shape& GetStorageShape() const { return __shape; }
    const Shape& GetShape() const { return __shape; }
    Shape& MutableOriginShape() { return __shape; }
    Shape& MutableStorageShape() { return __shape; }
};
struct StorageFormat {
    ge::Format GetStorageFormat() const { return ge::FORMAT_ND; }
    ge::Format GetOriginFormat() const { return ge::FORMAT_ND; }
};
struct Tensor {
    StorageShape __shapes;
    ge::DataType __type;
    bool __is_output;
    size_t __index;
    StorageFormat GetFormat() const { return {}; }
    const StorageShape& GetShape() const { return __shapes; }
    const Shape& GetOriginShape() const { return __shapes.__shape; }
    const Shape& GetStorageShape() const { return __shapes.__shape; }
    int64_t GetShapeSize() const { return __shapes.__shape.GetShapeSize(); }
    size_t GetSize() const { return GetShapeSize() * ge::GetSizeByDataType(__type); }
    ge::DataType GetDataType() const { return __type; }
    ge::Format GetStorageFormat() const { return ge::FORMAT_ND; }
    ge::Format GetOriginFormat() const { return ge::FORMAT_ND; }
    template <class T>
    const T* GetData() const {
        return (const T*)GetAddr();
    }
    const void* GetAddr() const { return __tensor_values(__is_output, __index); }
};
typedef Tensor CompileTimeTensorDesc;

struct ContinuousVector {
    const void* __data;
    size_t __size;
    size_t GetSize() const { return __size; }
    size_t GetCapacity() const { return __size; }
    const void* GetData() const { return __data; }
};
template <class T>
struct TypedContinuousVector : ContinuousVector {
    const T* GetData() const { return (const T*)__data; }
};
struct RuntimeAttrs {
    size_t GetAttrNum() const { return __attribute_count(); }
    template <class T>
    const T* GetAttrPointer(size_t index) const {
        return (const T*)__attribute_value(index);
    }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
};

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

struct __Context {
    RuntimeAttrs __attributes;
    Tensor* __tensor(bool isOutput, size_t index) const {
        if (!__is_given(isOutput, index)) return nullptr;
        Tensor* tensor = new Tensor;
        tensor->__is_output = isOutput;
        tensor->__index = index;
        tensor->__type = (ge::DataType)__tensor_type(isOutput, index);
        for (size_t axis = 0; axis < __tensor_rank(isOutput, index); axis++) {
            tensor->__shapes.__shape.AppendDim(__tensor_extent(isOutput, index, axis));
        }
        return tensor;
    }
#define __PORT_QUERIES(Which, isOutput) \
    const Tensor* Get##Which##Tensor(size_t index) const { return __tensor(isOutput, index); } \
    const Tensor* Get##Which##Desc(size_t index) const { return __tensor(isOutput, index); }
    __PORT_QUERIES(Input, false)
    __PORT_QUERIES(RequiredInput, false)
    __PORT_QUERIES(OptionalInput, false)
    __PORT_QUERIES(Output, true)
    size_t GetComputeNodeInputNum() const { return __port_count(false); }
    size_t GetComputeNodeOutputNum() const { return __port_count(true); }
    const RuntimeAttrs* GetAttrs() const { return &__attributes; }
    const char* GetNodeName() const { return "node"; }
    const char* GetNodeType() const { return "node"; }
};
#define __SHAPE_QUERY(T, Which, isOutput) \
    const T* Get##Which##Shape(size_t index) const { return (const T*)__tensor(isOutput, index); }
#define __INPUT_SHAPES(T) \
    __SHAPE_QUERY(T, Input, false) \
    __SHAPE_QUERY(T, RequiredInput, false) \
    __SHAPE_QUERY(T, OptionalInput, false)

struct InferShapeContext : __Context {
    Shape __outputs[16];
    __INPUT_SHAPES(Shape)
    Shape* GetOutputShape(size_t index) {
        return index < GetComputeNodeOutputNum() ? &__outputs[index] : nullptr;
    }
};

struct TilingContext : __Context {
    uint32_t __blocks = 0;
    uint64_t __key = 0;
    size_t __workspaces[16] = {}, __workspace_count = 0;
    TilingData __tiling;
    fe::PlatFormInfos __infos;
    __INPUT_SHAPES(StorageShape)
    __SHAPE_QUERY(StorageShape, Output, true)
    fe::PlatFormInfos* GetPlatformInfo() const { return (fe::PlatFormInfos*)&__infos; }
    // Only a graph runs TilingParse, so there is none, as in a call through aclnn.
    template <class T = void>
    const T* GetCompileInfo() const {
        return nullptr;
    }
    int32_t GetDeterministic() const { return 0; }
    ge::graphStatus SetNeedAtomic(bool isNeeded) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetTilingCond(int32_t condition) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return ge::GRAPH_SUCCESS; }
    size_t GetWorkspaceNum() const { return __workspace_count; }
    ge::graphStatus SetBlockDim(uint32_t blocks) {
        __blocks = blocks;
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    uint32_t GetBlockDim() const { return __blocks; }
    uint32_t GetSimdNumBlocks() const { return __blocks; }
    ge::graphStatus SetTilingKey(uint64_t key) {
        __key = key;
        return ge::GRAPH_SUCCESS;
    }
    uint64_t GetTilingKey() const { return __key; }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return ge::GRAPH_SUCCESS; }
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
struct InferDataTypeContext : __Context {
    ge::DataType GetInputDataType(size_t index) const;
    ge::DataType GetOptionalInputDataType(size_t index) const;
    ge::DataType GetRequiredInputDataType(size_t index) const;
    ge::DataType GetOutputDataType(size_t index) const;
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);
};
struct InferShapeRangeContext;
struct TilingParseContext;
}

typedef ge::graphStatus (*__TilingFunction)(gert::TilingContext*);
void __run_tiling(__TilingFunction function) {
    gert::TilingContext context;
    ge::graphStatus status = function(&context);
    __tiling_result({status, context.__blocks, context.__key, context.__workspaces[0],
                     context.__tiling.__data, context.__tiling.__size, gert::__saved_type});
}

typedef ge::graphStatus (*__Inference)(gert::InferShapeContext*);
void __run_inference(__Inference function) {
    gert::InferShapeContext context;
    if (function == nullptr || function(&context) != ge::GRAPH_SUCCESS) return;
    for (gert::Shape& shape : context.__outputs) __add_inferred_shape(shape.__dims, shape.__rank);
}

namespace ops {
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class DependScope { ALL, TILING };
#define __IGNORED(Self, name) \
    template <class T> \
    Self& name(const T& value) { \
        return *this; \
    }
struct OpParamDef {
    int __index;
    OpParamDef& ParamType(Option option) {
        __Presence presence = option == OPTIONAL  ? __Presence::Optional
                              : option == DYNAMIC ? __Presence::Dynamic
                                                  : __Presence::Required;
        __set_port_presence(__index, presence);
        return *this;
    }
    OpParamDef& DataType(std::vector<ge::DataType> types) {
        for (auto type : types) __add_port_type(__index, type);
        return *this;
    }
    OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
        __mark_port(__index, __PortMark::Independent);
        return DataType(types);
    }
    OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType> types) { return *this; }
    OpParamDef& FormatForBinQuery(std::vector<ge::Format> formats) { return *this; }
    OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL) {
        bool isAll = what == FollowType::ALL;
        __follow_port(__index, name, isAll || what == FollowType::DTYPE, isAll || what == FollowType::SHAPE);
        return *this;
    }
    OpParamDef& Scalar() {
        __mark_port(__index, __PortMark::Scalar);
        return *this;
    }
    OpParamDef& ScalarList() { return *this; }
    OpParamDef& InitValue(uint64_t zero) {
        __mark_port(__index, __PortMark::Cleared);
        return *this;
    }
    OpParamDef& OutputShapeDependOnCompute() { __unsupported("OutputShapeDependOnCompute"); }
    OpParamDef& Format(std::vector<ge::Format> formats) { return *this; }
    OpParamDef& FormatList(std::vector<ge::Format> formats) { return *this; }
    OpParamDef& UnknownShapeFormat(std::vector<ge::Format> formats) { return *this; }
    OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    __IGNORED(OpParamDef, To)
    __IGNORED(OpParamDef, Comment)
    __IGNORED(OpParamDef, Version)
};
struct OpAttrDef {
    int __index;
    template <class T>
    OpAttrDef& __is(bool isList) {
        __set_attribute_type(__index, __scalar_number(T), isList);
        return *this;
    }
    template <class T>
    OpAttrDef& __is(bool isList, const T* values, size_t count) {
        __is<T>(isList);
        __set_attribute_default(__index, values, count);
        return *this;
    }
    OpAttrDef& AttrType(Option option) { return *this; }
#define __ATTRIBUTE_KIND(Name, T) \
    OpAttrDef& Name() { return __is<T>(false); } \
    OpAttrDef& Name(T value) { return __is(false, &value, 1); } \
    OpAttrDef& List##Name() { return __is<T>(true); } \
    OpAttrDef& List##Name(std::vector<T> all) { return __is(true, all.data(), all.size()); }
    __ATTRIBUTE_KIND(Int, int64_t)
    __ATTRIBUTE_KIND(Float, float)
    __ATTRIBUTE_KIND(Bool, bool)
    OpAttrDef& String() { return __is<char>(false); }
    OpAttrDef& String(const char* text) { return __is(false, text, strlen(text)); }
    __IGNORED(OpAttrDef, Comment)
    __IGNORED(OpAttrDef, Version)
};
struct OpAICoreConfig {
    OpAICoreConfig(const char* soc = nullptr) {}
    // The types are the operator's own on every chip.
    OpParamDef& Input(const char* name) { return *new OpParamDef{-1}; }
    OpParamDef& Output(const char* name) { return Input(name); }
    __IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
    __IGNORED(OpAICoreConfig, DynamicFormatFlag)
    __IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
    __IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
    __IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
    __IGNORED(OpAICoreConfig, PrecisionReduceFlag)
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) { return *this; }
};
struct OpAICoreDef {
    OpAICoreDef& SetTiling(__TilingFunction function) {
        __set_tiling_function((void*)function);
        return *this;
    }
    OpAICoreDef& AddConfig(const char* soc) {
        __add_chip(soc);
        return *this;
    }
    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config) { return AddConfig(soc); }
    __IGNORED(OpAICoreDef, SetCheckSupport)
    __IGNORED(OpAICoreDef, SetOpSelectFormat)
    __IGNORED(OpAICoreDef, SetOpSupportInfo)
    __IGNORED(OpAICoreDef, SetOpSpecInfo)
    __IGNORED(OpAICoreDef, SetParamGeneralize)
    __IGNORED(OpAICoreDef, SetTilingParse)
    __IGNORED(OpAICoreDef, LaunchWithZeroEleOutputTensors)
};
struct OpDef {
    OpAICoreDef __core;
    explicit OpDef(const char* name) { __name_operator(name); }
    OpParamDef& Input(const char* name) { return *new OpParamDef{__add_port(name, false)}; }
    OpParamDef& Output(const char* name) { return *new OpParamDef{__add_port(name, true)}; }
    OpAttrDef& Attr(const char* name) { return *new OpAttrDef{__add_attribute(name)}; }
    OpAICoreDef& AICore() { return __core; }
    OpDef& SetInferShape(__Inference function) {
        __set_inference_function((void*)function);
        return *this;
    }
    OpDef& EnableFallBack() { return *this; }
    template <class Section>
    OpDef& Comment(Section section, const char* text) {
        return *this;
    }
    __IGNORED(OpDef, FormatMatchMode)
    __IGNORED(OpDef, SetInferDataType)
    __IGNORED(OpDef, SetInferShapeRange)
};
}
#define OP_ADD(Operator, ...) \
    void __define_operator() { Operator definition(#Operator); }

// The build reads the first two fields, in this order.
struct __Registration {
    __TilingFunction __tiling = nullptr;
    __Inference __inference = nullptr;
    __Registration& Tiling(__TilingFunction function, size_t bytes = 0) {
        __tiling = function;
        return *this;
    }
    __Registration& InferShape(__Inference function) {
        __inference = function;
        return *this;
    }
    __Registration& InputsDataDependency(std::initializer_list<int32_t> inputs) { return *this; }
    __Registration& TilingInputsDataDependency(std::initializer_list<int32_t> inputs) { return *this; }
    template <class CompileInfo, class F>
    __Registration& TilingParse(F function) {
        return *this;
    }
    __IGNORED(__Registration, InferDataType)
    __IGNORED(__Registration, InferShapeRange)
};
#define IMPL_OP(Operator) __Registration __parts_of_##Operator = __Registration()
#define IMPL_OP_OPTILING(Operator) __Registration __tiling_of_##Operator = __Registration()
#define IMPL_OP_INFERSHAPE(Operator) __Registration __inference_of_##Operator = __Registration()

#define BEGIN_TILING_DATA_DEF(Name) \
    struct Name; \
    void __tiling_class(Name* marker) {} \
    struct Name { \
        void SaveToBuffer(void* buffer, size_t room) { \
            gert::__saved_type = __type_number(Name); \
            memcpy(buffer, this, sizeof(Name)); \
        } \
        size_t GetDataSize() const { return sizeof(Name); }
#define END_TILING_DATA_DEF \
    } \
    ;
#define TILING_DATA_FIELD_DEF(T, name) \
    T name = 0; \
    void set_##name(T value) { this->name = value; } \
    T get_##name() const { return name; }
#define TILING_DATA_FIELD_DEF_ARR(T, count, name) \
    T name[count] = {}; \
    void set_##name(const T* values) { memcpy(this->name, values, sizeof(T) * (count)); } \
    T* get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(T, name) T name = {};
#define REGISTER_TILING_DATA_CLASS(Operator, Name)
namespace optiling {}

uint64_t __template_key_of(std::initializer_list<uint64_t> values) {
    return __template_key(values.begin(), values.size());
}
#define GET_TPL_TILING_KEY(...) __template_key_of({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

// The logging of the open operator repositories. Only errors and warnings are shown.
#define OP_LOGD(...)
#define OP_LOGI(...)
#define OP_LOGW(node, format, ...) printf("[WARNING] " format "\n", ##__VA_ARGS__)
#define OP_LOGE(node, format, ...) printf("[ERROR] " format "\n", ##__VA_ARGS__)
#define OP_CHECK_IF(condition, log, action) \
    do { \
        if (condition) { \
            log; \
            action; \
        } \
    } while (0)
#define OP_CHECK OP_CHECK_IF
#define OP_TILING_CHECK OP_CHECK_IF
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is nullptr", #pointer), return ge::GRAPH_FAILED)
namespace Ops::Base {
template <class T>
T CeilDiv(T a, __same<T> b) {
    return b == 0 ? a : (a + b - 1) / b;
}
template <class T>
T FloorDiv(T a, __same<T> b) {
    return b == 0 ? a : a / b;
}
template <class T>
T CeilAlign(T a, __same<T> b) {
    return CeilDiv(a, b) * b;
}
template <class Context>
uint32_t GetUbBlockSize(Context* context) {
    return 32;
}
template <class T>
T FloorAlign(T a, __same<T> b) {
    return b == 0 ? 0 : a / b * b;
}
const gert::Shape __one_element = {1};
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    return shape.IsScalar() ? __one_element : shape;
}
}
namespace Ops::Math::OpTiling {
using Ops::Base::EnsureNotScalar;
}
namespace Ops::NN::OpTiling {
using Ops::Base::EnsureNotScalar;
}
