use leptos::prelude::*;

use super::{CampaignFrame, Frame, Html, forms::button_form, here};

pub(super) fn masthead(frame: &Frame) -> Html {
    let account = match &frame.user {
        Some(name) => {
            view! { <a href="/account">{name.clone()}</a> {button_form("/sign-out", "Sign out", "link", &[])} }
                .into_any()
        }
        None => {
            let is_account_page =
                ["/sign-in", "/register", "/setup", "/link"].iter().any(|path| frame.path.starts_with(path));
            let href = if is_account_page { "/sign-in".to_owned() } else { format!("/sign-in?next={}", frame.path) };
            view! { <a href=href>"Sign in"</a> }.into_any()
        }
    };
    view! {
        <header class="masthead">
            <div class="site-bar">
                <a class="brand" href="/">"Galaxy"</a>
                <nav aria-label="Account">
                    <button class="link" type="button" id="theme" hidden>"Theme"</button>
                    {account}
                </nav>
            </div>
            {frame.campaign.as_ref().map(|campaign| nameplate(campaign, &frame.path))}
        </header>
    }
    .into_any()
}

fn nameplate(campaign: &CampaignFrame, path: &str) -> Html {
    let home = here("");
    let section = path.strip_prefix(&home).unwrap_or_default().split('/').nth(1).unwrap_or_default();
    let section = if section == "posts" { "" } else { section };
    let links = |links: &[(&'static str, &'static str, bool)]| {
        let link = |&(to, label, _): &(&'static str, &'static str, bool)| {
            let href = if to.is_empty() { home.clone() } else { format!("{home}/{to}") };
            view! { <a href=href class=(to == "turn" || to == "join").then_some("call") aria-current=(to == section).then_some("page")>{label}</a> }
        };
        links.iter().filter(|(_, _, is_shown)| *is_shown).map(link).collect_view()
    };
    let reading = [
        ("", "News", true),
        ("reports", "Reports", true),
        ("players", "Empires", true),
        ("rules", "Rules", true),
        ("questions", "Q&A", true),
    ];
    let working = [
        ("newsroom", "Newsroom", campaign.can_write),
        ("settings", "Host’s desk", campaign.is_host),
        ("turn", "Your turn", campaign.has_empire),
        ("join", "Join", campaign.can_join),
    ];
    view! {
        <div class="nameplate" class:compact=path != home>
            <p class="network">"Galactic News Network"</p>
            <a class="title" href=home.clone()>{campaign.title.clone()}</a>
            {(!campaign.tagline.is_empty()).then(|| view! { <p class="tagline">{campaign.tagline.clone()}</p> })}
        </div>
        <nav class="sections" aria-label="Campaign"><div>{links(&reading)}</div><div>{links(&working)}</div></nav>
    }
    .into_any()
}

pub(super) fn footer(frame: &Frame) -> Html {
    let campaign = frame.campaign.as_ref().map(|campaign| {
        (
            view! { <a href=here("/wire")>"The wire"</a><a href=here("/simulator")>"Battle simulator"</a><a href=here("/record")>"Dice and record"</a> },
            campaign.is_public.then(|| view! { <a href=here("/feed.atom")>"Feed"</a> }),
        )
    });
    view! {
        <footer class="site-foot">
            <p>"Galaxy: the blog, the rulebook and the referee."</p>
            <nav aria-label="More">{campaign}<a href="/">"All campaigns"</a></nav>
        </footer>
    }
    .into_any()
}
