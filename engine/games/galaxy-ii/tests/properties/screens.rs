//! The command screen offers exactly what the referee allows.

use galaxy_engine::kit::{dice::Dice, fields::Form, lookup::Vocabulary, refusal::Refusal, seat::Seat};
use galaxy_ii::{
    Referee,
    battle::Column,
    screen::{
        Action, Card, Focus, Hearsay, OrderForm, Outlook, Part, Step, chart::chart, dealings, defence, edit, next,
        sheet,
    },
};

use super::{random_play::Match, seeds};

/// Plays lines on a copy of the game.
fn play(game: &Match, seat: Seat, lines: &str) -> Result<(), Refusal> {
    let (mut state, mut dice) = (game.state.clone(), Dice::scripted([0; 32], &[1; 400]));
    let mut table = Referee::new(&mut state, &mut dice, 0);
    lines.lines().try_for_each(|line| table.play(seat, line))
}

/// The order form as a browser sends it untouched, except that it has a name and something to give.
fn untouched(order_form: &OrderForm) -> Form {
    let mut form = Form::from([("slip".to_owned(), String::new())]);
    for (place, part) in order_form.parts.iter().enumerate() {
        let key = part.key(place);
        match part {
            Part::Words(words) | Part::Tick { words, is_ticked: true, .. } => form.extend([(key, words.clone())]),
            Part::Number { value, .. } => form.extend([(key, value.to_string())]),
            Part::NewName { .. } => form.extend([(key, "Far from \"Home\", #1".to_owned())]),
            Part::Pick { options, .. } => form.extend([(key, options[0].0.clone())]),
            Part::Formation { columns, .. } => form.extend([(key, Column::typed(columns))]),
            Part::Heading(_) | Part::Tick { .. } => {}
        }
    }
    form
}

#[test]
fn every_button_offered_is_legal_and_every_reason_given_is_the_referees() {
    let (mut buttons, mut reasons, mut order_forms, mut orders) = (0, 0, 0, 0);
    for seed in seeds().take(4) {
        Match::new(seed).play(|game, seat, line| {
            drop(game.give(seat, line));
            orders += 1;
            if orders % 12 != 0 || game.state.winners.is_some() || game.state.empire(seat).out {
                return;
            }
            let view = game.view(seat);
            let (outlook, hearsay) = (Outlook::of(&view, ""), Hearsay::default());
            let things = chart(&view, &hearsay).into_iter().map(|mark| mark.focus);
            let forces = view.me.forces.iter().map(|force| Focus::Force(force.name.clone()));
            for focus in
                [Focus::Waiting, Focus::Planets, Focus::Forces, Focus::Empire].into_iter().chain(things).chain(forces)
            {
                let yesterday = ["collect 2 food from Rock 1".to_owned(), "explore".to_owned()];
                let shown = sheet(&outlook, &focus, &hearsay, &yesterday);
                assert!(shown.is_some() || [Focus::Waiting, Focus::Forces].contains(&focus), "seed {seed}: {focus}");
                let mut shown = shown.unwrap_or_default();
                let mut cards: Vec<Card> = shown.cards;
                if focus == Focus::Waiting {
                    let steps = Step::ALL.iter().filter_map(|step| next(&outlook, *step, true));
                    shown.shortcuts.extend(
                        steps.filter_map(|next| if let Action::Give(it) = next.action { Some(it) } else { None }),
                    );
                    cards.extend(view.incoming.iter().take(1).flat_map(|attack| defence(&view, attack)));
                    cards.extend(
                        view.loans
                            .iter()
                            .map(|loan| dealings::loan_card(&view, loan))
                            .chain([dealings::vote_card(&view)]),
                    );
                }
                let groups = || cards.iter().flat_map(|card| card.groups.iter().map(move |group| (card, group)));
                for choice in groups().flat_map(|(_, group)| &group.choices).chain(&shown.shortcuts) {
                    let played = play(game, seat, &choice.lines);
                    assert_eq!(played, choice.commits.clone().map(drop), "seed {seed}: {}", choice.lines);
                    *(if played.is_ok() { &mut buttons } else { &mut reasons }) += 1;
                }
                // A counter-offer starts from the other side's terms, which its player may not be able to meet.
                for order_form in groups()
                    .filter(|(card, _)| !card.title.starts_with("Offer"))
                    .filter_map(|(_, group)| group.order_form.as_ref())
                {
                    let edited = edit(&view, "", &untouched(order_form))
                        .unwrap_or_else(|refusal| panic!("seed {seed}: {order_form:?}: {refusal}"));
                    assert_eq!(play(game, seat, &edited.text), Ok(()), "seed {seed}: {}", edited.text);
                    assert_eq!(edited.commit_lines.is_some(), order_form.commits, "seed {seed}: {}", edited.text);
                    order_forms += 1;
                }
            }
        });
    }
    assert!(buttons > 1000 && reasons > 100 && order_forms > 100, "{buttons} {reasons} {order_forms}");
}
