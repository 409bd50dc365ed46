//! Where a trace goes, and the `JSLOOP_TRACE` variable that can ask for one.

use std::{
    cell::Cell,
    collections::HashMap,
    env,
    ffi::OsString,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    rc::Rc,
    sync::{LazyLock, Mutex, PoisonError},
    thread,
};

use super::{Language, Listing, Page, Recording, Run, Text, recorder::record};
use crate::event_loop::flush_output;

static VARIABLE: LazyLock<Option<OsString>> =
    LazyLock::new(|| env::var_os("JSLOOP_TRACE").filter(|value| !value.is_empty()));

/// The loop option that names a destination.
#[derive(Clone, Default)]
pub(crate) struct Requested(pub(crate) Option<Destination>);

#[derive(Clone)]
pub(crate) enum Destination {
    Pages(Vec<Page>),
    Terminal(Language),
    Kept(Rc<Cell<Option<Recording>>>),
}

impl Destination {
    /// Where the variable sends the next run, if anywhere.
    pub(crate) fn from_environment() -> Option<Self> {
        let value = VARIABLE.as_ref()?;
        Some(match value.to_str() {
            Some("terminal") => Self::Terminal(Language::English),
            Some("terminal:zh") => Self::Terminal(Language::Chinese),
            _ => Self::Pages(claim_paths(value.as_ref()).iter().map(Page::new).collect()),
        })
    }

    /// Records the current loop, and delivers the trace at its end.
    pub(crate) fn attach(self) {
        record(move |recording: Recording| {
            flush_output();
            self.deliver(vec![Run { label: Text::from(""), detail: None, recording }], None);
        });
    }

    /// `finding` says what the runs show together. A failure is reported, but does not fail the run.
    pub(crate) fn deliver(&self, mut runs: Vec<Run>, finding: Option<&Text>) {
        match self {
            Self::Pages(pages) => {
                for page in pages {
                    if let Err(error) = page.write(&runs, finding) {
                        eprintln!(
                            "jsloop: cannot write the trace to {}: {error}",
                            page.path.display()
                        );
                    }
                }
            }
            Self::Kept(place) => place.set(runs.pop().map(|run| run.recording)),
            &Self::Terminal(language) => {
                let is_coloured = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
                finding.into_iter().for_each(|finding| eprintln!("{}", finding.get(language)));
                for Run { label, recording, .. } in &runs {
                    // One write, so that parallel tests do not mix their lines.
                    let listing = Listing { recording, language, is_coloured }.to_string();
                    eprint!("{}\n{listing}", label.get(language));
                }
            }
        }
    }
}

/// The first run of a process goes to `asked`. So that no run overwrites another, a test's runs go
/// beside it under the test's name, and further runs are numbered.
fn claim_paths(asked: &Path) -> Vec<PathBuf> {
    static RUNS: LazyLock<Mutex<HashMap<Option<String>, usize>>> = LazyLock::new(Mutex::default);
    let mut runs = RUNS.lock().unwrap_or_else(PoisonError::into_inner);
    let (is_first, test) = (runs.is_empty(), test_name());
    let count = runs.entry(test.clone()).or_default();
    *count += 1;
    // The number 1 is only left out where that cannot give `asked` to a later run.
    let number = (*count > 1 || (test.is_none() && !is_first)).then(|| count.to_string());
    let extension = asked.extension().map(|extension| extension.to_string_lossy().into_owned());
    let own = asked.with_extension(
        [test, number, extension].into_iter().flatten().collect::<Vec<_>>().join("."),
    );
    if is_first && own != asked { vec![own, asked.to_owned()] } else { vec![own] }
}

/// The test harness names each thread after its test. Two programs may have tests of one name.
fn test_name() -> Option<String> {
    let thread = thread::current();
    let test = thread.name().filter(|name| *name != "main")?;
    let program = env::current_exe().unwrap_or_default();
    let program = program.file_stem().unwrap_or_default().to_string_lossy();
    let program = program.rsplit_once('-').map_or(&*program, |(name, _hash)| name);
    let plain = |text: &str| {
        text.replace("::", "-").replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
    };
    Some(format!("{}.{}", plain(program), plain(test)))
}
