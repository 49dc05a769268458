// What ops-transformer's tiling_util.h only declares.

namespace Ops::Transformer::OpTiling {
bool IsRegbaseSocVersion(const gert::TilingContext* context) { return Base::IsRegbaseSocVersion(context); }
bool IsRegbaseSocVersion(const gert::TilingParseContext* context) { return Base::IsRegbaseSocVersion(context); }
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) { return Base::EnsureNotScalar(shape); }
}
