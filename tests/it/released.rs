//! The stories that came with each release, frozen in `tests/released`, beside the stops that it gave them.

use std::collections::BTreeMap;

use crate::docs::files_under;
use crate::support::Story;

#[test]
fn released_stories_open_with_the_same_stops() {
    let lists: Vec<_> =
        files_under("tests/released", "json").into_iter().filter(|it| it.ends_with("stops.json")).collect();
    assert!(!lists.is_empty());
    for list in lists {
        let stops: BTreeMap<String, serde_json::Value> =
            serde_json::from_slice(&std::fs::read(&list).unwrap()).unwrap();
        for (name, stops) in stops {
            assert_eq!(Story::open(&list.with_file_name(&name)).valid().state(0.0)["stops"], stops, "{name}");
        }
    }
}
