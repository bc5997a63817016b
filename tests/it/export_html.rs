//! The HTML deck, as a reader uses it. Each browser is started once, and goes through every check.
#![cfg(unix)]

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::browser::{At, Browser};
use crate::export::{run, with_story};
use crate::export_vector::{assert_is_frame, sampler};
use crate::support::{BLACK, Folder, RED, eventually};

const LISTING: &str = "def total(basket):\n\n\treturn sum(basket)";
const TALK: &str = r##"
    size: 800x600
    background: black
    language: en-GB
    story:
      - slide@intro:
          with: 0s
          notes: Whisper this
          children:
            title: {text: Welcome, y: 100}
            more: {markdown: "see [site](https://example.org/?a=1&b=2) or [trick](javascript:alert(1))", y: 200}
            skip: {rect: 80, x: 700, y: 400, link: "#code"}
      - slide@list:
          with: 0s
          children:
            body: {markdown: "1. first **thing**\n2. second thing that wraps", w: 400, y: 150, steps: item}
      - slide@code:
          with: 0s
          children:
            code: {code: "def total(basket):\n\n\treturn sum(basket)", language: python, lineNumbers: true, y: 150}
            spin: {rect: 200x20, y: 400, fill: red}
      - set: {spin.rotation: 180, with: {tween: 2s, easing: linear, repeat: forever}}
"##;
/// Where the talk has nothing, to the right and to the left.
const RIGHT: At = [600, 500];
const LEFT: At = [60, 500];

#[test]
fn a_deck_works_in_chromium() {
    let mut browser = Browser::chromium();
    let talk = go_through(&mut browser);
    show(&mut browser, &talk, "--fps 2", "#1");
    let printed = browser.call("Page.printToPDF", json!({"preferCSSPageSize": true}))["data"].take();
    talk.bytes("printed.pdf", BASE64_STANDARD.decode(printed.as_str().unwrap()).unwrap());
    assert_eq!(run(&talk, "pdftotext printed.pdf -").iter().filter(|byte| **byte == 0x0c).count(), 3);
    let calm = json!({"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]});
    browser.call("Emulation.setEmulatedMedia", calm);
    let slow = with_story(
        "size: 800x600\nchildren: {a: {rect: 40, x: 20, fill: red}}\nstory: [pause, {set: {a.x: 700, with: 60s}}]",
    );
    show(&mut browser, &slow, "--fps 1", "#1");
    browser.press("ArrowRight");
    browser.picture().shows(700, 300, RED);
}

#[test]
fn a_deck_works_in_firefox() {
    go_through(&mut Browser::firefox());
}

fn go_through(browser: &mut Browser) -> Folder {
    pictures_are_the_frames(browser);
    pictures_between_stops_are_the_frames(browser);
    keys_end_a_step_and_text_stays_text(browser);
    let talk = with_story(TALK);
    show(browser, &talk, "--fps 10", "");
    keys_mouse_and_touch_go_both_ways(browser);
    addresses_and_links_lead_to_slides(browser, &talk);
    text_can_be_copied_and_found(browser);
    let first = browser.picture();
    eventually("the loop to run on", || browser.picture() != first);
    a_broken_file_says_so(browser, &talk);
    talk
}

fn show(browser: &mut Browser, folder: &Folder, options: &str, fragment: &str) {
    run(folder, &format!("segue export story.yaml -o deck.html {options}"));
    browser.open(&folder.path("deck.html"), fragment);
    browser.wait_for("!document.querySelector('#status')");
}

#[track_caller]
fn rests_at(browser: &mut Browser, address: &str) {
    browser.wait_for(&format!("location.hash === '{address}' && !document.querySelector('.moving')"));
}

fn centre_of(browser: &mut Browser, selector: &str) -> At {
    let centre = "(box => [box.x + box.width / 2 | 0, box.y + box.height / 2 | 0])";
    let at = browser.evaluate(&format!("{centre}(document.querySelector('{selector}').getBoundingClientRect())"));
    serde_json::from_value(at).unwrap()
}

fn click(browser: &mut Browser, selector: &str) {
    let at = centre_of(browser, selector);
    browser.mouse([at; 2], 1);
}

fn pictures_are_the_frames(browser: &mut Browser) {
    let folder = sampler();
    show(browser, &folder, "--fps 10 --size 800x600", "#1");
    browser.evaluate("document.querySelectorAll('nav, #hint').forEach(it => it.style.visibility = 'hidden')");
    for (key, stop) in [("Home", 1), (" ", 2), ("PageDown", 3), ("ArrowLeft", 2)] {
        browser.press(key);
        rests_at(browser, &format!("#{stop}"));
        assert_is_frame(&browser.picture(), &folder, &format!("--stop {stop} --size 800x600"));
    }
    browser.press("b");
    assert_eq!(browser.picture().ink(), 0.0);
}

fn pictures_between_stops_are_the_frames(browser: &mut Browser) {
    let folder = with_story(
        "
        size: 800x600
        story:
          - create@words: {text: one two three four, y: 80}
          - create@shape: {rect: 150, x: 150, fill: 'linear-gradient(red, blue)'}
          - create@dot: {circle: 60, along: 'M300 500 Q500 100 700 500', fill: lime, shadow: 0 0 20 white}
          - wait: 0.5s
          - pause
          - morph@words: {text: one and two three, y: 80, with: 1s}
          - morph@shape: {star: 250, rotation: 40, fill: gold, with: {spring: 0.8s, bounce: 0.5}}
          - create@late: {text: late, y: 540, blur: 3, enter: {x: 0, opacity: 0}, with: {tween: 0.7s, delay: 0.1s}}
          - set: {dot.at: 1, with: {tween: 1s, repeat: forever, yoyo: true}}
          - wait: 3s
        ",
    );
    show(browser, &folder, "--fps 20", "#1");
    browser.evaluate("document.querySelectorAll('nav, #hint').forEach(it => it.style.visibility = 'hidden')");
    browser.evaluate("(window.now = performance.now(), performance.now = () => window.now, null)");
    browser.press("ArrowRight");
    for time in ["0.8s", "1.1s"] {
        browser.evaluate(
            "(window.now += 300, new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))))",
        );
        assert_is_frame(&browser.picture(), &folder, &format!("--at {time}"));
    }
}

fn keys_end_a_step_and_text_stays_text(browser: &mut Browser) {
    let text = "</script></title><img src=x onerror=alert(1)><!--@";
    let folder = with_story(&format!(
        "
        title: '{text}'
        size: 800x600
        background: black
        children: {{t: {{text: '{text}', fontSize: 10, y: 20}}, a: {{rect: 40, x: 20, fill: red}}}}
        story:
          - pause: '{text}'
          - set: {{a.x: 400, with: 0.1s}}
          - wait: 600s
          - set: {{a.x: 780, with: 0.1s}}
        "
    ));
    show(browser, &folder, "--fps 2 --notes", "#1");
    assert_eq!(
        browser.evaluate("[document.title, document.querySelector('section').textContent]"),
        json!([text, text])
    );
    for (key, x, address) in [("Backspace", 20, "#1"), ("Enter", 780, "#2")] {
        browser.press("ArrowRight");
        eventually("the step to set off", || browser.picture().has(400, 300, RED));
        browser.press(key);
        rests_at(browser, address);
        browser.picture().shows(x, 300, RED).shows(400, 300, BLACK);
    }
}

fn keys_mouse_and_touch_go_both_ways(browser: &mut Browser) {
    assert_eq!(
        browser.evaluate("[document.documentElement.lang, document.querySelector('#hint').hidden]"),
        json!(["en-GB", false])
    );
    let ways: [[fn(&mut Browser); 2]; 5] = [
        [|it| it.press("ArrowRight"), |it| it.press("ArrowLeft")],
        [|it| it.mouse([RIGHT; 2], 1), |it| it.mouse([LEFT; 2], 1)],
        [|it| click(it, "#next"), |it| click(it, "#back")],
        [|it| it.wheel(120), |it| it.wheel(-120)],
        [|it| it.touch(&[[RIGHT, LEFT]]), |it| it.touch(&[[LEFT, RIGHT]])],
    ];
    for [on, back] in ways {
        on(browser);
        rests_at(browser, "#2");
        back(browser);
        rests_at(browser, "#1");
    }
    browser.press("ArrowLeft");
    browser.touch(&[[[700, 500], [450, 500]], [[100, 500], [350, 500]]]);
    let title = centre_of(browser, "h1 span");
    browser.mouse([title; 2], 2);
    // Longer than a click on text waits for a second one.
    std::thread::sleep(Duration::from_millis(450));
    assert_eq!(browser.evaluate("getSelection().toString().trim()"), "Welcome");
    browser.mouse([RIGHT; 2], 1);
    assert_eq!(browser.evaluate("location.hash"), "#1", "going back at the start, a pinch and a selection do not step");
    assert!(browser.picture().ink() > 5000.0);
}

fn addresses_and_links_lead_to_slides(browser: &mut Browser, talk: &Folder) {
    let web = browser.evaluate("[...document.querySelectorAll('#text a:not(.area)')].map(link => link.href)");
    assert_eq!(web, json!(["https://example.org/?a=1&b=2"]));
    let [x, y] = centre_of(browser, "#text a");
    assert_eq!(browser.evaluate(&format!("document.elementFromPoint({x}, {y}).textContent")), "site");
    browser.mouse([[700, 400]; 2], 1);
    rests_at(browser, "#3");
    browser.press("g");
    click(browser, "#overview a:nth-child(2)");
    rests_at(browser, "#2");
    ["1", "Enter"].into_iter().for_each(|key| browser.press(key));
    rests_at(browser, "#1");
    for (typed, address) in [("#list", "#2"), ("#99", "#3"), ("#2.9", "#2.3")] {
        browser.evaluate(&format!("location.hash = '{typed}'"));
        rests_at(browser, address);
    }
    assert!(!std::fs::read_to_string(talk.path("deck.html")).unwrap().contains("Whisper"));
}

fn text_can_be_copied_and_found(browser: &mut Browser) {
    let shown = "document.querySelector('[aria-live] > section:not([hidden])')";
    let items = browser.evaluate(&format!("[...{shown}.querySelectorAll('ol > li')].map(item => item.textContent)"));
    assert_eq!(items, json!(["first thing", "second thing that wraps"]));
    let copied = browser.evaluate(&format!("(getSelection().selectAllChildren({shown}), getSelection().toString())"));
    assert_eq!(copied.as_str().unwrap().lines().filter(|line| !line.trim().is_empty()).count(), 2, "{copied}");
    // A link to a text finds hidden words as the browser's search does, which a test cannot open.
    browser.evaluate("(document.querySelector('pre').id = 'sought', location.hash = '#sought')");
    rests_at(browser, "#3");
    let copy = format!("(getSelection().selectAllChildren({shown}.querySelector('pre')), getSelection().toString())");
    assert_eq!(browser.evaluate(&copy), LISTING);
}

fn a_broken_file_says_so(browser: &mut Browser, talk: &Folder) {
    let page = std::fs::read_to_string(talk.path("deck.html")).unwrap();
    let start = page.find("application/gzip").unwrap() + 100;
    for (broken, word) in
        [(page[..start].to_owned(), "incomplete"), ([&page[..start], &page[start + 400..]].concat(), "damaged")]
    {
        browser.open(&talk.bytes("broken.html", broken), "");
        browser.wait_for(&format!("document.querySelector('#status')?.textContent.includes('{word}')"));
    }
}

#[test]
fn a_page_grows_with_its_content_and_not_with_its_frames() {
    let words: Vec<_> = (0..300).map(|word| format!("word{word}")).collect();
    let text = |words: &[String]| format!("{{text: {}, w: 380, fontSize: 9}}", words.join(" "));
    let size = |change: String| {
        let folder = with_story(&format!("- create@a: {}\n- pause\n- {change}", text(&words)));
        run(&folder, "segue export story.yaml -o deck.html --fps 30");
        folder.path("deck.html").metadata().unwrap().len()
    };
    let still = size("wait: 1s".to_owned());
    assert!(size("set: {a.x: 150, a.opacity: 0.2, a.rotation: 30, with: 4s}".to_owned()) < still + 4000);
    assert!(size(format!("morph@a: {}", text(&words[7..]).replace('}', ", with: 1s}"))) < still + 40_000);
}
