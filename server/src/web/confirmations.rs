//! What a page says after a form has worked. The address names one of these, so it cannot put words on a page.

pub(super) fn text(key: &str) -> Option<&'static str> {
    Some(match key {
        "owner" => "You own this site. Create your first campaign.",
        "created" => "Your campaign is ready. Invite your players, then start the game.",
        "saved" => "Saved.",
        "announced" => "Done. It is announced on the wire.",
        "password" => "Your password is set, and your other devices are signed out.",
        "invited" => "The link is ready below. Copy it and send it.",
        "welcome" => "Welcome to the campaign.",
        "joined" => "Your empire is on the roster.",
        "asked" => "Your request is with the host.",
        "approved" => "The empire is on the roster.",
        "removed" => "Removed.",
        "started" => "The game is under way.",
        "waiting" => "The game will begin on its start date.",
        "repeat" => "That form had already been sent, and has not been applied again.",
        "published" => "Published.",
        "unpublished" => "Saved as a draft, which readers cannot see.",
        "scheduled" => "Scheduled. It will go out by itself.",
        "queued" => "The GNN is under radio silence. The story will go out, marked as delayed, when that lifts.",
        "restored" => "The revision is restored. The text that it replaced is among the revisions.",
        "recalled" => "The revision is in the editor. Readers will see it once you update the post.",
        "discarded" => "Your changes are set aside. They are still among the revisions.",
        "tipped" => "Your tip is with the GNN.",
        "withdrawn" => "Withdrawn.",
        "question" => "Your question is with the moderator.",
        _ => return None,
    })
}
