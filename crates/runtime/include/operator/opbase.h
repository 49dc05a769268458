// The host utilities of opbase, which CANN installs: arithmetic, shapes, constant inputs, the chip, and text.

// CANN's platform_info.h, which these headers include, has them in the global namespace.
using std::map, std::string, std::vector;
constexpr int32_t OP_MODULE_ID = 63;
namespace Ops::Base {
using namespace ge;
template <class T, class Result = T>
using __IfWhole = std::enable_if_t<std::is_integral<T>::value, Result>;
template <class T>
__IfWhole<T> FloorDiv(T a, T b) {
    return b == 0 ? a : a / b;
}
template <class T>
__IfWhole<T> FloorAlign(T a, T b) {
    return b == 0 ? 0 : a / b * b;
}
template <class T>
__IfWhole<T> CeilDiv(T a, T b) {
    return b == 0 ? a : a / b + (a % b != 0 && (a < 0) == (b < 0));
}
template <class T>
__IfWhole<T> CeilAlign(T a, T b) {
    if (b == 0) return 0;
    return CeilDiv(a, b) > std::numeric_limits<T>::max() / b ? std::numeric_limits<T>::max() : CeilDiv(a, b) * b;
}
template <class T>
bool IsFloatEqual(T a, T b) {
    if (a == INFINITY || a == -INFINITY || b == INFINITY || b == -INFINITY) return a == a && b == b && (a < 0) == (b < 0);
    return (a < b ? b - a : a - b) <= std::numeric_limits<T>::epsilon();
}

template <class T>
const char* GetSafeStr(const T& text) {
    if constexpr (std::is_same<T, std::string>::value) {
        return text.c_str();
    } else {
        return text;
    }
}
std::string GetOpInfo(const std::string& name) { return name; }
std::string GetOpInfo(const char* name) { return name ? name : "nil"; }
std::string GetOpInfo(const gert::ExtendedKernelContext* context) { return context ? context->GetNodeType() : "nil"; }
uint64_t GetTid() { return 0; }
std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
std::string ToString(const gert::Shape& shape) {
    std::string text = "[";
    for (size_t axis = 0; axis < shape.GetDimNum(); axis++) text += (axis ? ", " : "") + std::to_string(shape[axis]);
    return text + "]";
}
std::string ToString(const std::vector<const gert::Shape*>& shapes) {
    std::string text = "[";
    for (const gert::Shape* shape : shapes) text += (text.size() > 1 ? ", " : "") + ToString(*shape);
    return text + "]";
}

#define __CHIP_QUERY(name, answer) \
    template <class Context> \
    uint32_t name(const Context* context) { \
        return answer; \
    }
__CHIP_QUERY(GetAivCoreNum, __vector_cores())
__CHIP_QUERY(GetAicCoreNum, __cube_cores())
__CHIP_QUERY(GetUbSize, __memory_bytes(__Memory::Ub))
__CHIP_QUERY(GetWorkspaceSize, __system_workspace_bytes())
__CHIP_QUERY(GetUbBlockSize, 32)
__CHIP_QUERY(GetVRegSize, 256)
__CHIP_QUERY(GetCacheLineSize, 256)
__CHIP_QUERY(GetSectorCacheLineSize, 128)
__CHIP_QUERY(GetNddmaDcacheSize, 8192)
__CHIP_QUERY(GetSimtMaxThreadNum, 2048)
__CHIP_QUERY(GetSimtMaxDCacheSize, 131072)
bool IsRegbaseSocVersion(const gert::TilingContext* context) { return __architecture() == 3510; }
bool IsRegbaseSocVersion(const gert::TilingParseContext* context) { return __architecture() == 3510; }

const gert::Shape __one_element = {1};
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) { return shape.IsScalar() ? __one_element : shape; }
void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
bool IsUnknownRank(const gert::Shape& shape) { return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM; }
void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    shape.SetScalar();
    while (rank-- > 0) shape.AppendDim(ge::UNKNOWN_DIM);
}
bool IsUnknownShape(const gert::Shape& shape) {
    return std::find(shape.__dims, shape.__dims + shape.__rank, ge::UNKNOWN_DIM) != shape.__dims + shape.__rank;
}
template <class Rank, class Axis>
bool CheckAxisBounds(const Rank rank, const Axis axis) {
    return rank == 0 ? axis == 0 : (int64_t)axis >= -(int64_t)rank && (int64_t)axis < (int64_t)rank;
}

template <class Stored, class T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
    if (tensor->GetSize() > 0) value = (T)*tensor->GetData<Stored>();
    return tensor->GetSize() > 0;
}
template <class Stored>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    const Stored* values = tensor->GetData<Stored>();
    shape.SetScalar();
    for (int64_t index = 0; index < tensor->GetShapeSize(); index++) shape.AppendDim(values[index]);
    return true;
}
#define __BY_INTEGER_TYPE(function, result) \
    const gert::Tensor* tensor = context->GetInputTensor(input); \
    switch (tensor ? tensor->GetDataType() : ge::DT_UNDEFINED) { \
        case ge::DT_INT32: return function<int32_t>(tensor, result); \
        case ge::DT_UINT32: return function<uint32_t>(tensor, result); \
        case ge::DT_INT64: return function<int64_t>(tensor, result); \
        case ge::DT_UINT64: return function<uint64_t>(tensor, result); \
        default: return false; \
    }
template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
    __BY_INTEGER_TYPE(GetValueToInteger, value)
}
template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
    __BY_INTEGER_TYPE(GetValueToShape, shape)
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
    gert::Shape all;
    for (const gert::Shape* shape : shapes) {
        while (all.__rank < shape->__rank) all.AppendDim(1);
    }
    for (const gert::Shape* shape : shapes) {
        for (size_t axis = 0; axis < shape->__rank; axis++) {
            int64_t extent = (*shape)[axis], &known = all[all.__rank - shape->__rank + axis];
            if (extent != 1 && known != 1 && extent != known) return false;
            if (extent != 1) known = extent;
        }
    }
    *result = all;
    return true;
}
bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
    return BroadcastShape(std::vector<const gert::Shape*>{a, b}, result);
}
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
    std::vector<const gert::Shape*> shapes;
    for (size_t input = 0; input < inputs; input++) shapes.push_back(context->GetInputShape(input));
    return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }
template <class T>
ge::graphStatus __reduce(const gert::Shape& shape, const T* axes, int32_t count, bool keeps, gert::Shape* result) {
    int64_t rank = shape.GetDimNum();
    bool isReduced[gert::Shape::kMaxDimNum] = {};
    for (int32_t index = 0; index < count; index++) {
        if (!CheckAxisBounds(rank ? rank : 1, axes[index])) return ge::GRAPH_FAILED;
        if (rank > 0) isReduced[(axes[index] + rank) % rank] = true;
    }
    result->SetScalar();
    for (int64_t axis = 0; axis < rank; axis++) {
        if (keeps || !isReduced[axis]) result->AppendDim(isReduced[axis] ? 1 : shape[axis]);
    }
    return ge::GRAPH_SUCCESS;
}
template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    return __reduce(*shape, axes, count, true, result);
}
template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    return __reduce(*shape, axes, count, false, result);
}
template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keeps,
                           gert::Shape* result) {
    return __reduce(*shape, axes->GetData<T>(), count, keeps, result);
}
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    gert::Shape axes;
    if (!GetConstIntToShape(context, 1, axes)) return ge::GRAPH_FAILED;
    return __reduce(*context->GetInputShape(0), axes.__dims, axes.__rank, *context->GetAttrs()->GetBool(0),
                    context->GetOutputShape(0));
}

struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0, splitTailFactor = 0;
};
// Only their declarations are public.
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result);
bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result);
uint64_t LastPow2(uint64_t number);
uint32_t MurmurHash(const void* bytes, uint32_t count, uint32_t seed = 271828);

// A 16-bit float on the host. Made from a uint16_t, an fp16_t takes it for its bits.
struct tagFp16 {
    uint16_t val = 0;
    tagFp16() = default;
    tagFp16(const uint16_t& bits) : val(bits) {}
    template <class T>
    tagFp16(const T& value) : val(__bits((half)(float)value)) {}
    operator float() const { return *(const half*)&val; }
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }
    int IsInf() const { return (val & 0x7fff) != 0x7c00 ? 0 : val >> 15 ? -1 : 1; }
};
typedef tagFp16 fp16_t;
struct bfloat16 {
    uint16_t value = 0;
    bfloat16() = default;
    template <class T>
    bfloat16(const T& number) : value(__bits((bfloat16_t)(float)number)) {}
    operator float() const { return *(const bfloat16_t*)&value; }
};
}
