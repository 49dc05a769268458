//! Writes a zip of stored entries. Random tensors hardly compress, and the `zip` crate needs `std`.

use alloc::vec::Vec;

use crc::{CRC_32_ISO_HDLC, Crc};

/// Version 2.0, UTF-8 names, stored, 1 January 1980: the same bytes on every day.
const FIXED_FIELDS: [u16; 5] = [20, 1 << 11, 0, 0, 0x21];

/// One table of 1 kB. `crc32fast` would bring 16 kB of them, which do not compress.
static CRC_32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// `None` if it would pass the 4 GiB that a plain zip can address.
pub fn write(entries: &[(&str, &[u8])]) -> Option<Vec<u8>> {
    let size: u64 = entries.iter().map(|(name, data)| 76 + 2 * name.len() as u64 + data.len() as u64).sum();
    let mut zip = Vec::with_capacity(u32::try_from(size + 22).ok()? as usize);
    let mut directory = Vec::new();
    for (name, data) in entries {
        let mut common: Vec<u8> = FIXED_FIELDS.iter().flat_map(|field| field.to_le_bytes()).collect();
        common.extend(
            [CRC_32.checksum(data), data.len() as u32, data.len() as u32, name.len() as u32]
                .iter()
                .flat_map(|field| field.to_le_bytes()),
        );
        let offset = (zip.len() as u32).to_le_bytes();
        directory.extend([b"PK\x01\x02\x14\x00", &common[..], &[0; 10], &offset, name.as_bytes()].concat());
        zip.extend([b"PK\x03\x04", &common[..], name.as_bytes()].concat());
        zip.extend_from_slice(data);
    }
    let count = (entries.len() as u16).to_le_bytes();
    let directory_size = (directory.len() as u32).to_le_bytes();
    let directory_offset = (zip.len() as u32).to_le_bytes();
    zip.extend(
        [&directory[..], b"PK\x05\x06\0\0\0\0", &count, &count, &directory_size, &directory_offset, &[0; 2]]
            .concat(),
    );
    Some(zip)
}
