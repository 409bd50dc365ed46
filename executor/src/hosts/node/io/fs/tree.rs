//! Listing, making, moving and removing the entries of directories.

use std::{
    collections::VecDeque,
    fs::{self, DirBuilder},
    io,
    path::{self, Path, PathBuf},
};

use super::{
    Arguments, Attempt, Operation,
    arguments::permissions,
    failure::{During, Failure},
    stats::{dirent, entry_mode},
};
use crate::{
    heap::{Result, Value, lit},
    hosts::node::io::encoding::Encoding,
    runtime::{Order, array_of, throw},
};

fn text(path: &Path) -> Result {
    Ok((&*path.to_string_lossy()).into())
}

/// Names come back as UTF-8, so asking for another encoding is refused.
fn require_text(arguments: Arguments) -> Result<()> {
    match arguments.encoding(1)? {
        None | Some(Encoding::Utf8) => Ok(()),
        Some(_) => throw!(Error, "jsloop gives the names of files only as UTF-8"),
    }
}

/// The entries under `root` as paths from it, with their modes: breadth first, and sorted within a directory.
fn list(root: &Path, is_recursive: bool) -> Attempt<Vec<(PathBuf, f64)>> {
    let mut found = Vec::new();
    let mut folders = VecDeque::from([(root.to_owned(), PathBuf::new())]);
    while let Some((folder, prefix)) = folders.pop_front() {
        let mut scan = || {
            let mut entries = fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()?;
            entries.order_by_key(fs::DirEntry::file_name);
            for entry in entries {
                let path = prefix.join(entry.file_name());
                if is_recursive && entry.file_type()?.is_dir() {
                    folders.push_back((entry.path(), path.clone()));
                }
                found.push((path, entry_mode(&entry)?));
            }
            Ok(())
        };
        scan().during("scandir", &[&folder])?;
    }
    Ok(found)
}

pub(super) fn read_directory(arguments: Arguments) -> Result<Operation> {
    require_text(arguments)?;
    let root = arguments.path(0, "path")?;
    let (is_recursive, has_types) =
        (arguments.flag(1, lit!("recursive"))?, arguments.flag(1, lit!("withFileTypes"))?);
    let listed = root.clone();
    let describe = move |(path, mode): (PathBuf, f64)| {
        if !has_types {
            return text(&path);
        }
        let folder = path.parent().filter(|folder| *folder != "");
        let parent = folder.map_or_else(|| root.clone(), |folder| root.join(folder));
        Ok(dirent(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            &parent.to_string_lossy(),
            mode,
        ))
    };
    let finish = move |found: Vec<_>| {
        found.into_iter().map(describe).collect::<Result<Vec<_>>>().map(array_of)
    };
    Ok(Operation::new(move || list(&listed, is_recursive), finish))
}

#[cfg_attr(not(unix), expect(unused_variables, unused_mut))]
fn directory_builder(mode: u32) -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, mode);
    builder
}

pub(super) fn make_directory(arguments: Arguments) -> Result<Operation> {
    let (path, is_recursive) = (arguments.path(0, "path")?, arguments.flag(1, lit!("recursive"))?);
    let mode = match arguments.get(1) {
        options if options.as_object().is_some() => options.get(lit!("mode"))?,
        mode => mode.clone(),
    };
    let mut builder = directory_builder(permissions(&mode, 0o777)?);
    // With `recursive`, it gives the first directory that it had to make.
    let make = move || {
        let whole = path::absolute(&path).ok().filter(|_| is_recursive);
        let missing =
            whole.iter().flat_map(|whole| whole.ancestors()).take_while(|folder| !folder.exists());
        let first = missing.last().map(Path::to_owned);
        builder.recursive(is_recursive).create(&path).during("mkdir", &[&path]).map(|()| first)
    };
    Ok(Operation::new(make, |first| first.as_deref().map_or(Ok(Value::UNDEFINED), text)))
}

pub(super) fn make_temporary_directory(arguments: Arguments) -> Result<Operation> {
    require_text(arguments)?;
    let prefix = arguments.path(0, "prefix")?;
    let with_ending = move |ending: &str| PathBuf::from(format!("{}{ending}", prefix.display()));
    let make = move || loop {
        let path = with_ending(
            &std::iter::repeat_with(fastrand::alphanumeric).take(6).collect::<String>(),
        );
        match directory_builder(0o700).create(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.during("mkdtemp", &[&with_ending("XXXXXX")]).map(|()| path),
        }
    };
    Ok(Operation::new(make, |path| text(&path)))
}

pub(super) fn real_path(arguments: Arguments) -> Result<Operation> {
    require_text(arguments)?;
    let path = arguments.path(0, "path")?;
    Ok(Operation::new(
        move || fs::canonicalize(&path).during("realpath", &[&path]),
        |path| text(&path),
    ))
}

pub(super) fn rename(arguments: Arguments) -> Result<Operation> {
    let (from, to) = (arguments.path(0, "oldPath")?, arguments.path(1, "newPath")?);
    Ok(Operation::effect(move || fs::rename(&from, &to).during("rename", &[&from, &to])))
}

pub(super) fn unlink(arguments: Arguments) -> Result<Operation> {
    let path = arguments.path(0, "path")?;
    Ok(Operation::effect(move || fs::remove_file(&path).during("unlink", &[&path])))
}

pub(super) fn remove_directory(arguments: Arguments) -> Result<Operation> {
    arguments.refuse(1, lit!("recursive"))?;
    let path = arguments.path(0, "path")?;
    Ok(Operation::effect(move || fs::remove_dir(&path).during("rmdir", &[&path])))
}

pub(super) fn remove(arguments: Arguments) -> Result<Operation> {
    let path = arguments.path(0, "path")?;
    let (is_forced, is_recursive) =
        (arguments.flag(1, lit!("force"))?, arguments.flag(1, lit!("recursive"))?);
    let operation = Operation::effect(move || {
        let is_directory = match fs::symlink_metadata(&path) {
            Err(error) if is_forced && error.kind() == io::ErrorKind::NotFound => return Ok(()),
            found => found.during("lstat", &[&path])?.is_dir(),
        };
        match (is_directory, is_recursive) {
            (false, _) => fs::remove_file(&path).during("unlink", &[&path]),
            (true, true) => fs::remove_dir_all(&path).during("rmdir", &[&path]),
            (true, false) => Err(Failure::Directory(path)),
        }
    });
    Ok(Operation { trips: 3, ..operation })
}
