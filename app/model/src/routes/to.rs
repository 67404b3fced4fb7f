//! Every page's route. The router and all links take them from here, so a link to no page does not compile.

use std::marker::PhantomData;

use super::{InCampaign, OnSite, Route, Template};

macro_rules! routes {
    ($scope:ident { $($name:ident: $kind:ident = $pattern:literal;)+ }) => {
        $(pub const $name: $kind<$scope> = $kind($pattern, PhantomData);)+
    };
}

routes! { OnSite {
    HOME: Route = "/";
    RULESETS: Route = "/rulesets";
    NEW_RULESET: Route = "/rulesets/new";
    RULESET: Template = "/rulesets/{id}";
    RULESET_EDIT: Template = "/rulesets/{id}/edit";
    RULESET_DIFF: Template = "/rulesets/{id}/diff";
    RULESET_EXPORT: Template = "/rulesets/{id}/export";
    RULESET_LAB: Template = "/rulesets/{id}/lab";
    PRACTICE: Route = "/practice";
    ROBOTS: Route = "/robots.txt";
    SITEMAP_INDEX: Route = "/sitemap.xml";
    OPEN_SIMULATOR: Route = "/simulator";
    SIGN_IN: Route = "/sign-in";
    SIGN_OUT: Route = "/sign-out";
    LINK: Template = "/link/{token}";
    REGISTER: Route = "/register";
    SETUP: Template = "/setup/{token}";
    INVITE: Template = "/invite/{token}";
    ACCOUNT: Route = "/account";
    ACCOUNT_ZONE: Route = "/account/zone";
    ACCOUNT_PASSWORD: Route = "/account/password";
    ACCOUNT_ADDRESS: Route = "/account/address";
    ACCOUNT_NOTICES: Route = "/account/notices";
    ACCOUNT_SESSIONS: Route = "/account/sessions";
    ACCOUNT_TOKENS: Route = "/account/tokens";
    ACCOUNT_DATA: Route = "/account/data";
    ACCOUNT_EXPORT: Route = "/account/export";
    ACCOUNT_RESETS: Route = "/account/resets";
    CONFIRM: Template = "/confirm/{token}";
    FORGOT: Route = "/forgot";
    RESET: Template = "/reset/{token}";
    OWNER: Route = "/owner";
    INBOX: Route = "/inbox";
    CALENDAR_FEED: Template = "/calendar/{token}/galaxy.ics";
    SUBSCRIPTION: Template = "/subscription/{token}";
    UNSUBSCRIBE: Template = "/unsubscribe/{token}";
    NEW_CAMPAIGN: Route = "/campaigns/new";
} }

routes! { InCampaign {
    SUBSCRIBE: Route = "/subscribe";
    SETTINGS_NOTICES: Route = "/settings/notices";
    FRONT: Route = "";
    POST: Template = "/posts/{post}";
    STANDING_PAGE: Template = "/pages/{post}";
    REPORTS: Route = "/reports";
    REPORTS_CSV: Route = "/reports.csv";
    REPORT: Template = "/reports/{week}";
    ARCHIVE: Route = "/archive";
    MONTH: Template = "/archive/{month}";
    TAG: Template = "/tags/{tag}";
    TAG_FEED: Template = "/tags/{tag}/feed.atom";
    AUTHOR: Template = "/authors/{author}";
    AUTHOR_FEED: Template = "/authors/{author}/feed.atom";
    SECTION: Template = "/sections/{kind}";
    SECTION_FEED: Template = "/sections/{kind}/feed.atom";
    SEARCH: Route = "/search";
    SITEMAP: Route = "/sitemap.xml";
    IMAGE: Template = "/images/{key}";
    EMPIRE: Template = "/empires/{number}";
    COMMENTS: Route = "/comments";
    WIRE: Route = "/wire";
    FEED: Route = "/feed.atom";
    PLAYERS: Route = "/players";
    RULES: Route = "/rules";
    EDITION: Route = "/edition";
    DISPUTES: Route = "/disputes";
    NEW_DISPUTE: Route = "/disputes/new";
    DISPUTE: Template = "/disputes/{number}";
    LOG: Route = "/log";
    SEAT: Route = "/seat";
    QUESTIONS: Route = "/questions";
    QUESTION: Template = "/questions/{key}";
    SIMULATOR: Route = "/simulator";
    BATTLE: Template = "/battles/{key}";
    RECORD: Route = "/record";
    RECORD_JSON: Route = "/record.json";
    JOIN: Route = "/join";
    LEAVE: Route = "/leave";
    TABLE: Route = "/table";
    CARDS: Route = "/cards";
    CARDS_CSV: Route = "/cards.csv";
    TURN: Route = "/turn";
    TURN_ANSWER: Route = "/turn/answer";
    TURN_CARDS: Route = "/turn/cards";
    TURN_END_DAY: Route = "/turn/end-day";
    TURN_LIVE: Route = "/turn/live";
    TURN_TECHNOLOGY: Route = "/turn/technology";
    TURN_HISTORY: Route = "/turn/history";
    TURN_DIPLOMACY: Route = "/turn/diplomacy";
    TURN_DECLARE: Route = "/turn/declare";
    TURN_MESSAGES: Route = "/turn/messages";
    CONVERSATION: Template = "/turn/messages/{circle}";
    TURN_INTELLIGENCE: Route = "/turn/intelligence";
    DOSSIER: Template = "/turn/intelligence/{seat}";
    TURN_LOG: Route = "/turn/log";
    NEWSROOM: Route = "/newsroom";
    NEWSROOM_TIPS: Route = "/newsroom/tips";
    NEWSROOM_LEADS: Route = "/newsroom/leads";
    STORY_EDITOR: Template = "/newsroom/{key}";
    NEWSROOM_REVISIONS: Template = "/newsroom/{key}/revisions";
    PRESS: Route = "/press";
    DISPATCH_EDITOR: Template = "/press/{key}";
    PRESS_REVISIONS: Template = "/press/{key}/revisions";
    SETTINGS_BLOG: Route = "/settings/blog";
    SETTINGS_IMPORT: Route = "/settings/import";
    SETTINGS_EXPORT: Route = "/settings/export";
    SETTINGS: Route = "/settings";
    SETTINGS_HANDICAP: Route = "/settings/handicap";
    SETTINGS_EXPEL: Route = "/settings/expel";
    SETTINGS_PEOPLE: Route = "/settings/people";
    SETTINGS_CALENDAR: Route = "/settings/calendar";
    SETTINGS_RULES: Route = "/settings/rules";
    SETTINGS_CARDS: Route = "/settings/cards";
    SETTINGS_EDITION: Route = "/settings/edition";
    SETTINGS_SEATS: Route = "/settings/seats";
    SETTINGS_POSITIONS: Route = "/settings/positions";
    SETTINGS_END: Route = "/settings/end";
    SETTINGS_CAMPAIGN: Route = "/settings/campaign";
        SETTINGS_GAME_MASTER: Route = "/settings/game-master";
        GAME_MASTER: Route = "/game-master";
        MAP: Route = "/map";
        MAP_IN_REPORT: Template = "/map/{week}";
        ROLLS: Route = "/rolls";
        RULES_HISTORY: Route = "/rules/history";
        REFEREE: Route = "/referee";
        REFEREE_PUBLISH: Route = "/referee/publish";
        REFEREE_RECORDS: Route = "/referee/records";
        REFEREE_CSV: Route = "/referee/records.csv";
        REFEREE_MAP: Route = "/referee/map";
        REFEREE_DESIGN: Route = "/referee/design";
        REFEREE_RULEBOOK: Route = "/referee/rulebook";
        REFEREE_FILE: Route = "/referee/file";
        REFEREE_EXPORT: Route = "/referee/export";
} }
