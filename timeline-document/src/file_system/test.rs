use super::*;

#[test]
fn decomposed_name_on_disk_is_found_by_its_composed_spelling() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cafe\u{301}.wav"), "x").unwrap();
    assert_eq!(FileSystem::new().read(&folder.path().join("café.wav")).unwrap(), b"x");
}

/// A folder with `out.txt`, and in it a repository `inner` with `in.txt` and `scenes/`.
fn repository() -> (tempfile::TempDir, PathBuf) {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("inner");
    for folder in ["scenes", ".git"] {
        fs::create_dir_all(inner.join(folder)).unwrap();
    }
    for (file, text) in [("in.txt", "in"), ("../out.txt", "out"), (".git/config", "key")] {
        fs::write(inner.join(file), text).unwrap();
    }
    (outer, inner)
}

#[test]
fn confined_source_and_project_serve_nothing_outside() {
    let (outer, inner) = repository();
    let mut outside = vec!["../out.txt", "../absent", "../absent/../inner/in.txt", ".git/config"];
    #[cfg(unix)]
    for (link, target) in [("link", "../out.txt"), ("dangling", "../absent"), ("up", "..")] {
        std::os::unix::fs::symlink(target, inner.join(link)).unwrap();
        outside.extend([link]);
    }
    let project = FileSystem::project_of(inner.join("scenes/a.yaml"));
    for source in [FileSystem::confined_to(&inner).unwrap(), project] {
        assert_eq!(source.read(&inner.join("../inner/in.txt")).unwrap(), b"in");
        for missing in ["absent", "absent/../../out.txt"] {
            assert_eq!(source.read(&inner.join(missing)).unwrap_err().kind(), ErrorKind::NotFound);
        }
        assert!(source.locate(&inner.join("absent/../../new.txt")).is_err());
        assert_eq!(source.list(outer.path()), [""; 0]);
        for path in outside.iter().map(|path| inner.join(path)) {
            assert_eq!(source.read(&path).unwrap_err().kind(), ErrorKind::PermissionDenied);
            assert_eq!(source.locate(&path).unwrap_err().kind(), ErrorKind::PermissionDenied);
        }
        assert_eq!(source.with_root(outer.path()).read(&inner.join("../out.txt")).unwrap(), b"out");
    }
}

#[cfg(unix)]
#[test]
fn named_output_may_lie_anywhere_but_behind_a_link_in_the_project() {
    let (outer, inner) = repository();
    for (link, target) in [("up", ".."), ("file", "../new.wav"), ("../back", "."), ("ring", "ring")]
    {
        std::os::unix::fs::symlink(target, inner.join(link)).unwrap();
    }
    let locate = |path: &str| {
        let path = inner.join(path);
        FileSystem::project_of(inner.join("a.yaml")).with_output(&path).locate(&path).ok()
    };
    let new = outer.path().canonicalize().unwrap().join("new.wav");
    assert_eq!([locate("../new.wav"), locate("../back/new.wav")], [Some(new.clone()), Some(new)]);
    assert_eq!(
        [locate("up/new.wav"), locate("up/more/new.wav"), locate("file")],
        [None, None, None]
    );
    assert!(FileSystem::project_of(inner.join("a.yaml")).read(&inner.join("ring")).is_err());
}

#[test]
fn deleted_file_keeps_its_identity_by_any_path() {
    let (_outer, inner) = repository();
    let source = FileSystem::confined_to(&inner).unwrap();
    let before = source.identity("in.txt".as_ref());
    fs::remove_file(inner.join("in.txt")).unwrap();
    for path in ["in.txt", "scenes/../in.txt"] {
        assert_eq!(source.identity(path.as_ref()), before);
    }
}
