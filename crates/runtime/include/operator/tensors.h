// The shapes, tensors and attributes that an operator's host code is given.

namespace gert {
// A class with __is_whole has all the members of Huawei's, so a name that it lacks is the user's mistake.
struct Shape {
    typedef void __is_whole;
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;
    size_t __rank = 0;
    int64_t __dims[kMaxDimNum] = {};
    // It tells an output that InferShape has left alone from one that it has made a scalar.
    bool __is_unset = false;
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
    void SetScalar() { SetDimNum(0); }
    void SetDimNum(size_t rank) {
        __rank = rank;
        __is_unset = false;
    }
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
    Shape __origin, __storage;
    StorageShape() = default;
    StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
        : __origin(origin), __storage(storage) {}
    const Shape& GetShape() const { return __origin; }
    const Shape& GetOriginShape() const { return __origin; }
    const Shape& GetStorageShape() const { return __storage; }
    Shape& MutableShape() { return __origin; }
    Shape& MutableOriginShape() { return __origin; }
    Shape& MutableStorageShape() { return __storage; }
    bool operator==(const StorageShape& other) const {
        return __origin == other.__origin && __storage == other.__storage;
    }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }
};
struct StorageFormat {
    ge::Format __origin = ge::FORMAT_ND, __storage = ge::FORMAT_ND;
    ge::Format GetOriginFormat() const { return __origin; }
    ge::Format GetStorageFormat() const { return __storage; }
    void SetOriginFormat(ge::Format format) { __origin = format; }
    void SetStorageFormat(ge::Format format) { __storage = format; }
    bool operator==(const StorageFormat& other) const {
        return __origin == other.__origin && __storage == other.__storage;
    }
    bool operator!=(const StorageFormat& other) const { return !(*this == other); }
};
struct Stride : Shape {
    int64_t GetStride(size_t axis) const { return GetDim(axis); }
};
template <class T>
struct Range {
    T *__min = nullptr, *__max = nullptr;
    Range() = default;
    Range(T* min, T* max) : __min(min), __max(max) {}
    explicit Range(T* both) : __min(both), __max(both) {}
    T* GetMin() const { return __min; }
    T* GetMax() const { return __max; }
    void SetMin(T* min) { __min = min; }
    void SetMax(T* max) { __max = max; }
};
enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct Tensor {
    StorageShape __shapes;
    StorageFormat __formats;
    ge::DataType __type = ge::DT_UNDEFINED;
    bool __is_output = false;
    size_t __port = 0;
    const StorageShape& GetShape() const { return __shapes; }
    StorageShape& GetShape() { return __shapes; }
    const Shape& GetOriginShape() const { return __shapes.__origin; }
    const Shape& GetStorageShape() const { return __shapes.__storage; }
    Shape& MutableOriginShape() { return __shapes.__origin; }
    Shape& MutableStorageShape() { return __shapes.__storage; }
    int64_t GetShapeSize() const { return __shapes.__storage.GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), __type); }
    ge::DataType GetDataType() const { return __type; }
    void SetDataType(ge::DataType type) { __type = type; }
    const StorageFormat& GetFormat() const { return __formats; }
    StorageFormat& MutableFormat() { return __formats; }
    ge::Format GetOriginFormat() const { return __formats.__origin; }
    ge::Format GetStorageFormat() const { return __formats.__storage; }
    void SetOriginFormat(ge::Format format) { __formats.__origin = format; }
    void SetStorageFormat(ge::Format format) { __formats.__storage = format; }
    template <class T>
    const T* GetData() const {
        return (const T*)GetAddr();
    }
    template <class T>
    T* GetData() {
        return (T*)GetAddr();
    }
    const void* GetAddr() const { return __tensor_values(__is_output, __port); }
};
struct CompileTimeTensorDesc : Tensor {};

struct ContinuousVector {
    const void* __data;
    size_t __size;
    size_t GetSize() const { return __size; }
    size_t GetCapacity() const { return __size; }
    const void* GetData() const { return __data; }
    void* MutableData() { return (void*)__data; }
};
template <class T>
struct TypedContinuousVector : ContinuousVector {
    const T* GetData() const { return (const T*)__data; }
    T* MutableData() { return (T*)__data; }
};
struct RuntimeAttrs {
    size_t GetAttrNum() const { return __attribute_count(); }
    template <class T>
    const T* GetAttrPointer(size_t index) const {
        return (const T*)__attribute_value(index, std::is_same<std::remove_cv_t<T>, double>::value);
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

}
