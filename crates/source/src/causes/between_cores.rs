//! What orders the two accesses of a race between cores, by Huawei's page on `CrossCoreSetFlag`.

use ascend_device::Pipe;
use ascend_device::record::{AccessKind, Party, Race, Role, SyncCall, SyncKind};
use ascend_lang::Scan;
use ascend_spec::text::{Text, text};

use super::spelling::has_word;
use super::{Advice, Scene, line_of};

/// The calls of a Matmul object for which its cube core reads the operands or writes C.
const MATMUL_CALLS: [&str; 4] = ["Iterate", "IterateAll", "IterateBatch", "GetTensorC"];

/// Two accesses in the order that they need: what writes comes before what reads or adds.
#[derive(Clone, Copy)]
struct Pair<'a> {
    first: &'a Party,
    second: &'a Party,
    syncs: &'a [SyncCall],
}

/// Whether one party takes in what the other should have written by then.
pub(super) fn may_read_too_early(race: &Race) -> bool {
    race.parties.iter().any(|party| party.kind != AccessKind::Write)
}

/// `None` where the fault's own hint fits.
pub(super) fn advise(scene: Scene, race: &Race) -> Option<Advice> {
    let [one, other] = &race.parties;
    let is_in_order = one.kind == AccessKind::Write || other.kind == AccessKind::Read;
    let [first, second] = if is_in_order { [one, other] } else { [other, one] };
    let pair = Pair { first, second, syncs: &race.syncs };
    if race.parties.iter().any(|party| party.is_cached() && party.kind == AccessKind::Write) {
        return None;
    }
    if second.kind == AccessKind::Write && first.site.line == second.site.line {
        return Some(pair.same_place().into());
    }
    if let Some(hint) = pair.with_matmul(scene) {
        return Some(hint.into());
    }
    if !scene.setup.scenario.chip().arch.is_split() {
        return None;
    }
    let advice = pair.flawed_flag().or_else(|| pair.flawed_barrier());
    Some(advice.unwrap_or_else(|| pair.purpose().then(&pair.remedy()).into()))
}

fn kind_of(party: &Party) -> Text {
    match party.site.instance.role {
        Role::Cube => Text::new("the cube core", "Cube 核"),
        _ => Text::new("the vector core", "Vector 核"),
    }
}

impl<'a> Pair<'a> {
    fn is_in_one_block(self) -> bool {
        self.first.site.instance.block == self.second.site.instance.block
    }

    fn cubes(self) -> usize {
        [self.first, self.second].iter().filter(|party| party.site.instance.role == Role::Cube).count()
    }

    /// The `modeId` of a flag that leads from the one core to the other.
    fn mode(self) -> Option<u8> {
        match (self.is_in_one_block(), self.cubes()) {
            (true, 1) => Some(2),
            (true, _) => Some(1),
            (false, 1) => None,
            (false, _) => Some(0),
        }
    }

    fn calls_of(self, party: &'a Party) -> impl Iterator<Item = &'a SyncCall> {
        self.syncs.iter().filter(|call| call.site.instance == party.site.instance)
    }

    /// Two cores write the same elements in the same line.
    fn same_place(self) -> Text {
        if self.is_in_one_block() {
            return Text::new(
                "Both vector cores of a block run this line. Split the work by GetSubBlockIdx(), or let only one of them write.",
                "同一个 Block 的两个 Vector 核都会执行这一行。请按 GetSubBlockIdx() 划分任务，或只让其中一个核写入。",
            );
        }
        Text::new(
            "Give each core its own elements: its offset has to follow from GetBlockIdx(), and its copy has to end where the next core's share starts, which a length rounded up to 32 bytes does not. To sum the cores' results, let one core clear the elements, call SyncAll, and then add with SetAtomicAdd.",
            "请让每个核只写属于自己的元素：偏移须由 GetBlockIdx() 算出，搬运也不能越过下一个核分片的起点（长度向上对齐到 32 字节时就会越过）。若要累加各核的结果，请只由一个核清零，调用 SyncAll 之后再用 SetAtomicAdd 累加。",
        )
    }

    /// A cube core that serves a Matmul object runs none of the kernel's own code, so it can set no flag.
    fn with_matmul(self, scene: Scene) -> Option<Text> {
        let [cube, vector] = match self.first.site.instance.role {
            Role::Cube => [self.first, self.second],
            _ => [self.second, self.first],
        };
        let is_served = self.mode() == Some(2)
            && MATMUL_CALLS.iter().any(|call| has_word(scene.setup, cube.site.line, call))
            && scene.setup.sources.iter().any(|file| Scan::of(&file.text).has("REGIST_MATMUL_OBJ"));
        if !is_served {
            return None;
        }
        let call = line_of(cube.site);
        let own = line_of(vector.site);
        let pipe = vector.pipe.name();
        Some(match cube.kind {
            AccessKind::Read => text!(
                "The Matmul call in line {call} reads its operands on the cube core. If line {own} writes one for it, let that end first with `PipeBarrier<PIPE_ALL>()`, or the event {pipe}_S, before the call. If it changes one afterwards, an IterateAll<false> needs its WaitIterateAll before line {own}.",
                "第 {call} 行的 Matmul 调用在 Cube 核上读取操作数。如果第 {own} 行是在为它准备操作数，请在调用之前用 `PipeBarrier<PIPE_ALL>()` 或 {pipe}_S 标志等待写入完成；如果是在调用之后改写操作数，IterateAll<false> 须在第 {own} 行之前调用 WaitIterateAll。"
            ),
            _ => text!(
                "The Matmul call in line {call} writes C on the cube core. After an IterateAll<false>, call WaitIterateAll before line {own}. If line {own} comes before the call, let it end first with `PipeBarrier<PIPE_ALL>()`, or the event {pipe}_S.",
                "第 {call} 行的 Matmul 调用在 Cube 核上写出 C。IterateAll<false> 之后，须在第 {own} 行之前调用 WaitIterateAll；如果第 {own} 行在调用之前执行，请先用 `PipeBarrier<PIPE_ALL>()` 或 {pipe}_S 标志等待它完成。"
            ),
        })
    }

    fn purpose(self) -> Text {
        match self.second.kind {
            AccessKind::AtomicAdd => Text::new(
                "The clearing has to end before any core's first atomic write.",
                "初始化必须在任何核的第一次原子写入之前完成。",
            ),
            AccessKind::Write => Text::new(
                "Give each core its own elements, or order the two.",
                "请让每个核只写属于自己的元素，或为两者建立顺序。",
            ),
            AccessKind::Read if self.is_in_one_block() => Text::default(),
            AccessKind::Read => Text::new(
                "Unless a core is meant to read another's results, check its offset and length.",
                "如果本意不是读取其他核的结果，请检查偏移和长度。",
            ),
        }
    }

    /// For two accesses that nothing has tried to order.
    fn remedy(self) -> Text {
        let first = line_of(self.first.site);
        let second = line_of(self.second.site);
        let barrier = |form: &str| {
            text!(
                "Let every core call `{form}` after line {first} has run and before line {second} does.",
                "请让所有核在执行完第 {first} 行之后、执行第 {second} 行之前调用 `{form}`。"
            )
        };
        match self.mode() {
            Some(0) if self.cubes() == 0 => barrier("SyncAll()"),
            Some(mode) if self.first.pipe != Pipe::S => flag_between(mode, self.first, self.second),
            _ if self.cubes() == 0 => barrier("SyncAll()"),
            _ => barrier("SyncAll<false>()"),
        }
    }

    /// `SyncAll` as it is by default joins only the vector cores.
    fn flawed_barrier(self) -> Option<Advice> {
        let call = self.syncs.iter().find(|call| call.kind == SyncKind::VectorBarrier && self.cubes() > 0)?;
        let line = line_of(call.site);
        let why = text!(
            "The SyncAll in line {line} leaves the cube cores out.",
            "第 {line} 行的 SyncAll 不包括 Cube 核。"
        );
        Some(Advice { hint: why.then(&self.remedy()), line: call.site.line })
    }

    /// The flags that the core of `party` sets, each with its mode and its pipe.
    fn sets_of(self, party: &'a Party) -> impl Iterator<Item = (&'a SyncCall, u8, Pipe)> {
        self.calls_of(party).filter_map(|call| match call.kind {
            SyncKind::CoreSet { mode, pipe } => Some((call, mode, pipe)),
            _ => None,
        })
    }

    /// The set that follows the access of `party`, unless one that follows it is on the access's own pipe. A set in a
    /// later line follows it in each round of a loop, though this round may not have come to it yet.
    fn set_on_another_pipe(self, party: &'a Party) -> Option<Advice> {
        let has_followed = |call: &SyncCall| call.site.step > party.site.step;
        let follows = |call: &SyncCall| has_followed(call) || call.site.line > party.site.line;
        if party.pipe == Pipe::S
            || self.sets_of(party).any(|(call, _, pipe)| pipe == party.pipe && follows(call))
        {
            return None;
        }
        let sets = self.sets_of(party).filter(|(call, ..)| has_followed(call));
        let (set, mode, pipe) = sets.min_by_key(|(call, ..)| call.site.step)?;
        let line = line_of(set.site);
        let pipe = pipe.name();
        let own = party.pipe.name();
        let access = party.site.call.name();
        let hint = text!(
            "Line {line} sets its flag on PIPE_{pipe}, so it does not wait for {access}, which runs on {own}. Make it `CrossCoreSetFlag<{mode}, PIPE_{own}>(id)`.",
            "第 {line} 行在 PIPE_{pipe} 上置位标志，不会等待运行在 {own} 上的 {access}。请改为 `CrossCoreSetFlag<{mode}, PIPE_{own}>(id)`。"
        );
        Some(Advice { hint, line: set.site.line })
    }

    /// A flag between the two cores, and why it does not order the two accesses.
    fn flawed_flag(self) -> Option<Advice> {
        let Self { first, second, .. } = self;
        // The second core's flag is the one that frees the bytes for the next round.
        let has_waited = self
            .calls_of(first)
            .any(|call| matches!(call.kind, SyncKind::CoreWait(_)) && call.first_step < first.site.step);
        let back = || self.set_on_another_pipe(second).filter(|_| has_waited);
        if let Some(advice) = self.set_on_another_pipe(first).or_else(back) {
            return Some(advice);
        }
        let advice = |hint: Text, call: &SyncCall| Some(Advice { hint, line: call.site.line });
        let access = first.site.call.name();
        let first_line = line_of(first.site);
        let second_line = line_of(second.site);

        let on_its_pipe =
            self.sets_of(first).filter(|(.., pipe)| *pipe == first.pipe || first.pipe == Pipe::S);
        let (set, mode, _) = on_its_pipe.min_by_key(|(call, ..)| call.site.step < first.site.step)?;
        let line = line_of(set.site);
        let reaches = match self.mode() {
            Some(2) => mode >= 2,
            Some(1) => mode <= 1,
            wanted => wanted == Some(mode),
        };
        if !reaches {
            let why = text!(
                "The flag of line {line} has mode {mode}, which does not lead from the one core to the other.",
                "第 {line} 行的标志是模式 {mode}，不能从其中一个核通知到另一个核。"
            );
            return advice(why.then(&self.remedy()), set);
        }

        let waits = || {
            self.calls_of(second).filter_map(|call| match call.kind {
                SyncKind::CoreWait(pipe) if call.first_step < second.site.step => Some((call, pipe)),
                _ => None,
            })
        };
        let needed = second.pipe.name();
        if waits().all(|(_, pipe)| pipe != Pipe::S && pipe != second.pipe) {
            let Some((wait, pipe)) = waits().last() else {
                let hint = text!(
                    "Line {line} sets a flag, but the other core has not waited for it. Put its `CrossCoreWaitFlag(id)` before line {second_line}.",
                    "第 {line} 行置位了标志，但另一个核还没有等待它。请把对应的 `CrossCoreWaitFlag(id)` 放在第 {second_line} 行之前。"
                );
                return advice(hint, set);
            };
            let line = line_of(wait.site);
            let pipe = pipe.name();
            let hint = text!(
                "The wait in line {line} holds only {pipe}, but line {second_line} runs on {needed}. Make it `CrossCoreWaitFlag<{mode}, PIPE_{needed}>(id)`.",
                "第 {line} 行的等待只阻塞 {pipe}，而第 {second_line} 行运行在 {needed} 上。请改为 `CrossCoreWaitFlag<{mode}, PIPE_{needed}>(id)`。"
            );
            return advice(hint, wait);
        }
        if set.first_step > first.site.step {
            return None;
        }
        let hint = text!(
            "The flag of line {line} was set before this {access}, so it does not stand for it. If line {first_line} refills what line {second_line} may still be using, a flag has to go back: `CrossCoreSetFlag<{mode}, PIPE_{needed}>(id)` after line {second_line}, with another id, and its CrossCoreWaitFlag before each refill. Otherwise move the set after line {first_line}.",
            "第 {line} 行的标志在这次 {access} 之前就已置位，不能代表它已经完成。如果第 {first_line} 行是在复用第 {second_line} 行可能仍在使用的空间，就需要反向同步：在第 {second_line} 行之后用另一个 ID 调用 `CrossCoreSetFlag<{mode}, PIPE_{needed}>(id)`，并在每次复用之前调用对应的 CrossCoreWaitFlag。否则，请把置位移到第 {first_line} 行之后。"
        );
        advice(hint, set)
    }
}

fn flag_between(mode: u8, first: &Party, second: &Party) -> Text {
    let pipe = first.pipe.name();
    let after = line_of(first.site);
    let before = line_of(second.site);
    let setter = kind_of(first);
    let waiter = kind_of(second);
    let flag = text!(
        "Let {setter} call `CrossCoreSetFlag<{mode}, PIPE_{pipe}>(id)` after line {after}, and {waiter} `CrossCoreWaitFlag(id)` before line {before}.",
        "请让{setter}在第 {after} 行之后调用 `CrossCoreSetFlag<{mode}, PIPE_{pipe}>(id)`，{waiter}在第 {before} 行之前调用 `CrossCoreWaitFlag(id)`。"; setter, waiter
    );
    let others = match (mode, first.site.instance.role) {
        (0, _) => Text::new("Every cube core has to set it.", "所有 Cube 核都必须置位。"),
        (_, Role::Cube) => {
            Text::new("Each vector core of the block has to wait.", "该 Block 的每个 Vector 核都必须等待。")
        }
        _ => {
            Text::new("Each vector core of the block has to set it.", "该 Block 的每个 Vector 核都必须置位。")
        }
    };
    flag.then(&others)
}
