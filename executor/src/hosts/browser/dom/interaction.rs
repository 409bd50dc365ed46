//! Events in the tree, and what clicks and keys do by default.

use super::{Element, Node, active_element, focus};
use crate::{
    event_loop::report_exception,
    heap::{Obj, Object, Result, Value, lit},
    hosts::browser::ui_events::{INPUT_EVENT, MOUSE_EVENT, POINTER_EVENT, SUBMIT_EVENT},
    runtime::{Class, ErrorKind, Order, global_object},
    web::events::{EVENT, Event, Flag},
};

/// Takes an event through the target's ancestors. A click then activates the nearest control or link.
pub(super) fn dispatch(target: &Object, event: &Obj<Event>) -> Result<()> {
    let Some(node) = target.downcast::<Node>() else {
        return event.dispatch_along(vec![target.clone()]);
    };
    /// Few trees are deeper, so the path seldom has to grow.
    const USUAL_DEPTH: usize = 16;
    let mut path = Vec::with_capacity(USUAL_DEPTH);
    path.extend(node.ancestry().map(Object::from));
    if node.is_connected.get() && event.kind() != *"load" {
        path.push(global_object());
    }
    let is_click = event.kind() == *"click" && event.is_a(&MOUSE_EVENT);
    let reach = if event.is(Flag::Bubbles) { path.len() } else { 1 };
    let responds =
        |element: &Element| element.is_control() || element.is("label") || element.is("a");
    match is_click.then(|| node.ancestry().take(reach).find(responds)).flatten() {
        Some(input) if input.is_checkable() => toggle(&input, event, path),
        Some(element) => {
            event.dispatch_along(path)?;
            if event.is(Flag::Canceled) || element.is_disabled() {
                Ok(())
            } else {
                activate(&element, event)
            }
        }
        None => event.dispatch_along(path),
    }
}

/// Listeners see the new state, which is undone if they cancel the click.
fn toggle(input: &Element, click: &Obj<Event>, path: Vec<Object>) -> Result<()> {
    let (was_checked, previous) = (input.is_checked(), input.checked_in_group());
    input.set_checked(!was_checked || input.control_type() == "radio");
    click.dispatch_along(path)?;
    if click.is(Flag::Canceled) {
        input.set_checked(false);
        previous.iter().for_each(|previous| previous.set_checked(true));
    } else if input.is_connected.get() && input.is_checked() != was_checked {
        fire_bubbling(input, "input")?;
        fire_bubbling(input, "change")?;
    }
    Ok(())
}

fn activate(element: &Element, cause: &Event) -> Result<()> {
    if let Some(control) = element.is("label").then(|| element.labelled_control()).flatten() {
        focus::focus(&control)?;
        return click(&control, cause.is(Flag::Trusted));
    }
    match (element.control_type().as_str(), element.form()) {
        ("submit", Some(form)) => submit(&form, Some(element))?,
        ("reset", Some(form)) => reset(&form)?,
        _ if element.attribute("href").is_some_and(|href| !href.to_str().starts_with('#')) => {
            refuse_navigation("click")
        }
        _ => {}
    }
    Ok(())
}

fn refuse_navigation(kind: &str) {
    let message = format!(
        "jsloop does not support leaving the page: call `preventDefault()` on the `{kind}` event"
    );
    report_exception(ErrorKind::Error.throw(&message));
}

fn fire_bubbling(target: &Element, kind: &str) -> Result<()> {
    Event::trusted(&EVENT, kind).flagged(&[Flag::Bubbles]).fire(target.object()).map(drop)
}

pub(super) fn submit(form: &Element, submitter: Option<&Element>) -> Result<()> {
    let event = Event::trusted(&SUBMIT_EVENT, "submit")
        .flagged(&[Flag::Bubbles, Flag::Cancelable])
        .with(lit!("submitter"), submitter.cloned().map_or(Value::NULL, Value::from));
    if form.is_connected.get() && event.fire(form.object())? {
        refuse_navigation("submit");
    }
    Ok(())
}

pub(super) fn reset(form: &Element) -> Result<()> {
    if Event::trusted(&EVENT, "reset")
        .flagged(&[Flag::Bubbles, Flag::Cancelable])
        .fire(form.object())?
    {
        form.descendant_elements().for_each(|element| element.reset_control());
    }
    Ok(())
}

fn mouse_event(class: &'static Class, kind: &str) -> Obj<Event> {
    Event::trusted(class, kind)
        .flagged(&[Flag::Bubbles, Flag::Cancelable, Flag::Composed])
        .with(lit!("view"), global_object())
}

/// A click that no mouse made: from `click()`, a label or a key.
pub(super) fn click(element: &Element, is_trusted: bool) -> Result<()> {
    if element.is_disabled() || element.control.is_clicking.replace(true) {
        return Ok(());
    }
    let event = mouse_event(&POINTER_EVENT, "click").with(lit!("pointerId"), -1);
    event.set_flag(Flag::Trusted, is_trusted);
    let outcome = event.fire(element.object());
    element.control.is_clicking.set(false);
    outcome.map(drop)
}

/// The press and the release of the main button. With no layout, every coordinate is 0.
pub(in crate::hosts::browser) fn click_as_user(element: &Element) -> Result<()> {
    let fire = |class, kind, buttons: u32, detail: u32| {
        let event =
            mouse_event(class, kind).with(lit!("buttons"), buttons).with(lit!("detail"), detail);
        let event = event
            .with(lit!("which"), 1)
            .with(lit!("pointerId"), 1)
            .with(lit!("pointerType"), "mouse");
        event.with(lit!("isPrimary"), true).fire(element.object())
    };
    let is_enabled = || !element.ancestry().any(|ancestor| ancestor.is_disabled());
    let has_mouse_events = fire(&POINTER_EVENT, "pointerdown", 1, 0)? && is_enabled();
    if has_mouse_events && fire(&MOUSE_EVENT, "mousedown", 1, 1)? {
        focus::move_focus(element.ancestry().find(Element::is_focusable).as_ref())?;
    }
    fire(&POINTER_EVENT, "pointerup", 0, 0)?;
    if has_mouse_events {
        fire(&MOUSE_EVENT, "mouseup", 0, 1)?;
    }
    if is_enabled() && element.is_connected.get() {
        fire(&POINTER_EVENT, "click", 0, 1)?;
    }
    Ok(())
}

/// Fires `change` if the user has typed in the field since the last one.
pub(super) fn commit_edit(field: &Element) -> Result<()> {
    if field.control.is_edited.take() { fire_bubbling(field, "change") } else { Ok(()) }
}

/// What pressing a key does to the element with the focus. `letter` is what it types.
pub(in crate::hosts::browser) fn apply_key(key: &str, letter: Option<char>) -> Result<()> {
    let element = active_element();
    match (key, letter) {
        ("Tab", _) => focus::move_focus(next_in_tab_order(&element).as_ref()),
        ("Enter", _) if element.is("button") || element.is("a") => click(&element, true),
        _ if !element.is_text_field() => Ok(()),
        ("Enter", _) if element.is("input") => {
            commit_edit(&element).and_then(|()| submit_implicitly(&element))
        }
        ("Enter", _) => edit(&element, "insertLineBreak", Some('\n')),
        ("Backspace", _) => edit(&element, "deleteContentBackward", None),
        (_, Some(_)) => edit(&element, "insertText", letter),
        (_, None) => Ok(()),
    }
}

/// What releasing the space bar does.
pub(in crate::hosts::browser) fn apply_space() -> Result<()> {
    let element = active_element();
    if element.is("button") || element.is_checkable() { click(&element, true) } else { Ok(()) }
}

/// Positive indices come first, in rising order; the rest follow in document order.
fn next_in_tab_order(current: &Element) -> Option<Element> {
    let mut stops: Vec<_> = current
        .root()
        .descendant_elements()
        .filter(|stop| stop.is_focusable() && stop.tab_index() >= 0)
        .collect();
    stops.order_by_key(|stop| (stop.tab_index() == 0, stop.tab_index()));
    stops.get(stops.iter().position(|stop| stop == current).map_or(0, |index| index + 1)).cloned()
}

fn submit_implicitly(field: &Element) -> Result<()> {
    let Some(form) = field.form() else { return Ok(()) };
    match form.descendant_elements().find(|control| control.control_type() == "submit") {
        Some(button) => click(&button, true),
        None if form.descendant_elements().filter(Element::is_text_field).count() == 1 => {
            submit(&form, None)
        }
        None => Ok(()),
    }
}

/// Adds `letter` at the end of the field, where the caret always is, or deletes the last one.
fn edit(field: &Element, input_type: &str, letter: Option<char>) -> Result<()> {
    let data = letter
        .filter(|&letter| letter != '\n')
        .map_or(Value::NULL, |letter| letter.to_string().into());
    let event = |kind| {
        let event = Event::trusted(&INPUT_EVENT, kind).flagged(&[Flag::Bubbles, Flag::Composed]);
        event.with(lit!("inputType"), input_type).with(lit!("data"), &data)
    };
    if field.has_attribute("readonly")
        || !event("beforeinput").flagged(&[Flag::Cancelable]).fire(field.object())?
    {
        return Ok(());
    }
    let mut value = field.control_value()?.to_string();
    if letter.is_none() && value.pop().is_none() {
        return Ok(());
    }
    value.extend(letter);
    field.set_control_value(value.as_str().into());
    field.control.is_edited.set(true);
    event("input").fire(field.object()).map(drop)
}
