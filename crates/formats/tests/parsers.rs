//! Round trips, and bytes that mean nothing.
#![cfg(not(target_arch = "wasm32"))]

use ascend_device::DType;
use ascend_formats::ini::Ini;
use ascend_formats::{assignments, csv, npy, text};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn array() -> impl Strategy<Value = npy::Array> {
    let dtypes =
        select(vec![DType::Float, DType::Half, DType::BFloat16, DType::Int32, DType::Int16, DType::Int8]);
    (dtypes, prop::collection::vec(0..5_u64, 0..4)).prop_flat_map(|(dtype, shape)| {
        let bytes =
            prop::collection::vec(any::<u8>(), (shape.iter().product::<u64>() * dtype.size()) as usize);
        bytes.prop_map(move |bytes| npy::Array { dtype, shape: shape.clone(), bytes })
    })
}

fn with_header(version: u8, header: &str, data: &[u8]) -> Vec<u8> {
    let length = (header.len() as u32).to_le_bytes();
    [b"\x93NUMPY", &[version, 0][..], &length[..if version == 1 { 2 } else { 4 }], header.as_bytes(), data]
        .concat()
}

/// A text that begins with a Chinese comment, as one of the usual programs would save it.
fn saved(text: &str, how: u8) -> Vec<u8> {
    let text = format!("# 测试\n{text}");
    let windows = text.replace('\n', "\r\n");
    match how {
        0 => text.into(),
        1 => format!("\u{feff}{windows}").into(),
        2 => format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        4 => text.replace('=', "＝").replace(' ', "\u{3000}").into(),
        5 => text
            .lines()
            .map(|line| format!("\u{1b}[1;32m {line}\t\u{1b}[0m\u{1b}[K\r"))
            .collect::<String>()
            .into(),
        // GBK. The second character's last byte is a backslash.
        _ => [b"# \xb2\xe2\x81\x5c", &windows.as_bytes()[8..]].concat(),
    }
}

fn fields() -> impl Strategy<Value = Vec<(String, u32)>> {
    prop::collection::vec(("[a-r][A-Za-z0-9]{0,12}", any::<u32>()), 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_array_comes_back_as_it_was_written(array in array()) {
        let file = npy::write(array.dtype, &array.shape, &array.bytes);
        prop_assert_eq!((file.len() - array.bytes.len()) % 64, 0);
        prop_assert_eq!(npy::read(&file), Ok(array));
    }

    #[test]
    fn fortran_order_and_big_endian_read_as_plain(shape in [1..5_usize, 1..5, 1..5], version in 1..4_u8) {
        let [p, q, r] = shape;
        let stored: Vec<u8> = (0..p * q * r).flat_map(|n| ((n % p * q * r + n / p % q * r + n / p / q) as i16).to_be_bytes()).collect();
        let file = with_header(version, &format!("{{\"shape\": ({p}, {q}, {r}), 'fortran_order': True, 'descr': '>i2'}}\n"), &stored);
        prop_assert_eq!(npy::read(&file).map(|array| array.bytes), Ok((0..(p * q * r) as i16).flat_map(i16::to_le_bytes).collect()));
    }

    #[test]
    fn a_damaged_array_is_refused_or_still_consistent(array in array(), place: prop::sample::Index, byte: u8, cut in 0..3_usize) {
        let mut file = npy::write(array.dtype, &array.shape, &array.bytes);
        *place.get_mut(&mut file) = byte;
        if let Ok(read) = npy::read(&file[..file.len() - cut]) {
            prop_assert_eq!(read.bytes.len() as u64, read.shape.iter().product::<u64>() * read.dtype.size());
        }
    }

    #[test]
    fn assignments_are_found_in_every_form_however_saved(fields in fields(), form in 0..6, how in 0..7_u8) {
        let line = |(name, value): &(String, u32)| match form {
            0 => format!("[INFO] RUNTIME(7,demo):10:00:01 size = 5\n[INFO] ASCENDCKERNEL(7,demo):2026-01-02-10:00:01.002.003 [base.cpp:9][PrintTilingDataInfo] MatmulTiling: {name:14}= {value}\n"),
            1 => format!("ratio = 3\ntiling.{name:14}= {value}\n"),
            2 => format!("{name} = {value}\n"),
            3 => format!("\"{name}\": {value}, "),
            4 => format!("tiling.set_{name}({value}); // x = 1\n"),
            _ => format!("tiling->{name}={value};"),
        };
        let decoded = text::decode(&saved(&fields.iter().map(line).collect::<String>(), how)).expect("it is text");
        let found: Vec<_> = assignments::read(&decoded).into_iter().map(|found| (found.name, found.value)).collect();
        prop_assert_eq!(found, fields.into_iter().map(|(name, value)| (name, value.to_string())).collect::<Vec<_>>());
    }

    #[test]
    fn an_ini_gives_each_sections_first_value_however_saved(fields in fields(), how in 0..7_u8) {
        let section = |offset: u64| fields.iter().map(|(name, value)| format!("{name}={} \n", u64::from(*value) + offset)).collect::<String>();
        let decoded = text::decode(&saved(&format!("#[Other]\n[Other]\n{}[Spec] \n{}{}", section(1), section(0), section(2)), how)).expect("it is text");
        let (name, value) = &fields[0];
        prop_assert_eq!(Ini(&decoded).get("SPEC", &name.to_uppercase()).map(|found| found.0.to_owned()), Some(value.to_string()));
    }

    #[test]
    fn arbitrary_bytes_break_no_reader(bytes in prop_oneof![any::<Vec<u8>>(), "(tiling\\.|MatmulTiling:|set_|[\\[\\]=:(,\"“ 1a\\n\\x1b]|\\PC){0,40}".prop_map(String::into_bytes)]) {
        prop_assert!(npy::read(&[b"\x93NUMPY", &bytes[..]].concat()).is_err());
        if let Some(decoded) = text::decode(&bytes) {
            prop_assert!(!decoded.contains(['\r', '\0']));
            prop_assert!(assignments::read(&decoded).iter().all(|found| decoded.contains(&found.name)));
            prop_assert!(Ini(&decoded).get("a", "a").is_none_or(|(value, _)| decoded.contains(value)));
        }
    }
}

#[test]
fn a_header_that_claims_a_huge_size_is_refused() {
    let file = with_header(
        1,
        "{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296), }",
        &[0; 8],
    );
    assert_eq!(npy::read(&file), Err(npy::Error::Size { claimed: u64::MAX, present: 8 }));
}

#[test]
fn a_cell_never_becomes_a_formula() {
    let mut row = String::new();
    csv::push_row(&mut row, ["=1+1", "-5", "[0, 8)", "a\"b", "@x"].into_iter());
    assert_eq!(row, "'=1+1,-5,\"[0, 8)\",\"a\"\"b\",'@x\r\n");
}

#[test]
fn whole_numbers_may_have_a_point() {
    let values: Vec<_> = assignments::read("{\"baseM\": 64.0, \"kernel\": \"matmul.\"}\nM = 1.000")
        .into_iter()
        .map(|found| found.value)
        .collect();
    assert_eq!(values, ["64", "matmul", "1.000"]);
}

#[test]
fn a_comment_after_a_value_is_no_division() {
    let found =
        assignments::read("baseM = 16 /* rows */;\nbaseN = 32 /* columns */\nbaseK = 8 /* half */ * 2;");
    let values: Vec<_> = found.iter().map(|found| found.value.as_str()).collect();
    assert_eq!(values, ["16", "32", "8 /* half */ * 2"]);
}
