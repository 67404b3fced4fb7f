use galaxy_engine::{
    draft::{self, Advice, Edit, Forecast, PreviewLine, Suggestion, Way},
    game::{self, Checker},
    kit::{
        Moment, chance::Chance, fields::Form, news::Fact, notice::Notice, phrase::Line, refusal::Refusal, seat::Seat,
    },
};

use crate::{
    Checked, Detail, View, battle, check, data::Technology, findings::Findings, language, news, order::Order, screen,
    view::Incoming,
};

impl View {
    /// Reads and checks one typed line. A blank one gives none.
    pub fn check_line(&self, text: &str) -> Result<Option<Checked>, Refusal> {
        let line = Line::new(text)?;
        if line.phrase().is_empty() {
            return Ok(None);
        }
        // An empire that is out has no names left, and "unknown planet" would hide the real cause.
        check::still_playing(self)?;
        check::check(self, &language::parse(self, line.phrase())?).map(Some)
    }

    /// Also applies whatever the player can know of the outcome beforehand.
    fn foresee_line(&mut self, text: &str) -> Result<Option<Forecast>, Refusal> {
        Ok(self.check_line(text)?.map(|order| order.foresee(self)))
    }

    /// Checks each order in turn, leaving the view as the legal ones would leave it.
    pub fn rehearse<'a>(&'a mut self, lines: &'a [&'a str], first_number: usize) -> impl Iterator<Item = PreviewLine> {
        draft::preview(|line| self.foresee_line(line), lines, first_number)
    }
}

impl battle::Advice {
    fn figures(&self) -> String {
        let [share, odds, losses, killed] =
            [100.0 * self.share, 100.0 * self.odds, self.losses, self.enemy_losses].map(|figure| figure.round() as u32);
        let how_often = if share < 100 { format!(" Choose it {share}% of the time.") } else { String::new() };
        format!("Wins {odds}%. Expect to lose {losses}, and they {killed}.{how_often}")
    }

    pub fn suggestion(&self, way: Way, is_drawn: bool) -> Suggestion {
        Suggestion { title: self.formation.to_string(), figures: self.figures(), way, is_drawn }
    }

    /// As the part of a form with this key holds it.
    fn fields(&self, key: &str) -> Form {
        let mut fields = Form::new();
        for (column, place) in self.formation.columns().iter().zip(1..) {
            fields.insert(format!("{key}.{place}b#"), column.units.to_string());
            fields.insert(format!("{key}.{place}c"), column.upgrade.map(Technology::typed).unwrap_or_default());
        }
        fields
    }
}

impl game::View for View {
    fn checker(&self) -> Checker<'_> {
        let mut view = self.clone();
        Box::new(move |line| view.foresee_line(line))
    }

    fn in_words(&self) -> Vec<String> {
        self.in_words()
    }

    fn for_programs(&self) -> serde_json::Value {
        self.for_programs()
    }

    fn tally(&self) -> Vec<(String, u64)> {
        self.tally()
    }

    fn question(&self) -> Option<String> {
        self.incoming.first().map(Incoming::key)
    }

    fn deadline(&self) -> Option<Moment> {
        self.incoming.first().map(|attack| attack.deadline)
    }

    fn vote_for(&self, winners: &[Seat]) -> String {
        Order::Vote(Some(winners.to_vec())).line(self)
    }

    fn edit(&self, draft: &str, form: &Form) -> Result<Edit, Refusal> {
        screen::edit(self, draft, form)
    }

    fn leading_answers(&self, draft: &str) -> usize {
        screen::leading_answers(self, draft)
    }

    fn has_routine(&self, orders: &[String]) -> bool {
        screen::bulk::repeatable(self, orders).next().is_some()
    }

    fn turn_mark(&self) -> Option<String> {
        let missed_day = self.me.catching_up.as_ref().map(|late| late.day.date);
        Some(format!("{:?} {missed_day:?} {}", self.me.turn(), self.me.owed.len()))
    }

    fn advise(&self, draft: &str, form: &Form, findings: &[Notice], chance: &mut Chance) -> Result<Advice, Refusal> {
        let counsel = screen::counsel(self, draft, form, &Findings::among(self, findings), chance)?;
        let drawn = battle::Advice::draw(&counsel.advice, chance);
        let key = form.get("advise").cloned().unwrap_or_default();
        let option =
            |advice: &battle::Advice| advice.suggestion(Way::Fields(advice.fields(&key)), Some(advice) == drawn);
        let (options, as_it_stands) =
            (counsel.advice.iter().map(option).collect(), counsel.as_it_stands.map(|it| it.figures()));
        Ok(Advice { options, as_it_stands, assumption: counsel.assumption, key })
    }

    fn fact(&self, notice: &Notice) -> Option<Fact> {
        news::fact(self, &notice.convert(Detail::read))
    }
}
