//! A mail server and a web server on loopback, which keep what they are sent.

use std::{
    collections::{HashMap, VecDeque},
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use mailparse::MailHeaderMap;

use super::eventually;

pub const SLOW: &str = "250 in a while";

type Shared<T> = Arc<Mutex<T>>;
type Serve<T> = fn(TcpStream, Option<&str>, &dyn Fn(T)) -> io::Result<()>;

pub struct Mock<T> {
    pub port: u16,
    received: Shared<Vec<T>>,
    /// Given in turn, in place of success.
    answers: Shared<VecDeque<&'static str>>,
}

impl<T: Clone + Send + 'static> Mock<T> {
    fn start(serve: Serve<T>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            port: listener.local_addr().unwrap().port(),
            received: Shared::default(),
            answers: Shared::default(),
        };
        let (received, answers) = (Arc::clone(&mock.received), Arc::clone(&mock.answers));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let answer = answers.lock().unwrap().pop_front();
                let _hung_up = serve(stream, answer, &|item| received.lock().unwrap().push(item));
            }
        });
        mock
    }

    pub fn answer_next(&self, answer: &'static str) {
        self.answers.lock().unwrap().push_back(answer);
    }

    pub fn all(&self) -> Vec<T> {
        self.received.lock().unwrap().clone()
    }

    /// The latest that fits, once there is one.
    #[track_caller]
    pub fn wait_for(&self, what: &str, fits: impl Fn(&T) -> bool) -> T {
        eventually(&format!("“{what}” was sent"), || self.all().iter().any(&fits));
        self.all().into_iter().rfind(fits).unwrap()
    }
}

#[derive(Clone, Debug)]
pub struct Mail {
    pub greeting: String,
    pub to: Vec<String>,
    pub raw: String,
    /// Decoded: the subject, and every part.
    pub text: String,
}

impl Mail {
    pub fn header(&self, name: &str) -> Option<String> {
        mailparse::parse_mail(self.raw.as_bytes()).unwrap().headers.get_first_value(name)
    }

    /// The first path in it that starts so.
    pub fn link(&self, start: &str) -> String {
        format!("{start}{}", self.text.split_once(start).expect(start).1.split_whitespace().next().unwrap())
    }
}

fn line(reader: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    if reader.read_line(&mut line)? == 0 {
        Err(io::ErrorKind::UnexpectedEof.into())
    } else {
        Ok(line.trim_end_matches(['\r', '\n']).to_owned())
    }
}

impl Mock<Mail> {
    /// An answer given in advance is the reply to RCPT. After `SLOW`, the message takes 17 seconds to be accepted.
    pub fn smtp() -> Self {
        Self::start(|mut stream, answer, keep| {
            let (mut reader, mut to) = (BufReader::new(stream.try_clone()?), Vec::new());
            write!(stream, "220 mock\r\n")?;
            let greeting = line(&mut reader)?;
            write!(stream, "250 hello\r\n")?;
            loop {
                let command = line(&mut reader)?;
                let reply = match command.split([' ', ':']).next().unwrap_or_default() {
                    "RCPT" => {
                        to.push(command.split(['<', '>']).nth(1).unwrap().to_owned());
                        answer.unwrap_or("250 ok")
                    }
                    "DATA" => {
                        write!(stream, "354 go on\r\n")?;
                        let lines = std::iter::repeat_with(|| line(&mut reader).unwrap_or(".".to_owned()))
                            .take_while(|line| line != ".");
                        let raw: String =
                            lines.map(|line| format!("{}\r\n", line.strip_prefix('.').unwrap_or(&line))).collect();
                        let parsed = mailparse::parse_mail(raw.as_bytes()).unwrap();
                        let parts =
                            parsed.parts().filter(|part| part.subparts.is_empty()).map(|part| part.get_body().unwrap());
                        let text = parsed
                            .headers
                            .get_first_value("subject")
                            .into_iter()
                            .chain(parts)
                            .collect::<Vec<_>>()
                            .join("\n");
                        keep(Mail { greeting: greeting.clone(), to: to.clone(), raw, text });
                        if answer == Some(SLOW) {
                            thread::sleep(std::time::Duration::from_secs(17));
                        }
                        "250 kept"
                    }
                    "QUIT" => return write!(stream, "221 bye\r\n"),
                    _ => "250 ok",
                };
                write!(stream, "{reply}\r\n")?;
            }
        })
    }

    #[track_caller]
    pub fn mail(&self, to: &str, words: &str) -> Mail {
        self.wait_for(words, |mail| mail.to == [to] && mail.text.contains(words))
    }

    pub fn count(&self, to: &str, words: &str) -> usize {
        self.all().iter().filter(|mail| mail.to == [to] && mail.text.contains(words)).count()
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

impl Mock<Request> {
    /// An answer given in advance is a status, and any headers.
    pub fn http() -> Self {
        Self::start(|mut stream, answer, keep| {
            let mut reader = BufReader::new(stream.try_clone()?);
            let path = line(&mut reader)?.split(' ').nth(1).unwrap_or_default().to_owned();
            let mut headers = HashMap::new();
            while let Some((name, value)) = line(&mut reader)?.split_once(": ") {
                headers.insert(name.to_lowercase(), value.to_owned());
            }
            let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
            reader.read_exact(&mut body)?;
            keep(Request { path, headers, body });
            write!(stream, "HTTP/1.1 {}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n", answer.unwrap_or("200 OK"))
        })
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    #[track_caller]
    pub fn request(&self, path: &str, words: &str) -> Request {
        self.wait_for(words, |request| request.path == path && request.text().contains(words))
    }
}
