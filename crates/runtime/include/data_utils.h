// The macros of the samples' data_utils.h, for a program that comes without that file.

#define __SAMPLE_LOG(level, format, ...) printf("[" level "]  " format "\n", ##__VA_ARGS__)
#define INFO_LOG(...) __SAMPLE_LOG("INFO", __VA_ARGS__)
#define WARN_LOG(...) __SAMPLE_LOG("WARN", __VA_ARGS__)
#define ERROR_LOG(...) __SAMPLE_LOG("ERROR", __VA_ARGS__)
#define CHECK_ACL(call) \
    do { \
        if (aclError __code = (call)) printf("%s:%d aclError:%d\n", __FILE__, __LINE__, __code); \
    } while (0);
