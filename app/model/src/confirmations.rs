//! What a page says after a form has worked. The address names one of these, so it cannot put words on a page.

crate::keyed! {
    Done {
        Owner = "owner",
        Created = "created",
        Saved = "saved",
        Announced = "announced",
        Password = "password",
        Invited = "invited",
        Welcome = "welcome",
        Joined = "joined",
        Asked = "asked",
        Seated = "seated",
        Approved = "approved",
        Removed = "removed",
        Started = "started",
        Waiting = "waiting",
        Repeat = "repeat",
        Published = "published",
        Unpublished = "unpublished",
        Scheduled = "scheduled",
        Queued = "queued",
        Restored = "restored",
        Recalled = "recalled",
        Discarded = "discarded",
        Tipped = "tipped",
        Withdrawn = "withdrawn",
        Question = "question",
        Drafted = "drafted",
        Edition = "edition",
        Decoded = "decoded",
        Allowed = "allowed",
        Resumed = "resumed",
        Voted = "voted",
        Closed = "closed",
        Logged = "logged",
        Disputed = "disputed",
        Confirming = "confirming",
        Confirmed = "confirmed",
        Mailed = "mailed",
        Subscribing = "subscribing",
        Subscribed = "subscribed",
        Testing = "testing",
        Retrying = "retrying",
        Answered = "answered",
        Revoked = "revoked",
        SignedOut = "signed-out",
        Deleted = "deleted",
        Push = "push",
    }
}

impl Done {
    pub fn text(self) -> &'static str {
        match self {
            Self::Owner => "You own this site. Create your first campaign.",
            Self::Created => "Your campaign is ready. Invite your players, then start the game.",
            Self::Saved => "Saved.",
            Self::Announced => "Done. It is announced on the wire.",
            Self::Password => "Your password is set, and your other devices are signed out.",
            Self::Invited => "The link is ready below. Copy it and send it.",
            Self::Welcome => "Welcome to the campaign.",
            Self::Joined => "Your empire is on the roster.",
            Self::Asked => "Your request is with the host.",
            Self::Seated => "You are on the roster.",
            Self::Approved => "They are on the roster.",
            Self::Removed => "Removed.",
            Self::Started => "The game is under way.",
            Self::Waiting => "The game will begin on its start date.",
            Self::Repeat => "That form had already been sent, and has not been applied again.",
            Self::Published => "Published.",
            Self::Unpublished => "Saved as a draft, which readers cannot see.",
            Self::Scheduled => "Scheduled. It will go out by itself.",
            Self::Queued => {
                "The GNN is under radio silence. The story will go out, marked as delayed, when that lifts."
            }
            Self::Restored => "The revision is restored. The text that it replaced is among the revisions.",
            Self::Recalled => "The revision is in the editor. Readers will see it once you update the post.",
            Self::Discarded => "Your changes are set aside. They are still among the revisions.",
            Self::Tipped => "Your tip is with the GNN.",
            Self::Withdrawn => "Withdrawn.",
            Self::Question => "Your question is with the moderator.",
            Self::Drafted => "The draft is yours to edit. Nobody else sees it until you publish it.",
            Self::Edition => "The edition is published, and will never change. A host can now move a campaign to it.",
            Self::Decoded => {
                "The draft is made. Its file was not Unicode: if the letters below look wrong, save it as UTF-8 and \
                 send it again."
            }
            Self::Allowed => "Its author can publish it again.",
            Self::Resumed => "Mail, pushes and webhooks go out again.",
            Self::Voted => "Your vote is counted.",
            Self::Closed => "That vote has closed.",
            Self::Logged => "Done. It is in the public log.",
            Self::Disputed => "The dispute is open, and its parties have been told.",
            Self::Confirming => "A link is on its way to that address. Open it to confirm the address.",
            Self::Confirmed => "Your address is confirmed.",
            Self::Mailed => {
                "If that account has a confirmed address, a link is on its way there. It works for an hour."
            }
            Self::Subscribing => "A link is on its way to that address. Stories start once you have opened it.",
            Self::Subscribed => "You are subscribed. Each story’s mail has a link to stop.",
            Self::Testing => "A test is on its way. If it fails, the reason will appear here.",
            Self::Retrying => "They will be tried again now.",
            Self::Answered => "Done. It is announced in the account’s campaigns.",
            Self::Revoked => "Revoked. It no longer works.",
            Self::SignedOut => "Signed out.",
            Self::Deleted => "Your account is deleted.",
            Self::Push => "This device will get your notices.",
        }
    }
}
