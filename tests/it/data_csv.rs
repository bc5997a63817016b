//! CSV files as people really save them.

use crate::support::{Folder, Story};

fn chart(csv: impl AsRef<[u8]>, fields: &str) -> Story {
    let folder = Folder::default();
    folder.bytes("data.csv", csv);
    folder.attempt(&format!("- create@c: {{chart: data.csv, w: 380, h: 380, format: '.1f', {fields}}}"))
}

#[test]
fn every_way_of_saving_draws_the_same_chart() {
    let expected = chart("region,revenue\nNorth,1200.5\nSüd,-30\n", "").valid().frame(0.0);
    let utf16: Vec<u8> =
        "\u{feff}region\trevenue\r\nNorth\t1200.5\r\nSüd\t-30".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "\u{feff}region;revenue\r\nNorth;1200,5\r\n\r\nSüd;-30\r\n",
        "sep=;\nregion;revenue\nNorth;1.200,50 €\nSüd;-30,00 €\n",
        "region,revenue\nNorth,\"$1,200.50\"\nSüd,($30.00)\n",
        "Sales,\n,\nregion,revenue\nNorth,1200.5\nSüd,-30\n,\nSource: finance,\n",
        "Sales, by region\nregion,revenue\nNorth,1200.5\nSüd,-30\n",
        ",,,\n,region,revenue,\n,North,1200.5,\n,Süd,-30,\n",
        ",revenue\n North , 1 200.5 \nSüd,−30\nTotal,1170.5\n",
        "region|revenue\rNorth|1.2005E+03\rSüd|-30\r",
    ];
    for bytes in texts.map(str::as_bytes).into_iter().chain([&*utf16]) {
        let story = chart(bytes, "");
        assert_eq!(story.report(), "");
        assert!(story.frame(0.0) == expected, "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn a_cell_that_is_no_number_is_named_and_placed() {
    let error = chart("Sales\n\nregion,cost,revenue\n\"North, far\",1,10\n\n\"South, near\",2,tbd\n", "").error();
    assert!(error["message"].as_str().unwrap().starts_with("`tbd` in row 6, column `revenue`, is not a number"));
    assert!(error["file"].as_str().unwrap().ends_with("data.csv"));
    assert_eq!([&error["line"], &error["column"]], [6, 17]);
    assert_eq!(chart("region,revenue\nNorth,lots\n", "").codes(), ["bad-value"]);
}

#[test]
fn a_column_of_words_is_left_out_aloud() {
    let csv = "region,owner,revenue\nNorth,Ann,10\n";
    assert!(chart(csv, "").valid().report().contains("column `owner`"));
    assert_eq!(chart(csv, "series: Revenue").report(), "");
    assert_eq!(chart(csv, "series: revenu").error()["hint"], "did you mean `revenue`?");
}

#[test]
fn an_ambiguous_number_is_never_guessed_silently() {
    let [thousands, units] = ["1234", "1.234"].map(|number| chart(format!("k,v\nA,{number}\n"), "").valid().frame(0.0));
    assert!(chart("k;v\nA;1.234\n", "").error()["message"].as_str().unwrap().contains("could be 1.234 or 1234"));
    assert_eq!(chart("k\tv\nA\t1,234\n", "").codes(), ["bad-value"]);
    assert!(chart("k;v\nA;1.234\n", "decimal: comma").valid().frame(0.0) == thousands);
    assert!(chart("k;v\nA;1.234\n", "decimal: point").valid().frame(0.0) == units);
    assert!(chart("k;v;w\nA;1.234;0,5\n", "series: v").valid().frame(0.0) == thousands);

    let likely = chart("k,v\nA,\"1,234\"\n", "");
    assert!(likely.report().contains("is read as 1234, but could be 1.234") && likely.frame(0.0) == thousands);
}

#[test]
fn faults_name_their_cause() {
    for (csv, cause) in [
        (&b"k,v\nA,1,200\nB,3,400\n"[..], "row 2 has 3 cells, but the header has 2"),
        (b"v\n1,5\n2,5\n", "row 2 has 2 cells, but the header has 1"),
        (b"k,v\n\"A,1\nB,2\n", "a quote in row 2 is never closed"),
        (b"k;v\nA;1,5\nB;2.5\n", "`2.5` in row 3, column `v`, is not a number with a decimal comma"),
        (b"k,v\nA,5%\nB,5\n", "has another unit than `5%`"),
        (b"k,v\nS\xfcd,1\n", "UTF-8"),
        (b"\n,,\n", "no rows"),
        (b"k,v\n", "no rows below this header"),
        (b"A,10\nB,20\n", "read as data"),
    ] {
        let report = chart(csv, "").report();
        assert!(report.contains(cause), "{cause}: {report}");
    }
    assert_eq!(Folder::default().attempt("- create@c: {chart: gone.csv}").codes(), ["missing-file"]);
}

#[test]
fn the_usual_words_for_no_value_are_gaps() {
    let with = |cell: &str| chart(format!("k,n,m\nNA,{cell},1\nb,4,2\nc,{cell},3\n"), "");
    let expected = with("").valid().frame(0.0);
    for cell in ["NA", "n/a", "#N/A", "NaN", "null", "None", "<NA>", "#DIV/0!", "-", "—", "..", ":", " NA "] {
        let story = with(cell);
        assert_eq!(story.report(), "", "{cell}");
        assert!(story.frame(0.0) == expected, "{cell}");
    }
    assert_eq!(with("NA").sprite("c", 0.0)["model"]["data"][1][0], "NA");
}

#[test]
fn a_second_table_is_named() {
    let (small, large) = ("team,size\nRed,4\nBlue,5\n", "city,2023,2024\nOslo,1,2\nRome,3,4\nBern,5,6\n");
    let long = "team,size\nRed,4\nBlue,5\nTan,6\nPink,7\nJade,8\n";
    for (csv, shown, line) in [
        (format!("{small}\n{large}"), large, 1),
        (format!("{large}\n{small}"), large, 6),
        (format!("{long}\n{large}"), long, 8),
        (format!("{small}\nCosts\nitem,price\nTea,2\n"), small, 6),
        (format!("{large},,\ntown,2023,2024\nLyon,7,8\n"), large, 6),
    ] {
        let story = chart(&csv, "").valid();
        let warning = &story.diagnostics("warning")[0];
        assert!(warning["message"].as_str().unwrap().contains("more than one table"), "{csv}");
        assert_eq!(warning["line"], line, "{csv}");
        assert!(story.frame(0.0) == chart(shown, "").frame(0.0), "{csv}");
    }
    assert!(chart("team,size,,city,people\nRed,4,,Oslo,1\n", "series: size").report().contains("another table"));
    for one in ["Source,Census\nYear,2024\n\nk,a,b\nx,1,2\ny,3,4\nz,5,6\n", "k,a\nx,1\n\ny,NA\nz,3\n\nw,2024\nv,5\n"] {
        assert_eq!(chart(one, "").report(), "");
    }
}

#[test]
fn years_make_a_header() {
    let story = chart("region,2023,2024\nNorth,1,2\n", "series: 2024");
    assert_eq!(story.report(), "");
    assert_eq!(
        story.sprite("c", 0.0)["model"]["data"],
        serde_json::json!([["region", "2023", "2024"], ["North", 1, 2]])
    );
}
