//! A loop over bytes, a vector at a time.
//!
//! The page's build links for size, which turns the compiler's own vectoriser off. Loops over elements therefore
//! spell their vectors out.

use bytemuck::{Pod, bytes_of, bytes_of_mut, pod_read_unaligned};

// Tensors are little-endian bytes, and are read here as the host's own numbers.
const _: () = assert!(cfg!(target_endian = "little"));

/// Fills `to` with `lanes` of `a` and `b`, as far as all three reach. A short last vector is padded with zeros.
#[inline(always)]
pub(crate) fn map<From: Pod, To: Pod>(to: &mut [u8], a: &[u8], b: &[u8], lanes: impl Fn(From, From) -> To) {
    let read = size_of::<From>();
    let written = size_of::<To>();
    let sources = a.chunks_exact(read).zip(b.chunks_exact(read));
    let whole = sources.len().min(to.len() / written);
    for (to, (a, b)) in to.chunks_exact_mut(written).zip(sources) {
        to.copy_from_slice(bytes_of(&lanes(pod_read_unaligned(a), pod_read_unaligned(b))));
    }

    let to = &mut to[whole * written..];
    let a = &a[whole * read..];
    let b = &b[whole * read..];
    let rest = to.len().min(a.len().min(b.len()).min(read) * written / read);
    if rest > 0 {
        to[..rest].copy_from_slice(&bytes_of(&lanes(padded(a), padded(b)))[..rest]);
    }
}

fn padded<V: Pod>(bytes: &[u8]) -> V {
    let mut vector = V::zeroed();
    let len = bytes.len().min(size_of::<V>());
    bytes_of_mut(&mut vector)[..len].copy_from_slice(&bytes[..len]);
    vector
}
