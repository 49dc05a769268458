// The logging and checking macros of CANN and of Huawei's operator repositories. Errors and warnings are shown. As at
// CANN's default level, the arguments of the others are not evaluated.

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 16
#define ASCENDC_EXTERN_C
#define OPBASE_API
#define FMK_FUNC_HOST_VISIBILITY
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY
#define VISIBILITY_EXPORT
char __logged[1024];
#define __LOG(isError, ...) (snprintf(__logged, sizeof(__logged), __VA_ARGS__), __log_line(isError, __logged))
#define __LOG_ERROR(node, ...) __LOG(true, __VA_ARGS__)
#define __LOG_WARNING(node, ...) __LOG(false, __VA_ARGS__)
#define __LOG_NOTHING(...) ((void)0)
#define __LOG_AT(level, node, ...) \
    ((level) == DLOG_WARN || (level) == DLOG_ERROR ? __LOG((level) == DLOG_ERROR, __VA_ARGS__) : (void)0)
#define CheckLogLevel(module, level) ((level) == DLOG_WARN || (level) == DLOG_ERROR)
#define AlogCheckDebugLevel CheckLogLevel
#define DlogRecord(module, level, ...) __LOG_AT(level, 0, __VA_ARGS__)
#define AlogRecord(module, type, level, ...) __LOG_AT(level, 0, __VA_ARGS__)
#define OpLogSub(module, ...) __LOG_AT(__VA_ARGS__)
#define OpLogErrSub OpLogSub
#define OP_LOG_FULL __LOG_AT
#define OPS_LOG_FULL __LOG_AT
#define OPS_INNER_ERR_STUB(code, ...) __LOG_ERROR(__VA_ARGS__)
#define OP_LOGE __LOG_ERROR
#define OP_LOGE_WITHOUT_REPORT __LOG_ERROR
#define OP_LOGE_LIBOPAPI_REPORT __LOG_ERROR
#define D_OP_LOGE __LOG_ERROR
#define dlog_error __LOG_ERROR
#define OPS_LOG_E __LOG_ERROR
#define OPS_LOG_E_WITHOUT_REPORT __LOG_ERROR
#define OPS_REPORT_VECTOR_INNER_ERR __LOG_ERROR
#define OPS_REPORT_CUBE_INNER_ERR __LOG_ERROR
#define CUBE_INNER_ERR_REPORT __LOG_ERROR
#define VECTOR_INNER_ERR_REPORT_TILIING __LOG_ERROR
#define VECTOR_INNER_ERR_REPORT_TILING __LOG_ERROR
#define OP_LOGW __LOG_WARNING
#define D_OP_LOGW __LOG_WARNING
#define dlog_warn __LOG_WARNING
#define OPS_LOG_W __LOG_WARNING
#define OPS_LOG_W_FULL __LOG_WARNING
#define OP_LOGI __LOG_NOTHING
#define OP_LOGD __LOG_NOTHING
#define OP_EVENT __LOG_NOTHING
#define D_OP_LOGI __LOG_NOTHING
#define D_OP_LOGD __LOG_NOTHING
#define dlog_info __LOG_NOTHING
#define dlog_debug __LOG_NOTHING
#define OPS_LOG_I __LOG_NOTHING
#define OPS_LOG_D __LOG_NOTHING
#define OPS_LOG_EVENT __LOG_NOTHING
#define OPS_LOG_I_FULL __LOG_NOTHING
#define OPS_LOG_D_FULL __LOG_NOTHING
// These tell the framework what has just been logged.
#define REPORT_INNER_ERR_MSG __LOG_NOTHING
#define REPORT_PREDEFINED_ERR_MSG __LOG_NOTHING
#define REPORT_INNER_ERROR __LOG_NOTHING
#define REPORT_CALL_ERROR __LOG_NOTHING
#define REPORT_INPUT_ERROR __LOG_NOTHING

// Some of the originals need no semicolon after them, and so none of these that are an `if` does.
#define OPS_CHECK(condition, log, action) \
    if (condition) { \
        log; \
        action; \
    }
#define OP_CHECK OPS_CHECK
#define OPS_ERR_IF OPS_CHECK
#define OP_CHECK_IF(condition, log, ...) \
    do { \
        if (condition) { \
            log; \
            __VA_ARGS__; \
        } \
    } while (0)
#define OP_TILING_CHECK OP_CHECK_IF
#define OP_LOGE_IF(condition, result, ...) OP_CHECK_IF(condition, OP_LOGE(__VA_ARGS__), return result)
#define OP_LOGW_IF(condition, ...) OP_CHECK_IF(condition, OP_LOGW(__VA_ARGS__), )
#define OP_LOGI_IF_RETURN(condition, result, ...) OP_CHECK_IF(condition, , return result)
#define OPS_LOG_E_IF(condition, node, action, ...) OP_CHECK_IF(condition, OP_LOGE(node, __VA_ARGS__), action)
#define OPS_LOG_W_IF(condition, node, action, ...) OP_CHECK_IF(condition, OP_LOGW(node, __VA_ARGS__), action)
#define OPS_LOG_I_IF(condition, node, action, ...) OP_CHECK_IF(condition, , action)
#define OPS_LOG_D_IF OPS_LOG_I_IF
#define OPS_LOG_EVENT_IF OPS_LOG_I_IF
#define OPS_LOG_E_IF_NULL(node, pointer, action) \
    OPS_CHECK((pointer) == nullptr, __LOG(true, "%s is nullptr", #pointer), action)
#define OPS_CHECK_NULL_WITH_CONTEXT_RET(context, pointer, result) \
    OP_CHECK_IF((pointer) == nullptr, __LOG(true, "%s is nullptr", #pointer), return result)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) OPS_CHECK_NULL_WITH_CONTEXT_RET(context, pointer, ge::GRAPH_FAILED)
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT

// opbase's reports of a refused parameter. Their parts are strings of either kind, or numbers.
template <class T>
std::string __log_part(const T& part) {
    if constexpr (std::is_arithmetic<T>::value || std::is_enum<T>::value) {
        return std::to_string(+part);
    } else {
        return std::string(part);
    }
}
#define __PART(part) __log_part(part).c_str()
#define __SHOULD_BE(what, node, name, given, wanted) \
    __LOG(true, "The %s of %s is %s, and should be %s.", what, __PART(name), __PART(given), __PART(wanted))
#define __BECAUSE(what, node, name, given, reason) \
    __LOG(true, "The %s of %s cannot be %s: %s", what, __PART(name), __PART(given), __PART(reason))
#define __REFUSED(node, name, reason) __LOG(true, "%s is refused: %s", __PART(name), __PART(reason))
#define OP_LOGE_FOR_INVALID_SHAPE(...) __SHOULD_BE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) __BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) __BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) __SHOULD_BE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) __BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) __BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) __SHOULD_BE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) __BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) __BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) __SHOULD_BE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) __BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) __BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) __SHOULD_BE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) __BECAUSE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) __BECAUSE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) __SHOULD_BE("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) __BECAUSE("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) __SHOULD_BE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) __BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) __BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) __SHOULD_BE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) __BECAUSE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) __SHOULD_BE("stride", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) __SHOULD_BE("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) __SHOULD_BE("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) __SHOULD_BE("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) __SHOULD_BE("size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) __SHOULD_BE("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) __SHOULD_BE("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(node, name) __REFUSED(node, name, "it is missing")
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON __REFUSED
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason) __REFUSED(node, node, reason)
#define OP_LOGE_FOR_FILE_PATH __REFUSED
#define OP_LOGE_FOR_FILE_OPEN __REFUSED
#define OP_LOGE_FOR_FILE_PARSE __REFUSED
#define OP_LOGE_FOR_INVALID_CONFIG(node, file, ...) __SHOULD_BE("value", node, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(node, file, ...) __BECAUSE("value", node, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON
