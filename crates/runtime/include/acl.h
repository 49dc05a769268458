// The acl runtime, and the samples' data_utils.h.

typedef int aclError;
typedef void *aclrtStream, *aclrtContext;
typedef uint16_t aclFloat16;
constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000;
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind { ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_MEMCPY_DEFAULT };
#define ACLRT_LAUNCH_KERNEL(kernel) __LAUNCHED(kernel) __LAUNCH_ARGUMENTS
#define __LAUNCHED(kernel) kernel
#define __LAUNCH_ARGUMENTS(blocks, stream, ...) <<<blocks, 0, stream>>>(__VA_ARGS__)

void* __device_malloc(size_t bytes);
void* __host_malloc(size_t bytes);
aclError __device_free(void* pointer);
aclError __acl_memcpy(bool isAsynchronous, aclrtStream stream, void* to, size_t room, const void* from, size_t bytes, int kind);
aclError __acl_memset(bool isAsynchronous, aclrtStream stream, void* to, size_t room, int byte, size_t bytes);
aclrtStream __create_stream();
aclError __destroy_stream(aclrtStream stream);
// Every stream, for a handle of all ones.
aclError __synchronize(aclrtStream stream);
void* __read_file(const char* path, size_t* fileSize, void* buffer, size_t room);
bool __has_file(const char* path);
// A stream opens the file for writing, or closes it.
void __hold_file(const char* path, bool isOpen);
// An offset of all ones is the end.
void __write_at(const char* path, size_t offset, const void* buffer, size_t bytes);
bool __write_file(const char* path, const void* buffer, size_t bytes);

aclError aclInit(const char* configuration) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }
aclError aclrtSetDevice(int32_t device) { return ACL_SUCCESS; }
aclError aclrtCreateContext(aclrtContext* context, int32_t device) { *context = (aclrtContext)1; return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext context) { return ACL_SUCCESS; }
aclError aclrtSynchronizeDevice() { return __synchronize((aclrtStream)-1L); }
aclError aclrtDestroyContext(aclrtContext context) { return aclrtSynchronizeDevice(); }
aclError aclrtResetDevice(int32_t device) { return aclrtSynchronizeDevice(); }
aclError aclrtCreateStream(aclrtStream* stream) { *stream = __create_stream(); return ACL_SUCCESS; }
aclError aclrtDestroyStream(aclrtStream stream) { return __destroy_stream(stream); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return __synchronize(stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds) { return __synchronize(stream); }
const char* aclGetRecentErrMsg() { return nullptr; }
aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
    *pointer = bytes == 0 ? nullptr : __device_malloc(bytes);
    return bytes == 0 ? ACL_ERROR_INVALID_PARAM : ACL_SUCCESS;
}
aclError aclrtFree(void* pointer) { return __device_free(pointer); }
aclError aclrtMallocHost(void** pointer, size_t bytes) { *pointer = __host_malloc(bytes); return ACL_SUCCESS; }
aclError aclrtFreeHost(void* pointer) { free(pointer); return ACL_SUCCESS; }
aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind) {
    return bytes == 0 ? ACL_SUCCESS : __acl_memcpy(false, nullptr, to, room, from, bytes, kind);
}
aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind, aclrtStream stream) {
    return bytes == 0 ? ACL_SUCCESS : __acl_memcpy(true, stream, to, room, from, bytes, kind);
}
aclError aclrtMemset(void* to, size_t room, int32_t byte, size_t bytes) { return __acl_memset(false, nullptr, to, room, byte, bytes); }
aclError aclrtMemsetAsync(void* to, size_t room, int32_t byte, size_t bytes, aclrtStream stream) { return __acl_memset(true, stream, to, room, byte, bytes); }
float aclFloat16ToFloat(aclFloat16 bits) { return *(half*)&bits; }
aclFloat16 aclFloatToFloat16(float value) { return __bits((half)value); }

bool ReadFile(const std::string& path, size_t& fileSize, void* buffer, size_t room) { return __read_file(path.c_str(), &fileSize, buffer, room); }
bool ReadFile(const std::string& path, const size_t& fileSize, void* buffer, size_t room) { size_t size; return ReadFile(path, size, buffer, room); }
bool WriteFile(const std::string& path, const void* buffer, size_t bytes) { return __write_file(path.c_str(), buffer, bytes); }
