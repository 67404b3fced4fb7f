//! The names of the site's own form fields. Pages and handlers both take them from here, so a misspelt one does not compile.

use super::FieldName;

/// What a complaint is filed under when it is about no one field.
pub const WHOLE_FORM: FieldName = FieldName("");

macro_rules! fields {
    (writing { $($text:ident = $text_name:literal, $label:literal;)+ } other { $($field:ident = $name:literal;)+ }) => {
        $(pub const $text: FieldName = FieldName($text_name);)+
        $(pub const $field: FieldName = FieldName($name);)+

        /// With their labels. If a form cannot be shown again, what was typed in these is still shown back.
        pub const WRITING: &[(FieldName, &str)] = &[$(($text, $label)),+];
    };
}

fields! {
    writing {
        TITLE = "title", "Title";
        STANDFIRST = "standfirst", "Summary";
        COMMENT = "comment", "Comment";
        TIP = "tip", "Tip";
        TAGLINE = "tagline", "Tagline";
        BODY = "body", "Text";
        ORDERS = "orders", "Orders";
        CARDS = "cards", "Cards";
        LORE = "lore", "History";
        QUESTION = "question", "Question";
        ANSWER = "answer", "Answer";
        MESSAGE = "message", "Message";
        NOTES = "notes", "Notes";
        STATEMENT = "statement", "Statement";
        RULING = "ruling", "Ruling";
        NOTE = "note", "Note";
        TAGS = "tags", "Tags";
        REASON = "reason", "Occasion";
        RESULT = "result", "Result";
        ROWS = "rows", "Rows";
        STORY = "story", "Account";
        SOURCE = "source", "Script";
        EXAMPLES = "examples", "Examples";
    }
    other {
        ADDED = "added";
        ADDRESS = "address";
        ADVISE = "advise";
        ALT = "alt";
        ATTACK = "attack";
        ATTACKS_BREAK_QUIET = "attacks_break_quiet";
        AUTH = "auth";
        BASE = "base";
        CAMPAIGN = "campaign";
        CAPTION = "caption";
        CHARACTER = "character";
        COLOUR = "colour";
        CSRF = "csrf";
        CURRENT_PASSWORD = "current_password";
        DAY = "day";
        DAYS = "days";
        DAYS_OFF = "days_off";
        DAY_END = "day_end";
        DICE = "dice";
        DEVICE = "device";
        DIGEST_HOUR = "digest_hour";
        DO = "do";
        EDITION = "edition";
        EMAIL = "email";
        EMPIRE = "empire";
        ENDPOINT = "endpoint";
        EXHIBIT = "exhibit";
        EXPELLED = "expelled";
        EXPELS = "expels";
        EXPORT = "export";
        FACT = "fact";
        FILE = "file";
        FILE_ENCODING = "file_encoding";
        FIRST_DAY = "first_day";
        FORMAT = "format";
        FROM = "from";
        GAME = "game";
        GAMES = "games";
        GO = "go";
        HANDICAPPED = "handicapped";
        HANDLE = "handle";
        HOLIDAY = "holiday";
        HOME = "home";
        HOOK = "hook";
        HTML = "html";
        IMAGE = "image";
        KEY = "key";
        KIND = "kind";
        LABEL = "label";
        LAST_DAY = "last_day";
        LEAD = "lead";
        LINES = "lines";
        LOOK = "look";
        MEMBER = "member";
        MINDED = "minded";
        MORE_RULES = "more_rules";
        MOVE = "move";
        NAME = "name";
        NEEDS_A_TICK = "needs_a_tick";
        NAMED = "named";
        NEW_COMMENT = "new-comment";
        NEXT = "next";
        NO_COMMENTS = "no_comments";
        ONCE = "once";
        ORDER = "order";
        ORIGINAL = "original";
        OTHER = "other";
        OTHER_NOTES = "other_notes";
        OWNER = "owner";
        OWN_COLOUR = "own_colour";
        P256DH = "p256dh";
        PARENT = "parent";
        PART = "part";
        PARTY = "party";
        PASSWORD = "password";
        PAUSE_DAYS = "pause_days";
        PENDING = "pending";
        PEN_NAME = "pen_name";
        PINNED = "pinned";
        PLAYERS = "players";
        POLL = "poll";
        PORT = "port";
        PRACTICE_CARDS = "practice_cards";
        PREVIEWED = "previewed";
        PRIVATE = "private";
        Q = "q";
        QUIET_FROM = "quiet_from";
        QUIET_UNTIL = "quiet_until";
        READERS = "readers";
        REGISTRATION = "registration";
        REMINDER_HOURS = "reminder_hours";
        REVISION = "revision";
        RIGHT = "right";
        ROLE = "role";
        RULE = "rule";
        SEED = "seed";
        SESSION = "session";
        SHARED = "shared";
        SHOW = "show";
        SIDE = "side";
        SIGNED = "signed";
        SLUG = "slug";
        STANCE = "stance";
        STANDING = "standing";
        START_DATE = "start_date";
        STEP = "step";
        STRENGTH = "strength";
        SURE = "sure";
        TAB = "tab";
        TARGET = "target";
        TEMPLATE = "template";
        TO = "to";
        TOOL = "tool";
        TOKEN = "token";
        TOWARDS = "towards";
        UNDO = "undo";
        URL = "url";
        USER = "user";
        USES = "uses";
        VERB = "verb";
        VERDICT = "verdict";
        VERSION = "version";
        VIEWER = "viewer";
        VISIBILITY = "visibility";
        WARNED = "warned";
        WARNS = "warns";
        WHEN = "when";
        WIRE = "wire";
        WITH = "with";
        WORD = "word";
        WRITER = "writer";
        WRONG = "wrong";
        ZONE = "zone";
    }
}
