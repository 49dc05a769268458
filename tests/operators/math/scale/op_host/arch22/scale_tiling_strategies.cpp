#include "scale_tiling.h"

namespace optiling {
class ScaleLarge : public ScaleTiling {
    using ScaleTiling::ScaleTiling;
    bool IsCapable() override { return true; }
    int64_t Cores() const override { return context_->GetCompileInfo<ScaleCompileInfo>()->cores; }
    uint64_t GetTilingKey() const override { return 2; }
};
REGISTER_OPS_TILING_TEMPLATE(Scale, ScaleLarge, 200);

class ScaleSmall : public ScaleTiling {
    using ScaleTiling::ScaleTiling;
    bool IsCapable() override { return count_ <= 256; }
    int64_t Cores() const override { return 1; }
    uint64_t GetTilingKey() const override { return 1; }
};
REGISTER_OPS_TILING_TEMPLATE(Scale, ScaleSmall, 100);
}
