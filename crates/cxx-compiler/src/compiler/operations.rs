//! What the operators mean.

use alloc::{boxed::Box, vec::Vec};

use super::conversions::Rank;
use super::expr::{Category, Code, Expr};
use super::lookup::Sight;
use super::ordering::Viable;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::syntax::{Position, Symbol, sym};
use crate::vm::{Binary, Instruction, Op, Scalar};

impl Compiler {
    #[cold]
    pub(super) fn no_operator(&self, operator: Symbol, operands: &[Expr], at: Position) -> Box<Diagnostic> {
        let text = self.text(operator);
        let types = operands.iter().map(|it| self.describe(it)).collect::<Vec<_>>().join("`, `");
        // A class may reach a built-in operator by a conversion, which is followed only for arithmetic.
        let may_be_valid = |class| {
            self.lineage(class).any(|it| {
                !self.types[it].at.is_users() && self.types[it].size > 1
                    || self.own(self.types[it].scope, sym::CONVERSION).is_some()
            }) || !self.types[class].at.is_users()
        };
        if operands.iter().filter_map(|it| self.types.class_id(it.ty)).any(may_be_valid) {
            return self.diagnostic(
                Kind::Unsupported,
                at,
                say!("`{text}` on `{types}` is not supported.", "暂不支持对 `{types}` 使用 `{text}`。"),
            );
        }
        self.error(at, say!("`{text}` cannot be applied to `{types}`.", "`{text}` 不能用于 `{types}`。"))
    }

    /// Calls an operator function, or gives the operands back if none takes them.
    pub(super) fn overloaded(
        &mut self,
        operator: Symbol,
        mut operands: Vec<Expr>,
        at: Position,
    ) -> Result<core::result::Result<Expr, Vec<Expr>>> {
        if !operands.iter().any(|it| matches!(self.types.shape(it.ty), Shape::Class(_) | Shape::Enum(_))) {
            return Ok(Err(operands));
        }
        // [over.match.oper]/3: methods and other functions compete.
        self.blame(at);
        let methods = self.methods(operands[0].ty, operator, at)?;
        let visible = self.find_outside_classes(operator);
        let mut functions = self.members_of(visible);
        let sight = if self.is_instantiating() { Sight::Later } else { Sight::OtherFiles };
        self.associated(operator, &operands, sight, &mut functions)?;
        self.blame(at);
        let mut viable = self.viable(&methods, None, Some(&operands[0]), &operands[1..])?.0;
        if !viable.is_empty() {
            functions.retain(|it| self.declaration_of(*it).head.name.at.is_users());
        }
        viable.extend(self.viable(&functions, None, None, &operands)?.0);
        let has_class = operands.iter().any(|it| self.types.class(it.ty).is_some());
        viable.retain(|it| {
            has_class
                || operands.iter().zip(&it.conversions).any(|(operand, conversion)| {
                    matches!(self.types.shape(operand.ty), Shape::Enum(_))
                        && conversion.rank <= Rank::AddsConst
                })
        });
        let Some(best) = self.best(viable, &operands.iter().collect::<Vec<_>>(), at)? else {
            return Ok(Err(operands));
        };
        if self.function(best.function).name.at.is_users() && self.built_in_competes(&best, &operands)? {
            let text = self.text(operator);
            return Err(self.unsupported(
                at,
                &alloc::format!("Choosing between an overloaded `{text}` and the built-in one"),
                &alloc::format!("在重载的 `{text}` 与内置运算符之间做出选择"),
            ));
        }
        let object = self.function(best.function).has_this.then(|| operands.remove(0));
        self.call(best.function, object, operands, at).map(Ok)
    }

    /// Whether every operand can become a number, and none suits `best` better than that.
    fn built_in_competes(&mut self, best: &Viable, operands: &[Expr]) -> Result<bool> {
        for (operand, conversion) in operands.iter().zip(&best.conversions) {
            let competes = match self.types.shape(operand.ty) {
                Shape::Class(_) => {
                    conversion.rank == Rank::ByFunction && !self.conversion_operators(operand)?.is_empty()
                }
                Shape::Enum(_) => conversion.rank > Rank::AddsConst,
                _ => self.types.arithmetic(operand.ty).is_some(),
            };
            if !competes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The type in which two operands meet ([expr]/11). `long long` outranks `long`.
    fn common_type(common: Scalar, operands: [Type; 2]) -> Type {
        let ty = Type::of(common);
        if operands.iter().any(|it| it.is_long_long()) { ty.lengthened() } else { ty }
    }

    /// As [`Self::overloaded`], for two operands.
    pub(super) fn overloaded_pair(
        &mut self,
        operator: Symbol,
        left: Expr,
        right: Expr,
        at: Position,
    ) -> Result<core::result::Result<Expr, (Expr, Expr)>> {
        Ok(self
            .overloaded(operator, [left, right].into(), at)?
            .map_err(|mut both| (both.remove(0), both.remove(0))))
    }

    pub(super) fn binary(&mut self, operator: Symbol, left: Expr, right: Expr, at: Position) -> Result<Expr> {
        let (left, right) = match self.overloaded_pair(operator, left, right, at)? {
            Ok(result) => return Ok(result),
            Err(operands) => operands,
        };
        let Some(op) = crate::operators::binary(operator) else {
            let left = self.condition(left)?;
            let right = self.condition(right)?;
            let settled = Expr::constant(Type::BOOL, (operator == sym::OR).into(), at);
            return Ok(if operator == sym::OR {
                left.choosing(settled, right)
            } else {
                left.choosing(right, settled)
            });
        };
        let left = self.operand(left)?;
        let right = self.operand(right)?;
        let addresses = (self.types.is_address(left.ty), self.types.is_address(right.ty));
        let is_shift = matches!(op, Binary::ShiftLeft | Binary::ShiftRight);
        match (self.types.arithmetic(left.ty), self.types.arithmetic(right.ty)) {
            (Some(a), Some(b)) if !(op.needs_integers() && a.common(b).is_float()) => {
                let common = if is_shift { a.promoted() } else { a.common(b) };
                let ty = Self::common_type(common, [left.ty, if is_shift { left.ty } else { right.ty }]);
                let right = if is_shift { right } else { right.converted(b, common, ty) };
                return Ok(left.converted(a, common, ty).combined(
                    op,
                    common,
                    right,
                    if op.compares() { Type::BOOL } else { ty },
                    at,
                ));
            }
            (None, Some(b))
                if addresses.0 && !b.is_float() && matches!(op, Binary::Add | Binary::Subtract) =>
            {
                let index = right.converted(b, Scalar::I64, Type::LONG);
                return self.advanced(
                    left,
                    if op == Binary::Add { index } else { negated(index, Scalar::I64) },
                    0,
                    at,
                );
            }
            (Some(a), None) if addresses.1 && !a.is_float() && op == Binary::Add => {
                return self.advanced(right, left, 0, at);
            }
            _ => {}
        }
        let is_alike = left.ty == right.ty
            || (addresses == (true, true) && !self.are_unrelated_pointers(&left, &right)?)
            || (addresses.0 && right.bits() == Some(0))
            || (addresses.1 && left.bits() == Some(0));
        match (self.types.scalar(left.ty), self.types.pointee(left.ty)) {
            (Some(scalar), _) if op.compares() && is_alike => {
                Ok(left.combined(op, scalar, right, Type::BOOL, at))
            }
            (_, Some(pointee)) if op == Binary::Subtract && addresses.1 => {
                let stride = Expr::constant(Type::LONG, self.stride(pointee, at)?, at);
                Ok(left.combined(op, Scalar::I64, right, Type::LONG, at).combined(
                    Binary::Divide,
                    Scalar::I64,
                    stride,
                    Type::LONG,
                    at,
                ))
            }
            _ => Err(self.no_operator(operator, &[left, right], at)),
        }
    }

    /// Comparing them is ill-formed, which matters only to a substitution.
    fn are_unrelated_pointers(&mut self, left: &Expr, right: &Expr) -> Result<bool> {
        let Some((a, b)) =
            self.types.pointee(left.ty).zip(self.types.pointee(right.ty)).filter(|_| self.is_substituting())
        else {
            return Ok(false);
        };
        Ok(a.plain() != Type::VOID
            && b.plain() != Type::VOID
            && !self.is_related(a, b)?
            && !self.is_related(b, a)?)
    }

    fn stride(&mut self, pointee: Type, at: Position) -> Result<u64> {
        if pointee.plain() == Type::VOID { Ok(1) } else { Ok(self.layout_of(pointee, at)?.0) }
    }

    /// `pointer + index`, where the index is below `bound` unless that is 0.
    fn advanced(&mut self, mut pointer: Expr, mut index: Expr, bound: u64, at: Position) -> Result<Expr> {
        let (ty, stride) =
            (pointer.ty, self.stride(self.types.pointee(pointer.ty).unwrap_or(Type::VOID), at)?);
        if let Some(index) = index.bits().filter(|index| *index < bound) {
            return Ok(pointer.part(ty, index * stride));
        }
        pointer.code.append(&mut index.code);
        pointer.code.push(Instruction { op: Op::Index { stride: stride as u32, bound: bound as u32 }, at });
        Ok(pointer.retyped(ty, Category::Value))
    }

    pub(super) fn subscript(
        &mut self,
        base: Expr,
        index: Expr,
        is_address_taken: bool,
        at: Position,
    ) -> Result<Expr> {
        if self.types.class(base.ty).is_some() {
            return self.method(base, sym::SUBSCRIPT, [index].into(), at);
        }
        let is_reversed =
            self.types.arithmetic(base.ty).is_some() && self.types.arithmetic(index.ty).is_none();
        let (base, index) = if is_reversed { (index, base) } else { (base, index) };
        // The address just past an array may be taken.
        let bound = self
            .types
            .elements(base.ty)
            .map_or(0, |(_, len)| if len == 0 { 0 } else { len + u64::from(is_address_taken) });
        let is_expiring =
            matches!(base.category, Category::Expiring) && self.types.elements(base.ty).is_some();
        let pointer = self.value(base)?;
        let index = self.operand(index)?;
        if self.types.pointee(pointer.ty).is_none()
            || self.types.arithmetic(index.ty).is_none_or(Scalar::is_float)
        {
            return Err(self.no_operator(sym::SUBSCRIPT, &[pointer, index], at));
        }
        let address = self.advanced(pointer, index, bound, at)?;
        let element = self.dereference(address, at)?;
        Ok(if is_expiring { Expr { category: Category::Expiring, ..element } } else { element })
    }

    pub(super) fn dereference(&mut self, pointer: Expr, at: Position) -> Result<Expr> {
        let pointer = match self.overloaded(sym::STAR, [pointer].into(), at)? {
            Ok(result) => return Ok(result),
            Err(mut operands) => self.operand(operands.remove(0))?,
        };
        match self.types.pointee(pointer.ty).filter(|pointee| pointee.plain() != Type::VOID) {
            Some(pointee) if matches!(self.types.shape(pointee), Shape::Function(..)) => Ok(pointer),
            Some(pointee) => Ok(pointer.retyped(pointee, Category::Place)),
            None => Err(self.no_operator(sym::STAR, &[pointer], at)),
        }
    }

    pub(super) fn address_of(&mut self, operand: Expr, at: Position) -> Result<Expr> {
        match operand.code.last().map(|last| last.op) {
            _ if operand.is_place() => {
                let pointer = self.types.pointer(operand.ty);
                Ok(operand.retyped(pointer, Category::Value))
            }
            Some(Op::Function(_)) => Ok(operand),
            _ => Err(self.error(
                at,
                say!("Only a variable or an element has an address.", "只有变量或元素才能取地址。"),
            )),
        }
    }

    /// `+`, `-`, `~` or `!`.
    pub(super) fn unary_operation(&mut self, operator: Symbol, operand: Expr, at: Position) -> Result<Expr> {
        let operand = match self.overloaded(operator, [operand].into(), at)? {
            Ok(result) => return Ok(result),
            Err(mut operands) => operands.remove(0),
        };
        if operator == sym::NOT {
            return Ok(self.condition(operand)?.combined(
                Binary::Equal,
                Scalar::I32,
                Expr::constant(Type::INT, 0, at),
                Type::BOOL,
                at,
            ));
        }
        let operand = self.operand(operand)?;
        if operator == sym::PLUS && self.types.is_address(operand.ty) {
            return Ok(operand);
        }
        let Some(scalar) =
            self.types.arithmetic(operand.ty).filter(|scalar| operator != sym::TILDE || !scalar.is_float())
        else {
            return Err(self.no_operator(operator, &[operand], at));
        };
        let promoted = scalar.promoted();
        let ty = Self::common_type(promoted, [operand.ty; 2]);
        let operand = operand.converted(scalar, promoted, ty);
        Ok(match operator {
            sym::MINUS => negated(operand, promoted),
            sym::TILDE => operand.combined(Binary::Xor, promoted, Expr::constant(ty, u64::MAX, at), ty, at),
            _ => operand,
        })
    }

    fn check_assignable(&self, place: &Expr, at: Position) -> Result<()> {
        let is_object = place.is_place() || (place.is_in_memory() && self.types.class(place.ty).is_some());
        match place.ty.is_const() {
            false if is_object && self.types.elements(place.ty).is_none() => Ok(()),
            false => {
                Err(self.error(at, say!("The left side cannot be assigned to.", "左侧的表达式不能被赋值。")))
            }
            true => Err(self.error(
                at,
                say!("The left side is const, and cannot be changed.", "左侧是 const，不能修改。"),
            )),
        }
    }

    pub(super) fn assign(&mut self, place: Expr, value: Expr, at: Position) -> Result<Expr> {
        // A proxy's assignment may be a const method.
        if !place.ty.is_const()
            || self
                .methods(place.ty, sym::ASSIGN, at)?
                .iter()
                .all(|it| !self.declaration_of(*it).head.name.at.is_users())
        {
            self.check_assignable(&place, at)?;
        }
        if let Some(scalar) = self.types.scalar(place.ty) {
            let value = self.convert(value, place.ty)?;
            return Ok(place.assigned(scalar, value));
        }
        self.layout_of(place.ty, at)?;
        let (first, value) = self.right_side_first(&place, value)?;
        Ok(self.assign_object(place, value, at)?.after(first))
    }

    /// [expr.ass]/1 holds for an operator function too, whose object would otherwise be evaluated first.
    fn right_side_first(&mut self, place: &Expr, value: Expr) -> Result<(Code, Expr)> {
        let is_observed = self.types.class(place.ty).is_some_and(|class| class.at.is_users())
            || self.is_std_class(place.ty);
        let has_call = |it: &Expr| it.code.iter().any(|it| matches!(it.op, Op::Call(..)));
        if is_observed && has_call(place) && !value.is_repeatable() {
            self.remembered(value)
        } else {
            Ok((Code::new(), value))
        }
    }

    fn assign_object(&mut self, place: Expr, value: Expr, at: Position) -> Result<Expr> {
        if value.is_in_memory() && self.types.is_same_or_derived(value.ty, place.ty) {
            return self.copy_assign(place, value);
        }
        match self.try_method(place, sym::ASSIGN, [value].into(), at)? {
            Ok(result) => Ok(result),
            Err((place, mut value)) => {
                let value = self.convert(value.remove(0), place.ty)?;
                self.copy_assign(place, value)
            }
        }
    }

    /// `place += value` and its kin. `operator` is the `+`.
    pub(super) fn compound_assign(
        &mut self,
        assignment: Symbol,
        operator: Symbol,
        place: Expr,
        value: Expr,
        at: Position,
    ) -> Result<Expr> {
        let (before, value) = self.right_side_first(&place, value)?;
        let (place, value) = match self.overloaded_pair(assignment, place, value, at)? {
            Ok(result) => return Ok(result.after(before)),
            Err((place, value)) => (place, self.operand(value.after(before))?),
        };
        self.check_assignable(&place, at)?;
        // The right side comes first, since it may change the left.
        let (first, value) = self.repeatable(value)?;
        let (second, place) = self.repeatable(place)?;
        let result = self.binary(operator, place.clone(), value, at)?;
        Ok(self.assign(place, result, at)?.after([first, second].concat()))
    }

    pub(super) fn increment(
        &mut self,
        operator: Symbol,
        place: Expr,
        is_postfix: bool,
        at: Position,
    ) -> Result<Expr> {
        let one = Expr::constant(Type::INT, 1, at);
        let operands = [place].into_iter().chain(is_postfix.then(|| one.clone())).collect();
        let place = match self.overloaded(operator, operands, at)? {
            Ok(result) => return Ok(result),
            Err(mut operands) => operands.remove(0),
        };
        if place.ty == Type::BOOL && at.is_users() {
            return Err(self.no_operator(operator, &[place], at));
        }
        let (assignment, operator) = if operator == sym::INCREMENT {
            (sym::PLUS_ASSIGN, sym::PLUS)
        } else {
            (sym::MINUS_ASSIGN, sym::MINUS)
        };
        if !is_postfix {
            return self.compound_assign(assignment, operator, place, one, at);
        }
        let (first, place) = self.repeatable(place)?;
        let mut old = self.value(place.clone())?;
        old.code.append(&mut self.compound_assign(assignment, operator, place, one, at)?.discarded());
        Ok(old.then(Op::Join).after(first))
    }

    /// `condition ? then : otherwise`.
    pub(super) fn choice(&mut self, condition: Expr, then: Expr, otherwise: Expr) -> Result<Expr> {
        let condition = self.condition(condition)?;
        let are_constants = then.known.is_some() && otherwise.known.is_some();
        // [expr.cond]/4: two lvalues or two xvalues stay so, also where one is the other's base.
        let are_alike = matches!(
            (&then.category, &otherwise.category),
            (Category::Place, Category::Place) | (Category::Expiring, Category::Expiring)
        );
        if are_alike && !are_constants {
            let is_const = then.ty.is_const() || otherwise.ty.is_const();
            for (derived, base) in [(then.ty, otherwise.ty), (otherwise.ty, then.ty)] {
                if self.is_related(derived, base)? {
                    return Ok(Expr { ty: base.with_const(is_const), ..condition.choosing(then, otherwise) });
                }
            }
        }
        if (then.ty == Type::VOID) != (otherwise.ty == Type::VOID)
            && [&then, &otherwise].iter().any(|it| {
                it.code.last().is_some_and(|it| matches!(it.op, Op::Builtin(crate::vm::Builtin::Refuse, _)))
            })
        {
            // The branch that throws never gives its value.
            let then = self.value(then)?;
            let otherwise = self.value(otherwise)?;
            let Expr { ty, category, .. } = if then.ty == Type::VOID { &otherwise } else { &then }.clone();
            return Ok(condition.choosing(then, otherwise).retyped(ty, category));
        }
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        let ty = match (self.types.arithmetic(then.ty), self.types.arithmetic(otherwise.ty)) {
            _ if then.ty == Type::VOID && otherwise.ty == Type::VOID => {
                return Ok(condition.choosing(then, otherwise));
            }
            (Some(a), Some(b)) if then.ty != otherwise.ty => {
                Self::common_type(a.common(b), [then.ty, otherwise.ty])
            }
            _ if self.rank(&otherwise, then.ty.plain())?.is_some() => then.ty.plain(),
            _ => otherwise.ty.plain(),
        };
        Ok(condition.choosing(self.convert(then, ty)?, self.convert(otherwise, ty)?))
    }
}

fn negated(value: Expr, scalar: Scalar) -> Expr {
    match value.bits() {
        Some(bits) => Expr::constant(value.ty, scalar.negate(bits), value.at),
        None => value.then(Op::Negate(scalar)),
    }
}
