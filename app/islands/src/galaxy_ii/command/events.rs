//! The command screen's events. Every control is a real form, so whatever is not taken here goes to the server.

use std::time::Duration;

use galaxy_engine::kit::fields::Form;
use galaxy_ii::screen::{self, Completion, Focus};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    CustomEvent, Element, Event, EventInit, EventTarget, FocusOptions, FormData, HtmlElement, HtmlFormElement,
    HtmlInputElement, HtmlTextAreaElement, MouseEvent, ScrollIntoViewOptions, ScrollLogicalPosition, SubmitEvent,
    js_sys::Array,
};

use super::state::ScreenState;

/// Redrawing a large empire takes longer than a keystroke, so it waits for a pause.
const TYPING_PAUSE: Duration = Duration::from_millis(120);

fn all<T: JsCast>(selector: &str) -> Vec<T> {
    let found = document().query_selector_all(selector).map(|nodes| Array::from(&nodes)).unwrap_or_default();
    found.iter().filter_map(|node| node.dyn_into().ok()).collect()
}

fn first<T: JsCast>(selector: &str) -> Option<T> {
    all(selector).into_iter().next()
}

fn around(element: &Element, selector: &str) -> Option<Element> {
    element.closest(selector).ok().flatten()
}

fn emit(target: &EventTarget, name: &str) {
    let options = EventInit::new();
    options.set_bubbles(true);
    _ = Event::new_with_event_init_dict(name, &options).and_then(|event| target.dispatch_event(&event));
}

fn fields_of(form: &HtmlFormElement) -> Form {
    let entries = FormData::new_with_form(form).map(|data| Array::from(&data)).unwrap_or_default();
    let pair = |entry: Array| entry.get(0).as_string().zip(entry.get(1).as_string());
    entries.iter().filter_map(|entry| pair(entry.unchecked_into())).collect()
}

/// The text up to the caret, whose place a browser counts in UTF-16.
fn before_caret(area: &HtmlTextAreaElement) -> Vec<u16> {
    let caret = area.selection_start().ok().flatten().unwrap_or(0);
    area.value().encode_utf16().take(caret as usize).collect()
}

/// That is never a button that commits, which a second Enter would press.
fn focus_first_of(selectors: &[&str]) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    if let Some(element) = selectors.iter().find_map(|selector| first::<HtmlElement>(selector)) {
        _ = element.focus_with_options(&options);
    }
}

impl ScreenState {
    /// The boxes are the browser's own, so what was typed before the engine arrived counts too.
    pub fn read_boxes(self) {
        if let Some(area) = self.text_area.get_untracked() {
            self.retype(area.value());
        }
        self.search.set(first::<HtmlInputElement>(".command .find").map(|search| search.value()).unwrap_or_default());
    }

    pub fn on_submit(self, event: &SubmitEvent) {
        let (form, button) = (event_target::<HtmlFormElement>(event), event.submitter());
        let attribute = |name| button.as_ref().and_then(|button| button.get_attribute(name));
        let address = attribute("formaction").or_else(|| form.get_attribute("action")).unwrap_or_default();
        self.read_boxes();
        self.refusal.set(None);
        // An answer to an attack and the end of a practice day have addresses of their own.
        if address.split('#').next() != Some(&self.given.read_untracked().post.action) {
            return;
        }
        let mut fields = fields_of(&form);
        fields.extend(attribute("name").zip(attribute("value")));
        match (self.press(&fields), fields.get("slip")) {
            (Ok(false), _) => return,
            (Ok(true), _) => self.after_press(&button.map_or_else(|| form.into(), Element::from)),
            (Err(refusal), None) => self.refusal.set(Some(refusal)),
            (Err(refusal), Some(id)) => {
                self.verdicts.write().insert(id.clone(), Err(refusal));
                request_animation_frame(move || {
                    let options = ScrollIntoViewOptions::new();
                    options.set_block(ScrollLogicalPosition::Nearest);
                    if let Ok(Some(verdict)) = form.query_selector(".verdict") {
                        verdict.scroll_into_view_with_scroll_into_view_options(&options);
                    }
                });
            }
        }
        event.prevent_default();
    }

    /// Takes a link to a thing or a list.
    pub fn on_click(self, event: &MouseEvent) {
        let link = event.target().and_then(|target| around(target.dyn_ref()?, "a[data-go]"));
        let Some(to) = link.and_then(|link| link.get_attribute("data-go")) else { return };
        if event.default_prevented() || event.ctrl_key() || event.meta_key() {
            return;
        }
        event.prevent_default();
        all::<HtmlInputElement>(".command .find").iter().for_each(|search| search.set_value(""));
        self.read_boxes();
        self.go(untrack(|| self.spot()).going_to(&to));
        all::<Element>("#drawer").iter().for_each(|drawer| drawer.set_scroll_top(0));
        self.after_moving(&["#drawer", "#next"]);
    }

    fn after_press(self, button: &Element) {
        // For `draft.js`, which saves the text.
        if let Some(area) = self.text_area.get_untracked() {
            area.set_value(&self.working.read_untracked().draft);
            emit(&area, "input");
        }
        let opens = button.get_attribute("name").is_some_and(|name| name == "go");
        self.after_moving(match *self.focus.read_untracked() {
            Focus::Orders if around(button, "#draft").is_some() => &["#draft summary"],
            Focus::Orders if opens => &["#orders"],
            _ if opens || around(button, "#drawer").is_some() => &["#drawer", "#next"],
            _ => &["#next .bright:not(.final)", "#next"],
        });
    }

    /// Redrawing reuses elements, so whatever was open or half typed is put away, and the focus is given a home.
    fn after_moving(self, homes: &'static [&'static str]) {
        all::<Element>("#drawer details[open]").iter().for_each(|details| _ = details.remove_attribute("open"));
        all::<HtmlFormElement>("#drawer form.slip").iter().for_each(HtmlFormElement::reset);
        // For `site.js`, which guards against a double tap, and the scripts that follow what is drawn.
        emit(&document(), "galaxy:moved");
        let address = self.given.read_untracked().post.address_of(&untrack(|| self.spot()));
        request_animation_frame(move || {
            _ = window()
                .history()
                .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
            if homes == ["#orders"] {
                all::<Element>("#draft details").iter().for_each(|fold| _ = fold.set_attribute("open", ""));
                all::<Element>("#draft").iter().for_each(Element::scroll_into_view);
            }
            focus_first_of(homes);
        });
    }

    pub fn on_input(self, event: &Event) {
        let control = event_target::<Element>(event);
        if let Some(form) = around(&control, "form.slip") {
            self.check_order_form(&fields_of(form.unchecked_ref()));
        } else if control.matches(".find") == Ok(true) {
            self.read_boxes();
        }
    }

    /// Listens to the draft's text.
    pub fn on_typing(self) -> impl FnMut(Event) {
        let mut redraw = None::<TimeoutHandle>;
        move |event| {
            redraw.take().inspect(|waiting| waiting.clear());
            if event.is_trusted() {
                redraw = set_timeout_with_handle(move || self.read_boxes(), TYPING_PAUSE).ok();
            } else {
                self.read_boxes();
            }
            let area = event_target::<HtmlTextAreaElement>(&event);
            let before = String::from_utf16_lossy(&before_caret(&area));
            let line = before.rsplit('\n').next().filter(|_| area.is_same_node(document().active_element().as_deref()));
            let found = line.map(|line| screen::complete(&self.given.read_untracked().view, line));
            self.completions.set(found.unwrap_or_default());
            self.refusal.set(None);
        }
    }

    pub fn accept(self, completion: &Completion) {
        let Some(area) = self.text_area.get_untracked() else { return };
        let length = |text: &str| text.encode_utf16().count() as u32;
        let (end, text) = (before_caret(&area).len() as u32, format!("{} ", completion.text));
        let start = end.saturating_sub(length(&completion.typed));
        _ = area.focus();
        _ = area.set_range_text_with_start_and_end(&text, start, end);
        _ = area.set_selection_range(start + length(&text), start + length(&text));
        emit(&area, "input");
    }

    /// `command.js` has fetched a newer page, and sends what that was given. Cancelled if they cannot be read.
    pub fn on_news(self, event: &CustomEvent) {
        match serde_json::from_str(&event.detail().as_string().unwrap_or_default()) {
            Ok(given) => self.renew(given),
            Err(_) => event.prevent_default(),
        }
        self.read_boxes();
    }

    /// What was half typed has been put back after news, perhaps in other forms than before.
    pub fn on_restored(self) {
        self.read_boxes();
        if !std::mem::take(&mut *self.verdicts.write()).is_empty() {
            all("#drawer details[open] > * > form.slip")
                .iter()
                .for_each(|form| self.check_order_form(&fields_of(form)));
        }
    }
}
