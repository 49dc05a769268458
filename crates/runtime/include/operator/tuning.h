// Stands in for the bank of tuned tilings, which leans on JSON and on closed libraries. It is empty, as it is for any
// shape that nobody has tuned, so an operator falls back on its own tiling.

namespace tuningtiling {
struct TuningTilingDef {
    virtual ~TuningTilingDef() = default;
};
typedef std::shared_ptr<TuningTilingDef> TuningTilingDefPtr;
}
#define BEGIN_TUNING_TILING_DEF(Name) struct Name : ::tuningtiling::TuningTilingDef {
#define TUNING_TILING_DATA_FIELD_DEF(T, name) T name;
#define END_TUNING_TILING_DEF };
#define REGISTER_TUNING_TILING_CLASS(...)
#define DECLARE_SCHEMA(...)
#define DECLARE_STRUCT_RELATE_WITH_OP(...)
#define DECLARE_STRUCT_RELATE_WITH_OP_V2(...)
#define REGISTER_OP_BANK_KEY_CONVERT_FUN(...)
#define REGISTER_OP_BANK_KEY_CONVERT_FUN_V2(...)
#define REGISTER_OP_BANK_KEY_PARSE_FUN(...)
#define REGISTER_OP_BANK_KEY_PARSE_FUN_V2(...)
#define TUNING_TILING_MAKE_SHARED(making, failing) making
namespace RuntimeKb {
// Anything but 0 says that nothing was found.
uint32_t QueryBank(const void* key, size_t bytes, const std::string& type, const std::string& soc, uint32_t cores,
                   tuningtiling::TuningTilingDefPtr& tiling) {
    return 0xff;
}
}
namespace Ops::NN {
using RuntimeKb::QueryBank;
}
// These prepare the closed tiler. A run that goes on to call it is unsupported.
namespace optiling {
bool TilingPrepareForOpCache(gert::TilingContext* context) { return true; }
bool TilingPrepareForOpCache(gert::TilingParseContext* context) { return true; }
}
