//! Reads a formula, and checks its names and types.

use galaxy_engine::kit::{
    lookup::{hint, stem},
    name::straight_double_quotes,
};

use super::{Expression, Formula, Function, Scope, Total};
use crate::{
    design::{Field, Holds, Kind, Named, OWNER, Visibility, Whose},
    limits::{MAX_DEPTH, MAX_FORMULA_CHARS, MAX_NUMBER},
    world::Value,
};

const SIGNS: [&str; 15] = ["<=", ">=", "!=", "<>", "==", "=", "<", ">", "+", "-", "*", "/", "(", ")", ","];

#[derive(Debug)]
enum Token {
    Word(String),
    Quoted(String),
    Sign(&'static str),
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let text = straight_double_quotes(text).replace(['−', '–'], "-").replace('×', "*").replace('÷', "/");
    // A spreadsheet's formula starts with an equals sign.
    let (mut rest, mut tokens) = (text.trim_start().trim_start_matches('=').trim_start(), Vec::new());
    while !rest.is_empty() {
        let ends_word = |letter: char| letter.is_whitespace() || "<>=!+-*/(),.\"".contains(letter);
        let length = if let Some(sign) = SIGNS.into_iter().chain(["."]).find(|sign| rest.starts_with(sign)) {
            tokens.push(Token::Sign(sign));
            sign.len()
        } else if let Some(inside) = rest.strip_prefix('"') {
            let (inside, _) = inside.split_once('"').ok_or("A quote is opened and never closed.")?;
            tokens.push(Token::Quoted(inside.to_owned()));
            inside.len() + 2
        } else {
            let length = rest.find(ends_word).unwrap_or(rest.len()).max(1);
            tokens.push(Token::Word(rest[..length].to_owned()));
            length
        };
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

struct Typed {
    expression: Expression,
    holds: Holds,
    /// It is a record that the formula's own owner owns.
    is_own: bool,
}

impl Typed {
    fn new(expression: Expression, holds: Holds) -> Self {
        Self { expression, holds, is_own: false }
    }

    fn call(function: Function, arguments: impl Into<Vec<Expression>>, holds: Holds) -> Self {
        Self::new(Expression::Call(function, arguments.into()), holds)
    }

    fn of_type(self, wanted: &Holds) -> Result<Expression, String> {
        let what = |holds: &Holds| match holds {
            Holds::Number | Holds::Computed(_) => "a number".to_owned(),
            Holds::Text => "a text".to_owned(),
            Holds::YesNo => "a yes or no, such as “gold > 3”,".to_owned(),
            Holds::Choice(choices) => format!("one of {}", choices.join(", ")),
            Holds::Link(kind) => format!("a record of the kind “{kind}”"),
        };
        match (&self.holds, wanted) {
            (Holds::Link(_), Holds::Text) => Ok(Expression::Name(Box::new(self.expression))),
            (Holds::Choice(_), Holds::Text) => Ok(self.expression),
            (found, _) if found == wanted => Ok(self.expression),
            (found, _) => {
                Err(format!("It gives {} where {} is needed.", what(found).trim_end_matches(','), what(wanted)))
            }
        }
    }
}

struct Reader<'a> {
    tokens: &'a [Token],
    at: usize,
    scope: Scope<'a>,
    is_own: bool,
    /// Inside a total, where the scope is not the formula's own record.
    is_inside: bool,
    depth: usize,
    secrecy: Visibility,
    uses: Vec<(String, String)>,
}

type Read = Result<Typed, String>;

pub(super) fn read(scope: Scope<'_>, text: &str, wanted: &Holds) -> Result<Formula, String> {
    if text.chars().count() > MAX_FORMULA_CHARS {
        return Err(format!("A formula can have at most {MAX_FORMULA_CHARS} characters."));
    }
    let tokens = tokens(text)?;
    let mut reader = Reader {
        tokens: &tokens,
        at: 0,
        scope,
        is_own: true,
        is_inside: false,
        depth: 0,
        secrecy: Visibility::Everyone,
        uses: Vec::new(),
    };
    let expression = match reader.constant_for(wanted) {
        Some(constant) => constant,
        None => reader.either()?.of_type(wanted)?,
    };
    if reader.at < tokens.len() {
        let hint = if reader.next_in_words() == "“x”" { " To multiply, write *." } else { "" };
        return Err(format!("{} was not expected.{hint}", reader.next_in_words()));
    }
    Ok(Formula { expression, secrecy: reader.secrecy, uses: reader.uses })
}

impl<'a> Reader<'a> {
    fn next_in_words(&self) -> String {
        match self.tokens.get(self.at) {
            Some(Token::Word(text) | Token::Quoted(text)) => format!("“{text}”"),
            Some(Token::Sign(sign)) => format!("“{sign}”"),
            None => "The end".to_owned(),
        }
    }

    /// Takes the next token if it is this sign or word.
    fn take(&mut self, wanted: &str) -> bool {
        let is_next = match self.tokens.get(self.at) {
            Some(Token::Sign(sign)) => *sign == wanted,
            Some(Token::Word(word)) => word.eq_ignore_ascii_case(wanted),
            _ => false,
        };
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, sign: &str) -> Result<(), String> {
        self.take(sign)
            .then_some(())
            .ok_or_else(|| format!("{} stands where “{sign}” is needed.", self.next_in_words()))
    }

    fn words(&self) -> Vec<&'a str> {
        let word = |token: &'a Token| if let Token::Word(word) = token { Some(word.as_str()) } else { None };
        self.tokens[self.at..].iter().map_while(word).collect()
    }

    /// The words up to the next "and", "or" or "where".
    fn phrase(&self) -> Vec<&'a str> {
        let is_keyword = |word: &&str| ["and", "or", "where"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
        self.words().into_iter().take_while(|word| !is_keyword(word)).collect()
    }

    /// Takes the longest run of words that names something.
    fn take_name<T>(&mut self, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (found, length) = match self.tokens.get(self.at)? {
            Token::Quoted(text) => (find(text)?, 1),
            _ => {
                let words = self.words();
                (1..=words.len()).rev().find_map(|length| Some((find(&words[..length].join(" "))?, length)))?
            }
        };
        self.at += length;
        Some(found)
    }

    /// One of a field's choices, or no value, if that is next.
    fn constant_for(&mut self, holds: &Holds) -> Option<Expression> {
        let choices = match holds {
            Holds::Choice(choices) => choices.as_slice(),
            Holds::Link(_) | Holds::Text => &[],
            _ => return None,
        };
        self.take_name(|typed| {
            let choice = choices.iter().find(|choice| stem(choice) == stem(typed)).cloned().map(Value::Text);
            choice.or(["none", "nobody", "nothing"].contains(&stem(typed).as_str()).then_some(Value::Blank))
        })
        .map(Expression::Constant)
    }

    fn chain(&mut self, signs: &[(&str, Function)], holds: &Holds, operand: fn(&mut Self) -> Read) -> Read {
        let mut left = operand(self)?;
        while let Some(&(_, function)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            left = Typed::call(function, [left.of_type(holds)?, operand(self)?.of_type(holds)?], holds.clone());
        }
        Ok(left)
    }

    fn deeper(&mut self, read: fn(&mut Self) -> Read) -> Read {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("A formula can nest at most {MAX_DEPTH} deep."));
        }
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn either(&mut self) -> Read {
        self.chain(&[("or", Function::Or)], &Holds::YesNo, |reader| {
            reader.chain(&[("and", Function::And)], &Holds::YesNo, Self::comparison)
        })
    }

    fn comparison(&mut self) -> Read {
        let not = |inner: Expression| Typed::call(Function::Not, [inner], Holds::YesNo);
        if self.take("not") {
            return Ok(not(self.deeper(Self::comparison)?.of_type(&Holds::YesNo)?));
        }
        let left = self.sum()?;
        let Some(sign) = SIGNS[..8].iter().chain(&["is"]).copied().find(|sign| self.take(sign)) else {
            return Ok(left);
        };
        let is_negated = ["!=", "<>", "<=", ">="].contains(&sign) || (sign == "is" && self.take("not"));
        let compared = if ["<", ">", "<=", ">="].contains(&sign) {
            let mut pair = [left.of_type(&Holds::Number)?, self.sum()?.of_type(&Holds::Number)?];
            if [">", "<="].contains(&sign) {
                pair.reverse();
            }
            Typed::call(Function::Less, pair, Holds::YesNo)
        } else {
            Typed::call(Function::Equal, self.equals(left)?, Holds::YesNo)
        };
        Ok(if is_negated { not(compared.expression) } else { compared })
    }

    /// Beside a text or a link, words that are no field are a name.
    fn equals(&mut self, left: Typed) -> Result<[Expression; 2], String> {
        if let Some(constant) = self.constant_for(&left.holds) {
            return Ok([left.expression, constant]);
        }
        let (start, phrase) = (self.at, self.phrase());
        let right = match (self.sum(), &left.holds) {
            (Ok(right), holds) if right.holds == *holds => return Ok([left.expression, right.expression]),
            (_, Holds::Choice(choices)) => return Err(format!("Compare it with one of {}.", choices.join(", "))),
            (Ok(right), Holds::Link(_) | Holds::Text)
                if self.at >= start + phrase.len() && right.holds != Holds::Number =>
            {
                right.of_type(&Holds::Text)?
            }
            (_, Holds::Link(_) | Holds::Text) if !phrase.is_empty() => {
                self.at = start + phrase.len();
                Expression::Constant(Value::Text(phrase.join(" ")))
            }
            (right, holds) => right?.of_type(holds)?,
        };
        Ok([left.of_type(&Holds::Text)?, right])
    }

    fn sum(&mut self) -> Read {
        self.chain(&[("+", Function::Add), ("-", Function::Subtract)], &Holds::Number, |reader| {
            reader.chain(&[("*", Function::Multiply), ("/", Function::Divide)], &Holds::Number, Self::term)
        })
    }

    fn term(&mut self) -> Read {
        if self.take("-") {
            let inner = self.deeper(Self::term)?.of_type(&Holds::Number)?;
            return Ok(Typed::call(Function::Subtract, [Expression::Constant(Value::Number(0)), inner], Holds::Number));
        }
        if self.take("(") {
            let inner = self.deeper(Self::either)?;
            return self.expect(")").map(|()| inner);
        }
        let (constant, holds) = match &self.tokens[self.at..] {
            [Token::Quoted(text), ..] => (Value::Text(text.clone()), Holds::Text),
            [Token::Word(_), Token::Sign("("), ..] => return self.deeper(Self::call),
            [Token::Word(word), rest @ ..] if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                let number = word.parse().ok().filter(|number| *number <= MAX_NUMBER);
                let number = number.filter(|_| !matches!(rest.first(), Some(Token::Sign("."))));
                (Value::Number(number.ok_or(format!("Numbers are whole, and at most {MAX_NUMBER}."))?), Holds::Number)
            }
            [Token::Word(word), ..] if ["yes", "no"].contains(&word.to_lowercase().as_str()) => {
                (Value::YesNo(word.len() == 3), Holds::YesNo)
            }
            [Token::Word(_), ..] => return self.path(),
            _ => return Err(format!("{} stands where a number or a name is needed.", self.next_in_words())),
        };
        self.at += 1;
        Ok(Typed::new(Expression::Constant(constant), holds))
    }

    fn call(&mut self) -> Read {
        let name = self.words().concat().to_lowercase();
        self.at += 2;
        let (function, types) = match name.as_str() {
            "count" | "sum" => return self.total(name == "sum"),
            "min" => (Function::Min, vec![Holds::Number, Holds::Number]),
            "max" => (Function::Max, vec![Holds::Number, Holds::Number]),
            "if" => (Function::If, vec![Holds::YesNo, Holds::Number, Holds::Number]),
            _ => return Err(format!("“{name}” is not count, sum, min, max or if.")),
        };
        let mut arguments = Vec::new();
        for holds in &types {
            arguments.push(self.either()?.of_type(holds)?);
            self.expect(if arguments.len() < types.len() { "," } else { ")" })?;
        }
        Ok(Typed::call(function, arguments, Holds::Number))
    }

    fn total(&mut self, is_sum: bool) -> Read {
        let (start, outer, design) = (self.at, (self.scope, self.is_own, self.is_inside), self.scope.design);
        let is_all = self.take("all");
        let is_called = |kind: &Kind, typed: &str| kind.is_called(typed) || stem(&kind.plural) == stem(typed);
        let kind =
            self.take_name(|typed| design.kinds.iter().find(|kind| is_called(kind, typed))).ok_or_else(|| {
                let (typed, kinds) = (self.phrase().join(" "), design.kinds.iter().map(|kind| kind.plural.as_str()));
                format!("“{typed}” is not a kind of record.{}", hint(&typed, &kinds.collect::<Vec<_>>()))
            })?;
        let links = kind.fields.iter().filter(|field| !is_all && field.links_to(&self.scope.kind.key));
        let link = links.min_by_key(|field| field.key != OWNER);
        if link.is_none() && !is_all {
            let (plural, this) = (kind.plural.to_lowercase(), self.scope.kind.name.to_lowercase());
            return Err(format!("No field ties {plural} to one {this}. For every one, write “all {plural}”."));
        }
        self.is_own &= link.is_some_and(|link| link.key == OWNER);
        (self.scope, self.is_inside) = (Scope::of(design, kind), true);
        self.note(link.map_or(kind.seen_by, |link| kind.visibility_of(link)), self.is_own, false);

        let term = match is_sum {
            true => self.expect(".").and_then(|()| self.path()?.of_type(&Holds::Number))?,
            false => Expression::Constant(Value::Number(1)),
        };
        let filter = match self.take("where") {
            true => self.either()?.of_type(&Holds::YesNo)?,
            false => Expression::Constant(Value::YesNo(true)),
        };
        self.expect(")")?;
        (self.scope, self.is_own, self.is_inside) = outer;
        let key = format!("{} {:?}", self.scope.kind.key, &self.tokens[start..self.at]).into();
        let total = Total { key, kind: kind.key.clone(), link: link.map(|link| link.key.clone()), term, filter };
        Ok(Typed::new(Expression::Total(Box::new(total)), Holds::Number))
    }

    fn note(&mut self, visibility: Visibility, is_own: bool, is_this: bool) {
        self.secrecy = self.secrecy.max(match visibility {
            Visibility::Everyone => visibility,
            _ if !is_own => Visibility::GameMaster,
            // To be shown one record is not to be shown another.
            _ if !is_this => visibility.max(Visibility::Owner),
            _ => visibility,
        });
    }

    fn path(&mut self) -> Read {
        let (blanks, kind) = (self.scope.blanks, self.scope.kind);
        let this = Typed { expression: Expression::This, holds: Holds::Link(kind.key.clone()), is_own: self.is_own };
        let mut path = match self.take_name(|typed| blanks.iter().position(|blank| blank.is_called(typed))) {
            Some(at) => Typed {
                expression: Expression::Blank(at),
                holds: blanks[at].holds.clone(),
                is_own: blanks[at].whose == Whose::Own,
            },
            None if self.take("me") => this,
            None => self.step(this)?,
        };
        while self.take(".") {
            path = self.step(path)?;
        }
        Ok(path)
    }

    fn step(&mut self, from: Typed) -> Read {
        let kind = if let Holds::Link(kind) = &from.holds { self.scope.design.kind(kind) } else { None };
        let kind = kind.ok_or("Only a link can be followed by a dot.")?;
        let Some(field) = self.take_name(|typed| kind.fields.iter().find(|field| field.is_called(typed))) else {
            if self.take("name") {
                return Ok(Typed::new(Expression::Name(Box::new(from.expression)), Holds::Text));
            }
            let (typed, names) = (self.phrase().join(" "), kind.fields.iter().map(Field::name));
            let names: Vec<&str> = names.chain(self.scope.blanks.iter().map(Named::name)).collect();
            return Err(format!("{} have no field “{typed}”.{}", kind.plural, hint(&typed, &names)));
        };
        let is_this = matches!(from.expression, Expression::This) && !self.is_inside;
        self.note(kind.visibility_of(field), from.is_own, is_this);
        self.uses.extend(field.is_computed().then(|| (kind.key.clone(), field.key.clone())));
        Ok(Typed {
            expression: Expression::Field(Box::new(from.expression), field.key.clone()),
            holds: if field.is_computed() { Holds::Number } else { field.holds.clone() },
            is_own: from.is_own && field.key == OWNER,
        })
    }
}
