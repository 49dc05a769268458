//! What each line of a kernel's source has cost, summed over the cores of one kind.

use alloc::vec::Vec;

use crate::chip::{Pipe, Role};
use crate::opcode::Call;
use crate::site::Line;

const PIPES: usize = Pipe::ALL.len();

/// One line on one kind of core. All times are in cycles.
#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub line: Line,
    pub is_on_cube: bool,
    /// By [`Pipe`]: the time in which the line's instructions are under way.
    pub busy: [f64; PIPES],
    /// By [`Pipe`]: the time in which a queue, flag or barrier of this line keeps the pipe idle.
    pub waited: [f64; PIPES],
    /// The parts of the scalar unit's busy time that go to single elements, and to arithmetic and branches.
    pub scalar_accesses: f64,
    pub scalar_code: f64,
    pub copies: Copies,
    /// It gives a queue only one buffer.
    pub has_single_buffer: bool,
}

impl Account {
    #[inline(always)]
    pub(crate) fn charge(&mut self, call: Call, pipe: Pipe, cycles: f64) {
        self.busy[pipe as usize] += cycles;
        if matches!(call, Call::Scalar) {
            self.scalar_code += cycles;
        } else if call.accesses_an_element() {
            self.scalar_accesses += cycles;
        }
    }
}

/// A line's transfers to and from GM.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Copies {
    pub count: u64,
    pub bytes: u64,
    /// The contiguous stretches of GM that they touch.
    pub rows: u64,
    /// Those whose long rows do not all begin on a line of GM, or whose short ones are not whole data blocks apart.
    pub unaligned: u64,
    /// What they would take at their path's best rate.
    pub at_peak: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// How many launches it covers.
    pub launches: u32,
    accounts: Vec<Account>,
    /// By file, line number and kind of core: one more than the account's index, or 0.
    places: Vec<Vec<[u32; 2]>>,
}

impl Ledger {
    /// In the order in which the lines were first reached.
    pub fn accounts(&self) -> &[Account] {
        &self.accounts
    }

    #[inline]
    pub(crate) fn account(&mut self, line: Line, role: Role) -> &mut Account {
        let is_on_cube = role == Role::Cube;
        let known = self.places.get(line.file()).and_then(|lines| lines.get(line.number() as usize));
        match known.map_or(0, |kinds| kinds[usize::from(is_on_cube)]) {
            0 => self.open(line, is_on_cube),
            place => &mut self.accounts[place as usize - 1],
        }
    }

    /// Makes the accounts those of `factor` times as many blocks.
    pub(super) fn scale(&mut self, factor: f64) {
        for Account { busy, waited, scalar_accesses, scalar_code, copies, .. } in &mut self.accounts {
            for cycles in
                busy.iter_mut().chain(waited).chain([scalar_accesses, scalar_code, &mut copies.at_peak])
            {
                *cycles *= factor;
            }
            for count in [&mut copies.count, &mut copies.bytes, &mut copies.rows, &mut copies.unaligned] {
                *count = (*count as f64 * factor) as u64;
            }
        }
    }

    #[cold]
    fn open(&mut self, line: Line, is_on_cube: bool) -> &mut Account {
        let number = line.number() as usize;
        self.places.resize_with(self.places.len().max(line.file() + 1), Vec::new);
        let lines = &mut self.places[line.file()];
        lines.resize(lines.len().max(number + 1), [0; 2]);
        let index = self.accounts.len();
        lines[number][usize::from(is_on_cube)] = index as u32 + 1;
        self.accounts.push(Account {
            line,
            is_on_cube,
            busy: [0.0; PIPES],
            waited: [0.0; PIPES],
            scalar_accesses: 0.0,
            scalar_code: 0.0,
            copies: Copies::default(),
            has_single_buffer: false,
        });
        &mut self.accounts[index]
    }
}
