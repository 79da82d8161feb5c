use serde_json::json;

use super::*;

fn data(bytes: impl AsRef<[u8]>) -> serde_json::Value {
    let document = parse("f", bytes.as_ref()).unwrap();
    assert!(document.diagnostics().is_empty(), "{}", document.diagnostics());
    serde_json::to_value(document.root()).unwrap()
}

fn faults(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let found = parse("f", bytes.as_ref()).map_or_else(|fatal| fatal, |d| d.diagnostics().clone());
    let place = |at: &Location| format!("{}:{} ", at.line(), at.column());
    found.iter().map(|d| d.location().map(place).unwrap_or_default() + d.message()).collect()
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_data() {
    let text = "# note\nname: 狐 🦊\nlist:\n  - 1\n";
    let expected = json!({ "name": "狐 🦊", "list": [1] });
    for text in [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r")] {
        let marked = format!("\u{feff}{text}");
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
        for bytes in [
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            marked.clone().into_bytes(),
            text.into_bytes(),
        ] {
            assert_eq!(data(&bytes), expected);
            let (text, encoding) = decode(&KeyPath::root("f"), &bytes).unwrap();
            assert_eq!(encoding.encode(&[encoding.mark(), &text].concat()), bytes);
        }
    }
}

#[test]
fn markers_json_and_loose_brackets_are_read_alike() {
    let forms = [
        "---\na: { b: [🦊?] }\n...\n",
        "%YAML 1.2\n---\na: { b: [🦊?] }\n---\n",
        "---\n# title\n---\na: { b: [🦊?] }",
        "{\n\t\"a\":{\n\t\t\"b\":\t[\"\\ud83e\\udd8a?\"]\n\t}\n}",
        "a:\n  b: [\n    🦊?,\n  ]\n",
        "a:\n  b: [\n  🦊?\n]\n",
        "a: {\n  b: [🦊?]\n}\n",
        "a:\t\n  b:\t[🦊?]\t# note\n",
    ];
    for form in forms {
        assert_eq!(data(form), json!({ "a": { "b": ["🦊?"] } }), "{form}");
    }
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_merges_over_later() {
    let text = "a: &a { x: 1, y: 1 }\nb: &b { y: 2, z: 2, w: 2 }\nc: { w: 3, <<: [*a, *b], x: 3 }";
    assert_eq!(data(text)["c"], json!({ "w": 3, "x": 3, "y": 1, "z": 2 }));
}

#[test]
fn key_in_brackets_may_have_no_value_and_no_space() {
    assert_eq!(data("{ é:, b: 'c:, d:}', e:}"), json!({ "é": null, "b": "c:, d:}", "e": null }));
}

#[test]
fn keys_and_values_keep_their_spelling() {
    let document =
        parse("f", b"1.50: 0.70\nTrue: TRUE\nnull: 007\nt: { at: 00:00:01:12 }").unwrap();
    let spelling = |key| document.root().get(key).unwrap().spelling().unwrap();
    assert_eq!([spelling("1.50"), spelling("True"), spelling("null")], ["0.70", "TRUE", "007"]);
}

#[test]
fn key_path_leads_through_aliases_and_merges_to_the_text() {
    let document =
        parse("f", "x: &x { é: 1 }\nlist:\n  - a\n  - <<: *x\n    k: v\n".as_bytes()).unwrap();
    let place = |path: KeyPath, key| {
        let at = document.source_map().unwrap().locate(&path, key).unwrap();
        (at.line(), at.column())
    };
    let item = document.top().key("list").index(1);
    assert_eq!(place(item.key("k"), false), (5, 8));
    assert_eq!(place(item.key("k"), true), (5, 5));
    assert_eq!(place(item.key("é"), false), (1, 12));
    assert_eq!(place(item.key("absent"), false), (4, 5));
    assert_eq!(place(document.top().key("list"), false), (2, 1));
}

#[test]
fn faults_in_the_text_are_named_for_what_they_are() {
    let cases: [(&[u8], &[&str]); 19] = [
        (b"fps:30\nname: a\n", &["1:4 a key ends with a plain colon and a space"]),
        (b"// door\n{\"a\": 1}", &["1:1 neither JSON nor YAML has `//` or `/*` comments"]),
        (
            b"{\n \"a\": \"b://c\", // d\n \"e\": 1\n}",
            &["2:16 neither JSON nor YAML has `//` or `/*` comments"],
        ),
        ("a: b\u{2028}d: 1\n".as_bytes(), &["1:5 there is an invisible line separator here"]),
        (
            "a: 1\nb:\u{a0}2\nc: 3".as_bytes(),
            &["2:2 a no-break space follows this colon, so it does not end a key"],
        ),
        (b"```yaml\na: 1\n```", &["1:1 this is a Markdown code fence, not YAML"]),
        (
            b"<<<<<<< ours\na: 1\n=======\na: 2\n>>>>>>> theirs",
            &["1:1 the file has an unresolved merge conflict"],
        ),
        (b"a:\n\tb: 1\n", &["2:1 this line is indented with a tab"]),
        (b"a: 1\nb: 2\na: 3\n", &["3:1 duplicate key `a`"]),
        ("é: 1\ne\u{301}: 2\n".as_bytes(), &["2:1 duplicate key `e\u{301}`"]),
        (
            b"{ a: 0,5, b: 1,5s }",
            &["1:6 `0,5` has a decimal comma", "1:14 `1,5s` has a decimal comma"],
        ),
        (b"a: [0, 22,5, 0]\nb: [0,0,0,1]", &["1:8 `22,5` has a decimal comma"]),
        (b"a: 1\n---\nb: 2\n", &["2:1 a second YAML document begins here"]),
        (b"a: &a [*a]", &["1:8 this alias is inside its own anchor, which makes a cycle"]),
        (b"a: *b", &["1:4 this alias has no anchor above it"]),
        (
            b"a: 1\nb: caf\xe9\n",
            &["2:7 this character is not UTF-8: the file is in an older encoding"],
        ),
        (b"glTF\x02\0\0\0", &["this is a binary file, not YAML or JSON text"]),
        (b"a: [1, 2\nb: 3\n", &["1:4 a bracket is not closed, or a comma is missing"]),
        (b"a: { <<: 1 }", &["1:6 `<<` merges maps, not `1`"]),
    ];
    for (text, expected) in cases {
        assert_eq!(faults(text), expected);
    }
}

#[test]
fn aliases_that_multiply_are_refused_before_they_are_expanded() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10));
    let text = |levels| format!("a0: &a0 x\n{}", (1..=levels).map(level).collect::<String>());
    assert_eq!(faults(text(6)), [""; 0]);
    assert!(faults(text(30))[0].ends_with("limit of 10 million YAML nodes after aliases"));
}

#[test]
fn nesting_is_bounded_in_brackets_in_blocks_and_through_aliases() {
    let brackets = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(faults(brackets(MAX_DEPTH)), [""; 0]);
    let chain: String = (1..200).map(|n| format!("- &a{n} [*a{}]\n", n - 1)).collect();
    for text in [
        brackets(MAX_DEPTH + 1),
        brackets(100_000),
        "- ".repeat(100_000),
        format!("- &a0 x\n{chain}"),
    ] {
        assert!(faults(text)[0].ends_with("limit of 128 levels of nesting"));
    }
}

#[test]
fn minified_json_and_a_block_that_begins_with_a_tab_are_ordinary() {
    let lists = json!({ "a": [0.2, 0.4, 1, 1], "b": [1, 1, 0.5, 0.5], "c": [[0], 1, 2] });
    assert_eq!(data(lists.to_string()), lists);
    assert_eq!(data("a: |-\n  \tfirst\n  second\n"), json!({ "a": "\tfirst\nsecond" }));
    assert_eq!(data("[!!str 1, !!int '2', ~, 0x10, 007]"), json!(["1", 2, null, 16.0, "007"]));
}

#[test]
fn text_that_is_cut_at_a_hash_or_a_comma_is_warned_of() {
    let cut = [
        ("text: Go to room #3 now", "1:18 `#3 now`"),
        ("- text: Café #blessed\n  b: 1", "1:14 `#blessed`"),
        ("name: Take #2\n", "1:12 `#2`"),
        ("a: 1\ncolour: #ff0000\nb: 2", "2:9 `#ff0000`"),
        ("a: { line: Halt, friend }", "1:18 the comma ends the text at `Halt`"),
        ("{ text: Wait, loop, a: 1 }", "1:15 the comma ends the text at `Wait`"),
    ];
    for (text, expected) in cut {
        assert!(
            matches!(&faults(text)[..], [only] if only.starts_with(expected)),
            "{text}: {:?}",
            faults(text)
        );
    }
    let meant = [
        "text: Hello # greeting",
        "text: Hello  #greeting",
        "text: 'room #3' #note",
        "type: audio #music\nduration: 2 #3 before\nstart: impact + 2f #late\nend: 2s #1",
        "tracks: #all\n  - a\n#3",
        "text: |\n  room #3\n",
        "{ a: 1, b: , c:}",
        "{ a, b }",
    ];
    meant.iter().for_each(|text| assert_eq!(faults(text), [""; 0], "{text}"));
}
