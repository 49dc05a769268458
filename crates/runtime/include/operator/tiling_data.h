// The macros that define a tiling struct on the host.

#define BEGIN_TILING_DATA_DEF(Name) \
    struct Name; \
    void __tiling_class(Name* marker) {} \
    struct Name { \
        void SaveToBuffer(void* buffer, size_t room) { \
            gert::__saved_type = __type_number(Name); \
            memcpy(buffer, this, sizeof(Name)); \
        } \
        void SetDataPtr(void* buffer) { __unsupported("SetDataPtr"); } \
        size_t GetDataSize() const { return sizeof(Name); }
#define END_TILING_DATA_DEF \
    } \
    ;
// Huawei's host side has only the accessors. A kernel in the same unit reads the fields themselves.
#ifdef __CCE__
#define __TILING_STORAGE(...) __VA_ARGS__;
#else
#define __TILING_STORAGE(...) \
private: \
    __VA_ARGS__; \
public:
#endif
#define TILING_DATA_FIELD_DEF(T, name) \
    __TILING_STORAGE(T name = 0) \
    void set_##name(T value) { this->name = value; } \
    T get_##name() const { return name; }
#define TILING_DATA_FIELD_DEF_ARR(T, count, name) \
    __TILING_STORAGE(T name[count] = {}) \
    void set_##name(const T* values) { memcpy(this->name, values, sizeof(T) * (count)); } \
    T* get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(T, name) T name = {};
#define REGISTER_TILING_DATA_CLASS(Operator, Name)
namespace optiling {}
