//! The site's limits. `docs/limits.md` lists them for users; the engine has its own.

use galaxy_engine::kit::{HOUR, Moment};

pub const DAY: Moment = 24 * HOUR;

pub const MAX_FORM_BYTES: usize = 1024 * 1024;
pub const MAX_FORM_FIELDS: usize = 500;
pub const MAX_TITLE_CHARS: usize = 150;
pub const MAX_SLUG_CHARS: usize = 60;
pub const MAX_POST_CHARS: usize = 50_000;
/// Lore, notes, and an answer to a question.
pub const MAX_PASSAGE_CHARS: usize = 10_000;
pub const MAX_QUESTION_CHARS: usize = 500;
pub const MAX_MESSAGE_CHARS: usize = 4000;
pub const MAX_MARKDOWN_DEPTH: usize = 32;
pub const MAX_PASSWORD_CHARS: usize = 256;

pub const MAX_OPEN_QUESTIONS: usize = 20;
pub const MAX_OPEN_INVITATIONS: usize = 100;
pub const MAX_OPEN_REQUESTS: usize = 50;
pub const MAX_MESSAGES_A_DAY: i64 = 500;
pub const MAX_DECLARATIONS_A_DAY: i64 = 30;
pub const MAX_HOLIDAYS: usize = 50;
/// How far ahead a start date or a holiday can be.
pub const MAX_DAYS_AHEAD: i32 = 730;

/// Since the last visit.
pub const SESSION_LIFE: Moment = 30 * DAY;
pub const INVITATION_LIFE: Moment = 14 * DAY;
pub const LINK_LIFE: Moment = 7 * DAY;

pub const ATTEMPT_WINDOW: Moment = HOUR / 4;
pub const WRONG_PASSWORDS_PER_ACCOUNT: i64 = 10;
pub const WRONG_PASSWORDS_PER_ADDRESS: i64 = 50;
pub const NEW_ACCOUNTS_PER_ADDRESS: i64 = 30;

pub const MAX_STANDFIRST_CHARS: usize = 300;
pub const MAX_TAGS: usize = 12;
pub const MAX_TAG_CHARS: usize = 40;
pub const MAX_EMBEDS: usize = 20;
pub const MAX_IMAGES_IN_A_POST: usize = 50;
pub const MAX_REVISIONS: i64 = 100;
pub const MAX_PINNED: i64 = 5;
pub const MAX_PAGES_IN_MENUS: i64 = 12;
pub const MAX_COMMENT_CHARS: usize = 4000;
pub const MAX_COMMENTS_AN_HOUR: i64 = 60;
pub const MAX_TIP_CHARS: usize = 4000;
pub const MAX_TIPS_A_DAY: i64 = 20;
pub const MAX_NEW_POSTS_A_DAY: i64 = 200;
pub const MAX_SEARCH_CHARS: usize = 200;
pub const MAX_SEARCH_TERMS: usize = 12;
pub const MAX_HTML_DEPTH: usize = 200;
/// How often a running campaign's station can be given a new home.
pub const STATION_MOVE_INTERVAL: Moment = 7 * DAY;

pub const MIB: usize = 1024 * 1024;
pub const MAX_IMAGE_BYTES: usize = 15 * MIB;
pub const MAX_IMAGE_PIXELS: u64 = 50_000_000;
pub const MAX_IMAGE_BYTES_PER_CAMPAIGN: usize = 256 * MIB;
/// An uploaded image that no post or revision uses is then deleted.
pub const UNUSED_IMAGE_LIFE: Moment = 30 * DAY;
/// A form with a file, from anyone but a host. Twice an image's limit, so that a refused one keeps its text.
pub const MAX_UPLOAD_BYTES: usize = 2 * MAX_IMAGE_BYTES;

/// An uploaded export, and the XML of any export once unzipped.
pub const MAX_IMPORT_BYTES: usize = 128 * MIB;
pub const MAX_IMPORT_ENTRIES: usize = 200_000;
pub const MAX_IMPORTED_POST_CHARS: usize = 200_000;
pub const MAX_XML_DEPTH: usize = 256;
pub const MAX_ZIP_RATIO: u64 = 500;

pub const MAX_BOOK_CHARS: usize = 200_000;
pub const MAX_BOOK_SECTIONS: usize = 1000;
/// Worked examples in one book; and again, tables.
pub const MAX_EXAMPLES: usize = 40;
pub const MAX_NEW_EDITIONS_A_DAY: i64 = 30;
pub const MAX_CITED_RULES: usize = 10;

pub const VOTE_TIME: Moment = 3 * DAY;
pub const APPEAL_TIME: Moment = 7 * DAY;
pub const HANDOVER_NOTICE: Moment = 3 * DAY;
pub const REMINDER_INTERVAL: Moment = 12 * HOUR;
pub const MAX_NEW_DISPUTES_A_DAY: i64 = 5;
pub const MAX_DEEDS_PER_PERSON: usize = 40;
pub const MAX_PAUSE_DAYS: u32 = 30;
