//! Seeded choices, and patterns of C++ whose gaps they fill.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: usize, program: usize) -> Self {
        Self(Pcg32::new(seed as u64, program as u64))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// So many different ones, in any order.
    pub fn some<T: Copy>(&mut self, count: usize, choices: &[T]) -> Vec<T> {
        let mut left = choices.to_vec();
        (0..count.min(choices.len())).map(|_| left.swap_remove(self.below(left.len()))).collect()
    }

    /// Each `@9` becomes a number below 9, and each `«a¦b»` one of its parts.
    pub fn fill(&mut self, pattern: &str) -> String {
        let mut text = String::from(pattern);
        while let Some(close) = text.find('»') {
            let open = text[..close].rfind('«').expect("the marks are paired");
            let parts: Vec<&str> = text[open + '«'.len_utf8()..close].split('¦').collect();
            let chosen = String::from(self.pick(&parts));
            text.replace_range(open..close + '»'.len_utf8(), &chosen);
        }
        while let Some(at) = text.find('@') {
            let end = at + 1 + text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
            let number = self.below(text[at + 1..end].parse().expect("a bound follows"));
            text.replace_range(at..end, &number.to_string());
        }
        text
    }

    /// So many of the lines of `patterns`, filled, and each followed by `after`.
    pub fn lines(&mut self, count: usize, patterns: &str, after: &str) -> String {
        let patterns: Vec<&str> = patterns.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let line = |_| {
            let pattern = self.pick(&patterns);
            self.fill(&format!("{{ {pattern} }} {after}\n"))
        };
        (0..count).map(line).collect()
    }

    /// A program of `declarations`, whose `run` has `locals` and then `statements`.
    pub fn program(&mut self, declarations: &str, locals: &str, statements: &str) -> String {
        self.fill(&format!("{declarations}\nvoid run() {{\n{locals}\n{statements}}}\n"))
    }
}
