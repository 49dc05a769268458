// The acl runtime, and the samples' data_utils.h.

typedef int aclError;
typedef void *aclrtStream, *aclrtContext;
typedef uint16_t aclFloat16;
constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000;
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
#define ACLRT_LAUNCH_KERNEL(kernel) __LAUNCHED(kernel) __LAUNCH_ARGUMENTS
#define __LAUNCHED(kernel) kernel
// clang-format off
#define __LAUNCH_ARGUMENTS(blocks, stream, ...) <<<blocks, 0, stream>>>(__VA_ARGS__)
// clang-format on

aclError aclInit(const char* configuration) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }
aclError aclrtSetDevice(int32_t device) { return ACL_SUCCESS; }
aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
    *context = (aclrtContext)1;
    return ACL_SUCCESS;
}
aclError aclrtSetCurrentContext(aclrtContext context) { return ACL_SUCCESS; }
aclError aclrtSynchronizeDevice() {
    __synchronize_device();
    return ACL_SUCCESS;
}
aclError aclrtDestroyContext(aclrtContext context) { return aclrtSynchronizeDevice(); }
aclError aclrtResetDevice(int32_t device) { return aclrtSynchronizeDevice(); }
aclError aclrtCreateStream(aclrtStream* stream) {
    *stream = __create_stream();
    return ACL_SUCCESS;
}
aclError aclrtDestroyStream(aclrtStream stream) {
    __destroy_stream(stream);
    return ACL_SUCCESS;
}
aclError aclrtSynchronizeStream(aclrtStream stream) {
    __synchronize_stream(stream);
    return ACL_SUCCESS;
}
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds) {
    __synchronize_stream(stream);
    return ACL_SUCCESS;
}
const char* aclGetRecentErrMsg() { return nullptr; }
aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
    *pointer = bytes == 0 ? nullptr : __device_malloc(bytes);
    return bytes == 0 ? ACL_ERROR_INVALID_PARAM : ACL_SUCCESS;
}
aclError aclrtFree(void* pointer) { return __device_free(pointer); }
aclError aclrtMallocHost(void** pointer, size_t bytes) {
    *pointer = __host_malloc(bytes);
    return ACL_SUCCESS;
}
aclError aclrtFreeHost(void* pointer) {
    free(pointer);
    return ACL_SUCCESS;
}
// How many bytes lie between `pointer` and the end of its object.
size_t __bytes_from(const void* pointer);
// Huawei's class of a BEGIN_TILING_DATA_DEF is larger than its data, and ours is not. Samples allocate its sizeof for
// SaveToBuffer and then copy more than the data, so a copy from that buffer may be longer than the buffer is here.
const void* __saved_tiling = nullptr;
#define __NOTE_SAVED_TILING(buffer) __saved_tiling = buffer
aclError aclrtMemcpy(void* dst, size_t room, const void* src, size_t bytes, aclrtMemcpyKind kind) {
    if (src && src == __saved_tiling && bytes <= room) bytes = std::min(bytes, __bytes_from(src));
    if (bytes > 0) __acl_memcpy({dst, room, src, bytes, kind});
    return ACL_SUCCESS;
}
aclError aclrtMemcpyAsync(void* dst, size_t room, const void* src, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    if (bytes > 0) __acl_memcpy_async(stream, {dst, room, src, bytes, kind});
    return ACL_SUCCESS;
}
aclError aclrtMemset(void* dst, size_t room, int32_t byte, size_t bytes) {
    __acl_memset({dst, room, (uint8_t)byte, bytes});
    return ACL_SUCCESS;
}
aclError aclrtMemsetAsync(void* dst, size_t room, int32_t byte, size_t bytes, aclrtStream stream) {
    __acl_memset_async(stream, {dst, room, (uint8_t)byte, bytes});
    return ACL_SUCCESS;
}
float aclFloat16ToFloat(aclFloat16 bits) { return *(half*)&bits; }
aclFloat16 aclFloatToFloat16(float value) { return __bits((half)value); }

bool ReadFile(const std::string& path, size_t& fileSize, void* buffer, size_t room) {
    return __read_file(path.c_str(), &fileSize, buffer, room);
}
bool ReadFile(const std::string& path, const size_t& fileSize, void* buffer, size_t room) {
    size_t size;
    return ReadFile(path, size, buffer, room);
}
bool WriteFile(const std::string& path, const void* buffer, size_t bytes) {
    __write_file(path.c_str(), buffer, bytes);
    return true;
}
