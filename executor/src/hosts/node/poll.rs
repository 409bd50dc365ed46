//! The queues of the poll and close phases.

use std::collections::VecDeque;

use crate::{heap::Job, runtime::SortedMap, web::messaging::ports_made};

/// How many messages a port may deliver in one turn, unless more were waiting when it began.
const PORT_BATCH: usize = 1000;

#[derive(Default)]
pub(super) struct PollQueues {
    io: VecDeque<Job>,
    /// How many of those belong to this turn.
    io_batch: usize,
    ports: SortedMap<u64, VecDeque<Job>>,
    /// Ports from this number on were made during this poll phase, and wait for the next.
    first_new_port: u64,
    /// The port being served, and how many more messages it may deliver.
    serving: Option<(u64, usize)>,
    closes: Vec<Job>,
    close_batch: Vec<Job>,
}

impl PollQueues {
    pub(super) fn push_io(&mut self, job: Job) {
        self.io.push_back(job);
    }

    pub(super) fn push_message(&mut self, port: u64, job: Job) {
        match self.ports.get_mut(port) {
            Some(messages) => messages.push_back(job),
            None => self.ports.insert(port, VecDeque::from([job])),
        }
    }

    pub(super) fn push_close(&mut self, job: Job) {
        self.closes.push(job);
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.ports.is_empty() && !self.keep_loop_alive()
    }

    /// Messages do not: that is up to their port.
    #[inline]
    pub(super) fn keep_loop_alive(&self) -> bool {
        !(self.io.is_empty() && self.closes.is_empty() && self.close_batch.is_empty())
    }

    pub(super) fn begin_poll(&mut self) {
        self.io_batch = self.io.len();
        self.serving = None;
        if self.io_batch > 0 || !self.ports.is_empty() {
            self.first_new_port = ports_made();
        }
    }

    /// Completed work comes first, then each ready port in the order of creation.
    #[inline]
    pub(super) fn next_polled(&mut self) -> Option<Job> {
        if self.io_batch > 0 {
            self.io_batch -= 1;
            return self.io.pop_front();
        }
        if self.ports.is_empty() { None } else { self.next_message() }
    }

    #[inline(never)]
    fn next_message(&mut self) -> Option<Job> {
        let (port, allowance) = match self.serving {
            Some((port, allowance)) if allowance > 0 && self.ports.contains_key(port) => {
                (port, allowance)
            }
            served => {
                let next = self.ports.first_from(served.map_or(0, |(port, _)| port + 1));
                let (port, messages) = next.filter(|(port, _)| *port < self.first_new_port)?;
                (port, messages.len().max(PORT_BATCH))
            }
        };
        self.serving = Some((port, allowance - 1));
        let messages = self.ports.get_mut(port)?;
        let message = messages.pop_front();
        if messages.is_empty() {
            self.ports.remove(port);
        }
        message
    }

    pub(super) fn begin_close(&mut self) {
        std::mem::swap(&mut self.closes, &mut self.close_batch);
    }

    /// The last handle to be closed reports first.
    pub(super) fn next_close(&mut self) -> Option<Job> {
        self.close_batch.pop()
    }
}
