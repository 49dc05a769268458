//! The built-in headers in the order in which they are read, and which units may have each.

use alloc::vec::Vec;

use ascend_runtime::headers::{self, Header};
use ascend_runtime::vector_headers;
use cxx_sema::headers as standard;

use super::Project;
use super::units::Parts;
use crate::scan::Scan;

fn includes_matmul(scan: &Scan) -> bool {
    scan.includes.iter().any(|path| headers::MATMUL_INCLUDES.iter().any(|name| path.contains(name)))
}

impl Project<'_> {
    /// The list is the same for every unit. Each header comes with whether this one may read it.
    pub(super) fn headers(&self, Parts { has_device, has_host }: Parts) -> Vec<(bool, Header)> {
        let is_program = has_host && has_device;
        let headers = [
            (true, Header::plain(standard::CORE)),
            (true, Header::on_demand(standard::MORE_TRAITS, &[])),
            (true, Header::on_demand(standard::MORE_MATHS, &[])),
            (true, Header::on_demand(standard::FUNCTIONAL, &[])),
            (true, headers::TYPES),
            (true, headers::SHAPES),
            (true, headers::STD),
            (has_device, headers::KERNEL),
            (true, headers::TILING),
            (has_device, headers::CONSTANTS),
            (has_device, headers::CORES),
            (has_device, headers::VECTOR),
            (has_device, headers::LIBRARY),
            (has_device, headers::BITS),
            (has_device, headers::SCALAR_CAST),
            (has_device, headers::REGISTERS),
            (has_device, headers::POOLS),
            (has_device, headers::LISTS),
            (has_device, headers::DEBUG),
            (has_device, headers::CUBE),
            (has_device, headers::SLICES),
            (has_device, headers::MATMUL),
            (has_device && self.source.scans.iter().any(includes_matmul), headers::MATMUL_UTILS),
            (has_device, headers::ADDRESS_SPACES),
            (has_host, Header::plain(standard::HOST)),
            (has_host, Header::on_demand(standard::C_TEXT, &[])),
            (has_host, Header::on_demand(standard::SORTING, &[])),
            (has_host, Header::on_demand(standard::MORE_ALGORITHMS, &[])),
            (has_host, Header::on_demand(standard::NUMBERS, &[])),
            (has_host, Header::on_demand(standard::STRING_VIEW, &[])),
            (has_host, Header::on_demand(standard::ISTREAM, &[])),
            (has_host, Header::on_demand(standard::OPTIONAL, &[])),
            (has_host, Header::on_demand(standard::ANY, &[])),
            (has_host, Header::on_demand(standard::UNORDERED, &[])),
            (has_host, Header::on_demand(standard::QUEUES, &[])),
            (has_host, Header::on_demand(standard::THREADS, &[])),
            (has_host, Header::on_demand(standard::TIME, &[])),
            (has_host, Header::on_demand(standard::RANDOM, &[])),
            (has_host, headers::HOST_FLOATS),
            (has_host, headers::PLATFORM),
            (has_host, headers::TILERS),
            (is_program, headers::ACL),
            (is_program, headers::MORE_ACL),
            (is_program, Header::on_demand(standard::FSTREAM, &[])),
            (is_program, Header::on_demand(standard::STDIO, &[])),
            (is_program, headers::DATA_UTILS),
            (has_host && (!has_device || self.source.words.has("BEGIN_TILING_DATA_DEF")), headers::OPERATOR),
        ];
        let mut headers = headers.to_vec();
        for (is_read, families) in [
            (true, vector_headers::SHARED),
            (has_device, vector_headers::DEVICE),
            (has_host, vector_headers::HOST),
        ] {
            headers.extend(families.iter().map(|family| (is_read, *family)));
        }
        headers
    }
}
