//! Initialisation from a list in braces ([dcl.init.list], [dcl.init.aggr]).

use alloc::{collections::VecDeque, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::ClassKey;

use super::convert::{BraceList, Operand, UserDefined};
use super::declare::holds;
use super::entity::Entity;
use super::failure::{Failure, Result};
use super::initialize::Init;
use super::lookup::{Sight, Want};
use super::overload::{Explicit, ListPassing, constructor_word};
use super::{Checker, Context};
use crate::typed::{Category, Expr};
use crate::types::{Arithmetic, ClassId, Shape, Type, scalar_of};

/// The items that no element has taken yet.
type Items = VecDeque<Operand>;

impl Checker {
    pub(super) fn list_initialize(
        &mut self,
        ty: Type,
        mut list: BraceList,
        explicit: Explicit,
    ) -> Result<Expr> {
        let at = list.at;
        if let [Operand::Expr(only)] = &list.items[..]
            && (self.is_string_for(ty, only)
                || (self.types.is_reference(ty)
                    && self.relation(only.ty, self.types.without_reference(ty))?.is_some()))
        {
            return self.copy_initialize(ty, list.items.remove(0));
        }
        if let Some((referent, _)) = self.types.referent(ty) {
            let value = self.list_initialize(referent.plain(), list, explicit)?;
            return self.copy_initialize(ty, value.into());
        }
        if self.types.elements(ty).is_some() {
            return self.aggregate(ty, list);
        }
        let Some(class) = self.types.class(ty) else { return self.scalar_from_list(ty, list, explicit) };
        self.require_complete(ty, at)?;
        if let [Operand::Expr(only)] = &list.items[..]
            && self
                .derivation(only.ty, ty)?
                .is_some_and(|distance| self[class].is_aggregate || (distance == 0 && !only.is_glvalue()))
        {
            return self.copy_initialize(ty, list.items.remove(0));
        }
        if let Some(element) = self.listed_type(ty) {
            return self.initializer_list(ty, element, list);
        }
        if self[class].is_aggregate {
            return self.aggregate(ty, list);
        }
        let (choice, passing) = self.list_constructor(class, &list)?;
        let constructor = self.chosen(choice, constructor_word(at), &list.items)?;
        if self[constructor.function].is_explicit && explicit == Explicit::Forbidden {
            let name = self.spell(ty.plain());
            return Err(self.invalid(
                at,
                say!(
                    "This constructor of `{name}` is `explicit`, so its name has to be written.",
                    "`{name}` 的这个构造函数是 `explicit` 的，必须写出类型名。"
                ),
            ));
        }
        if passing == ListPassing::Whole {
            return self.construct(class, constructor, [Operand::Braces(list)].into(), at);
        }
        if list.items.is_empty() {
            return self.value_initialize(ty, at);
        }
        for (item, parameter) in list.items.iter().zip(&self.signature(constructor.function)?.ty.parameters) {
            self.check_narrowing(item, self.types.without_reference(*parameter))?;
        }
        self.construct(class, constructor, list.items, at)
    }

    fn scalar_from_list(&mut self, ty: Type, mut list: BraceList, explicit: Explicit) -> Result<Expr> {
        let Some(only) = list.items.pop() else { return self.value_initialize(ty, list.at) };
        if !list.items.is_empty() {
            return Err(self.too_many(ty, only.at()));
        }
        // An enumeration with a fixed type can be made from a number (/3.7).
        let fixed =
            self.types.enumeration(ty).filter(|it| self[*it].is_fixed && explicit == Explicit::Allowed);
        let target = match (fixed, only.as_expr()) {
            (Some(fixed), Some(value)) if value.ty.arithmetic().is_some() => {
                Type::of(self.types.underlying[fixed.0 as usize])
            }
            _ => ty.plain(),
        };
        self.check_narrowing(&only, target)?;
        let value = if explicit == Explicit::Allowed {
            self.direct_initialize(target, only)?
        } else {
            self.copy_initialize(target, only)?
        };
        Ok(value.retyped(ty.plain(), Category::Prvalue))
    }

    #[cold]
    fn too_many(&self, ty: Type, at: Position) -> Failure {
        let name = self.spell(ty.plain());
        match !self.context.is_substituting
            && self.types.class(ty).is_some_and(|class| {
                self.is_partly_modelled(self[class].scope)
                    && !(self.dialect.is_modelled_whole)(&self.text(self[class].name.symbol), &[])
            }) {
            true => self.unknown(
                at,
                say!(
                    "`{name}` with this many values is not supported.",
                    "暂不支持用这么多值初始化 `{name}`。"
                ),
            ),
            false => self.invalid(
                at,
                say!("There are too many values for a `{name}`.", "初始化 `{name}` 的值太多了。"),
            ),
        }
    }

    /// The object and its array (/5).
    fn initializer_list(&mut self, ty: Type, element: Type, list: BraceList) -> Result<Expr> {
        let BraceList { at, .. } = list;
        let count = list.items.len() as u64;
        let array = self.types.array(element.plain(), Some(count));
        self.require_complete(element, at)?;
        let stride = self.types.size(element);
        let items = self.build(array, at, |this, array| {
            let one = |(index, item): (u64, Operand)| {
                this.initialize_item(array.clone().part(index * stride, element.plain()), item)
            };
            (0..).zip(list.items).map(one).collect()
        })?;
        let first = self.materialized(items)?.address();
        self.build(ty, at, |_, object| {
            let size = object.clone().part(8, Type::SIZE).assigned(Expr::constant(Type::SIZE, count, at), at);
            Ok([object.part(0, Type::ADDRESS).assigned(first, at), size].into())
        })
    }

    fn initialize_item(&mut self, target: Expr, item: Operand) -> Result<Expr> {
        self.check_narrowing(&item, target.ty)?;
        self.initialize_object(target, Init::Copy(item))
    }

    fn aggregate(&mut self, mut ty: Type, list: BraceList) -> Result<Expr> {
        let mut items = Items::from(list.items);
        let mut value = self.build(ty, list.at, |this, object| {
            let mut steps = Vec::new();
            let count = this.fill(&object, &mut items, &mut steps)?;
            if let Some((element, None)) = this.types.elements(ty) {
                ty = this.types.array(element, Some(count));
            }
            steps.insert(0, this.zeroed(Expr { ty, ..object }));
            Ok(steps)
        })?;
        value.ty = ty.plain();
        items.front().map_or(Ok(value), |extra| Err(self.too_many(ty, extra.at())))
    }

    /// Initialises the elements of an aggregate that has been zeroed, from as many items as it takes. Gives their number.
    fn fill(&mut self, object: &Expr, items: &mut Items, steps: &mut Vec<Expr>) -> Result<u64> {
        if let Some(class) = self.types.class(object.ty) {
            return self.fill_class(class, object, items, steps).map(|()| 0);
        }
        let Some((element, len)) = self.types.elements(object.ty) else { return Ok(0) };
        self.require_complete(element, object.at)?;
        let mut count = 0;
        while !items.is_empty() && len.is_none_or(|len| count < len) {
            let before = items.len();
            self.fill_element(object.clone().part(count * self.types.size(element), element), items, steps)?;
            if items.len() == before {
                break;
            }
            count += 1;
        }
        if self.types.class(self.types.innermost(element)).is_some() {
            steps.extend(self.fill_array(object.clone(), count, &empty_list(object.at))?);
        }
        Ok(count)
    }

    fn fill_class(
        &mut self,
        class: ClassId,
        object: &Expr,
        items: &mut Items,
        steps: &mut Vec<Expr>,
    ) -> Result<()> {
        if let Some(flaw) = self[class].flaw.clone() {
            return Err(flaw);
        }
        for base in self[class].bases.clone() {
            let part = object.clone().part(base.offset, self.class_type(base.class));
            match items.front() {
                None | Some(Operand::Designated(..)) => {
                    steps.push(self.initialize_object(part, empty_list(object.at))?)
                }
                Some(_) => self.fill_element(part, items, steps)?,
            }
        }
        let is_union = self[class].key == ClassKey::Union;
        for index in 0..self[class].fields.len() {
            let field = self[class].fields[index].clone();
            if field.name.symbol.is_invented() && field.bits.is_some() {
                continue;
            }
            let slot = self.field_slot(object.clone(), class, index)?;
            let is_anonymous =
                self.types.class(field.ty).is_some_and(|inner| self[inner].anonymous_in.is_some());
            let is_given = match items.front() {
                Some(Operand::Designated(..)) => self.bring_forward(class, index, items)?,
                next => next.is_some(),
            };
            let context = Context { declaring: field.name.symbol, ..self.context };
            self.within(context, |this| match items.front() {
                Some(Operand::Designated(..)) if is_given && is_anonymous => {
                    this.fill(&slot, items, steps).map(drop)
                }
                Some(Operand::Designated(..)) if is_given => match items.pop_front() {
                    Some(Operand::Designated(_, item)) => {
                        this.initialize_item(slot, *item).map(|step| steps.push(step))
                    }
                    _ => Ok(()),
                },
                _ if is_given => this.fill_element(slot, items, steps),
                _ if field.initializer.is_none()
                    && (is_union
                        || (!this.types.is_compound(field.ty) && !this.types.is_reference(field.ty))) =>
                {
                    Ok(())
                }
                Some(_) if is_union => Ok(()),
                _ => this
                    .default_member(class, index, object, slot, empty_list(object.at))
                    .map(|step| steps.push(step)),
            })?;
            if is_union && is_given {
                break;
            }
        }
        Ok(())
    }

    /// Puts the item that names a field first, if there is one. Compilers take them in any order.
    fn bring_forward(&mut self, class: ClassId, field: usize, items: &mut Items) -> Result<bool> {
        let outermost = self.named_class(class);
        for position in 0..items.len() {
            let Operand::Designated(word, _) = items[position] else { break };
            let found = self.own(self[outermost].scope, word.symbol, Sight::Unit(word.index), Want::Any);
            let Some(&Entity::Field(owner, index)) = found.first().map(|binding| &binding.entity) else {
                return Err(self.undeclared(word, Some(self[outermost].scope)));
            };
            if core::iter::successors(Some((owner, index)), |it| self[it.0].anonymous_in)
                .any(|it| it == (class, field))
            {
                items.make_contiguous()[..=position].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The class that an anonymous union's members are found in.
    pub(super) fn named_class(&self, class: ClassId) -> ClassId {
        core::iter::successors(Some(class), |it| Some(self[*it].anonymous_in?.0)).last().unwrap_or(class)
    }

    /// The next item initialises an element, unless the element is an aggregate whose braces are left out (/12).
    fn fill_element(&mut self, element: Expr, items: &mut Items, steps: &mut Vec<Expr>) -> Result<()> {
        let is_aggregate = match *self.types.shape(element.ty) {
            Shape::Class(class) => self[class].is_aggregate,
            ref shape => matches!(shape, Shape::Array(..)),
        };
        let is_elided = match items.front() {
            Some(Operand::Expr(value)) if is_aggregate => {
                !self.is_string_for(element.ty, value)
                    && (self.types.class(element.ty).is_none()
                        || self.value_conversion(value, element.ty, UserDefined::Allowed)?.is_none())
            }
            Some(Operand::Overloads(_)) => is_aggregate,
            _ => false,
        };
        if is_elided {
            return self.nested(|this| this.fill(&element, items, steps)).map(drop);
        }
        if let Some(item) = items.pop_front() {
            steps.push(self.initialize_item(element, item)?);
        }
        Ok(())
    }

    /// [dcl.init.list]/7.
    pub(super) fn check_narrowing(&mut self, operand: &Operand, target: Type) -> Result<()> {
        let (Operand::Expr(value), Some(to)) = (operand, target.arithmetic()) else { return Ok(()) };
        let from = match *self.types.shape(value.ty) {
            Shape::Arithmetic(from) => from,
            Shape::Enum(id) if self[id].is_fixed && !self[id].is_scoped => {
                self.types.underlying[id.0 as usize]
            }
            Shape::Enum(id) if !self[id].is_scoped => self[id].promoted,
            _ => return Ok(()),
        };
        let [source, goal] = [from, to].map(scalar_of);
        let is_safe = match (source.is_float(), goal.is_float()) {
            _ if source == goal => true,
            (true, true) => goal.size() > source.size(),
            (false, false) if source.is_signed() == goal.is_signed() => {
                to != Arithmetic::Bool && goal.size() >= source.size()
            }
            (false, false) => from == Arithmetic::Bool || (goal.is_signed() && goal.size() > source.size()),
            _ => false,
        };
        if is_safe || self.context.is_probing || !(value.at.is_users() || self.context.is_substituting) {
            return Ok(());
        }
        let loaded = self.rvalue(value.clone())?;
        let fits = match self.constant_value(loaded)? {
            // g++ only warns of a value that is no constant.
            None => !self.options.has_device_code && !self.context.is_substituting,
            Some(_) if source.is_float() && !goal.is_float() => false,
            Some(bits) if source.is_float() => {
                !source.to_f64(bits).is_finite() || goal.to_f64(source.convert(goal, bits)).is_finite()
            }
            Some(bits) if goal.is_float() => goal.convert(source, source.convert(goal, bits)) == bits,
            Some(bits) => holds(to, if source.is_signed() { (bits as i64).into() } else { bits.into() }),
        };
        if fits {
            return Ok(());
        }
        let from = self.spell(value.ty.plain());
        let to = self.spell(target.plain());
        let message = say!(
            "Narrowing `{from}` to `{to}` is not allowed here.",
            "此处不允许把 `{from}` 窄化为 `{to}`。"
        );
        Err(self
            .invalid(value.at, message)
            .hint(say!("Write `static_cast<{to}>(…)`.", "请写成 `static_cast<{to}>(…)`。")))
    }
}

fn empty_list(at: Position) -> Init {
    Init::Copy(Operand::Braces(BraceList { items: Vec::new(), at }))
}
