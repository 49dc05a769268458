//! Follows an element back through a tape, lane by lane, and makes its [`Graph`].
//!
//! A node is made with the value that the tape has for it, and is given its operands later. One whose operands cannot
//! be had stays a leaf, so a graph is true however early it is cut off.

use alloc::{collections::BTreeMap, collections::VecDeque, rc::Rc, vec, vec::Vec};

use ascend_device::DType;
use ascend_device::isa::{Op, RoundMode};
use ascend_device::record::ScalarStep;
use ascend_device::record::tape::{Area, Feed, Flow, Lanewise, Place, Reduction};
use ascend_reference::exact::{Family, Function};

use super::graph::{Fold, Graph, Id, Leaf, Node, Part, Rule, is_same};
use super::history::{History, ScalarSource, Spot};

pub(super) const MOST_NODES: usize = 400_000;
/// How many of the latest loads of one value are tried as a scalar's source.
const MOST_SCALAR_SOURCES: usize = 4;
const MOST_TWIN_SOURCES: usize = 16;
/// An `f64` that ends in so many zeros has at most 3 significant bits.
const ZEROS_OF_A_CONSTANT: u32 = 50;

/// Where a read ends up, once the copies on its way are seen through.
enum Origin {
    Written(Spot),
    /// The last copy on the way has read it at this address, which nothing on the tape has written.
    Unwritten {
        area: Area,
        address: u64,
        reader: usize,
    },
}

pub(super) struct Follower {
    pub history: Rc<History>,
    pub nodes: Vec<Node>,
    known: BTreeMap<(Spot, Option<DType>), Id>,
    /// What the elements of a library function's row have in common, by the call's first entry and the row.
    pub rows: BTreeMap<(usize, u64), Vec<Id>>,
    /// The nodes that have no operands yet, the nearest to the element first.
    open: VecDeque<(Id, Spot)>,
    root: Id,
    most_nodes: usize,
}

impl Follower {
    /// For the element that the tape leaves at `address`. `None` if nothing on it writes there.
    pub fn new(
        history: Rc<History>,
        area: Area,
        address: u64,
        dtype: DType,
        most_nodes: usize,
    ) -> Option<Self> {
        let store = history.writer(area, address, history.end())?;
        let value = history.value(store, dtype)?;
        let mut follower = Self {
            history,
            nodes: Vec::new(),
            known: BTreeMap::new(),
            rows: BTreeMap::new(),
            open: VecDeque::new(),
            root: 0,
            most_nodes,
        };
        follower.root = follower.read_spot(store, dtype)?;
        if follower.nodes[follower.root].time != store.time {
            let operands = vec![follower.root];
            let copy = follower.node(Rule::Map(Function::SAME), value, Some(dtype), store.time);
            follower.root = follower.add(Node { operands, ..copy });
        }
        Some(follower)
    }

    /// Adds about so many nodes. Returns whether the graph is finished.
    pub fn advance(&mut self, nodes: usize) -> bool {
        let enough = self.nodes.len().saturating_add(nodes.max(1));
        while self.nodes.len() < enough.min(self.most_nodes) {
            let Some((id, spot)) = self.open.pop_front() else { return true };
            if self.expand(id, spot).is_none() {
                self.nodes[id].operands.clear();
            }
        }
        self.nodes.len() >= self.most_nodes
    }

    pub fn into_graph(self) -> Graph {
        Graph::new(self.nodes, self.root)
    }

    pub fn node(&self, rule: Rule, value: f64, dtype: Option<DType>, time: usize) -> Node {
        let entry = self.history.entry(time);
        Node {
            rule,
            operands: Vec::new(),
            value,
            dtype,
            name: entry.site.call.name(),
            site: entry.site,
            time,
            call_number: entry.call_number,
            part: Part::Own,
            mode: RoundMode::Rint,
            modes: 0,
            replaces: None,
        }
    }

    pub fn add(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn leaf(&mut self, leaf: Leaf, value: f64, dtype: Option<DType>, time: usize) -> Id {
        self.add(self.node(Rule::Leaf(leaf), value, dtype, time))
    }

    /// The node of what the entry at `spot` has computed.
    fn computed(&mut self, spot: Spot, value: f64, dtype: Option<DType>) -> Id {
        if let Some(id) = self.known.get(&(spot, dtype)) {
            return *id;
        }
        let id = self.leaf(Leaf::Lost, value, dtype, spot.time);
        self.known.insert((spot, dtype), id);
        self.open.push_back((id, spot));
        id
    }

    fn origin(&self, mut spot: Spot) -> Origin {
        loop {
            let entry = self.history.entry(spot.time);
            let source = match &entry.flow {
                Flow::Copy(from) => Some((from, spot.offset)),
                Flow::Permutation { from, size, indices } => indices
                    .get((spot.offset / size) as usize)
                    .map(|index| (from, u64::from(*index) * size + spot.offset % size)),
                _ => None,
            };
            let source = source.and_then(|(from, offset)| Some((from.area, from.address(offset)?)));
            let Some((area, address)) = source else { return Origin::Written(spot) };
            match self.history.writer(area, address, spot.time) {
                Some(earlier) => spot = earlier,
                None => return Origin::Unwritten { area, address, reader: spot.time },
            }
        }
    }

    fn unwritten(&mut self, area: Area, address: u64, value: f64, dtype: DType, reader: usize) -> Id {
        let leaf = match area {
            _ if self.history.has_lost(area, address) => Leaf::Lost,
            Area::Gm(allocation) => Leaf::Input { allocation, index: address / dtype.size() },
            Area::Ub(_) => Leaf::NeverWritten,
        };
        self.leaf(leaf, value, Some(dtype), reader)
    }

    fn read_spot(&mut self, spot: Spot, dtype: DType) -> Option<Id> {
        if let Some(id) = self.known.get(&(spot, Some(dtype))) {
            return Some(*id);
        }
        let value = self.history.value(spot, dtype)?;
        let id = match self.origin(spot) {
            Origin::Unwritten { area, address, reader } => {
                self.unwritten(area, address, value, dtype, reader)
            }
            Origin::Written(origin) => match self.history.value(origin, dtype) {
                Some(own) if is_same(own, value) => self.computed(origin, value, Some(dtype)),
                // The host has changed it between two launches.
                Some(_) => self.leaf(Leaf::Unfollowed, value, Some(dtype), spot.time),
                None => self.leaf(Leaf::Lost, value, Some(dtype), spot.time),
            },
        };
        self.known.insert((spot, Some(dtype)), id);
        Some(id)
    }

    /// The element at `address`, of which the entry `reader` has kept the `value`.
    fn read_known(&mut self, area: Area, address: u64, value: f64, dtype: DType, reader: usize) -> Id {
        let Some(spot) = self.history.writer(area, address, reader) else {
            return self.unwritten(area, address, value, dtype, reader);
        };
        let id = self.read_spot(spot, dtype);
        let leaf = if id.is_some() { Leaf::Unfollowed } else { Leaf::Lost };
        id.filter(|id| is_same(self.nodes[*id].value, value))
            .unwrap_or_else(|| self.leaf(leaf, value, Some(dtype), reader))
    }

    /// One lane of a source of the entry `reader`.
    pub fn read(&mut self, feed: &Feed, lane: u64, reader: usize) -> Option<Id> {
        match feed {
            Feed::Tensor(place, dtype) => self.read_lane(place, *dtype, lane, reader),
            Feed::Scalar(bits, dtype) => {
                Some(self.scalar(dtype.get(&bits.to_le_bytes(), 0)?, Some(*dtype), reader))
            }
            Feed::Absent | Feed::Packed => None,
        }
    }

    fn read_lane(&mut self, place: &Place, dtype: DType, lane: u64, reader: usize) -> Option<Id> {
        let history = self.history.clone();
        let before = reader.saturating_sub(history.entry(reader).siblings.into());
        let address = place.address(lane * dtype.size())?;
        let Some(spot) = history.writer(place.area, address, before) else {
            let is_lost = history.has_lost(place.area, address);
            return (!is_lost).then(|| self.leaf(Leaf::NeverWritten, f64::NAN, Some(dtype), reader));
        };
        let id = self.read_spot(spot, dtype)?;
        let first = place.address(0)?;
        let is_overtaken = || history.writer(place.area, first, before).is_some_and(|it| it.time > spot.time);
        if lane == 0 || history.entry(spot.time).written.offset(first).is_none() || !is_overtaken() {
            return Some(id);
        }
        let leftover = self.node(Rule::Leftover, self.nodes[id].value, Some(dtype), spot.time);
        Some(self.add(Node { operands: vec![id], ..leftover }))
    }

    /// The load or the operation at `time`, which has given `value`.
    fn scalar_source(&mut self, (time, loaded_as): ScalarSource, value: f64) -> Option<Id> {
        let history = self.history.clone();
        match &history.entry(time).flow {
            Flow::Scalar(step) => Some(self.computed(Spot { time, offset: 0 }, value, step.dtype)),
            _ => self.loaded(time, value, loaded_as?),
        }
    }

    fn matched(&mut self, readings: Vec<Id>, user: usize) -> Id {
        let Node { value, dtype, .. } = self.nodes[readings[0]];
        self.add(Node { operands: readings, ..self.node(Rule::Match, value, dtype, user) })
    }

    /// The operands of a difference or a quotient of two equal scalars, which are surely not the same one.
    fn twins(&mut self, value: f64, user: usize) -> Option<Vec<Id>> {
        let history = self.history.clone();
        let line = |source: &ScalarSource| history.entry(source.0).site.line;
        let mut sources = history.scalar_sources(value, user).take(MOST_TWIN_SOURCES);
        let latest = sources.next()?;
        // A running sum that has stopped moving is one variable.
        let before = sources.enumerate().find(|(number, source)| {
            line(source) != line(&latest) || (*number == 0 && !self.feeds_itself(latest.0, value))
        });
        let latest = self.scalar_source(latest, value)?;
        let (first, second) = match before.and_then(|(_, source)| self.scalar_source(source, value)) {
            Some(before) => (before, latest),
            None => (latest, self.leaf(Leaf::Constant, value, self.nodes[latest].dtype, user)),
        };
        Some(vec![self.matched(vec![first, second], user), self.matched(vec![second, first], user)])
    }

    fn feeds_itself(&self, time: usize, value: f64) -> bool {
        matches!(&self.history.entry(time).flow, Flow::Scalar(step) if step.operands.contains(&value))
    }

    /// A scalar that the entry `user` is given. Scalar code is followed by its values: a scalar comes from the latest
    /// load or operation of its core that has given the same one.
    fn scalar(&mut self, value: f64, dtype: Option<DType>, user: usize) -> Id {
        let history = self.history.clone();
        let mut sources = history.scalar_sources(value, user).take(MOST_SCALAR_SOURCES);
        if let Some(source) = sources.find_map(|source| self.scalar_source(source, value)) {
            // Constants such as 0 and 1 are also what rounding often leaves.
            let could_be_constant =
                value.is_finite() && value.to_bits().trailing_zeros() >= ZEROS_OF_A_CONSTANT;
            return if could_be_constant { self.matched(vec![source], user) } else { source };
        }
        // All arithmetic on floats is on the tape. Integers are not, and a bfloat16 is often made from its bits.
        let would_be_on_tape = matches!(dtype, None | Some(DType::Float | DType::Half));
        let is_constant = would_be_on_tape || !history.has_loaded(user);
        self.leaf(if is_constant { Leaf::Constant } else { Leaf::ScalarCode }, value, dtype, user)
    }

    /// What the load at `time` has read, unless that was written as another type.
    fn loaded(&mut self, time: usize, value: f64, dtype: DType) -> Option<Id> {
        let history = self.history.clone();
        let Flow::Load(from) = &history.entry(time).flow else {
            let reduction = history.last_reduction(time)?;
            let Flow::Reduction(Reduction { dtype: own, value_offset, .. }) = history.entry(reduction).flow
            else {
                return None;
            };
            let spot = Spot { time: reduction, offset: value_offset };
            let is_it = own == dtype && history.value(spot, dtype).is_some_and(|own| is_same(own, value));
            return is_it.then(|| self.computed(spot, value, Some(dtype)));
        };
        let address = from.address(0)?;
        let origin = history.writer(from.area, address, time).map(|spot| self.origin(spot));
        let own_type = match origin {
            Some(Origin::Written(spot)) => written_type(&history.entry(spot.time).flow),
            _ => None,
        };
        own_type
            .is_none_or(|own| own == dtype)
            .then(|| self.read_known(from.area, address, value, dtype, time))
    }

    fn read_all(&mut self, feeds: &[Feed], lane: u64, reader: usize) -> Option<Vec<Id>> {
        feeds.iter().map(|feed| self.read(feed, lane, reader)).collect()
    }

    pub fn set(&mut self, id: Id, rule: Rule, operands: Vec<Id>) -> Option<()> {
        self.nodes[id].rule = rule;
        self.nodes[id].operands = operands;
        Some(())
    }

    pub fn end_at(&mut self, id: Id, leaf: Leaf) -> Option<()> {
        self.set(id, Rule::Leaf(leaf), Vec::new())
    }

    /// Gives a node its rule and its operands. `None` if one of those is lost.
    fn expand(&mut self, id: Id, Spot { time, offset }: Spot) -> Option<()> {
        let history = self.history.clone();
        let entry = history.entry(time);
        let Node { value, dtype, .. } = self.nodes[id];
        if let Flow::Scalar(step) = &entry.flow {
            return self.expand_scalar(id, step, time);
        }
        let dtype = dtype?;
        let lane = offset / dtype.size();
        let is_as_written = written_type(&entry.flow).is_none_or(|own| own == dtype);
        match &entry.flow {
            Flow::Padding => self.end_at(id, Leaf::Padding),
            Flow::Counted => self.end_at(id, Leaf::Constant),
            Flow::Lanewise(Lanewise { op: Op::Duplicate, .. }) if !is_as_written => {
                self.end_at(id, Leaf::Constant)
            }
            _ if !is_as_written || !offset.is_multiple_of(dtype.size()) => self.end_at(id, Leaf::Unfollowed),
            Flow::Lanewise(lanewise) => self.expand_lane(id, lanewise, lane, time),
            Flow::Reduction(reduction) => self.expand_reduction(id, reduction, offset, time),
            Flow::Library(output) => self.expand_library(id, output, lane, time),
            Flow::Selection { feeds, mask, picks, .. } => {
                let (bit, is_first) = *picks.get(lane as usize)?;
                let condition = mask.as_ref().and_then(|mask| self.comparison(mask, bit, time));
                if let Some((condition, sides)) = condition.zip(self.read_all(feeds, lane, time)) {
                    return self.set(id, Rule::Select, [vec![condition], sides].concat());
                }
                let picked = self.read(feeds.get(usize::from(!is_first))?, lane, time)?;
                self.set(id, Rule::Map(Function::SAME), vec![picked])
            }
            Flow::Atomic { op, from, held, .. } => {
                let address = entry.written.address(offset)?;
                let held = self.read_known(entry.written.area, address, dtype.get(held, lane)?, dtype, time);
                let added = self.read_lane(from, dtype, lane, time)?;
                self.nodes[id].replaces = Some(0);
                self.nodes[id].name = if *op == Op::Add { "+" } else { op.api_name() };
                self.set(id, Rule::Map(Function::of(*op, dtype)?), vec![held, added])
            }
            Flow::Store => {
                let source = self.scalar(value, Some(dtype), time);
                // Unlike an instruction's scalar, what is stored is seldom a constant.
                if self.nodes[source].leaf() == Some(Leaf::Constant)
                    && value != 0.0
                    && history.has_loaded(time)
                {
                    return self.end_at(id, Leaf::ScalarCode);
                }
                self.set(id, Rule::Map(Function::SAME), vec![source])
            }
            _ => self.end_at(id, Leaf::Unfollowed),
        }
    }

    fn expand_scalar(&mut self, id: Id, step: &ScalarStep, time: usize) -> Option<()> {
        let Some((function, count)) = Function::of_scalar(step.operation) else {
            return self.end_at(id, Leaf::ScalarCode);
        };
        let is_conversion = function.family == Family::Conversion;
        let dtype = step.dtype.filter(|_| !is_conversion);
        let [left, right] = step.operands;
        let has_twins = matches!(step.operation, "-" | "/") && left == right;
        let operands = has_twins.then(|| self.twins(left, time)).flatten().unwrap_or_else(|| {
            step.operands[..count].iter().map(|operand| self.scalar(*operand, dtype, time)).collect()
        });
        let node = &mut self.nodes[id];
        node.name = step.operation;
        if node.is_integer() {
            node.mode = RoundMode::Trunc;
            return self.set(id, Rule::Whole, operands);
        }
        self.set(id, Rule::Map(function), operands)
    }

    fn expand_lane(&mut self, id: Id, lanewise: &Lanewise, lane: u64, time: usize) -> Option<()> {
        let &Lanewise { op, dtype, ref feeds, mode, modes } = lanewise;
        let (Feed::Tensor(_, from) | Feed::Scalar(_, from)) = *feeds.first()? else { return None };
        let Some(function) = Function::of(op, from) else { return self.end_at(id, Leaf::Unfollowed) };
        let mut operands = self.read_all(feeds, lane, time)?;
        let to_whole = !from.is_integer() && (dtype.is_integer() || (op == Op::Cast && from == dtype));
        if to_whole && op != Op::Cast {
            operands = vec![self.inner(Rule::Map(function), op.api_name(), operands, time)];
        }
        let address = self.history.entry(time).written.address(lane * dtype.size());
        let is_replaced = |feed: &Feed| match feed {
            Feed::Tensor(place, own) => *own == dtype && place.address(lane * dtype.size()) == address,
            _ => false,
        };
        let node = &mut self.nodes[id];
        node.replaces = feeds.iter().position(is_replaced).filter(|_| !to_whole).map(|number| number as u8);
        if op == Op::Cast {
            node.mode = mode;
            node.modes = modes;
        }
        self.set(id, if to_whole { Rule::Whole } else { Rule::Map(function) }, operands)
    }

    fn expand_reduction(&mut self, id: Id, reduction: &Reduction, offset: u64, time: usize) -> Option<()> {
        let fold = match reduction.op {
            _ if offset % reduction.result_bytes != reduction.value_offset => None,
            Op::ReduceSum | Op::WholeReduceSum | Op::BlockReduceSum | Op::PairReduceSum => Some(Fold::Sum),
            Op::Sum | Op::RowSum => Some(Fold::Sum),
            Op::Mean | Op::RowMean => Some(Fold::Mean),
            Op::RowProduct => Some(Fold::Product),
            Op::ReduceMax | Op::WholeReduceMax | Op::BlockReduceMax | Op::RowMax | Op::RowAny => {
                Some(Fold::Max)
            }
            Op::ReduceMin | Op::WholeReduceMin | Op::BlockReduceMin | Op::RowMin | Op::RowAll => {
                Some(Fold::Min)
            }
            _ => None,
        };
        let Some(fold) = fold else { return self.end_at(id, Leaf::Unfollowed) };
        let lanes = reduction.groups.get((offset / reduction.result_bytes) as usize)?.iter();
        let operands: Option<_> =
            lanes.map(|lane| self.read(&reduction.feed, (*lane).into(), time)).collect();
        self.set(id, Rule::Fold(fold), operands?)
    }

    /// The comparison that has set a bit of a mask, if one has.
    fn comparison(&mut self, mask: &Place, bit: u32, reader: usize) -> Option<Id> {
        let history = self.history.clone();
        let byte = history.writer(mask.area, mask.address((bit / 8).into())?, reader)?;
        let Origin::Written(spot) = self.origin(byte) else { return None };
        let entry = history.entry(spot.time);
        let Flow::Comparison { mode, feeds, bits } = &entry.flow else { return None };
        let lane = bits.binary_search(&(8 * spot.offset as u32 + bit % 8)).ok()?;
        let operands = self.read_all(feeds, lane as u64, spot.time)?;
        let value = (entry.bytes.get(spot.offset as usize)? >> (bit % 8) & 1).into();
        let node = self.node(Rule::Compare(*mode), value, Some(DType::Bool), spot.time);
        Some(self.add(Node { operands, ..node }))
    }

    /// A step of a formula, which is exact.
    pub fn inner(&mut self, rule: Rule, name: &'static str, operands: Vec<Id>, time: usize) -> Id {
        let mut node = Node { operands, name, part: Part::Inner, ..self.node(rule, 0.0, None, time) };
        node.value = node.apply(node.mode, node.operands.iter().map(|id| self.nodes[*id].value));
        self.add(node)
    }
}

/// The type of an entry's results, if it has one.
fn written_type(flow: &Flow) -> Option<DType> {
    match flow {
        Flow::Lanewise(it) => Some(it.dtype),
        Flow::Reduction(it) => Some(it.dtype),
        Flow::Library(it) => Some(it.dtype),
        Flow::Selection { dtype, .. } | Flow::Atomic { dtype, .. } => Some(*dtype),
        _ => None,
    }
}
