//! The search through a program's schedules: depth first, and by sampling if that runs too long.

use std::{
    any::Any,
    collections::{HashMap, hash_map::Entry},
    fmt::Debug,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
    time::Duration,
};

use super::{
    exploration::{Coverage, Exploration, Order},
    schedule::{MAX_SLACK_MILLIS, Schedule},
};
use crate::{
    builder::{EventLoop, Outcome, Running},
    event_loop::{Choice, Chooser, OptionSet},
    runtime::with_large_stack,
    script::Script,
};

/// The default budget of one explored run, which remembers all its tasks and choices.
const JOBS_PER_RUN: u64 = 2_000_000;
/// How many jobs the search may spend for each schedule that it is allowed, so that long programs
/// get fewer runs.
const JOBS_PER_SCHEDULE: u64 = 100;

#[derive(Clone)]
struct Limits {
    slack_millis: u64,
    schedules: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { slack_millis: 5, schedules: 50_000 }
    }
}

impl EventLoop {
    /// Sets how late the machine may be while exploring, in whole milliseconds. The default is 5 ms.
    /// Events further apart than this never race.
    ///
    /// # Panics
    ///
    /// If `slack` is more than a minute.
    #[track_caller]
    pub fn slack(self, slack: Duration) -> Self {
        let millis = slack.as_nanos().div_ceil(1_000_000);
        assert!(
            millis <= MAX_SLACK_MILLIS.into(),
            "the slack may be a minute at most, not {slack:?}"
        );
        self.configure(|limits: &mut Limits| limits.slack_millis = millis as u64)
    }

    /// Sets how many schedules exploring may run; the default is 50,000, and a long program gets
    /// fewer. The last fifth are sampled at random, from the loop's [`seed`](EventLoop::seed).
    pub fn max_schedules(self, schedules: u64) -> Self {
        self.configure(|limits: &mut Limits| limits.schedules = schedules)
    }

    /// Finds each distinct output that the host could give for `script`, under virtual time.
    ///
    /// ```
    /// let found = jsloop::EventLoop::node().explore(jsloop::js! {
    ///     setTimeout(() => console.log("timeout"), 0);
    ///     setImmediate(() => console.log("immediate"));
    /// });
    /// assert!(found.is_exhaustive());
    /// assert_eq!(found.orders().len(), 2);
    /// ```
    pub fn explore(&self, script: Script) -> Exploration {
        let run = |running: &Running| {
            (None, running.run_to_end(|running| running.run_script(script.clone())))
        };
        self.search(&run)
    }

    /// Like [`EventLoop::explore`], for the future that `make` gives anew for each run. Orders also
    /// differ by the future's output, as `{:?}` shows it. A panic, such as a failed assertion, ends
    /// the search and is kept as a failed order.
    pub fn explore_async<F>(&self, make: impl Fn() -> F) -> Exploration
    where
        F: Future<Output: Debug> + 'static,
    {
        let run = |running: &Running| {
            let (output, outcome) = running.run_async(running.enter(&make));
            (output.map(|output| format!("{output:?}")), outcome)
        };
        self.search(&run)
    }

    fn search(&self, program: Program) -> Exploration {
        let found = Search::new(self, program).explore();
        self.trace_orders(&found, &|running| drop(program(running)));
        found
    }
}

/// Runs the program on a fresh loop. Gives a future's output in words, and the outcome.
type Program<'a> = &'a dyn Fn(&Running) -> (Option<String>, Outcome);

/// What makes two runs the same order: both streams, the exit code, a future's output, a panic.
type Fingerprint = (String, String, i32, Option<String>, Option<String>);

/// A choice on the path of the depth-first search.
struct Branch {
    options: usize,
    picked: usize,
    /// What all the runs through this choice have shown.
    worth_trying: OptionSet,
    /// For each option other than the default, whether it has been picked.
    tried: Vec<bool>,
}

impl Branch {
    fn new(&Choice { options, picked, worth_trying, .. }: &Choice) -> Self {
        Self { options, picked, worth_trying, tried: Vec::new() }
    }

    fn pick_another(&mut self) -> bool {
        self.tried.resize(self.options, false);
        let next = (1..self.options).find(|&option| {
            self.worth_trying.contains(option) && !std::mem::replace(&mut self.tried[option], true)
        });
        next.inspect(|&option| self.picked = option).is_some()
    }
}

struct Search<'a> {
    event_loop: EventLoop,
    program: Program<'a>,
    limits: Limits,
    orders: Vec<Order>,
    index: HashMap<Fingerprint, usize>,
    runs: u64,
    jobs: u64,
    /// Why no further run should be made.
    interruption: Option<Coverage>,
}

impl<'a> Search<'a> {
    fn new(event_loop: &EventLoop, program: Program<'a>) -> Self {
        let mut event_loop = event_loop.clone().virtual_time().capture();
        event_loop.config.budget.get_or_insert(JOBS_PER_RUN);
        let limits = event_loop.config.settings.get().map(Rc::unwrap_or_clone).unwrap_or_default();
        let (orders, index) = Default::default();
        Self { event_loop, program, limits, orders, index, runs: 0, jobs: 0, interruption: None }
    }

    fn explore(mut self) -> Exploration {
        // All the runs share one stack.
        let coverage = with_large_stack(|| match self.enumerate() {
            None => Coverage::Exhaustive,
            Some(choices) => Coverage::Sampled { seed: self.sample(choices) },
        });
        Exploration {
            coverage: self.interruption.unwrap_or(coverage),
            orders: self.orders,
            runs: self.runs,
            slack: Duration::from_millis(self.limits.slack_millis),
        }
    }

    fn may_go_on(&self, schedules: u64) -> bool {
        let jobs = schedules.saturating_mul(JOBS_PER_SCHEDULE);
        self.interruption.is_none() && self.runs < schedules && self.jobs < jobs
    }

    /// Replays the path so far and takes the next option of its last open choice, until none is
    /// open. If it must stop short, returns the number of choices in a run.
    fn enumerate(&mut self) -> Option<usize> {
        let mut path: Vec<Branch> = Vec::new();
        loop {
            let schedule = self.schedule_of(path.iter().map(|branch| branch.picked));
            let choices = self.run_once(schedule.chooser());
            let repeats = |(branch, choice): (&Branch, &Choice)| branch.options == choice.options;
            if choices.len() < path.len() || !path.iter().zip(&choices).all(repeats) {
                self.interruption.get_or_insert(Coverage::Unrepeatable);
            }
            for (branch, choice) in path.iter_mut().zip(&choices) {
                branch.worth_trying.include(choice.worth_trying);
            }
            let length = choices.len();
            path.extend(choices.iter().skip(path.len()).map(Branch::new));
            while !path.last_mut()?.pick_another() {
                path.pop();
            }
            if !self.may_go_on(self.limits.schedules - self.limits.schedules / 5) {
                return Some(length);
            }
        }
    }

    /// Runs random schedules, most of them with only a few departures. Returns the seed.
    fn sample(&mut self, choices: usize) -> u64 {
        let seed = self.event_loop.config.seed.unwrap_or_default();
        let mut random = fastrand::Rng::with_seed(seed);
        let slack = Duration::from_millis(self.limits.slack_millis);
        while self.may_go_on(self.limits.schedules) {
            let departures = f64::from(1 << random.u32(0..4));
            let share = (departures / choices as f64).min(0.5);
            self.run_once(Chooser::sampling(slack, random.fork(), share));
        }
        seed
    }

    fn schedule_of(&self, picks: impl Iterator<Item = usize>) -> Schedule {
        let departures = picks.enumerate().filter(|&(_, picked)| picked != 0).collect();
        Schedule { slack_millis: self.limits.slack_millis, departures }
    }

    fn run_once(&mut self, chooser: Chooser) -> Vec<Choice> {
        let chooser = Rc::new(chooser);
        let running = self.event_loop.launch(Some(chooser.clone()));
        let ran = panic::catch_unwind(AssertUnwindSafe(|| (self.program)(&running)));
        let ((value, outcome), panic) = match ran {
            Ok(ended) => (ended, None),
            Err(payload) => ((None, running.end_after_panic()), Some(panic_message(&*payload))),
        };
        self.runs += 1;
        self.jobs += outcome.jobs_run();
        if panic.is_some() {
            self.interruption = Some(Coverage::Panicked);
        }
        let choices = chooser.take_choices();
        let schedule = self.schedule_of(choices.iter().map(|choice| choice.picked));
        let (stdout, stderr) = (outcome.stdout().to_owned(), outcome.stderr().to_owned());
        let fingerprint = (stdout, stderr, outcome.exit_code(), value.clone(), panic.clone());
        let length = schedule.departures.len();
        let order = || Order::new(outcome, &schedule, &choices, value, panic);
        match self.index.entry(fingerprint) {
            Entry::Vacant(entry) => {
                entry.insert(self.orders.len());
                self.orders.push(order());
            }
            // The shortest way to an order explains it best.
            Entry::Occupied(entry) if length < self.orders[*entry.get()].departures => {
                self.orders[*entry.get()] = order();
            }
            Entry::Occupied(_) => {}
        }
        choices
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref().copied()).unwrap_or("(not text)").to_owned()
}
