//! Names are found wherever they stand, and nowhere else.

use ptxfix_rewrite::{Options, Scheme, new_name, repair};
use testkit::oracle;

/// Gives every `nm_*` in `testdata/unchanged` an illegal name, and expects the legal one in its place.
#[test]
fn every_place_in_the_samples_takes_every_kind_of_name() {
    let spoilers: [fn(&str) -> String; 12] = [
        |word| format!("nm.{word}"),
        |word| format!(".{word}.nm"),
        |word| format!("9{word}"),
        |word| format!("0{word}"),
        |word| format!("{word}-x"),
        |word| format!("<{word}>"),
        |word| format!("{word}@v"),
        |word| format!("σ{word}"),
        |word| format!("{word}_.x"),
        |word| format!("$L__{word}.z"),
        |word| format!("%{word}.y"),
        |word| format!("\"{word} (x, y)\""),
    ];
    for path in testkit::testdata("unchanged", "ptx") {
        let sample = std::fs::read_to_string(&path).unwrap();
        for (spoil, scheme) in
            spoilers.iter().flat_map(|spoil| [(spoil, Scheme::Escape), (spoil, Scheme::Openmp)])
        {
            let options = Options::default().scheme(scheme);
            // A range's prefix may not end in a digit, as `>` and `)` do under `escape`.
            let name = |word: &str| {
                if ["family", "reg", "pair", "slot", "case"].contains(&word) {
                    format!("nm.{word}")
                } else {
                    spoil(word)
                }
            };
            let spoiled = substitute(&sample, name);
            let expected = substitute(&sample, |word| {
                String::from_utf8(new_name(name(word).as_bytes(), &options).to_vec()).unwrap()
            });
            let repaired = oracle::check_repair(spoiled.as_bytes(), &options)
                .unwrap_or_else(|| panic!("{:?}", repair(spoiled.as_bytes(), &options)));
            let repaired = String::from_utf8(repaired).unwrap();
            let place = format!("in {} with names like {}", path.display(), spoil("a"));
            for (line, expected) in repaired.split('\n').zip(expected.split('\n')) {
                assert_eq!(line, expected, "{place}");
            }
            assert_eq!(repaired.split('\n').count(), expected.split('\n').count(), "{place}");
        }
    }
}

/// Those in comments and strings are decoys, and stay.
fn substitute(sample: &str, name: impl Fn(&str) -> String) -> String {
    let line = |line: &str| {
        let mut parts = line.split("nm_");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |line, part| {
            let (word, rest) = part
                .split_at(part.find(|next: char| !next.is_ascii_lowercase()).unwrap_or(part.len()));
            line + &name(word) + rest
        })
    };
    let is_decoy = |line: &str| line.starts_with(['/', '#']) || line.starts_with(".file");
    sample
        .split_inclusive('\n')
        .map(|text| if is_decoy(text) { text.to_owned() } else { line(text) })
        .collect()
}

#[test]
fn a_line_feed_in_a_quoted_name_keeps_its_line() {
    let text = b".version 7.0 .global .u32 \"a\nb\"; .global .u64 p = \"a\nb\";";
    let repaired = oracle::check_repair(text, &Options::default()).unwrap();
    assert_eq!(repaired, b".version 7.0 .global .u32 \na$0ab; .global .u64 p = \na$0ab;");
}

#[test]
fn unchanged_samples_are_borrowed() {
    for path in testkit::testdata("unchanged", "ptx") {
        let text = std::fs::read(path).unwrap();
        assert!(matches!(
            repair(&text, &Options::default()).unwrap().text,
            std::borrow::Cow::Borrowed(_)
        ));
    }
}

/// These bytes would not survive an editor in `testdata/examples`.
#[test]
fn a_byte_order_mark_is_dropped_and_latin_1_is_escaped() {
    crate::check("«\u{FEFF}→».version 7.0 // «é→\\303\\251»");
    let latin_1 = repair(b".version 7.0 // \xE9\xFF", &Options::default()).unwrap();
    assert_eq!(*latin_1.text, *br".version 7.0 // \351\377");
}
