#include "op_host/share.h"
#include "util/math_util.h"

int64_t ShareOf(int64_t count, int64_t cores)
{
    return Ops::Base::CeilAlign<int64_t>(Ops::Base::CeilDiv(count, cores), 16);
}
