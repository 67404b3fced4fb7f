use galaxy_model::{
    forms::{Action, FormState, field},
    ids::UserId,
    routes::to,
    text::segment,
};
use leptos::prelude::*;

use super::{desk_page, panel};
use crate::{
    frame::{
        Html, Page, Paging,
        buttons::{ButtonForm, Guarded},
        forms::FormHtml,
        parts::Pager,
    },
    html::IntoHtml,
};

pub struct Account {
    pub id: UserId,
    pub name: String,
    pub is_owner: bool,
    pub may_create: bool,
    pub is_suspended: bool,
}

fn row(account: Account) -> Html {
    let name = &account.name;
    let button = |action: Action, label: String, class| {
        let fields = [action.pair(), (field::USER, account.id.to_string())];
        view! { <ButtonForm action=to::OWNER_ACCOUNTS.href() label class fields /> }.into_html()
    };
    let tags =
        [(account.is_owner, "Owner"), (account.may_create, "Creates campaigns"), (account.is_suspended, "Suspended")];
    let tags = tags.into_iter().filter(|(is_so, _)| *is_so).map(|(_, tag)| {
        view! {
            " "
            <span class="tag">{tag}</span>
        }
    });
    let creating = match account.may_create {
        true => button(Action::Revoke, format!("Stop {name} creating campaigns"), "quiet"),
        false => button(Action::Allow, format!("Let {name} create campaigns"), "quiet"),
    };
    let suspension = match account.is_suspended {
        true => button(Action::Resume, format!("End the suspension of {name}"), "quiet"),
        false => button(Action::Pause, format!("Suspend {name}"), "quiet"),
    };
    let actions = (!account.is_owner).then(|| {
        view! {
            <details class="guarded">
                <summary>"Manage"</summary>
                <div class="actions">{creating}{suspension}</div>
                <Guarded label="Remove" warning="The account and its unpublished writing are erased for good.">
                    {button(Action::Remove, format!("Remove {name}"), "danger")}
                </Guarded>
            </details>
        }
    });
    view! {
        <li>
            <span>
                <strong>{name.clone()}</strong>
                {tags.collect_view()}
            </span>
            {actions}
        </li>
    }
    .into_html()
}

pub fn accounts(accounts: Vec<Account>, paging: Paging, form: &FormState) -> Page {
    let about = "Suspending an account locks it out, unless it has a part in a game. Then it can play and do nothing else, \
                 that game is told, and it cannot be removed until the game is over.";
    let none = accounts.is_empty().then(|| view! { <p class="muted">"No account has such a name."</p> });
    let content = view! {
        <p>{about}</p>
        <form method="get" role="search">
            {form.field(field::Q, "Find by name").input("search", "off")}
        </form>
        {none}
        <ul class="rows">{accounts.into_iter().map(row).collect_view()}</ul>
        <Pager paging query=format!("q={}&", segment(form.get(field::Q))) />
    };
    desk_page("Accounts", form, panel("Accounts", content))
}
