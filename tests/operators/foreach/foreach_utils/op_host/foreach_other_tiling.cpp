#error This is another operator's.
IMPL_OP_OPTILING(ForeachOther).Tiling(Tile);
