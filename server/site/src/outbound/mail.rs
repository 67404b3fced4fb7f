//! SMTP.

use anyhow::{Context, Result, ensure};
use galaxy_model::limits::SMTP_TIMEOUT;
use lettre::{
    Message, SmtpTransport, Transport,
    message::{
        Mailbox, MultiPart, SinglePart,
        header::{HeaderName, HeaderValue},
    },
    transport::smtp::{self, extension::ClientId},
};
use url::{Host, Url};

use super::{Fault, Outcome};

const LONGEST_FAULT: usize = 200;

pub struct Mail {
    pub to: String,
    pub subject: String,
    pub text: String,
    pub html: Option<String>,
    /// The address that stops such mail.
    pub unsubscribe: Option<String>,
}

pub struct Mailer {
    transport: SmtpTransport,
    from: Mailbox,
}

/// Google and Microsoft give a sending limit, which passes within a day, the code of a final refusal.
fn is_over_quota(error: &smtp::Error) -> bool {
    const CODES: [&str; 8] = ["5.4.5", "5.2.0", "5.2.2", "5.2.121", "5.2.122", "5.1.90", "5.7.232", "5.7.233"];
    let reply = std::error::Error::source(error).map(ToString::to_string).unwrap_or_default().to_lowercase();
    reply.split_whitespace().next().is_some_and(|code| CODES.contains(&code))
        || ["quota", "sending limit", "relay limit", "rate limit", "at a rate"]
            .iter()
            .any(|words| reply.contains(words))
}

impl Mailer {
    pub fn new(url: &str, from: &str, base_url: Option<&str>) -> Result<Self> {
        // The URL may hold a password, so errors leave it out.
        let parsed = Url::parse(url).context("the mail server must be a URL, such as smtps://user:password@host")?;
        let is_local = matches!(
            parsed.host(),
            Some(Host::Domain("localhost" | "127.0.0.1") | Host::Ipv6(std::net::Ipv6Addr::LOCALHOST))
        );
        let is_secure = parsed.scheme() == "smtps" || parsed.query() == Some("tls=required");
        ensure!(
            parsed.password().is_none() || is_secure || is_local,
            "the mail server would get its password in the clear; use TLS (smtps://) or STARTTLS (?tls=required)"
        );
        let from: Mailbox =
            from.parse().ok().context("the sender of mail must be an address, or a name and <address>")?;
        let mut transport =
            SmtpTransport::from_url(url).context("that mail server cannot be used")?.timeout(Some(SMTP_TIMEOUT));
        // A path in the URL is the name to greet with. Relays refuse the library's default, [127.0.0.1].
        if parsed.path().len() <= 1 {
            let site = base_url
                .and_then(|url| Url::parse(url).ok()?.domain().map(str::to_owned))
                .filter(|name| name.contains('.'));
            transport = transport.hello_name(ClientId::Domain(site.unwrap_or_else(|| from.email.domain().to_owned())));
        }
        Ok(Self { transport: transport.build(), from })
    }

    pub fn sender(&self) -> &lettre::Address {
        &self.from.email
    }

    /// Connects and signs in, and sends nothing.
    pub fn greet(&self) -> Result<()> {
        ensure!(self.transport.test_connection()?, "the server hung up");
        Ok(())
    }

    fn message(&self, mail: Mail, key: &str) -> Result<Message> {
        let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned());
        let mut message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, mail.to.parse()?))
            .subject(mail.subject.replace(char::is_control, " "))
            .message_id(Some(format!("<{key}@{}>", self.from.email.domain())))
            .raw_header(header("Auto-Submitted", "auto-generated"));
        let mut text = mail.text;
        if let Some(address) = &mail.unsubscribe {
            text += &format!("\n\n-- \nTo stop this mail: {address}");
            message = message
                .raw_header(header("List-Unsubscribe", &format!("<{address}>")))
                .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
        }
        Ok(match mail.html {
            Some(html) => message.multipart(MultiPart::alternative_plain_html(text, html))?,
            None => message.singlepart(SinglePart::plain(text))?,
        })
    }

    pub async fn send(&self, mail: Mail, key: &str) -> Result<Outcome> {
        let (message, transport) = (self.message(mail, key)?, self.transport.clone());
        // Not one of the runtime's threads, which a stopping server would wait for.
        let (tell, told) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || tell.send(transport.send(&message)).is_ok());
        Ok(told.await?.map(drop).map_err(|error| {
            // A server's refusal often quotes the recipient, whom a host is not to learn.
            let words = error.to_string();
            let words: Vec<_> =
                words.split_whitespace().map(|word| if word.contains('@') { "…" } else { word }).collect();
            let fault = format!("the mail server: {}", words.join(" ").chars().take(LONGEST_FAULT).collect::<String>());
            // A refused sign-in is the operator's to mend, after which the mail can still go.
            let is_sign_in = error.status().is_some_and(|code| code.to_string().starts_with("53"));
            if error.is_permanent() && !is_sign_in && !is_over_quota(&error) {
                Fault::Lasting(fault)
            } else {
                Fault::Passing(fault, None)
            }
        }))
    }
}
