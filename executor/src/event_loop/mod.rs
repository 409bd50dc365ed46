//! The event loop. It knows no host and no built-in.
//!
//! A [`Core`] is one loop: a realm, a [`Host`] that decides what runs next, a clock and a chooser.
//! [`Core::turn`] is the whole turn, and every way of running a loop goes through it. The free
//! functions of this module act on the loop that is running on the current thread.
//!
//! | Need | Call |
//! |---|---|
//! | be a host | implement [`Host`]; reach yourself with [`host`]; use [`drain_microtasks`], [`poll_outside`], [`start_timer`], [`maybe_reach`], [`choose`] |
//! | schedule on either host | [`set_timer`], [`clear_timer`], [`queue_task`], [`queue_at`], [`queue_tick`],  [`request_frame`] |
//! | show work to observers | a caller names a job with [`labelled`]; a host passes it through [`announced`] or [`unlabelled`] |
//! | call a listener | [`run_callback`], [`report_exception`] |
//! | tell the time | [`now`] (free), [`read_clock`] and [`read_date`] (for programs), [`busy`], [`random`] |
//! | leave the thread | [`offload`], [`remote`], [`Hold`], [`spawn_worker`] |
//! | model something outside | [`arrive_between`], [`KeepAlive`] |
//! | print | [`write_output`]; [`flush_output`] before calling a user's Rust code |
//! | add a builder option | `EventLoop::configure` to write it, [`setting`] to read it |
//! | add to the outcome | [`record_error`], [`record_rejection`], [`record`]; `Outcome::recorded` reads it |
//! | end the run | [`stop`], [`fail`] |

mod budget;
mod chooser;
mod clock;
mod ending;
mod host;
mod labels;
mod output;
mod outside;
mod pending;
mod services;
mod settings;
mod slack;
mod state;
pub(crate) mod tasks;
mod timeline;
mod turn;

pub(crate) use self::{
    budget::{drain_microtasks, spend_job, step_microtask},
    chooser::{Choice, Chooser, OptionSet, choose, is_choosing, slack},
    clock::{Time, advance_to, busy, is_virtual, now, random, read_clock, read_date, time_origin},
    ending::{Ending, at_end, fail, record, record_error, record_rejection, stop},
    host::{Host, HostKind, Queued, Source, Timer},
    labels::{announced, labelled, unlabelled},
    output::{flush_output, is_terminal, write_output},
    outside::{
        Arrival, Hold, KeepAlive, OFFLOAD_LATENCY, Offload, Remote, Worker, arrive_between,
        expects_arrival, offload, outside_is_alive, poll_outside, remote, spawn_worker,
    },
    pending::Tracker,
    services::*,
    settings::{Config, Settings, setting},
    slack::{maybe_reach, start_timer},
    state::{Core, current, host, try_current, try_with_current, with_current},
    turn::{Limit, Turn, timer_task},
};
pub use self::{
    host::Priority,
    output::{LogEntry, Stream},
    pending::{Pending, Queue},
};
