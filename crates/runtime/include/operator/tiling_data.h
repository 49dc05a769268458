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
