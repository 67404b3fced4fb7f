//! The site's limits. `docs/limits.md` lists them for users; the engine has its own.

use std::time::Duration;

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
pub const MAX_HOST_NAMES: usize = 20;
pub const MAX_PAPER_NAME_CHARS: usize = 60;
/// Requests at once on one HTTP/2 connection.
pub const MAX_STREAMS: u32 = 100;
pub const MAX_INVITATION_USES: i64 = 50;
pub const MAX_OPEN_INVITATIONS: usize = 100;
pub const MAX_OPEN_REQUESTS: usize = 50;
pub const MAX_MESSAGES_A_DAY: i64 = 500;
pub const MAX_DECLARATIONS_A_DAY: i64 = 30;
pub const MAX_HOLIDAYS: usize = 50;
/// How far ahead a start date or a holiday can be.
pub const MAX_DAYS_AHEAD: i32 = 730;

/// Since the last visit.
pub const SESSION_LIFE: Moment = 30 * DAY;
/// The choices; the first is the default.
pub const INVITATION_DAYS: [i64; 4] = [14, 1, 3, 30];
pub const LINK_LIFE: Moment = 7 * DAY;

pub const ATTEMPT_WINDOW: Moment = HOUR / 4;
/// From one known browser; and again from all others together, which then get one guess in `GUESS_INTERVAL`.
pub const WRONG_PASSWORDS_PER_ACCOUNT: i64 = 10;
pub const GUESS_INTERVAL: Moment = 60;
/// As long as its cookie.
pub const KNOWN_BROWSER_LIFE: Moment = 400 * DAY;
/// A clock that goes back by less is waited for.
pub const CLOCK_SLACK: Moment = HOUR;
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
pub const MAX_IMAGE_BYTES: usize = 25 * MIB;
pub const MAX_IMAGE_PIXELS: u64 = 120_000_000;
/// Of one picture, decoded.
pub const MAX_DECODED_IMAGE_BYTES: u64 = 400_000_000;
/// Of all the uploads that are in memory at once.
pub const MAX_UPLOADS_BYTES: usize = 384 * MIB;
/// Of all the large answers that are being sent at once to guests; and again to users.
pub const MAX_ANSWERS_BYTES: usize = 256 * MIB;
/// The cells that a text's tables may leave out of their rows.
pub const MAX_MISSING_CELLS: usize = 1000;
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
/// Of one campaign's own rulebook.
pub const MAX_BOOK_VERSIONS: i64 = 1000;
/// In a game's file: its map, and those of its rulebook.
pub const MAX_PICTURES_IN_A_GAME: usize = 50;
pub const MAX_GAME_FILE_BYTES: usize = 8 * MIB;
pub const MAX_NEW_EDITIONS_A_DAY: i64 = 30;
pub const MAX_CITED_RULES: usize = 10;

pub const VOTE_TIME: Moment = 3 * DAY;
pub const APPEAL_TIME: Moment = 7 * DAY;
pub const HANDOVER_NOTICE: Moment = 3 * DAY;
pub const REMINDER_INTERVAL: Moment = 12 * HOUR;
pub const MAX_NEW_DISPUTES_A_DAY: i64 = 5;
pub const MAX_DEEDS_PER_PERSON: usize = 40;
pub const MAX_PAUSE_DAYS: u32 = 30;

/// A request's line and headers.
pub const MAX_HEAD_BYTES: usize = 64 * 1024;
/// Multiples of `--timeout`: for a file to arrive, and for a request to be answered.
pub const UPLOAD_TIMEOUTS: u32 = 20;
pub const HANDLER_TIMEOUTS: u32 = 10;
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);
pub const PAGE_CACHE_BYTES: usize = 8 * MIB;
/// Room for the largest upload, in Base64.
pub const MAX_BACKUP_LINE_BYTES: u64 = 2 * MAX_IMPORT_BYTES as u64;

pub const MAX_ADDRESS_CHARS: usize = 254;
pub const MAX_URL_CHARS: usize = 2000;
/// To confirm an address or a subscription.
pub const CONFIRMATION_LIFE: Moment = 3 * DAY;
pub const MAILED_RESET_LIFE: Moment = HOUR;
pub const ISSUED_RESET_LIFE: Moment = 3 * DAY;
pub const RESET_NOTICE: Moment = 3 * DAY;
/// After its notice has run out.
pub const RESET_OFFER_LIFE: Moment = 14 * DAY;
/// Mail that anyone can ask for, in an `ATTEMPT_WINDOW`.
pub const LETTERS_PER_RECIPIENT: i64 = 3;
pub const LETTERS_PER_ADDRESS: i64 = 10;
pub const DELIVERY_TESTS: i64 = 10;
pub const MAX_DEVICES: usize = 10;
pub const MAX_WEBHOOKS: usize = 10;
pub const MAX_SUBSCRIBERS: usize = 10_000;
pub const INBOX_LIFE: Moment = 90 * DAY;
/// Of a delivery that was given up.
pub const FAILURE_LIFE: Moment = 14 * DAY;
/// Between attempts at a delivery.
pub const BACK_OFF: [Moment; 7] = [60, 5 * 60, 30 * 60, 2 * HOUR, 6 * HOUR, 12 * HOUR, DAY];
pub const LONGEST_RETRY_AFTER: Moment = DAY;
pub const DELIVERY_TIMEOUT: Duration = Duration::from_secs(15);

/// RFC 5321, section 4.5.3.2: a server may take this long over a message that it then delivers.
pub const SMTP_TIMEOUT: Duration = Duration::from_secs(600);
pub const MAX_TOKENS: usize = 20;
pub const MAX_API_PAGE: i64 = 100;
pub const MAX_IDEMPOTENCY_KEY_CHARS: usize = 200;
pub const IDEMPOTENCY_LIFE: Moment = 7 * DAY;

pub const GAMES_IN_MEMORY: usize = 1024;
pub const BOOKS_IN_MEMORY: usize = 32;
pub const MAX_PRACTICE_GAMES_A_DAY: i64 = 10;
/// Since its last order.
pub const PRACTICE_LIFE: Moment = 30 * DAY;
pub const MAX_STUDIES_A_DAY: i64 = 10;
/// Before a host can have a bot mind an empire unasked.
pub const MISSED_TURNS_FOR_A_BOT: usize = 2;

/// At a table, by one person.
pub const MAX_MOVES_A_DAY: i64 = 1000;
pub const MAX_ORDERS_IN_A_MOVE: usize = 20;

pub const MIN_PASSWORD_CHARS: usize = 10;

pub const MAX_MENU_LINKS: usize = 4;
pub const MAX_MENU_LABEL_CHARS: usize = 24;
/// For each side, in each chapter of the book.
pub const MAX_SECRETS_IN_A_CHAPTER: usize = 10;
