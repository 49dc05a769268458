//! NumPy's `.npy`, versions 1 to 3.
//!
//! NumPy has no bfloat16. The `ml_dtypes` package saves it as two opaque bytes, `V2`, and so does this module.

mod wide;

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;

pub use self::wide::{Misfit, Wide};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses longer headers by default.
const MAX_HEADER: usize = 10_000;
const CODES: [(&str, DType); 12] = [
    ("f4", DType::Float),
    ("f2", DType::Half),
    ("V2", DType::BFloat16),
    ("i4", DType::Int32),
    ("i2", DType::Int16),
    ("i1", DType::Int8),
    ("i8", DType::Int64),
    ("u1", DType::UInt8),
    ("u2", DType::UInt16),
    ("u4", DType::UInt32),
    ("u8", DType::UInt64),
    ("b1", DType::Bool),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub dtype: DType,
    pub shape: Vec<u64>,
    /// Little-endian, the last axis fastest.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    NotNpy,
    Version(u8),
    /// The header is cut short, too long, or lacks a field.
    Header,
    /// NumPy's name for a type that no kernel here takes.
    DType(String),
    /// What the header claims, which saturates, and what follows it.
    Size {
        claimed: u64,
        present: u64,
    },
}

pub fn is_npy(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

/// Nothing is allocated for the data until its size has been checked against the file's.
pub fn read(file: &[u8]) -> Result<Array, Error> {
    read_among(file, &CODES)
}

/// Reads a file whose type has one of these codes.
fn read_among(file: &[u8], codes: &[(&str, DType)]) -> Result<Array, Error> {
    let (header_len, rest) = match file.strip_prefix(MAGIC).ok_or(Error::NotNpy)? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        [version @ (0 | 4..), ..] => return Err(Error::Version(*version)),
        _ => return Err(Error::Header),
    };
    let (header, data) = rest
        .split_at_checked(header_len as usize)
        .filter(|(header, _)| header.len() <= MAX_HEADER)
        .ok_or(Error::Header)?;
    let header = String::from_utf8_lossy(header).replace('"', "'").replace([' ', '\t', '\n'], "");
    let field =
        |name: &str| header.split_once(&format!("'{name}':")).map(|(_, value)| value).ok_or(Error::Header);

    let descr = field("descr")?
        .strip_prefix('\'')
        .map_or("a record", |descr| descr.split('\'').next().unwrap_or_default());
    let code = descr.trim_start_matches(['<', '>', '|', '=']);
    let &(_, dtype) =
        codes.iter().find(|(known, _)| *known == code).ok_or_else(|| Error::DType(descr.into()))?;
    let (extents, _) =
        field("shape")?.strip_prefix('(').and_then(|shape| shape.split_once(')')).ok_or(Error::Header)?;
    // Python 2 wrote long integers with an L.
    let extents = extents
        .split_terminator(',')
        .map(|extent| extent.trim_end_matches('L').parse().map_err(|_| Error::Header));
    let shape: Vec<u64> = extents.collect::<Result<_, _>>()?;
    let is_fortran = field("fortran_order")?.starts_with("True");

    let claimed = shape.iter().fold(dtype.size(), |bytes, extent| bytes.saturating_mul(*extent));
    if claimed != data.len() as u64 {
        return Err(Error::Size { claimed, present: data.len() as u64 });
    }
    let size = dtype.size() as usize;
    let mut bytes =
        if is_fortran && !data.is_empty() { from_fortran_order(data, &shape, size) } else { data.to_vec() };
    if descr.starts_with('>') {
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    }
    Ok(Array { dtype, shape, bytes })
}

fn from_fortran_order(data: &[u8], shape: &[u64], size: usize) -> Vec<u8> {
    // Each axis as its extent, its stride in the source, and the present index along it.
    let mut stride = size;
    let axes = shape.iter().filter(|extent| **extent > 1).map(|extent| {
        let next = stride * *extent as usize;
        (*extent as usize, core::mem::replace(&mut stride, next), 0)
    });
    let mut axes = axes.collect::<Vec<_>>();
    let mut from = 0;
    let mut bytes = Vec::with_capacity(data.len());
    while bytes.len() < data.len() {
        bytes.extend_from_slice(&data[from..from + size]);
        for (extent, stride, index) in axes.iter_mut().rev() {
            (*index, from) = (*index + 1, from + *stride);
            if index < extent {
                break;
            }
            (*index, from) = (0, from - *extent * *stride);
        }
    }
    bytes
}

/// A version 1 file.
pub fn write(dtype: DType, shape: &[u64], bytes: &[u8]) -> Vec<u8> {
    let code = CODES.into_iter().find(|(_, known)| *known == dtype).map_or("V1", |(code, _)| code);
    let extents: String = shape.iter().map(|extent| format!("{extent}, ")).collect();
    let header = format!("{{'descr': '<{code}', 'fortran_order': False, 'shape': ({extents}), }}");
    let before = MAGIC.len() + 4;
    let header =
        format!("{header:width$}\n", width = (before + header.len() + 1).next_multiple_of(64) - before - 1);
    [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes(), bytes].concat()
}
