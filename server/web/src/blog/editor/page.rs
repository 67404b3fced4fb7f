//! Drawing the editor.

use galaxy_app::news::editor::{Editor, Insertable, Preview, editor};
use galaxy_engine::{game::Report, kit::Moment};
use galaxy_model::{
    blog::{Occasion, PostKind},
    forms::{FormState, field},
    limits::MAX_IMAGE_BYTES,
};
use galaxy_site::{
    blog::{publishing, reports::reports_until},
    markup::article,
};
use galaxy_store::{Db, Window, posts::Post, revisions::Revision, tokens};

use super::{Writing, form};
use crate::{
    blog::{embeds, newsroom::editor_path, revisions},
    context::CampaignContext,
    http::{Reply, WebError},
};

/// An open editor reports in more often than this.
const PRESENCE: Moment = 60;
const OFFERED_OF_A_KIND: i64 = 10;

impl Writing<'_> {
    pub(super) async fn preview(&self, db: &mut Db, typed: &Post) -> Result<Preview, WebError> {
        let mut typed = typed.clone();
        publishing::derive(&mut typed);
        let embeds::Rendered { blocks, warnings } = embeds::render(self.ctx, db, &typed, "").await?;
        Ok(Preview {
            words: article::outline(&typed.body).text.split_whitespace().count(),
            headline: self.ctx.headline(&typed),
            standfirst: typed.standfirst,
            blocks,
            warnings,
        })
    }

    /// Who else has the post open, by the names that they go by.
    pub(super) async fn company(&self, db: &mut Db) -> Result<Vec<String>, WebError> {
        if self.post.id.is_unsaved() {
            return Ok(Vec::new());
        }
        let now = self.ctx.request.now;
        let others = db.meet_editors(self.post.id, self.user.id, now, now - PRESENCE).await?;
        Ok(others.iter().map(|other| revisions::name_of(&self.post, Some(other))).collect())
    }

    async fn insertables(&self, db: &mut Db) -> Result<Vec<Insertable>, WebError> {
        let (ctx, id) = (self.ctx, self.ctx.campaign.id);
        let item = |group, label: String, code: String| Insertable { group, label, code };
        let names =
            embeds::linkable_names(ctx, db).await?.into_iter().filter(|(name, _)| !name.contains(['[', ']', '|']));
        let mut items: Vec<_> = names
            .map(|(name, path)| {
                item(if path.contains('#') { "Planets" } else { "Empires" }, name.clone(), format!("[[{name}]]"))
            })
            .collect();
        for shared in db.shared_battles(id, Window::first(OFFERED_OF_A_KIND)).await? {
            let headline =
                shared.notice.detail.as_deref().and_then(|detail| ctx.campaign.game.rules.battle_headline(detail));
            items.extend(
                headline
                    .zip(shared.battle_key)
                    .map(|(label, key)| item("Battles", label, format!("{{{{battle {key}}}}}"))),
            );
        }
        if self.post.is_by(self.user.id) {
            for tip in db.tips_to(id, self.user.id, Window::first(OFFERED_OF_A_KIND)).await? {
                items.extend(tip.embed().zip(tip.fact).map(|(code, fact)| item("From tips", fact.text, code)));
            }
        }
        let reports = reports_until(db, ctx.campaign.id, i64::MAX).await?;
        let most = OFFERED_OF_A_KIND.try_into().unwrap_or_default();
        if ctx.campaign.game.has_phases() {
            let offers = crate::blog::game_embeds::on_offer(&ctx.public_game(db).await?, most)?;
            items.extend(offers.into_iter().map(|(group, label, code)| item(group, label, code)));
        } else {
            let latest = reports.iter().rev().take(most);
            items.extend(
                latest.map(|report| item("Reports", report.period(), format!("{{{{report {}}}}}", report.week()))),
            );
        }
        for chart in <dyn Report>::charts_of(&reports) {
            items.extend(
                chart
                    .weeks
                    .last()
                    .map(|week| item("Charts", chart.title.to_owned(), format!("{{{{chart {} {week}}}}}", chart.key))),
            );
        }
        Ok(items)
    }
}

/// `shows_clash` sets the stored text beside the typed one.
pub(super) async fn with_form(writing: &Writing<'_>, typed: &Post, mut form: FormState, shows_clash: bool) -> Reply {
    let Writing { ctx, user, post } = writing;
    let mut db = ctx.request.db().await?;
    form.set(field::WRITER, tokens::given_or_new(form.get(field::WRITER)));
    let state = Editor {
        action: ctx.href(editor_path(post)),
        view_href: post.is_published().then(|| ctx.href(post.path())),
        kinds: writing.kinds(),
        state: (!post.id.is_unsaved()).then_some(post.state),
        is_in_charge: writing.is_in_charge(),
        has_pending_changes: !form.get(field::PENDING).is_empty(),
        pen_names: if post.kind == PostKind::Dispatch {
            Vec::new()
        } else {
            db.pen_names(ctx.campaign.id, user.id).await?
        },
        zone: ctx.campaign.calendar.zone_name().to_owned(),
        is_taken_down: post.is_taken_down,
        silenced: ctx.silenced_station().filter(|_| post.kind != PostKind::Dispatch),
        company: writing.company(&mut db).await?,
        clash: shows_clash.then(|| revisions::difference((&post.title, &post.body), (&typed.title, &typed.body))),
        insertables: writing.insertables(&mut db).await?,
        largest_picture: MAX_IMAGE_BYTES,
        preview: writing.preview(&mut db, typed).await?,
    };
    Ok(ctx.form_page(form.is_valid(), || editor(state, &form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let writing = Writing::open(&ctx, &mut db).await?;
    let revisions = db.revisions(writing.post.id, writing.user.id).await?;
    let own_latest = revisions.iter().position(|each| each.user.as_ref().is_some_and(|(id, _)| *id == writing.user.id));
    let pending =
        own_latest.map(|place| (place, &revisions[place])).filter(|(_, each)| each.occasion == Occasion::Pending);
    let stored = form::values_of(&writing.post, &ctx);
    let differs = |each: &Revision| each.fields.iter().any(|(key, value)| stored.get(key) != value);
    let pending = pending
        .filter(|(_, each)| (&each.title, &each.body) != (&writing.post.title, &writing.post.body) || differs(each));
    let typed = pending.map_or_else(
        || writing.post.clone(),
        |(_, each)| Post { title: each.title.clone(), body: each.body.clone(), ..writing.post.clone() },
    );
    let mut form = form::values_of(&typed, &ctx);
    if let Some((later_revisions, waiting)) = pending {
        form.values.extend(waiting.fields.clone());
        form.set(field::PENDING, "yes");
        // They were typed over a text that someone else has since replaced.
        if later_revisions > 0 || writing.post.state == galaxy_model::blog::PostState::Draft {
            form.set(field::VERSION, "-1");
        }
    }
    drop(db);
    with_form(&writing, &typed, form, false).await
}
