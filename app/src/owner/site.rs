use galaxy_model::{
    accounts::Registration,
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::{desk_page, panel};
use crate::frame::{
    Page,
    buttons::{ButtonForm, Hidden, PostForm, Submit},
    forms::FormHtml,
};

const PATH: &str = to::OWNER_SITE.href();

pub struct Addresses {
    /// The public ones: slug and title.
    pub campaigns: Vec<(String, String)>,
    /// Host name, and its campaign's title.
    pub hosts: Vec<(String, String)>,
}

pub fn site(addresses: &Addresses, form: &FormState) -> Page {
    let fronts = [(String::new(), "The list of campaigns".to_owned())].into_iter().chain(addresses.campaigns.clone());
    let main = view! {
        <PostForm action=PATH>
            {form
                .field(field::NAME, "The site’s name")
                .hint("It heads every page, and signs the site’s mail.")
                .required()
                .input("text", "off")}
            {form
                .field(field::REGISTRATION, "Who can make an account")
                .select(Registration::ALL.map(|each| (each.key(), each.label())))}
            {form.field(field::HOME, "The front page").select(fronts)} <Submit label="Save" />
        </PostForm>
    };
    let host = |(name, title): &(String, String)| {
        view! {
            <li>
                <span>
                    <strong>{name.clone()}</strong>
                    {format!(" shows {title}")}
                </span>
                <ButtonForm
                    action=PATH
                    label="Remove"
                    class="quiet"
                    fields=[Action::Remove.pair(), (field::KEY, name.clone())]
                />
            </li>
        }
    };
    let about = "A public campaign can be read at a name of its own. Point that name at this server first. Signing in \
                 and playing stay at the site’s address.";
    let hosts = view! {
        <p>{about}</p>
        <ul class="rows">{addresses.hosts.iter().map(host).collect_view()}</ul>
        <PostForm action=PATH>
            <Hidden name=field::DO value=Action::Add.key() />
            <div class="field-grid">
                {form.field(field::ADDRESS, "Host name").required().input("text", "off")}
                {form.field(field::CAMPAIGN, "Campaign").choose(addresses.campaigns.clone())}
            </div>
            <button type="submit" class="quiet">
                "Add the host name"
            </button>
        </PostForm>
    };
    desk_page(
        "Site",
        form,
        (panel("The site", main), (!addresses.campaigns.is_empty()).then(|| panel("Host names", hosts))),
    )
}
