//! Round trips, and bytes that mean nothing.
#![cfg(not(target_arch = "wasm32"))]

use ascend_device::DType;
use ascend_formats::ini::Ini;
use ascend_formats::{assignments, csv, npy, number, text};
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

const SCRAPS: &str = "a¦tiling.¦set_a(¦ = ¦=¦:¦::¦;¦,¦\n¦\n¦ ¦(¦)¦[¦]¦{¦}¦\"¦'¦“¦/*¦*/¦//¦#¦\n#if ¦\n#else¦\n#endif¦\n#define a ¦\\¦if (¦?¦++¦--¦->¦+¦-¦*¦**¦/¦%¦<<¦>>¦^¦0¦1¦0x¦e¦.¦K¦B¦18446744073709551615¦sizeof(¦长¦MatmulTiling:¦[INFO]¦{\"a\":¦null";

fn wide(descr: &str, elements: Vec<[u8; 8]>) -> npy::Wide {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({},)}}", elements.len());
    npy::Wide::read(&with_header(1, &header, &elements.concat())).expect("it is sound").expect("it is wide")
}

fn doubles(values: &[f64]) -> npy::Wide {
    wide("<f8", values.iter().map(|value| value.to_le_bytes()).collect())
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
        let found = assignments::read(&decoded).expect("it is whole").fields;
        let found: Vec<_> = found.into_iter().map(|found| (found.name().to_owned(), found.value)).collect();
        prop_assert_eq!(found, fields.into_iter().map(|(name, value)| (name, Ok(value.to_string()))).collect::<Vec<_>>());
    }

    #[test]
    fn an_ini_gives_each_sections_first_value_however_saved(fields in fields(), how in 0..7_u8) {
        let section = |offset: u64| fields.iter().map(|(name, value)| format!("{name}={} \n", u64::from(*value) + offset)).collect::<String>();
        let decoded = text::decode(&saved(&format!("#[Other]\n[Other]\n{}[Spec] \n{}{}", section(1), section(0), section(2)), how)).expect("it is text");
        let (name, value) = &fields[0];
        prop_assert_eq!(Ini(&decoded).get("SPEC", &name.to_uppercase()).map(|found| found.0.to_owned()), Some(value.to_string()));
    }

    #[test]
    fn scraps_of_code_and_numbers_break_no_reader(scraps in prop::collection::vec(select(SCRAPS.split('¦').collect::<Vec<_>>()), 0..60)) {
        let text = scraps.concat();
        let lines = 1..=text.lines().count();
        prop_assert!(assignments::read(&text).iter().flat_map(|it| &it.fields).all(|found| lines.contains(&found.line)));
        for typed in scraps.chunks(4).map(<[_]>::concat) {
            prop_assert!(number::whole(&typed).is_none() || number::real(&typed).is_some(), "{}", typed);
        }
    }

    /// Rust gives these operators the order that C++ does.
    #[test]
    fn an_expression_is_worked_out_wherever_its_lines_break([a, b, c, d] in [1..99_u64, 1..99, 1..99, 0..9], gaps in prop::array::uniform7(select(vec![" ", "\n  ", " /* x = 1; */ ", " // y = 2;\n"]))) {
        let parts = [format!("{a}U"), "+".into(), format!("0x{b:x} *"), "(C".into(), "<<".into(), format!("{d})"), "/ 7".into()];
        let expression: String = parts.iter().zip(gaps).map(|(part, gap)| format!("{part}{gap}")).collect();
        let found = assignments::read(&format!("#define C {c}\ntiling.n = {expression};")).expect("it is whole").fields;
        prop_assert_eq!(found.into_iter().map(|it| it.value).collect::<Vec<_>>(), [Ok((a + b * (c << d) / 7).to_string())]);
    }

    #[test]
    fn a_double_goes_to_the_nearer_of_two_neighbours(bits in 0..0x7bff_u16, dtype in select(vec![DType::Half, DType::BFloat16])) {
        let [low, high] = [bits, bits + 1].map(|bits| dtype.get(&bits.to_le_bytes(), 0).expect("it is there"));
        let tie = (low + high) / 2.0;
        let expected = [bits, bits + bits % 2, bits + 1, (bits + 1) | 0x8000].map(u16::to_le_bytes).concat();
        let rounded = doubles(&[tie.next_down(), tie, tie.next_up(), -tie.next_up()]).to(dtype);
        prop_assert_eq!(rounded.map(|array| array.bytes), Ok(expected));
    }

    #[test]
    fn arbitrary_bytes_break_no_reader(bytes in prop_oneof![any::<Vec<u8>>(), "(tiling\\.|MatmulTiling:|set_|[\\[\\]=:(,\"“ 1a\\n\\x1b]|\\PC){0,40}".prop_map(String::into_bytes)]) {
        prop_assert!(npy::read(&[b"\x93NUMPY", &bytes[..]].concat()).is_err());
        if let Some(decoded) = text::decode(&bytes) {
            prop_assert!(!decoded.contains(['\r', '\0']));
            prop_assert!(assignments::read(&decoded).iter().flat_map(|it| &it.fields).all(|found| decoded.contains(found.name())));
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
fn a_wide_array_becomes_integers_only_if_they_hold_it() {
    let to =
        |array: npy::Wide, dtype| array.to(dtype).map(|array| array.bytes).map_err(|misfit| misfit.index);
    let longs = |values: &[i64]| wide(">i8", values.iter().map(|value| value.to_be_bytes()).collect());
    assert_eq!(to(doubles(&[-128.0, 127.0]), DType::Int8), Ok(vec![0x80, 0x7f]));
    assert_eq!(to(longs(&[-2, 3]), DType::Int16), Ok(vec![0xfe, 0xff, 3, 0]));
    for misfit in [0.5, 128.0, f64::NAN, f64::INFINITY] {
        assert_eq!(to(doubles(&[1.0, misfit]), DType::Int8), Err(1), "{misfit}");
    }
    assert_eq!(to(longs(&[-1]), DType::UInt32), Err(0));
    let past_a_tie = (1 << 60) + (1 << 36) + 1;
    for long in [past_a_tie, -past_a_tie, i64::MAX, i64::MIN] {
        assert_eq!(to(longs(&[long]), DType::Float), Ok((long as f32).to_le_bytes().into()));
    }
    assert_eq!(
        to(doubles(&[1e300, 1e-300, f64::NEG_INFINITY]), DType::Half),
        Ok(vec![0, 0x7c, 0, 0, 0, 0xfc])
    );
    assert_eq!(npy::Wide::read(&npy::write(DType::Float, &[0], &[])), Ok(None));
}

#[test]
fn a_number_is_read_whole_or_not_at_all() {
    let spellings = "1024|1,024|1_024|1'024|+1024|0x400|0X400u|1024UL|1024.0|1.024e3|1.024000000000000000e+03|2**10|2 ^ 10|1<<10|\
        1K|1 KB|1KiB|0.5k*2|8x128|4 * 0x100|1024 bytes|1024 个元素";
    for typed in spellings.split('|') {
        assert_eq!(number::whole(typed).map(|it| it.value), Some(1024), "{typed}");
    }
    for typed in
        "|1,5|1.000|1.5|1 024|-1|1e-3|1e30|2**64|1<<64|0x|12ab|1 KKB|1.0001K|1K2|2^3^2|8 +|1e".split('|')
    {
        assert_eq!(number::whole(typed), None, "{typed}");
    }
    for (typed, value) in
        [("0.5f", 0.5), ("0.1%", 0.001), ("2**-2", 0.25), ("-2**15", -32768.0), ("-1K", -1024.0)]
    {
        assert_eq!(number::real(typed), Some(value), "{typed}");
    }
}

#[test]
fn chinese_in_gbk_is_chinese_however_little_there_is() {
    for words in
        ["长", "核数", "搬入", "初始化队列", "每个核处理的数据量，单位：字节", "尾块", "对齐", "计算"]
    {
        let source = format!("int a; // {words}\n");
        assert_eq!(text::decode_as_written(&encoding_rs::GBK.encode(&source).0), Some(source));
    }
}
