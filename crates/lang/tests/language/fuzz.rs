//! Damaged source never makes the compiler or the interpreter panic or hang.
//!
//! `FUZZ_CASES` asks for more cases than the usual few, and `FUZZ_FOLDER` for other files to start from.

use super::{Dice, files_in, run_for};

const PIECES: &str = "( ) [ ] { } < > <<< >> , ; : :: . -> * & && = == ! ~ ? # ## ... \" ' \\ \n#if \n#define \n#endif 0 -1 \
    4294967296 1e99 auto const constexpr static template typename class struct union enum operator this new delete \
    sizeof decltype using namespace typedef return if else for while switch case break void int float half nullptr \
    __aicore__ __global__ GM_ADDR LocalTensor TPipe std AscendC main 中 ； () <> [] {} __construct __take_buffer __run_tiling";

/// Names, and every other character by itself.
fn words(text: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let len =
            if is_name(first) { rest.find(|c| !is_name(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..len]);
        rest = &rest[len..];
    }
    words
}

fn damaged(text: &str, dice: &mut Dice) -> String {
    let (mut words, pieces) = (words(text), PIECES.split(' ').collect::<Vec<_>>());
    for _ in 0..=dice.below(3) {
        let [at, other] = [0, 1].map(|_| dice.below(words.len()));
        // Most damage keeps the brackets paired, or it would never get past their check.
        let kind = |word: &str| {
            word.chars()
                .next()
                .map(|c| (c.is_alphabetic() || c == '_', c.is_ascii_digit(), "(){}[] \n".contains(c)))
        };
        let alike = (other..words.len())
            .chain(0..other)
            .find(|other| kind(words[*other]) == kind(words[at]))
            .unwrap_or(at);
        match dice.below(8) {
            0 => words[at] = "",
            1 => words[at] = dice.pick(&pieces),
            2 => drop(words.splice(at..at, [" ", dice.pick(&pieces), " "])),
            3 => drop(words.splice(at..at, words[other..words.len().min(other + dice.below(12))].to_vec())),
            _ if "(){}[]".contains(words[at]) => {}
            4 => words.swap(at, alike),
            _ => words[at] = words[alike],
        }
    }
    words.concat()
}

#[test]
fn damaged_source_gets_an_answer() {
    let cases = std::env::var("FUZZ_CASES").map_or(600, |cases| cases.parse().unwrap());
    let usual = ["tests/language/programs", "../../tests/kernels/pass"].map(String::from).into();
    let folders: Vec<String> = std::env::var("FUZZ_FOLDER").map_or(usual, |folder| vec![folder]);
    let seeds: Vec<_> = folders.iter().flat_map(|folder| files_in(folder)).collect();
    let (mut clean, mut panicked) = (0, Vec::new());
    for case in 0..cases {
        let mut dice = Dice::new(case);
        let text = damaged(&seeds[dice.below(seeds.len())].1, &mut dice);
        match std::panic::catch_unwind(|| run_for(&text, 8).1) {
            Ok(faults) => {
                clean += u64::from(faults.is_empty());
                let lines = text.lines().count() as u32;
                assert!(
                    faults.iter().all(|fault| !fault.message.zh.is_empty()
                        && fault.place.is_none_or(|place| place.line <= lines)),
                    "{text}"
                );
            }
            Err(_) => panicked.push(text),
        }
    }
    assert!(panicked.is_empty(), "{} cases panic. The first:\n{}", panicked.len(), panicked[0]);
    assert!(
        (cases / 50..cases * 19 / 20).contains(&clean),
        "{clean} of {cases} cases are clean: the damage tests little"
    );
}
