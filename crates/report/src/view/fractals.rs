//! One product on the cube, as its matrices lie in each memory on their way.

use alloc::{string::String, vec::Vec};

use serde::Serialize;

/// An element of one of the [`Fractals::stations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Pointed {
    pub station: u32,
    pub row: u32,
    pub column: u32,
}

/// Both lists are empty where the kernel does not drive the cube by hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Fractals {
    pub stations: Vec<Station>,
    /// Where the element that was pointed at lies, from GM to GM.
    pub trail: Vec<Whereabouts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Matrix {
    A,
    B,
    C,
}

/// A matrix in one memory.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Station {
    pub matrix: Matrix,
    pub memory: &'static str,
    pub tensor: String,
    /// `ND`, `DN`, `NZ`, `ZZ` or `ZN`.
    pub order: &'static str,
    pub type_name: &'static str,
    /// Rows and columns.
    pub shape: [u64; 2],
    /// The same of one fractal; 1 and 1 if it has none.
    pub fractal: [u64; 2],
    /// Row by row. It is empty for a matrix with none, or with too many to draw.
    pub fractals: Vec<Fractal>,
    /// Whether the current call reads or writes any of it.
    pub is_touched: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fractal {
    /// Its place in the memory's order, among those of its station.
    pub rank: u32,
    pub is_touched: bool,
}

/// An element, or the row or column of a product that it has a part in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Whereabouts {
    /// `None` if it lies in a matrix that is not drawn.
    pub station: Option<u32>,
    pub memory: &'static str,
    pub tensor: String,
    /// `None` for all rows.
    pub row: Option<u64>,
    pub column: Option<u64>,
    /// Of its first element, in the memory. In GM it counts from the start of the tensor.
    pub byte: u64,
    /// In GM, that element's index along each axis of the tensor.
    pub index: Vec<u64>,
}
