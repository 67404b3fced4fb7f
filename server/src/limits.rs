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

pub const MAX_OPEN_QUESTIONS: i64 = 20;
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
