//! The README and `docs/`, against the product. `docs/contributing.md` says how to write an example.

mod page;
mod reader;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
};

use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use crate::run::run;
use page::{Page, Part, root};
use reader::Reader;

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_example_does_what_its_page_says() {
    let pages = Page::all();
    thread::scope(|scope| {
        let readers = Vec::from_iter(pages.iter().map(|page| scope.spawn(|| Reader::follow(page))));
        assert_none(readers.into_iter().filter_map(|reader| reader.join().unwrap().err()));
    });
}

#[test]
fn example_that_is_wrong_or_could_not_be_checked_fails() {
    let cases = [
        ("```yaml\nwarp: loop\n```", "unknown key `warp`"),
        ("```yaml\n- { at: 1, do: skip }\n```", "page.md:1"),
        ("<!-- save: a.script.yaml -->\n```yaml\n[]\n```", "no command reads"),
        ("```sh\ntimeline check absent.yaml\n```", "exit status 1"),
        ("```sh\ntimeline play absent.yaml --watch\n```", "did not play"),
        ("```console\n$ timeline new\nwrote nothing\n```", "wrote sequence.yaml"),
        ("<!-- from: Cargo.toml -->\n```toml\n[absent]\n```", "has no `[absent]`"),
        ("<!-- edit: fixtures/gate.yaml -->\n```diff\n-fps: 31\n+fps: 30\n```", "0 times"),
        ("```rust,ignore\nlet a = 1;\n```", "nothing runs"),
        ("```bash\ntimeline\n```", "nothing runs"),
    ];
    for (text, fault) in cases {
        let found = Reader::follow(&Page::new("page.md", text)).unwrap_err();
        assert!(found.contains(fault), "{text}\n{found}");
    }
}

#[test]
fn every_page_with_rust_is_among_the_doctests() {
    let listed = fs::read_to_string(root().join("tests/src/docs.rs")).unwrap();
    let has_rust = |page: &Page| {
        page.parts().iter().any(|(_, part)| {
            matches!(part, Part::Block(block) if block.language == "rust" && block.note.is_none())
        })
    };
    let is_listed =
        |page: &Page| listed.contains(&format!("#[doc = include_str!(\"../../{}\")]", page.name));
    let missing = Page::all().into_iter().filter(|page| has_rust(page) && !is_listed(page));
    assert_none(missing.map(|page| format!("add {} to tests/src/docs.rs", page.name)));
}

/// Whether `link`, written in the file `here`, names a file that exists and one of its headings.
fn leads_somewhere(here: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = if file.is_empty() { here.into() } else { here.with_file_name(file) };
    let has_anchor = || {
        let target = Page::new(link, &fs::read_to_string(&file).unwrap());
        target.anchors().iter().any(|found| found == anchor)
    };
    file.exists() && (anchor.is_empty() || has_anchor())
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut faults = Vec::new();
    for page in Page::all() {
        let here = root().join(&page.name);
        let links = page.links().into_iter().filter(|link| !link.contains("://"));
        let broken = links.filter(|link| !leads_somewhere(&here, link));
        faults.extend(broken.map(|link| format!("{}: `{link}` leads nowhere", page.name)));
    }
    assert_none(faults);
}

/// The changelog, comments, messages and the hosts' READMEs name pages by their path from the root.
#[test]
fn every_mention_of_a_page_leads_to_it() {
    let is_built = |entry: &DirEntry| {
        ["target", "node_modules", "dist", ".git"].iter().any(|name| entry.file_name() == *name)
    };
    let entries = WalkDir::new(root()).into_iter().filter_entry(|entry| !is_built(entry));
    let paths = entries.filter_map(Result::ok).map(DirEntry::into_path);
    let is_source = |path: &PathBuf| {
        let extensions = ["md", "rs", "toml", "h", "cs", "js", "ts"];
        path.extension().is_some_and(|found| extensions.iter().any(|it| found == *it))
    };

    let (readme, mut count, mut faults) = (root().join("README.md"), 0, Vec::new());
    for path in paths.filter(is_source) {
        let text = fs::read_to_string(&path).unwrap_or_default();
        for (start, _) in text.match_indices("docs/") {
            let is_past = |c: char| !c.is_alphanumeric() && !"/.#-_".contains(c);
            let link = text[start..].split(is_past).next().unwrap().trim_end_matches('.');
            if link.contains(".md") {
                count += 1;
                if !leads_somewhere(&readme, link) {
                    faults.push(format!("{}: `{link}` leads nowhere", path.display()));
                }
            }
        }
    }
    assert!(count > Page::all().len());
    assert_none(faults);
}

#[test]
fn every_picture_is_on_a_page() {
    let pages = Page::all();
    let links = Vec::from_iter(pages.iter().flat_map(Page::links));
    let pictures = fs::read_dir(root().join("docs/images")).unwrap();
    let names = pictures.map(|entry| format!("images/{}", entry.unwrap().file_name().display()));
    assert_none(names.filter(|name| !links.iter().any(|link| link.ends_with(name))));
}

#[test]
fn readme_links_to_every_page() {
    let readme = Page::read("README.md");
    let links = readme.links();
    let pages = Page::all().into_iter().map(|page| page.name);
    assert_none(pages.filter(|name| *name != readme.name && !links.contains(&name.as_str())));
}

#[test]
fn every_command_and_option_is_in_the_reference() {
    let reference = Page::read("docs/commands.md").text;
    let mut sections = reference.split("\n## ");
    let shared = sections.next().unwrap();
    let sections = Vec::from_iter(sections);

    let help = run(&["--help"], "").out;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines();
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let mut faults = Vec::new();
    for command in commands.filter(|command| *command != "help") {
        let section = sections.iter().find(|section| section.lines().next() == Some(command));
        let section = section.unwrap_or_else(|| panic!("`{command}` has no section"));
        let help = run(&[command, "--help"], "").out;
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let options = options.filter_map(|line| line.split(' ').find(|it| it.starts_with("--")));
        let missing = options.filter(|it| !section.contains(it) && !shared.contains(it));
        faults.extend(missing.map(|option| format!("{command} {option}")));
    }
    assert_none(faults);
}

#[test]
fn every_key_of_the_format_is_in_the_manual() {
    fn keys<'a>(schema: &'a Value, found: &mut Vec<&'a str>) {
        match schema {
            Value::Object(map) => {
                for (keyword, inner) in map {
                    let Some(named) = inner.as_object().filter(|_| keyword == "properties") else {
                        keys(inner, found);
                        continue;
                    };
                    found.extend(named.keys().map(String::as_str));
                    named.values().for_each(|inner| keys(inner, found));
                }
            }
            Value::Array(items) => items.iter().for_each(|inner| keys(inner, found)),
            _ => {}
        }
    }
    let (schema, mut found) = (crate::schema::schema(), Vec::new());
    keys(&schema, &mut found);
    assert!(found.contains(&"root_motion"));

    // Code is between backticks, whether one or three.
    let text = String::from_iter(Page::all().into_iter().map(|page| page.text));
    let code = text.split('`').skip(1).step_by(2);
    let words =
        code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)));
    let words = std::collections::HashSet::<&str>::from_iter(words);
    assert_none(found.into_iter().filter(|key| !words.contains(key)).map(String::from));
}
