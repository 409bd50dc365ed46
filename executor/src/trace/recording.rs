//! What was recorded of one run. `viewer/format.mjs` describes the same data from the other side.

use std::{collections::HashMap, hash::Hash};

use serde_json::{Value as Json, json};

use super::{Language, Text};
use crate::{
    event_loop::HostKind,
    runtime::{Order, observe::Queue},
};

/// The index of a step. Everything on screen carries the steps at which it comes and goes.
pub(super) type StepIndex = usize;

/// A task that holds the loop for this many milliseconds is long, as browsers count.
pub(super) const LONG_TASK: f64 = 50.0;

pub(crate) struct Recording {
    pub(super) host: HostKind,
    pub(super) is_virtual: bool,
    /// Why the steps end before the program did.
    pub(super) cut: Option<Text>,
    pub(super) texts: Interned<Text>,
    pub(super) sites: Interned<Place>,
    pub(super) sources: Vec<SourceText>,
    pub(super) steps: Vec<Step>,
    pub(super) calls: Vec<Call>,
    pub(super) cards: Vec<Card>,
    pub(super) promises: Vec<Promise>,
    pub(super) lines: Vec<Line>,
    pub(super) spans: Vec<Span>,
    pub(super) dropped: Vec<Dropped>,
}

/// Numbers distinct items in order of arrival, so that a loop's sentences are stored once.
pub(super) struct Interned<T>(HashMap<T, usize>);

impl<T: Eq + Hash> Interned<T> {
    pub(super) fn index(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    pub(super) fn in_order(&self) -> Vec<&T> {
        let mut items: Vec<_> = self.0.iter().collect();
        items.order_by_key(|(_, index)| **index);
        items.into_iter().map(|(item, _)| item).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) file: &'static str,
    pub(super) line: u32,
}

pub(super) struct SourceText {
    pub(super) name: &'static str,
    pub(super) text: String,
    pub(super) first_line: u32,
}

/// The panel in which a step happens, which gives it its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Call,
    Waiting,
    Queue(Queue),
    Promise,
    Console,
    Error,
}

impl Tone {
    pub(super) fn name(self) -> &'static str {
        match self {
            Tone::Call => "call",
            Tone::Waiting => "waiting",
            Tone::Queue(Queue::NextTick) => "tick",
            Tone::Queue(Queue::Microtask) => "microtask",
            Tone::Queue(Queue::Task) => "task",
            Tone::Queue(Queue::Render) => "render",
            Tone::Promise => "promise",
            Tone::Console => "console",
            Tone::Error => "error",
        }
    }
}

pub(super) struct Step {
    pub(super) tone: Tone,
    pub(super) time: f64,
    pub(super) phase: &'static str,
    pub(super) site: Option<usize>,
    pub(super) sentence: usize,
    /// How many pieces of work and calls are running.
    pub(super) depth: usize,
}

pub(super) struct Call {
    pub(super) name: String,
    pub(super) site: Option<usize>,
    pub(super) from: StepIndex,
    pub(super) to: Option<StepIndex>,
    pub(super) is_folded: bool,
}

/// One journey of a piece of work: from waiting, through a queue, to the stack.
pub(super) struct Card {
    pub(super) label: usize,
    pub(super) name: String,
    pub(super) site: Option<usize>,
    pub(super) queue: Queue,
    pub(super) due: Option<f64>,
    pub(super) waited: Option<StepIndex>,
    pub(super) queued: Option<StepIndex>,
    pub(super) started: Option<StepIndex>,
    pub(super) ended: Option<StepIndex>,
}

pub(super) struct Promise {
    pub(super) site: Option<usize>,
    pub(super) from: StepIndex,
    pub(super) settled: Option<StepIndex>,
    pub(super) is_rejected: bool,
    pub(super) value: String,
}

pub(super) struct Line {
    pub(super) text: String,
    pub(super) is_error: bool,
    pub(super) step: StepIndex,
}

/// A stretch of time in which work from one queue ran.
pub(super) struct Span {
    pub(super) queue: Queue,
    pub(super) start: f64,
    pub(super) end: f64,
}

pub(super) struct Dropped {
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) count: u32,
}

impl Recording {
    pub(super) fn new(host: HostKind, is_virtual: bool) -> Self {
        Self {
            host,
            is_virtual,
            cut: None,
            texts: Interned(HashMap::new()),
            sites: Interned(HashMap::new()),
            sources: Vec::new(),
            steps: Vec::new(),
            calls: Vec::new(),
            cards: Vec::new(),
            promises: Vec::new(),
            lines: Vec::new(),
            spans: Vec::new(),
            dropped: Vec::new(),
        }
    }

    /// The sentence of each step.
    pub(crate) fn sentences(&self, language: Language) -> Vec<&str> {
        let texts = self.texts.in_order();
        self.steps.iter().map(|step| texts[step.sentence].get(language)).collect()
    }

    /// The phases of a turn, by their English and Chinese names.
    fn phases(&self) -> &'static [(&'static str, &'static str)] {
        match self.host {
            HostKind::Browser => {
                &[("task", "任务"), ("microtasks", "微任务"), ("render", "渲染"), ("idle", "空闲")]
            }
            HostKind::Node => &[
                ("script", "脚本"),
                ("timers", "定时器"),
                ("poll", "轮询"),
                ("check", "检查"),
                ("close", "关闭"),
                ("microtasks", "微任务"),
            ],
        }
    }

    pub(super) fn to_json(&self) -> Json {
        fn list<T>(items: &[T], to_json: impl Fn(&T) -> Json) -> Json {
            items.iter().map(to_json).collect()
        }
        let to_microsecond = |time: f64| (time * 1e3).round() / 1e3;
        let phase = |name| self.phases().iter().position(|(english, _)| *english == name);
        json!({
            "host": if self.host == HostKind::Node { "node" } else { "browser" },
            "virtualTime": self.is_virtual,
            "cut": self.cut.as_ref().map(Text::to_json),
            "phases": self.phases(),
            "texts": list(&self.texts.in_order(), |text| text.to_json()),
            "sites": list(&self.sites.in_order(), |site| json!({ "file": site.file, "line": site.line })),
            "sources": list(&self.sources, |source| json!({
                "name": source.name, "text": source.text, "firstLine": source.first_line,
            })),
            "steps": list(&self.steps, |step| json!([
                step.tone.name(), to_microsecond(step.time), phase(step.phase), step.site, step.sentence,
            ])),
            "calls": list(&self.calls, |call| json!({
                "name": call.name, "site": call.site, "from": call.from, "to": call.to, "folded": call.is_folded,
            })),
            "works": list(&self.cards, |card| json!({
                "label": card.label, "name": card.name, "site": card.site,
                "queue": Tone::Queue(card.queue).name(), "due": card.due.map(to_microsecond),
                "waited": card.waited, "queued": card.queued, "started": card.started, "ended": card.ended,
            })),
            "promises": list(&self.promises, |promise| json!({
                "site": promise.site, "from": promise.from, "settled": promise.settled,
                "rejected": promise.is_rejected, "value": promise.value,
            })),
            "lines": list(&self.lines, |line| json!({ "text": line.text, "error": line.is_error, "step": line.step })),
            "spans": list(&self.spans, |span| json!({
                "queue": Tone::Queue(span.queue).name(), "long": span.end - span.start >= LONG_TASK,
                "start": to_microsecond(span.start), "end": to_microsecond(span.end),
            })),
            "dropped": list(&self.dropped, |gap| json!({ "start": gap.start, "end": gap.end, "count": gap.count })),
        })
    }
}
