//! The console's output: printed through `print!`, which test harnesses capture, or kept.
//!
//! Writes go straight out until a program has shown itself to be chatty. After that, output to a
//! pipe or file is buffered, and a thread flushes it so that no line sits behind a computation.

use std::{
    cell::Cell,
    fmt,
    io::{self, IsTerminal, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::Duration,
};

use super::{current, fail, stop, try_with_current};
use crate::runtime::observe::{self, Event};

const UNBUFFERED_WRITES: usize = 256;
const BUFFER_SIZE: usize = 32 << 10;
const FLUSH_DELAY: Duration = Duration::from_millis(20);
/// The memory that a captured log may take before its run counts as a runaway.
const CAPTURE_LIMIT: usize = 512 << 20;

/// Where the console wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    /// Standard output: `console.log` and `console.info`.
    Stdout,
    /// Standard error: `console.error`, `console.warn` and reports of uncaught errors.
    Stderr,
}

impl Stream {
    /// All that `log` holds for this stream.
    pub(crate) fn text_in(self, log: &[LogEntry]) -> String {
        log.iter().filter(|entry| entry.stream == self).map(|entry| entry.text.as_str()).collect()
    }
}

/// One write to a captured console.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogEntry {
    /// When it was written, on the loop's clock.
    pub time: Duration,
    /// Where it was written.
    pub stream: Stream,
    /// What was written, with its newline.
    pub text: String,
}

/// Shared by a loop and its workers.
#[derive(Clone)]
pub(crate) struct Output(Arc<Mutex<Sink>>);

#[derive(Default)]
struct Sink {
    log: Option<Vec<LogEntry>>,
    log_size: usize,
    /// Standard output not yet printed.
    buffer: String,
    writes: usize,
    is_buffering: bool,
    has_flusher: bool,
    is_closed: bool,
}

impl Output {
    pub(super) fn new(captures: bool) -> Self {
        Self(Arc::new(Mutex::new(Sink { log: captures.then(Vec::new), ..Sink::default() })))
    }

    fn sink(&self) -> MutexGuard<'_, Sink> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn captures(&self) -> bool {
        self.sink().log.is_some()
    }

    pub(crate) fn flush(&self) {
        self.sink().flush();
    }

    /// Reads or takes the captured log, which is empty if the output is printed.
    pub(crate) fn with_log<R>(&self, read: impl FnOnce(&mut Vec<LogEntry>) -> R) -> R {
        read(self.sink().log.as_mut().unwrap_or(&mut Vec::new()))
    }

    fn print(&self, sink: &mut Sink, stream: Stream, text: &str) {
        if stream == Stream::Stderr {
            sink.flush();
            eprint!("{}", Quietly(text, &Cell::new(false)));
            return;
        }
        sink.writes += 1;
        if sink.writes == UNBUFFERED_WRITES {
            sink.is_buffering = !io::stdout().is_terminal();
        }
        sink.buffer.push_str(text);
        if sink.is_buffering && !sink.has_flusher {
            let output = Arc::downgrade(&self.0);
            sink.has_flusher = thread::Builder::new().spawn(|| flush_while_busy(output)).is_ok();
        }
        if !sink.has_flusher || sink.buffer.len() >= BUFFER_SIZE {
            sink.flush();
        }
    }
}

/// Ends once the program has gone quiet, so that an idle loop uses no CPU.
fn flush_while_busy(output: Weak<Mutex<Sink>>) {
    let mut writes_seen = 0;
    loop {
        thread::sleep(FLUSH_DELAY);
        let Some(output) = output.upgrade().map(Output) else { return };
        let mut sink = output.sink();
        sink.flush();
        if sink.writes == writes_seen {
            sink.has_flusher = false;
            return;
        }
        writes_seen = sink.writes;
    }
}

impl Sink {
    fn flush(&mut self) {
        if self.buffer.is_empty() {
            return;
        }
        let failed = Cell::new(false);
        print!("{}", Quietly(&self.buffer, &failed));
        self.is_closed |= failed.get() || io::stdout().flush().is_err();
        self.buffer.clear();
    }
}

/// Text that notes a failed write instead of passing it on, at which `print!` would panic.
struct Quietly<'a>(&'a str, &'a Cell<bool>);

impl fmt::Display for Quietly<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.set(formatter.write_str(self.0).is_err());
        Ok(())
    }
}

/// Writes `text`, which brings its own newline. If standard output has been closed, the run ends.
pub(crate) fn write_output(stream: Stream, text: &str) {
    observe::emit(|| Event::Console { text, is_error: stream == Stream::Stderr });
    let core = current();
    core.has_written.set(true);
    let mut sink = core.output.sink();
    if let Some(log) = &mut sink.log {
        log.push(LogEntry { time: core.clock.now().elapsed(), stream, text: text.to_owned() });
        sink.log_size += size_of::<LogEntry>() + text.len().next_multiple_of(32);
        if sink.log_size > CAPTURE_LIMIT {
            sink.log_size = 0;
            drop(sink);
            fail(core.runaway_report("the captured log outgrew 512 MB"));
        }
        return;
    }
    core.output.print(&mut sink, stream, text);
    core.has_buffered.set(!sink.buffer.is_empty());
    if sink.is_closed {
        drop(sink);
        stop(0);
    }
}

/// Prints what is buffered, so that it comes before anything that Rust code prints itself.
#[inline]
pub(crate) fn flush_output() {
    try_with_current(|core| {
        if let Some(core) = core.filter(|core| core.has_buffered.replace(false)) {
            core.output.flush();
        }
    });
}

/// Whether what is written to `stream` goes to a terminal.
pub(crate) fn is_terminal(stream: Stream) -> bool {
    !current().output.captures()
        && match stream {
            Stream::Stdout => io::stdout().is_terminal(),
            Stream::Stderr => io::stderr().is_terminal(),
        }
}
