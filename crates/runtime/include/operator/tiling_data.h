// The macros that define a tiling struct on the host.

// After SetDataPtr, a struct lives in that buffer. Ours is copied there whenever it is set or measured.
struct __Mirror {
    const void* from;
    void* to;
    size_t bytes;
    void __follow(const void* part) const {
        if ((uintptr_t)part - (uintptr_t)from < bytes) memcpy(to, from, bytes);
    }
};
__Mirror __mirror = {};

// Only a host program has acl's.
#ifndef __NOTE_SAVED_TILING
#define __NOTE_SAVED_TILING(buffer)
#endif

// The host has only the setters and getters. A kernel in the same unit reads the fields.
#ifdef __NPU_ARCH__
#define __FIELD_ACCESS public
#else
#define __FIELD_ACCESS private
#endif
#define BEGIN_TILING_DATA_DEF(Name) \
    struct Name; \
    void __tiling_class(Name* marker) {} \
    struct Name { \
        void SaveToBuffer(void* buffer, size_t room) { \
            gert::__saved_type = __type_number(Name); \
            __NOTE_SAVED_TILING(buffer); \
            memcpy(buffer, this, sizeof(Name)); \
        } \
        void SetDataPtr(void* buffer) { \
            SaveToBuffer(buffer, sizeof(Name)); \
            __mirror = {this, buffer, sizeof(Name)}; \
        } \
        size_t GetDataSize() const { \
            __mirror.__follow(this); \
            return sizeof(Name); \
        }
#define END_TILING_DATA_DEF \
    } \
    ;
#define TILING_DATA_FIELD_DEF(T, name) \
    __FIELD_ACCESS: \
    T name = 0; \
    public: \
    void set_##name(T value) { \
        this->name = value; \
        __mirror.__follow(this); \
    } \
    T get_##name() const { return name; }
#define TILING_DATA_FIELD_DEF_ARR(T, count, name) \
    __FIELD_ACCESS: \
    T name[count] = {}; \
    public: \
    void set_##name(const T* values) { \
        memmove(this->name, values, sizeof(T) * (count)); \
        __mirror.__follow(this); \
    } \
    T* get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(T, name) T name = {};
// `Operator` may end in `_` and a tiling key.
#define REGISTER_TILING_DATA_CLASS(Operator, Name) \
    void __tiling_class_of_##Operator(Name* marker) {}
namespace optiling {}
