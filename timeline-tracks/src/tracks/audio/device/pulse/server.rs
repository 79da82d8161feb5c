//! Finds the sound server, the sink and the cookie as PulseAudio's own clients do.

use std::net::{TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::PATIENCE;

const PORT: u16 = 4713;

#[derive(Debug, PartialEq)]
pub(super) struct Settings {
    /// The servers to try, in order.
    pub servers: Vec<Address>,
    /// `None` is the server's default.
    pub sink: Option<String>,
    pub cookie: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Address {
    Socket(PathBuf),
    Host(String, u16),
}

impl Settings {
    /// From the environment, which `variable` looks up, and then from `client.conf`. `etc` is the
    /// system's folder of configuration.
    pub fn read(variable: impl Fn(&str) -> Option<String>, etc: &Path) -> Self {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let folder = |name: &str, inside: &str| Some(Path::new(&variable(name)?).join(inside));
        let own = (folder("PULSE_CONFIG_PATH", "").or(folder("XDG_CONFIG_HOME", "pulse")))
            .or(folder("HOME", ".config/pulse"));
        let inside_own = |name: &str| own.as_ref().map(|own| own.join(name));
        let files = [
            variable("PULSE_CLIENTCONFIG").map(PathBuf::from),
            folder("HOME", ".pulse/client.conf"),
            inside_own("client.conf"),
            Some(etc.join("pulse/client.conf")),
        ];
        let file = files.into_iter().flatten().find(|file| file.is_file());
        let text = file.map(|file| configuration(&file)).unwrap_or_default();
        let setting = |name: &str, key: &str| variable(name).or_else(|| last_value(&text, key));

        let machine = fs::read_to_string(etc.join("machine-id")).unwrap_or_default();
        let servers = match setting("PULSE_SERVER", "default-server") {
            Some(list) => {
                list.split_whitespace().filter_map(|it| address(it, machine.trim())).collect()
            }
            None => {
                let runtime = (folder("PULSE_RUNTIME_PATH", "")
                    .or(folder("XDG_RUNTIME_DIR", "pulse")))
                .or(inside_own(&format!("{}-runtime", machine.trim())));
                let folders = runtime.into_iter().chain(["/var/run/pulse".into()]);
                folders.map(|folder| Address::Socket(folder.join("native"))).collect()
            }
        };
        let named = setting("PULSE_COOKIE", "cookie-file").map(PathBuf::from);
        let cookies = [named, inside_own("cookie"), folder("HOME", ".pulse-cookie")];
        let cookie = cookies.into_iter().flatten().find(|file| file.is_file());
        Self { servers, sink: setting("PULSE_SINK", "default-sink"), cookie }
    }
}

/// A file's text, followed by that of each `.conf` in the folder named after it.
fn configuration(file: &Path) -> String {
    let extras = fs::read_dir(file.with_added_extension("d")).into_iter().flatten().flatten();
    let mut files: Vec<_> = extras.map(|entry| entry.path()).collect();
    files.retain(|extra| extra.extension().is_some_and(|it| it == "conf"));
    files.sort();
    files.insert(0, file.to_owned());
    files.iter().filter_map(|file| fs::read_to_string(file).ok()).collect::<Vec<_>>().join("\n")
}

fn last_value(text: &str, key: &str) -> Option<String> {
    let settings = text.lines().filter_map(|line| line.split([';', '#']).next()?.split_once('='));
    let (_, value) = settings.rev().find(|(name, _)| name.trim() == key)?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// `None` for an entry that `{ID}` marks as being for another machine.
fn address(entry: &str, machine: &str) -> Option<Address> {
    let entry = match entry.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((only_on, rest)) => Some(rest).filter(|_| only_on == machine)?,
        None => entry,
    };
    if let Some(path) = entry.strip_prefix("unix:").or(entry.starts_with('/').then_some(entry)) {
        return Some(Address::Socket(path.into()));
    }
    let host = ["tcp:", "tcp4:", "tcp6:"].iter().find_map(|it| entry.strip_prefix(it));
    let host = host.unwrap_or(entry);
    let with_port = host.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
    let (host, port) = with_port.unwrap_or((host, PORT));
    Some(Address::Host(host.trim_matches(['[', ']']).to_owned(), port))
}

impl Address {
    /// A TCP connection is handed back as the same type, since both are stream sockets.
    pub fn connect(&self) -> io::Result<UnixStream> {
        let (host, port) = match self {
            Self::Socket(path) => return UnixStream::connect(path),
            Self::Host(host, port) => (&**host, *port),
        };
        let mut stream = Err(io::ErrorKind::NotFound.into());
        for address in (host, port).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        Ok(OwnedFd::from(stream).into())
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Socket(path) => write!(f, "{path:?}"),
            Self::Host(host, port) => write!(f, "{host:?}, port {port}"),
        }
    }
}

#[cfg(test)]
mod test {
    use super::*;

    fn settings(variables: &[(&str, &str)], etc: &Path) -> Settings {
        Settings::read(|name| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned()), etc)
    }

    fn socket(path: &str) -> Address {
        Address::Socket(path.into())
    }

    #[test]
    fn the_environment_names_the_server_in_any_of_its_spellings() {
        let etc = tempfile::tempdir().unwrap();
        fs::write(etc.path().join("machine-id"), "abc\n").unwrap();
        let servers = |variables: &[_]| settings(variables, etc.path()).servers;
        let list = "/a {other}unix:/b {abc}unix:/c tcp:box [::1]:99";
        let hosts = [Address::Host("box".into(), PORT), Address::Host("::1".into(), 99)];
        let all = servers(&[("PULSE_SERVER", list), ("XDG_RUNTIME_DIR", "/x")]);
        assert_eq!((&all[..2], &all[2..]), (&[socket("/a"), socket("/c")][..], &hosts[..]));

        let home = etc.path().to_str().unwrap();
        let fallbacks = [("PULSE_RUNTIME_PATH", "/r"), ("XDG_RUNTIME_DIR", "/x"), ("HOME", home)];
        assert_eq!(servers(&fallbacks)[0], socket("/r/native"));
        assert_eq!(servers(&fallbacks[1..])[0], socket("/x/pulse/native"));
        let in_home = socket(&format!("{home}/.config/pulse/abc-runtime/native"));
        assert_eq!(servers(&fallbacks[2..])[0], in_home);
    }

    #[test]
    fn client_conf_counts_where_the_environment_is_silent() {
        let etc = tempfile::tempdir().unwrap();
        let folder = etc.path().join("pulse");
        fs::create_dir_all(folder.join("client.conf.d")).unwrap();
        let text = "default-server = /a\ndefault-sink = one # the desk\n; default-sink = two";
        fs::write(folder.join("client.conf"), text).unwrap();
        fs::write(folder.join("client.conf.d/later.conf"), "default-server=unix:/b").unwrap();
        let found = settings(&[], etc.path());
        assert_eq!((found.servers, found.sink.as_deref()), (vec![socket("/b")], Some("one")));
        assert_eq!(settings(&[("PULSE_SINK", "two")], etc.path()).sink.as_deref(), Some("two"));
    }
}
