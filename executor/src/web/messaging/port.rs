//! A port: where its letters wait, and when each becomes a task.
//!
//! The two ends of a new channel point at each other, and are collected like any other cycle. Once
//! either is transferred they talk through mailboxes, and each loop holds its end until that closes.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::VecDeque,
};

use super::{
    Message, NODE_PORT,
    channel::{BROWSER_PORT, fire_message},
    mailbox::{Endpoint, Letter},
};
use crate::{
    event_loop::{KeepAlive, Source, at_end, labelled, queue_task},
    heap::{Job, Native, Obj, Object, Result, Value, traced},
    runtime::{
        SortedMap, closure_job,
        observe::{Cause, Work},
        realm_local,
    },
    web::events::{EVENT, Event, arguments::is_node},
};

/// Hands a message's data and ports to the object that listens for them.
pub(crate) type Deliver = fn(&Object, Value, Vec<Value>) -> Result<()>;

#[derive(Default)]
pub(crate) struct Port {
    number: u64,
    /// The other end, if neither has been transferred.
    twin: RefCell<Option<Obj<Port>>>,
    /// Otherwise this one.
    endpoint: RefCell<Option<Endpoint>>,
    letters: RefCell<VecDeque<Letter>>,
    /// How many of its tasks are queued or running.
    tasks: Cell<usize>,
    /// Whether one of those has run since there were none.
    is_delivering: Cell<bool>,
    is_started: Cell<bool>,
    is_closed: Cell<bool>,
    /// In Node: whether anything listens for its messages.
    pub(super) has_listeners: Cell<bool>,
    /// For a port that programs never see: the worker or global object that it serves.
    audience: RefCell<Option<Object>>,
    deliver: Cell<Option<Deliver>>,
}
traced!(Port { twin, audience });

/// The ports that a loop holds on to.
#[derive(Default)]
struct Ports {
    count: Cell<u64>,
    distant: RefCell<SortedMap<u64, Obj<Port>>>,
    referenced: RefCell<SortedMap<u64, KeepAlive>>,
    closes_at_end: OnceCell<()>,
}

impl Ports {
    fn hang_up(&self) {
        for port in self.distant.take().values() {
            port.endpoint.take();
        }
    }
}

impl Drop for Ports {
    fn drop(&mut self) {
        self.hang_up();
    }
}

/// How many ports this loop has made, and so the number of the next.
pub(crate) fn ports_made() -> u64 {
    realm_local::<Ports>().count.get()
}

/// Closes every channel between this loop and another.
pub(super) fn hang_up() {
    realm_local::<Ports>().hang_up();
}

/// Whether a port keeps this loop alive for the sake of another loop's messages.
pub(super) fn awaits_other_loops() -> bool {
    let ports = realm_local::<Ports>();
    ports.referenced.borrow().iter().any(|(number, _)| ports.distant.borrow().contains_key(number))
}

/// A letter has reached the mailbox of the port `number`, which may have moved on since.
pub(super) fn collect_letter(number: u64) {
    let port = realm_local::<Ports>().distant.borrow().get(number).cloned();
    if let Some((letter, port)) = port.and_then(|port| Some((port.take_from_mailbox()?, port))) {
        port.accept(letter);
    }
}

impl Port {
    fn create() -> Obj<Port> {
        let ports = realm_local::<Ports>();
        let number = ports.count.replace(ports.count.get() + 1);
        let class = if is_node() { &NODE_PORT } else { &BROWSER_PORT };
        Obj::new(class.prototype(), Port { number, ..Port::default() })
    }

    pub(super) fn pair() -> (Obj<Port>, Obj<Port>) {
        let (one, other) = (Port::create(), Port::create());
        one.twin.replace(Some(other.clone()));
        other.twin.replace(Some(one.clone()));
        (one, other)
    }

    /// The port for an end that has been transferred to this loop.
    pub(super) fn receive(endpoint: Endpoint) -> Obj<Port> {
        let port = Port::create();
        port.connect(endpoint);
        port
    }

    /// Whether it has been closed or transferred.
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub(super) fn is_referenced(&self) -> bool {
        realm_local::<Ports>().referenced.borrow().contains_key(self.number)
    }

    /// Sets whether it keeps the loop alive.
    pub(crate) fn set_referenced(&self, is_referenced: bool) {
        let ports = realm_local::<Ports>();
        let mut referenced = ports.referenced.borrow_mut();
        if is_referenced && !self.is_closed() {
            if !referenced.contains_key(self.number) {
                referenced
                    .insert(self.number, KeepAlive::new("an open MessagePort with a listener"));
            }
        } else {
            referenced.remove(self.number);
        }
    }

    fn take_from_mailbox(&self) -> Option<Letter> {
        self.endpoint.borrow().as_ref()?.own.take()
    }

    /// The oldest waiting message, undelivered.
    pub(crate) fn take_message(&self) -> Option<Message> {
        let mut letters = self.letters.borrow_mut();
        if letters.is_empty() {
            letters.extend(self.take_from_mailbox());
        }
        match letters.pop_front_if(|letter| matches!(letter, Letter::Message(_)))? {
            Letter::Message(message) => Some(message),
            _ => None,
        }
    }

    pub(super) fn send(&self, letter: Letter) {
        if let Some(twin) = self.twin.borrow().as_ref() {
            twin.accept(letter);
        } else if let Some(endpoint) = self.endpoint.borrow().as_ref() {
            endpoint.peer.send(letter);
        }
    }

    /// How many letters could be delivered now. A close needs no listener, but waits its turn.
    fn deliverable(&self) -> usize {
        let letters = self.letters.borrow();
        match self.is_started.get() {
            true => letters.len(),
            false => usize::from(matches!(letters.front(), Some(Letter::Close))),
        }
    }

    fn is_hidden(&self) -> bool {
        self.deliver.get().is_some()
    }

    /// Marks it as closed and lets go of it, leaving the channel as it is.
    fn retire(&self) {
        self.is_closed.set(true);
        self.set_referenced(false);
        realm_local::<Ports>().distant.borrow_mut().remove(self.number);
    }

    fn disconnect(&self) {
        if let Some(twin) = self.twin.take() {
            twin.twin.take();
            twin.accept(Letter::Close);
        }
        self.endpoint.take();
        self.letters.take();
    }
}

impl Obj<Port> {
    fn connect(&self, endpoint: Endpoint) {
        let ports = realm_local::<Ports>();
        ports.closes_at_end.get_or_init(|| at_end(hang_up));
        ports.distant.borrow_mut().insert(self.number, self.clone());
        self.letters.borrow_mut().append(&mut endpoint.own.attach(self.number));
        self.endpoint.replace(Some(endpoint));
        self.schedule();
    }

    /// Gives up its end of the channel, with the letters that wait there.
    pub(super) fn detach(&self) -> Endpoint {
        let endpoint = match self.twin.take() {
            Some(twin) => {
                let (own, theirs) = Endpoint::pair();
                twin.twin.take();
                twin.connect(theirs);
                own
            }
            None => self.endpoint.take().unwrap_or_default(),
        };
        endpoint.own.detach(self.letters.take());
        self.close();
        endpoint
    }

    /// Delivers to `audience` instead of to its own listeners, starting now.
    pub(crate) fn serve(&self, audience: &Object, deliver: Deliver) {
        self.audience.replace(Some(audience.clone()));
        self.deliver.set(Some(deliver));
        self.set_started(true);
    }

    pub(super) fn set_started(&self, is_started: bool) {
        self.is_started.set(is_started);
        self.schedule();
    }

    pub(super) fn accept(&self, letter: Letter) {
        // Only Node's own ports hear that the other end has closed.
        let is_ignored = matches!(letter, Letter::Close) && (self.is_hidden() || !is_node());
        if !self.is_closed() && !is_ignored {
            self.letters.borrow_mut().push_back(letter);
            self.schedule();
        }
    }

    /// Chromium queues only the first message of a burst, and the rest once that has been handled.
    fn schedule(&self) {
        let at_once = if is_node() || self.is_hidden() { usize::MAX } else { 1 };
        self.queue_tasks(self.deliverable().min(at_once));
    }

    fn queue_tasks(&self, wanted: usize) {
        for _ in self.tasks.get()..wanted {
            self.tasks.set(self.tasks.get() + 1);
            let job = Job::new(self.clone().into(), Ok(Value::UNDEFINED));
            queue_task(Source::Port(self.number), labelled(job, || Work::new(Cause::Message)));
        }
    }

    pub(crate) fn close(&self) {
        if self.is_closed() {
            return;
        }
        self.retire();
        if !is_node() || self.is_hidden() {
            return self.disconnect();
        }
        // Node finishes a delivery that is under way, and tells the other end in the close phase.
        if !self.is_delivering.get() {
            self.letters.take();
        }
        let port = self.clone();
        let job = closure_job(move || {
            port.disconnect();
            Event::trusted(&EVENT, "close").fire(port.object()).map(drop)
        });
        queue_task(Source::Close, labelled(job, || Work::new(Cause::Event).detail("close")));
    }

    fn deliver(&self, letter: Letter) -> Result<()> {
        let audience = self.audience.borrow().clone().unwrap_or_else(|| self.object().clone());
        match letter {
            Letter::Message(message) => {
                let (data, ports) = message.open()?;
                self.deliver.get().unwrap_or(fire_message)(&audience, data, ports)
            }
            Letter::Notice(notice) => notice(&audience),
            Letter::Close => {
                self.close();
                Ok(())
            }
        }
    }
}

impl Native for Port {
    /// Delivers one letter.
    fn run(this: Obj<Port>, _: Result) -> Result<()> {
        this.is_delivering.set(true);
        let is_due = this.deliverable() > 0;
        let letter = this.letters.borrow_mut().pop_front_if(|_| is_due);
        let outcome = letter.map_or(Ok(()), |letter| this.deliver(letter));
        this.tasks.set(this.tasks.get() - 1);
        this.queue_tasks(this.deliverable());
        this.is_delivering.set(this.tasks.get() > 0);
        outcome
    }
}
