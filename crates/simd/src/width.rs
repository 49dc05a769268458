//! What a loop needs so that it can be compiled for each width of vector.

/// A loop that is compiled once for each level. All that it calls has to be inlined into it.
pub(crate) trait Loop {
    fn run<const COLUMNS: usize>(self, vectors: impl Vectors<COLUMNS>);
}

/// A level's arithmetic on rows of `COLUMNS` floats. Four such rows fit its registers, with their operands.
pub(crate) trait Vectors<const COLUMNS: usize>: Copy {
    type Row: Copy;
    /// Whether [`Self::add_exact_products`] is the faster.
    const CAN_FUSE: bool;

    fn load(self, floats: &[f32; COLUMNS]) -> Self::Row;
    /// The row at the start of `bytes`.
    fn read(self, bytes: &[u8]) -> Self::Row;
    fn write(self, bytes: &mut [u8], row: Self::Row);
    /// `sums + a * b`, rounded twice.
    fn add_products(self, sums: Self::Row, a: f32, b: Self::Row) -> Self::Row;
    /// The same if no product needs rounding.
    fn add_exact_products(self, sums: Self::Row, a: f32, b: Self::Row) -> Self::Row;
}
