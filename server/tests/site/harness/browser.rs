//! A browser without JavaScript: one cookie, forms, and redirects.

use std::sync::{Arc, Mutex};

use ureq::{Agent, http::HeaderMap};

#[derive(Clone)]
pub struct Browser {
    agent: Agent,
    origin: String,
    pub cookie: Arc<Mutex<String>>,
}

#[derive(Clone, Debug)]
pub struct Page {
    pub status: u16,
    /// Where the redirects ended.
    pub path: String,
    pub headers: HeaderMap,
    pub html: String,
    pub bytes: Vec<u8>,
}

pub type Fields<'a> = [(&'a str, &'a str)];

impl Browser {
    pub fn new(origin: &str) -> Self {
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).max_idle_connections(0).proxy(None);
        Self { agent: config.build().into(), origin: origin.to_owned(), cookie: Arc::default() }
    }

    /// One request, with no redirect followed.
    pub fn send(&self, path: &str, form: Option<&Fields<'_>>, headers: &Fields<'_>) -> Result<Page, ureq::Error> {
        let body = form.map(|fields| form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish());
        self.request(path, body.map(String::into_bytes), headers)
    }

    /// Sends a form with a file.
    pub fn upload(&self, path: &str, fields: &Fields<'_>, file: &[u8]) -> Page {
        let part =
            |name: &str, rest: &str| format!("--boundary\r\nContent-Disposition: form-data; name=\"{name}\"{rest}");
        let csrf = self.csrf();
        let typed: String = fields
            .iter()
            .chain(&[("csrf", csrf.as_str())])
            .map(|(name, value)| part(name, &format!("\r\n\r\n{value}\r\n")))
            .collect();
        let body =
            [typed.as_bytes(), part("file", "; filename=\"file\"\r\n\r\n").as_bytes(), file, b"\r\n--boundary--\r\n"]
                .concat();
        self.follow(
            self.request(path, Some(body), &[("content-type", "multipart/form-data; boundary=boundary")]).unwrap(),
        )
    }

    pub fn request(&self, path: &str, body: Option<Vec<u8>>, headers: &Fields<'_>) -> Result<Page, ureq::Error> {
        let request = ureq::http::Request::builder()
            .uri(format!("{}{path}", self.origin))
            .header("cookie", self.cookie.lock().unwrap().clone());
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut response = match body {
            Some(body) => self.agent.run(request.method("POST").body(body)?)?,
            None => self.agent.run(request.body(())?)?,
        };
        if let Some(cookie) = response.headers().get("set-cookie") {
            *self.cookie.lock().unwrap() = cookie.to_str().unwrap().split(';').next().unwrap().to_owned();
        }
        let bytes = response.body_mut().with_config().read_to_vec()?;
        Ok(Page {
            status: response.status().as_u16(),
            path: path.to_owned(),
            headers: response.headers().clone(),
            html: String::from_utf8_lossy(&bytes).into_owned(),
            bytes,
        })
    }

    fn follow(&self, page: Page) -> Page {
        match page.headers.get("location") {
            Some(to) => self.get(to.to_str().unwrap().split('#').next().unwrap()),
            None => page,
        }
    }

    pub fn get(&self, path: &str) -> Page {
        self.follow(self.send(path, None, &[]).unwrap())
    }

    pub fn csrf(&self) -> String {
        self.get("/sign-in").value_of("csrf")
    }

    pub fn post(&self, path: &str, fields: &Fields<'_>) -> Page {
        let csrf = self.csrf();
        self.follow(self.send(path, Some(&[fields, &[("csrf", &csrf)]].concat()), &[]).unwrap())
    }
}

impl Browser {
    /// Sends the form with this button as a browser would, with its text fields as they stand but for `changes`.
    pub fn send_slip(&self, page: &Page, button: &str, changes: &Fields<'_>) -> Page {
        let form = page
            .html
            .split("<form")
            .find(|form| form.split("</form>").next().unwrap().contains(&format!(">{button}<")))
            .expect(button);
        let attribute =
            |tag: &str, name: &str| Some(unescaped(tag.split_once(&format!(" {name}=\""))?.1.split('"').next()?));
        let inputs =
            form.split("</form>").next().unwrap().split("<input").skip(1).map(|rest| rest.split('>').next().unwrap());
        let sent = inputs.filter(|tag| !tag.contains("checkbox") || tag.contains(" checked"));
        let fields: Vec<(String, String)> =
            sent.filter_map(|tag| attribute(tag, "name").zip(attribute(tag, "value"))).collect();
        let fields: Vec<_> =
            fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(changes.iter().copied()).collect();
        self.post(attribute(form, "action").unwrap().split('#').next().unwrap(), &fields)
    }
}

fn unescaped(html: &str) -> String {
    html.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

impl Page {
    /// What a person reads, on one line.
    pub fn text(&self) -> String {
        let html = self.html.replace("<!>", "");
        let words =
            html.split('<').flat_map(|piece| piece.split_once('>').map_or("", |(_, text)| text).split_whitespace());
        unescaped(&words.collect::<Vec<_>>().join(" "))
    }

    pub fn has(&self, words: &str) -> bool {
        self.text().contains(words)
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.has(words), "{} ({}) does not say “{words}”:\n{}", self.path, self.status, self.text());
        self
    }

    #[track_caller]
    pub fn omits(&self, words: &str) -> &Self {
        assert!(!self.html.contains(words) && !self.has(words), "{} holds “{words}”:\n{}", self.path, self.text());
        self
    }

    #[track_caller]
    pub fn is(&self, status: u16) -> &Self {
        assert_eq!(self.status, status, "{}:\n{}", self.path, self.text());
        self
    }

    /// The HTML between the first `start` and the next `end`.
    #[track_caller]
    pub fn between(&self, start: &str, end: &str) -> String {
        let found = self.html.split_once(start).and_then(|(_, rest)| rest.split_once(end));
        unescaped(found.unwrap_or_else(|| panic!("{} has no {start}:\n{}", self.path, self.text())).0)
    }

    #[track_caller]
    pub fn value_of(&self, field: &str) -> String {
        self.between(&format!("name=\"{field}\" value=\""), "\"")
    }

    /// The text of the first textarea with this name.
    pub fn typed_in(&self, field: &str) -> String {
        self.between(&format!("<textarea id=\"{field}\""), "</textarea>").split_once(">\n").unwrap().1.to_owned()
    }
}
