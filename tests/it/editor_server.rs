//! The language server, through a real client: headless Neovim. In a text, `‸` is the cursor.

use std::process::{Command, Stdio};

use crate::support::Folder;

const THEME: &str =
    "vars: {accent: red, pad: {top: 1}}\nstyles:\n  big: {fontSize: 90}\n  master: {children: {head: {text: Hi}}}";
const CARD: &str =
    "# A card.\nparams: {label: Hi, tint: $accent}\nsize: 300x100\nchildren:\n  name: {text: $label, color: $tint}";
const START: &str = "- include: ./theme.yaml\n- create@dot: {star: 40}\n- create@card: {./my parts/card: Hi}\n";

fn project() -> Folder {
    let folder = Folder::default();
    folder.bytes("theme.yaml", THEME);
    folder.bytes("my parts/card.yaml", CARD);
    folder.bytes("story.yaml", START);
    folder
}

/// The results of the steps that have one. They are the `actions` of the script.
fn drive(folder: &Folder, steps: &[(&str, &str)]) -> Vec<String> {
    folder.bytes("steps.json", serde_json::to_string(steps).unwrap());
    folder.bytes("drive.lua", include_str!("editor_server.lua"));
    let output = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "-c", "luafile drive.lua", "-c", "qall!"])
        .current_dir(folder.path(""))
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path("home"))))
        .env("SEGUE", env!("CARGO_BIN_EXE_segue"))
        .stdin(Stdio::null())
        .output()
        .expect("Neovim is installed");
    let results = std::fs::read(folder.path("results.json"));
    serde_json::from_slice(&results.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))).unwrap()
}

/// Types each text after the start of the story, and takes a step there.
fn after_start<'a>(cases: impl Iterator<Item = (&'a str, (&'a str, &'a str))>) -> Vec<String> {
    let cases: Vec<_> = cases.map(|(text, step)| (format!("{START}{text}"), step)).collect();
    let steps = cases.iter().flat_map(|(text, step)| [("type", text.as_str()), *step]);
    drive(&project(), &[("open", "story.yaml")].into_iter().chain(steps).collect::<Vec<_>>())
}

#[test]
fn diagnostics_follow_the_keys_and_mark_the_right_characters() {
    let steps = [
        ("open", "story.yaml"),
        ("type", "- create@a: {text: \"😀é😀\", ‸fontSize: 20}"),
        ("await", "0"),
        ("keys", "x"),
        ("await", "1"),
        ("diagnostics", "story.yaml"),
        ("keys", "if"),
        ("await", "0"),
        ("type", "- create@a: {rect: 9, opacity: 0}"),
        ("diagnostics", "story.yaml"),
    ];
    let message = "`text` has no field `ontSize`\nhint: did you mean `fontSize`?";
    assert_eq!(drive(&project(), &steps), ["", message, "unknown-field ontSize", "", "never-visible rect"]);
}

#[test]
fn an_unsaved_sprite_file_is_judged_with_the_theme_of_its_story() {
    let broken = CARD.replace("$tint}", "$tnit}");
    let steps = [
        ("open", "my parts/card.yaml"),
        ("diagnostics", "my parts/card.yaml"),
        ("type", &broken),
        ("diagnostics", "my parts/card.yaml"),
        ("type", "children:\n  name: {text: Hi, color: $‸"),
        ("labels", ""),
        ("type", &broken),
        ("open", "story.yaml"),
        ("diagnostics", "story.yaml"),
        ("open", "my parts/card.yaml"),
        ("close", ""),
        ("diagnostics", "story.yaml"),
    ];
    let expected = ["", "unknown-var $tnit", "$pad $accent $smooth $snappy $bouncy", "unknown-var ./my parts/card", ""];
    assert_eq!(drive(&project(), &steps), expected);
}

#[test]
fn a_sprite_file_need_not_have_been_saved_at_all() {
    let steps = [
        ("open", "story.yaml"),
        ("type", "- create@a: {./fresh: }"),
        ("diagnostics", "story.yaml"),
        ("open", "fresh.yaml"),
        ("type", "size: 100x100"),
        ("diagnostics", "story.yaml"),
    ];
    assert_eq!(drive(&project(), &steps), ["missing-file ./fresh", ""]);
}

#[test]
fn completion_knows_what_fits() {
    let cases = [
        ("- ‸", "create slide wait", "rect"),
        ("- mo‸\n- wait: 1s", "morph motion", "dot"),
        ("- destroy: dot\n  ‸", "with exit", "create"),
        ("- create@a:\n    ‸", "rect text layer", "wait"),
        ("- create@a: {‸", "rect parts/card", "fill"),
        ("- create@a: {star: 9, fill: red, ‸\n- wait: 1s", "points stroke with enter", "fill lineHeight rect"),
        ("- create@a:\n    text: Hi\n    fo‸\n    x: 1", "fontSize style", "x fill"),
        ("- create@a: {rect: {‸}}", "radius w", "points"),
        ("- create@a: {./my parts/card: Hi, ‸}", "tint x", "fill"),
        ("- create@a: {./my parts/‸", "card.yaml", "rect"),
        ("- create@a: {rect: 9, cap: ‸}", "butt round", "miter"),
        ("- create@a: {rect: 9, anchor: top-‸}", "top-left", "round"),
        ("- create@a: {rect: 9, shadow: ‸}", "true", "round"),
        ("- create@a: {rect: 9, style: [big, ‸]}", "big master", "dot"),
        ("- create@a: {rect: 9, fill: \"$‸", "$accent", "dot"),
        ("- create@a: {rect: 9, enter: {‸", "opacity radius", "with"),
        ("- create@a: {line: [dot, ‸]}", "card", "big"),
        ("- create@a: {layer: 9, children: {in: {rect: 1}, b: {text: $(‸", "in dot accent sin time", "$accent"),
        ("- create@a: {rect: 9, x: $(1 + dot.‸)}", "x points", "lineHeight"),
        ("- create@a: {rect: 9, x: $(pad.‸)}", "top", "x"),
        ("- create@a: {text: $(slide.‸)}", "number count", "x"),
        ("- create@a:\n    text: |\n      plain ‸", "", "dot rect x"),
        ("- create@‸", "card", "_"),
        ("- morph@card.‸", "name", "x"),
        ("- set: {‸}", "dot card camera with", "x"),
        ("- set:\n    card.name.‸", "fontSize", "fill"),
        ("- set: {dot.join: ‸", "miter", "butt"),
        ("- set@dot: {‸", "points with", "card"),
        ("- set@camera: {‸", "zoom fit", "fill"),
        ("- set@dot: {x: 1, with: {tween: 1s, easing: ‸", "ease-out back-in", "dot"),
        ("- set@dot: {x: 1, with: {‸", "tween spring", "x"),
        ("- wait: ‸", "dot all", "rect"),
        ("- wait: $‸", "$dot $accent", "dot"),
        ("- snapshot@home:\n- restore: ‸", "home", "dot"),
        ("- create@a: {image: ‸}", "theme.yaml", "fit"),
        ("- create@a: {chart: , kind: ‸}", "bar pie", "rect"),
        ("- create@a: {code: x, theme: ‸}", "dark light", "color"),
        ("- create@a: {chart: ‸}", "pie theme.yaml", "rect"),
        ("- include: ‸", "theme.yaml", "dot"),
        ("- for@i: {in: 3, index: n, do: [{wait: $‸}]}", "$i $n", ""),
        ("- parallel:\n  - - tr‸", "transition", "rect"),
        ("- slide: {style: master, children: {head: {‸", "fontSize rect", "points"),
        ("- slide:\n    children:\n      a: {rect: 9, ‸}", "exit sizing radius", "notes"),
        ("- set@dot: {x: 1, pairing: ‸", "outline", "dot"),
        ("- create@a: {code: , file: ‸}", "theme.yaml", "rect"),
        ("- create@a: {chart: bar, data: ‸}", "theme.yaml", "rect"),
        ("- create@a: \n    diagram: |\n      graph TD\n      a --> ‸", "", "theme.yaml"),
        ("- pause: {voice: ‸}", "theme.yaml", "dot"),
        ("- slide: {style: master, children: {‸}}", "head", "rect"),
        ("# ‸", "", "create"),
    ];
    assert_offers(&cases, &after_start(cases.iter().map(|case| (case.0, ("labels", "")))));
}

/// Each case is what was typed, what has to be offered, and what must not be.
#[track_caller]
fn assert_offers(cases: &[(&str, &str, &str)], offers: &[String]) {
    let wrong = cases.iter().zip(offers).filter(|((_, wanted, unwanted), offer)| {
        let has = |label| offer.split(' ').any(|offered| offered == label);
        !wanted.split_whitespace().all(has) || unwanted.split_whitespace().any(has)
    });
    assert_eq!((wrong.collect::<Vec<_>>(), offers.len()), (vec![], cases.len()));
}

/// Types each case after `start`, as the whole of a file.
#[track_caller]
fn assert_completes(file: &str, start: &str, cases: &[(&str, &str, &str)]) {
    let folder = project();
    folder.bytes(file, "");
    let texts: Vec<_> = cases.iter().map(|case| format!("{start}{}", case.0)).collect();
    let steps = texts.iter().flat_map(|text| [("type", text.as_str()), ("labels", "")]);
    assert_offers(cases, &drive(&folder, &[("open", file)].into_iter().chain(steps).collect::<Vec<_>>()));
}

#[test]
fn a_header_completes_too() {
    let cases = [
        ("‸", "story", "dialect"),
        ("size: 9x9\nde‸", "defaults", "size"),
        ("defaults:\n  text: {‸", "fontSize", "fill"),
        ("styles:\n  a:\n    blend: ‸", "multiply", ""),
        ("story:\n- ‸", "create", ""),
        ("data: {rows: ‸}", "theme.yaml", ""),
        ("theme: dark\nvars: {a: $(canvas.‸)}", "w unit", "x"),
        ("vars: {a: $(ca‸)}", "camera", "canvas"),
    ];
    assert_completes("story.yaml", "", &cases);
}

#[test]
fn parts_complete_wherever_one_can_be_named() {
    let start = "- create@eq: {math: '\\part{lhs}{a} = \\part{rhs}{b}'}
- create@map: {diagram: 'graph LR; api --> db'}
- create@sales: {chart: [[City, 2023, 2024], [East, 1, 2], [U.S., 3, 4]]}
- create@dot: {circle: 9}\n";
    let cases = [
        ("- create@a: {rect: , around: eq.‸}", "lhs rhs", "x api"),
        ("- create@a: {line: [dot, map.‸", "api db api-db", "lhs"),
        ("- create@a: {rect: , above: sales.‸}", "East 2024 \"U.S.\"", "2024.East U"),
        ("- create@a: {rect: , above: sales.2024.‸}", "East", "2023"),
        ("- motion@dot: {along: map.‸}", "api-db", ""),
        ("- set@camera: {fit: [map.‸]}", "api", ""),
        ("- set: {eq.‸}", "lhs fontSize", ""),
        ("- set: {eq.lhs.‸}", "color opacity scale", "fill x"),
        ("- set@map: {api.‸}", "color fill stroke", "x"),
        ("- set@map: {highlight: [‸]}", "api db none", ""),
        ("- set@eq: {parts: {lhs: {‸}}}", "color", "fill"),
        ("- morph@eq: {math: '\\part{new}{c}', parts: {‸}}", "new", "lhs"),
        ("- set: {eq.‸}\n- morph@eq: {math: '\\part{new}{c}'}", "lhs", "new"),
        ("- slide: {children: {a: {rect: , around: note.‸}, note: {markdown: '[Hi]{#word}'}}}", "word", ""),
        ("- wait: eq.‸", "", "lhs"),
        ("- set: {dot.x: $(eq.‸)}", "x", "lhs"),
    ];
    assert_completes("story.yaml", start, &cases);
}

#[test]
fn a_deck_completes_in_its_yaml() {
    let cases = [
        ("---\ntitle: T\nth‸\n---\n# A", "theme footer dialect", "title"),
        ("---\ndialect: ‸\n---\n# A", "marp", ""),
        ("# A\n---\n<!-- tr‸ -->", "transition name layout footer number voice", "children"),
        ("# A\n<!-- layout: ‸ -->", "cover image-left", ""),
        ("# A\n<!-- voice: ‸ -->", "theme.yaml", ""),
        ("# A\n```segue\n‸\n```", "children story", "theme"),
        ("# A\n```segue\nchildren:\n  a: {star: 9, ‸}\n```", "points exit", ""),
        ("# A\n```segue\nstory:\n  - set: {ti‸}\n```", "title", ""),
        ("# A\n```segue\n- set: {title.color: $‸}\n```", "$accent", ""),
        ("```mermaid\ngraph LR; api --> db\n```\n```segue\nchildren: {a: {rect: , around: diagram.‸}}\n```", "api", ""),
        ("# A\n```chart\nkind: ‸\n```", "pie", ""),
        ("# A\n```chart\nkind: pie\nst‸\n```", "stacked", "kind"),
        ("# A ‸", "", "theme create"),
    ];
    assert_completes("deck.md", "", &cases);
}

#[test]
fn a_deck_is_checked_and_so_are_the_files_that_it_uses() {
    let folder = Folder::default();
    folder.bytes("deck.md", "---\ntheme: brand\nvars: {own: red}\n---\n# A\n\n![](logo.yaml)");
    folder.bytes("brand.yaml", "theme: plain\nchildren: {a: {rect: 9, fill: $own}}");
    folder.bytes("logo.yaml", "size: 9x9\nbackground: $accent");
    let steps = [
        ("open", "brand.yaml"),
        ("diagnostics", "brand.yaml"),
        ("open", "logo.yaml"),
        ("diagnostics", "logo.yaml"),
        ("open", "deck.md"),
        ("type", "# A\n\n```segue\nchildren: {a: {cirle: 9}}\n```"),
        ("diagnostics", "deck.md"),
    ];
    assert_eq!(drive(&folder, &steps), ["", "", "unknown-type cirle"]);
}

#[test]
fn accepting_replaces_just_what_was_typed() {
    let cases = [
        ("- cre‸", "create", "- create@"),
        ("- create@a: {text: 😀😀, fontS‸}", "fontSize", "- create@a: {text: 😀😀, fontSize: }"),
        ("- create@a: {text: é, fontS‸: 3}", "fontSize", "- create@a: {text: é, fontSize: 3}"),
        ("- create@a: {text: 😀, color: $ac‸}", "$accent", "- create@a: {text: 😀, color: $accent}"),
        ("- set: {d‸}", "dot", "- set: {dot.}"),
        ("- set: {dot.x: $(1-si‸", "sin", "- set: {dot.x: $(1-sin("),
    ];
    assert_eq!(after_start(cases.iter().map(|case| (case.0, ("accept", case.1)))), cases.map(|case| case.2));
}

#[test]
fn hover_explains_words_and_shows_declarations() {
    let cases = [
        ("- mor‸ph@dot: {rect: 9}", "Replaces a sprite"),
        ("- morph@dot: {‸star: 9}", "A star."),
        ("- morph@dot: {text: 😀, lineHei‸ght: 2}", "Default: `1.25`"),
        ("- set: {dot.poi‸nts: 6}", "How many points"),
        ("- create@c: {code: a}\n- set: {c.li‸ne1.scale: 2}", "A part of this `code`"),
        ("- set: {dot.x: $(cla‸mp(1, 2, 3))}", "`clamp(x, low, high)`"),
        ("- set: {dot.fill: $acc‸ent}", "```yaml\naccent: red\n```"),
        ("- morph@dot: {./my pa‸rts/card: Hi}", "# A card."),
    ];
    for (case, hover) in cases.iter().zip(after_start(cases.iter().map(|case| (case.0, ("hover", ""))))) {
        assert!(hover.contains(case.1), "{}: {hover}", case.0);
    }
}

#[test]
fn definitions_are_found_across_files() {
    let cases = [
        ("- wait: d‸ot", "story.yaml dot: {star: 40}"),
        ("- morph@dot: {rect: 9}\n- set: {d‸ot.x: 1}\n- morph@dot: {heart: 9}", "story.yaml dot: {rect: 9}"),
        ("- set: {card.na‸me.x: 1}", "card.yaml name: {text: $label, color: $tint}"),
        ("- set: {dot.fill: $acc‸ent}", "theme.yaml accent: red, pad: {top: 1}}"),
        ("- create@a: {text: Hi, style: b‸ig}", "theme.yaml big: {fontSize: 90}"),
        ("- create@a: {./my parts/card: Hi, ti‸nt: red}", "card.yaml tint: $accent}"),
        ("- create@a: {./my p‸arts/card: Hi}", "card.yaml # A card."),
        ("- include: ./th‸eme", "theme.yaml vars: {accent: red, pad: {top: 1}}"),
        (
            "- slide: {children: {a: {text: 😀}, b: {rect: 9}, c: {line: [a, ‸b]}}}",
            "story.yaml b: {rect: 9}, c: {line: [a, b]}}}",
        ),
        ("- wa‸it: 1s", ""),
    ];
    assert_eq!(after_start(cases.iter().map(|case| (case.0, ("definition", "")))), cases.map(|case| case.1));
}
