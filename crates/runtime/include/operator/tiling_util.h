// Stands in for the repositories' tiling_util.h, when it is not given.

namespace Ops::Math::OpTiling {
using Base::EnsureNotScalar, Base::IsRegbaseSocVersion;
}
namespace Ops::NN::OpTiling {
using Base::EnsureNotScalar, Base::IsRegbaseSocVersion;
}
