// How many of `count` elements each core takes. Its body lies in common/src.
#pragma once
int64_t ShareOf(int64_t count, int64_t cores);
