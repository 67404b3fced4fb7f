//! The host's blog settings: radio silence, importing and exporting.

use galaxy_model::{
    forms::{Action, FormState, field},
    import::{ImportSummary, Sample},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    campaigns::desk::desk_page,
    frame::{
        Html, Page,
        buttons::{ButtonForm, Csrf, PostForm, Submit},
        forms::{FormHtml, encoding_note},
        here, time,
    },
    html::IntoHtml,
};

const MOST_LISTED: usize = 200;

pub enum ImportStage {
    Empty,
    Preview { key: String, summary: ImportSummary },
    Working { percent: usize },
    Done(ImportSummary),
}

fn folded_list(title: &'static str, items: Vec<String>) -> Html {
    let more = items
        .len()
        .checked_sub(MOST_LISTED)
        .filter(|&more| more > 0)
        .map(|more| view! { <li>{format!("and {more} more")}</li> });
    let list = view! { <ul>{items.iter().take(MOST_LISTED).map(|item| view! { <li>{item.clone()}</li> }).collect_view()}{more}</ul> };
    (!items.is_empty())
        .then(|| {
            view! {
                <details class="drawer">
                    <summary>{format!("{title} ({})", items.len())}</summary>
                    {list}
                </details>
            }
        })
        .into_html()
}

/// `homes` are values and labels.
pub fn blog_settings(form: &FormState, homes: Vec<(String, String)>) -> Page {
    let choices = [(String::new(), "Nowhere: no radio silence".to_owned())].into_iter().chain(homes);
    let silence = view! {
        <h2>"Radio silence"</h2>
        <p>
            "While the newsroom’s home planet is blockaded, its stories queue. They go out, marked as delayed, when the blockade lifts. Everyone is told when the station falls silent, even if the wire is off."
        </p>
        {form.field(field::HOME, "The newsroom’s home").select(choices)}
        <Submit label="Save" />
    };
    let content = view! {
        {crate::frame::supports(|game| game.radio_silence || game.play == galaxy_engine::game::Play::Unrefereed)
            .then(|| {
                view! {
                    <PostForm action=here(to::SETTINGS_BLOG) class="panel">
                        {silence}
                    </PostForm>
                }
            })}
        <section class="panel">
            <h2>"Move a blog in"</h2>
            <p>"Bring the posts, pages and comments of a Blogger or WordPress blog. You see a preview first."</p>
            <a class="button quiet" href=here(to::SETTINGS_IMPORT)>
                "Import a blog"
            </a>
        </section>
        <section class="panel">
            <h2>"Take the blog with you"</h2>
            <p>
                "Markdown gives a file for each post, with pictures, comments and your own drafts. The site is the blog as readers see it, and opens from disk. Neither holds a player’s secrets."
            </p>
            <p class="actions">
                <a class="button quiet" href=here(to::SETTINGS_EXPORT.query("as", "markdown"))>
                    "Download Markdown"
                </a>
                <a class="button quiet" href=here(to::SETTINGS_EXPORT.query("as", "site"))>
                    "Download the site"
                </a>
            </p>
        </section>
    };
    desk_page("Blog", form, content)
}

pub fn import_page(stage: ImportStage, largest: usize, form: &FormState) -> Page {
    let action = here(to::SETTINGS_IMPORT);
    let upload = view! {
        <form method="post" action=action.clone() enctype="multipart/form-data" class="panel">
            <Csrf />
            <h2>"Import a blog"</h2>
            <p>
                "From Blogger, use “Back up content” or Google Takeout. From WordPress, use Tools, then Export. Drafts and private posts stay unpublished, old addresses redirect, and importing again adds nothing twice."
            </p>
            {form
                .field(field::EXPORT, "The export file")
                .hint(format!("XML or a zip, up to {} MiB.", largest >> 20))
                .required()
                .file(".xml,.atom,.wxr,.zip,.gz", largest)}
            <Submit label="Preview the import" />
        </form>
    };
    let content = match stage {
        ImportStage::Empty => upload.into_html(),
        ImportStage::Working { percent } => view! {
            <section class="panel importing">
                <h2>"Importing"</h2>
                <progress max="100" value=percent.to_string() aria-label="Import progress"></progress>
                <p>{format!("{percent}% done. You can leave this page; nothing appears until all of it is in.")}</p>
            </section>
        }
        .into_html(),
        ImportStage::Preview { key, summary } => {
            let button = |pressed: Action, label, class| {
                view! { <ButtonForm action=action.clone() label class fields=[pressed.pair(), (field::KEY, key.clone())] /> }.into_html()
            };
            let sample = |sample: &Sample| {
                view! {
                    <li>
                        <strong>{sample.title.clone()}</strong>
                        <span class="byline">{format!("By {} · ", sample.author)}{time::date_of(sample.at)}</span>
                        <span>{sample.opening.clone()}</span>
                    </li>
                }
            };
            view! {
                <section class="panel">
                    <p class="kicker">{format!("Preview · {}", summary.format)}</p>
                    <h2>{if summary.title.is_empty() { "Your blog".to_owned() } else { summary.title.clone() }}</h2>
                    <p>{format!("This will add {}. Nothing has been added yet.", summary.counts())}</p>
                    <ul class="rows stacked">{summary.samples.iter().map(sample).collect_view()}</ul>
                    {summary.lists()}
                    <div class="actions">
                        {button(Action::Import, "Import it", "")}{button(Action::Cancel, "Cancel", "quiet")}
                    </div>
                </section>
            }
            .into_html()
        }
        ImportStage::Done(summary) => view! {
            <section class="panel">
                <h2>"The import is done"</h2>
                <p>{format!("It added {}.", summary.counts())}</p>
                {summary.lists()}
                <p class="actions">
                    <a class="button" href=here(to::ARCHIVE)>
                        "See the archive"
                    </a>
                    <a class="button quiet" href=here(to::NEWSROOM)>
                        "See the drafts"
                    </a>
                </p>
            </section>
            {upload}
        }
        .into_html(),
    };
    desk_page("Blog", form, content)
}

#[easy_ext::ext(SummaryHtml)]
pub(crate) impl ImportSummary {
    fn lists(&self) -> Html {
        let skipped =
            folded_list("Skipped", self.skipped.iter().map(|each| format!("{}: {}.", each.what, each.why)).collect());
        let repairs = self.repairs().map(|repairs| view! { <p>{repairs}</p> });
        (
            self.encoding.as_deref().map(encoding_note),
            repairs,
            skipped,
            folded_list("Pictures that stay on the old site, as links", self.remote_images.clone()),
        )
            .into_html()
    }
}
