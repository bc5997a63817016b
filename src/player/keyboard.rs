//! Which of the player's keys a key of the keyboard is, in any layout.

use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// In lower case.
    Character(char),
    Named(NamedKey),
}

impl Key {
    /// A key counts by the character that it types. In another alphabet it counts by its place instead, as the Latin
    /// letter that is also printed on it.
    pub(super) fn of(logical: &keyboard::Key, physical: PhysicalKey) -> Option<Self> {
        let typed = match logical {
            keyboard::Key::Named(name) => return Some(Self::Named(*name)),
            keyboard::Key::Character(text) => text.chars().next(),
            keyboard::Key::Dead(_) | keyboard::Key::Unidentified(_) => None,
        };
        match (typed, on_american_keyboard(physical)) {
            // Greek has `;` where Q is, and Hebrew `/` and `'` for Q and W. Dvorak's `'` and `,` there stay what they are.
            (Some(';' | '/'), Some('q')) => Some('q'),
            (Some('\''), Some('w')) => Some('w'),
            (Some('؟'), _) => Some('?'),
            (Some(typed), _) if typed.is_ascii() => Some(typed.to_ascii_lowercase()),
            (_, by_place) => by_place,
        }
        .map(Self::Character)
    }
}

fn on_american_keyboard(key: PhysicalKey) -> Option<char> {
    use KeyCode::*;
    let letters = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR,
        KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    let digits = [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    let mut keys =
        letters.into_iter().zip('a'..).chain(digits.into_iter().zip('0'..)).chain([(Comma, ','), (Period, '.')]);
    keys.find(|(code, _)| key == *code).map(|(_, character)| character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_work_in_other_alphabets_and_keep_their_letters_in_latin_ones() {
        use KeyCode::*;
        let cases = [
            ("Greek", ";", KeyQ, 'q'),
            ("Greek", "ς", KeyW, 'w'),
            ("Hebrew", "/", KeyQ, 'q'),
            ("Hebrew", "'", KeyW, 'w'),
            ("Hebrew", ".", Slash, '.'),
            ("Russian", "й", KeyQ, 'q'),
            ("Russian", "ю", Period, '.'),
            ("Persian", "۳", Digit3, '3'),
            ("Arabic", "؟", Slash, '?'),
            ("French", "A", KeyQ, 'a'),
            ("French", ",", KeyM, ','),
            ("Dvorak", "'", KeyQ, '\''),
            ("Dvorak", ".", KeyE, '.'),
        ];
        for (layout, typed, place, meant) in cases {
            let key = Key::of(&keyboard::Key::Character(typed.into()), place.into());
            assert_eq!(key, Some(Key::Character(meant)), "{layout}");
        }
    }
}
