// The parts of acl that few programs use: events, questions about the device, and profiling.

typedef void* aclrtEvent;
constexpr uint32_t ACL_EVENT_SYNC = 1, ACL_EVENT_CAPTURE_STREAM_PROGRESS = 2, ACL_EVENT_TIME_LINE = 8;
constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1, ACL_STREAM_FAST_SYNC = 2;
struct __Event {
    uint64_t number;
    // The host's clock when it was recorded, or zero.
    int64_t nanoseconds;
};
aclError aclrtCreateEvent(aclrtEvent* event) {
    *event = new __Event{__create_event(), 0};
    return ACL_SUCCESS;
}
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) { return aclrtCreateEvent(event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) { return aclrtCreateEvent(event); }
aclError aclrtDestroyEvent(aclrtEvent event) {
    delete (__Event*)event;
    return ACL_SUCCESS;
}
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    __record_event(((__Event*)event)->number, stream);
    ((__Event*)event)->nanoseconds = __read_clock();
    return ACL_SUCCESS;
}
aclError aclrtSynchronizeEvent(aclrtEvent event) {
    __synchronize_event(((__Event*)event)->number);
    return ACL_SUCCESS;
}
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t milliseconds) { return aclrtSynchronizeEvent(event); }
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    __wait_for_event(((__Event*)event)->number, stream);
    return ACL_SUCCESS;
}
aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    int64_t from = ((__Event*)start)->nanoseconds, to = ((__Event*)end)->nanoseconds;
    if (from == 0 || to == 0) return ACL_ERROR_INVALID_PARAM;
    *milliseconds = (to - from) / 1e6;
    return ACL_SUCCESS;
}
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) { return aclrtCreateStream(stream); }

// There is one device.
aclError aclrtGetDeviceCount(uint32_t* count) {
    *count = 1;
    return ACL_SUCCESS;
}
aclError aclrtGetDevice(int32_t* device) {
    *device = 0;
    return ACL_SUCCESS;
}
aclError aclrtGetCurrentContext(aclrtContext* context) { return aclrtCreateContext(context, 0); }
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
aclError aclrtGetRunMode(aclrtRunMode* mode) {
    *mode = ACL_HOST;
    return ACL_SUCCESS;
}
enum aclrtDevAttr { ACL_DEV_ATTR_AICORE_CORE_NUM = 101, ACL_DEV_ATTR_CUBE_CORE_NUM = 102, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201 };
aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
    *value = attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM ? __vector_cores() : __cube_cores();
    return ACL_SUCCESS;
}
const char* aclrtGetSocName() {
    static char name[64];
    __chip_name(name, sizeof(name));
    return name;
}
// Any other error ends the run with a finding.
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
aclError aclrtGetLastError(aclrtLastErrLevel level) { return ACL_SUCCESS; }
aclError aclrtPeekAtLastError(aclrtLastErrLevel level) { return ACL_SUCCESS; }

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(pointer, (bytes + 31) / 32 * 32, policy);
}
aclError aclrtMemcpy2d(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    if (width > dstPitch || width > srcPitch) return ACL_ERROR_INVALID_PARAM;
    for (size_t row = 0; row < height; row++)
        aclrtMemcpy((char*)dst + row * dstPitch, width, (const char*)src + row * srcPitch, width, kind);
    return ACL_SUCCESS;
}
// The address that a kernel hands to SetSyncBaseAddr. Nothing lies behind it here.
aclError aclrtGetHardwareSyncAddr(void** address) {
    static void* const base = __device_malloc(32);
    *address = base;
    return ACL_SUCCESS;
}
typedef int32_t rtError_t;
constexpr rtError_t RT_ERROR_NONE = 0;
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
    *bytes = 32;
    return aclrtGetHardwareSyncAddr((void**)address);
}

enum aclDataType {
    ACL_DT_UNDEFINED = -1, ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8, ACL_INT16 = 6, ACL_UINT16, ACL_UINT32,
    ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL, ACL_BF16 = 27, ACL_INT4 = 29
};
enum aclFormat {
    ACL_FORMAT_UNDEFINED = -1, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_ND, ACL_FORMAT_NC1HWC0, ACL_FORMAT_FRACTAL_Z,
    ACL_FORMAT_FRACTAL_NZ = 29, ACL_FORMAT_NCDHW, ACL_FORMAT_NCL = 47
};

// No profiler listens, so marking a range does nothing.
constexpr uint16_t ACL_PROF_EVENT_ATTR_VERSION = 1;
constexpr uint32_t ACL_PROF_MESSAGE_TYPE_TENSOR_INFO = 0;
struct aclprofTensor {
    uint32_t type, format, dataType, shapeDim, shape[8];
};
struct aclprofTensorInfo {
    uint64_t opNameId, opTypeId;
    uint32_t resv, tensorNum, kernelType, blockNums;
    void* stream;
    aclprofTensor* tensors;
};
struct aclprofEventAttributes {
    uint16_t version, size;
    uint32_t messageType;
    union {
        aclprofTensorInfo* tensorInfo;
    } message;
};
uint64_t aclprofStr2Id(const char* text) { return std::hash<std::string>()(text); }
aclError aclprofRangePushEx(aclprofEventAttributes* attributes) { return ACL_SUCCESS; }
aclError aclprofRangePop() { return ACL_SUCCESS; }
