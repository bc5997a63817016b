//! Which of the player's keys a key of the keyboard is, in any layout.

use icu_properties::CodePointMapData;
use icu_properties::props::Script;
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
            // These two quit. A Latin layout has its own Q and W elsewhere, so its accented and dead keys are neither.
            (_, Some('q' | 'w')) if !typed.is_some_and(is_of_another_alphabet) => None,
            (_, by_place) => by_place,
        }
        .map(Self::Character)
    }
}

fn is_of_another_alphabet(character: char) -> bool {
    ![Script::Latin, Script::Common, Script::Inherited].contains(&CodePointMapData::<Script>::new().get(character))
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
            ("Czech", "ě", Digit2, '2'),
            ("Greek", ";", KeyQ, 'q'),
            ("Hebrew", "/", KeyQ, 'q'),
            ("Greek", "ς", KeyW, 'w'),
            ("Thai", "ๆ", KeyQ, 'q'),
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

    #[test]
    fn no_accented_or_dead_key_quits() {
        let typed = ["'", "ą", "ä", "§"].map(|text| keyboard::Key::Character(text.into()));
        for key in typed.into_iter().chain([keyboard::Key::Dead(Some('^'))]) {
            assert_ne!(Key::of(&key, KeyCode::KeyQ.into()), Some(Key::Character('q')), "{key:?}");
        }
        assert_eq!(Key::of(&keyboard::Key::Character("é".into()), KeyCode::KeyW.into()), None);
    }
}
