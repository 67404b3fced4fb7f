//! A form for a part of the design may be older than the design. Only what was changed in it counts.

use galaxy_engine::kit::fields::Form;

use super::{Control, Input, Typed};

fn flat(inputs: &[Input]) -> Vec<&Input> {
    let within = |input| match input {
        &Input { control: Control::Ticks(ref ticks), .. } => flat(ticks),
        _ => vec![input],
    };
    inputs.iter().flat_map(within).collect()
}

/// For the form's field `Typed::BASE`.
pub fn base_of(inputs: &[Input]) -> String {
    let values: Form = flat(inputs).into_iter().map(|input| (input.key.clone(), input.value.clone())).collect();
    serde_json::to_string(&values).unwrap_or_default()
}

/// The form's changes over the part as it is `now`, and the first input that was changed both there and here.
pub fn merged<'a>(now: &'a [Input], form: &Form) -> (Form, Option<&'a Input>) {
    let base: Form = serde_json::from_str(Typed(form).text(Typed::BASE)).unwrap_or_default();
    let (mut merged, mut conflict) = (form.clone(), None);
    // A browser sends its own line ends.
    let same = |a: &str, b: &str| a.trim().lines().eq(b.trim().lines());
    for input in flat(now) {
        let Some(was) = base.get(&input.key).filter(|was| **was != input.value) else { continue };
        let typed = Typed(form).text(&input.key);
        if same(typed, was) {
            merged.insert(input.key.clone(), input.value.clone());
        } else if !same(typed, &input.value) {
            conflict.get_or_insert(input);
        }
    }
    (merged, conflict)
}
