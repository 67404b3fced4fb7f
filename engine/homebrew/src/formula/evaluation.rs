//! Works formulas out. Each total is worked out once, so the time grows with the number of records.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use galaxy_engine::kit::name::caseless;

use super::{Expression, Formula, Function, Scope, Total};
use crate::{
    design::{Design, Holds},
    limits::MAX_NUMBER,
    world::{Record, RecordId, Value, World},
};

/// A total for each record that has any, or for none if it is over a whole kind.
type Totals = HashMap<Option<RecordId>, i64>;

pub(crate) struct Evaluator<'a> {
    world: &'a World,
    /// Computed fields, by kind and key. In a view they are among the values, or hidden.
    formulas: HashMap<(&'a str, &'a str), Formula>,
    computed: RefCell<HashMap<(RecordId, String), Value>>,
    totals: RefCell<HashMap<Rc<str>, Totals>>,
}

impl<'a> Evaluator<'a> {
    pub fn of_view(world: &'a World) -> Self {
        Self { world, formulas: HashMap::new(), computed: RefCell::default(), totals: RefCell::default() }
    }

    pub fn of_truth(design: &'a Design, world: &'a World) -> Self {
        let fields = design.kinds.iter().flat_map(|kind| kind.fields.iter().map(move |field| (kind, field)));
        let formulas = fields.filter_map(|(kind, field)| {
            let Holds::Computed(text) = &field.holds else { return None };
            Some(((kind.key.as_str(), field.key.as_str()), Scope::of(design, kind).value(text, &Holds::Number).ok()?))
        });
        Self { formulas: formulas.collect(), ..Self::of_view(world) }
    }

    /// `blanks` are an order's.
    pub fn value(&self, formula: &Formula, this: RecordId, blanks: &[Value]) -> Value {
        self.evaluate(&formula.expression, this, blanks)
    }

    pub fn holds(&self, condition: &Formula, this: RecordId) -> bool {
        self.value(condition, this, &[]).number() != 0
    }

    pub fn field(&self, record: &Record, field: &str) -> Value {
        if let Some(value) = record.values.get(field) {
            return value.clone();
        }
        let Some(formula) = self.formulas.get(&(record.kind.as_str(), field)) else { return Value::Blank };
        let key = (record.id, field.to_owned());
        if let Some(value) = self.computed.borrow().get(&key) {
            return value.clone();
        }
        let value = Value::Number(self.value(formula, record.id, &[]).number());
        self.computed.borrow_mut().insert(key, value.clone());
        value
    }

    fn evaluate(&self, expression: &Expression, this: RecordId, blanks: &[Value]) -> Value {
        let record = |link: &Expression| self.world.get(self.evaluate(link, this, blanks).link()?);
        match expression {
            Expression::Constant(value) => value.clone(),
            Expression::This => this.into(),
            Expression::Blank(at) => blanks.get(*at).cloned().unwrap_or_default(),
            Expression::Field(link, field) => record(link).map(|record| self.field(record, field)).unwrap_or_default(),
            Expression::Name(link) => {
                record(link).map(|record| Value::Text(record.name.to_string())).unwrap_or_default()
            }
            Expression::Total(total) => Value::Number(self.total(total, this)),
            Expression::Call(function, arguments) => {
                call(*function, &arguments.iter().map(|each| self.evaluate(each, this, blanks)).collect::<Vec<_>>())
            }
        }
    }

    fn total(&self, total: &Total, this: RecordId) -> i64 {
        if !self.totals.borrow().contains_key(&total.key) {
            let mut totals = Totals::new();
            for record in self.world.of(&total.kind) {
                if self.evaluate(&total.filter, record.id, &[]).number() != 0 {
                    let sum = totals.entry(total.link.as_ref().and_then(|link| record.link(link))).or_default();
                    *sum += self.evaluate(&total.term, record.id, &[]).number();
                }
            }
            self.totals.borrow_mut().insert(Rc::clone(&total.key), totals);
        }
        let sum = self.totals.borrow()[&total.key].get(&total.link.as_ref().map(|_| this)).copied();
        sum.unwrap_or(0).clamp(-MAX_NUMBER, MAX_NUMBER)
    }
}

/// Division rounds down, and by zero gives zero.
fn call(function: Function, arguments: &[Value]) -> Value {
    let [a, b, c] = [0, 1, 2].map(|at| arguments.get(at).map_or(0, Value::number));
    let number = |number: i64| Value::Number(number.clamp(-MAX_NUMBER, MAX_NUMBER));
    match function {
        Function::Add => number(a + b),
        Function::Subtract => number(a - b),
        Function::Multiply => number(a.saturating_mul(b)),
        Function::Divide => number((a * b.signum()).checked_div_euclid(b.abs()).unwrap_or(0)),
        Function::Min => number(a.min(b)),
        Function::Max => number(a.max(b)),
        Function::If => number(if a == 0 { c } else { b }),
        Function::Less => Value::YesNo(a < b),
        Function::Not => Value::YesNo(a == 0),
        Function::And => Value::YesNo(a != 0 && b != 0),
        Function::Or => Value::YesNo(a != 0 || b != 0),
        Function::Equal => Value::YesNo(match arguments {
            [Value::Text(a), Value::Text(b)] => caseless(a) == caseless(b),
            [Value::Number(_) | Value::YesNo(_), _] | [_, Value::Number(_) | Value::YesNo(_)] => a == b,
            _ => arguments.first() == arguments.last(),
        }),
    }
}
