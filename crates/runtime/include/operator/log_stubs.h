// Stands in for log/inner/dfx_base.h, which joins a repository's logging macros to the system's log.

#define OPS_LOG_STUB OpLogSub
#define OPS_LOG_STUB_FULL __LOG_AT
#define OPS_LOG_STUB_E __LOG_ERROR
#define OPS_LOG_STUB_W __LOG_WARNING
#define OPS_LOG_STUB_I __LOG_NOTHING
#define OPS_LOG_STUB_D __LOG_NOTHING
#define OPS_LOG_STUB_EVENT __LOG_NOTHING
#define OPS_LOG_STUB_IF OP_CHECK_IF
#define OPS_CALL_ERR_STUB __LOG_NOTHING
namespace ops {
template <class Shape>
std::string Shape2String(const Shape& shape) {
    return Ops::Base::ToString(shape);
}
}
